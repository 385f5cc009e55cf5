"""Two sets of documents compared within strata, such as the offences of trials.

Each stratum has Mantel and Haenszel's weight, ab / (a + b) for its sizes a and b in the two sets.
Throughout, `in_first` is true for the units of the first set, and `strata` numbers them from 0.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr, stdtr

from clusterlab.statistics.rates import length_weights
from clusterlab.text.arrays import Array


def balancing_weights(sizes: Array, in_first: Array, strata: Array) -> Array:
    """A weight for each unit, with which each stratum has the same share of both sets.

    It is 0 in a stratum that only one set has. A set's weighted sizes add up to its effective size
    (Kish 1965), so the weights are all 1 if the sets are balanced already.
    """
    weights = _share_of_other_set(sizes, in_first, strata)
    if weights.any():
        for own in (in_first, ~in_first):
            weights[own] *= (weights[own] @ sizes[own]) / (weights[own] ** 2 @ sizes[own])
    return weights


def _share_of_other_set(sizes: Array, in_first: Array, strata: Array) -> Array:
    """For each unit, the share of its stratum that is in the set that it is not in."""
    first, second = (np.bincount(strata, sizes * own)[strata] for own in (in_first, ~in_first))
    shares: Array = np.where(in_first, second, first) / (first + second)
    return shares


def stratified_rate_p(counts: csr_array, sizes: Array, in_first: Array, strata: Array) -> Array:
    """Two-sided p-values for equal rates within every stratum, with documents as the units.

    It is `rate_difference_p` for the weighted sum of the strata's differences, and takes the same
    arguments. A stratum with a single document in either set has no variance of its own there. Its
    squared difference stands in, which has the same expectation if the rates are equal.
    """
    signs = np.where(in_first, 1.0, -1.0)
    plain = counts @ (signs * _share_of_other_set(sizes, in_first, strata))
    weights = np.empty(len(sizes))
    for own in (in_first, ~in_first):
        weights[own] = length_weights(sizes[own])
    counts, sizes = csr_array(counts.multiply(weights)), sizes * weights
    shares = _share_of_other_set(sizes, in_first, strata)
    differences = _sums(counts, strata, signs * shares)
    difference = differences.sum(axis=1)

    cells = 2 * strata + in_first
    in_cell = np.bincount(cells, minlength=2 * (strata.max() + 1))
    is_small = in_cell.reshape(-1, 2).min(axis=1) < 2
    own_parts = _squared_residuals(counts, sizes, cells, shares**2 * ~is_small[strata])
    small_parts = differences.power(2)
    own_variance = own_parts.sum(axis=1) + small_parts @ is_small.astype(float)
    satterthwaite = own_parts.power(2) @ (1 / np.maximum(1, in_cell - 1))
    satterthwaite += small_parts.power(2) @ is_small.astype(float)

    per_word = np.bincount(strata, shares**2 * sizes)[strata] / np.bincount(strata, sizes)[strata]
    pooled_variance = _squared_residuals(counts, sizes, strata, per_word).sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = own_variance**2 / satterthwaite
        welch = 2 * stdtr(freedom, -np.abs(difference) / np.sqrt(own_variance))
        score = 2 * ndtr(-np.abs(difference) / np.sqrt(pooled_variance))
    differs = (difference * plain > 0) & (np.abs(difference) > 1e-9 * (counts @ shares))
    return np.where(differs, np.fmax(welch, score), 1.0)


def _sums(counts: csr_array, groups: Array, weights: Array, size: int = 0) -> csr_array:
    """(words, groups): the weighted sum of the counts of each group's documents."""
    shape = len(groups), max(size, groups.max() + 1)
    return csr_array(counts @ csr_array((weights, (np.arange(len(groups)), groups)), shape))


def _squared_residuals(counts: csr_array, sizes: Array, groups: Array, weights: Array) -> csr_array:
    """(words, groups): the weighted sum of (count − the group's rate × size)² in each group.

    A residual is too small by its document's share of the group (Bell and McCaffrey 2002), which
    matters most in small groups. A document that is alone in its group adds nothing.
    """
    totals, size = np.bincount(groups, sizes)[groups], (groups.max() // 2 + 1) * 2
    rest = 1 - sizes / totals
    weights = np.divide(weights, rest, out=np.zeros(len(rest)), where=rest > 0)
    rates = _sums(counts, groups, 1 / totals, size)
    expanded = (
        _sums(counts.power(2), groups, weights, size)
        - 2 * rates.multiply(_sums(counts, groups, weights * sizes, size))
        + rates.power(2).multiply(np.bincount(groups, weights * sizes**2, size))
    )
    return csr_array(csr_array(expanded).maximum(0))


def without_strata(vectors: Array, sizes: Array, in_first: Array, strata: Array) -> Array:
    """The units' vectors, (units, dimensions), with the differences between strata taken out.

    Each becomes its set's balanced mean, plus its residual from a regression on stratum and set.
    The residual is enlarged by what fitting its stratum took from it, so that `compare_means`, with
    `sizes` times `balancing_weights`, finds the right variance even if the strata are pairs.
    Every stratum must have units of both sets.
    """
    shares = _share_of_other_set(sizes, in_first, strata)
    balanced = np.array([in_first, ~in_first]) * shares * sizes
    balanced /= balanced.sum(axis=1, keepdims=True)
    means, own_set = balanced @ vectors, (~in_first).astype(int)
    leverages = sizes / np.bincount(strata, sizes)[strata]
    stratum_means = csr_array((leverages, (strata, np.arange(len(strata))))) @ vectors
    effects = np.outer(np.where(in_first, shares, -shares), means[0] - means[1])
    residuals = (vectors - stratum_means[strata] - effects) / np.sqrt(1 - leverages)[:, None]
    adjusted: Array = residuals + (means - balanced @ residuals)[own_set]
    return adjusted
