"""A project's attributions, arranged for reading."""

from itertools import zip_longest
from typing import TYPE_CHECKING

from clusterlab.analyses.attribution.outcome import Attribution
from clusterlab.analyses.attribution.settings import TOLERANCE
from clusterlab.analyses.attribution.stored import labels, rows, summary
from clusterlab.analyses.attribution.tables import (
    FoldRow,
    StabilityRow,
    WordRow,
)
from clusterlab.calls import deferred
from clusterlab.errors import counted
from clusterlab.output.grids import Grid, grid_of
from clusterlab.output.pictures import chart
from clusterlab.output.section import Section
from clusterlab.project.results import Results
from clusterlab.project.versions import software_sentence

if TYPE_CHECKING:
    from clusterlab.analyses.attribution import charts
else:
    (charts,) = deferred(__package__, "charts")


FOLD_COLUMNS = "fold documents accuracy precision recall f1 baseline_accuracy tfidf_accuracy tfidf_f1 best_epoch"

_TOP = 15


def explanation_note(results: Results) -> str:
    """A few sentences on how much of the text has attributions, and how exact they are."""
    found = summary(results)
    if not found["explained_share"]:
        return "No window's attributions converged, so only counts of words are ranked."
    return (
        f"{found['explained_share']:.0%} of the text was explained. The words' scores in a "
        "window of text should add up to the change in the model's output. Their error, the "
        f"convergence delta, has a median of {found['median_delta']:.2g} and is at most "
        f"{found['largest_delta']:.2g} in log odds; in all it is {found['relative_delta']:.1%} of "
        "the change in output."
    )


def top_grid(results: Results, rankings: tuple[str, ...]) -> Grid:
    """The first words of some rankings, side by side."""
    lists: dict[str, list[str]] = {f"{v}: {name}": [] for v in labels(results) for name in rankings}
    for row in rows(results, WordRow):
        if row["rank"] <= _TOP and row["ranking"] in rankings:
            lists[f"{row['label']}: {row['ranking']}"].append(row["word"])
    lines = list(zip_longest(*lists.values(), fillvalue=""))
    columns = {name: [line[index] for line in lines] for index, name in enumerate(lists)}
    return Grid({"rank": list(range(1, len(lines) + 1)), **columns}, explanation_note(results))


def sections(results: Results) -> list[Section]:
    """The report's one section on attribution."""
    record, found, (a, b) = results.outcome(Attribution), summary(results), labels(results)
    settings, folds = record.settings, rows(results, FoldRow)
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
        "Rankings were compared by rank-biased overlap (Webber et al. 2010).",
        *record.notes,
        software_sentence(record.versions, "torch", "transformers", "captum"),
    ]
    return [
        Section(
            f"Attribution: {a} and {b}",
            [found["verdict"]],
            {
                "Scores on held-out documents": grid_of(folds, FOLD_COLUMNS).described(FoldRow),
                "Top words": top_grid(results, ("sum", "tfidf_attribution")),
            },
            details={
                "Stability over folds": grid_of(
                    rows(results, StabilityRow), "ranking label rbo rbo_low rbo_high"
                ).described(StabilityRow)
            },
            figures={
                "attribution_folds": chart(charts.fold_scores),
                "attribution_curves": chart(charts.learning_curves),
                "attribution_overlap": chart(charts.ranking_overlap),
            },
            methods=" ".join(filter(None, methods)),
            settings=settings,
        )
    ]
