"""The clusters and their rows, read from the store."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import cast

import numpy as np

from clusterlab.analyses.clusters.columns import FindingRow
from clusterlab.clustering.cuts import Cuts
from clusterlab.clustering.labels import characteristic_order, label_of
from clusterlab.clustering.tree import centrality, points_of
from clusterlab.embeddings.models import label
from clusterlab.embeddings.vectors import Vectors
from clusterlab.errors import ClusterLabError
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.statistics.health import warnings_of
from clusterlab.text.arrays import Array, load_array
from clusterlab.text.as_written import AsWritten

_cuts = lru_cache(maxsize=16)(Cuts.load)


def rows_of(
    results: Results, table: str, control: bool = False, only: str | None = None
) -> list[Row]:
    """A table's stored rows for all finished slices or the slice `only`, or for their controls."""
    return list(chain(*results.rows_in(results.study.row_entries(only, control), table)))


def first_runs(results: Results, only: str | None = None) -> list[Row]:
    """The measures of each model under its first seed, in all slices or in the slice `only`."""
    return [row for row in rows_of(results, "runs", only=only) if not row["repeat"]]


def findings_of(results: Results) -> list[FindingRow]:
    """The stored verdict on each of the paper's claims."""
    return cast(list[FindingRow], rows_of(results, "findings"))


def has_clusters(row: Row) -> bool:
    """Whether a run's vectors could be cut into clusters and measured."""
    return row["finite"] is True and row["words"] > row["k"]


@dataclass(frozen=True)
class Clustering:
    """One model's clusters in one slice, from its first seed."""

    slice: str
    model: str
    cuts: Cuts
    counts: Array
    documents: Array
    row: Row
    """Its row of `metrics.csv`."""
    tree: Path
    vectors: Vectors
    centre: bool

    @cached_property
    def points(self) -> Array:
        """The unit vectors that were clustered, of shape (words, dimensions)."""
        return points_of(self.vectors.of(self.cuts.words), self.cuts.kinds, self.centre)

    def measures(self, k: int) -> Row:
        """The clustering's row of `metrics.csv` as it would be with k clusters."""
        if k not in self.cuts.measures:
            raise ClusterLabError(
                f"{self.slice} has {len(self.cuts.words)} words here, too few for {k} clusters."
            )
        row = self.row | self.cuts.measures[k] | {"k": k}
        return row | {"warnings": warnings_of(row)}

    def members(self, k: int) -> list[set[str]]:
        """The words of each of k clusters, the largest cluster first."""
        words, labels = np.array(self.cuts.words, object), self.cuts.labels(k)
        return [set(words[labels == number]) for number in range(k)]

    def ranked_members(self, k: int) -> list[Array]:
        """For each of k clusters, its words' indices, the commonest of its central half first."""
        labels, words = self.cuts.labels(k), np.array(self.cuts.words, object)
        central, made = centrality(self.points, labels), []
        for number in range(k):
            own = np.flatnonzero(labels == number)
            typical = central[own] >= np.median(central[own])
            made.append(own[characteristic_order(words[own].tolist(), self.counts[own], typical)])
        return made

    def labels(self, k: int, written: AsWritten) -> list[str]:
        """An automatic label for each of k clusters, made of its most characteristic words."""
        return [
            label_of([self.cuts.words[n] for n in own[:9]], written)
            for own in self.ranked_members(k)
        ]


def clustering_of(results: Results, slice: str, model: str) -> Clustering:
    """A model's clustering in a slice. It is an error if the model has no clusters there."""
    run, path = results.run(slice, model), results.folder.store.path
    row = next(row for row in first_runs(results, slice) if row["model"] == model)
    if not has_clusters(row):
        cause = f"only {row['words']} of the words have a vector"
        cause = cause if row["finite"] else "training broke down; lower the learning rate"
        raise ClusterLabError(f"{label(model)} has no clusters in {slice}: {cause}.")
    text, tree = results.text(slice), path(run["tree"])
    rows, vectors = load_array(tree, "rows"), results.vectors(slice, model)
    counts = text.counts[rows], text.document_counts[rows]
    return Clustering(
        slice, model, _cuts(path(run["cuts"])), *counts, row, tree, vectors, results.settings.centre
    )


def clusterings(results: Results, only: str | None = None) -> Iterator[Clustering]:
    """The clustering of every model that has one, in all slices or in the slice `only`."""
    for row in filter(has_clusters, first_runs(results, only)):
        yield clustering_of(results, row["slice"], row["model"])
