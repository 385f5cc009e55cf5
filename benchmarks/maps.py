"""How many of a word's or passage's ten nearest neighbours a map keeps: python benchmarks/maps.py PROJECT SLICE"""

import sys

import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from clusterlab.analyses.clusters.comparison.groupings import grouping_of
from clusterlab.analyses.clusters.comparison.layouts import layout
from clusterlab.analyses.themes import maps
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results


def kept(points: np.ndarray, places: np.ndarray) -> float:
    near = (NearestNeighbors(n_neighbors=10).fit(one).kneighbors()[1] for one in (points, places))
    return float(np.mean([len({*a} & {*b}) / 10 for a, b in zip(*near, strict=True)]))


def report(name: str, points: np.ndarray, places: np.ndarray) -> None:
    flat = PCA(2).fit_transform(points)
    print(f"{name}: {kept(points, places):.2f}; PCA keeps {kept(points, flat):.2f}")


if __name__ == "__main__":
    results = Results(ProjectFolder(sys.argv[1]))
    order, known = maps.layout(results)
    report("passages", themes_of(results).points[order[: len(known)]], known)
    for model in results.models:
        pane = sys.argv[2], model
        group, places = grouping_of(results, pane), layout(results, pane)
        report(model, group.points, np.array([places[word] for word in group.words]))
