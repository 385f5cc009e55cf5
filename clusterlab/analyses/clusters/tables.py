"""The tables of the clusters that are computed as they are read.

Each yields its rows in pieces, for all slices or at least for the slice `only`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from clusterlab.analyses.clusters.columns import (
    AGREEMENTS,
    TABLES,
    ClusterNameRow,
    SliceRow,
)
from clusterlab.analyses.clusters.names import name_rows, names_of
from clusterlab.analyses.clusters.stored import Clustering, clusterings, first_runs, rows_of
from clusterlab.clustering.tree import centrality
from clusterlab.corpus.tagsets import UPOS
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.statistics.health import CHECKS, codes, is_sound, sound_rows
from clusterlab.text.selection import REASONS

_KINDS = np.array(["", *UPOS[1:]], object)


def words(results: Results, only: str | None) -> Iterator[pd.DataFrame]:
    """The table `words`, slice by slice: every word, with why it is clustered or not."""
    return (words_of(results, name) for name in results.tagged if only in (None, name))


def clusters(results: Results, only: str | None) -> Iterator[pd.DataFrame]:
    """The table `clusters`, by slice and model: each word's cluster at the project's k."""
    return (clusters_of(results, one, results.settings.k) for one in clusterings(results, only))


def cluster_names(results: Results, only: str | None) -> Iterator[list[ClusterNameRow]]:
    """The table `cluster_names`: the user's names for clusters."""
    yield name_rows(results)


def repeats(results: Results, only: str | None) -> Iterator[list[Row]]:
    """The table `repeats`: the measures of every slice, model and seed."""
    yield rows_of(results, "runs")


def control_metrics(results: Results, only: str | None) -> Iterator[list[Row]]:
    """The table `control_metrics`: the measures of the slices with shuffled documents."""
    yield rows_of(results, "runs", control=True)


def enrichment(results: Results, only: str | None) -> Iterator[list[Row]]:
    """The table `enrichment`: tests of a lexicon's categories, never significant if unsound."""
    rows = rows_of(results, "enrichment", only=only)
    yield [row | {"significant": row["significant"] and is_sound(row["warnings"])} for row in rows]


def words_of(results: Results, name: str) -> pd.DataFrame:
    """One slice's part of `words.csv`."""
    text, (selection, tallies) = results.text(name), results.selection(name)
    tagged = np.where(tallies[:, 0] > 0, tallies[:, 0], np.nan)
    return pd.DataFrame(
        {
            "slice": name,
            "word": text.vocabulary,
            "count": text.counts,
            "documents": text.document_counts,
            "propn_share": tallies[:, 1] / tagged,
            "adj_share": tallies[:, 2] / tagged,
            "selected": selection.selected,
            "kind": _KINDS[selection.kinds],
            "reason": np.array(REASONS, object)[selection.reasons],
            "tagged": tallies[:, 0],
        }
    )


def clusters_of(results: Results, clustering: Clustering, k: int) -> pd.DataFrame:
    """One slice and model's part of `clusters.csv`: by cluster, the most central word first."""
    labels, names = clustering.cuts.labels(k), names_of(results, clustering, k)
    central = centrality(clustering.points, labels)
    made = pd.DataFrame(
        {
            "slice": clustering.slice,
            "model": clustering.model,
            "word": clustering.cuts.words,
            "kind": _KINDS[clustering.cuts.kinds],
            "count": clustering.counts,
            "documents": clustering.documents,
            "cluster": labels + 1,
            "cluster_name": np.array([names.get(n, "") for n in range(k)], object)[labels],
            "centrality": central,
            "cluster_label": np.array(clustering.labels(k, results.written), object)[labels],
        }
    )
    return made.iloc[np.lexsort((-central, labels))].reset_index(drop=True)


def slices(results: Results, only: str | None) -> Iterator[list[SliceRow]]:
    """The table `slices`: the size and the state of each slice."""
    yield [
        {"slice": name, "tagger": results.settings.tagger, "status": str(one.status), **one.facts}
        for name, one in results.slices.items()
    ]


def metrics(results: Results, only: str | None) -> Iterator[list[Row]]:
    """The table `metrics`: the first seed's measures, and the Dunn index over all seeds."""
    spread = {
        (row["slice"], row["model"]): {name: row[name] for name in ("dunn_mean", "dunn_sd")}
        for row in rows_of(results, "stability")
    }
    yield [row | spread.get((row["slice"], row["model"]), {}) for row in first_runs(results)]


def warning_counts(cells: Iterable[str]) -> Counter[str]:
    """How many of these `warnings` cells hold each code, in the order of the checks."""
    counts = Counter(code for cell in cells for code in codes(cell))
    return Counter({code: counts[code] for code in CHECKS if counts[code]})


def _usable_rows(rows: list[Row], defined: str) -> tuple[Row, list[Row]]:
    """The columns `slices`, `left_out` and `warnings` of a mean over rows, and the rows it uses.

    Those are the sound rows that have a value in the column `defined`.
    """
    sound = sound_rows(rows)
    used = [row for row in sound if row.get(defined) is not None]
    warnings = ";".join(warning_counts(row["warnings"] for row in rows))
    return {"slices": len(used), "left_out": len(rows) - len(sound), "warnings": warnings}, used


def _runs_by_model(results: Results, defined: str) -> Iterator[tuple[Row, pd.DataFrame]]:
    """For each model, the counts of a summary row and its sound first runs that have `defined`."""
    runs = first_runs(results)
    for model in results.models:
        row, used = _usable_rows([run for run in runs if run["model"] == model], defined)
        yield {"model": model, **row}, TABLES["metrics"].frame(used)


def dunn_summary(results: Results, only: str | None) -> Iterator[list[Row]]:
    """The mean and the spread of each model's Dunn index over slices: the paper's Table II."""
    seeds = TABLES["repeats"].frame(sound_rows(rows_of(results, "runs")))
    seed_variance = seeds.groupby(["model", "slice"])["dunn"].var().groupby("model").mean()
    yield [
        row
        | {"mean": own["dunn"].mean(), "sd": own["dunn"].std()}
        | {"seed_sd": np.sqrt(seed_variance.get(row["model"], np.nan))}
        for row, own in _runs_by_model(results, "dunn")
    ]


def balance_summary(results: Results, only: str | None) -> Iterator[list[Row]]:
    """The mean shares of each model's smallest and largest clusters: the paper's Table III."""
    shares = ("min_share", "mean_share", "max_share")
    yield [
        row | {s: own[s].mean() for s in shares}
        for row, own in _runs_by_model(results, "max_share")
    ]


def mean_agreements(results: Results, only: str | None = None) -> list[Row]:
    """The mean agreement of each pair of models and, with repeats, of each model with itself.

    A pair that has no slice with sound runs has its counts and warnings, and no measures.
    """
    own = [
        {"model_a": row["model"], "model_b": row["model"], "warnings": row["warnings"]}
        | {column: row[f"self_{column}"] for column in AGREEMENTS}
        for row in rows_of(results, "stability", only=only)
    ]
    # Attached vectors may come in another order in each slice.
    pairs: dict[frozenset[str], list[Row]] = {}
    for row in (*rows_of(results, "jaccard", only=only), *own):
        pairs.setdefault(frozenset((row["model_a"], row["model_b"])), []).append(row)
    means = []
    for rows in pairs.values():
        mean, used = _usable_rows(rows, "jaccard")
        if used:
            mean |= {column: float(np.mean([row[column] for row in used])) for column in AGREEMENTS}
        if used or mean["left_out"]:
            means.append({side: rows[0][side] for side in ("model_a", "model_b")} | mean)
    return means


def jaccard_summary(results: Results, only: str | None) -> Iterator[list[Row]]:
    """The table `jaccard_summary`: each pair of models' mean agreement over all slices."""
    yield mean_agreements(results)


def matrix(results: Results, column: str) -> pd.DataFrame:
    """One measure of mean agreement as a models × models table. The diagonal needs repeats."""
    square = pd.DataFrame(np.nan, index=results.models, columns=results.models)
    for row in mean_agreements(results):
        square.loc[row["model_a"], row["model_b"]] = row.get(column, np.nan)
        square.loc[row["model_b"], row["model_a"]] = row.get(column, np.nan)
    return square


def jaccard_matrix(results: Results, only: str | None) -> Iterator[pd.DataFrame]:
    """The mean Jaccard of each model with each other, as a square: the paper's Table IV."""
    square = matrix(results, "jaccard").mask(np.eye(len(results.models), dtype=bool), 1.0)
    warnings = [row["warnings"] for row, _ in _runs_by_model(results, "dunn")]
    yield square.rename_axis("model").reset_index().assign(warnings=warnings)
