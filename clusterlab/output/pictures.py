"""A rendered figure, with the places in it that mean something. Light enough for the window."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Chart(NamedTuple):
    """A figure by name: a function of `reports.charts`, and its arguments after the results."""

    name: str
    arguments: dict[str, Any]


def chart(name: str, /, **arguments: Any) -> Chart:
    """A figure by name."""
    return Chart(name, arguments)


@dataclass
class Spots:
    """Points or boxes, each with a description and what a click on it stands for."""

    x: list[float] = field(default_factory=list)
    y: list[float] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    targets: list[Any] = field(default_factory=list)
    sizes: list[tuple[float, float]] = field(default_factory=list)
    """The width and height of each box. Empty for points."""

    def add(self, x: float, y: float, text: str, target: Any = None) -> None:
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
    spots: Spots
