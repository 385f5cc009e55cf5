"""Measures across slices, sizes and values of k."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import (
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
)

from clusterlab.analyses.clusters.captions import documents_in
from clusterlab.analyses.clusters.columns import MEASURES
from clusterlab.analyses.clusters.stored import first_runs, rows_of
from clusterlab.embeddings.models import label
from clusterlab.errors import listed
from clusterlab.output.canvas import COMPACT, Canvas, columns_of, short
from clusterlab.output.grids import shown
from clusterlab.output.palette import model_style
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.statistics.health import CHECKS, codes, joined, left_out_note, sound_rows
from clusterlab.text.arrays import Array


def _draw_markers(
    canvas: Canvas,
    axes: Axes,
    results: Results,
    rows: Sequence[Row],
    xs: Sequence[float],
    measure: str,
) -> None:
    """Draw a marker with a tooltip for each row's measure at `xs`, hollow if it has a warning."""
    for row, x in zip(rows, xs, strict=True):
        colour, marker = model_style(row["model"], results.models)
        axes.plot(
            x,
            row[measure],
            marker=marker,
            color=colour,
            markerfacecolor=canvas.palette.paper if row["warnings"] else colour,
            markersize=5,
            zorder=4,
        )
        value = f"{MEASURES[measure][0]} {shown(measure, row[measure])} at k = {row['k']}"
        lines = [
            f"{row['slice']}, {label(row['model'])}",
            value,
            shown("warnings", row["warnings"]),
        ]
        target = row["slice"], row["model"]
        canvas.spots_in(axes).add(x, row[measure], "\n".join(filter(None, lines)), target)


def _add_legend(canvas: Canvas, results: Results, rows: Sequence[Row], *notes: str) -> None:
    """Add the legend of the rows' models, and a footnote on the markers that ends with `notes`."""
    styles = {row["model"]: model_style(row["model"], results.models) for row in rows}
    handles = [
        Line2D([], [], color=colour, marker=marker, markersize=5, label=short(label(model)))
        for model, (colour, marker) in styles.items()
    ]
    canvas.key(handles)
    warned = codes(joined(*(row["warnings"] for row in rows)))
    titles = listed(CHECKS[code].title.lower() for code in warned)
    canvas.footnote(
        f"A hollow marker has a warning: {titles}." if warned else "",
        f"Shaded: range over {results.settings.repeats} seeds."
        if results.settings.repeats > 1
        else "",
        *notes,
    )


def _value_axis(axes: Axes, measure: str, values: Sequence[float]) -> None:
    """Label and scale the y axis to suit a measure's values."""
    name = MEASURES[measure][0]
    if measure == "dunn" and 0 < 200 * min(values) < max(values):
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        name += " (log scale)"
    elif min(values) >= 0:
        axes.set_ylim(bottom=0)
    if measure == "max_share":
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_ylabel(name)
    axes.grid(axis="y")


def _runs_with(results: Results, measure: str, control: bool = False) -> list[Row]:
    """The sound runs that have a value for a measure."""
    runs = sound_rows(rows_of(results, "runs", control))
    return [row for row in runs if row.get(measure) is not None]


def _say_undefined(canvas: Canvas, results: Results, measure: str) -> None:
    """Write in place of the figure that no sound run has a value for the measure."""
    reason = f"{MEASURES[measure][0]} is not defined for any sound result."
    canvas.nothing(f"{reason} {left_out_note(rows_of(results, 'runs'))}".strip())


def _describe(
    canvas: Canvas, results: Results, runs: Sequence[Row], measure: str, against: str
) -> None:
    """Give a figure of one measure its caption, and the value of each run as its numbers."""
    canvas.describe(
        f"{MEASURES[measure][0]} of each model's {results.settings.k} clusters of words, {against}, "
        f"from {documents_in(results, (row['slice'] for row in runs))}.",
        columns_of(runs, "slice", "tokens", "model", "repeat", measure, "warnings"),
    )


def _series(rows: Sequence[Row], model: str, names: Sequence[str], measure: str) -> Array:
    """A model's measure as (3, slices): the first seed's, the lowest and the highest, or NaN."""
    series = np.full((3, len(names)), np.nan)
    for row in rows:
        if row["model"] == model and row["slice"] in names:
            at, value = names.index(row["slice"]), row[measure]
            series[0, at] = series[0, at] if row["repeat"] else value
            series[1:, at] = np.fmin(series[1, at], value), np.fmax(series[2, at], value)
    return series


def by_slice(canvas: Canvas, results: Results, measure: str = "dunn") -> None:
    """Draw a measure against the slices, with a line for each model."""
    runs, control = _runs_with(results, measure), _runs_with(results, measure, control=True)
    if not runs:
        return _say_undefined(canvas, results, measure)
    axes, names = canvas.figure.subplots(), list(results.slices)
    lines = [[names.index(n) for n in line] for line in results.slicing.timelines(names).values()]
    for model in results.models:
        colour, _ = model_style(model, results.models)
        first, low, high = _series(runs, model, names, measure)
        shuffled = _series(control, model, names, measure)[0]
        for line in lines:
            axes.plot(line, first[line], color=colour, zorder=3)
            axes.plot(line, shuffled[line], color=colour, ls=":", marker=".", alpha=0.55, zorder=1)
            if results.settings.repeats > 1:
                axes.fill_between(line, low[line], high[line], color=colour, alpha=0.18, lw=0)
        if results.settings.repeats > 1:
            axes.vlines(range(len(names)), low, high, color=colour, alpha=0.35, linewidth=3)
    firsts = [row for row in runs if not row["repeat"]]
    _draw_markers(
        canvas, axes, results, firsts, [names.index(row["slice"]) for row in firsts], measure
    )
    canvas.slice_axis(axes, names)
    _value_axis(axes, measure, [row[measure] for row in runs + control])
    _add_legend(
        canvas,
        results,
        firsts,
        left_out_note(rows_of(results, "runs") + rows_of(results, "runs", control=True)),
        "Dotted: documents shuffled between slices." if control else "",
    )
    _describe(canvas, results, runs + control, measure, "in each slice")
    for number, row in enumerate(canvas.numbers if control else ()):
        row["shuffled"] = number >= len(runs)
    return None


def by_size(canvas: Canvas, results: Results, measure: str = "dunn") -> None:
    """Draw a scatter plot of a measure against the number of words in the slice."""
    runs = _runs_with(results, measure)
    if not runs:
        return _say_undefined(canvas, results, measure)
    axes = canvas.figure.subplots()
    sizes = {row["slice"]: row["tokens"] for row in runs}
    for model in results.models if results.settings.repeats > 1 else ():
        _, low, high = _series(runs, model, list(sizes), measure)
        colour, _ = model_style(model, results.models)
        axes.vlines(list(sizes.values()), low, high, color=colour, alpha=0.35, linewidth=3)
    firsts = [row for row in runs if not row["repeat"]]
    _draw_markers(canvas, axes, results, firsts, [row["tokens"] for row in firsts], measure)
    if max(sizes.values()) > 8 * min(sizes.values()):
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6))
    axes.xaxis.set_major_formatter(COMPACT)
    axes.set_xlabel("Words in the slice")
    _value_axis(axes, measure, [row[measure] for row in runs])
    _add_legend(canvas, results, firsts, left_out_note(rows_of(results, "runs")))
    return _describe(canvas, results, runs, measure, "against the size of the slice")


def by_k(canvas: Canvas, results: Results, slice: str, k: int | None = None) -> None:
    """Draw the Dunn index and the silhouette of one slice against the number of clusters."""
    runs = first_runs(results, slice)
    models, left_out = {run["model"] for run in sound_rows(runs)}, left_out_note(runs)
    rows = sound_rows(r for r in rows_of(results, "k_sweep", only=slice) if r["model"] in models)
    if not any(row["dunn"] is not None for row in rows):
        return canvas.nothing(f"{slice} has no clusters to measure. {left_out}".strip())
    both = canvas.figure.subplots(2, sharex=True)
    for axes, measure in zip(both, ("dunn", "silhouette"), strict=True):
        defined = [row for row in rows if row[measure] is not None]
        for model in results.models:
            own = [row for row in defined if row["model"] == model]
            ks, colour = [row["k"] for row in own], model_style(model, results.models)[0]
            axes.plot(ks, [row[measure] for row in own], color=colour)
            if results.settings.repeats > 1:
                low, high = ([row[f"{measure}_{end}"] for row in own] for end in ("low", "high"))
                axes.fill_between(ks, low, high, color=colour, alpha=0.18, lw=0)
        _draw_markers(canvas, axes, results, defined, [row["k"] for row in defined], measure)
        axes.axvline(k or results.settings.k, color=canvas.palette.faint, linewidth=0.8, ls="--")
        _value_axis(axes, measure, [row[measure] for row in defined])
    both[1].xaxis.set_major_locator(MaxNLocator(10, integer=True))
    both[1].set_xlabel(f"Number of clusters, k ({short(slice)})")
    _add_legend(canvas, results, rows, left_out)
    measures = [name + end for name in ("dunn", "silhouette") for end in ("", "_low", "_high")]
    return canvas.describe(
        f"Each model's Dunn index and silhouette at each number of clusters, in {slice}, from "
        f"{documents_in(results, [slice])}. The upright line is at k = {k or results.settings.k}.",
        columns_of(rows, "model", "k", *measures, "warnings"),
    )
