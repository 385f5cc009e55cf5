"""Documents that are nearly the same text, found by MinHash in time linear in the text."""

import numpy as np
from numba import njit
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from clusterlab.text.arrays import Array

_SHINGLE, _BINS, _LEAST_JACCARD = 5, 64, 0.5
_EMPTY = np.uint64(2**64 - 1)


def near_copy_labels(ids: Array, starts: Array) -> Array:
    """A label for each document, which it shares with its near copies and with no other.

    `ids` holds the words of all documents, and `starts` where each begins and the last one ends.
    Two documents are near copies when about half of all their runs of five words are in both.
    """
    signatures = _signatures(ids, starts)
    documents, pairs = np.arange(len(signatures)), []
    for column in signatures.T:
        _, first, bucket = np.unique(column, return_index=True, return_inverse=True)
        later = np.flatnonzero((first[bucket] != documents) & (column != _EMPTY))
        earlier = first[bucket[later]]
        one, other = signatures[later], signatures[earlier]
        filled = (one != _EMPTY) | (other != _EMPTY)
        alike = np.sum(filled & (one == other), axis=1) >= _LEAST_JACCARD * filled.sum(axis=1)
        pairs.append(np.stack([later[alike], earlier[alike]]))
    later, earlier = np.concatenate(pairs, axis=1)
    links = coo_array((np.ones(len(later)), (later, earlier)), (len(documents),) * 2)
    labels: Array = connected_components(links, directed=False)[1]
    return labels


@njit(cache=True)
def _signatures(ids: Array, starts: Array) -> Array:
    """Return each document's MinHash signature over its runs of five words, as (documents, bins).

    Each bin holds the least hash that fell into it (one-permutation MinHash, Li et al. 2012).
    """
    signatures = np.full((len(starts) - 1, _BINS), _EMPTY)
    for document, signature in enumerate(signatures):
        for at in range(starts[document], starts[document + 1] - _SHINGLE + 1):
            value = np.uint64(0)
            for offset in range(_SHINGLE):
                value = (value ^ np.uint64(ids[at + offset] + 1)) * np.uint64(0x9E3779B97F4A7C15)
                value ^= value >> np.uint64(29)
            place = value % np.uint64(_BINS)
            signature[place] = min(signature[place], value)
    return signatures
