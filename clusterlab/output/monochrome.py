"""Turns any figure into black and white, so that its series can still be told apart.

A series is a colour. Those that the legend names get line styles, markers and hatching of their
own. Other colours become greys, and their dots get markers of their own.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.collections import Collection, LineCollection, PathCollection
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from matplotlib.text import Text

from clusterlab.output.palette import LIGHT

# None is dotted, which charts keep for a meaning of their own. The numbers of dashes and markers
# have no common factor, so that no pair comes twice.
_DASHES: tuple[Any, ...] = (
    "-",
    (0, (4, 2)),
    (0, (6, 1.5, 1, 1.5)),
    (0, (2, 1)),
    (0, (5, 1.5, 1, 1.5, 1, 1.5)),
)
_MARKERS = ("o", "s", "^", "D", "v", "X", "*", "P", "<", ">", "p")
_INKS = (0.0, 0.35, 0.15, 0.5)
_FILLS = (0.42, 0.85, 0.7)
"""None is white: a hollow bar is, and only its hatching shows its series."""
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "----", "||||", "++")
_PLAIN_MARKERS = ("o", ".")
_NEUTRAL = {to_hex(colour) for colour in LIGHT}
Grey = tuple[float, float, float, float]


def _series(colour: Any) -> str:
    """The series that a colour stands for. Empty for greys and for the page's own colours."""
    red, green, blue, alpha = to_rgba(colour)
    neutral = not alpha or red == green == blue or to_hex(colour) in _NEUTRAL
    return "" if neutral else to_hex(colour)


def _grey(colour: Any, level: float | None = None) -> Grey:
    """A grey with the colour's opacity: of this level, or else as light as the colour (BT.601)."""
    red, green, blue, alpha = to_rgba(colour)
    level = min(1, 0.299 * red + 0.587 * green + 0.114 * blue) if level is None else level
    return level, level, level, alpha


def _colours(artist: Any) -> Iterator[Any]:
    if isinstance(artist, Line2D):
        yield artist.get_color()
    elif isinstance(artist, Patch):
        yield artist.get_facecolor()
    elif isinstance(artist, Collection):
        yield from chain(artist.get_edgecolor(), artist.get_facecolor())


def _distinct(artists: Iterable[Artist]) -> list[str]:
    colours = dict.fromkeys(to_rgba(one) for artist in artists for one in _colours(artist))
    return list(dict.fromkeys(filter(None, map(_series, colours))))


class _Styles:
    """The black-and-white style of each series of a figure."""

    def __init__(self, artists: Sequence[Artist], in_legend: Sequence[Artist]) -> None:
        self.named = _distinct(in_legend)
        every = list(dict.fromkeys(self.named + _distinct(artists)))
        # A marker that the chart chose stays with its series, and no other series gets it.
        chosen = {
            _series(line.get_color()): marker
            for line in artists
            if isinstance(line, Line2D) and (marker := str(line.get_marker())) in _MARKERS[1:]
        }
        free = [one for one in _MARKERS if one not in chosen.values()] or list(_MARKERS)
        others = [series for series in every if series not in chosen]
        self.markers = {series: free[n % len(free)] for n, series in enumerate(others)} | chosen
        self.markers.pop("", None)
        self.numbers = {series: number for number, series in enumerate(every)}

    def ink(self, colour: Any, alone: bool = False) -> Grey:
        """The grey of a line or a dot. `alone` says that its plot has no other series."""
        if not (series := _series(colour)):
            return _grey(colour)
        if alone and series not in self.named:
            return _grey(colour, 0)
        return _grey(colour, _INKS[self.numbers.get(series, 0) % len(_INKS)])

    def line(self, line: Line2D, alone: bool) -> None:
        series = _series(line.get_color())
        face, edge = line.get_markerfacecolor(), line.get_markeredgecolor()
        if series in self.named:
            if line.get_linestyle() == "-":
                line.set_linestyle(_DASHES[self.numbers[series] % len(_DASHES)])
            if line.get_marker() in _PLAIN_MARKERS:
                scale = 0.5 if line.get_marker() == "." else 1
                line.set_markersize(line.get_markersize() * scale)
                line.set_marker(self.markers[series])
        line.set_markerfacecolor("none" if face == "none" else self.ink(face, alone))
        line.set_markeredgecolor(self.ink(edge, alone))
        line.set_color(self.ink(line.get_color(), alone))

    def patch(self, patch: Patch) -> None:
        face = patch.get_facecolor()
        patch.set_hatchcolor("edge")
        if (series := _series(face) or _series(patch.get_edgecolor())) in self.named:
            number = self.numbers[series]
            fill = _FILLS[number % len(_FILLS)] if _series(face) else None
            patch.set(facecolor=_grey(face, fill), edgecolor="black")
            patch.set(hatch=patch.get_hatch() or _HATCHES[number % len(_HATCHES)], linewidth=0.5)
        else:
            patch.set(facecolor=_grey(face), edgecolor=self.ink(patch.get_edgecolor()))

    def collection(self, collection: Any, alone: bool) -> None:
        faces, edges = collection.get_facecolor(), collection.get_edgecolor()
        if isinstance(collection, PathCollection):
            series = [_series(one) for one in (edges if len(edges) else faces)]
            if any(one in self.named or (one and not alone) for one in series):
                shapes = {one: MarkerStyle(self.markers.get(one, "o")) for one in set(series)}
                paths = {k: m.get_path().transformed(m.get_transform()) for k, m in shapes.items()}
                collection.set_paths([paths[one] for one in series])
        elif not isinstance(collection, LineCollection):  # bands, which lie behind lines
            if len(faces) == 1 and self.numbers.get(_series(faces[0])) and not alone:
                self._outline(collection, faces[0])
                return
            collection.set_facecolor([_grey(one) for one in faces])
            faces = collection.get_facecolor()
        collection.set_facecolor([self.ink(one, alone) for one in faces] or "none")
        collection.set_edgecolor([self.ink(one, alone) for one in edges] or "none")

    def _outline(self, band: Collection, colour: Any) -> None:
        """Draw only a band's edges, in its line's dashes. Greys that overlap cannot be told apart."""
        dashes = _DASHES[self.numbers[_series(colour)] % len(_DASHES)]
        band.set(alpha=1, facecolor="none", edgecolor="black", linewidth=0.4, linestyle=dashes)


def to_black_and_white(figure: Figure, handles: Sequence[Any]) -> None:
    """Restyle all that a figure has, and the `handles` from which its legend will be made."""
    in_legend = [
        part
        for handle in handles
        for part in ([handle] if isinstance(handle, Artist) else handle.get_children())
    ]
    artists = list(dict.fromkeys([*figure.findobj(), *in_legend]))
    styles = _Styles(artists, in_legend)
    single: set[object] = {a for a in figure.axes if len(_distinct(a.get_children())) < 2}
    for artist in artists:
        if isinstance(artist, AxesImage | Collection) and artist.get_array() is not None:
            artist.set_cmap(colormaps["Greys"].with_extremes(bad="none"))
            if isinstance(artist, AxesImage):  # A cell without a value must not look like a zero.
                artist.axes.patch.set(hatch="xxx", edgecolor="#BBBBBB")
        elif isinstance(artist, Line2D):
            styles.line(artist, artist.axes in single)
        elif isinstance(artist, Patch):
            styles.patch(artist)
        elif isinstance(artist, Collection):
            styles.collection(artist, artist.axes in single)
        elif isinstance(artist, Text):
            artist.set_color("white" if np.min(to_rgba(artist.get_color())) > 0.9 else "black")
            if box := artist.get_bbox_patch():
                styles.patch(box)
