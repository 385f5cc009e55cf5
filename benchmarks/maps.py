"""How many of each word's ten nearest neighbours a map keeps: python benchmarks/maps.py PROJECT SLICE"""

import sys

import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from clusterlab.analyses.clusters.comparison.groupings import grouping_of
from clusterlab.analyses.clusters.comparison.layouts import layout
from clusterlab.analyses.clusters.comparison.replies import AS_THEMES
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results


def kept(points: np.ndarray, places: np.ndarray) -> float:
    near = (NearestNeighbors(n_neighbors=10).fit(one).kneighbors()[1] for one in (points, places))
    return float(np.mean([len({*a} & {*b}) / 10 for a, b in zip(*near, strict=True)]))


if __name__ == "__main__":
    results = Results(ProjectFolder(sys.argv[1]))
    for model in (AS_THEMES, *results.models):
        pane = sys.argv[2], model
        group, places = grouping_of(results, pane), layout(results, pane)
        own = kept(group.points, np.array([places[word] for word in group.words]))
        print(
            f"{model}: {own:.2f}; PCA keeps {kept(group.points, PCA(2).fit_transform(group.points)):.2f}"
        )
