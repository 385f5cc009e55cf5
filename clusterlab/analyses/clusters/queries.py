"""One clustering in detail, and the summaries of all."""

from typing import Any

import numpy as np

from clusterlab.analyses.clusters import tables
from clusterlab.analyses.clusters.columns import TABLES, ClusterNameRow, FindingRow
from clusterlab.analyses.clusters.methods import methods_paragraph
from clusterlab.analyses.clusters.names import lost_names, name_cluster, names_of
from clusterlab.analyses.clusters.replies import Pane
from clusterlab.analyses.clusters.report import findings_note, summary_tables, warning_notes
from clusterlab.analyses.clusters.stored import clustering_of, findings_of, first_runs
from clusterlab.analyses.clusters.verdicts import condensed
from clusterlab.corpus.tagsets import PROPN
from clusterlab.output.grids import Grid
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.statistics.health import left_out_note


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
    return measures, Grid(clusters), Grid.of(made[columns]).described(TABLES["clusters"])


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
    """What the Overview page shows: the three summary tables by title, the findings, the note on
    the findings, the warnings and the methods paragraph."""
    findings, notes = condensed(findings_of(results)), warning_notes(results)
    basis, methods = findings_note(results), methods_paragraph(results)
    return summary_tables(results), findings, basis, notes, methods


def agreement_note(results: Results) -> str:
    """How far the models agree, in a sentence."""
    pairs = [row for row in tables.mean_agreements(results) if row["model_a"] != row["model_b"]]
    rows, left_out = [row for row in pairs if row["slices"]], left_out_note(first_runs(results))
    if not rows:
        return f"This needs a finished slice with sound runs of two models. {left_out}".strip()
    ari, jaccard, chance = (
        np.mean([row[n] for row in rows]) for n in ("ari", "jaccard", "jaccard_chance")
    )
    how = "little" if ari < 0.3 else "in part" if ari < 0.6 else "well"
    return (
        f"The models' clusters agree {how}: their mean adjusted Rand index is {ari:.2f}, where 0 is "
        f"chance and 1 the same. Their mean Jaccard is {jaccard:.2f}, against {chance:.2f} by chance."
        f" {left_out}"
    ).strip()
