"""A rendered figure, with the places in it that mean something. Light enough for the window."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate

from clusterlab.calls import Call, P
from clusterlab.output.hotspots import Hotspots
from clusterlab.rows import Row

if TYPE_CHECKING:
    from clusterlab.output.canvas import Canvas
    from clusterlab.project.results import Results


class Chart(Call[None]):
    """A call of a function that draws a figure, which can be sent to another process."""


def chart(
    draw: "Callable[Concatenate[Canvas, Results, P], None]", /, *args: P.args, **kwargs: P.kwargs
) -> Chart:
    """A chart that calls `draw` later, with these arguments after the canvas and the results."""
    return Chart(draw, args, kwargs)


LEGEND_PLACES = ("auto", "above", "below", "right", "none")


@dataclass(frozen=True)
class FigureOptions:
    """How a figure is put on paper."""

    centimetres: tuple[float, float] = (19.05, 12.2)
    title: str = ""
    marked: object = None
    """The target of the spot that is ringed."""
    also_marked: list[object] = field(default_factory=list)
    """The targets of further spots that are ringed, without their texts."""
    black_and_white: bool = False
    x_labels: dict[str, str] = field(default_factory=dict)
    """The user's label in place of each of the chart's own. An axis without one is under ""."""
    y_labels: dict[str, str] = field(default_factory=dict)
    legend_names: dict[str, str] = field(default_factory=dict)
    """The user's name in place of each of the chart's own."""
    legend_place: str = "auto"
    """One of `LEGEND_PLACES`."""
    headings: dict[str, str] = field(default_factory=dict)
    """The user's heading in place of that of each plot."""


@dataclass(frozen=True)
class PrintedFigure:
    """A figure for paper: the bytes of its file, its caption, and the numbers that it draws."""

    data: bytes
    caption: str
    numbers: list[Row]
    warnings: list[str] = field(default_factory=list)
    """Why it is not fit to print, each with a remedy."""
    x_labels: list[str] = field(default_factory=list)
    """The chart's own labels and names, which `FigureOptions` can replace."""
    y_labels: list[str] = field(default_factory=list)
    legend_names: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)


def files_beside(figure: Path) -> tuple[Path, Path]:
    """The files for a saved figure's numbers and for its caption."""
    name = f"{figure.stem}_{figure.suffix.lstrip('.')}"
    return figure.with_name(f"{name}_numbers.csv"), figure.with_name(f"{name}_caption.txt")


@dataclass(frozen=True)
class Picture:
    """RGBA pixels, and spots in those pixels, counted from the top left."""

    pixels: bytes
    width: int
    height: int
    spots: Hotspots
