"""A share of the text, with an interval that takes documents as the units."""

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array


def share_intervals(parts: Array, most_units: int) -> tuple[Array, Array, Array]:
    """Each category's share of some documents' words, and the two ends of its 95% interval.

    `parts` is (documents, categories), in words, and no document is empty. The interval is
    Clopper and Pearson's, for the number of independent observations that the variance between
    documents implies (Korn and Graubard 1998), but for no more than `most_units`. With one
    document it is NaN.
    """
    sizes = parts.sum(axis=1)
    total = sizes.sum()
    shares = parts.sum(axis=0) / total
    if len(sizes) < 2:
        return shares, shares * np.nan, shares * np.nan
    # A residual is too small by its document's share of the text (Bell and McCaffrey 2002).
    variance = (1 / (1 - sizes / total)) @ (parts - np.outer(sizes, shares)) ** 2 / total**2
    documents = total**2 / np.sum(sizes**2)
    with np.errstate(divide="ignore", invalid="ignore"):
        implied = np.where(variance > 0, shares * (1 - shares) / variance, most_units)
    # What no document has may still fill whole documents that were not sampled.
    implied = np.where((shares > 0) & (shares < 1), np.minimum(implied, most_units), documents)
    implied *= (ndtri(1 - ALPHA / 2) / stdtrit(max(documents - 1, 1), 1 - ALPHA / 2)) ** 2
    inside, outside = implied * shares, implied * (1 - shares)
    low = np.where(shares > 0, betaincinv(inside, outside + 1, ALPHA / 2), 0)
    high = np.where(shares < 1, betaincinv(inside + 1, outside, 1 - ALPHA / 2), 1)
    return shares, np.minimum(low, shares), np.maximum(high, shares)
