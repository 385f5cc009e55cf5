"""A test of whether two sets of vectors have different means, for many words at once."""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from clusterlab.text.arrays import Array


class MeanVectors(NamedTuple):
    """Two weighted means for each word, and how surely they differ."""

    means: Array
    """(words, 2, dimensions)"""
    variances: Array
    """(words, 2): each mean's sampling variance, summed over the dimensions."""
    p: Array
    """(words,). It is undefined, like the variance, where a set has fewer than two units."""


def compare_means(sums: Array, weights: Array) -> MeanVectors:
    """Compare two sets of independent units by the squared distance between their means.

    `sums` is (words, 2, units, dimensions), each unit's weighted sum of vectors, and `weights` is
    (words, 2, units), with 0 for an unused place.

    This is the ANOVA-type statistic of Brunner, Dette and Munk (1997), referred to an F
    distribution by Box's approximation. It is divided by the sets' own variances or by that of
    both together, whichever is larger, since a few units may agree closely by chance.
    """
    totals, units = weights.sum(axis=2), np.count_nonzero(weights, axis=2)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = sums.sum(axis=2) / totals[..., None]
        residuals = sums - weights[..., None] * means[:, :, None]
        # A residual is too small by its unit's share of the set (Bell and McCaffrey 2002).
        scales = 1 / (totals[..., None] * np.sqrt(1 - weights / totals[..., None]))
        residuals *= scales[..., None]
        stacked = residuals.reshape(len(sums), -1, sums.shape[3])
        gram = (stacked @ stacked.transpose(0, 2, 1)).reshape(*weights.shape, *weights.shape[1:])
        variances = np.where(units > 1, np.einsum("wsusu->ws", gram), np.nan)
        squares = np.einsum("wsutv,wsutv->wst", gram, gram, dtype=float)

        own = variances.sum(axis=1, dtype=float)
        overall = sums.sum(axis=(1, 2)) / totals.sum(axis=1)[:, None]
        spread = sums - weights[..., None] * overall[:, None, None]
        pooled = np.einsum("wsud,wsud->w", spread, spread) / totals.prod(axis=1)
        ratio = np.sum((means[:, 0] - means[:, 1]) ** 2, axis=1) / np.maximum(own, pooled)
        between = own**2 / squares.sum(axis=(1, 2))
        within = own**2 / np.sum(np.einsum("wss->ws", squares) / (units - 1), axis=1)
    return MeanVectors(means, variances, fdtrc(between, within, ratio))
