"""Charts of rates or shares with their intervals, by one field or by two.

Time is drawn as curves, and any other field as bars in order of size. A *subject*, such as a query
or a theme, is a series if there is one field, and a plot with a series for each *group* if there
is a second.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import Formatter, MaxNLocator

from clusterlab.corpus.slicing import natural_order
from clusterlab.errors import listed
from clusterlab.output.canvas import Canvas, short
from clusterlab.output.palette import GREY, cluster_colour
from clusterlab.project.texts import BLANK

_MOST_SERIES, _MOST_SHARED, _MOST_BANDS, _MOST_WITH_BARS, _MOST_VALUES = 6, 8, 3, 12, 30
_TIME_PLOT, _FIELD_PLOT, _LINE, _BAR = (1.4, 0.6), (2.3, 1.2), 0.17, 0.085
"""In inches: the least room for one of several plots, for a value's name, and for a bar."""
_LONGEST_NAME = 24
_MARKERS = "os^Dv<"
_YEARS = re.compile(r"(\d{1,4})(?:(s)|-(\d{1,4}))?(?: (.*))?")


class Estimate(NamedTuple):
    """A rate or a share for one value of a field, and for one `group` of a second field."""

    value: str
    group: str
    size: float
    low: float | None
    high: float | None
    words: int
    """The text that it rests on."""
    tooltip: str
    target: object
    row: Mapping[str, object]
    """Its numbers, for saving."""


class Subject(NamedTuple):
    """What is counted, with its estimates."""

    name: str
    colour: str
    estimates: list[Estimate]


class Field(NamedTuple):
    """A field's name, and whether its values are years or periods."""

    name: str
    is_time: bool


class Quantity(NamedTuple):
    """What the estimates are: in a word, as the label of an axis, and as its numbers."""

    noun: str
    label: str
    formatter: Formatter


class _Plot(NamedTuple):
    title: str
    series: list[Subject]


class _Period(NamedTuple):
    first: int
    last: int

    @property
    def middle(self) -> float:
        return (self.first + self.last) / 2


def draw_estimates(
    canvas: Canvas,
    subjects: Sequence[Subject],
    fields: tuple[Field, Field],
    quantity: Quantity,
    about: str,
) -> None:
    """Draw a chart with its footnote, caption and numbers. The caption opens with `about`."""
    first, second = fields
    if second.name and (first.name == "all" or (second.is_time and not first.is_time)):
        first, second = second, first
        subjects = _changed(subjects, lambda one: one._replace(value=one.group, group=one.value))
    if second.name == "all":
        subjects = _changed(subjects, lambda one: one._replace(group=""))
    periods = _periods(subjects[0].estimates, first) if first.is_time else {}
    notes, drawn = [], list[Estimate]()
    if in_time := len({one.middle for one in periods.values()}) > 1:
        notes += _undated(subjects[0].estimates, periods)
        subjects = _changed(subjects, lambda one: _dated(one) if one.value in periods else None)
        periods = {value.partition(" ")[0]: one for value, one in periods.items()}
    # Of many values, each subject has its own highest ones, and so needs a plot of its own.
    together = in_time or len({one.value for one in subjects[0].estimates}) <= _MOST_SHARED
    plots, left_out = _plots(subjects, second.name or first.name, quantity, together)
    if in_time:
        notes += _through_time(canvas, plots, periods, quantity, drawn)
    else:
        notes += _by_value(canvas, plots, first.name, quantity, drawn)
    if any(one.low is None for one in drawn):
        mark = "point" if in_time else "bar"
        notes.append(f"A hollow {mark} rests on one document, and has no interval.")
    canvas.footnote(*notes, left_out)
    units = " Intervals take documents as the units." * any(one.low is not None for one in drawn)
    canvas.describe(about + units, (one.row for one in drawn))


def _changed(
    subjects: Sequence[Subject], change: Callable[[Estimate], Estimate | None]
) -> list[Subject]:
    """The subjects with each estimate changed, or left out where `change` gives None."""
    return [one._replace(estimates=[*filter(None, map(change, one.estimates))]) for one in subjects]


def _pooled(estimates: Iterable[Estimate], key: Callable[[Estimate], str]) -> dict[str, float]:
    """For each key, the mean of its estimates, weighted by the words that they rest on."""
    sums: dict[str, float] = {}
    words: Counter[str] = Counter()
    for one in estimates:
        sums[key(one)] = sums.get(key(one), 0) + one.size * one.words
        words[key(one)] += one.words
    return {name: total / words[name] for name, total in sums.items()}


def _plots(
    subjects: Sequence[Subject], field: str, quantity: Quantity, together: bool
) -> tuple[list[_Plot], str]:
    """The plots with their series, and a sentence on the groups that are left out."""
    every = [one for subject in subjects for one in subject.estimates]
    sizes = _pooled(every, lambda one: one.group)
    if not any(sizes):
        if together and 1 < len(subjects) <= _MOST_SERIES:
            return [_Plot("", list(subjects))], ""
        return [_Plot(one.name, [one._replace(name="")]) for one in subjects], ""
    groups = sorted(sizes, key=lambda group: -sizes[group])[:_MOST_SERIES]
    groups.sort(key=lambda group: (group == BLANK, natural_order(group)))
    colours = {one: GREY if one == BLANK else cluster_colour(n) for n, one in enumerate(groups)}
    plots = [
        _Plot(
            subject.name,
            [
                Subject(
                    f"{field} not given" if group == BLANK else group,
                    colour,
                    [one for one in subject.estimates if one.group == group],
                )
                for group, colour in colours.items()
            ],
        )
        for subject in subjects
    ]
    return plots, _only_highest(len(groups), len(sizes), field, quantity)


def _only_highest(shown: int, of: int, field: str, quantity: Quantity) -> str:
    return (
        f"Of the {of:,} values of “{field}”, only the {shown} with the highest overall "
        f"{quantity.noun} are shown."
    ) * (shown < of)


def _panels(
    canvas: Canvas, plots: list[_Plot], least: tuple[float, float], margin: float = 0.6
) -> tuple[list[Axes], int, list[str]]:
    """Titled axes for each plot that has room; the number of their columns; and notes on them."""
    width, height = canvas.inches[0], canvas.inches[1] - 0.5
    most_columns, most_rows = max(1, int(width / least[0])), max(1, int(height / least[1]))
    number = min(len(plots), most_columns * most_rows)
    even = round((number * width / height * least[1] / least[0]) ** 0.5)
    columns = min(number, most_columns, max(1, even, -(-number // most_rows)))
    rows = -(-number // columns)
    columns = -(-number // rows)
    size = 8.5 if width / columns > 2.4 else 7.5
    letters = int(max(0.8, width / columns - margin) * 125 / size)
    lines = 1 + (height / rows > 0.95)
    grid, panels = canvas.figure.add_gridspec(rows, columns), []
    for place, plot in enumerate(plots[:number]):
        panels.append(axes := canvas.figure.add_subplot(grid[place]))
        title = textwrap.fill(plot.title, letters, max_lines=lines, placeholder="…")
        axes.set_title(
            title if lines > 1 else short(plot.title, letters), size=size, loc="left", pad=3
        )
        axes.tick_params(labelsize=size - 0.5, length=2, pad=1.5)
    notes = [
        "Each plot has its own scale." * (number > 1),
        f"There is room for only the first {number} of {len(plots)} plots." * (number < len(plots)),
    ]
    return panels, columns, notes


def _scale(axes: Axes, along: str, drawn: list[Estimate], quantity: Quantity, label: bool) -> bool:
    """Set up the `x` or `y` axis of the estimates, and say whether it cuts an interval short.

    The wide interval of a very little text must not squeeze all else flat.
    """
    largest = max((one.size for one in drawn), default=0)
    highest = max((one.high or one.size for one in drawn), default=0)
    firm = max((one.size for one in drawn if one.high is not None), default=0)
    top = 1.04 * (max(largest, min(highest, 1.8 * firm)) or highest or 1)
    axis = axes.xaxis if along == "x" else axes.yaxis
    axes.set(**{f"{along}lim": (0, top), f"{along}label": quantity.label * label})
    axis.set_major_locator(MaxNLocator(5 if label else 3, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(quantity.formatter)
    axis.grid(True)
    return highest > top


def _intervals(drawn: list[Estimate], marks: str, cut: bool) -> str:
    """The sentence on what the intervals look like, if there are any."""
    if all(one.low is None for one in drawn):
        return ""
    return f"{marks} are 95% intervals{', cut at the edge' * cut}."


def _periods(estimates: list[Estimate], field: Field) -> dict[str, _Period]:
    """The years of each value that names any, such as `1951`, `1950s` or `1950-1969 USA`.

    By year or decade, a document that is dated only to a longer range has no place on the axis.
    """
    found = {one.value: match for one in estimates if (match := _YEARS.fullmatch(one.value))}
    if field.name != "slice":
        found = {value: match for value, match in found.items() if not match[3]} or found
    return {
        value: _Period(int(m[1]), int(m[3] or m[1]) + (9 if m[2] else 0))
        for value, m in found.items()
    }


def _undated(estimates: list[Estimate], periods: Mapping[str, _Period]) -> list[str]:
    """A sentence on the documents that have no place in time, if there are any."""
    values = dict.fromkeys(one.value for one in estimates if one.value not in periods)
    vague = [value for value in values if value != BLANK]
    kinds = ["undated"] * (BLANK in values) + [f"dated only to {listed(vague, 4)}"] * bool(vague)
    return [f"Without the documents that are {' or '.join(kinds)}."] * bool(kinds)


def _dated(one: Estimate) -> Estimate:
    """An estimate in which the group of a slice such as `1950s USA` is a group like any other."""
    period, _, group = one.value.partition(" ")
    return one._replace(value=period, group=", ".join(filter(None, [group, one.group])))


def _through_time(
    canvas: Canvas,
    plots: list[_Plot],
    periods: Mapping[str, _Period],
    quantity: Quantity,
    drawn: list[Estimate],
) -> list[str]:
    """Draw curves on an axis of years, add their estimates to `drawn`, and return the notes."""
    panels, columns, notes = _panels(canvas, plots, _TIME_PLOT)
    first, last = min(p.middle for p in periods.values()), max(p.middle for p in periods.values())
    few, number, cut = len(periods) <= _MOST_WITH_BARS, len(plots[0].series), False
    marks = "bars" if few else "bands" if number <= _MOST_BANDS else ""
    for place, (axes, plot) in enumerate(zip(panels, plots, strict=False)):
        for nth, series in enumerate(plot.series):
            shift = (nth - (number - 1) / 2) * (last - first) / 100 * few
            _curve(canvas, axes, series, _MARKERS[nth], periods, shift, marks, few and columns < 3)
        own = [one for series in plot.series for one in series.estimates]
        scaled = own if marks else [one._replace(high=None) for one in own]
        cut |= _scale(axes, "y", scaled, quantity, len(panels) <= columns and not place)
        _year_axis(axes, periods, canvas.inches[0] / columns - 0.5)
        axes.tick_params(labelbottom=place >= len(panels) - columns)
        drawn += own
    if len(panels) > columns:
        notes.insert(0, f"{quantity.label}.")
    if any(series.name for series in plots[0].series):
        # A leading space keeps `_` from hiding a name.
        canvas.key(
            [
                Line2D(
                    [], [], color=one.colour, marker=marker, ms=4, label=f" {short(one.name, 50)}"
                )
                for one, marker in zip(plots[0].series, _MARKERS, strict=False)
            ]
        )
    if not marks:
        return [f"Intervals are drawn only for up to {_MOST_BANDS} curves.", *notes]
    return [_intervals(drawn, "Vertical lines" if few else "Bands", cut), *notes]


def _year_axis(axes: Axes, periods: Mapping[str, _Period], room: float) -> None:
    """Label an axis that is `room` inches long with round years, or with the periods that fit."""
    names = {one.middle: value for value, one in periods.items()}
    first, last = min(names), max(names)
    margin = (last - first) * (0.08 if len(names) <= _MOST_WITH_BARS else 0.02)
    axes.set_xlim(first - margin, last + margin)
    if all(one.first == one.last for one in periods.values()):
        bins = max(2, int(room / 0.45))
        axes.xaxis.set_major_locator(MaxNLocator(bins, integer=True, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="x", useOffset=False)
        return
    ticks: list[float] = []
    for year in sorted(names):
        needed = (len(names[year]) + 1) * 0.07 / room * (last - first + 2 * margin)
        ticks += [year] * (not ticks or year - ticks[-1] >= needed)
    axes.set_xticks(ticks, [names[year] for year in ticks])


def _curve(
    canvas: Canvas,
    axes: Axes,
    series: Subject,
    marker: str,
    periods: Mapping[str, _Period],
    shift: float,
    marks: str,
    large: bool,
) -> None:
    """Draw one series, with its intervals as `bars`, `bands` or not at all.

    Where years lie between two periods, no line joins them, or among few periods a dotted one.
    """
    points, colour = sorted(series.estimates, key=lambda one: periods[one.value]), series.colour
    runs: list[list[Estimate]] = []
    for one in points:
        if not runs or periods[one.value].first > periods[runs[-1][-1].value].last + 1:
            runs.append([])
        runs[-1].append(one)

    def years(some: list[Estimate]) -> list[float]:
        return [periods[one.value].middle + shift for one in some]

    if marks == "bars":
        for before, after in pairwise(runs):
            gap = [before[-1], after[0]]
            axes.plot(years(gap), [one.size for one in gap], ":", color=colour, lw=0.7)
    for run in runs:
        if len(run) > 1:
            axes.plot(years(run), [one.size for one in run], color=colour)
        x, (low, high) = np.array(years(run)), _bounds(run)
        known = np.pad(np.isfinite(low), 1)
        if marks == "bands":
            axes.fill_between(x, low, high, color=colour, alpha=0.2, lw=0)
        # A band cannot show the interval of a point that has no neighbour with one.
        alone = known[1:-1] & (~(known[:-2] | known[2:]) | (marks == "bars"))
        if marks and alone.any():
            axes.vlines(x[alone], low[alone], high[alone], color=colour, lw=1)
    fills = [canvas.palette.paper if one.low is None else colour for one in points]
    where = years(points), [one.size for one in points]
    area = 24 if large else 9
    axes.scatter(
        *where, area, fills, marker=marker, edgecolors=colour, lw=0.8, zorder=3, clip_on=False
    )
    for across, up, one in zip(*where, points, strict=True):
        canvas.spots_in(axes).add(across, up, one.tooltip, one.target)


def _bounds(estimates: list[Estimate]) -> np.ndarray:
    """The lower and the upper ends of some intervals, as (2, estimates), with NaN for none."""
    return np.array([[one.low for one in estimates], [one.high for one in estimates]], float)


def _abridged(values: list[str]) -> list[str]:
    """Long values without their ends or, if they differ only there, without their middles."""
    cut = [short(value, _LONGEST_NAME) for value in values]
    if len(set(cut)) == len(cut):
        return cut
    return [one if len(one) <= _LONGEST_NAME else f"{one[:8]}…{one[-15:]}" for one in values]


def _by_value(
    canvas: Canvas, plots: list[_Plot], field: str, quantity: Quantity, drawn: list[Estimate]
) -> list[str]:
    """Draw bars, the highest first, add their estimates to `drawn`, and return the notes."""
    values = {one.value for series in plots[0].series for one in series.estimates}
    least = _FIELD_PLOT if len(values) > 3 else (1.8, 0.8)
    margin = 0.3 + 0.065 * min(_LONGEST_NAME, max(map(len, values)))
    panels, columns, notes = _panels(canvas, plots, least, margin)
    number, rows = len(plots[0].series), -(-len(panels) // columns)
    step = max(_LINE, _BAR * number + 0.04)
    reserved = 0.5 + 0.2 * (number > 1) + 0.3 * (canvas.inches[0] < 6)
    down = int(((canvas.inches[1] - reserved) / rows - 0.5) / step)
    length = canvas.inches[0] / columns - 0.9
    across = int(length / max(step, 0.24))
    # Names are easier to read beside bars that lie, so bars stand only if many more then fit.
    upright = len(values) > down and across > 2 * down and rows == 1
    room, cut = min(_MOST_VALUES, max(3, across if upright else down)), False
    # Values that are all numbers, such as ages, keep their own order if none is left out.
    ordinal = len(values) <= room and all(_YEARS.fullmatch(value) for value in values - {BLANK})
    for place, (axes, plot) in enumerate(zip(panels, plots, strict=False)):
        every = [one for series in plot.series for one in series.estimates]
        sizes = _pooled(every, lambda one: one.value)
        names = sorted(sizes, key=lambda value: (value == BLANK, natural_order(value)))
        names = names if ordinal else sorted(names, key=lambda value: -sizes[value])[:room]
        own = [one for one in every if one.value in names]
        for nth, series in enumerate(plot.series):
            offset = (nth - (number - 1) / 2) * 0.8 / number
            positions = {name: n + offset for n, name in enumerate(names)}
            _bars(canvas, axes, series, positions, 0.8 / number, upright)
        _value_axis(axes, _abridged(names), upright, length)
        labelled = not place if upright else place >= len(panels) - columns
        cut |= _scale(axes, "y" if upright else "x", own, quantity, labelled)
        drawn += sorted(own, key=lambda one: names.index(one.value))
    if any(series.name for series in plots[0].series):
        canvas.key([Patch(color=s.colour, label=f" {short(s.name, 50)}") for s in plots[0].series])
    highest = _only_highest(room, len(values), field, quantity)
    return [
        _intervals(drawn, "Lines", cut),
        highest if number > 1 else highest.replace(" overall", ""),
        *notes,
    ]


def _value_axis(axes: Axes, names: list[str], upright: bool, length: float) -> None:
    """Name the bars. Under upright ones, whose axis is `length` inches long, names may be tilted."""
    if not upright:
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.4, -0.6)
        return
    letters = max((len(a + b) / 2 for a, b in pairwise(names)), default=0) + 1
    if letters * 0.068 * len(names) > length:
        axes.set_xticks(range(len(names)), names, rotation=35, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(range(len(names)), names)
    axes.set_xlim(-0.6, len(names) - 0.4)


def _bars(
    canvas: Canvas,
    axes: Axes,
    series: Subject,
    positions: Mapping[str, float],
    thickness: float,
    upright: bool,
) -> None:
    """Draw one series' bars and intervals, for the values that have a position."""
    own = [one for one in series.estimates if one.value in positions]
    places, sizes = [positions[one.value] for one in own], [one.size for one in own]
    fills = [canvas.palette.paper if one.low is None else series.colour for one in own]
    bars, lines = (axes.bar, axes.vlines) if upright else (axes.barh, axes.hlines)
    if own:
        bars(places, sizes, 0.9 * thickness, color=fills, edgecolor=series.colour, lw=0.8)
        # Where a bar has no length, only its interval can show which series it is.
        inks = [canvas.palette.ink if one.size else series.colour for one in own]
        lines(places, *np.nan_to_num(_bounds(own)), colors=inks, lw=0.8)
    for place, one in zip(places, own, strict=True):
        x, y = (place, one.size) if upright else (one.size, place)
        canvas.spots_in(axes).add(x, y, one.tooltip, one.target)
