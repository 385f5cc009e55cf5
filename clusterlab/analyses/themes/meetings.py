"""How often words stand near the commonest ones, in each fold of a text."""

import numpy as np
from numba import njit

from clusterlab.analyses.themes.pool import Pool
from clusterlab.text.arrays import Array

_WINDOW, _CONTEXTS, _FOLDS, _MOST_SHUFFLED = 5, 2_000, 12, 2_000_000


def meetings_of(pool: Pool, targets: Array, random: np.random.Generator) -> Array:
    """For each fold of the documents, how much each target meets each common word."""
    by_document = pool.has_documents_to_sample
    number = min(_FOLDS, len(pool.sizes)) if by_document else _FOLDS
    row, made = _room(pool, targets, number)
    dealt, first = random.permutation(len(pool.sizes)) % number, 0
    for text, rows in zip(pool.texts, pool.rows, strict=True):
        lengths, sentences = np.diff(text.documents), len(text.sentences) - 1
        folds = np.repeat(dealt[first : first + len(lengths)], lengths)
        first += len(lengths)
        if not by_document:
            folds = np.arange(sentences) * 3 * number // sentences % number
        _count(rows[text.ids], text.sentences, folds, row, made)
    return made


def chance_meetings(pool: Pool, targets: Array, random: np.random.Generator) -> Array:
    """The same for the words in random order, or for two million of them."""
    counts = pool.counts
    counts = np.ceil(counts * min(1, _MOST_SHUFFLED / counts.sum())).astype(int)
    ids = random.permutation(np.repeat(np.arange(len(counts), dtype=np.int32), counts))
    sentences, (row, made) = np.arange(0, len(ids), 20), _room(pool, targets, _FOLDS)
    _count(ids, sentences, np.arange(len(sentences) - 1) % _FOLDS, row, made)
    return made


def _room(pool: Pool, targets: Array, folds: int) -> tuple[Array, Array]:
    row = np.full(len(pool.words), -1, np.int32)
    row[targets] = np.arange(len(targets))
    return row, np.zeros((folds, len(targets), min(_CONTEXTS, len(pool.words))), np.float32)


@njit(cache=True)
def _count(ids: Array, sentences: Array, folds: Array, row: Array, made: Array) -> None:
    for sentence, fold in enumerate(folds):
        start, end = sentences[sentence], sentences[sentence + 1]
        for at in range(start, end):
            if row[ids[at]] >= 0:
                own = made[fold, row[ids[at]]]
                for other in range(max(start, at - _WINDOW), min(end, at + _WINDOW + 1)):
                    if other != at and ids[other] < len(own):
                        own[ids[other]] += (_WINDOW + 1 - abs(at - other)) / _WINDOW
