"""Measures a figure's text: wraps it, and finds what is cut off or written over."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

SMALLEST_POINTS = 7
_ON_THE_LINE = regex.compile(r"[0-9a-fhik-or-xzA-IK-PR-Z%.− -]*")
_LEAST_PLOT_INCHES, _LEAST_PLOT_SHARE = 0.3, 0.2


def extent(text: Text) -> Bbox:
    """The box around a text, in pixels."""
    return text.get_window_extent()


def wrap(text: Text, pixels: float) -> None:
    """Break a text's lines so that none is longer than `pixels`; within a word only if need be."""

    def fits(line: str) -> bool:
        text.set_text(line.rstrip())
        box = extent(text)
        return bool((box.height if text.get_rotation() in (90, 270) else box.width) <= pixels)

    whole, lines = text.get_text(), []
    for paragraph in whole.split("\n"):
        lines.append("")
        for word in [paragraph] if fits(paragraph) else regex.findall(r"[^ |]*[ |]*", paragraph):
            for piece in [word] if fits(word) else regex.findall(r"\X", word):
                if lines[-1] and not fits(lines[-1] + piece):
                    lines.append("")
                lines[-1] += piece
    text.set_text("\n".join(line.rstrip() for line in lines))


def tick_labels(axis: Axis) -> list[Text]:
    """The labels of an axis's ticks that are drawn."""
    low, high = sorted(axis.get_view_interval())
    along, slack = int(axis is axis.axes.yaxis), (high - low) * 1e-9
    return [
        label
        for label in axis.get_ticklabels(which="both")
        if label.get_text() and low - slack <= label.get_position()[along] <= high + slack
    ]


def headings_of(axes: Axes) -> list[Text]:
    """The titles that a plot has, at its left, centre or right."""
    texts = (child for child in axes.get_children() if isinstance(child, Text))
    return [text for text in texts if text.get_text() and text not in axes.texts]


def texts_of(figure: Figure) -> list[Text]:
    """Every text that is drawn."""
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    for axes in figure.axes:
        texts += [child for child in axes.get_children() if isinstance(child, Text)]
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            texts += [axis.label, *tick_labels(axis)] if axis.get_visible() else []
    return [text for text in texts if text.get_visible() and text.get_text().strip()]


def _outline(text: Text, gap: float) -> Path:
    """The rectangle of a text at its angle, with `gap` pixels more at either end."""
    angle, box = text.get_rotation(), extent(text)
    text.set_rotation(0)
    level = extent(text)
    text.set_rotation(angle)
    # Letters that stand on the line leave the lowest fifth of its height empty.
    lines = text.get_text().split("\n")
    empty = 0.2 * level.height / len(lines) if _ON_THE_LINE.fullmatch(lines[-1]) else 0
    scaled = Affine2D().scale(level.width + 2 * gap, level.height - empty - 0.5)
    centred = scaled.translate(-level.width / 2 - gap, empty - level.height / 2)
    placed = centred.rotate_deg(angle).translate(*box.get_points().mean(axis=0))
    return Path.unit_rectangle().transformed(placed)


def overlaps(texts: Sequence[Text], gap: float) -> Iterator[tuple[Text, Text]]:
    """The pairs of texts that touch, or whose ends are within twice `gap` pixels."""
    boxes = np.array([extent(text).padded(gap).extents for text in texts]).reshape(-1, 4)
    reaches = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
    for a, b in np.argwhere(np.triu(reaches & reaches.T, 1)):
        if _outline(texts[a], gap).intersects_path(_outline(texts[b], gap)):
            yield texts[a], texts[b]


def fault(figure: Figure) -> str:
    """What makes a figure that has been laid out unfit to print, as a clause. Empty if nothing."""
    plots = [axes.bbox for axes in figure.axes if axes.get_label() != "<colorbar>"]
    share = sum(box.width * box.height for box in plots) / figure.bbox.width / figure.bbox.height
    narrowest = min((min(box.size) for box in plots), default=0) / figure.dpi
    if plots and (share < _LEAST_PLOT_SHARE or narrowest < _LEAST_PLOT_INCHES):
        return "the text leaves the plot too little room"
    texts, page = texts_of(figure), figure.bbox.padded(0.5)
    if not all(page.contains(*corner) for text in texts for corner in extent(text).get_points()):
        return "some text is cut off"
    return "some text overlaps" if any(overlaps(texts, figure.dpi / 144)) else ""
