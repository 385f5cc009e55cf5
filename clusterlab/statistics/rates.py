"""Rates in sets of documents: their intervals, and a test of whether two of them differ."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaincinv, ndtr, ndtri, stdtr, stdtrit

from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array


def rate_intervals(counts: Array, sizes: Array, groups: Array, number: int) -> Array:
    """The 95% interval of the count per word in each of `number` groups, as (groups, 2).

    `counts`, `sizes` and `groups` have an entry for each document, and documents are the units.
    The interval is the exact Poisson one, for a count that is divided by its dispersion between
    the group's documents, and further where they are few (as in Korn and Graubard 1998). A count
    of 0 has no dispersion, so it takes that of all the documents. With one document it is NaN.
    """
    counts, sizes, groups = (own[sizes > 0] for own in (counts, sizes, groups))
    total, words = (np.bincount(groups, own, number) for own in (counts, sizes))
    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = np.fmax(1, words**2 / np.bincount(groups, sizes**2.0, number) - 1)
        widened = (stdtrit(freedom, 1 - ALPHA / 2) / ndtri(1 - ALPHA / 2)) ** 2
        own = _dispersion(counts, sizes, groups, number) * widened
        dispersion = np.where(total > 0, own, _dispersion(counts, sizes, groups * 0, 1))
        low = np.where(total > 0, gammaincinv(total / dispersion, ALPHA / 2), 0)
        high = gammaincinv(total / dispersion + 1, 1 - ALPHA / 2)
        ends: Array = np.column_stack([low, high]) * (dispersion / words)[:, None]
    ends[np.bincount(groups, minlength=number) < 2] = np.nan
    return ends


def _dispersion(counts: Array, sizes: Array, groups: Array, number: int) -> Array:
    """For each group, its count's variance between documents over the Poisson one. At least 1."""
    total, words = (np.bincount(groups, own, number) for own in (counts, sizes))
    shares = sizes / words[groups]
    # A residual is too small by its document's share of the group (Bell and McCaffrey 2002).
    squares = (counts - total[groups] * shares) ** 2 / (1 - shares)
    found: Array = np.fmax(1, np.bincount(groups, squares, number) / total)
    return found


def length_weights(sizes: Array) -> Array:
    """A weight for each document, with which none counts for more words than the median one has."""
    weights: Array = np.minimum(1, np.median(sizes) / sizes)
    return weights


def rate_difference_p(counts: csr_array, sizes: Array, in_first: Array) -> Array:
    """Two-sided p-values for equal rates in two sets of documents, with documents as the units.

    `counts` is (words, documents). `sizes` holds the documents' lengths, all above 0, and
    `in_first` is true for those of the first set. Each set needs two documents.

    The result, of shape (words,), is the larger p-value of two tests: Welch's, with each set's
    own sandwich variance, and the score test, with the variance of both together. The first alone
    is too bold where a small set lacks the word, and the second where one document holds it.
    Long documents are weighted down; a difference whose direction depends on that has p = 1.
    """
    groups = (in_first, ~in_first)
    plain = np.subtract(*(counts @ group.astype(float) / sizes[group].sum() for group in groups))
    weights = np.empty(len(sizes))
    for group in groups:
        weights[group] = length_weights(sizes[group])
    counts, sizes = csr_array(counts.multiply(weights)), sizes * weights

    rates, variances = [], []
    for group in groups:
        total = sizes[group].sum()
        rates.append(counts @ group.astype(float) / total)
        # A residual is too small by its document's share of the set (Bell and McCaffrey 2002).
        correction = group / np.where(group, 1 - sizes / total, 1)
        variances.append(_squared_residuals(counts, sizes, rates[-1], correction) / total**2)
    difference = rates[0] - rates[1]

    pooled_rate = counts.sum(axis=1) / sizes.sum()
    per_word = _squared_residuals(counts, sizes, pooled_rate, np.ones(len(sizes))) / sizes.sum()
    pooled_variance = per_word * sum(1 / sizes[group].sum() for group in groups)
    own_variance = variances[0] + variances[1]
    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = own_variance**2 / sum(
            variance**2 / (group.sum() - 1)
            for variance, group in zip(variances, groups, strict=True)
        )
        welch = 2 * stdtr(freedom, -np.abs(difference) / np.sqrt(own_variance))
        score = 2 * ndtr(-np.abs(difference) / np.sqrt(pooled_variance))
    # Where the documents of each set agree exactly, only the score test is defined.
    p = np.fmax(welch, score)
    differs = (difference * plain > 0) & (np.abs(difference) > 1e-9 * pooled_rate)
    return np.where(differs, p, 1.0)


def _squared_residuals(counts: csr_array, sizes: Array, rates: Array, weights: Array) -> Array:
    """For each word, the weighted sum over documents of (count − rate × size)²."""
    expanded = (
        counts.power(2) @ weights
        - 2 * rates * (counts @ (weights * sizes))
        + rates**2 * (weights @ sizes**2)
    )
    squares: Array = np.maximum(expanded, 0)
    return squares
