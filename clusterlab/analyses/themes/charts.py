"""Charts of the themes' shares."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from clusterlab.analyses.themes.breakdown import is_time
from clusterlab.analyses.themes.columns import ShareRow
from clusterlab.analyses.themes.field_charts import draw_by_fields
from clusterlab.analyses.themes.shares import shares as share_rows
from clusterlab.errors import counted
from clusterlab.output.canvas import Canvas, columns_of
from clusterlab.output.palette import cluster_colour, theme_colour
from clusterlab.project.results import Results

_MOST_TOGETHER, _MOST_BANDS, _MOST_GROUPS, _MOST_WITH_BARS = 4, 3, 6, 12
_TIME_PANEL = (1.4, 0.6)
"""In inches: the least room for one of several plots."""
_YEARS = re.compile(r"(\d{1,4})(?:(s)|-(\d{1,4}))?(?: (.*))?")
_PERCENT = FuncFormatter(lambda share, _: f"{100 * share:.3g}%")
Series = list[ShareRow]


class _Period(NamedTuple):
    """The years of a slice or a document, and the slice's value of a field if it has one."""

    first: int
    last: int
    group: str

    @property
    def middle(self) -> float:
        return (self.first + self.last) / 2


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
    by_theme: dict[int, Series] = {}
    for row in share_rows(results, by, within, second):
        if not themes or row["theme"] in themes:
            by_theme.setdefault(row["theme"], []).append(row)
    if not (series := list(by_theme.values())):
        return canvas.nothing("The project has no such theme.")
    values = [row["value"] for row in series[0]]
    periods = _periods(values) if is_time(results, by) and not second else {}
    groups = list(dict.fromkeys(one.group for one in periods.values()))
    if len({one.middle for one in periods.values()}) < 2 or len(groups) > _MOST_GROUPS:
        return draw_by_fields(canvas, results, series, by, second, within)
    notes = _through_time(canvas, series, periods, groups)
    targets = {target for spots in canvas.spots.values() for target in spots.targets}
    drawn = [row for own in series for row in own if (row["theme"], row["value"]) in targets]
    single = any(row["low"] is None for row in drawn)
    documents = sum({row["value"]: row["all_documents"] for row in drawn}.values())
    subject = f"the theme “{series[0][0]['label']}”" if len(series) == 1 else "each theme"
    scope = f"Estimated share of the words{' in ' + '; '.join(within) if within else ''}"
    canvas.describe(
        f"{scope} that belongs to {subject}, by {by}, in {counted(documents, 'document')}. Bars "
        "and bands are 95% intervals, with documents as the units.",
        columns_of(drawn, *ShareRow.__annotations__),
    )
    canvas.screen_note = f"{scope}, with 95% intervals."
    return canvas.footnote(
        "A hollow point rests on one document, and has no interval." * single,
        *notes,
    )


def _periods(values: list[str]) -> dict[str, _Period]:
    """The years of each value that names any, such as `1951`, `1950s` or `1950-1969 USA`."""
    found = {value: match for value in values if (match := _YEARS.fullmatch(value))}
    return {
        value: _Period(int(m[1]), int(m[3] or m[1]) + (9 if m[2] else 0), m[4] or "")
        for value, m in found.items()
    }


def _panels(
    canvas: Canvas, series: list[Series], least: tuple[float, float]
) -> tuple[list[Axes], int, str]:
    """A titled plot for each theme that has room; the number of columns; and what is left out."""
    width, height = canvas.inches[0], canvas.inches[1] - 0.5
    most_columns, most_rows = max(1, int(width / least[0])), max(1, int(height / least[1]))
    number = min(len(series), most_columns * most_rows)
    even = round((number * width / height * least[1] / least[0]) ** 0.5)
    columns = min(number, most_columns, max(1, even, -(-number // most_rows)))
    rows = -(-number // columns)
    columns = -(-number // rows)
    size = 8.5 if width / columns > 2.4 else 7
    letters, lines = int((width / columns - 0.45) * 125 / size), 1 + (height / rows > 0.95)
    grid, panels = canvas.figure.add_gridspec(rows, columns), []
    for place, own in enumerate(series[:number]):
        panels.append(axes := canvas.figure.add_subplot(grid[place]))
        axes.set_title(_first_words(own[0]["label"], letters * lines), size=size, loc="left", pad=3)
        axes.tick_params(labelsize=max(7, size - 0.5), length=2, pad=1.5)
    left_out = f"There is room for only the first {number} of {len(series)} themes."
    return panels, columns, left_out * (number < len(series))


def _first_words(label: str, letters: int) -> str:
    """As many of the words or phrases in a theme's label as fit, and at least one."""
    parts = label.split(", ")
    while len(parts) > 1 and len(", ".join(parts)) > letters:
        parts.pop()
    return ", ".join(parts)


def _key(canvas: Canvas, entries: list[tuple[str, str]]) -> None:
    """Add a legend of (text, colour) pairs."""
    canvas.key([Line2D([], [], color=c, marker="o", label=t) for t, c in entries])


def _theme_key(canvas: Canvas, series: list[Series]) -> None:
    _key(canvas, [(own[0]["label"], theme_colour(own[0]["theme"])) for own in series])


def _through_time(
    canvas: Canvas, series: list[Series], periods: dict[str, _Period], groups: list[str]
) -> list[str]:
    """Draw the themes on an axis of years, and return the notes on that."""
    most = _MOST_TOGETHER if len(periods) <= _MOST_WITH_BARS else _MOST_BANDS
    together = 1 < len(series) <= most and len(groups) == 1
    if together:
        panels, columns, left_out = [canvas.figure.subplots()] * len(series), 1, ""
        _theme_key(canvas, series)
    else:
        panels, columns, left_out = _panels(canvas, series, _TIME_PANEL)
    if len(groups) > 1:
        _key(canvas, [(group, cluster_colour(n)) for n, group in enumerate(groups)])
    first, last = min(p.middle for p in periods.values()), max(p.middle for p in periods.values())
    lines = len(series) if together else len(groups)
    for place, (axes, own) in enumerate(zip(panels, series, strict=False)):
        for nth, group in enumerate(groups):
            rows = [r for r in own if r["value"] in periods and periods[r["value"]].group == group]
            colour = cluster_colour(nth) if len(groups) > 1 else theme_colour(own[0]["theme"])
            few = len(rows) <= _MOST_WITH_BARS
            shift = ((place if together else nth) - (lines - 1) / 2) * (last - first) / 150 * few
            _curve(canvas, axes, rows, periods, colour, shift, columns > 2)

    names = {one.middle: value.partition(" ")[0] for value, one in periods.items()}
    room, margin = canvas.inches[0] / columns - 0.5, (last - first) * 0.08
    ticks: list[float] = []
    for year in sorted(names):
        needed = (len(names[year]) + 1) * 0.065 / room * (last - first + 2 * margin)
        ticks += [year] * (not ticks or year - ticks[-1] >= needed)
    for place, axes in enumerate(dict.fromkeys(panels)):
        axes.set(xlim=(first - margin, last + margin), ylim=(0, min(1.02, axes.get_ylim()[1])))
        if all(one.first == one.last for one in periods.values()):
            axes.xaxis.set_major_locator(
                MaxNLocator(max(2, int(room / 0.4)), integer=True, steps=[1, 2, 5, 10])
            )
            axes.ticklabel_format(axis="x", useOffset=False)
        else:
            axes.set_xticks(ticks, [names[year] for year in ticks])
        axes.tick_params(labelbottom=together or place >= len(panels) - columns)
        bins = 2 if columns > 2 else 4
        axes.yaxis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(_PERCENT)
        axes.grid(True, axis="y")
    if len(set(panels)) == 1:
        panels[0].set_ylabel("Share of the words")
    undated = sum(row["all_documents"] for row in series[0] if row["value"] not in periods)
    return [
        "Each plot has its own scale." * (len(set(panels)) > 1),
        left_out,
        f"Left out for want of a date: {counted(undated, 'document')}." * bool(undated),
    ]


def _curve(
    canvas: Canvas,
    axes: Axes,
    rows: Series,
    periods: dict[str, _Period],
    colour: str,
    shift: float,
    small: bool,
) -> None:
    """Draw one theme's shares. Periods are joined only if no years lie between them."""
    rows = sorted(rows, key=lambda row: periods[row["value"]].middle)
    runs: list[Series] = []
    for row in rows:
        if not runs or periods[row["value"]].first > periods[runs[-1][-1]["value"]].last + 1:
            runs.append([])
        runs[-1].append(row)

    def years(some: Series) -> list[float]:
        return [periods[row["value"]].middle + shift for row in some]

    with_bars = []
    for run in runs:
        if len(run) > 1:
            axes.plot(years(run), [row["share"] for row in run], color=colour)
        known = [row for row in run if row["low"] is not None]
        if len(rows) > _MOST_WITH_BARS and len(known) == len(run) > 1:
            axes.fill_between(years(run), *_bounds(run), color=colour, alpha=0.22, lw=0)
        else:
            with_bars += known
    axes.vlines(years(with_bars), *_bounds(with_bars), color=colour, lw=1)
    size = (10 if len(rows) > _MOST_WITH_BARS else 30) // (3 if small else 1)
    _points(canvas, axes, years(rows), [row["share"] for row in rows], rows, colour, size)


def _bounds(rows: Series) -> tuple[list[float], list[float]]:
    return [row["low"] or 0 for row in rows], [row["high"] or 0 for row in rows]


def _points(
    canvas: Canvas, axes: Axes, x: list[float], y: list[float], rows: Series, colour: str, size: int
) -> None:
    """Draw a dot with a hotspot for each row."""
    fills = [canvas.palette.paper if row["low"] is None else colour for row in rows]
    axes.scatter(x, y, size, fills, edgecolors=colour, lw=0.8, zorder=3, clip_on=False)
    for across, up, row in zip(x, y, rows, strict=True):
        interval = "" if row["low"] is None else f" ({row['low']:.1%} to {row['high']:.1%})"
        text = (
            f"{row['label']}\n{row['value']}: {row['share']:.1%}{interval}, in "
            f"{row['documents']:,} of {counted(row['all_documents'], 'document')}"
        )
        canvas.spots_in(axes).add(across, up, text, (row["theme"], row["value"]))
