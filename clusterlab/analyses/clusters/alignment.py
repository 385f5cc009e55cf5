"""Lines up the clusters and maps of several slices or models with the first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import orthogonal_procrustes

from clusterlab.analyses.clusters.replies import Pane
from clusterlab.analyses.clusters.stored import Clustering, clustering_of
from clusterlab.clustering.agreement import jaccards, matching
from clusterlab.clustering.cuts import shared_rows
from clusterlab.project.results import Results
from clusterlab.text.arrays import Array, load_array


@dataclass(frozen=True)
class Aligned:
    """A clustering, seen against a reference."""

    clustering: Clustering
    labels: Array
    partners: list[int | None]
    """For each cluster, the reference's cluster that it matches, if they share any word."""
    overlaps: list[float]
    """The Jaccard of each match, over the words that both clusterings have."""
    map: Array


def shared_table(first: Clustering, second: Clustering, k: int) -> Array:
    """How many words each cluster of one has in each cluster of the other."""
    left, right = shared_rows(first.cuts.words, second.cuts.words)
    table = np.zeros((k, k), np.int64)
    np.add.at(table, (first.cuts.labels(k)[left], second.cuts.labels(k)[right]), 1)
    return table


def aligned(results: Results, panes: Sequence[Pane], k: int) -> list[Aligned]:
    """Match clusters one to one, and turn each map so that shared words lie alike."""
    clusterings = [clustering_of(results, *pane) for pane in panes]
    reference, made = clusterings[0], []
    for clustering in clusterings:
        clustering.measures(k)
        scores = jaccards(shared_table(clustering, reference, k))
        pairs = matching(scores)
        flat = load_array(clustering.tree, "map")
        own, theirs = shared_rows(clustering.cuts.words, reference.cuts.words)
        if len(own) > 2:
            target = load_array(reference.tree, "map")[theirs]
            source = flat[own] - flat[own].mean(axis=0)
            flat = flat @ orthogonal_procrustes(source, target - target.mean(axis=0))[0]
        partners = [other if scores[own, other] > 0 else None for own, other in pairs]
        overlaps = [float(scores[pair]) for pair in pairs]
        made.append(Aligned(clustering, clustering.cuts.labels(k), partners, overlaps, flat))
    return made
