"""What all figures share."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from clusterlab.output.hotspots import Hotspots
from clusterlab.output.palette import Palette
from clusterlab.rows import Row


@dataclass
class Canvas:
    """A figure that is being drawn. Spots are in the data coordinates of their axes."""

    figure: Figure
    palette: Palette
    spots: dict[Axes, Hotspots] = field(default_factory=dict)
    caption: str = ""
    numbers: list[Row] = field(default_factory=list)

    @property
    def inches(self) -> tuple[float, float]:
        """The figure's width and height in inches."""
        width, height = self.figure.get_size_inches()
        return float(width), float(height)

    def describe(self, caption: str, numbers: Iterable[Mapping[str, object]]) -> None:
        """Give the figure its caption, and the numbers that it draws as the rows of a table.

        A caption says what is counted, in how many documents, and what any band or bar means.
        """
        self.caption, self.numbers = caption, [dict(row) for row in numbers]

    def spots_in(self, axes: Axes) -> Hotspots:
        """The hotspots of one of the figure's axes, to which more can be added."""
        return self.spots.setdefault(axes, Hotspots())

    def key(self, handles: Sequence[Artist] = ()) -> None:
        """Add a legend above the figure, by default of all that has a label."""
        handles = handles or [
            one for axes in self.figure.axes for one in axes.get_legend_handles_labels()[0]
        ]
        longest = max((len(str(one.get_label())) for one in handles), default=0)
        columns = max(1, int(self.inches[0] / (0.06 * longest + 0.4)))
        self.figure.legend(handles=handles, loc="outside upper center", ncols=columns)

    def footnote(self, *sentences: str) -> None:
        """Write the sentences that are not empty in small print under the figure."""
        if text := " ".join(filter(None, sentences)):
            wrapped = textwrap.fill(text, int(self.inches[0] * 17))
            self.figure.supxlabel(wrapped, fontsize=7.5, color=self.palette.faint)

    def nothing(self, reason: str) -> None:
        """Write in the middle of the figure why there is nothing to draw."""
        wrapped = textwrap.fill(reason, int(self.inches[0] * 11))
        self.figure.text(0.5, 0.5, wrapped, ha="center", va="center", color=self.palette.faint)

    def name_points(self, axes: Axes, points: Sequence[tuple[float, float, str]]) -> None:
        """Write names beside points, in order, leaving out any that would cover an earlier one."""
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        width, height = self.inches[0] - 0.7, self.inches[1] - 0.9
        taken: list[tuple[float, float, float]] = []
        for x, y, name in points:
            across, up = (x - left) / (right - left) * width, (y - bottom) / (top - bottom) * height
            half = len(name) * 0.03 + 0.02
            if all(abs(across - a) > half + h or abs(up - b) > 0.12 for a, b, h in taken):
                taken.append((across, up, half))
                axes.annotate(
                    name, (x, y), (0, 3), textcoords="offset points", ha="center", size=7.5
                )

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


def short(name: str, most: int = 20) -> str:
    """A name cut to at most `most` characters, with an ellipsis if it was longer."""
    return name if len(name) <= most else name[: most - 1] + "…"


COMPACT = FuncFormatter(
    lambda n, _: f"{n / 1e6:g} M" if n >= 1e6 else f"{n / 1e3:g} k" if n >= 1e3 else f"{n:g}"
)
