"""Bias counted in the text itself: which words stand near one group more than the other?

Frequent words lean towards the more frequent group in embeddings even of shuffled text (Valentini
et al. 2022). Counts do not, and they can be tested.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import binom, false_discovery_control

from clusterlab.text.arrays import Array
from clusterlab.text.training import TrainingText


def near_counts(text: TrainingText, a: Sequence[str], b: Sequence[str], window: int) -> Array:
    """For each word, the sentences in which it is within `window` words of A alone, and of B alone.

    A sentence counts once, so that *he* and *his* in one breath are not two pieces of evidence.
    """
    near = [_near(text, words, window) for words in (a, b)]
    own = [text.rows[word] for word in (*a, *b) if word in text.rows]
    size, columns = len(text.vocabulary), []
    for this, other in (near, near[::-1]):
        places = np.flatnonzero(this & ~other)
        sentences = np.searchsorted(text.sentences, places, "right")
        words = np.unique(sentences * size + text.ids[places]) % size
        columns.append(np.bincount(words, minlength=size))
        columns[-1][own] = 0
    return np.column_stack(columns)


def _near(text: TrainingText, words: Sequence[str], window: int) -> Array:
    is_member = np.zeros(len(text.vocabulary), bool)
    is_member[[text.rows[word] for word in words if word in text.rows]] = True
    places = np.flatnonzero(is_member[text.ids])
    sentence = np.searchsorted(text.sentences, places, "right")
    first, end = text.sentences[sentence - 1], text.sentences[sentence]
    near = np.zeros(len(text.ids), bool)
    for step in range(-window, window + 1):
        near[(places + step)[(first <= places + step) & (places + step < end)]] = True
    return near


class CountBias(NamedTuple):
    """Each word's lean by counts, with its test. NaN where a word is near neither group."""

    pmi: Array
    """PMI with A less PMI with B, in natural logarithms."""
    error: Array
    p: Array
    """Two-sided, against falling to each group in proportion to the words near it."""
    q: Array


def count_bias(counts: Array, totals: Array) -> CountBias:
    """Judge rows of `near_counts` against the sums of its two columns, as one family of tests."""
    result = CountBias(*np.full((4, len(counts)), np.nan))
    seen = counts.sum(axis=1) > 0
    if seen.any() and totals.all():
        (a, b), (share_a, share_b) = counts[seen].T, totals / totals.sum()
        # One made-up sighting, split as chance would split it, draws a rare word towards 0.
        result.pmi[seen] = np.log((a + share_a) / share_a) - np.log((b + share_b) / share_b)
        result.error[seen] = np.sqrt(1 / (a + 0.5) + 1 / (b + 0.5))
        tail = np.minimum(binom.cdf(a, a + b, share_a), binom.cdf(b, a + b, share_b))
        result.p[seen] = np.minimum(1, 2 * tail)
        result.q[seen] = false_discovery_control(result.p[seen])
    return result
