"""Measures of one clustering, in cosine distance and `float64`. Points have unit length."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clusterlab.clustering.tree import cluster_sums
from clusterlab.text.arrays import Array

_BLOCK = 1024
_ZERO = 1e-12


class Dunn(NamedTuple):
    """The Dunn index, with the two pairs of points that set it."""

    value: float | None
    gap: float
    closest: tuple[int, int]
    diameter: float
    widest: tuple[int, int]


@dataclass(frozen=True)
class Extremes:
    """The closest and the farthest pair of points for every two clusters of a fine cut.

    A coarser cut joins fine clusters, so one pass over all pairs serves every k.
    """

    distances: Array
    """Indexed by closest (0) or farthest (1), and by the two clusters, the lower one first."""
    pairs: Array

    @classmethod
    def of(cls, points: Array, labels: Array) -> Self:
        """Find the closest and the farthest pair of unit vectors for every two clusters."""
        k = int(labels.max()) + 1
        distances = np.stack([np.full((k, k), np.inf), np.full((k, k), -np.inf)])
        pairs = np.zeros((2, k, k, 2), np.int64)
        blocks = [
            (label, rows, points[rows])
            for label in range(k)
            for members in [np.flatnonzero(labels == label)]
            for rows in np.array_split(members, -(-len(members) // _BLOCK))
        ]
        for place, (a, left_rows, left) in enumerate(blocks):
            for b, right_rows, right in blocks[place:]:
                cosines = left @ right.T
                for side, sign, at in ((0, 1, cosines.argmax()), (1, -1, cosines.argmin())):
                    i, j = divmod(int(at), len(right))
                    if sign * (1 - cosines[i, j]) < sign * distances[side, a, b]:
                        distances[side, a, b] = 1 - cosines[i, j]
                        pairs[side, a, b] = left_rows[i], right_rows[j]
        return cls(distances, pairs)

    def dunn(self, groups: Array) -> Dunn:
        """Return the Dunn index (1974): the smallest gap between clusters over the largest
        diameter.

        `groups` gives each fine cluster's cluster. The value is None where the diameter is 0.
        """
        together = groups[:, None] == groups[None, :]
        gaps = np.where(together, np.inf, self.distances[0]).ravel()
        widths = np.where(together, self.distances[1], -np.inf).ravel()
        gap, diameter = max(0.0, float(gaps.min())), max(0.0, float(widths.max()))
        a, b = self.pairs[0].reshape(-1, 2)[gaps.argmin()].tolist()
        c, d = self.pairs[1].reshape(-1, 2)[widths.argmax()].tolist()
        return Dunn(gap / diameter if diameter > _ZERO else None, gap, (a, b), diameter, (c, d))


def silhouette(points: Array, labels: Array) -> float:
    """Return the mean silhouette (Rousseeuw 1987) of clustered unit vectors, in cosine distance.

    A point that is alone scores 0. The mean cosine with a cluster is the product with its mean, so
    no pair is visited.
    """
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    totals = sizes - points @ cluster_sums(points, labels).T
    within = totals[own] / np.maximum(sizes[labels] - 1, 1)
    totals[own] = np.inf
    between = (totals / sizes).min(axis=1)
    scale = np.maximum(within, between)
    defined = (sizes[labels] > 1) & (scale > _ZERO)
    return float(np.sum((between - within)[defined] / scale[defined]) / len(labels))


def mean_cosine(points: Array) -> float:
    """The mean cosine over all distinct pairs of points."""
    number = len(points)
    return float((np.sum(points.sum(axis=0) ** 2) - np.sum(points**2)) / (number * (number - 1)))


def mixing(labels: Array, is_name: Array) -> float | None:
    """The share of name and adjective pairs that share a cluster, over the share by chance."""
    sizes = np.bincount(labels).astype(np.float64)
    names = np.bincount(labels[is_name], minlength=len(sizes))
    pairs = names.sum() * (sizes - names).sum()
    chance = np.sum(sizes * (sizes - 1)) / (len(labels) * (len(labels) - 1))
    return float(np.sum(names * (sizes - names)) / pairs / chance) if pairs and chance else None


def frequency_share(labels: Array, counts: Array) -> float | None:
    """The share of the variance in log frequency that lies between clusters (η²)."""
    centred = np.log(counts) - np.log(counts).mean()
    between = np.sum(np.bincount(labels, centred) ** 2 / np.bincount(labels))
    total = np.sum(centred**2)
    return float(between / total) if total > _ZERO else None
