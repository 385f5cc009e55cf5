"""Whether clusterings agree more than random ones of the same sizes would."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from clusterlab.statistics.permutation import permutation_p
from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array

_DRAWS = 199
Sizes = tuple[int, ...]


class Overlap(NamedTuple):
    """Two clusterings of the same words: their Jaccard, its chance level and their clusters' sizes."""

    jaccard: float
    chance: float
    first: Sizes
    second: Sizes


def beyond_chance(overlaps: Sequence[Overlap]) -> bool:
    """A one-sided permutation test of the mean Jaccard, with each pair's labels shuffled."""
    excess = sum(one.jaccard - one.chance for one in overlaps)
    draws = [_shuffled(one.first, one.second, seed) for seed, one in enumerate(overlaps)]
    return permutation_p(excess, np.sum(draws, axis=0), 1e-9) <= ALPHA


@lru_cache(maxsize=4096)
def _shuffled(first: Sizes, second: Sizes, seed: int) -> Array:
    """Jaccards of random clusters of these sizes, less their mean."""
    from scipy.stats import random_table  # slow to import, and a run without models needs none

    rows, columns = (np.array([size for size in sizes if size]) for sizes in (first, second))
    if min(len(rows), len(columns)) < 2:
        return np.zeros(_DRAWS)
    tables = random_table(rows, columns, seed=np.random.default_rng(seed)).rvs(_DRAWS)
    sums = (tables / (rows[:, None] + columns - tables)).sum(axis=(1, 2))
    centred: Array = (sums - sums.mean()) / max(len(rows), len(columns))
    return centred
