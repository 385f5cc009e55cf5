"""Consensus clustering of passages (Monti et al. 2003), by spherical k-means on samples."""

import numpy as np
from scipy.sparse import csr_array

from clusterlab.analyses.themes.passages import indicator
from clusterlab.analyses.themes.space import unit
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array

SAMPLED_SHARE = 0.6
_MOST_FITTED, _MOST_LINKED, _STEPS = 6_000, 3_000, 15


def runs_for(passages: int) -> int:
    """How many clusterings to make. A small corpus needs more, and they cost little."""
    return 96 if passages <= 2 * _MOST_FITTED else 48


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
    """(passages, runs): each passage's cluster in each run.

    A run is fitted to the passages of a random share of the `units`, in a random number of the
    leading dimensions, and is then applied to all passages.
    """
    runs = np.empty((len(points), runs_for(len(points))), np.int32)
    for run in range(runs.shape[1]):
        sample = np.flatnonzero((random.random(units.max() + 1) < SAMPLED_SHARE)[units])
        sample = sample if len(sample) >= 2 * k else np.arange(len(points))
        sample = random.permutation(sample)[:_MOST_FITTED]
        leading = points[:, : random.integers(k + 5, dimensions_for(k) + 1)]
        centroids = spherical_kmeans(unit(leading[sample]), k, random)
        runs[:, run] = np.argmax(leading @ centroids.T, axis=1)
        progress((run + 1) / runs.shape[1])
    return runs


def consensus(runs: Array, k: int, even: bool) -> tuple[Array, Array]:
    """Cluster passages by their clusters in the runs. Returns each one's theme and confidence.

    A tree of a sample gives the start: Ward's if the themes are expected to be of `even` size, and
    otherwise that of average linkage. K-means of the memberships refines it. The
    confidence is the share of runs in which a passage is with another passage of its theme, on
    average over those passages.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    number = runs.shape[1]
    columns = runs + np.arange(number, dtype=np.int32) * k
    parts = np.ones(runs.size, np.float32), columns.ravel(), np.arange(0, runs.size + 1, number)
    memberships = csr_array(parts, (len(runs), number * k))
    fitted = memberships[:: 1 + len(runs) // _MOST_LINKED].toarray()
    distances = squareform(1 - fitted @ fitted.T / number, checks=False)
    tree = linkage(np.sqrt(distances), "ward") if even else linkage(distances, "average")
    tree[:, 2] += 1e-9 * np.arange(len(tree))  # tied merges would give fewer than k clusters
    labels = fcluster(tree, k, "maxclust") - 1
    for _ in range(_STEPS):
        centroids = unit(indicator(labels, k) @ fitted)
        before, labels = labels, np.argmax(fitted @ centroids.T, axis=1)
        if np.array_equal(before, labels):
            break
    labels = np.argmax(memberships @ centroids.T, axis=1)
    members = (indicator(labels, k) @ memberships).toarray()
    together = members[labels[:, None], columns].mean(axis=1)
    return labels, (together - 1) / np.maximum(np.bincount(labels, minlength=k)[labels] - 1, 1)
