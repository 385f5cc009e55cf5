"""A rendered figure, with the places in it that mean something. Light enough for the window."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Concatenate

from clusterlab.calls import Call, P

if TYPE_CHECKING:
    from clusterlab.output.canvas import Canvas
    from clusterlab.project.results import Results


class Chart(Call[None]):
    """A figure to be drawn."""


def chart(
    draw: "Callable[Concatenate[Canvas, Results, P], None]", /, *args: P.args, **kwargs: P.kwargs
) -> Chart:
    """A function that draws, with its arguments after the canvas and the results."""
    return Chart(draw, args, kwargs)


@dataclass(frozen=True)
class FigureOptions:
    """How a figure is put on paper."""

    centimetres: tuple[float, float] = (19.05, 12.2)
    title: str = ""
    marked: object = None
    """The target of the spot that is ringed."""


@dataclass
class Hotspots:
    """Points or boxes, each with a description and what a click on it stands for."""

    x: list[float] = field(default_factory=list)
    y: list[float] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    targets: list[object] = field(default_factory=list)
    sizes: list[tuple[float, float]] = field(default_factory=list)
    """The width and height of each box. Empty for points."""

    def add(self, x: float, y: float, text: str, target: object = None) -> None:
        """Add a point, or the centre of a box."""
        self.x.append(x)
        self.y.append(y)
        self.texts.append(text)
        self.targets.append(target)


@dataclass(frozen=True)
class Picture:
    """RGBA pixels, and spots in those pixels, counted from the top left."""

    pixels: bytes
    width: int
    height: int
    spots: Hotspots
