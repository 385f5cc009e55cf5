"""One clustering in detail, and the summaries of all."""

from functools import lru_cache
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from clusterlab.analyses.clusters import tables
from clusterlab.analyses.clusters.columns import TABLES, ClusterNameRow, FindingRow, ListedCluster
from clusterlab.analyses.clusters.methods import methods_paragraph
from clusterlab.analyses.clusters.names import lost_names, name_cluster, names_of
from clusterlab.analyses.clusters.readings import readings_of
from clusterlab.analyses.clusters.replies import Pane, Partner, Reading
from clusterlab.analyses.clusters.report import findings_note, summary_tables, warning_notes
from clusterlab.analyses.clusters.stored import clustering_of, findings_of, first_runs
from clusterlab.corpus.tagsets import PROPN
from clusterlab.output.grids import Grid
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.statistics.health import left_out_note
from clusterlab.text.arrays import load_json

_MOST_PARTNERS = 6


def detail(results: Results, pane: Pane, k: int) -> tuple[Row, Grid, Grid]:
    """One slice and model's tree cut into k clusters: its measures, its clusters and its words."""
    clustering = clustering_of(results, *pane)
    measures = clustering.measures(k)
    names, ranked = names_of(results, clustering, k), clustering.ranked_members(k)
    proper = [int(np.count_nonzero(clustering.cuts.kinds[own] == PROPN)) for own in ranked]
    clusters: dict[str, list[Any]] = {
        "cluster": list(range(1, k + 1)),
        "name": [names.get(number, "") for number in range(k)],
        "proper_nouns": proper,
        "adjectives": [len(own) - number for own, number in zip(ranked, proper, strict=True)],
        "label": clustering.labels(k, results.written),
    }
    made = tables.clusters_of(results, clustering, k).set_index("word", drop=False)
    made = made.loc[[clustering.cuts.words[n] for n in np.concatenate(ranked)]]
    columns = ["word", "kind", "cluster", "centrality", "count", "documents"]
    return (
        measures,
        Grid(clusters).described(ListedCluster),
        Grid.of(made[columns]).described(TABLES["clusters"]),
    )


def model_warnings(results: Results) -> dict[tuple[str, str], str]:
    """The codes of the warnings of each slice and model, under the first random seed."""
    return {(row["slice"], row["model"]): row["warnings"] for row in first_runs(results)}


def rename(results: Results, pane: Pane, k: int, number: int, name: str) -> None:
    """Save the user's name for a cluster, counted from 1, of one slice and model."""
    name_cluster(results, clustering_of(results, *pane), k, number - 1, name.strip())


def names_to_give(results: Results, pane: Pane) -> list[ClusterNameRow]:
    """The user's cluster names for one slice and model that no cluster matches any more."""
    return [row for row in lost_names(results) if (row["slice"], row["model"]) == pane]


def summaries(results: Results) -> tuple[dict[str, Grid], list[FindingRow], str, list[str], str]:
    """What the Measures page shows: the three summary tables by title, the findings, the note on
    the findings, the warnings and the methods paragraph."""
    findings, notes = findings_of(results), warning_notes(results)
    basis, methods = findings_note(results), methods_paragraph(results)
    return summary_tables(results), findings, basis, notes, methods


def readings(results: Results) -> list[Reading]:
    """What the Dunn index, the balance and the Jaccard similarity say of these results."""
    return readings_of(results)


def agreement_note(results: Results) -> str:
    """How far the models agree, in a sentence, with any results that it leaves out."""
    sentence, left_out = readings_of(results)[-1].sentence, left_out_note(first_runs(results))
    return sentence if left_out in sentence else f"{sentence} {left_out}"


def partners(results: Results, words: list[str]) -> list[tuple[str, str, list[Partner]]]:
    """For each of these words and each slice in which it has any, its steadiest partners."""
    return [
        (word, name, found)
        for word in words
        for name in results.trained
        for entry in results.study.row_entries(name, False)
        if results.has_rows(entry, "robust_pairs")
        and (found := _partners(results.folder.store.path(entry)).get(word))
    ]


@lru_cache(maxsize=64)
def _partners(rows: Path) -> dict[str, list[Partner]]:
    """Each word's first partners that are near it in most runs, in the order of a slice's pairs."""
    made: dict[str, list[Partner]] = {}
    for row in load_json(rows, "robust_pairs"):
        if 2 * row["near"] <= row["runs"]:
            continue
        for word, other in permutations((row["proper_noun"], row["adjective"])):
            if len(own := made.setdefault(word, [])) < _MOST_PARTNERS:
                own.append(Partner(other, row["near"], row["runs"], row["shared_sentences"]))
    return made
