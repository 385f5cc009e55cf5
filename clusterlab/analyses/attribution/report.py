"""A project's attributions, arranged for reading."""

from itertools import zip_longest
from typing import Literal

from clusterlab.analyses.attribution.analysis import charts
from clusterlab.analyses.attribution.outcome import Attribution
from clusterlab.analyses.attribution.settings import TOLERANCE
from clusterlab.errors import counted
from clusterlab.output.grids import Grid, grid_of
from clusterlab.output.pictures import chart
from clusterlab.output.section import Section
from clusterlab.project.results import Results
from clusterlab.rows import Row

FOLD_COLUMNS = "fold documents accuracy precision recall f1 baseline_accuracy tfidf_accuracy tfidf_f1 best_epoch"
Rows = Literal[
    "folds",
    "learning_curves",
    "attribution_summary",
    "predictions",
    "word_rankings",
    "ranking_overlap",
    "ranking_stability",
]

_TOP = 15


def rows(results: Results, table: Rows) -> list[Row]:
    """All rows of one of its tables."""
    return next(results.rows_in([results.outcome(Attribution).parts[0].entry], table), [])


def summary(results: Results) -> Row:
    """The one row of `attribution_summary`."""
    return rows(results, "attribution_summary")[0]


def labels(results: Results) -> tuple[str, str]:
    """The two values."""
    return summary(results)["label_a"], summary(results)["label_b"]


def explanation_note(results: Results) -> str:
    """How much was explained, and how exactly."""
    found = summary(results)
    if not found["explained_share"]:
        return "No window's attributions converged, so only counts of words are ranked."
    return (
        f"{found['explained_share']:.0%} of the text was explained. The convergence delta of a "
        f"window has a median of {found['median_delta']:.2g} and is at most "
        f"{found['largest_delta']:.2g} in log odds; in all it is {found['relative_delta']:.1%} of "
        "the change in output."
    )


def top_grid(results: Results, rankings: tuple[str, ...]) -> Grid:
    """The first words of some rankings, side by side."""
    lists: dict[str, list[str]] = {f"{v}: {name}": [] for v in labels(results) for name in rankings}
    for row in rows(results, "word_rankings"):
        if row["rank"] <= _TOP and row["ranking"] in rankings:
            lists[f"{row['label']}: {row['ranking']}"].append(row["word"])
    lines = list(zip_longest(*lists.values(), fillvalue=""))
    columns = {name: [line[place] for line in lines] for place, name in enumerate(lists)}
    return Grid({"rank": list(range(1, len(lines) + 1)), **columns}, explanation_note(results))


def sections(results: Results) -> list[Section]:
    """One."""
    record, found, (a, b) = results.outcome(Attribution), summary(results), labels(results)
    settings, folds = record.settings, rows(results, "folds")
    group = found.get("grouped_by", settings.group)
    refined = (
        f"Steps were added until a window's attributions summed to within {TOLERANCE:.0%} of its "
        "change in output, and windows where they never did were left out."
    )
    methods = [
        f"Following Honig (2024), we fine-tuned {settings.model} to tell {a} from {b} in "
        f"{counted(found['documents'], 'document')}, by stratified {len(folds)}-fold "
        "cross-validation" + (f" with each {group} in one fold" if group else "") + ".",
        "Words were replaced by their lemmas." if settings.lemmas else "",
        f"It read windows of up to {settings.window} word pieces, for {counted(folds[0]['epochs'], 'epoch')} "
        f"at a rate of {settings.learning_rate:g} in batches of {settings.batch_size}.",
        f"Held-out text was explained by integrated gradients in at least {settings.steps} steps "
        "from a padding baseline, normalised in each document.",
        refined if "unconverged_windows" in found else "",
        *record.notes,
    ]
    return [
        Section(
            f"Attribution: {a} and {b}",
            [found["verdict"]],
            {
                "Scores on held-out documents": grid_of(folds, FOLD_COLUMNS),
                "Top words": top_grid(results, ("sum", "tfidf_attribution")),
            },
            details={
                "Stability over folds": grid_of(
                    rows(results, "ranking_stability"), "ranking label rbo rbo_low rbo_high"
                )
            },
            figures={
                "attribution_folds": ("Accuracy in each fold", chart(charts.fold_scores)),
                "attribution_curves": ("Training and validation", chart(charts.learning_curves)),
                "attribution_overlap": ("Overlap between rankings", chart(charts.ranking_overlap)),
            },
            methods=" ".join(filter(None, methods)),
            settings=settings,
        )
    ]
