"""Group associations, for the window."""

from clusterlab.actions.opened import MOST_ROWS, results_of
from clusterlab.analyses.associations import report as associations
from clusterlab.analyses.associations.report import Pair
from clusterlab.output.grids import Grid
from clusterlab.output.section import grid_of

_WORD_COLUMNS = "word bias low high significant count documents near_a near_b pmi_bias q"


def places(project: str, pair: Pair) -> tuple[list[str], str, list[str]]:
    """The slices and scopes, the one to show first, and the lists that were followed."""
    results = results_of(project)
    request = associations.request_of(results, pair)
    names = [part["slice"] for part in request["parts"]]
    return names, associations.main_slice(results, pair), request["settings"]["words"]


def tables(project: str, pair: Pair, slice: str, model: str) -> tuple[dict[str, Grid], list[str]]:
    """All that the page lists about one slice and model, and what to bear in mind."""
    results = results_of(project)
    words = associations.rows(results, pair, "associations", slice, model)
    profile = associations.rows(results, pair, "association_categories", slice, model)
    cut = f"Only the first {MOST_ROWS:,} rows are shown." * (len(words) > MOST_ROWS)
    grids = {
        "top": associations.top_grid(results, pair, slice),
        "scopes": associations.top_grid(results, pair, model=model),
        "agreement": associations.agreement_grid(results, pair, slice),
        "words": grid_of(words[:MOST_ROWS], _WORD_COLUMNS, cut),
        "categories": grid_of(profile, "category words in_a in_b all_share mean_bias"),
        "weat": associations.weat_grid(results, pair),
    }
    return grids, associations.caveats(results, pair, slice)


def trend(project: str, pair: Pair, followed: str) -> Grid:
    """The numbers behind the figure of a list's bias."""
    columns = "slice model words bias low high seeds_low seeds_high pmi_bias p significant warnings status"
    return grid_of(associations.trend(results_of(project), pair, followed), columns)
