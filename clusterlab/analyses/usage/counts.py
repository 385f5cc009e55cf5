"""Word counts by group of documents."""

from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array, csr_array

from clusterlab.text.arrays import Array
from clusterlab.text.running_text import RunningText

_BLOCK = 1 << 22


def word_counts_by(running: RunningText, groups: Array, number: int) -> csr_array:
    """How often each word occurs in each of `number` groups of documents, as (groups, words).

    `groups` has each document's group, or -1 for none.
    """
    edges = np.flatnonzero(np.diff(groups, prepend=-2, append=-2))
    rows, words, counts = [], [], []
    for first, end in pairwise(edges.tolist()):
        for start in range(
            running.starts[first], running.starts[end] if groups[first] >= 0 else 0, _BLOCK
        ):
            block = running.ids[start : min(start + _BLOCK, running.starts[end])]
            if len(block) < len(running.forms):
                forms, seen = np.unique(block, return_counts=True)
            else:
                seen = np.bincount(block)
                forms, seen = np.flatnonzero(seen), seen[seen > 0]
            own = running.word_of[forms]
            words.append(own[own >= 0])
            counts.append(seen[own >= 0])
            rows.append(np.full(len(words[-1]), groups[first], np.int32))
    values, *positions = (
        np.concatenate([np.zeros(0, np.int32), *parts]) for parts in (counts, rows, words)
    )
    return coo_array((values, tuple(positions)), (number, len(running.words))).tocsr()
