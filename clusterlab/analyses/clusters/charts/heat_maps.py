"""Agreement between models, and between slices."""

from collections.abc import Callable

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from clusterlab.analyses.clusters.captions import documents_in
from clusterlab.analyses.clusters.columns import AGREEMENTS
from clusterlab.analyses.clusters.stored import rows_of
from clusterlab.analyses.clusters.tables import mean_agreements
from clusterlab.embeddings.models import label
from clusterlab.output.canvas import Canvas, short
from clusterlab.output.grids import shown
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.statistics.health import left_out_note, sound_rows

Cells = dict[tuple[str, str], Row]


def between_models(
    canvas: Canvas, results: Results, column: str = "jaccard", slice: str | None = None
) -> None:
    """Draw a heat map of the agreement of each pair of models, in one slice or on average."""
    rows = [row for row in mean_agreements(results, slice) if row["slices"]]
    runs = rows_of(results, "runs", only=slice)
    left_out = left_out_note(runs)
    if not rows:
        needs = "Agreement needs sound results of two models, or repeats of one."
        return canvas.nothing(f"{needs} {left_out}".strip())
    flagged = {row["model"] for row in runs if row["warnings"]}
    names = {m: ("⚠ " if m in flagged else "") + short(label(m)) for m in results.models}
    cells = {(row["model_a"], row["model_b"]): row for row in rows}
    axes = _heat_map(canvas, results, names, cells, column, lambda a, b: ((slice, a), (slice, b)))
    canvas.describe(
        f"Agreement between the clusters of each pair of models ({AGREEMENTS[column][0]}), from "
        f"{documents_in(results, (row['slice'] for row in sound_rows(runs)))}. Darker is more alike.",
        _numbers("model", cells, column),
    )
    axes.set_xticks(
        range(len(names)), [short(label(m)).replace(" ", "\n", 1) for m in names], size=7.5
    )
    canvas.footnote(
        f"{short(slice) if slice else 'Mean over slices'}.",
        left_out,
        _chance_note(axes),
        "Diagonal: the model and itself under other seeds." if results.settings.repeats > 1 else "",
        "⚠ marks a model with warnings." if flagged else "",
    )
    if results.settings.repeats == 1:
        canvas.screen_note = "With repeats, the diagonal shows each model's agreement with itself."
    return None


def between_slices(canvas: Canvas, results: Results, model: str, column: str = "ari") -> None:
    """Draw a heat map of the agreement of one model's clusters in each pair of slices."""
    runs = [row for row in rows_of(results, "runs") if row["model"] == model]
    pairs, left_out = sound_rows(rows_of(results, "slice_jaccard")), left_out_note(runs)
    rows = [row for row in pairs if row["model"] == model and column in row]
    if not rows:
        needs = "This needs sound results in two slices that share enough words."
        return canvas.nothing(f"{needs} {left_out}".strip())
    cells: Cells = {(row["slice_a"], row["slice_b"]): row for row in rows}
    for row in sound_rows(rows_of(results, "stability")):
        if row["model"] == model and row["self_jaccard"] is not None:
            own = {name: row[f"self_{name}"] for name in AGREEMENTS}
            cells[row["slice"], row["slice"]] = own | {"warnings": row["warnings"]}
    flagged = {row["slice"] for row in runs if row["warnings"]}
    names = {name: ("⚠ " if name in flagged else "") + short(name) for name in results.finished}
    axes = _heat_map(canvas, results, names, cells, column, lambda a, b: ((a, model), (b, model)))
    canvas.describe(
        f"Agreement between the clusters of each pair of slices ({AGREEMENTS[column][0]}), from "
        f"{documents_in(results, (name for pair in cells for name in pair))}. Darker is more alike.",
        _numbers("slice", cells, column),
    )
    canvas.slice_axis(axes, results.finished)
    axes.set_xlim(-0.5, len(names) - 0.5)
    canvas.footnote(
        f"{label(model)}, on the words that two slices share.",
        left_out,
        _chance_note(axes),
        "Diagonal: the slice and itself under other seeds." if results.settings.repeats > 1 else "",
        "⚠ marks a slice with warnings." if flagged else "",
    )
    return None


def _numbers(compared: str, cells: Cells, column: str) -> list[Row]:
    """A row for each cell, with the two things that are `compared` in it."""
    columns = [column, "jaccard_chance"] if column == "jaccard" else [column]
    return [
        {f"{compared}_a": a, f"{compared}_b": b} | {name: row[name] for name in columns}
        for (a, b), row in cells.items()
    ]


def _heat_map(
    canvas: Canvas,
    results: Results,
    names: dict[str, str],
    cells: Cells,
    column: str,
    target: Callable[[str, str], object],
) -> Axes:
    """Draw the cells' values in `column` as a symmetric heat map, and return its axes.

    `names` gives the label of each row, and `target` what a click on a cell stands for.
    """
    axes, order = canvas.figure.subplots(), list(names)
    top = 1 / results.settings.k if column == "jaccard_all_pairs" else 1
    values = np.full((len(order), len(order)), np.nan)
    beside = 0.9 + 0.065 * max(map(len, names.values()))  # the names and the colour bar
    width, height = (canvas.inches[0] - beside) / len(order), (canvas.inches[1] - 1) / len(order)
    spots = canvas.spots_in(axes)
    for i, a in enumerate(order):
        for j, b in enumerate(order):
            if row := cells.get((a, b)) or cells.get((b, a)):
                values[i, j] = row[column]
                text = f"{row[column]:.{3 if top < 1 else 2}f}"
                chance = f" ({row['jaccard_chance']:.2f})" if column == "jaccard" else ""
                if width > (0.34 if top < 1 else 0.28) and height > 0.13:
                    stacked = height > 0.26 and width > 0.35
                    fitted = chance.replace(" ", "\n") if stacked else chance * (width > 0.66)
                    ink = "white" if row[column] > 0.6 * top else "black"
                    size = 8 if width > 0.45 and height > 0.3 else 7
                    axes.text(j, i, text + fitted, ha="center", va="center", color=ink, size=size)
                spots.add(
                    j, i, _tooltip(label(a), label(b), column, text + chance, row), target(a, b)
                )
                spots.sizes.append((1, 1))
    colours = colormaps["Blues"].with_extremes(bad=canvas.palette.line)
    image = axes.imshow(values, cmap=colours, vmin=0, vmax=top, aspect="auto")
    bar = canvas.figure.colorbar(image, ax=axes, fraction=0.04, pad=0.02)
    bar.set_label(AGREEMENTS[column][0], size=8)
    step = max(1, round(0.16 / max(height, 0.001)))
    axes.set_yticks(range(0, len(order), step), list(names.values())[::step])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return axes


def _chance_note(axes: Axes) -> str:
    """What the brackets in the cells mean, if there was room for any."""
    return "In brackets: chance." * any("(" in text.get_text() for text in axes.texts)


def _tooltip(a: str, b: str, column: str, value: str, row: Row) -> str:
    """The tooltip of a heat map's cell: the pair, its agreement and its warnings."""
    lines = [f"{a} and {b}", f"{AGREEMENTS[column][0]} {value}", shown("warnings", row["warnings"])]
    return "\n".join(filter(None, lines))
