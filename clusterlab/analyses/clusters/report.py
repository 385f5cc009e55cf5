"""The three summary tables with their warnings, for the terminal and the report."""

import pandas as pd

from clusterlab.analyses.clusters import tables
from clusterlab.embeddings.models import label
from clusterlab.errors import counted
from clusterlab.output.grids import Grid, as_text
from clusterlab.project.results import Results
from clusterlab.statistics.health import explained


def summary_tables(results: Results) -> dict[str, Grid]:
    """The paper's Tables II to IV by title. Every model's warnings stand beside its figures."""
    metrics = tables.table(results, "metrics")

    def flags(model: str) -> str:
        own = metrics.loc[metrics["model"] == model, "warnings"]
        return ";".join(f"{code} {n}/{len(own)}" for code, n in tables.warning_counts(own).items())

    def flagged(name: str) -> pd.DataFrame:
        made = tables.table(results, name)
        made = made.assign(warnings=[flags(model) for model in made["model"]])
        return (
            made.drop(columns="seed_sd", errors="ignore") if results.settings.repeats < 2 else made
        )

    real, chance = (tables.matrix(results, n).to_dict() for n in ("jaccard", "jaccard_chance"))

    def cell(a: str, b: str) -> str:
        if pd.isna(real[a][b]):
            return "1" if a == b else ""
        return f"{real[a][b]:.2f} ({chance[a][b]:.2f})"

    square = {b: [cell(a, b) for a in results.models] for b in results.models}
    note = "In brackets: the value for clusters of the same sizes filled at random."
    if results.settings.repeats > 1:
        note += " On the diagonal: the model's agreement with itself under other seeds."
    over = f"mean over {counted(len(results.finished), 'slice')}"
    return {
        f"Dunn index, {over}": Grid.of(flagged("dunn_summary")),
        f"Cluster balance (k = {results.settings.k}), {over}": Grid.of(flagged("balance_summary")),
        f"Jaccard similarity, {over}": Grid({"model": results.models, **square}, note),
    }


def warning_notes(results: Results) -> list[str]:
    """What each warning that occurs means, and where it occurs."""
    rows = [row for row in rows_of(results, "runs") if not row["repeat"]]
    notes = []
    for code, count in tables.warning_counts(row["warnings"] for row in rows).items():
        hit = [row for row in rows if code in row["warnings"].split(";")]
        by_slice = code in ("one_document", "few_words")
        where = dict.fromkeys(row["slice"] if by_slice else label(row["model"]) for row in hit)
        notes.append(
            f"{code}, in {count} of {len(rows)} results ({', '.join(where)}): {explained(code)}"
        )
    return notes


def state_note(results: Results) -> str:
    """A sentence, if the results are not those of a whole run."""
    if not results.study.complete:
        return (
            f"The run is not finished: these results cover {len(results.finished)} of "
            f"{counted(len(results.slices), 'slice')}."
        )
    if failures := results.failures:
        return f"{counted(len(failures), 'job')} failed; the problems table says why. Run again to retry."
    return ""


def mismatch_notes(results: Results) -> list[str]:
    """A sentence for each further analysis that is not of the project's present corpus."""
    own = [
        (name, results.analyses[name])
        for name in ("events", "attribution")
        if name in results.analyses
    ]
    latest = max((record for _, record in own), key=lambda record: record["time"], default={})
    inputs = results.record.inputs if results.record.results else latest.get("inputs")
    notes = [
        f"The tables of {name} were made from other files ({record['corpus']}, as it was then) than "
        "the rest of this project. Run whichever is out of date again."
        for name, record in own
        if record["inputs"] != inputs
    ]
    applied = results.analyses.get("events", {}).get("corrections")
    if applied not in (None, results.folder.annotations().get("characters", {})):
        notes.append(
            "The tables of events lack your latest corrections to characters. Run it again."
        )
    return notes


def summary_text(results: Results) -> str:
    """What `clusterlab run` prints."""
    parts = [f"{title}\n{as_text(grid)}" for title, grid in summary_tables(results).items()]
    if findings := rows_of(results, "findings"):
        lines = [f"{row['verdict']:<12} {row['claim']}" for row in findings]
        parts.append("\n".join(["The paper's claims here (evidence in findings.csv)", *lines]))
    return "\n\n".join(filter(None, [state_note(results), *parts]))


def standard_figures(results: Results) -> dict[str, tuple[str, Chart]]:
    """The figures of the main job by file name, each with its caption."""
    if not results.has_main:
        return {}
    figures = {
        "dunn": ("Dunn index in each slice", chart("by_slice")),
        "dunn_by_size": ("Dunn index against the size of the slice", chart("by_size")),
        "silhouette": ("Silhouette in each slice", chart("by_slice", measure="silhouette")),
        "balance": ("Cluster balance", chart("balance")),
        "jaccard": ("Jaccard similarity between models", chart("between_models")),
        "ari": ("Adjusted Rand index between models", chart("between_models", column="ari")),
    }
    for model in results.models if len(results.finished) > 1 else ():
        caption = f"Jaccard similarity between slices: {label(model)}"
        figures[f"slices_{model}"] = caption, chart("between_slices", model=model, column="jaccard")
    if results.finished:
        largest = max(results.finished, key=lambda name: results.slices[name]["facts"]["tokens"])
        figures["k"] = (
            f"Measures at each k in the largest slice, {largest}",
            chart("by_k", slice=largest),
        )
    return figures
