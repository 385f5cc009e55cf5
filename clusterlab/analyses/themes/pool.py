"""The text that themes are found in, and its words that have enough evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from clusterlab.text.arrays import Array
from clusterlab.text.training import TrainingText

_ENOUGH, _FEWEST, _WANTED, _MOST = 30, 5, 240, 3_000
_DOCUMENTS_TO_SAMPLE = 6


@dataclass(frozen=True)
class Pool:
    """One slice or several, under one vocabulary. The commonest words come first."""

    texts: Sequence[TrainingText]
    words: list[str]
    rows: list[Array]
    """For each text, its words' places in `words`."""

    @classmethod
    def of(cls, texts: Sequence[TrainingText]) -> Self:
        """Join some slices."""
        totals: dict[str, int] = {}
        for text in texts:
            for word, count in zip(text.vocabulary, text.counts.tolist(), strict=True):
                totals[word] = totals.get(word, 0) + count
        words = sorted(totals, key=lambda word: (-totals[word], word))
        places = {word: place for place, word in enumerate(words)}
        rows = [np.array([places[w] for w in text.vocabulary], np.int32) for text in texts]
        return cls(texts, words, rows)

    def summed(self, values: Sequence[Array]) -> Array:
        """A number for each word, from one for each word of each text."""
        total = np.zeros(len(self.words), np.int64)
        for rows, own in zip(self.rows, values, strict=True):
            total[rows] += own
        return total

    @property
    def counts(self) -> Array:
        """How often each word occurs."""
        return self.summed([text.counts for text in self.texts])

    @property
    def sizes(self) -> Array:
        """The words of each document."""
        return np.concatenate([text.document_words() for text in self.texts])

    @property
    def has_documents_to_sample(self) -> bool:
        """If not, samples are drawn from passages."""
        return len(self.sizes) >= _DOCUMENTS_TO_SAMPLE and 2 * self.sizes.max() <= self.sizes.sum()

    def attested(self, candidates: Array) -> Array:
        """Those with enough occurrences outside the document that has most of them.

        In a small slice the bar is lowered until there are words to work with.
        """
        most = np.zeros(len(self.words), np.int64)
        for text, rows in zip(self.texts, self.rows, strict=True):
            for start, end in pairwise(text.sentences[text.documents].tolist()):
                own, counts = np.unique(text.ids[start:end], return_counts=True)
                most[rows[own]] = np.maximum(most[rows[own]], counts)
        evidence = (self.counts - most * self.has_documents_to_sample)[candidates]
        best = np.argsort(-evidence, kind="stable")[:_MOST]
        least = np.clip(evidence[best[:_WANTED]].min(initial=_ENOUGH), _FEWEST, _ENOUGH)
        return np.sort(candidates[best[evidence[best] >= least]])
