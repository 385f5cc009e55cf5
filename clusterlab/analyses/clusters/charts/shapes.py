"""Pictures of clusters: the map, the tree, and the flow from one clustering to another."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from clusterlab.analyses.clusters.alignment import aligned, shared_table
from clusterlab.analyses.clusters.names import names_of
from clusterlab.analyses.clusters.replies import Pane
from clusterlab.analyses.clusters.stored import clustering_of
from clusterlab.clustering.tree import centrality, cut
from clusterlab.corpus.tagsets import PROPN
from clusterlab.embeddings.models import label
from clusterlab.output.canvas import Canvas, short
from clusterlab.output.grids import shown
from clusterlab.output.palette import GREY, cluster_colour
from clusterlab.output.pictures import Spots
from clusterlab.project.results import Results
from clusterlab.text.arrays import Array, load_array


def word_map(canvas: Canvas, results: Results, panes: Sequence[Pane], index: int, k: int) -> None:
    """One pane's words on their first two principal components. All panes share the axes."""
    every = aligned(results, panes, k)
    own, axes = every[index], canvas.figure.subplots()
    cuts, (x, y) = own.clustering.cuts, own.map.T
    colours = to_rgba_array([cluster_colour(partner) for partner in own.partners])[own.labels]
    size = float(np.clip(6000 / len(x), 1.5, 16))
    for chosen, marker in ((cuts.kinds != PROPN, "o"), (cuts.kinds == PROPN, "^")):
        axes.scatter(x[chosen], y[chosen], size, colours[chosen], marker=marker, lw=0, alpha=0.85)
    everything = np.concatenate([one.map for one in every])
    low, high = everything.min(axis=0), everything.max(axis=0)
    margin = 0.05 * (high - low) + 1e-9
    low, high = low - margin, high + margin
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=canvas.theme.line)
    share = own.clustering.row["map_share"]
    axes.set_xlabel(f"▲ name  ● adjective  ·  shows {share:.0%} of the variance", size=7)
    canvas.spots[axes] = Spots(
        x.tolist(), y.tolist(), list(map(results.written, cuts.words)), list(cuts.words)
    )


def dendrogram(canvas: Canvas, results: Results, slice: str, model: str, k: int) -> None:
    """The top of Ward's tree. Each leaf is a branch, named by its most central words."""
    clustering = clustering_of(results, slice, model)
    warnings = clustering.measures(k)["warnings"]
    merges, words = load_array(clustering.tree, "merges"), clustering.cuts.words
    number, labels = len(words), clustering.cuts.labels(k)
    leaves = min(number, max(k + 1, int(canvas.inches[1] / 0.19) - 3))
    branches = cut(merges, leaves)
    order = np.argsort(-centrality(clustering.points, branches))
    axes = canvas.figure.subplots()
    ticks: list[tuple[str, str]] = []

    def draw(node: int) -> tuple[float, float, int]:
        """The height and the place of a node, and the cluster of one of its words."""
        if node < 2 * number - leaves:
            while node >= number:
                node = int(merges[node - number, 0])
            members = order[branches[order] == branches[node]]
            text = f"{short(', '.join(results.written(words[i]) for i in members[:3]), 30)} ({len(members):,})"
            ticks.append((text, cluster_colour(labels[node])))
            return 0.0, len(ticks) - 1, int(labels[node])
        (x1, y1, cluster), (x2, y2, other) = (draw(int(c)) for c in merges[node - number, :2])
        height, inside = float(merges[node - number, 2]), node < 2 * number - k
        joint = cluster_colour(cluster) if inside else GREY
        for x, y, own in ((x1, y1, cluster), (x2, y2, other)):
            axes.plot([x, height], [y, y], color=cluster_colour(own) if own >= 0 else GREY)
        axes.plot([height, height], [y1, y2], color=joint)
        return height, (y1 + y2) / 2, cluster if inside else -1

    draw(2 * number - 2)
    axes.axvline(
        merges[number - k - 1 : number - k + 1, 2].mean(), color=canvas.theme.faint, ls="--", lw=0.8
    )
    axes.set_yticks(range(len(ticks)), [text for text, _ in ticks], size=7.5)
    axes.scatter(
        [0] * len(ticks), range(len(ticks)), 22, [c for _, c in ticks], clip_on=False, zorder=3
    )
    axes.set(xlim=(0, None), ylim=(len(ticks) - 0.5, -0.5), xlabel="Ward distance")
    axes.tick_params(axis="y", length=0, pad=6)
    axes.spines["left"].set_visible(False)
    canvas.footnote(f"{slice}, {label(model)}, cut at k = {k}.", shown("warnings", warnings))


def flow(
    canvas: Canvas, results: Results, panes: Sequence[Pane], pair: Sequence[int], k: int
) -> None:
    """How the shared words pass from one pane's clusters to another's."""
    every = aligned(results, panes, k)
    sides = [every[index] for index in pair]
    table = shared_table(sides[0].clustering, sides[1].clustering, k)
    if not table.any():
        return canvas.nothing("These two have no clustered word in common.")
    axes, gap = canvas.figure.subplots(), 0.3 * table.sum() / k
    orders = [sorted(range(k), key=lambda n: (s.partners[n] is None, s.partners[n])) for s in sides]
    tops: list[dict[int, float]] = [{}, {}]
    for place, (side, order) in enumerate(zip(sides, orders, strict=True)):
        sizes, y = table.sum(axis=1 - place), 0.0
        names = names_of(results, side.clustering, k)
        for number in order:
            tops[place][number] = y
            colour = cluster_colour(side.partners[number])
            axes.bar(place + 0.03 * place - 0.015, sizes[number], 0.03, y, color=colour)
            members = np.flatnonzero(side.labels == number)
            name = (
                names.get(number) or results.written(side.clustering.cuts.words[members[0]]) + ", …"
            )
            text = f"{number + 1} {short(name, 16)} ({sizes[number]:,} of {len(members):,})"
            at = -0.05 + 1.1 * place, y + sizes[number] / 2
            axes.text(*at, text, ha=("right", "left")[place], va="center", size=8)
            y += sizes[number] + gap
    _bands(canvas, axes, table, orders, tops, sides[0].partners)
    axes.set(xlim=(-0.04, 1.04), ylim=(table.sum() + (k - 0.5) * gap, -gap / 2), yticks=[])
    flags = [side.clustering.measures(k)["warnings"] for side in sides]
    titles = [f"{short(panes[i][0])}\n{short(label(panes[i][1]))}" for i in pair]
    axes.set_xticks([0, 1], [("⚠ " if f else "") + t for f, t in zip(flags, titles, strict=True)])
    axes.tick_params(labeltop=True, labelbottom=False, length=0)
    axes.spines[:].set_visible(False)
    canvas.footnote(
        f"The {table.sum():,} words that both cluster. In brackets: shared of all words."
    )
    return None


def _bands(
    canvas: Canvas,
    axes: Axes,
    table: Array,
    orders: list[list[int]],
    tops: list[dict[int, float]],
    partners: list[int | None],
) -> None:
    x = np.linspace(0, 1, 41)
    ease, spots = x * x * (3 - 2 * x), canvas.spots_in(axes)
    for a in orders[0]:
        for b in orders[1]:
            if size := int(table[a, b]):
                y = tops[0][a] + (tops[1][b] - tops[0][a]) * ease
                axes.fill_between(
                    x, y, y + size, color=cluster_colour(partners[a]), alpha=0.45, lw=0
                )
                for at in range(2, 41, 4):
                    text = f"{size:,} words from cluster {a + 1} to cluster {b + 1}"
                    spots.add(x[at], y[at] + size / 2, text, (a + 1, b + 1))
                    spots.sizes.append((0.1, size))
                tops[0][a] += size
                tops[1][b] += size
