"""The tables of a project, as DataFrames."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.analyses.events.jobs import is_counted
from clusterlab.clustering.tree import centrality
from clusterlab.corpus.tagsets import UPOS
from clusterlab.errors import ClusterLabError, listed
from clusterlab.project.folder import Json
from clusterlab.project.results import Clustering, Results
from clusterlab.project.schema import TABLES
from clusterlab.statistics.health import CHECKS, codes
from clusterlab.text.selection import REASONS

AGREEMENT = ["jaccard", "jaccard_all_pairs", "jaccard_matched", "jaccard_chance", "ari"]

OF_ANY_ANALYSIS = ("documents", "problems")

_WHOLE = {
    *("seed", "tokens", "words", "k", "epochs", "year", "documents", "vocabulary"),
    *("proper_nouns", "adjectives", "slices", "repeats"),
    *("near_a", "near_b", "occurrences_a", "occurrences_b"),
}
_TEXT = {
    *("slice", "slice_a", "slice_b", "model", "model_a", "model_b", "warnings", "engine"),
    *("gap_words", "diameter_words", "date_source", "status", "tagger", "result", "leans"),
}
_KINDS = np.array(["", *UPOS[1:]], object)


def available(results: Results) -> list[str]:
    """The names of the tables that this project's settings give."""
    settings = results.settings
    optional = {
        "repeats": settings.repeats > 1,
        "stability": settings.repeats > 1,
        "control_metrics": settings.control,
        "word_change": settings.control,
        "enrichment": bool(settings.lexicon),
    }
    present = {"": results.record.results} | {
        name: bool(results.parts(name)) for name in results.analyses
    }
    return [
        name
        for name, described in TABLES.items()
        if name in OF_ANY_ANALYSIS or (present.get(described.analysis) and optional.get(name, True))
    ]


def table(results: Results, name: str) -> pd.DataFrame:
    """One table, whole."""
    return pd.concat(table_parts(results, name), ignore_index=True)


def table_parts(results: Results, name: str, only: str | None = None) -> Iterator[pd.DataFrame]:
    """One table in pieces, at least one, so that a large table is never all in memory.

    With `only`, the large tables are made for that slice alone.
    """
    if name not in TABLES:
        raise ClusterLabError(f"There is no table “{name}”. There are: {listed(TABLES, 40)}.")
    if name not in available(results):
        needs = TABLES[name].needs or "`clusterlab run`"
        raise ClusterLabError(f"The table {name} needs a run with {needs}.")
    if TABLES[name].analysis:
        yield from _further_parts(results, name, only)
    elif name == "words":
        yield from (words_of(results, one) for one in results.tagged if only in (None, one))
    elif name == "clusters":
        parts = (clusters_of(results, one, results.settings.k) for one in clusterings(results, only))
        yield next(parts, frame([], name))
        yield from parts
    elif name == "robust_pairs":
        slices = [only] if only else results.finished
        yield from [frame([], name)] if not slices else []
        yield from (frame(rows_of(results, name, only=one), name) for one in slices)
    else:
        yield _MADE[name](results) if name in _MADE else frame(rows_of(results, name), name)


def _further_parts(results: Results, name: str, only: str | None) -> Iterator[pd.DataFrame]:
    empty = True
    for part in results.parts(TABLES[name].analysis):
        if only in (None, part.get("slice", only)) and (rows := rows_of(results, part, name)):
            empty = False
            yield frame(rows, name)
    if empty:
        yield frame([], name)


def rows_of(results: Results, part: Json, name: str) -> list[Json]:
    """A table's rows in one part of a further analysis. Salience is known only for all parts."""
    rows = results.stored_rows(part["entry"], name)
    if name != "events" or not rows:
        return rows
    last, options = results.parts("events")[-1], results.analyses["events"]["settings"]
    stored: Any = results.stored_rows(last["entry"], "salient")
    salient = {document: set(stored[document]) for document in part["documents"]}
    marked = [row | {"salient": row["verb"] in salient[row["document"]]} for row in rows]
    return [row | {"counted": is_counted(row, row["salient"], options)} for row in marked]


def frame(rows: Sequence[dict[str, Any]], name: str) -> pd.DataFrame:
    """Rows under a table's columns. Whole numbers stay whole, and missing text is empty."""
    made = pd.DataFrame(rows, columns=list(TABLES[name].columns))
    for column in made.columns:
        if column in _WHOLE:
            made[column] = made[column].astype("Int64" if made[column].isna().any() else "int64")
        elif column == "significant" and TABLES[name].analysis:
            made[column] = made[column].astype("boolean")
        elif column in _TEXT:
            made[column] = made[column].astype(object).where(made[column].notna(), "").astype(str)
        elif made[column].isna().all():
            made[column] = made[column].astype(float)
    return made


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
        }
    )
    return made.iloc[np.lexsort((-central, labels))].reset_index(drop=True)


def _documents(results: Results) -> pd.DataFrame:
    rows, *others = (catalogue["documents"] for catalogue in results.catalogues)
    known = {row["source"] for row in rows}
    more = {row["source"]: row for own in others for row in own if row["source"] not in known}
    # Documents that only a further analysis read are in none of the main job's slices.
    rows = rows + [row | {"slice": ""} if results.record.results else row for row in more.values()]
    return with_metadata(frame(rows, "documents"), [row["fields"] for row in rows])


def with_metadata(made: pd.DataFrame, fields: list[dict[str, str]]) -> pd.DataFrame:
    """Add each document's metadata. A column whose name is taken gets `metadata_` in front."""
    metadata = pd.DataFrame(fields)
    for column in metadata.columns:
        name = column
        while name in made.columns:
            name = f"metadata_{name}"
        made[name] = metadata[column].fillna("")
    return made


def _slices(results: Results) -> pd.DataFrame:
    tagger = results.settings.tagger
    rows = [
        {"slice": name, "tagger": tagger, "status": one.status, **one.facts}
        for name, one in results.slices.items()
    ]
    return frame(rows, "slices")


def _problems(results: Results) -> pd.DataFrame:
    skipped = [
        (name, one.status.replace("skipped", "Slice skipped", 1))
        for name, one in results.slices.items()
        if one.status.startswith("skipped")
    ]
    first, *others = (catalogue["problems"] for catalogue in results.catalogues)
    known = set(map(tuple, first))
    more = dict.fromkeys(tuple(one) for own in others for one in own if tuple(one) not in known)
    rows = [*first, *more, *skipped, *results.failures]
    return pd.DataFrame(rows, columns=list(TABLES["problems"].columns))


def _metrics(results: Results) -> pd.DataFrame:
    spread = {
        (row["slice"], row["model"]): {name: row[name] for name in ("dunn_mean", "dunn_sd")}
        for row in rows_of(results, "stability")
    }
    firsts = [row for row in rows_of(results, "runs") if not row["repeat"]]
    return frame([row | spread.get((row["slice"], row["model"]), {}) for row in firsts], "metrics")


def warning_counts(cells: Iterable[str]) -> Counter[str]:
    """How many of these `warnings` cells hold each code, in the order of the checks."""
    counts = Counter(code for cell in cells for code in codes(cell))
    return Counter({code: counts[code] for code in CHECKS if counts[code]})


def _by_model(results: Results, defined: str) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    metrics = _metrics(results)
    for model in results.models:
        own = metrics[metrics["model"] == model]
        rows = own[own[defined].notna()]
        warnings = ";".join(warning_counts(own["warnings"]))
        yield {"model": model, "slices": len(rows), "warnings": warnings}, rows


def _dunn_summary(results: Results) -> pd.DataFrame:
    rows = [
        row
        | {"mean": own["dunn"].mean(), "sd": own["dunn"].std()}
        | {"seed_sd": np.sqrt((own["dunn_sd"] ** 2).mean())}
        for row, own in _by_model(results, "dunn")
    ]
    return frame(rows, "dunn_summary")


def _balance_summary(results: Results) -> pd.DataFrame:
    shares = ("min_share", "mean_share", "max_share")
    rows = [
        row | {s: own[s].mean() for s in shares} for row, own in _by_model(results, "max_share")
    ]
    return frame(rows, "balance_summary")


def jaccard_summary(results: Results, only: str | None = None) -> pd.DataFrame:
    """The mean agreement of each pair of models and, with repeats, of each model with itself."""
    own = [
        {"model_a": row["model"], "model_b": row["model"], "warnings": row["warnings"]}
        | {column: row[f"self_{column}"] for column in AGREEMENT}
        for row in rows_of(results, "stability", only=only)
    ]
    pairs = frame([*rows_of(results, "jaccard", only=only), *own], "jaccard").dropna(subset="jaccard")
    rows = [
        {"model_a": a, "model_b": b, "slices": len(group), **dict(group[AGREEMENT].mean())}
        | {"warnings": ";".join(warning_counts(group["warnings"]))}
        for (a, b), group in pairs.groupby(["model_a", "model_b"], sort=False)
    ]
    return frame(rows, "jaccard_summary")


def matrix(results: Results, column: str, only: str | None = None) -> pd.DataFrame:
    """One column of `jaccard_summary` by model and model. The diagonal needs repeats."""
    square = pd.DataFrame(np.nan, index=results.models, columns=results.models)
    for row in jaccard_summary(results, only).to_dict("records"):
        square.loc[row["model_a"], row["model_b"]] = row[column]
        square.loc[row["model_b"], row["model_a"]] = row[column]
    return square


def _jaccard_matrix(results: Results) -> pd.DataFrame:
    square = matrix(results, "jaccard").mask(np.eye(len(results.models), dtype=bool), 1.0)
    return square.rename_axis("model").reset_index()


_MADE: dict[str, Callable[[Results], pd.DataFrame]] = {
    "documents": _documents,
    "slices": _slices,
    "problems": _problems,
    "metrics": _metrics,
    "dunn_summary": _dunn_summary,
    "balance_summary": _balance_summary,
    "jaccard_summary": jaccard_summary,
    "jaccard_matrix": _jaccard_matrix,
    "repeats": lambda results: frame(rows_of(results, "runs"), "repeats"),
    "control_metrics": lambda results: frame(rows_of(results, "runs", control=True), "control_metrics"),
}
