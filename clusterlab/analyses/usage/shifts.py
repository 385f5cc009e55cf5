"""How far a word's contexts differ between two sets of documents.

Contexts are averaged in one fixed space (after Khodak et al. 2018, and Rodriguez, Spirling and
Stewart 2023), so nothing is trained or aligned.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from clusterlab.embeddings.ppmi_svd import count_vectors
from clusterlab.embeddings.stream import Stream
from clusterlab.statistics.means import compare_means
from clusterlab.statistics.rates import length_weights
from clusterlab.statistics.strata import balancing_weights, without_strata
from clusterlab.text.arrays import Array, offsets, ranges

_REACH = 10
"""The words on each side of an occurrence that are its context."""
_CONTEXTS, _DIM, _WINDOW, _TEXT_FOR_VECTORS = 10_000, 96, 5, 2_000_000
_FEWEST_OCCURRENCES, _FEWEST_UNITS = 3, 3
_UNIT_WEIGHT = 3
"""A unit counts for at most this many occurrences, however often it uses the word."""
_MOST_UNITS, _MOST_OCCURRENCES, _GROUPS = 1_000, 2_000, 32
"""These bound the work for one word on one side. Its units are pooled into so many groups."""
_STANDARD_SAMPLE = 100
"""Every word's distance is estimated for this many occurrences on each side."""
_EXPLAINING, _BATCH, _BAND = 5, 64, 60
_GOLDEN = (5**0.5 - 1) / 2
"""The fractions of its multiples spread evenly between 0 and 1."""
_UNSCALED = np.ones(_MOST_UNITS)
_Text = tuple[Array, Array, Array, Array]
"""Each word's row, the sentences' offsets, each word's sentence, and each sentence's unit from 1."""


@dataclass(frozen=True)
class Sides:
    """The words of two selections, one after the other. All places are indices into `ids`."""

    ids: Array
    sentences: Array
    """Where each sentence starts, and the last one ends."""
    boundary: int
    """Where the second selection starts."""
    units: Array
    """Where each independent unit starts, and the last one ends: documents, or else passages."""
    vocabulary: int
    strata: Array | None = None
    """Each unit's stratum, if like is compared with like."""


class Target(NamedTuple):
    """A word or phrase: the places of its last word, in order, and its length in words."""

    places: Array
    length: int


class Shift(NamedTuple):
    """One word's change of usage. What cannot be estimated from its units is NaN."""

    change: float
    distance: float
    excess: float
    p: float
    first: Sequence[int] = ()
    second: Sequence[int] = ()
    """The context words that set each side apart."""


class _Space:
    """Vectors of the common words of both sides. All other words share a last row of zeros."""

    def __init__(self, sides: Sides) -> None:
        counts = np.bincount(sides.ids, minlength=sides.vocabulary)
        size = min(_CONTEXTS, max(2, np.count_nonzero(counts >= 5)))
        self.words = np.argsort(-counts, kind="stable")[:size]
        row_of = np.full(sides.vocabulary, len(self.words), np.int32)
        row_of[self.words] = np.arange(len(self.words))
        self.rows = row_of[sides.ids]
        vectors = self._count_vectors(sides)
        vectors *= (0.001 / (0.001 + counts[self.words] / len(sides.ids)))[:, None]
        self.vectors = np.pad(vectors, ((0, 1), (0, 0)))
        self.shares = self._shares(sides)
        self.mean_words = (self.shares @ self.vectors).astype(np.float32)

    def _count_vectors(self, sides: Sides) -> Array:
        sample = np.arange(0, len(sides.sentences) - 1, 1 + len(sides.ids) // _TEXT_FOR_VECTORS)
        first, end = sides.sentences[sample], sides.sentences[sample + 1]
        rows, size = self.rows[ranges(first, end)], len(self.words)
        kept = rows < size
        bounds = np.searchsorted(np.flatnonzero(kept), offsets(end - first))
        seen = np.bincount(rows[kept], minlength=size)
        return count_vectors(Stream([""] * size, seen, rows[kept], bounds), _WINDOW, _DIM)

    def _shares(self, sides: Sides) -> Array:
        """(2, rows): each row's share of each side, with long units weighted down and strata balanced."""
        sizes, in_first = np.diff(sides.units), sides.units[:-1] < sides.boundary
        weights = np.concatenate([length_weights(sizes[own]) for own in (in_first, ~in_first)])
        if sides.strata is not None:
            weights *= balancing_weights(sizes * weights, in_first, sides.strata)
        parts = zip(np.split(self.rows, [sides.boundary]), (in_first, ~in_first), strict=True)
        counts = np.array(
            [
                np.bincount(rows, np.repeat(weights[own], sizes[own]), len(self.vectors))
                for rows, own in parts
            ]
        )
        shares: Array = counts / counts.sum(axis=1, keepdims=True)
        return shares


def shifts(sides: Sides, targets: Sequence[Target], reference: Sequence[Target]) -> list[Shift]:
    """The shift of each target. `reference` holds words of all frequencies, the rarest first.

    A change is the distance between two standard samples, less what chance gives the reference
    words of that frequency. So it does not depend on what other targets are given.
    """
    space = _Space(sides)
    chances = np.array([chance for chance, _ in _estimates(space, sides, reference)])
    counts = np.log([len(word.places) for word in reference])
    known = np.flatnonzero(np.isfinite(chances))
    bands = [band for band in np.array_split(known, 1 + len(known) // _BAND) if len(band)]
    trend = np.array([(counts[band].mean(), chances[band].mean()) for band in bands] or [(0, 0)])
    usual = np.interp(np.log([max(1, len(target.places)) for target in targets]), *trend.T)
    found = zip(_estimates(space, sides, targets), usual.tolist(), strict=True)
    return [shift._replace(change=shift.change - chance) for (_, shift), chance in found]


def _estimates(
    space: _Space, sides: Sides, targets: Sequence[Target]
) -> Iterator[tuple[float, Shift]]:
    """Each target's distance by chance at the standard sample, and its shift with that left in."""
    lengths = np.diff(sides.sentences)
    sentence_of = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    unit_of = np.searchsorted(sides.units, sides.sentences, "right")
    text = (space.rows, sides.sentences, sentence_of, unit_of)
    for start in range(0, len(targets), _BATCH):
        batch = targets[start : start + _BATCH]
        sums = np.zeros((len(batch), 2, _GROUPS, space.vectors.shape[1]), np.float32)
        weights = np.zeros(sums.shape[:3], np.float32)
        squares, contexts = np.zeros((len(batch), 2)), {}
        for number, (places, length) in enumerate(batch):
            split = np.searchsorted(places, sides.boundary)
            if min(split, len(places) - split) < _FEWEST_OCCURRENCES:
                continue
            counts = np.zeros((2, 2, len(space.vectors)), np.float32)
            totals = sums[number], weights[number], counts
            if sides.strata is None:
                squares[number] = _add_sides(
                    space, text, np.split(places, [split]), length, *totals
                )
            else:
                alike = _matched(places, text, sides.boundary, sides.strata)
                squares[number] = _add_matched(space, text, alike, length, *totals)
            telling = _telling_contexts(space.vectors, space.shares, sums[number], counts)
            contexts[number] = [space.words[rows[rows >= 0]].tolist() for rows in telling]
        for number, (chance, *figures) in enumerate(_measures(sums, weights, squares).tolist()):
            yield chance, Shift(*figures, *contexts.get(number, ()))


def _add_sides(
    space: _Space,
    text: _Text,
    places: Sequence[Array],
    length: int,
    sums: Array,
    weights: Array,
    counts: Array,
    scales: Sequence[Array] = (_UNSCALED, _UNSCALED),
) -> list[float]:
    """Call `_add_contexts` for both sides. The `places` and the arrays have an item for each."""
    return [
        _add_contexts(own, length, text, space.vectors, *others)
        for own, *others in zip(
            places, space.mean_words, scales, sums, weights, counts, strict=True
        )
    ]


class _Matched(NamedTuple):
    """A word's occurrences in the strata where both sides use it, and the units that hold them."""

    places: list[Array]
    """Those of each side."""
    sizes: Array
    """How many occurrences each unit counts for."""
    in_first: Array
    strata: Array


def _matched(places: Array, text: _Text, boundary: int, strata: Array) -> _Matched:
    """Keep the occurrences that have their like on the other side, from at most `_MOST_UNITS` a side."""
    *_, sentence_of, unit_of = text
    units, firsts, numbers = np.unique(
        unit_of[sentence_of[places]] - 1, return_index=True, return_counts=True
    )
    in_first, own_strata = places[firsts] < boundary, strata[units]

    def shared(among: Array) -> Array:
        both = np.intersect1d(own_strata[among & in_first], own_strata[among & ~in_first])
        return among & np.isin(own_strata, both)

    possible, sample = shared(np.ones(len(units), bool)), np.zeros(len(units), bool)
    for side in (in_first, ~in_first):
        # Taken in the order of their strata, so that both sides keep as many of them as can be.
        own = np.flatnonzero(possible & side)
        own = own[np.argsort(own_strata[own], kind="stable")]
        sample[own[:: 1 + len(own) // _MOST_UNITS]] = True
    kept = shared(sample)
    places = places[np.repeat(kept, numbers)]
    return _Matched(
        np.split(places, [np.searchsorted(places, boundary)]),
        np.minimum(numbers[kept], _UNIT_WEIGHT),
        in_first[kept],
        np.unique(own_strata[kept], return_inverse=True)[1],
    )


def _add_matched(
    space: _Space,
    text: _Text,
    alike: _Matched,
    length: int,
    sums: Array,
    weights: Array,
    counts: Array,
) -> list[float]:
    """As `_add_sides`, with the strata balanced and the differences between them taken out."""
    if min(map(len, alike.places)) < _FEWEST_OCCURRENCES:
        return [0.0, 0.0]
    balance = balancing_weights(alike.sizes, alike.in_first, alike.strata)
    scales = np.split(balance, [alike.in_first.sum()])
    unit_sums = np.zeros((2, max(map(len, scales)), sums.shape[2]), np.float32)
    unit_weights = np.zeros(unit_sums.shape[:2], np.float32)
    squares = _add_sides(space, text, alike.places, length, unit_sums, unit_weights, counts, scales)
    sides, numbers = np.nonzero(unit_weights)
    own = unit_weights[sides, numbers]
    means = unit_sums[sides, numbers] / own[:, None]
    pooling = np.zeros((2, _GROUPS, len(own)))
    pooling[sides, numbers % _GROUPS, np.arange(len(own))] = own
    sums[:] = pooling @ without_strata(means, alike.sizes, alike.in_first, alike.strata)
    weights[:] = pooling.sum(axis=2)
    return squares


def _measures(sums: Array, weights: Array, squares: Array) -> Array:
    """(words, 5): the standard distance by chance and in fact; the distance, excess and p-value.

    `sums` and `weights` are as `compare_means` takes them. `squares` is (words, 2), the weighted
    sum of the squared lengths of single contexts.
    """
    means, variances, p = compare_means(sums, weights)
    with np.errstate(divide="ignore", invalid="ignore"):
        lengths = np.sum(means**2, axis=2, dtype=float)
        product = np.sum(means[:, 0] * means[:, 1], axis=1, dtype=float)
        norms, noise = np.sqrt(lengths.prod(axis=1)), variances.sum(axis=1)
        distance = np.maximum(0, 1 - product / norms)
        chance = np.minimum(1, noise / (2 * norms))
        excess = (distance - chance) / np.maximum(1 - chance, 0.5)
        # The noise of this sample is taken out, and that of a standard sample is put in.
        gap = lengths.sum(axis=1) - 2 * product - noise
        spreads = squares / weights.sum(axis=2) - lengths + variances
        standard_noise = spreads.sum(axis=1) / _STANDARD_SAMPLE
        scale = np.maximum(lengths - variances, 0).sum(axis=1) + standard_noise
        standard = standard_noise / scale, (gap + standard_noise) / scale
    p[np.count_nonzero(weights, axis=2).min(axis=1) < _FEWEST_UNITS] = np.nan
    return np.column_stack([*standard, distance, excess, p])


@njit(cache=True, fastmath=True)
def _telling_contexts(vectors: Array, shares: Array, sums: Array, counts: Array) -> Array:
    """(2, _EXPLAINING): the rows that most pull each side's mean from the other's, padded with -1.

    `sums` and `counts` hold both sides' arrays as `_add_contexts` fills them, and `shares` each
    row's share of each side's text. A row must be a context in two units of its side.
    """
    first, second = sums[0].sum(axis=0), sums[1].sum(axis=0)
    direction = first / max(np.sum(first**2) ** 0.5, 1e-20)
    direction -= second / max(np.sum(second**2) ** 0.5, 1e-20)
    totals = max(counts[0, 0].sum(), 1e-20), max(counts[1, 0].sum(), 1e-20)
    rows, pulls = np.full((2, _EXPLAINING), -1), np.zeros((2, _EXPLAINING))
    for row in range(len(vectors) - 1):
        if counts[0, 1, row] < 2 and counts[1, 1, row] < 2:
            continue
        more = counts[0, 0, row] / totals[0] - counts[1, 0, row] / totals[1]
        more -= shares[0, row] - shares[1, row]
        side, pull = int(more < 0), 0.0
        for axis in range(len(direction)):
            pull += more * vectors[row, axis] * direction[axis]
        weakest = pulls[side].argmin()
        if pull > pulls[side, weakest] and counts[side, 1, row] >= 2:
            rows[side, weakest], pulls[side, weakest] = row, pull
    for side in range(2):
        rows[side] = rows[side][np.argsort(-pulls[side])]
    return rows


@njit(cache=True, fastmath=True)
def _add_contexts(
    places: Array,
    length: int,
    text: _Text,
    vectors: Array,
    mean_word: Array,
    scales: Array,
    sums: Array,
    weights: Array,
    counts: Array,
) -> float:
    """Add one side's contexts of a word to the `sums` and `weights` of their units' groups.

    A context is the sum of its words' vectors, each less the side's mean word. `counts` is
    (2, context words), and receives their weighted counts and their numbers of units. Returns the
    weighted sum of the contexts' squared lengths. `scales` multiplies the units' weights, in turn.
    """
    rows, sentences, sentence_of, unit_of = text
    units = unit_of[sentence_of[places]]
    firsts = np.append(np.append(0, np.flatnonzero(np.diff(units)) + 1), len(places))
    chosen = np.arange(0, len(firsts) - 1, 1 + (len(firsts) - 2) // _MOST_UNITS)
    last_unit, context, squares = np.full(len(vectors), -1, np.int32), mean_word.copy(), 0.0
    for number, unit in enumerate(chosen):
        own = places[firsts[unit] : firsts[unit + 1]]
        # Each unit starts elsewhere: first occurrences are unlike the rest, as in an indictment,
        # and would weigh more on the side that has more units.
        size, phase = min(len(own), _MOST_OCCURRENCES // len(chosen)), number * _GOLDEN % 1
        sample = own[((np.arange(size) + phase) * len(own) / size).astype(np.int64)]
        weight = np.float32(scales[number] * min(len(own), _UNIT_WEIGHT) / len(sample))
        group = sums[number % len(sums)]
        for place in sample:
            context[:] = 0
            start = max(sentences[sentence_of[place]], place - length + 1 - _REACH)
            for at in range(start, min(sentences[sentence_of[place] + 1], place + _REACH + 1)):
                if place - length < at <= place:
                    continue
                row, vector = rows[at], vectors[rows[at]]
                counts[0, row] += weight
                counts[1, row] += last_unit[row] != number
                last_unit[row] = number
                for axis in range(len(context)):
                    context[axis] += vector[axis] - mean_word[axis]
            square = np.float32(0)
            for axis in range(len(context)):
                group[axis] += weight * context[axis]
                square += context[axis] ** 2
            squares += float(weight * square)
            weights[number % len(sums)] += weight
    return squares
