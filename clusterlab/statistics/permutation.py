"""What all permutation tests share: the shuffles, and the p-value from their statistics."""

import numpy as np

from clusterlab.text.arrays import Array


def shuffles(values: Array, number: int) -> Array:
    """Return (number, len(values)): a random order of `values` in each row, from a fixed seed."""
    return np.random.default_rng(0).permuted(np.tile(values, (number, 1)), axis=1)


def permutation_p(observed: float, permuted: Array, tolerance: float) -> float:
    """Return the share of arrangements whose statistic is at least the observed one.

    `permuted` holds the statistics of the other arrangements. The observed one is counted too, so
    p is never 0 (Phipson and Smyth 2010). A statistic within `tolerance` of it is a tie. For a
    two-sided test, pass absolute values.
    """
    return float((1 + np.count_nonzero(permuted >= observed - tolerance)) / (1 + len(permuted)))
