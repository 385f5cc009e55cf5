"""The user's names for clusters."""

from dataclasses import replace

from clusterlab.analyses.clusters.columns import ClusterNameRow
from clusterlab.analyses.clusters.stored import Clustering, clustering_of, first_runs, has_clusters
from clusterlab.project.choices import ClusterName, Corrections
from clusterlab.project.results import Results


def _matched_names(saved: Corrections, clustering: Clustering, k: int) -> dict[int, ClusterName]:
    """The user's saved name for each cluster, counted from 0, that matches one at this k.

    A name goes to the cluster that shares at least half of their joint words. So it survives a
    change of k or seed that leaves the cluster much as it was.
    """
    where = clustering.slice, clustering.model
    named = [one for one in saved.cluster_names if (one.slice, one.model) == where]
    clusters = clustering.members(k) if named else []
    fits = sorted(
        (len(words & cluster) / len(words | cluster), index, number)
        for index, words in enumerate(set(one.words) for one in named)
        for number, cluster in enumerate(clusters)
    )
    given: dict[int, ClusterName] = {}
    for fit, index, number in reversed(fits):
        if fit >= 0.5 and number not in given and named[index] not in given.values():
            given[number] = named[index]
    return given


def names_of(results: Results, clustering: Clustering, k: int) -> dict[int, str]:
    """The user's name for each cluster, counted from 0, that has one at this k."""
    given = _matched_names(results.folder.corrections(), clustering, k)
    return {number: one.name for number, one in given.items()}


def name_cluster(results: Results, clustering: Clustering, k: int, number: int, name: str) -> None:
    """Save a name for a cluster, counted from 0, or with an empty name take its name away."""
    words = sorted(clustering.members(k)[number])

    def change(saved: Corrections) -> Corrections:
        old = _matched_names(saved, clustering, k).get(number)
        # A name that only fits loosely here may fit exactly at another k, and is kept for that.
        goes = old if old and (sorted(old.words) == words or not name) else None
        names = [one for one in saved.cluster_names if one is not goes]
        if name:
            names.append(ClusterName(clustering.slice, clustering.model, name, words))
        return replace(saved, cluster_names=names)

    results.folder.update_corrections(change)


def name_rows(results: Results) -> list[ClusterNameRow]:
    """A row for each of the user's cluster names, with its cluster or else the one most like it."""
    saved, k = results.folder.corrections(), results.settings.k
    present = {(row["slice"], row["model"]) for row in first_runs(results) if has_clusters(row)}
    rows: list[ClusterNameRow] = []
    for where in dict.fromkeys((one.slice, one.model) for one in saved.cluster_names):
        clustering = clustering_of(results, *where) if where in present else None
        given = _matched_names(saved, clustering, k) if clustering else {}
        named = {one.name: one for one in saved.cluster_names if (one.slice, one.model) == where}
        shown = {one.name for one in given.values()}
        lost = [one for name, one in named.items() if name not in shown]
        for number, one in (*sorted(given.items()), *((None, one) for one in lost)):
            row: ClusterNameRow = {"slice": one.slice, "model": one.model, "name": one.name}
            row |= {"cluster": None if number is None else number + 1, "words": " ".join(one.words)}
            if clustering:
                own = set(one.words)
                fits = [len(own & other) / len(own | other) for other in clustering.members(k)]
                row |= {"nearest_cluster": fits.index(max(fits)) + 1, "overlap": max(fits)}
            rows.append(row)
    return rows


def lost_names(results: Results) -> list[ClusterNameRow]:
    """The rows of those of the user's cluster names that no cluster matches any more."""
    return [row for row in name_rows(results) if row["cluster"] is None]
