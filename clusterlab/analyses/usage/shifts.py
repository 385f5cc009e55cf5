"""How far a word's contexts differ between two sets of documents.

Contexts are summed in one fixed space (after Khodak et al. 2018, and Rodriguez, Spirling and Stewart
2023), so nothing is trained or aligned.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from clusterlab.embeddings.counting import count_vectors
from clusterlab.embeddings.stream import Stream
from clusterlab.text.arrays import Array, offsets, ranges

REACH = 5
_CONTEXTS, _DIM, _TEXT_FOR_VECTORS = 10_000, 96, 2_000_000
_MOST_OCCURRENCES, _MOST_UNITS, _SHUFFLES, _EXPLAINING = 2_000, 24, 499, 5
_FEWEST = 3


@dataclass(frozen=True)
class Sides:
    """The words of two selections, one after the other."""

    ids: Array
    sentences: Array
    boundary: int
    """Where the second selection starts."""
    units: Array
    """Where each document starts, or each passage if there are too few documents."""
    vocabulary: int


class Shift(NamedTuple):
    """One word's change of usage."""

    distance: float
    excess: float | None
    p: float | None
    first: list[int]
    second: list[int]
    """The context words that set each side apart."""


def _context_vectors(sides: Sides) -> tuple[Array, Array, Array]:
    """The common words, each word's place among them, and their vectors. Others get a row of zeros."""
    counts = np.bincount(sides.ids, minlength=sides.vocabulary)
    common = np.argsort(-counts, kind="stable")[
        : min(_CONTEXTS, max(2, np.count_nonzero(counts >= 5)))
    ]
    rank = np.full(sides.vocabulary, len(common), np.int32)
    rank[common] = np.arange(len(common))
    sample = np.arange(0, len(sides.sentences) - 1, 1 + len(sides.ids) // _TEXT_FOR_VECTORS)
    first, end = sides.sentences[sample], sides.sentences[sample + 1]
    ids = rank[sides.ids[ranges(first, end)]]
    kept = ids < len(common)
    bounds = np.searchsorted(np.flatnonzero(kept), offsets(end - first))
    seen = np.bincount(ids[kept], minlength=len(common))
    vectors = count_vectors(Stream([""] * len(common), seen, ids[kept], bounds), REACH, _DIM)
    vectors *= (0.001 / (0.001 + counts[common] / len(sides.ids)))[:, None]
    return common, rank, np.pad(vectors, ((0, 1), (0, 0)))


def shifts(sides: Sides, targets: Iterator[tuple[Array, int]]) -> Iterator[Shift | None]:
    """The shift of each target, given as the places of its last word and its length.

    None for one that a side has too seldom.
    """
    common, rank, vectors = _context_vectors(sides)
    ranked = rank[sides.ids]
    halves = np.split(ranked, [sides.boundary])
    shares = np.array([np.bincount(half, minlength=len(vectors)) / len(half) for half in halves])
    means = (shares @ vectors).astype(np.float32)
    lengths = np.diff(sides.sentences)
    sentence_of = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    unit_of = np.searchsorted(sides.units, sides.sentences, "right")
    draws = np.random.default_rng(0).random((_SHUFFLES, 2 * _MOST_UNITS))
    for places, length in targets:
        both = np.split(places, [np.searchsorted(places, sides.boundary)])
        if min(map(len, both)) < _FEWEST:
            yield None
            continue
        random = np.random.default_rng(len(places))  # so no other word changes this one's figures
        sums, met = [], np.zeros((2, len(vectors)), np.float32)
        both = [own[:: 1 + len(own) // _MOST_OCCURRENCES] for own in both]
        fewest = min(1 + np.count_nonzero(np.diff(unit_of[sentence_of[at]])) for at in both)
        size = -(-fewest // _MOST_UNITS)
        for side, at in enumerate(both):
            after = sentence_of[at] + 1
            units = unit_of[after - 1]
            units = np.cumsum(np.diff(units, prepend=units[0]) > 0)
            # Documents are pooled at random into units of one size, which bounds the work.
            units = random.permutation(units[-1] + 1)[units] // size
            bounds = sides.sentences[after - 1], sides.sentences[after]
            sums.append(_sums(ranked, at, length, *bounds, units, vectors, means[side], met[side]))
        yield _shift(sums, met, shares, vectors, common, draws)


def _shift(
    sums: list[Array],
    met: Array,
    shares: Array,
    vectors: Array,
    common: Array,
    draws: Array,
) -> Shift | None:
    totals = np.array([own.sum(axis=0) for own in sums])
    lengths = np.linalg.norm(totals, axis=1)
    if not lengths.all():
        return None
    first, second = totals / lengths[:, None]
    distance = max(0.0, 1 - float(first @ second))
    # A context word explains the shift as far as one side has more of it, and it points that way.
    seen = np.flatnonzero(np.maximum(*met)[:-1] >= 2)
    rates = met[:, seen] / met.sum(axis=1, keepdims=True) - shares[:, seen]
    more = rates[0] - rates[1]
    parts = more * (vectors[seen] @ (first - second))
    order = np.argsort(-parts)[: np.count_nonzero(parts > 0)]
    explaining = [
        common[
            seen[order[(sign * more[order] > 0) & (met[side, seen[order]] >= 2)][:_EXPLAINING]]
        ].tolist()
        for side, sign in enumerate((1, -1))
    ]
    if min(map(len, sums)) < 2:
        return Shift(distance, None, None, *explaining)
    pooled = sorted(sums, key=len)
    shuffled = _shuffled_distances(np.concatenate(pooled), len(pooled[0]), draws)
    noise = float(shuffled.mean())
    p = (1 + np.count_nonzero(shuffled >= distance - 1e-5)) / (1 + len(shuffled))
    # Noise shrinks a cosine by a factor, so a rare word's change would otherwise look smaller.
    return Shift(distance, (distance - noise) / max(1 - noise, 0.5), float(p), *explaining)


@njit(cache=True, fastmath=True)
def _sums(
    ranked: Array,
    places: Array,
    length: int,
    firsts: Array,
    ends: Array,
    units: Array,
    vectors: Array,
    mean: Array,
    met: Array,
) -> Array:
    """Each unit's sum of context vectors, less its side's mean word. Contexts are counted in `met`."""
    sums = np.zeros((units.max() + 1, vectors.shape[1]), np.float32)
    for n, place in enumerate(places):
        own = sums[units[n]]
        for at in range(
            max(firsts[n], place - length + 1 - REACH), min(ends[n], place + REACH + 1)
        ):
            if not place - length < at <= place:
                met[ranked[at]] += 1
                row = vectors[ranked[at]]
                for d in range(len(own)):
                    own[d] += row[d] - mean[d]
    return sums


@njit(cache=True, fastmath=True)
def _shuffled_distances(units: Array, chosen: int, draws: Array) -> Array:
    """The distance between `chosen` units, drawn at random, and the rest."""
    total, order, found = units.sum(axis=0), np.arange(len(units)), np.empty(len(draws))
    part = np.empty_like(total)
    for shuffle in range(len(draws)):
        part[:] = 0
        for n in range(chosen):
            other = n + int(draws[shuffle, n] * (len(units) - n))
            order[n], order[other] = order[other], order[n]
            row = units[order[n]]
            for d in range(len(part)):
                part[d] += row[d]
        product = first = second = np.float32(0)
        for d in range(len(part)):
            rest = total[d] - part[d]
            product, first, second = (
                product + part[d] * rest,
                first + part[d] * part[d],
                second + rest * rest,
            )
        found[shuffle] = 1 - product / max(np.sqrt(first) * np.sqrt(second), 1e-20)
    return found
