"""The parts of a figure that have a tooltip and can be clicked."""

from dataclasses import dataclass, field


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
