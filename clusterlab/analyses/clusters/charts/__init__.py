"""The figures of the main job."""

from clusterlab.analyses.clusters.charts.balance import cluster_sizes
from clusterlab.analyses.clusters.charts.heat_maps import between_models, between_slices
from clusterlab.analyses.clusters.charts.shapes import dendrogram
from clusterlab.analyses.clusters.charts.trends import by_k, by_size, by_slice

__all__ = [
    "between_models",
    "between_slices",
    "by_k",
    "by_size",
    "by_slice",
    "cluster_sizes",
    "dendrogram",
]
