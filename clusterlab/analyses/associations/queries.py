"""Group associations, for the window."""

from collections.abc import Sequence

from clusterlab.analyses.associations import report as associations
from clusterlab.analyses.associations.outcome import Associations, Pair
from clusterlab.output.grids import Grid, grid_of
from clusterlab.project.results import Results

_WORD_COLUMNS = "word bias low high significant count documents near_a near_b pmi_bias q"


def pairs(results: Results) -> list[Pair]:
    """The pairs of groups that have results, the latest last."""
    return [request.pair for request in results.outcome(Associations).answered]


def places(results: Results, pair: Pair) -> tuple[list[str], str, list[str]]:
    """The slices and scopes, the one to show first, and the lists that were followed."""
    request = associations.request_of(results, pair)
    names = [part["slice"] for part in request.parts]
    return names, associations.main_slice(results, pair), list(request.settings.words)


def tables(
    results: Results, pair: Pair, slice: str, model: str
) -> tuple[dict[str, Grid], list[str]]:
    """All that the page lists about one slice and model, and what to bear in mind."""
    words = associations.rows(results, pair, "associations", slice, model)
    grids = {
        "top": associations.top_grid(results, pair, slice),
        "scopes": associations.top_grid(results, pair, model=model),
        "agreement": associations.agreement_grid(results, pair, slice),
        "words": grid_of(words, _WORD_COLUMNS),
        "categories": associations.category_grid(results, pair, slice, model),
        "spread": grid_of(
            associations.rows(results, pair, "association_spread"),
            "slice model tokens words sd low high warnings",
        ),
        "weat": associations.weat_grid(results, pair),
    }
    return grids, associations.caveats(results, pair, slice)


def trend(results: Results, pair: Pair, followed: str) -> Grid:
    """The numbers behind the figure of a list's bias."""
    columns = "slice model words bias low high seeds_low seeds_high pmi_bias p significant warnings status"
    return grid_of(associations.trend(results, pair, followed), columns)


def nearer_group(results: Results, pair: Pair, slice: str, model: str, word: str) -> Sequence[str]:
    """The words of the group that a word leans to."""
    rows = associations.rows(results, pair, "associations", slice, model)
    bias = next((row["bias"] for row in rows if row["word"] == word), 0)
    return associations.request_of(results, pair).groups[bias < 0].words
