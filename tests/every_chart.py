"""Every chart of the program, and what the renderer is told to write when one is printed."""

from contextlib import contextmanager
from itertools import combinations
from unittest import mock

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from clusterlab.analyses.associations import charts as associations
from clusterlab.analyses.attribution import charts as attribution
from clusterlab.analyses.clusters import charts as clusters
from clusterlab.analyses.clusters.comparison import charts as comparison
from clusterlab.analyses.clusters.comparison import word_maps
from clusterlab.analyses.events import charts as events
from clusterlab.analyses.themes import charts as themes
from clusterlab.analyses.themes import maps
from clusterlab.analyses.usage import charts as usage
from clusterlab.analyses.usage import keyword_chart
from clusterlab.analyses.usage.replies import Search
from clusterlab.corpus.slicing import SliceSize
from clusterlab.output.pictures import chart
from clusterlab.output.sizes import corpus_sizes

LONG_TITLE = (
    "How the Eastern and Western blocs spoke of disarmament in the General Assembly, 1950-1989"
)


def of_themes(results):
    slices = results.tagged
    return [
        chart(themes.shares),
        chart(themes.shares, [1, 2], "year"),
        chart(themes.shares, [1], "document"),
        chart(maps.passage_map, (), [1]),
        chart(maps.side_by_side, slices[:2]),
        chart(corpus_sizes, [SliceSize(f"{y}s", 10, y, y > 1800) for y in range(1790, 2030, 10)]),
    ]


def of_usage(*queries):
    searches = [Search(query) for query in queries]
    return [
        chart(usage.frequency, searches, "year"),
        chart(usage.frequency, searches, "document"),
        chart(usage.frequency, searches[:1], "all", "slice"),
    ]


def of_keywords(a, b, within):
    return [chart(keyword_chart.keywords, a, b), chart(keyword_chart.keywords, a, b, within)]


def of_clusters(results):
    (first, second, *_), model = results.finished, results.models[0]
    panes = [(first, model), (second, model)]
    return [
        *map(chart, (clusters.by_slice, clusters.by_size, clusters.cluster_sizes)),
        chart(clusters.between_models),
        chart(clusters.between_slices, model, "jaccard"),
        chart(clusters.by_k, first),
        chart(clusters.dendrogram, first, model, results.settings.k),
        chart(comparison.flow, panes),
        chart(word_maps.maps, panes),
    ]


def of_associations(results, pair, words):
    where = pair, results.finished[0], results.models[0]
    return [
        chart(associations.closeness, *where),
        chart(associations.categories, *where),
        chart(associations.category_words, *where),
        chart(associations.spread, pair),
        chart(associations.bias_trend, pair, words),
    ]


def of_events(document):
    return [
        chart(events.forest, "all"),
        chart(events.forest, "all", "after"),
        chart(events.leaning, "all"),
        chart(events.timeline, document),
    ]


def of_attribution():
    drawn = attribution.fold_scores, attribution.learning_curves, attribution.ranking_overlap
    return list(map(chart, drawn))


@contextmanager
def lines_written():
    """Collect each line of text that reaches a PNG, as (text, points, outline, page's size).

    Text with a halo is drawn as a path, so the halos are left off.
    """
    lines, draw, clear = [], RendererAgg.draw_text, RendererAgg.clear

    def begin(self):
        lines.clear()
        clear(self)

    def record(self, gc, x, y, text, font, angle, *more, **named):
        width, height, descent = self.get_text_width_height_descent(text, font, False)
        box = Affine2D().scale(width, height).translate(0, -descent).rotate_deg(angle)
        outline = Path.unit_rectangle().transformed(box.translate(x, self.height - y))
        lines.append((text, font.get_size_in_points(), outline, (self.width, self.height)))
        return draw(self, gc, x, y, text, font, angle, *more, **named)

    with (
        mock.patch.object(RendererAgg, "clear", begin),
        mock.patch.object(RendererAgg, "draw_text", record),
        mock.patch("matplotlib.text.Text.get_path_effects", lambda _: []),
    ):
        yield lines


def faults(lines):
    """The lines that are under 7 points, off the page, or on one another."""
    lines = [line for line in lines if line[0].strip()]
    found = [("small", text) for text, points, _, _ in lines if points < 7]
    for text, _, outline, size in lines:
        if outline.vertices.min() < -1 or np.any(outline.vertices > np.add(size, 1)):
            found.append(("cut off", text))
    pairs = combinations(lines, 2)
    return found + [("overlap", a[0], b[0]) for a, b in pairs if a[2].intersects_path(b[2])]
