"""How often queries occur."""

from collections.abc import Sequence

from matplotlib.ticker import FuncFormatter

from clusterlab.analyses.themes.breakdown import basis, by_words, is_time
from clusterlab.analyses.usage.columns import BreakdownRow
from clusterlab.analyses.usage.rates import as_grid, rates
from clusterlab.analyses.usage.replies import Search
from clusterlab.analyses.usage.search import forms
from clusterlab.errors import counted
from clusterlab.output.canvas import Canvas
from clusterlab.output.estimates.chart import draw_estimates
from clusterlab.output.estimates.plots import Estimate, Field, Quantity, Subject
from clusterlab.output.palette import cluster_colour
from clusterlab.project.results import Results

_RATE = Quantity("rate", "Per million words", FuncFormatter(lambda rate, _: f"{rate:,.10g}"))
_MOST_NAMED, _LONGEST_NAMES = 3, 30


def frequency(
    canvas: Canvas, results: Results, searches: Sequence[Search], per: str, second: str = ""
) -> None:
    """Draw the searches' hits per million words by the field `per`, and by a `second` one.

    A hotspot's target is the search's number, and its value of each field.
    """
    series = [[row for row in rates(results, one, per, second) if row["words"]] for one in searches]
    if not any(row["hits"] for rows in series for row in rows):
        return canvas.nothing("There are no hits.")
    names = [reader_name(results, search) for search in searches]
    if len(set(names)) < len(names):
        names = [search.query for search in searches]
    subjects = [
        Subject(name, cluster_colour(number), _estimates(rows, number, name, per, second))
        for number, (name, rows) in enumerate(zip(names, series, strict=True))
    ]
    counts = " and ".join(
        _with_total(search.query, name, sum(row["hits"] for row in rows))
        for search, name, rows in zip(searches, names, series, strict=True)
    )
    text = basis(results, searches[0].within)
    about = f"Hits of {counts} per million words{by_words(per, second)}, in {text}."
    fields = Field(per, is_time(results, per)), Field(second, is_time(results, second))
    return draw_estimates(canvas, subjects, fields, _RATE, about)


def _with_total(query: str, name: str, hits: int) -> str:
    """A query for a caption, with its hits and, if that says more, the forms that it found."""
    found = "" if name.casefold() == query.casefold() else f": {name}"
    return f"“{query}” ({hits:,} in all{found})"


def reader_name(results: Results, search: Search) -> str:
    """What a search finds, in the corpus's own words: *disarmament, disarm and 4 other forms*."""
    found = [one.form for one in forms(results, search)]
    if not found:
        return search.query
    if not set(search.query) & set("*|") and " OR " not in search.query:
        return next((one for one in found if one.casefold() == search.query.casefold()), found[0])
    named = found[:_MOST_NAMED]
    while len(named) > 1 and len(", ".join(named)) > _LONGEST_NAMES:
        named.pop()
    others = len(found) - len(named)
    return ", ".join(named) + f" and {counted(others, 'other form')}" * bool(others)


def _estimates(
    rows: list[BreakdownRow], number: int, name: str, per: str, second: str
) -> list[Estimate]:
    """A search's rates as the points of a chart."""
    made, grid = [], as_grid(rows, per, second)
    for place, row in enumerate(rows):
        values = (row["group"], row["second_group"])[: 1 + bool(second)]
        rate, low, high = row["per_million"] or 0, row["per_million_low"], row["per_million_high"]
        interval = "" if low is None else f" ({low:,.1f} to {high:,.1f})"
        tooltip = (
            f"{name}\n{', '.join(values)}: {rate:,.1f} per million{interval}\n"
            f"{counted(row['hits'], 'hit')} in {row['documents']:,} of "
            f"{counted(row['all_documents'], 'document')}, in {counted(row['words'], 'word')}"
        )
        cell = row["group"], row["second_group"], rate, low, high, row["words"]
        made.append(Estimate(*cell, tooltip, (number, values), grid.row(place)))
    return made
