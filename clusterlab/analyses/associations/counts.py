"""Bias counted in the text itself: which words stand near one group more than the other?

Frequent words lean towards the more frequent group in embeddings even of shuffled text (Valentini
et al. 2022). Counts do not, and they can be tested.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from clusterlab.statistics.cooccurrence import sentence_incidence, sum_by_document
from clusterlab.statistics.rate_ratio import RateRatio, rate_ratio_test
from clusterlab.text.arrays import Array
from clusterlab.text.training import TrainingText


@dataclass(frozen=True)
class Near:
    """Words by documents: the sentences with the word near group A alone, and near B alone."""

    a: csr_array
    b: csr_array

    def of(self, rows: Sequence[int]) -> "Near":
        """The counts of some words."""
        return Near(self.a[np.array(rows, int)], self.b[np.array(rows, int)])

    def pooled(self, rows: Sequence[int]) -> "Near":
        """The counts of some words together, in one row."""
        own = self.of(rows)
        return Near(*(csr_array(side.sum(axis=0)[None]) for side in (own.a, own.b)))

    def sums(self) -> Array:
        """For each word, its counts near A and near B in all documents."""
        return np.column_stack([self.a.sum(axis=1), self.b.sum(axis=1)])

    def leaning_among(self, every: "Near") -> RateRatio:
        """How each word leans, against all the words of `every`. Its log ratio is the word's
        pointwise mutual information with A less that with B."""
        return rate_ratio_test(self.a, self.b, every.a.sum(axis=0), every.b.sum(axis=0))


def near_counts(text: TrainingText, a: Sequence[str], b: Sequence[str], window: int) -> Near:
    """Count the sentences in which each word is within `window` words of one group alone.

    A sentence counts once, so that *he* and *his* in one breath are not two pieces of evidence.
    The groups' own words are not counted.
    """
    near = [_near(text, words, window) for words in (a, b)]
    size, sides = len(text.vocabulary), []
    is_other = np.ones(size, bool)
    is_other[[text.rows[word] for word in (*a, *b) if word in text.rows]] = False
    for this, other in (near, near[::-1]):
        places = np.flatnonzero(this & ~other)
        places = places[is_other[text.ids[places]]]
        sides.append(sum_by_document(text, sentence_incidence(text, places)))
    return Near(*sides)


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
