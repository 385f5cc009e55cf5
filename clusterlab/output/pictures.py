"""A rendered figure, with the places in it that mean something. Light enough for the window."""

from collections.abc import Callable
from dataclasses import dataclass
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


@dataclass(frozen=True)
class FigureOptions:
    """How a figure is put on paper."""

    centimetres: tuple[float, float] = (19.05, 12.2)
    title: str = ""
    marked: object = None
    """The target of the spot that is ringed."""


@dataclass(frozen=True)
class PrintedFigure:
    """A figure for paper: the bytes of its file, its caption, and the numbers that it draws."""

    data: bytes
    caption: str
    numbers: list[Row]


@dataclass(frozen=True)
class Picture:
    """RGBA pixels, and spots in those pixels, counted from the top left."""

    pixels: bytes
    width: int
    height: int
    spots: Hotspots
