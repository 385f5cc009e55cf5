"""The chart of themes' shares by a field that is not time, or by two fields."""

from collections.abc import Sequence

from matplotlib.ticker import FuncFormatter

from clusterlab.analyses.themes.breakdown import basis, by_words, is_time
from clusterlab.analyses.themes.columns import ShareRow
from clusterlab.analyses.themes.shares import as_grid
from clusterlab.errors import counted
from clusterlab.output.canvas import Canvas
from clusterlab.output.estimates.chart import draw_estimates
from clusterlab.output.estimates.plots import Estimate, Field, Quantity, Subject
from clusterlab.output.palette import theme_colour
from clusterlab.project.results import Results
from clusterlab.rows import Row

_SHARE = Quantity("share", "Estimated share", FuncFormatter(lambda share, _: f"{100 * share:.3g}%"))
_MOST_NAMED = 3


def caption(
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


def draw_by_fields(
    canvas: Canvas,
    results: Results,
    series: list[list[ShareRow]],
    by: str,
    second: str,
    within: Sequence[str],
) -> None:
    """Draw each theme's rows, with the chart's footnote, caption and numbers."""
    subjects = []
    for rows in series:
        numbers = as_grid(rows, by, second)
        estimates = [_estimate(row, numbers.row(place)) for place, row in enumerate(rows)]
        subjects.append(Subject(rows[0]["label"], theme_colour(rows[0]["theme"]), estimates))
    fields = Field(by, is_time(results, by)), Field(second, is_time(results, second))
    draw_estimates(canvas, subjects, fields, _SHARE, caption(results, series, by, second, within))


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
