"""The chart of the themes' shares, by one field or by two."""

from collections.abc import Sequence

from matplotlib.ticker import FuncFormatter

from clusterlab.analyses.themes.breakdown import basis, by_words, is_time
from clusterlab.analyses.themes.columns import ShareRow
from clusterlab.analyses.themes.shares import as_grid
from clusterlab.analyses.themes.shares import shares as share_rows
from clusterlab.errors import counted
from clusterlab.output.canvas import Canvas
from clusterlab.output.estimates.chart import draw_estimates
from clusterlab.output.estimates.plots import Estimate, Field, Quantity, Subject
from clusterlab.output.palette import theme_colour
from clusterlab.project.results import Results
from clusterlab.rows import Row

_SHARE = Quantity(
    "share", "Share of the words", FuncFormatter(lambda share, _: f"{100 * share:.3g}%")
)
_MOST_NAMED = 3


def _caption(
    results: Results, series: list[list[ShareRow]], by: str, second: str, within: Sequence[str]
) -> str:
    """The sentence that says what a chart of these themes' shares counts, and in how much text."""
    names = " and ".join(f"“{rows[0]['label']}”" for rows in series)
    which = (
        f"the theme{'s' * (len(series) > 1)} {names}"
        if len(series) <= _MOST_NAMED
        else "each theme"
    )
    return (
        f"Estimated share of the words that stand in passages of {which}{by_words(by, second)}, "
        f"in {basis(results, within)}."
    )


def shares(
    canvas: Canvas,
    results: Results,
    themes: Sequence[int] = (),
    by: str = "slice",
    within: Sequence[str] = (),
    second: str = "",
) -> None:
    """The shares of these themes, or of all, by one or two fields, with 95% intervals.

    A hotspot's target is the theme's number and the value of each field.
    """
    by_theme: dict[int, list[ShareRow]] = {}
    for row in share_rows(results, by, within, second):
        if not themes or row["theme"] in themes:
            by_theme.setdefault(row["theme"], []).append(row)
    if not (series := list(by_theme.values())):
        return canvas.nothing("The project has no such theme.")
    subjects = []
    for rows in series:
        numbers = as_grid(rows, by, second)
        estimates = [_estimate(row, numbers.row(place)) for place, row in enumerate(rows)]
        subjects.append(Subject(rows[0]["label"], theme_colour(rows[0]["theme"]), estimates))
    fields = Field(by, is_time(results, by)), Field(second, is_time(results, second))
    about = _caption(results, series, by, second, within)
    return draw_estimates(canvas, subjects, fields, _SHARE, about)


def _estimate(row: ShareRow, numbers: Row) -> Estimate:
    """A theme's share as a point of a chart."""
    named = [value for value in (row["value"], row["second_value"]) if value]
    interval = "" if row["low"] is None else f" ({row['low']:.1%} to {row['high']:.1%})"
    tooltip = (
        f"{row['label']}\n{', '.join(named)}: {row['share']:.1%}{interval}, in "
        f"{row['documents']:,} of {counted(row['all_documents'], 'document')}"
    )
    cell = row["value"], row["second_value"], row["share"], row["low"], row["high"]
    return Estimate(*cell, row["all_words"], tooltip, (row["theme"], *named), numbers)
