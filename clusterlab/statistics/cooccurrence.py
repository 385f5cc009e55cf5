"""Counts of words that occur together: within a window, in a sentence or in a document."""

import numpy as np
from numba import njit
from scipy.sparse import coo_array, csr_array

from clusterlab.text.arrays import Array, offsets
from clusterlab.text.training import TrainingText

_PAIRS_AT_ONCE = 1024


def window_counts(
    ids: Array, sentences: Array, vocabulary: int, window: int
) -> tuple[Array, Array, Array]:
    """Count each pair of words that stand at most `window` apart in a sentence, by 1 / distance.

    `ids` holds the running words, as numbers below `vocabulary`, and `sentences` offsets into it.
    Returns three arrays with an item for each ordered pair: word, context word and count.
    """
    sentence_of = np.repeat(np.arange(len(sentences) - 1, dtype=np.int32), np.diff(sentences))
    positions = np.argsort(ids, kind="stable").astype(np.int32)
    text = (ids, sentence_of, positions, offsets(np.bincount(ids, minlength=vocabulary)), window)
    size = _fill_pairs(*text, np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))
    pairs = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.float32)
    _fill_pairs(*text, *pairs)
    return pairs


@njit(cache=True, nogil=True)
def _fill_pairs(
    ids: Array,
    sentence_of: Array,
    positions: Array,
    bounds: Array,
    window: int,
    words: Array,
    contexts: Array,
    counts: Array,
) -> int:
    """Write each co-occurring pair into `words`, `contexts` and `counts`, and return their number.

    `positions` lists the occurrences word by word, and `bounds` are offsets into it. If the three
    outputs are empty, the pairs are only counted.
    """
    row = np.zeros(len(bounds) - 1)
    seen = np.empty(len(row), np.int32)
    size = 0
    for word in range(len(row)):
        distinct = 0
        for at in positions[bounds[word] : bounds[word + 1]]:
            for other in range(max(0, at - window), min(len(ids), at + window + 1)):
                if other != at and sentence_of[other] == sentence_of[at]:
                    if row[ids[other]] == 0:
                        seen[distinct] = ids[other]
                        distinct += 1
                    row[ids[other]] += 1 / abs(other - at)
        for context in seen[:distinct]:
            if len(counts):
                words[size], contexts[size], counts[size] = word, context, row[context]
            row[context] = 0
            size += 1
    return size


def sentence_incidence(text: TrainingText, positions: Array) -> csr_array:
    """Return (words, sentences): 1 where the word stands in the sentence at one of `positions`."""
    sentences = np.searchsorted(text.sentences, positions, "right") - 1
    shape = len(text.vocabulary), len(text.sentences) - 1
    found = coo_array((np.ones(len(positions), bool), (text.ids[positions], sentences)), shape)
    return found.tocsr().astype(np.int64)


def sum_by_document(text: TrainingText, by_sentence: csr_array) -> csr_array:
    """Turn counts of shape (rows, sentences) into counts of shape (rows, documents)."""
    cells = by_sentence.tocoo()
    documents = np.searchsorted(text.documents, cells.col, "right") - 1
    shape = cells.shape[0], len(text.documents) - 1
    return coo_array((cells.data, (cells.row, documents)), shape).tocsr()


def pair_counts(text: TrainingText, first: Array, second: Array) -> Array:
    """Count where the words `first[i]` and `second[i]`, given as vocabulary indices, co-occur.

    Returns (3, pairs): the sentences that hold both words, the documents with such a sentence,
    and the documents that hold both words anywhere.
    """
    wanted = np.zeros(len(text.vocabulary), bool)
    wanted[first] = wanted[second] = True
    sentences = sentence_incidence(text, np.flatnonzero(wanted[text.ids]))
    documents = sum_by_document(text, sentences)
    counts = np.zeros((3, len(first)), int)
    for start in range(0, len(first), _PAIRS_AT_ONCE):
        block = slice(start, start + _PAIRS_AT_ONCE)
        a, b = first[block], second[block]
        shared = sentences[a] * sentences[b]
        tables = shared, sum_by_document(text, shared), documents[a] * documents[b]
        counts[:, block] = [table.count_nonzero(axis=1) for table in tables]
    return counts
