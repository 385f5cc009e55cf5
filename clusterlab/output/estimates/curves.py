"""Estimates through time, on a true axis of years."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from clusterlab.corpus.slicing import BLANK
from clusterlab.errors import listed
from clusterlab.output.canvas import Canvas
from clusterlab.output.estimates.plots import (
    YEARS,
    Estimate,
    Field,
    Plot,
    Quantity,
    Subject,
    bounds,
    interval_note,
    lay_out,
    set_scale,
)

_MOST_BANDS, _MOST_WITH_BARS = 3, 12
_TIME_PLOT = (1.4, 0.6)
"""In inches: the least room for one of several plots."""
_MARKERS = "os^Dv<"


class Period(NamedTuple):
    """The first and the last year of a value."""

    first: int
    last: int

    @property
    def middle(self) -> float:
        """Its place on the axis."""
        return (self.first + self.last) / 2


def periods_of(estimates: list[Estimate], field: Field) -> dict[str, Period]:
    """The years of each value that names any, such as `1951`, `1950s` or `1950-1969 USA`.

    By year or decade, a document that is dated only to a longer range has no place on the axis.
    """
    found = {one.value: match for one in estimates if (match := YEARS.fullmatch(one.value))}
    if field.name != "slice":
        found = {value: match for value, match in found.items() if not match[3]} or found
    return {
        value: Period(int(m[1]), int(m[3] or m[1]) + (9 if m[2] else 0))
        for value, m in found.items()
    }


def undated_note(estimates: list[Estimate], periods: Mapping[str, Period]) -> list[str]:
    """A sentence on the documents that have no place in time, if there are any."""
    values = dict.fromkeys(one.value for one in estimates if one.value not in periods)
    vague = [value for value in values if value != BLANK]
    kinds = ["undated"] * (BLANK in values) + [f"dated only to {listed(vague, 4)}"] * bool(vague)
    return [f"Without the documents that are {' or '.join(kinds)}."] * bool(kinds)


def with_slice_group(one: Estimate) -> Estimate:
    """An estimate in which the group of a slice such as `1950s USA` is a group like any other."""
    period, _, group = one.value.partition(" ")
    return one._replace(value=period, group=", ".join(filter(None, [group, one.group])))


def draw_curves(
    canvas: Canvas,
    plots: list[Plot],
    periods: Mapping[str, Period],
    quantity: Quantity,
    drawn: list[Estimate],
) -> list[str]:
    """Draw curves on an axis of years, add their estimates to `drawn`, and return the notes."""
    panels, columns, notes = lay_out(canvas, plots, _TIME_PLOT, margin=0.45)
    first, last = min(p.middle for p in periods.values()), max(p.middle for p in periods.values())
    few, number, cut = len(periods) <= _MOST_WITH_BARS, len(plots[0].series), False
    marks = "bars" if few else "bands" if number <= _MOST_BANDS else ""
    for place, (axes, plot) in enumerate(zip(panels, plots, strict=False)):
        for nth, series in enumerate(plot.series):
            shift = (nth - (number - 1) / 2) * (last - first) / 100 * few
            _curve(canvas, axes, series, _MARKERS[nth], periods, shift, marks, few and columns < 3)
        own = [one for series in plot.series for one in series.estimates]
        scaled = own if marks else [one._replace(high=None) for one in own]
        cut |= set_scale(axes, "y", scaled, quantity, len(panels) <= columns and not place)
        _year_axis(axes, periods, canvas.inches[0] / columns - 0.5)
        axes.tick_params(labelbottom=place >= len(panels) - columns)
        drawn += own
    if len(panels) > columns:
        canvas.screen_note = f"{quantity.label}."
    if any(series.name for series in plots[0].series):
        canvas.key(
            [
                Line2D([], [], color=one.colour, marker=marker, ms=4, label=one.name)
                for one, marker in zip(plots[0].series, _MARKERS, strict=False)
            ]
        )
    if any(line.get_linestyle() == ":" for axes in panels for line in axes.lines):
        notes.insert(0, "A dotted line crosses years without text.")
    if not marks:
        return [f"Intervals are drawn only for up to {_MOST_BANDS} curves.", *notes]
    outlined = canvas.black_and_white and number > 1
    bands = "The grey band and the thin outlines" if outlined else "Bands"
    return [interval_note(drawn, "Vertical lines" if few else bands, cut), *notes]


def _year_axis(axes: Axes, periods: Mapping[str, Period], room: float) -> None:
    """Label an axis that is `room` inches long with round years, or with the periods that fit."""
    names = {one.middle: value for value, one in periods.items()}
    first, last = min(names), max(names)
    margin = (last - first) * (0.08 if len(names) <= _MOST_WITH_BARS else 0.035)
    axes.set_xlim(first - margin, last + margin)
    if all(one.first == one.last for one in periods.values()):
        bins = max(2, int(room / 0.45))
        axes.xaxis.set_major_locator(MaxNLocator(bins, integer=True, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="x", useOffset=False)
        return
    ticks: list[float] = []
    for year in sorted(names):
        needed = (len(names[year]) + 1) * 0.065 / room * (last - first + 2 * margin)
        ticks += [year] * (not ticks or year - ticks[-1] >= needed)
    axes.set_xticks(ticks, [names[year] for year in ticks])


def _curve(
    canvas: Canvas,
    axes: Axes,
    series: Subject,
    marker: str,
    periods: Mapping[str, Period],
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
        x, (low, high) = np.array(years(run)), bounds(run)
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
