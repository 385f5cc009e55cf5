"""Draws a figure: for the window, for a file or for the report."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from clusterlab.errors import ClusterLabError, counted
from clusterlab.output.canvas import Canvas, PointLabel
from clusterlab.output.fonts import OWN_FAMILY
from clusterlab.output.hotspots import Hotspots
from clusterlab.output.legibility import fault, headings_of
from clusterlab.output.monochrome import to_black_and_white
from clusterlab.output.page import Page
from clusterlab.output.palette import LIGHT, Palette
from clusterlab.output.pictures import Chart, FigureOptions, Picture, PrintedFigure, files_beside
from clusterlab.output.spreadsheets import write_csv
from clusterlab.project.files import atomic_write, cannot_write
from clusterlab.project.results import Results

_SCREEN_DPI = 96
_LAYOUT_DPI = 144
"""Paper is laid out at one resolution, so that the preview and every file have the same layout."""
_LARGER = ((1, 1.3), (1, 1.8), (1.4, 1.4), (2, 2), (3, 3))
"""By how much to widen and heighten a figure that is too small. A page's width is the dearer."""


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
        "font.family": [OWN_FAMILY],
        "hatch.linewidth": 0.5,
        "text.parse_math": False,  # a dollar sign in the user's text is a dollar sign
        "pdf.fonttype": 42,
        "svg.hashsalt": "clusterlab",
    }


@contextmanager
def _styled(palette: Palette) -> Iterator[None]:
    """Put our style in force. Missing characters and lack of room are reported in our own words."""
    with matplotlib.rc_context(_style(palette)), warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "constrained_layout not applied|Glyph|Matplotlib currently does not support"
        )
        yield


def _new_page(inches: tuple[float, float], dpi: float, palette: Palette) -> Page:
    figure = Figure(inches, dpi, layout="constrained")  # colour bars are made to suit the layout
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)
    return Page(Canvas(figure, palette))


def _words(canvas: Canvas) -> list[str]:
    """The text that a chart has asked for, and that is not in its figure yet."""
    return [*(name for _, name in canvas.legend), *(label.text for label in canvas.labels)]


def render(
    results: Results | None, which: Chart, size: tuple[int, int], ratio: float, palette: Palette
) -> Picture:
    """Draw a chart as pixels with hotspots. `size` is in points, each of `ratio` pixels."""
    inches = size[0] / _SCREEN_DPI, size[1] / _SCREEN_DPI
    with _styled(palette):
        page = _new_page(inches, _SCREEN_DPI * ratio, palette)
        which(canvas := page.canvas, results)
        page.choose_fonts(*_words(canvas), canvas.screen_note, *canvas.notes)
        page.add_footnote(" ".join([canvas.screen_note, *canvas.notes, page.fonts.warning]).strip())
        page.add_legend({}, "auto")
        page.fit_plots()
        page.add_point_labels()
        surface: Any = canvas.figure.canvas  # its methods have no types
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


def _axis_labels(figure: Figure, direction: str) -> list[Text]:
    """The labels of the x or the y axes. If all are empty, those at the figure's edge."""
    across = direction == "x"
    every = {
        axes: (axes.xaxis if across else axes.yaxis).label for axes in figure.axes if axes.axison
    }
    return [label for label in every.values() if label.get_text()] or [
        label
        for axes, label in every.items()
        if (cell := axes.get_subplotspec())
        and (cell.is_last_row() if across else cell.is_first_col())
    ]


def _reword(texts: list[Text], wording: Mapping[str, str]) -> list[str]:
    """Put the user's wording in place of the chart's own, and return the chart's own."""
    own = [text.get_text().replace("\n", " ") for text in texts]
    for text, words in zip(texts, own, strict=True):
        text.set_text(wording.get(words, text.get_text()))
    return list(dict.fromkeys(own))


def _ring_marked(canvas: Canvas, look: FigureOptions) -> None:
    """Ring the marked spots, and write the text of the main one beside it."""
    for axes, spots in canvas.spots.items():
        for target in (look.marked, *look.also_marked):
            if target and target in spots.targets:
                at = spots.targets.index(target)
                x, y, ink = spots.x[at], spots.y[at], canvas.palette.ink
                axes.plot(x, y, "o", ms=10, mfc="none", color=ink, zorder=9)
                if target == look.marked:
                    canvas.labels.insert(0, PointLabel(axes, x, y, spots.texts[at], True, ink))


def _on_paper(
    results: Results | None,
    which: Chart,
    look: FigureOptions,
    taken_inches: tuple[float, float] | None = None,
) -> tuple[Page, PrintedFigure]:
    """Draw a chart and lay it out. Returns its page, and all that is printed but the file's data."""
    page = _new_page((look.centimetres[0] / 2.54, look.centimetres[1] / 2.54), _LAYOUT_DPI, LIGHT)
    canvas = page.canvas
    page.choose_fonts(look.title)
    page.add_title(look.title)
    canvas.taken_inches = taken_inches or page.taken_inches
    canvas.black_and_white = look.black_and_white
    which(canvas, results)
    _ring_marked(canvas, look)
    x_labels = _reword(_axis_labels(canvas.figure, "x"), look.x_labels)
    y_labels = _reword(_axis_labels(canvas.figure, "y"), look.y_labels)
    headings = _reword([t for axes in canvas.figure.axes for t in headings_of(axes)], look.headings)
    page.choose_fonts(*_words(canvas), *look.legend_names.values())
    if look.black_and_white:
        to_black_and_white(canvas.figure, [handle for handle, _ in canvas.legend])
        matplotlib.rcParams["text.color"] = "black"
    page.add_legend(look.legend_names, look.legend_place)
    page.fit_plots()
    notes = [note for note in canvas.notes if note not in canvas.caption]
    if unnamed := page.add_point_labels():
        notes.append(f"There is no room for {counted(unnamed, 'label')}.")
    names = list(dict.fromkeys(name for _, name in canvas.legend))
    caption = " ".join([canvas.caption, *notes]).strip()
    return page, PrintedFigure(
        b"", caption, canvas.numbers, [], x_labels, y_labels, names, headings
    )


def _fitted(
    results: Results | None, which: Chart, look: FigureOptions
) -> tuple[Page, PrintedFigure, str]:
    """A chart on paper, with its fault if it has one."""
    page, made = _on_paper(results, which, look)
    if (wrong := fault(page.figure)) and page.taken_inches != page.canvas.taken_inches:
        # Only now is the legend's size known. Told of it, a chart may draw fewer rows.
        page, made = _on_paper(results, which, look, page.taken_inches)
        wrong = fault(page.figure)
    return page, made, wrong


def _too_small(results: Results | None, which: Chart, look: FigureOptions, wrong: str) -> str:
    """A sentence on a figure's fault, with a size that has been tried and has none."""
    width, height = look.centimetres
    problem = f"At {width:g} × {height:g} cm, {wrong}."
    for wider, higher in _LARGER:
        size = width if wider == 1 else math.ceil(width * wider), math.ceil(height * higher)
        if not _fitted(results, which, replace(look, centimetres=size))[2]:
            return f"{problem} It fits at {size[0]:g} × {size[1]:g} cm."
    return f"{problem} Shorten the title and the names, or show fewer things."


def printed(
    results: Results | None,
    which: Chart,
    format: str,
    dpi: int = 300,
    look: FigureOptions | None = None,
) -> PrintedFigure:
    """A chart as a PNG, SVG or PDF file, on white and at a size for a page."""
    buffer, look = io.BytesIO(), look or FigureOptions()
    # Unhinted text has the same width at any resolution and in any format.
    with _styled(LIGHT), matplotlib.rc_context({"text.hinting": "no_hinting"}):
        page, made, wrong = _fitted(results, which, look)
        if len(page.fonts.families) > 1:  # type 42 cannot hold the outlines of many system fonts
            matplotlib.rcParams["pdf.fonttype"] = 3
        page.figure.savefig(buffer, format=format, dpi=dpi)
        notes = [wrong and _too_small(results, which, look, wrong), page.fonts.warning]
    return replace(made, data=buffer.getvalue(), warnings=list(filter(None, notes)))


def save_figure(
    results: Results | None, which: Chart, path: Path, look: FigureOptions | None = None
) -> tuple[list[Path], list[str]]:
    """Write a figure as PNG, SVG or PDF, by the file's extension, with its numbers and its caption.

    Returns the files, and any warnings that the figure is not fit to print.
    """
    format = path.suffix.lower().lstrip(".")
    if format not in ("png", "svg", "pdf"):
        raise ClusterLabError(f"A figure's file name must end in .png, .svg or .pdf: {path.name}")
    made, (numbers, caption) = printed(results, which, format, look=look), files_beside(path)
    writing = path
    try:
        with atomic_write(path, "wb") as file:
            file.write(made.data)
        write_csv([pd.DataFrame(made.numbers, dtype=object)], writing := numbers)
        with atomic_write(writing := caption) as file:
            file.write(made.caption + "\n")
    except OSError as error:
        raise cannot_write(error, writing) from error
    return [path, numbers, caption], made.warnings
