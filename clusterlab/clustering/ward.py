"""Ward's method without an n × n matrix.

Each round merges all pairs of clusters that are each other's nearest neighbours. Ward's distance
is reducible, so this gives the tree that merging one closest pair at a time gives, and only
clusters whose neighbour was merged need to look again (Murtagh and Contreras 2012).
"""

import numpy as np
from numba import njit

from clusterlab.text.arrays import Array

_BLOCK_CELLS = 1 << 22


def ward(points: Array) -> Array:
    """The linkage matrix that `scipy.cluster.hierarchy.linkage(points, "ward")` gives."""
    number = len(points)
    # Centring keeps the digits of nearly parallel vectors in the float32 products.
    centres = np.array(points - points.mean(axis=0), np.float64, order="C")
    sizes, nodes = np.ones(number), np.arange(number)
    nearest, costs = np.zeros(number, np.int64), np.zeros(number)
    stale = np.ones(number, bool)
    merges = np.empty((number - 1, 4))
    heights = np.zeros(2 * number - 1)
    made = 0
    while len(centres) > 1:
        _update_nearest(centres, sizes, np.flatnonzero(stale), nearest, costs)
        own = np.arange(len(centres))
        first = np.flatnonzero((nearest[nearest] == own) & (own < nearest))
        if not len(first):
            # Only exact ties, settled in different rounds, can leave no mutual pair.
            stale[:] = True
            continue
        second, new = nearest[first], number + made + np.arange(len(first))
        children = np.maximum(heights[nodes[first]], heights[nodes[second]])
        heights[new] = np.maximum(np.sqrt(2 * costs[first]), children)
        total = sizes[first] + sizes[second]
        merges[new - number] = np.column_stack([nodes[first], nodes[second], heights[new], total])
        made += len(first)

        centres[first] += (centres[second] - centres[first]) * (sizes[second] / total)[:, None]
        sizes[first], nodes[first] = total, new
        merged = np.isin(own, [first, second])
        kept = ~np.isin(own, second)
        stale = merged[nearest][kept]
        nearest = (np.cumsum(kept) - 1)[nearest[kept]]
        centres, sizes, nodes, costs = centres[kept], sizes[kept], nodes[kept], costs[kept]
    return _sorted_by_height(merges)


def _update_nearest(
    centres: Array, sizes: Array, rows: Array, nearest: Array, costs: Array
) -> None:
    """Update `nearest` and `costs` with the cheapest Ward merge of each cluster in `rows`."""
    rough = centres.astype(np.float32)
    # Shrunk by the most that float32 can be off, so that a rough distance is a lower bound.
    slack = 1 - (centres.shape[1] + 8) * float(np.finfo(np.float32).eps)
    squares = np.einsum("ij,ij->i", centres, centres) * slack
    step = max(64, _BLOCK_CELLS // len(centres))
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        _nearest(rough[block] @ rough.T, block, centres, squares, 1 / sizes, nearest, costs)


@njit(cache=True, nogil=True)
def _nearest(
    products: Array,
    rows: Array,
    centres: Array,
    squares: Array,
    inverse_sizes: Array,
    nearest: Array,
    costs: Array,
) -> None:
    """Write the cheapest Ward merge of each cluster in `rows` into `nearest` and `costs`.

    `products` is (rows, clusters) in float32. Whatever it cannot rule out is redone in float64.
    """
    for place, i in enumerate(rows):
        best, chosen = np.inf, -1
        for j in range(len(centres)):
            spread = inverse_sizes[i] + inverse_sizes[j]
            if squares[i] + squares[j] - 2 * products[place, j] > best * spread or i == j:
                continue
            cost = 0.0
            for d in range(centres.shape[1]):
                cost += (centres[i, d] - centres[j, d]) ** 2
            cost /= spread
            # Both sides of a tie compute the same i ^ j, so equal points pair up at once.
            if cost < best or (cost == best and i ^ j < i ^ chosen):
                best, chosen = cost, j
        nearest[i], costs[i] = chosen, best


def _sorted_by_height(merges: Array) -> Array:
    """Sort a linkage matrix by the height of its merges, and renumber its nodes to match."""
    number = len(merges) + 1
    order = np.argsort(merges[:, 2], kind="stable")
    renamed = np.arange(2 * number - 1)
    renamed[number + order] = number + np.arange(number - 1)
    merges = merges[order]
    merges[:, :2] = np.sort(renamed[merges[:, :2].astype(np.int64)], axis=1)
    return merges
