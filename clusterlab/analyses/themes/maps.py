"""A map of passages, labelled by theme."""

import textwrap
import zlib
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import cdist

from clusterlab.analyses.themes.selection import selected_passages, selection_in_words
from clusterlab.analyses.themes.stored import NO_THEME, themes_of
from clusterlab.errors import counted
from clusterlab.jobs.store import Entry
from clusterlab.output.canvas import Canvas, PointLabel, short
from clusterlab.output.palette import theme_colour
from clusterlab.project.cache import cached
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.rows import Row
from clusterlab.text.arrays import Array

_VERSION, _SAMPLE, _PERPLEXITY, _STEPS = 1, 1_600, 20, 350
_LABELLED_SHARE, _LABEL_LETTERS, _TIP_TOKENS = 0.01, 26, 30
_NOTE = "Near passages have like words, and long distances mean nothing."


def layout(results: Results) -> tuple[Array, Array]:
    """The passages that can be placed, in a random order, and the places of the first of them.

    Places are within -1 and 1. They are computed once, and do not depend on the themes.
    """
    points = themes_of(results).points
    order = np.random.default_rng(0).permutation(np.flatnonzero(points.any(axis=1)))
    sample = points[order[:_SAMPLE]]
    name = Entry.of("passage-map", _VERSION, zlib.crc32(sample.tobytes()))
    places = cached(results.folder, name, lambda: _fitted(sample).tolist())
    return order, np.array(places)


def _fitted(points: Array) -> Array:
    from sklearn.manifold import TSNE

    start = np.random.default_rng(0).normal(0, 1e-4, (len(points), 2))
    flat = TSNE(
        perplexity=min(_PERPLEXITY, (len(points) - 1) / 3),
        early_exaggeration=4,
        max_iter=_STEPS,
        init=start,
        angle=0.7,
    ).fit_transform(np.pad(points, ((0, 0), (0, 1))))  # it needs two columns
    low, high = flat.min(axis=0), flat.max(axis=0)
    scaled: Array = ((2 * flat - low - high) / np.maximum(high - low, 1e-9)).astype(float).round(4)
    return scaled


def passage_map(
    canvas: Canvas, results: Results, within: Sequence[str] = (), picked: Sequence[int] = ()
) -> None:
    """A sample of the passages of a selection, laid out so that like passages are near.

    The labels of the `picked` themes are framed. A hotspot's target is the passage's theme and
    its token position.
    """
    count, rows = _draw(canvas, canvas.figure.subplots(), results, within, canvas.inches[0], picked)
    where = f" in {selection_in_words(results, within)}" if within else ""
    canvas.screen_note = f"{count}{where}."
    _describe(canvas, canvas.screen_note, rows)


def side_by_side(canvas: Canvas, results: Results, slices: Sequence[str]) -> None:
    """The maps of several slices in a row, or of four in a square."""
    shape = (2, 2) if len(slices) == 4 else (1, len(slices))
    counts, numbers = [], []
    for place, name in enumerate(slices, 1):
        axes = canvas.figure.add_subplot(*shape, place)
        count, rows = _draw(canvas, axes, results, [name], canvas.inches[0] / shape[1])
        axes.set_title(name, size=9)
        counts.append(f"{name}: {count}.")
        numbers += [{"slice": name} | row for row in rows]
    _describe(canvas, " ".join(counts), numbers)


def _describe(canvas: Canvas, counts: str, numbers: list[Row]) -> None:
    canvas.footnote(_NOTE)
    canvas.describe(
        f"Passages by theme, laid out by t-SNE. {counts} Each point is a passage, and a theme is named "
        "where it is densest, if it has at least 1% of the points. Pale points are from the whole corpus.",
        numbers,
    )


def _draw(
    canvas: Canvas,
    axes: Axes,
    results: Results,
    within: Sequence[str],
    width: float,
    picked: Sequence[int] = (),
) -> tuple[str, list[Row]]:
    """Draw a selection on axes that are `width` inches wide.

    Returns how many passages it shows, in words, and a row for each.
    """
    found, texts = themes_of(results), texts_of(results)
    chosen, (order, known) = selected_passages(results, within), layout(results)
    ranks = np.flatnonzero(chosen[order])[:_SAMPLE]
    shown, further = order[ranks], ranks >= len(known)
    # A passage outside the fitted sample stands beside the one most like it.
    likeness = found.points[shown[further]] @ found.points[order[: len(known)]].T
    ranks[further] = likeness.argmax(axis=1)
    places = known[ranks]
    places[further] += np.random.default_rng(0).normal(0, 0.014, places[further].shape)

    themes, size = found.themes[shown], float(np.clip(2_400 * width / (len(shown) + 1), 5, 30))
    colours = list(map(theme_colour, themes.tolist()))
    axes.scatter(known[:, 0], known[:, 1], size * 0.6, canvas.palette.line, lw=0, alpha=0.6)
    axes.scatter(places[:, 0], places[:, 1], size, colours, lw=0, alpha=0.8)
    axes.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
    axes.axis("off")
    rows: list[Row] = []
    for number, theme, (x, y) in zip(shown.tolist(), themes.tolist(), places, strict=True):
        start, end = found.passages.bounds[number : number + 2].tolist()
        opening = texts.running.line(start, min(end, start + _TIP_TOKENS))
        document = texts.documents[found.passages.documents[number]]["document"]
        text = f"{found.labels[theme]}\n{document}\n{textwrap.fill(opening, 60)}…"
        canvas.spots_in(axes).add(x, y, text, (theme, start))
        rows.append(
            {"document": document, "theme": theme, "label": found.labels[theme], "x": x, "y": y}
        )
    _label(canvas, axes, found.labels, themes, places, width, picked)
    documents = counted(len(np.unique(found.passages.documents[shown])), "document")
    return f"{len(shown):,} of {np.count_nonzero(chosen):,} passages, from {documents}", rows


def _label(
    canvas: Canvas,
    axes: Axes,
    labels: dict[int, str],
    themes: Array,
    places: Array,
    width: float,
    picked: Sequence[int],
) -> None:
    """Write each theme's first words over its densest part: the picked first, then the largest."""
    sizes = np.bincount(themes)
    for theme in sorted(np.unique(themes).tolist(), key=lambda n: (n not in picked, -sizes[n])):
        if theme == NO_THEME or (
            sizes[theme] < _LABELLED_SHARE * len(themes) and theme not in picked
        ):
            continue
        own, parts = places[themes == theme], labels[theme].split(", ")
        centre = own[np.exp(-((cdist(own, own) / 0.15) ** 2)).sum(axis=1).argmax()]
        lines = [short(part, _LABEL_LETTERS) for part in parts[: 2 if width > 6 else 1]]
        frame = theme_colour(theme) if theme in picked else ""
        canvas.labels.append(PointLabel(axes, centre[0], centre[1], "\n".join(lines), True, frame))
