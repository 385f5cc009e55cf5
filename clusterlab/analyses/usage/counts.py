"""Word counts by group of documents or passages."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array, csr_array

from clusterlab.analyses.themes.selection import Stretches
from clusterlab.text.arrays import Array
from clusterlab.text.running_text import RunningText

_BLOCK = 1 << 22


def _blocks(running: RunningText, stretches: Stretches) -> Iterator[Array]:
    """The tokens of some stretches, in arrays of a bounded size."""
    pieces, size = [], 0
    for first, end in zip(stretches.starts.tolist(), stretches.ends.tolist(), strict=True):
        for start in range(first, end, _BLOCK):
            pieces.append(running.ids[start : min(start + _BLOCK, end)])
            if (size := size + len(pieces[-1])) >= _BLOCK:
                yield np.concatenate(pieces)
                pieces, size = [], 0
    if pieces:
        yield np.concatenate(pieces)


def word_counts_by(
    running: RunningText, stretches: Stretches, groups: Array, number: int
) -> csr_array:
    """How often each word occurs in each of `number` groups of stretches, as (groups, words).

    `groups` has each stretch's group.
    """
    order = np.argsort(groups, kind="stable")
    members = np.split(order, np.searchsorted(groups[order], np.arange(1, number)))
    rows, words, counts = [], [], []
    for group, places in enumerate(members):
        for block in _blocks(running, stretches.at(places)):
            if len(block) < len(running.forms):
                forms, seen = np.unique(block, return_counts=True)
            else:
                seen = np.bincount(block)
                forms, seen = np.flatnonzero(seen), seen[seen > 0]
            own = running.word_of[forms]
            words.append(own[own >= 0])
            counts.append(seen[own >= 0])
            rows.append(np.full(len(words[-1]), group, np.int32))
    values, *positions = (
        np.concatenate([np.zeros(0, np.int32), *parts]) for parts in (counts, rows, words)
    )
    return coo_array((values, tuple(positions)), (number, len(running.words))).tocsr()
