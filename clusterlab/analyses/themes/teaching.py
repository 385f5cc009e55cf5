"""Fits taught themes among the found ones, by seeded k-means (Basu, Banerjee and Mooney 2002)."""

from typing import NamedTuple

import numpy as np

from clusterlab.analyses.themes.passages import indicator
from clusterlab.analyses.themes.space import unit
from clusterlab.text.arrays import Array

FEWEST_SEEDED = 5
"""A theme whose seeds are in fewer passages takes only those."""
_STEPS, _RESAMPLES, _SAME_SUBJECT = 4, 16, 0.7


class Assignment(NamedTuple):
    """Each passage's theme, counted from 0 or -1 for none, and its confidence."""

    themes: Array
    confidence: Array
    taught: list[int]
    """The number that each taught theme has."""


def teach(
    points: Array, found: Array, confidence: Array, evidence: Array, fixed: bool
) -> Assignment:
    """Let taught themes take the passages that are nearer to them than to any found theme.

    `evidence` is (taught themes, passages): how far each passage holds a theme's seeds. A taught
    theme takes the place and number of a found one on the same subject. If the number of themes is
    `fixed`, it otherwise takes that of the smallest. The other found themes keep their numbers.
    """
    number = int(found.max()) + 1
    free, priors = unit(indicator(found, number) @ points), unit(evidence @ points)
    taught = _numbers(priors @ free.T, fixed)
    kept = np.setdiff1d(np.arange(number), taught)
    rivals, themes = np.zeros(len(points), np.float32), found.copy()
    if len(kept):
        scores = points @ free[kept].T
        rivals = scores.max(axis=1)
        themes = np.where(np.isin(found, taught), kept[scores.argmax(axis=1)], found)
    else:
        themes[:] = -1
    growing = np.count_nonzero(evidence, axis=1) >= FEWEST_SEEDED
    means = priors
    for _ in range(_STEPS):
        scores = points @ (unit(priors + means) * growing[:, None]).T
        won = np.where(scores.max(axis=1) > np.maximum(rivals, 0), scores.argmax(axis=1), -1)
        means = unit(indicator(won, len(priors)) @ points)

    confidence, random = confidence.copy(), np.random.default_rng(0)
    for place, own in enumerate(evidence):
        members = np.flatnonzero(won == place if growing[place] else own)
        holding = np.flatnonzero(own)
        resampled = random.poisson(1, (_RESAMPLES, len(holding))) * own[holding]
        centroids = unit(unit(resampled @ points[holding]) + means[place])
        wins = points[members] @ centroids.T > rivals[members, None]
        themes[members], confidence[members] = taught[place], wins.mean(axis=1)
    return Assignment(themes, confidence, taught)


def _numbers(likeness: Array, fixed: bool) -> list[int]:
    """The number of each taught theme, from its cosine with each found theme."""
    from scipy.optimize import linear_sum_assignment

    pairs = zip(*linear_sum_assignment(likeness, maximize=True), strict=True)
    same = {int(a): int(b) for a, b in pairs if likeness[a, b] >= _SAME_SUBJECT}
    taught, found = likeness.shape
    spare = [n for n in reversed(range(found)) if fixed and n not in same.values()]
    spare += range(found, found + taught)
    return [same[n] if n in same else spare.pop(0) for n in range(taught)]
