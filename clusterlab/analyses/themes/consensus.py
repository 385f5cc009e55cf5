"""Consensus clustering of passages (Monti et al. 2003), by spherical k-means on samples."""

import numpy as np
from scipy.sparse import csr_array

from clusterlab.analyses.themes.passages import indicator
from clusterlab.analyses.themes.space import unit
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array

RUNS, SAMPLED_SHARE = 48, 0.6
_MOST_FITTED, _STEPS, _STARTS = 6_000, 15, 8


def dimensions_for(k: int) -> int:
    """The most dimensions of the space that a run looks at, to find `k` themes."""
    return 3 * k + 10


def spherical_kmeans(points: Array, k: int, random: np.random.Generator) -> Array:
    """(k, dimensions): centroids of unit length for points of unit length."""
    from sklearn.cluster import kmeans_plusplus

    centroids: Array = kmeans_plusplus(points, k, random_state=int(random.integers(2**31)))[0]
    labels = np.zeros(len(points), int)
    for _ in range(_STEPS):
        before, labels = labels, np.argmax(points @ centroids.T, axis=1)
        if np.array_equal(before, labels):
            break
        centroids = unit(indicator(labels, k) @ points)
    return centroids


def sampled_runs(
    points: Array, units: Array, k: int, random: np.random.Generator, progress: Progress
) -> Array:
    """(passages, RUNS): each passage's cluster in each run.

    A run is fitted to the passages of a random share of the `units`, in a random number of the
    leading dimensions, and is then applied to all passages.
    """
    runs = np.empty((len(points), RUNS), np.int32)
    for run in range(RUNS):
        sample = np.flatnonzero((random.random(units.max() + 1) < SAMPLED_SHARE)[units])
        sample = sample if len(sample) >= 2 * k else np.arange(len(points))
        sample = random.permutation(sample)[:_MOST_FITTED]
        leading = points[:, : random.integers(k + 5, dimensions_for(k) + 1)]
        centroids = spherical_kmeans(unit(leading[sample]), k, random)
        runs[:, run] = np.argmax(leading @ centroids.T, axis=1)
        progress((run + 1) / RUNS)
    return runs


def _memberships(runs: Array, k: int) -> csr_array:
    """(passages, RUNS × k): 1 for each cluster that a passage is in."""
    columns = (runs + np.arange(RUNS, dtype=np.int32) * k).ravel()
    pointers = np.arange(0, runs.size + 1, RUNS, dtype=np.int32)
    return csr_array((np.ones(runs.size, np.float32), columns, pointers), (len(runs), RUNS * k))


def consensus(runs: Array, k: int) -> tuple[Array, Array]:
    """Cluster passages by their clusters in the runs. Returns each one's theme and confidence.

    The confidence is the share of runs in which it is with another passage of its theme, on
    average over those passages.
    """
    memberships, step = _memberships(runs, k), 1 + len(runs) // (2 * _MOST_FITTED)
    fitted, best, centroids = memberships[::step], -np.inf, np.empty(0)
    for start in range(_STARTS):
        labels = runs[::step, start]
        for _ in range(_STEPS):
            tried = unit((indicator(labels, k) @ fitted).toarray())
            scores = fitted @ tried.T
            before, labels = labels, scores.argmax(axis=1)
            if np.array_equal(before, labels):
                break
        if (fit := scores.max(axis=1).sum()) > best:
            best, centroids = fit, tried
    labels = np.argmax(memberships @ centroids.T, axis=1)
    members = (indicator(labels, k) @ memberships).toarray()
    together = members[labels[:, None], runs + np.arange(RUNS) * k].mean(axis=1)
    return labels, (together - 1) / np.maximum(np.bincount(labels, minlength=k)[labels] - 1, 1)
