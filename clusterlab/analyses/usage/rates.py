"""A search's hits per million words, by one field or by two."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from clusterlab.analyses.themes.breakdown import basis, crossed
from clusterlab.analyses.themes.selection import grouped, is_theme_field
from clusterlab.analyses.usage.columns import BREAKDOWN, BreakdownRow
from clusterlab.analyses.usage.replies import Search
from clusterlab.analyses.usage.search import found
from clusterlab.output.field_columns import named_after
from clusterlab.output.grids import Grid
from clusterlab.output.tables import Table
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.statistics.rates import rate_intervals


@lru_cache(maxsize=8)
def rates(results: Results, search: Search, per: str, second: str = "") -> list[BreakdownRow]:
    """A search's hits and their rate for each value of a field, or each pair of two fields' values.

    A pair that no text has gets no row.
    """
    # The theme, if it is one of the two, decides whether the stretches are passages.
    turned = is_theme_field(results, second)
    outer, inner = (second, per) if turned else (per, second)
    stretches, values, places = grouped(results, search.within, outer)
    texts, own, other = texts_of(results), (values, places), None
    if inner:
        chosen = np.isin(np.arange(len(texts.sizes)), stretches.documents)
        values, places = texts.groups(inner, chosen)
        other = values, places[stretches.documents]
    names, groups = crossed(other, own) if turned and other else crossed(own, other)

    first, end = stretches.bounds_in(found(results, search).starts)
    codes, units = np.unique(groups << 32 | stretches.documents, return_inverse=True)
    counts, sizes, cells = (
        np.bincount(units, end - first),
        np.bincount(units, stretches.sizes),
        codes >> 32,
    )
    sums = (
        np.bincount(cells, weights, len(names)).astype(int).tolist()
        for weights in (counts, counts > 0, None, sizes)
    )
    intervals = (1e6 * rate_intervals(counts, sizes, cells, len(names))).tolist()
    return [
        BreakdownRow(
            query=search.query,
            group=name[0],
            second_group=name[1],
            hits=hits,
            documents=with_hits,
            all_documents=documents,
            words=words,
            per_million=1e6 * hits / words if words else None,
            per_million_low=None if np.isnan(low) else low,
            per_million_high=None if np.isnan(high) else high,
        )
        for name, (low, high), hits, with_hits, documents, words in zip(
            names, intervals, *sums, strict=True
        )
    ]


def group_columns(table: Table, per: str, second: str) -> dict[str, str]:
    """The names that a table's two columns of groups take from the fields."""
    return named_after({"group": per, "second_group": second}, table.columns)


def as_grid(rows: Sequence[BreakdownRow], per: str, second: str, note: str = "") -> Grid:
    """Rates as a grid whose columns of groups are named after the fields."""
    shown = [name for name in BREAKDOWN.columns if second or name != "second_group"]
    columns = {name: [row.get(name) for row in rows] for name in shown}
    return Grid(columns, note).described(BREAKDOWN).renamed(group_columns(BREAKDOWN, per, second))


def rate_grid(results: Results, searches: Sequence[Search], per: str, second: str = "") -> Grid:
    """The rates of some searches in one selection, with all that they rest on."""
    rows = [row for search in searches for row in rates(results, search, per, second)]
    return as_grid(rows, per, second, f"In {basis(results, searches[0].within)}.").head()
