"""Many clusterings, and what they agree on (Monti et al. 2003).

scikit-learn's k-means cannot hold seeds in place, so the few lines of it are here.
"""

import numpy as np

from clusterlab.analyses.themes.spaces import unit_rows
from clusterlab.text.arrays import Array

_STEPS, _CANDIDATES, _RUNS_A_SPACE, _FINAL_TRIES = 15, 3, 4, 24


def _sums(points: Array, labels: Array, k: int) -> Array:
    sums: Array = (labels == np.arange(k)[:, None]).astype(np.float32) @ points
    return sums


def partition(points: Array, k: int, pinned: Array, random: np.random.Generator) -> Array:
    """Spherical k-means from a k-means++ start. A point stays in the cluster that `pinned` gives it,
    unless that is -1, and such seeds weigh as much as all the rest of their cluster.
    """
    anchors = unit_rows(_sums(points, pinned, k))
    centres, seeded = anchors.copy(), anchors.any(axis=1)
    gaps = 1 - (points @ centres[seeded].T).max(axis=1, initial=-1)
    for number in np.flatnonzero(~seeded):
        odds = np.maximum(gaps, 1e-6).astype(np.float64)
        drawn = random.choice(len(points), _CANDIDATES, p=odds / odds.sum())
        closer = np.minimum(gaps, 1 - points[drawn] @ points.T)
        best = closer.sum(axis=1).argmin()
        centres[number], gaps = points[drawn[best]], closer[best]
    labels = pinned
    for _ in range(_STEPS):
        before, labels = labels, np.where(pinned < 0, (points @ centres.T).argmax(axis=1), pinned)
        if np.array_equal(before, labels):
            break
        centres = unit_rows(unit_rows(_sums(points, labels, k)) + anchors)
    return labels


def runs_of(spaces: Array, k: int, pinned: Array, random: np.random.Generator) -> Array:
    """Several clusterings of each space."""
    repeated = (space for space in spaces for _ in range(_RUNS_A_SPACE))
    return np.array([partition(space, k, pinned, random) for space in repeated])


def _memberships(runs: Array) -> Array:
    """A unit row for each word. The product of two is the share of runs that have them together."""
    marks = np.eye(runs.max() + 1, dtype=np.float32)[runs.T]
    return unit_rows(marks.reshape(runs.shape[1], -1))


def consensus(runs: Array, k: int, pinned: Array, random: np.random.Generator) -> Array:
    """The clustering that fits all runs best."""
    rows = _memberships(runs)
    tries = (partition(rows, k, pinned, random) for _ in range(_FINAL_TRIES))
    return max(tries, key=lambda labels: np.linalg.norm(_sums(rows, labels, k), axis=1).sum())


def confidences(runs: Array, labels: Array, counted: Array) -> Array:
    """The mean share of runs in which a word is with each other counted word of its theme."""
    rows, k = _memberships(runs), int(labels.max()) + 1
    together = np.einsum("ij,ij->i", rows, _sums(rows, np.where(counted, labels, -1), k)[labels])
    others = np.bincount(labels[counted], minlength=k)[labels] - counted
    shares: Array = ((together - counted) / np.maximum(others, 1)).clip(0, 1).round(4)
    return shares
