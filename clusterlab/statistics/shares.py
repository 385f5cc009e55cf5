"""A share of the text, with an interval that takes documents as the units."""

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array


def _effective_sizes(parts: Array) -> tuple[Array, float]:
    """How many independent observations each category's share is worth, and the documents too.

    The first is NaN or infinite where the documents do not vary.
    """
    sizes = parts.sum(axis=1)
    total = sizes.sum()
    shares = parts.sum(axis=0) / total
    with np.errstate(divide="ignore", invalid="ignore"):
        # A residual is too small by its document's share of the text (Bell and McCaffrey 2002).
        variance = (1 / (1 - sizes / total)) @ (parts - np.outer(sizes, shares)) ** 2 / total**2
        return shares * (1 - shares) / variance, float(total**2 / np.sum(sizes**2))


def observations_per_document(parts: Array) -> Array:
    """For each category, what one document is worth: 1 if it fills whole documents, else more."""
    observations, documents = _effective_sizes(parts)
    found: Array = np.fmax(1, np.nan_to_num(observations / documents, posinf=1))
    return found


def share_intervals(parts: Array, most: int, per_document: Array) -> tuple[Array, Array, Array]:
    """Each category's share of some documents' words, and the two ends of its 95% interval.

    `parts` is (documents, categories), in words, and no document is empty. The interval is
    Clopper and Pearson's, for the number of independent observations that the variance between
    documents implies (Korn and Graubard 1998), but for no more than `most`. A share of 0 or 1 has
    no variance, so it takes `observations_per_document` of a larger corpus, `per_document`. With
    one document the interval is NaN.
    """
    shares = parts.sum(axis=0) / parts.sum()
    if len(parts) < 2:
        return shares, shares * np.nan, shares * np.nan
    implied, documents = _effective_sizes(parts)
    implied = np.fmin(
        most, np.where((shares > 0) & (shares < 1), implied, documents * per_document)
    )
    implied *= (ndtri(1 - ALPHA / 2) / stdtrit(max(documents - 1, 1), 1 - ALPHA / 2)) ** 2
    inside, outside = implied * shares, implied * (1 - shares)
    low = np.where(shares > 0, betaincinv(inside, outside + 1, ALPHA / 2), 0)
    high = np.where(shares < 1, betaincinv(inside + 1, outside, 1 - ALPHA / 2), 1)
    return shares, np.minimum(low, shares), np.maximum(high, shares)
