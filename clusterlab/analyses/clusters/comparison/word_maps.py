"""The panes' maps of words, as one figure."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import cdist

from clusterlab.analyses.clusters.captions import documents_in
from clusterlab.analyses.clusters.comparison.layouts import layout
from clusterlab.analyses.clusters.comparison.queries import comparison
from clusterlab.analyses.clusters.comparison.replies import LETTERS, MAP_NOTE, Card, Layout
from clusterlab.analyses.clusters.replies import Pane
from clusterlab.embeddings.models import label
from clusterlab.errors import counted
from clusterlab.output.canvas import Canvas, PointLabel
from clusterlab.output.grids import shown
from clusterlab.project.results import Results
from clusterlab.rows import Row

_WORDS_A_SQUARE_INCH, _MOST_WORDS, _TYPICAL = 8, 200, 60


def maps(
    canvas: Canvas,
    results: Results,
    panes: Sequence[Pane],
    limits: Sequence[float] = (-1.12, 1.12, 1.12, -1.12),
    marked: str = "",
    ringed: Sequence[str] = (),
) -> None:
    """Draw each pane's words in their clusters' colours, within `limits`: left, right, bottom, top.

    The `marked` word is named first, and the `ringed` words have rings.
    """
    left, right, bottom, top = limits
    columns, rows = ((len(panes) + 1) // 2, 2) if len(panes) > 3 else (len(panes), 1)
    square_inches = canvas.inches[0] * canvas.inches[1] / len(panes)
    numbers: list[Row] = []
    every = comparison(results, panes, LETTERS)
    for place, ((slice, model), contents) in enumerate(zip(panes, every, strict=True), 1):
        axes, whole = (
            canvas.figure.add_subplot(rows, columns, place),
            layout(results, (slice, model)),
        )
        places = {w: at for w, at in whole.items() if left < at[0] < right and top < at[1] < bottom}
        size = float(np.clip(300 * square_inches / (len(places) + 1), 2, 20))
        if marked in places:
            x, y = places[marked]
            axes.plot(x, y, "o", ms=7, mfc="none", color=canvas.palette.ink, zorder=5)
            text = results.written(marked)
            canvas.labels.append(PointLabel(axes, x, y, text, True, canvas.palette.ink))
        for card in contents.cards:
            if own := [word for word in card.words if word in places]:
                _cluster(canvas, axes, card, own, places, size)
            numbers += [
                {"slice": slice, "model": model, "word": word, "cluster": card.number}
                | {"label": card.title, "x": places[word][0], "y": -places[word][1]}
                for word in own
            ]
        if rings := [places[word] for word in ringed if word in places]:
            xs, ys = np.transpose(rings)
            axes.scatter(xs, ys, size + 20, "none", edgecolors=canvas.palette.ink, linewidths=0.5)
        most = min(_MOST_WORDS, int(_WORDS_A_SQUARE_INCH * square_inches))
        named = [word for word in contents.by_count if word in places and word != marked][:most]
        canvas.name_points(axes, [(places[w][0], places[w][1], results.written(w)) for w in named])
        warnings = shown("warnings", contents.measures.get("warnings", ""))
        title = f"{slice}, {label(model)}"
        axes.set_title("⚠ " * bool(warnings) + title, size=9)
        axes.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color=canvas.palette.line)
        canvas.footnote(
            f"{title}: {len(places):,} of {counted(len(contents.by_count), 'clustered word')}, from "
            f"{documents_in(results, [slice])}.",
            warnings and f"⚠ {warnings.rstrip('.')}.",
        )
    canvas.footnote(MAP_NOTE, "Ringed words were picked by hand." * bool(ringed))
    canvas.describe(
        "Maps of words by their vectors. Each point is a word, and each frame names a cluster. "
        "The commonest words are named where there is room.",
        numbers,
    )


def _cluster(
    canvas: Canvas, axes: Axes, card: Card, words: list[str], places: Layout, size: float
) -> None:
    """Draw a cluster's words, and name it amid the most telling of them."""
    points = np.array([places[word] for word in words])
    axes.scatter(points[:, 0], points[:, 1], size, card.colour, linewidths=0, alpha=0.6)
    typical = points[:_TYPICAL]
    x, y = typical[cdist(typical, typical, "cityblock").sum(axis=1).argmin()]
    title = card.title if axes.bbox.width > 3 * canvas.figure.dpi else card.title.split(", ")[0]
    canvas.labels.append(PointLabel(axes, x, y, f"{card.number} {title}", True, card.colour))
