"""Which of many series rose, fell or peaked, by one permutation test over all of them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from clusterlab.statistics.permutation import permutation_p
from clusterlab.text.arrays import Array, offsets

_SHUFFLES, _FEWER_SHUFFLES, _MANY_VALUES = 999, 299, 200_000
_WIDTHS = (1, 2, 3, 4, 6, 9, 13, 20, 30, 45, 70, 100)


class Shape(NamedTuple):
    """The clearest step and the clearest peak of one series. Periods are counted from 0."""

    step: int
    """The first period after the step."""
    rises: bool
    step_p: float
    peak: tuple[int, int]
    """The first period of the peak, and the first after it."""
    peak_p: float


def shapes(values: Array, periods: Array) -> list[Shape]:
    """The shape of each column of `values`, which is (documents, series).

    `periods` has each document's period. There are at least two, and none is empty. A step is a
    difference between all periods before a point and all after it. A peak is a run of periods that
    is above both what comes before and what follows. The documents' periods are shuffled, and each
    p-value is against the largest statistic of any series and shape (Westfall and Young 1993), so
    it needs no further correction.
    """
    scores = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-12)
    sizes = np.bincount(periods)
    before, number = offsets(sizes), len(sizes)
    runs = [(a, a + width) for width in _WIDTHS for a in range(1, number - width)]
    first, end = np.array(runs, int).reshape(-1, 2).T
    steps, ones = np.arange(1, number), np.ones(len(periods))

    def statistics(order: Array) -> tuple[Array, Array]:
        """The z-scores of the steps and of the peaks, with the documents in this order."""
        by_period = csr_array((ones, order, before), (number, len(periods))) @ scores
        sums = np.vstack([np.zeros(scores.shape[1]), np.cumsum(by_period, axis=0)])

        def z(start: Array, middle: Array, stop: Array) -> Array:
            """How far the periods from `middle` to `stop` are above those from `start`."""
            early = (before[middle] - before[start])[:, None]
            late = (before[stop] - before[middle])[:, None]
            gap = (sums[stop] - sums[middle]) / late - (sums[middle] - sums[start]) / early
            found: Array = gap / np.sqrt(1 / early + 1 / late)
            return found

        peaks = np.minimum(z(0 * first, first, end), -z(first, end, 0 * end + number))
        return z(0 * steps, steps, 0 * steps + number), peaks

    random = np.random.default_rng(0)
    shuffles = _SHUFFLES if values.size < _MANY_VALUES else _FEWER_SHUFFLES
    shuffled = (statistics(random.permutation(len(periods))) for _ in range(shuffles))
    largest = np.array([max(np.abs(step).max(), peak.max(initial=0)) for step, peak in shuffled])
    step_z, peak_z = statistics(np.argsort(periods, kind="stable"))
    return [
        Shape(
            int(np.abs(step).argmax()) + 1,
            bool(step.max() > -step.min()),
            permutation_p(np.abs(step).max(), largest, 1e-9),
            runs[peak.argmax()] if runs else (0, 0),
            permutation_p(peak.max(initial=0), largest, 1e-9),
        )
        for step, peak in zip(step_z.T, peak_z.T, strict=True)
    ]
