"""Group associations, for the window."""

from collections.abc import Sequence

from clusterlab.analyses.associations import report, stored
from clusterlab.analyses.associations.outcome import Associations, Pair
from clusterlab.analyses.associations.tables import BiasRow, CoverageRow, SpreadRow, TrendRow
from clusterlab.output.grids import Grid, grid_of
from clusterlab.project.results import Results

_WORD_COLUMNS = "word bias low high significant count documents near_a near_b pmi_bias q"


def pairs(results: Results) -> list[Pair]:
    """The pairs of groups that have results, the latest last."""
    return [request.pair for request in results.outcome(Associations).answered]


def scopes(results: Results, pair: Pair) -> tuple[list[str], str, list[str]]:
    """The names of the slices and other scopes in which two groups were measured, the one to
    show first, and the lists that were followed."""
    request = stored.request_of(results, pair)
    names = [part["slice"] for part in request.parts]
    return names, report.main_slice(results, pair), list(request.settings.words)


def tables(
    results: Results, pair: Pair, slice: str, model: str
) -> tuple[dict[str, Grid], list[str]]:
    """The grids about two groups in one slice and model, by name, and the caveats on them."""
    grids = {
        "top": report.top_grid(results, pair, slice),
        "scopes": report.top_grid(results, pair, model=model),
        "agreement": report.agreement_grid(results, pair, slice),
        "words": _word_grid(results, pair, slice, model),
        "categories": report.category_grid(results, pair, slice, model),
        "spread": grid_of(
            stored.rows(results, pair, SpreadRow),
            "slice model tokens words sd low high warnings",
        ).described(SpreadRow),
        "weat": report.weat_grid(results, pair),
    }
    return grids, report.caveats(results, pair, slice)


def finding(results: Results, pair: Pair, slice: str, model: str) -> str:
    """What the results for two groups say in one slice and model, in a sentence."""
    return report.finding(results, pair, slice, model)


def _word_grid(results: Results, pair: Pair, slice: str, model: str) -> Grid:
    """Each word's bias, with the groups' names in the headings and their sizes in the note."""
    note = "".join(
        f"The words of “{pair[0]}” occur {row['occurrences_a']:,} times here and those of "
        f"“{pair[1]}” {row['occurrences_b']:,}, so read the sentences near each against these."
        for row in stored.rows(results, pair, CoverageRow, slice, model)
        if row.get("occurrences_a") and row.get("occurrences_b")
    )
    grid = grid_of(stored.rows(results, pair, BiasRow, slice, model), _WORD_COLUMNS, note)
    return report.naming_groups(grid.described(BiasRow), pair)


def trend(results: Results, pair: Pair, followed: str) -> Grid:
    """The bias of a word or list in each slice and model, as a grid."""
    columns = "slice model words bias low high seeds_low seeds_high pmi_bias p significant warnings status"
    return grid_of(stored.trend(results, pair, followed), columns).described(TrendRow)


def nearer_group(results: Results, pair: Pair, slice: str, model: str, word: str) -> Sequence[str]:
    """The words of the group that a word leans to."""
    rows = stored.rows(results, pair, BiasRow, slice, model)
    bias = next((row["bias"] for row in rows if row["word"] == word), 0)
    return stored.request_of(results, pair).groups[bias < 0].words
