"""Count vectors of the words with enough evidence, from many samples of the documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numba import njit
from sklearn.utils.extmath import randomized_svd

from clusterlab.embeddings.counting import SMOOTHING
from clusterlab.text.arrays import Array
from clusterlab.text.training import TrainingText

_WINDOW, _CONTEXTS, _FOLDS, _SHARE = 5, 2_000, 12, 0.6
_ENOUGH, _FEWEST, _WANTED, _MOST = 30, 5, 240, 3_000
_DOCUMENTS_TO_SAMPLE, _MOST_SHUFFLED = 6, 2_000_000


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

    def meetings(self, targets: Array, random: np.random.Generator) -> Array:
        """For each fold of the documents, how much each target meets each common word."""
        by_document = self.has_documents_to_sample
        number = min(_FOLDS, len(self.sizes)) if by_document else _FOLDS
        row, made = self._room(targets, number)
        dealt, first = random.permutation(len(self.sizes)) % number, 0
        for text, rows in zip(self.texts, self.rows, strict=True):
            lengths, sentences = np.diff(text.documents), len(text.sentences) - 1
            folds = np.repeat(dealt[first : first + len(lengths)], lengths)
            first += len(lengths)
            if not by_document:
                folds = np.arange(sentences) * 3 * number // sentences % number
            _count(rows[text.ids], text.sentences, folds, row, made)
        return made

    def chance_meetings(self, targets: Array, random: np.random.Generator) -> Array:
        """The same for the words in random order, or for two million of them."""
        counts = self.counts
        counts = np.ceil(counts * min(1, _MOST_SHUFFLED / counts.sum())).astype(int)
        ids = random.permutation(np.repeat(np.arange(len(counts), dtype=np.int32), counts))
        sentences, (row, made) = np.arange(0, len(ids), 20), self._room(targets, _FOLDS)
        _count(ids, sentences, np.arange(len(sentences) - 1) % _FOLDS, row, made)
        return made

    def _room(self, targets: Array, folds: int) -> tuple[Array, Array]:
        row = np.full(len(self.words), -1, np.int32)
        row[targets] = np.arange(len(targets))
        return row, np.zeros((folds, len(targets), min(_CONTEXTS, len(self.words))), np.float32)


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


def unit_rows(matrix: Array) -> Array:
    """Rows of length 1, in single precision."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]
    rows: Array = (matrix / np.maximum(lengths, 1e-9)).astype(np.float32, copy=False)
    return rows


def profiles(meetings: Array, counts: Array) -> Array:
    """Each word's positive PMI with the common words, at unit length."""
    shares = counts[: meetings.shape[1]] ** SMOOTHING
    ratios = meetings * (shares.sum() / shares).astype(np.float32)
    ratios /= np.maximum(meetings.sum(axis=1, keepdims=True), 1e-9)
    return unit_rows(np.log(np.maximum(ratios, 1, out=ratios), out=ratios))


def apart_from_frequency(vectors: Array, counts: Array, fitted: int | None = None) -> Array:
    """Vectors less what their words' counts predict, as learnt from the first `fitted` of them.

    Frequency is the one thing that even shuffled text repeats.
    """
    logs = np.log(counts).clip(np.log(counts[:fitted].min()), np.log(counts[:fitted].max()))
    powers = min(4, 1 + len(logs[:fitted]) // 50)
    terms = np.vander(logs - logs.mean(), powers).astype(np.float32)
    rest: Array = vectors - terms @ (np.linalg.pinv(terms[:fitted]) @ vectors[:fitted])
    return rest


def sampled_spaces(
    meetings: Array,
    counts: Array,
    targets: Array,
    dim: int,
    number: int,
    random: np.random.Generator,
) -> tuple[Array, Array, Array]:
    """The axes of the whole text, its vectors on them, and those of each sample."""
    whole, own = profiles(meetings.sum(axis=0), counts), counts[targets]
    _, _, axes = randomized_svd(apart_from_frequency(whole, own), dim, n_iter=3, random_state=0)
    spaces = []
    for _ in range(number):
        first, *others = random.permutation(len(meetings))[: round(_SHARE * len(meetings))]
        sample = meetings[first].copy()
        for fold in others:
            sample += meetings[fold]
        spaces.append(unit_rows(apart_from_frequency(profiles(sample, counts) @ axes.T, own)))
    return axes, whole @ axes.T, np.array(spaces)
