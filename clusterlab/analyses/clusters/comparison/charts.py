"""The flow of words from pane to pane."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from clusterlab.analyses.clusters.captions import documents_in
from clusterlab.analyses.clusters.comparison.groupings import Grouping, side_by_side
from clusterlab.analyses.clusters.replies import Pane
from clusterlab.embeddings.models import label
from clusterlab.output.canvas import Canvas
from clusterlab.output.palette import cluster_colour
from clusterlab.project.results import Results

_BAR, _STUB = 0.015, 0.07


def _title(pane: Pane) -> str:
    return f"{pane[0]}, {label(pane[1])}"


def _name(grouping: Grouping, number: int | None) -> str:
    return "" if number is None else f"{number + 1} {grouping.titles[number]}"


def _moves(pair: tuple[Grouping, Grouping]) -> Counter[tuple[int | None, int | None]]:
    """How many words go from each group to each. None is for a side that lacks the word."""
    before, after = (dict(zip(one.words, one.labels.tolist(), strict=True)) for one in pair)
    return Counter((before.get(word), after.get(word)) for word in before | after)


def flow(canvas: Canvas, results: Results, panes: Sequence[Pane]) -> None:
    """How words pass from each pane's groups to the next one's, and how many arrive and leave."""
    every, axes = side_by_side(results, panes), canvas.figure.subplots()
    ranks = {every[0].colours[number]: n for n, number in enumerate(every[0].members)}
    orders = [
        sorted(one.members, key=lambda n: ranks.get(one.colours[n], len(ranks))) for one in every
    ]
    letters = int(15 * canvas.inches[0] / (len(every) - 0.5) * (0.7 if len(every) == 2 else 0.62))
    tops: list[dict[int, float]] = []
    # The unit of height is an inch, so that each label has its room whatever the sizes are.
    parts = 2 if letters < 32 else None
    texts = [
        {
            n: textwrap.fill(", ".join(_name(one, n).split(", ")[:parts]), max(12, letters))
            for n in one.members
        }
        for one in every
    ]
    gaps = [{n: 0.05 + 0.125 * (1 + text.count("\n")) for n, text in own.items()} for own in texts]
    room = max(0.8, canvas.inches[1] - 0.9 - max(sum(own.values()) for own in gaps))
    scale = room / max(len(one.words) for one in every)
    for x, (one, order) in enumerate(zip(every, orders, strict=True)):
        y, side = 0.0, "left" if x == 0 else "right" if x == len(every) - 1 else "center"
        tops.append({})
        for number in order:
            tops[x][number] = y = y + gaps[x][number]
            height = scale * len(one.members[number])
            axes.bar(x, height, 2 * _BAR, y, color=cluster_colour(one.colours[number]), zorder=3)
            axes.text(x, y - 0.015, texts[x][number], ha=side, va="bottom", size=7.5, zorder=4)
            y += height
    canvas.describe(
        f"How words pass between the clusters of {' and '.join(map(_title, panes))}, from "
        f"{documents_in(results, (pane[0] for pane in panes))}. Each bar is a cluster, and its "
        "height is its number of words.",
        (
            {"from": _title(panes[x]), "from_cluster": _name(pair[0], a)}
            | {"to": _title(panes[x + 1]), "to_cluster": _name(pair[1], b), "words": words}
            for x, pair in enumerate(pairwise(every))
            for (a, b), words in _moves(pair).most_common()
        ),
    )
    for x, pair in enumerate(pairwise(every)):
        _bands(
            canvas, axes, x, pair, orders[x : x + 2], [dict(own) for own in tops[x : x + 2]], scale
        )
    flags = ["⚠ " if one.measures.get("warnings") else "" for one in every]
    axes.set_xticks(
        range(len(every)),
        [f + _title(p).replace(", ", "\n") for f, p in zip(flags, panes, strict=True)],
    )
    axes.set(xlim=(-0.04, len(every) - 0.96), yticks=[])
    axes.invert_yaxis()
    axes.set_ylim(top=0)
    axes.tick_params(labeltop=True, labelbottom=False, length=0)
    axes.spines[:].set_visible(False)
    canvas.footnote(
        "Bands are words that both sides have. A hatched stub is words that leave (to the right of a bar) or arrive (to its left)."
    )


def _bands(
    canvas: Canvas,
    axes: Axes,
    step: int,
    pair: tuple[Grouping, Grouping],
    orders: list[list[int]],
    tops: list[dict[int, float]],
    scale: float,
) -> None:
    sizes = _moves(pair)
    x, spots = np.linspace(0, 1, 41), canvas.spots_in(axes)
    for a in orders[0]:
        for b in orders[1]:
            if size := scale * sizes[a, b]:
                y = tops[0][a] + (tops[1][b] - tops[0][a]) * x * x * (3 - 2 * x)
                colour = cluster_colour(pair[0].colours[a])
                axes.fill_between(step + x, y, y + size, color=colour, alpha=0.35, lw=0)
                for at in range(2, 41, 4):
                    text = (
                        f"{sizes[a, b]:,} words from “{pair[0].titles[a]}” to “{pair[1].titles[b]}”"
                    )
                    spots.add(step + x[at], y[at] + size / 2, text, (step, a + 1, b + 1))
                    spots.sizes.append((0.1, size))
                tops[0][a] += size
                tops[1][b] += size
    for side, middle, verb in (
        (0, step + _STUB / 2, "leave"),
        (1, step + 1 - _STUB / 2, "arrive in"),
    ):
        for n, top in tops[side].items():
            if number := sizes[(None, n) if side else (n, None)]:
                colour = cluster_colour(pair[side].colours[n])
                axes.bar(
                    middle,
                    scale * number,
                    _STUB,
                    top,
                    fill=False,
                    hatch="//////",
                    ec=colour,
                    lw=0.3,
                )
                target = (step, None, n + 1) if side else (step, n + 1, None)
                spots.add(
                    middle,
                    top + scale * number / 2,
                    f"{number:,} words {verb} “{pair[side].titles[n]}”",
                    target,
                )
                spots.sizes.append((_STUB, scale * number))
