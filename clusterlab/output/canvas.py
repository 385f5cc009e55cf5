"""What all figures share."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from clusterlab.output.hotspots import Hotspots
from clusterlab.output.palette import Palette
from clusterlab.rows import Row


class PointLabel(NamedTuple):
    """Text for a place in a plot, written once the plot is laid out and only where it has room."""

    axes: Axes
    x: float
    y: float
    text: str
    region: bool = False
    """Whether it names an area of a map. It then moves aside if it must, with a line to its place."""
    frame: str = ""
    """The colour of a frame around it, if it has one."""


@dataclass
class Canvas:
    """A figure that is being drawn. Spots are in the data coordinates of their axes."""

    figure: Figure
    palette: Palette
    spots: dict[Axes, Hotspots] = field(default_factory=dict)
    caption: str = ""
    numbers: list[Row] = field(default_factory=list)
    black_and_white: bool = False
    """Any chart is converted afterwards. This is for one that has more to say without colour."""
    taken_inches: tuple[float, float] = (0, 0)
    """The width and height that the title and the legend take from the chart."""
    legend: list[tuple[Any, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    screen_note: str = ""
    """What the screen, which shows no caption, must say of it. It opens the footnote there."""
    labels: list[PointLabel] = field(default_factory=list)

    @property
    def inches(self) -> tuple[float, float]:
        """The width and height that the chart has, in inches."""
        width, height = self.figure.get_size_inches() - self.taken_inches
        return max(1.0, float(width)), max(1.0, float(height))

    def describe(self, caption: str, numbers: Iterable[Mapping[str, object]]) -> None:
        """Give the figure its caption, and the numbers that it draws as the rows of a table.

        A caption says what is counted, in how many documents, and what any band or bar means.
        """
        self.caption, self.numbers = caption, [dict(row) for row in numbers]

    def spots_in(self, axes: Axes) -> Hotspots:
        """The hotspots of one of the figure's axes, to which more can be added."""
        return self.spots.setdefault(axes, Hotspots())

    def key(self, handles: Sequence[Artist] = ()) -> None:
        """Give the figure a legend, by default of all that has a label."""
        handles = handles or [
            one for axes in self.figure.axes for one in axes.get_legend_handles_labels()[0]
        ]
        self.legend = [(one, str(one.get_label()).strip()) for one in handles]

    def footnote(self, *sentences: str) -> None:
        """Say how to read the figure: under it on screen, and at the end of its caption on paper."""
        self.notes += filter(None, sentences)

    def nothing(self, reason: str) -> None:
        """Write in the middle of the figure why there is nothing to draw."""
        wrapped = textwrap.fill(reason, int(self.inches[0] * 11))
        self.figure.text(0.5, 0.5, wrapped, ha="center", va="center", color=self.palette.faint)
        self.describe(reason, [])

    def name_points(self, axes: Axes, points: Sequence[tuple[float, float, str]]) -> None:
        """Write names beside points, in order, leaving out any that would cover an earlier one."""
        self.labels += [PointLabel(axes, *point) for point in points]

    def slice_axis(self, axes: Axes, names: Sequence[str]) -> None:
        """Label an x axis of slices with as many names as fit."""
        room, longest = self.inches[0] - 0.9, max(map(len, map(short, names)), default=1)
        tilted = len(names) * (longest + 1.5) * 0.072 > room
        step = max(1, -int(-len(names) * 0.19 // room)) if tilted else 1
        axes.set_xticks(
            range(0, len(names), step),
            [short(name) for name in names[::step]],
            rotation=45 * tilted,
            ha="right" if tilted else "center",
            rotation_mode="anchor",
        )
        axes.set_xlim(-0.6, len(names) - 0.4)


def columns_of(rows: Iterable[Mapping[str, object]], *names: str) -> list[Row]:
    """Only the named columns of some rows, as a figure's numbers. A missing value is None."""
    return [{name: row.get(name) for name in names} for row in rows]


def short(name: str, most: int = 20) -> str:
    """A name cut to at most `most` characters, with an ellipsis if it was longer."""
    return name if len(name) <= most else name[: most - 1] + "…"


COMPACT = FuncFormatter(
    lambda n, _: f"{n / 1e6:g} M" if n >= 1e6 else f"{n / 1e3:g} k" if n >= 1e3 else f"{n:g}"
)
