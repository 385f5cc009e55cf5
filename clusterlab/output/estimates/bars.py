"""Estimates for the values of a field, as bars in order of size."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from clusterlab.corpus.slicing import BLANK, natural_order
from clusterlab.output.canvas import Canvas, short
from clusterlab.output.estimates.plots import (
    YEARS,
    Estimate,
    Plot,
    Quantity,
    Subject,
    bounds,
    interval_note,
    lay_out,
    only_highest,
    pooled,
    set_scale,
)

_MOST_VALUES, _LONGEST_NAME = 30, 24
_FIELD_PLOT, _LINE, _BAR = (2.3, 1.2), 0.17, 0.085
"""In inches: the least room for one of several plots, for a value's name, and for a bar."""


def draw_bars(
    canvas: Canvas, plots: list[Plot], field: str, quantity: Quantity, drawn: list[Estimate]
) -> list[str]:
    """Draw bars, the highest first, add their estimates to `drawn`, and return the notes."""
    values = {one.value for series in plots[0].series for one in series.estimates}
    least = _FIELD_PLOT if len(values) > 3 else (1.8, 0.8)
    margin = 0.3 + 0.065 * min(_LONGEST_NAME, max(map(len, values)))
    panels, columns, notes = lay_out(canvas, plots, least, margin)
    number, rows = len(plots[0].series), -(-len(panels) // columns)
    step = max(_LINE, _BAR * number + 0.04)
    reserved = 0.35 + 0.15 * (canvas.inches[0] < 6)  # for the legend and the footnote
    down = int(((canvas.inches[1] - reserved) / rows - 0.45) / step)
    length = canvas.inches[0] / columns - 0.9
    across = int(length / max(step, 0.24))
    # Names are easier to read beside bars that lie, so bars stand only if many more then fit.
    upright = len(values) > down and across > 2 * down and rows == 1
    room, cut = min(_MOST_VALUES, max(3, across if upright else down)), False
    # Values that are all numbers, such as ages, keep their own order if none is left out.
    ordinal = len(values) <= room and all(YEARS.fullmatch(value) for value in values - {BLANK})
    for place, (axes, plot) in enumerate(zip(panels, plots, strict=False)):
        every = [one for series in plot.series for one in series.estimates]
        sizes = pooled(every, lambda one: one.value)
        names = sorted(sizes, key=lambda value: (value == BLANK, natural_order(value)))
        names = names if ordinal else sorted(names, key=lambda value: -sizes[value])[:room]
        own = [one for one in every if one.value in names]
        for nth, series in enumerate(plot.series):
            offset = (nth - (number - 1) / 2) * 0.8 / number
            positions = {name: n + offset for n, name in enumerate(names)}
            _bars(canvas, axes, series, positions, 0.8 / number, upright)
        _value_axis(axes, _abridged(names), upright, length)
        labelled = not place if upright else place >= len(panels) - columns
        cut |= set_scale(axes, "y" if upright else "x", own, quantity, labelled)
        drawn += sorted(own, key=lambda one: names.index(one.value))
    if any(series.name for series in plots[0].series):
        canvas.key([Patch(facecolor=s.colour, label=s.name) for s in plots[0].series])
    highest = only_highest(room, len(values), field, quantity)
    return [
        interval_note(drawn, "Lines", cut),
        highest if number > 1 else highest.replace(" overall", ""),
        *notes,
    ]


def _abridged(values: list[str]) -> list[str]:
    """Long values without their ends or, if they differ only there, without their middles."""
    cut = [short(value, _LONGEST_NAME) for value in values]
    if len(set(cut)) == len(cut):
        return cut
    return [one if len(one) <= _LONGEST_NAME else f"{one[:8]}…{one[-15:]}" for one in values]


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
        low, high = np.nan_to_num(bounds(own))
        lines(places, low, high, colors=inks, lw=0.8)
    for place, one in zip(places, own, strict=True):
        x, y = (place, one.size) if upright else (one.size, place)
        canvas.spots_in(axes).add(x, y, one.tooltip, one.target)
