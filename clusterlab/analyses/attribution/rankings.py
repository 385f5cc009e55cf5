"""Honig's seven rankings of words, and the rank-biased overlap between two rankings."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log10
from typing import NamedTuple

RANKINGS = ("count", "tfidf", "mean", "mean_sum", "sum", "sum_mean", "tfidf_attribution")
_LONG_LIST = 1_000


class Explained(NamedTuple):
    """One document: all its words, and those that were explained, with their attributions."""

    label: int
    counts: Mapping[str, int]
    words: Sequence[str]
    attributions: Sequence[float]
    """Positive towards label 0."""


Ranking = list[tuple[str, float]]


def rankings(documents: Sequence[Explained]) -> dict[tuple[str, int], Ranking]:
    """For each ranking and label, the words that point to it, the strongest first.

    `count` and `tfidf` are of the whole documents, the others of what was explained.
    The four signed scores are turned round for label 1, so that every score is positive.
    """
    spread = Counter(word for document in documents for word in set(document.words))
    occurrences = Counter(word for document in documents for word in document.words)
    scores: dict[tuple[str, int], dict[str, float]] = {
        (name, label): defaultdict(float) for name in RANKINGS for label in (0, 1)
    }
    whole_spread = Counter(word for document in documents for word in document.counts)
    explained = sum(bool(document.words) for document in documents)
    for label, counts, words, attributions in documents:
        length = sum(counts.values())
        for word, count in counts.items():
            scores["count", label][word] += count
            scores["tfidf", label][word] += (
                count / length * log10(len(documents) / whole_spread[word])
            )
        sums: dict[str, float] = defaultdict(float)
        sizes: dict[str, float] = defaultdict(float)
        for word, attribution in zip(words, attributions, strict=True):
            sums[word] += attribution
            sizes[word] += abs(attribution)
        whole = sum(sizes.values())
        for word, count in Counter(words).items():
            rarity = log10(explained / spread[word])
            scores["tfidf_attribution", label][word] += sizes[word] / whole * rarity if whole else 0
            for name, over in (
                ("sum", 1),
                ("mean", occurrences[word]),
                ("mean_sum", spread[word]),
                ("sum_mean", count),
            ):
                scores[name, 0][word] += sums[word] / over
                scores[name, 1][word] -= sums[word] / over
    return {
        key: sorted(((w, s) for w, s in own.items() if s > 0), key=lambda item: (-item[1], item[0]))
        for key, own in scores.items()
    }


def persistence_for(words: int) -> float:
    """The p of rank-biased overlap for a vocabulary this large. It looks at about 1 / (1 − p)
    words."""
    return 0.998 if words > _LONG_LIST else 0.991


def rank_biased_overlap(first: Sequence[str], second: Sequence[str], p: float) -> float | None:
    """0 for disjoint lists and 1 for equal ones (Webber, Moffat and Zobel 2010, equation 32)."""
    short, long = sorted((first, second), key=len)
    if not short:
        return None
    indices = {word: index for index, word in enumerate(short)}
    joining = Counter(max(index, indices[w]) + 1 for index, w in enumerate(long) if w in indices)
    total, overlap, at_short = 0.0, 0, 0
    for depth in range(1, len(long) + 1):
        overlap += joining[depth]
        if depth <= len(short):
            at_short = overlap
        unseen = at_short * max(0, depth - len(short)) / len(short)
        total += (overlap + unseen) / depth * p**depth
    last = (overlap - at_short) / len(long) + at_short / len(short)
    return min(1.0, (1 - p) / p * total + last * p ** len(long))
