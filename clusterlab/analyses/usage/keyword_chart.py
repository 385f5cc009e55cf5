"""The keywords of two selections, as bars that can be printed in black and white."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from clusterlab.analyses.usage.comparison import Comparison, Conditions, Kind
from clusterlab.analyses.usage.highlights import (
    adjustment,
    kind_title,
    listed_words,
    selection_rule,
)
from clusterlab.analyses.usage.sides import compared
from clusterlab.output.canvas import Canvas, short
from clusterlab.output.grids import Grid
from clusterlab.project.results import Results
from clusterlab.rows import Row

_ROW_INCHES, _MARGIN_INCHES, _MOST_PER_SIDE = 0.145, 0.95, 20


def keywords(
    canvas: Canvas,
    results: Results,
    a: Conditions,
    b: Conditions,
    within: Sequence[str] = (),
    kind: Kind = "",
) -> None:
    """Draw how many times as frequent each side's strongest keywords are: as many as there is room for.

    A bar's hotspot stands for its side, `a` or `b`, and its word.
    """
    text = compared(results, a, b, within)
    comparison, written = text.comparison, results.written
    lists = [listed_words(results, text, "a", kind), listed_words(results, text, "b", kind)]
    if not any(lists):
        return canvas.nothing("No such word is commoner on one side by more than chance.")
    room = min(2 * _MOST_PER_SIDE, max(2, int((canvas.inches[1] - _MARGIN_INCHES) / _ROW_INCHES)))
    first = min(len(lists[0]), _MOST_PER_SIDE, max(room // 2, room - len(lists[1])))
    numbers = first, min(len(lists[1]), _MOST_PER_SIDE, room - first)

    axes, spots, rows, key = canvas.figure.subplots(), [], list[Row](), []
    for which, side, grid, number in zip(
        "ab", (comparison.a, comparison.b), lists, numbers, strict=True
    ):
        own = [grid.row(n) for n in range(number)]
        places = range(len(rows), len(rows) + number)
        fill, ink = (
            canvas.palette.faint if which == "a" else canvas.palette.paper,
            canvas.palette.ink,
        )
        axes.barh(places, [_length(row) for row in own], 0.68, color=fill, edgecolor=ink, lw=0.6)
        # A side without keywords has no bar that the legend could copy.
        name = f"{short(side.name, 20)} ({side.size})"
        key.append(Patch(facecolor=fill, edgecolor=ink, linewidth=0.6, label=name))
        spots += [which] * number
        rows += [
            {"commoner_in": side.name, "word": row["word"]}
            | {name: value for name, value in row.items() if name != f"documents_{which}"}
            | dict(grid.constants)
            for row in own
        ]
    words = [written(row["word"]) for row in rows]
    for place, (which, word, row) in enumerate(zip(spots, words, rows, strict=True)):
        about = (
            f"{word}: {row['count_a']:,} times in {comparison.a.name}, "
            f"{row['count_b']:,} in {comparison.b.name}"
        )
        length = _length(row)
        canvas.spots_in(axes).add(length / 2, place, about, (which, row["word"]))
        canvas.spots_in(axes).sizes.append((length, 1))
    axes.set_yticks(range(len(rows)), [short(word, 22) for word in words])
    axes.set_ylim(max(len(rows), room // 2) - 0.4, -0.6)
    _label_axes(canvas, axes, rows, comparison)
    canvas.key(key)
    canvas.screen_note = "Half an occurrence is added to each side, so no ratio is infinite."
    return canvas.describe(
        f"{_caption(comparison, kind, lists, numbers)} {text.warning}".strip(), rows
    )


def _length(row: Row) -> float:
    """The length of a keyword's bar, in doublings."""
    return math.log2(row["times_as_frequent"])


def _label_axes(canvas: Canvas, axes: Axes, rows: list[Row], comparison: Comparison) -> None:
    """Mark the ratios below the bars, and write both sides' rates to their right."""
    longest = max(_length(row) for row in rows)
    step = max(1, math.ceil(longest / max(2, canvas.inches[0] * 1.2)))
    doublings = range(0, math.ceil(longest) + 1, step)
    axes.set_xticks(doublings, [f"{2**n:,}" for n in doublings])
    axes.set_xlim(0, max(1, longest * 1.03))
    axes.set_xlabel("Times as frequent")
    axes.grid(axis="x")
    axes.tick_params(axis="y", length=0)
    column = "adjusted_per_million" if comparison.within else "per_million"
    rates = axes.secondary_yaxis("right")
    rates.set_yticks(
        range(len(rows)),
        [" : ".join(_rounded(row[f"{column}_{side}"]) for side in "ab") for row in rows],
    )
    rates.tick_params(length=0)
    rates.spines["right"].set_visible(False)
    sides = " : ".join(short(side.name, 16) for side in (comparison.a, comparison.b))
    rates.set_ylabel(f"Per million words{', adjusted' * bool(comparison.within)}\n{sides}", size=8)


def _rounded(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 10 or not rate else f"{rate:.2g}"


def _how_many(shown: int, found: int) -> str:
    if shown < found:
        return f"the {shown} strongest of {found:,}"
    return {0: "none", 1: "the only one", 2: "both"}.get(found, f"all {found}")


def _caption(comparison: Comparison, kind: Kind, lists: list[Grid], numbers: Sequence[int]) -> str:
    shown = " and ".join(
        f"{_how_many(number, len(grid))} for {side.name}"
        for side, grid, number in zip((comparison.a, comparison.b), lists, numbers, strict=True)
    )
    return " ".join(
        [
            f"Keywords among the {kind_title(kind)}: {shown}.",
            comparison.description,
            "A bar is the ratio of the word's rate to that on the other side, on a logarithmic "
            "scale, with half an occurrence added to each. The rates stand at the right.",
            selection_rule(max(lists, key=len)),
            adjustment(comparison),
        ]
    ).strip()
