"""A test of whether items have different rates in two groups, where a document may hold both."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import hypergeom, norm, t

from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array

_PRIOR_DOCUMENTS = 2


class RateRatio(NamedTuple):
    """A value for each item. All are NaN for an item that never occurs. The interval and the
    p-value are also NaN if a single document holds the item, or all of one group."""

    log_ratio: Array
    """The natural logarithm of its rate in group A over its rate in group B."""
    low: Array
    high: Array
    """With `low`, the 95% interval."""
    p: Array
    """Two-sided."""


def rate_ratio_test(a: csr_array, b: csr_array, all_a: Array, all_b: Array) -> RateRatio:
    """Compare each item's rates in two groups, with documents as the units.

    `a` and `b` are counts, items by documents, among each document's `all_a` and `all_b`. The
    p-value is the larger of two, and the interval covers those of both:

    - A jackknife that leaves out one document at a time, so that none can carry the result. It has
      one degree of freedom less than the item has documents.
    - Fisher's test, on counts that are divided by how far documents repeat themselves. The
      jackknife alone is too bold where a few documents all happen to fall to the larger group.
    """
    found = RateRatio(*np.full((4, a.shape[0]), np.nan))
    total_a, total_b = all_a.sum(), all_b.sum()
    if not (total_a and total_b):
        return found
    sum_a, sum_b, share = a.sum(axis=1), b.sum(axis=1), total_a / (total_a + total_b)
    documents = ((a + b) > 0).sum(axis=1)
    found.log_ratio[documents > 0] = _log_ratio(sum_a, sum_b, total_a, total_b)[documents > 0]
    tested = np.flatnonzero(documents > 1)
    if min(np.count_nonzero(all_a), np.count_nonzero(all_b)) < 2 or not len(tested):
        return found
    a, b, ratio = a[tested].astype(float), b[tested].astype(float), found.log_ratio[tested]
    error, freedom = _jackknife_error(a, b, all_a, all_b), documents[tested] - 1

    table = np.array([sum_a, sum_b, total_a - sum_a, total_b - sum_b])[:, tested]
    table = table / _design_effect(a, b, share)
    own_a, own_b, rest_a, rest_b = np.rint(table).astype(np.int64)
    own, everything = own_a + own_b, own_a + own_b + rest_a + rest_b
    tail = np.minimum(
        hypergeom.sf(own_a - 1, everything, own_a + rest_a, own),
        hypergeom.sf(own_b - 1, everything, own_b + rest_b, own),
    )
    found.p[tested] = np.minimum(1, 2 * np.maximum(tail, t.sf(np.abs(ratio) / error, freedom)))
    margin = t.isf(ALPHA / 2, freedom) * error
    reduced_ratio = _log_ratio(table[0], table[1], total_a, total_b)
    reduced_margin = norm.isf(ALPHA / 2) * np.sqrt((1 / (table[:2] + 0.5)).sum(axis=0))
    found.low[tested] = np.minimum(ratio - margin, reduced_ratio - reduced_margin)
    found.high[tested] = np.maximum(ratio + margin, reduced_ratio + reduced_margin)
    return found


def _log_ratio(a: Array, b: Array, total_a: Array, total_b: Array) -> Array:
    """Return the smoothed natural logarithm of (a / total_a) / (b / total_b).

    One made-up occurrence, split as chance would split it, draws a rare item towards 0.
    """
    total = total_a + total_b
    ratio: Array = np.log1p(a * total / total_a) - np.log1p(b * total / total_b)
    return ratio


def _jackknife_error(a: csr_array, b: csr_array, all_a: Array, all_b: Array) -> Array:
    """The standard error of each item's log ratio, from its change without each document."""
    sum_a, sum_b, total_a, total_b = a.sum(axis=1), b.sum(axis=1), all_a.sum(), all_b.sum()
    rest_a, rest_b = total_a - all_a, total_b - all_b
    # A document without the item moves only the totals, and so moves every item alike.
    absent = np.log(rest_a / total_a * total_b / rest_b) ** 2
    item, document = (a + b).nonzero()
    without = _log_ratio(
        sum_a[item] - a[item, document],
        sum_b[item] - b[item, document],
        rest_a[document],
        rest_b[document],
    )
    present = (without - _log_ratio(sum_a, sum_b, total_a, total_b)[item]) ** 2
    variance = absent.sum() + np.bincount(item, present - absent[document], len(sum_a))
    error: Array = np.sqrt(np.maximum(variance, 1e-18))
    return error


def _design_effect(a: csr_array, b: csr_array, share: float) -> Array:
    """How many occurrences of each item are worth one independent one (Rao and Scott 1992).

    If an item falls to A with probability s, the variance of a document's count a, of n = a + b,
    is n² s (1 − s) less the expectation of a × b, however its occurrences depend on each other.
    Ten documents that each repeat a phrase are thus worth ten occurrences. For s, the item's own
    share in A is drawn towards `share`, that of all items, as if by a few more documents.
    """
    both = a + b
    total, squares = both.sum(axis=1), (both * both).sum(axis=1)
    documents = total**2 / squares
    own = a.sum(axis=1) / total
    own = (documents * own + _PRIOR_DOCUMENTS * share) / (documents + _PRIOR_DOCUMENTS)
    effect: Array = np.maximum(1, (squares - (a * b).sum(axis=1) / (own * (1 - own))) / total)
    return effect
