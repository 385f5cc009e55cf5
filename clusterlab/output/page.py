"""Lays a drawn chart out. The title, the legend and the footnote each get room of their own."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axis import Axis, XAxis
from matplotlib.category import StrCategoryLocator
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox

from clusterlab.output.canvas import Canvas, PointLabel
from clusterlab.output.fonts import OWN_FAMILY, Fonts, fonts_for
from clusterlab.output.legibility import (
    SMALLEST_POINTS,
    extent,
    headings_of,
    overlaps,
    texts_of,
    tick_labels,
    wrap,
)

_MARGIN_POINTS, _MOST_PASSES = 4, 4
_ANCHORS = {"above": "upper center", "below": "lower center", "right": "upper right"}


def _are_periods(labels: list[str]) -> bool:
    """Whether labels are years, decades or ranges of years, in order."""
    found = [re.fullmatch(r"(?:⚠ )?(\d{1,4})(?:s|-\d{1,4})?", label) for label in labels]
    years = [int(match[1]) for match in found if match]
    return len(years) == len(labels) and years == sorted(years)


class Page:
    """A canvas's figure, and the part of it that is still free for the plots, in pixels."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.figure = canvas, canvas.figure
        self.free = self.figure.bbox.frozen()
        self.fonts = Fonts([OWN_FAMILY], "")
        self._thinned: set[Axis] = set()
        self._point = self.figure.dpi / 72
        self._margin = _MARGIN_POINTS * self._point

    @property
    def taken_inches(self) -> tuple[float, float]:
        """The width and the height that are not free."""
        width, height = np.subtract(self.figure.bbox.size, self.free.size) / self.figure.dpi
        return float(width), float(height)

    def choose_fonts(self, *coming: str) -> None:
        """Give all text a readable size, and fonts that have its characters and those to come."""
        texts = self.figure.findobj(Text)
        self.fonts = fonts_for("".join([*coming, *(text.get_text() for text in texts)]))
        matplotlib.rcParams["font.family"] = self.fonts.families
        for text in texts:
            text.set_fontfamily(self.fonts.families)
            text.set_fontsize(max(SMALLEST_POINTS, float(text.get_fontsize())))

    def _across(self, words: str, y: float, **style: Any) -> float:
        """Write wrapped text across the page at the height `y`, and return the height it takes."""
        text = self.figure.text(0.5, y / self.figure.bbox.height, words, ha="center", **style)
        wrap(text, self.free.width - 2 * self._margin)
        return float(extent(text).height + 1.5 * self._margin)

    def add_title(self, title: str) -> None:
        """Write a title at the top."""
        if title:
            self.free.y1 -= self._across(title, self.free.y1 - self._margin, va="top", size=10)

    def add_footnote(self, note: str) -> None:
        """Write small print at the bottom."""
        if note:
            style = {"va": "bottom", "size": 7.5, "color": self.canvas.palette.faint}
            self.free.y0 += self._across(note, self.free.y0 + self._margin / 2, **style)

    def add_legend(self, names: Mapping[str, str], place: str) -> None:
        """Add the legend beside the plots, with `names` in place of the chart's own."""
        if not self.canvas.legend or place == "none":
            return
        if place not in _ANCHORS:
            shares = {}
            for side in ("above", "right"):
                legend = self._legend(names, side)
                width, height = np.divide(legend.get_window_extent().size, self.free.size)
                shares[side] = height if side == "above" else width + (height > 1)
                legend.remove()
                if shares["above"] < 0.2:
                    break
            place = min(shares, key=lambda side: shares[side])
        legend = self._legend(names, place)
        legend.draw(self.figure.canvas.get_renderer())  # type: ignore[attr-defined]  # places its texts
        box = legend.get_window_extent()
        if place == "above":
            self.free.y1 = box.y0
        elif place == "below":
            self.free.y0 = box.y1
        else:
            self.free.x1 = box.x0

    def _legend(self, names: Mapping[str, str], place: str) -> Legend:
        """A legend at one side of the free room: at the right in one column, else in all that fit."""
        handles, own = zip(*self.canvas.legend, strict=True)
        width = (self.free.width - 2 * self._margin) * (0.4 if place == "right" else 1)
        sample = 3.2 if self.canvas.black_and_white else 1.4  # long enough to show the dashes
        probe, labels, widest = self.figure.text(0, 0, "", size=8), [], 0.0
        for name in own:
            probe.set_text(names.get(name) or name)
            wrap(probe, width - (sample + 1) * 8 * self._point)
            labels.append(probe.get_text())
            widest = max(widest, extent(probe).width + (sample + 1.8) * 8 * self._point)
        probe.remove()
        columns = 1 if place == "right" else min(len(labels), int(width / widest) + 2)
        while True:
            legend = self.figure.legend(
                handles,
                labels,
                loc=_ANCHORS[place],  # type: ignore[call-overload]
                ncols=columns,
                handlelength=sample,
                handleheight=1 if self.canvas.black_and_white else 0.7,
                bbox_to_anchor=self.free.transformed(self.figure.transFigure.inverted()),
            )
            if columns == 1 or legend.get_window_extent().width <= width:
                made: Legend = legend
                return made
            legend.remove()
            columns -= 1

    def fit_plots(self) -> None:
        """Give the plots the free room, and wrap, tilt or thin out the text on their axes."""
        if not self.figure.axes or min(self.free.size) <= 0:
            return
        rect = self.free.transformed(self.figure.transFigure.inverted()).bounds
        engine = ConstrainedLayoutEngine(rect=rect)
        whole: dict[Text, str] = {}
        for _ in range(_MOST_PASSES):
            engine.execute(self.figure)
            if not any([*self._wrap_labels(whole), *map(self._space_ticks, self._axes())]):
                break
        else:
            engine.execute(self.figure)
        for axes in self.figure.axes:
            axes.get_tightbbox()  # moves its labels to where the plot now is

    def _axes(self) -> list[Axis]:
        return [
            axis for axes in self.figure.axes if axes.axison for axis in (axes.xaxis, axes.yaxis)
        ]

    def _wrap_labels(self, whole: dict[Text, str]) -> Iterator[bool]:
        """Wrap each plot's title and axis labels to its size, and yield whether each changed."""
        for axes in self.figure.axes:
            rooms = [(text, axes.bbox.width) for text in headings_of(axes)]
            rooms += [(axes.xaxis.label, axes.bbox.width + self._margin)]
            rooms += [(axes.yaxis.label, axes.bbox.height + 1.5 * self._margin)]
            for text, room in rooms:
                if before := text.get_text():
                    text.set_text(whole.setdefault(text, before))
                    wrap(text, max(room, 40 * self._point))
                    yield text.get_text() != before

    def _space_ticks(self, axis: Axis) -> bool:
        """Part an axis's tick labels if they touch, and say whether anything changed."""
        labels = tick_labels(axis)
        if not any(overlaps(labels, 1.5 * self._point if isinstance(axis, XAxis) else 0)):
            return False
        places = [label.get_position()[not isinstance(axis, XAxis)] for label in labels]
        named = isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator)
        named &= axis not in self._thinned
        if named and isinstance(axis, XAxis) and labels[0].get_rotation() < 90:
            angle = 90 if labels[0].get_rotation() else 45
            side = "left" if axis.get_ticks_position() == "top" else "right"
            for label in axis.get_ticklabels():
                label.set(rotation=angle, ha=side, rotation_mode="anchor")
                label.set_va("center" if angle == 90 else label.get_va())  # type: ignore[attr-defined]
            return True
        texts = [label.get_text() for label in labels]
        # Numbers and periods can be read from their neighbours. A name that is left out cannot.
        if named and not _are_periods(texts):
            return False
        self._thinned.add(axis)
        kept = sorted(zip(places, texts, strict=True))[::2]
        axis.set_ticks([place for place, _ in kept], [text for _, text in kept])
        axis.set_ticks([], minor=True)
        return True

    def add_point_labels(self) -> int:
        """Write each label where it covers no text. Returns how many regions are left unnamed."""
        if not self.canvas.labels:
            return 0
        taken, unnamed = [extent(text) for text in texts_of(self.figure)], 0
        for label in self.canvas.labels:
            box = self._place(label, taken)
            taken += [box] if box else []
            unnamed += label.region and not box
        return unnamed

    def _place(self, label: PointLabel, taken: list[Bbox]) -> Bbox | None:
        axes, palette, at = label.axes, self.canvas.palette, (label.x, label.y)
        x, y = axes.transData.transform(at)
        if not axes.bbox.padded(1).contains(x, y):
            return None
        text = axes.annotate(label.text, at, (0, 0), textcoords="offset points", zorder=9)
        text.set(ha="center", va="center", size=7.5, in_layout=False)
        if label.region:
            wrap(text, max(0.3 * axes.bbox.width, 60 * self._point))
        width, height = extent(text).padded((3 if label.frame else 1) * self._point).size
        steps = [(0.0, height / 2 + self._point)]
        if label.region:
            steps = [(0, 0)] + [
                (radius * math.sin(turn * math.pi / 6), radius * math.cos(turn * math.pi / 6))
                for radius in (n * 8 * self._point for n in range(1, 11))
                for turn in range(12)
            ]
        for across, up in steps:
            left = min(max(x + across - width / 2, axes.bbox.x0), axes.bbox.x1 - width)
            bottom = min(max(y + up - height / 2, axes.bbox.y0), axes.bbox.y1 - height)
            box = Bbox.from_bounds(left, bottom, width, height)
            if left < axes.bbox.x0 or box.count_overlaps(taken):
                continue
            text.xyann = (
                (left + width / 2 - x) / self._point,
                (bottom + height / 2 - y) / self._point,
            )
            if label.frame:
                frame = "black" if self.canvas.black_and_white else label.frame
                text.set_bbox({"fc": palette.paper, "ec": frame, "lw": 1.2, "pad": 1.8})
            else:
                text.set_path_effects([withStroke(linewidth=2.5, foreground=palette.paper)])
            if label.region and not box.contains(x, y):
                edge = min(max(x, box.x0), box.x1), min(max(y, box.y0), box.y1)
                end = axes.transData.inverted().transform(edge)
                ink = "black" if self.canvas.black_and_white else palette.ink
                axes.plot(*zip(at, end, strict=True), c=ink, lw=0.6, scalex=False, scaley=False)
            return box
        text.remove()
        return None
