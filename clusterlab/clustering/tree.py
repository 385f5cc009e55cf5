"""The points that are clustered, and cuts through their tree."""

import numpy as np

from clusterlab.embeddings.vectors import unit
from clusterlab.text.arrays import Array


def points_of(matrix: Array, kinds: Array, centre: bool) -> Array:
    """Turn word vectors, (words, dimensions), into the unit vectors that are clustered.

    On them Ward's squared distance is twice the cosine distance. With `centre`, proper nouns and
    adjectives (`kinds`) each lose their own mean first, so that the difference between the two
    classes no longer decides the clusters.
    """
    points = unit(matrix)
    if not centre:
        return points
    for kind in np.unique(kinds):
        if np.count_nonzero(members := kinds == kind) > 1:
            points[members] -= points[members].mean(axis=0)
    return unit(points)


def cut(merges: Array, k: int) -> Array:
    """Cut a linkage matrix into exactly k clusters, and return each point's; 0 is the largest."""
    number = len(merges) + 1
    parents = np.arange(2 * number - 1)
    parents[merges[: number - k, :2].astype(np.int64)] = number + np.arange(number - k)[:, None]
    while not np.array_equal(above := parents[parents], parents):
        parents = above
    _, firsts, labels, sizes = np.unique(
        parents[:number], return_index=True, return_inverse=True, return_counts=True
    )
    ranks: Array = np.argsort(np.lexsort((firsts, -sizes)))
    return ranks[labels]


def cluster_sums(points: Array, labels: Array) -> Array:
    """Return the sum of each cluster's points, as (clusters, dimensions)."""
    return np.array([points[labels == label].sum(axis=0) for label in range(labels.max() + 1)])


def centrality(points: Array, labels: Array) -> Array:
    """The cosine of each point with the centre of its cluster."""
    cosines: Array = np.einsum("ij,ij->i", points, unit(cluster_sums(points, labels))[labels])
    return cosines
