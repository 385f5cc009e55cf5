"""The picture of Ward's tree."""

import numpy as np

from clusterlab.analyses.clusters.captions import documents_in
from clusterlab.analyses.clusters.stored import clustering_of
from clusterlab.clustering.labels import characteristic_order, label_of
from clusterlab.clustering.tree import centrality, cut
from clusterlab.embeddings.models import label
from clusterlab.output.canvas import Canvas
from clusterlab.output.grids import shown
from clusterlab.output.palette import GREY, cluster_colour
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.text.arrays import load_array


def dendrogram(canvas: Canvas, results: Results, slice: str, model: str, k: int) -> None:
    """Draw the top of Ward's tree, cut at k. A leaf is a branch, named by its typical words."""
    clustering = clustering_of(results, slice, model)
    warnings = clustering.measures(k)["warnings"]
    merges, words = load_array(clustering.tree, "merges"), clustering.cuts.words
    number, labels = len(words), clustering.cuts.labels(k)
    leaves = min(number, max(k + 1, int(canvas.inches[1] / 0.19) - 3))
    branches = cut(merges, leaves)
    central = centrality(clustering.points, branches)
    axes = canvas.figure.subplots()
    ticks: list[tuple[str, str]] = []
    numbers: list[Row] = []

    def draw(node: int) -> tuple[float, float, int, int]:
        """Draw a node's subtree, and return its x, y, cluster (-1 above the cut) and row."""
        if node < 2 * number - leaves:
            while node >= number:
                node = int(merges[node - number, 0])
            members = np.flatnonzero(branches == branches[node])
            named, typical = (
                [words[n] for n in members],
                central[members] >= np.median(central[members]),
            )
            order = characteristic_order(named, clustering.counts[members], typical)
            text = f"{label_of([named[n] for n in order[: 3 if canvas.inches[0] > 5 else 2]], results.written)} ({len(members):,})"
            ticks.append((text, cluster_colour(labels[node])))
            numbers.append(
                {
                    "branch": len(numbers) + 1,
                    "label": text,
                    "words": len(members),
                    "cluster": int(labels[node]) + 1,
                }
            )
            return 0.0, len(ticks) - 1, int(labels[node]), len(numbers)
        (x1, y1, cluster, a), (x2, y2, other, b) = (draw(int(c)) for c in merges[node - number, :2])
        height, inside = float(merges[node - number, 2]), node < 2 * number - k
        joint = cluster_colour(cluster) if inside else GREY
        for x, y, own in ((x1, y1, cluster), (x2, y2, other)):
            axes.plot([x, height], [y, y], color=cluster_colour(own) if own >= 0 else GREY)
        axes.plot([height, height], [y1, y2], color=joint)
        numbers.append(
            {"branch": len(numbers) + 1, "joins": f"{a} and {b}", "ward_distance": height}
        )
        return height, (y1 + y2) / 2, cluster if inside else -1, len(numbers)

    draw(2 * number - 2)
    axes.axvline(
        merges[number - k - 1 : number - k + 1, 2].mean(),
        color=canvas.palette.faint,
        ls="--",
        lw=0.8,
    )
    axes.set_yticks(range(len(ticks)), [text for text, _ in ticks], size=7.5)
    axes.scatter(
        [0] * len(ticks), range(len(ticks)), 22, [c for _, c in ticks], clip_on=False, zorder=3
    )
    axes.set(xlim=(0, None), ylim=(len(ticks) - 0.5, -0.5), xlabel="Ward distance")
    axes.tick_params(axis="y", length=0, pad=6)
    axes.spines["left"].set_visible(False)
    canvas.footnote(f"{slice}, {label(model)}, cut at k = {k}.", shown("warnings", warnings))
    canvas.describe(
        f"The top of Ward's tree of {number:,} words, from {documents_in(results, [slice])}. Each "
        "branch has its typical words and its number of words. The dashed line is the cut, and "
        "branches with the same dot are one cluster.",
        numbers,
    )
