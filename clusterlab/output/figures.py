"""Draws a figure: for the window, for a file or for the report."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from clusterlab.errors import ClusterLabError
from clusterlab.output.canvas import Canvas
from clusterlab.output.hotspots import Hotspots
from clusterlab.output.palette import LIGHT, Palette
from clusterlab.output.pictures import Chart, FigureOptions, Picture, PrintedFigure
from clusterlab.project.files import atomic_write, cannot_write
from clusterlab.project.results import Results

_SCREEN_DPI = 96


def _style(palette: Palette) -> dict[Any, Any]:
    """Matplotlib's settings for figures in a light or a dark palette."""
    return {
        **dict.fromkeys(("figure.facecolor", "axes.facecolor", "savefig.facecolor"), palette.paper),
        **dict.fromkeys(("text.color", "axes.labelcolor"), palette.ink),
        **dict.fromkeys(("xtick.labelcolor", "ytick.labelcolor"), palette.ink),
        **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), palette.faint),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
        **dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize"), 8),
        "font.size": 9,
        "grid.color": palette.line,
        "axes.axisbelow": True,
        "lines.linewidth": 1.3,
        "legend.columnspacing": 1.0,
        "legend.labelspacing": 0.2,
        "legend.borderpad": 0.1,
        "legend.handlelength": 1.4,
        "text.parse_math": False,  # a dollar sign in the user's text is a dollar sign
        "pdf.fonttype": 42,
        "svg.hashsalt": "clusterlab",
    }


@contextmanager
def _drawn(
    results: Results | None, which: Chart, inches: tuple[float, float], dpi: float, palette: Palette
) -> Iterator[Canvas]:
    """Draw a chart on a new canvas, and give the canvas while our style is in force."""
    with matplotlib.rc_context(_style(palette)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied|Glyph")
        canvas = Canvas(Figure(inches, dpi, layout="constrained"), palette)
        which(canvas, results)
        yield canvas


def render(
    results: Results | None, which: Chart, size: tuple[int, int], ratio: float, palette: Palette
) -> Picture:
    """Draw a chart as pixels with hotspots. `size` is in points, each of `ratio` pixels."""
    inches = size[0] / _SCREEN_DPI, size[1] / _SCREEN_DPI
    with _drawn(results, which, inches, _SCREEN_DPI * ratio, palette) as canvas:
        surface: Any = FigureCanvasAgg(canvas.figure)  # its methods have no types
        surface.draw()
        pixels = np.asarray(surface.buffer_rgba())
    height, width, _ = pixels.shape
    placed = Hotspots()
    for axes, spots in canvas.spots.items():
        centres = np.column_stack([spots.x, spots.y])
        x, y = axes.transData.transform(centres).T
        placed.x += x.tolist()
        placed.y += (height - y).tolist()
        placed.texts += spots.texts
        placed.targets += spots.targets
        if spots.sizes:
            corners = axes.transData.transform(centres + np.array(spots.sizes))
            placed.sizes += map(tuple, np.abs(corners - np.column_stack([x, y])).tolist())
    return Picture(pixels.tobytes(), width, height, placed)


def printed(
    results: Results | None,
    which: Chart,
    format: str,
    dpi: int = 300,
    look: FigureOptions | None = None,
) -> PrintedFigure:
    """A chart as a PNG, SVG or PDF file, on white and at a size for a page."""
    buffer, look = io.BytesIO(), look or FigureOptions()
    inches = look.centimetres[0] / 2.54, look.centimetres[1] / 2.54
    with _drawn(results, which, inches, dpi, LIGHT) as canvas:
        for axes, spots in canvas.spots.items():
            if look.marked and look.marked in spots.targets:
                at = spots.targets.index(look.marked)
                place = spots.x[at], spots.y[at]
                axes.plot(*place, "o", ms=10, mfc="none", color=LIGHT.ink, zorder=9)
                axes.annotate(
                    spots.texts[at],
                    place,
                    (8, 8),
                    textcoords="offset points",
                    size=8,
                    backgroundcolor="#FFF1CC",
                    zorder=9,
                )
        if look.title:
            # Above all that the layout has placed, a key at the top included.
            share = 0.32 / inches[1]
            layout: Any = canvas.figure.get_layout_engine()
            layout.set(rect=(0, 0, 1, 1 - share))
            for legend in canvas.figure.legends:
                legend.set_bbox_to_anchor((0, 0, 1, 1 - share))
            canvas.figure.text(0.5, 1 - share / 2, look.title, ha="center", va="center", size=11)
        canvas.figure.savefig(buffer, format=format)
    return PrintedFigure(buffer.getvalue(), canvas.caption, canvas.numbers)


def save_figure(
    results: Results | None, which: Chart, path: Path, look: FigureOptions | None = None
) -> None:
    """Write a figure as PNG, SVG or PDF, by the file's extension."""
    format = path.suffix.lower().lstrip(".")
    if format not in ("png", "svg", "pdf"):
        raise ClusterLabError(f"A figure's file name must end in .png, .svg or .pdf: {path.name}")
    try:
        with atomic_write(path, "wb") as file:
            file.write(printed(results, which, format, look=look).data)
    except OSError as error:
        raise cannot_write(error, path) from error
