"""A paired test over slices, and corrections for making many tests."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clusterlab.statistics.permutation import permutation_p
from clusterlab.text.arrays import Array

ALPHA = 0.05
_EXACT_UP_TO, _DRAWS = 16, 50_000


class SignFlip(NamedTuple):
    """A mean difference, its 95% interval and its two-sided p-value."""

    difference: float
    low: float | None
    high: float | None
    p: float


def sign_flip(differences: Array) -> SignFlip:
    """Test whether paired differences are symmetric about 0, by flipping their signs.

    Exact up to 16 pairs. The interval holds the shifts that the test would not reject: it runs
    between quantiles of the means of subsets (Hartigan 1969), and needs six pairs.
    """
    n = len(differences)
    if n <= _EXACT_UP_TO:
        flipped = (np.arange(1, 2**n)[:, None] >> np.arange(n) & 1).astype(bool)
    else:
        flipped = np.random.default_rng(0).random((_DRAWS, n)) < 0.5
        flipped = flipped[flipped.any(axis=1)]
    sums, total = flipped @ differences, differences.sum()
    p = permutation_p(abs(total), np.abs(total - 2 * sums), 1e-12 * np.abs(differences).sum())
    means = np.sort(sums / flipped.sum(axis=1))
    rank = int(ALPHA / 2 * (len(means) + 1))
    low, high = (float(means[rank - 1]), float(means[-rank])) if rank else (None, None)
    return SignFlip(float(differences.mean()), low, high, p)


def slices_needed(comparisons: int) -> int:
    """Return the fewest slices with which one of so many Holm-corrected sign-flip tests can pass."""
    return int(np.ceil(np.log2(2 * comparisons / ALPHA)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Return p-values corrected by Holm's method, which bounds the chance of any false rejection."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    stepped = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    corrected[order] = np.minimum(1, np.maximum.accumulate(stepped))
    return [float(p) for p in corrected]
