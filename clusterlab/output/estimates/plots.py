"""What curves and bars of estimates share: their data, their plots and their scale."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import Formatter, MaxNLocator

from clusterlab.output.canvas import Canvas, short

YEARS = re.compile(r"(\d{1,4})(?:(s)|-(\d{1,4}))?(?: (.*))?")
"""A year, a decade or a range of years, and perhaps the group of a slice."""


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


class Plot(NamedTuple):
    """One pair of axes, with the series that it shows."""

    title: str
    series: list[Subject]


def pooled(estimates: Iterable[Estimate], key: Callable[[Estimate], str]) -> dict[str, float]:
    """For each key, the mean of its estimates, weighted by the words that they rest on."""
    sums: dict[str, float] = {}
    words: Counter[str] = Counter()
    for one in estimates:
        sums[key(one)] = sums.get(key(one), 0) + one.size * one.words
        words[key(one)] += one.words
    return {name: total / words[name] for name, total in sums.items()}


def only_highest(shown: int, of: int, field: str, quantity: Quantity) -> str:
    """The sentence on the values that are left out, if there are any."""
    return (
        f"Of the {of:,} values of “{field}”, only the {shown} with the highest overall "
        f"{quantity.noun} are shown."
    ) * (shown < of)


def lay_out(
    canvas: Canvas, plots: list[Plot], least: tuple[float, float], margin: float = 0.6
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
        axes.set_title(_fitted(plot.title, letters, lines), size=size, loc="left", pad=5)
        axes.tick_params(labelsize=size - 0.5, length=2, pad=1.5 if number > 1 else 3.5)
    notes = [
        "Each plot has its own scale." * (number > 1),
        f"There is room for only the first {number} of {len(plots)} plots." * (number < len(plots)),
    ]
    return panels, columns, notes


def _fitted(title: str, letters: int, lines: int) -> str:
    """A title in so many lines. One that lists words, as a theme's does, loses whole words first."""
    parts = title.split(", ")
    while len(parts) > 1 and len(textwrap.wrap(", ".join(parts), letters)) > lines:
        parts.pop()
    title = ", ".join(parts)
    if lines == 1:
        return short(title, letters)
    return textwrap.fill(title, letters, max_lines=lines, placeholder="…")


def set_scale(
    axes: Axes, along: str, drawn: list[Estimate], quantity: Quantity, label: bool
) -> bool:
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


def interval_note(drawn: list[Estimate], marks: str, cut: bool) -> str:
    """The sentence on what the intervals look like, if there are any."""
    if all(one.low is None for one in drawn):
        return ""
    return f"{marks} are 95% intervals{', cut at the edge' * cut}, with documents as the units."


def bounds(estimates: list[Estimate]) -> np.ndarray:
    """The lower and the upper ends of some intervals, as (2, estimates), with NaN for none."""
    return np.array([[one.low for one in estimates], [one.high for one in estimates]], float)
