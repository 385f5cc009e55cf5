"""Figures of group associations."""

from collections.abc import Iterable

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter, PercentFormatter

from clusterlab.analyses.associations import stored
from clusterlab.analyses.associations.outcome import Pair, WordList
from clusterlab.analyses.associations.tables import (
    BiasRow,
    CategoryRow,
    CategoryTopRow,
    CoverageRow,
    SpreadRow,
    TopRow,
)
from clusterlab.embeddings.models import label
from clusterlab.errors import counted
from clusterlab.output.canvas import COMPACT, Canvas, columns_of, short
from clusterlab.output.grids import shown
from clusterlab.output.palette import GREY, SIDES, model_style
from clusterlab.project.results import Results
from clusterlab.statistics.health import left_out_note, sound_rows

_CHIEF_CATEGORIES = (
    *("positive", "negative", "appearance", "competence"),
    *("Positive", "Negative", "Strong", "Weak", "Virtue", "Vice"),
)
_MOST_CATEGORIES = 14
_RUN_AGAIN = "If an earlier ClusterLab made these results, run the associations again."


def _no_bias(canvas: Canvas, results: Results, pair: Pair, slice: str, model: str) -> None:
    """Write on an empty canvas why a slice and model have no bias to show."""
    coverage = stored.rows(results, pair, CoverageRow, slice, model)
    status = coverage[0]["status"] if coverage else f"{label(model)} has no vectors here"
    canvas.nothing(
        "There is nothing to show." if status == "ok" else f"No bias in {slice}: {status}."
    )


def _source(results: Results, pair: Pair, slices: Iterable[str]) -> str:
    """What the vectors of these slices were trained on: “120 documents”."""
    sizes = {
        row["slice"]: row.get("documents")
        for name in dict.fromkeys(slices)
        for row in stored.rows(results, pair, CoverageRow, name)
        if row.get("documents")
    }
    if not sizes:
        return "text whose number of documents is not known"
    return counted(sum(filter(None, sizes.values())), "document")


def closeness(canvas: Canvas, results: Results, pair: Pair, slice: str, model: str) -> None:
    """Plot each word's cosine with one group against that with the other."""
    rows = [r for r in stored.rows(results, pair, BiasRow, slice, model) if not r["in_group"]]
    if not rows:
        return _no_bias(canvas, results, pair, slice, model)
    axes = canvas.figure.subplots()
    x, y = np.array([(row["cos_a"], row["cos_b"]) for row in rows]).T
    significant = np.array([bool(row["significant"]) for row in rows])
    axes.scatter(
        x[~significant],
        y[~significant],
        7,
        GREY,
        alpha=0.45,
        linewidths=0,
        rasterized=len(x) > 3000,
    )
    for side, colour, own in zip(pair, SIDES, (x > y, x < y), strict=True):
        name = f"leans to {short(side)}, backed by counts"
        axes.scatter(
            x[significant & own], y[significant & own], 12, colour, linewidths=0, label=name
        )
    axes.axline(
        (x.mean(), x.mean()), slope=1, color=canvas.palette.faint, linewidth=0.8, linestyle="--"
    )
    axes.set_xlabel(f"Closeness to {short(pair[0], 26)}")
    axes.set_ylabel(f"Closeness to {short(pair[1], 26)}")
    axes.margins(0.08)
    spots = canvas.spots_in(axes)
    for row in rows:
        text = (
            f"{results.written(row['word'])}: bias {row['bias']:+.3f}, seen {row['count']:,} times"
        )
        spots.add(row["cos_a"], row["cos_b"], text, row["word"])
    top = {row["word"] for row in stored.rows(results, pair, TopRow, slice, model)}
    named = sorted(
        rows, key=lambda row: (row["word"] not in top, not row["significant"], -abs(row["bias"]))
    )
    canvas.name_points(
        axes,
        [
            (row["cos_a"], row["cos_b"], results.written(row["word"]))
            for row in named[: len(top) + 16]
        ],
    )
    canvas.key()
    canvas.footnote(
        f"{short(slice, 50)}, {label(rows[0]['model'])}.", shown("warnings", rows[0]["warnings"])
    )
    return canvas.describe(
        f"The closeness (cosine similarity) of each of {counted(len(rows), 'word')} to "
        f"“{pair[0]}” and to “{pair[1]}”, "
        f"in vectors from {_source(results, pair, [slice])}. A word on the dashed line is as close "
        "to one as to the other.",
        columns_of(rows, "word", "count", "cos_a", "cos_b", "bias", "significant"),
    )


def categories(canvas: Canvas, results: Results, pair: Pair, slice: str, model: str) -> None:
    """Draw each category's share of the adjectives that lean most to either group, as bars."""
    rows = stored.rows(results, pair, CategoryRow, slice, model)
    if not rows:
        return _no_bias(canvas, results, pair, slice, model)
    rows.sort(
        key=lambda row: (row["category"] not in _CHIEF_CATEGORIES, -abs(row["in_a"] - row["in_b"]))
    )
    drawn, axes = (
        rows[: min(_MOST_CATEGORIES, max(4, int((canvas.inches[1] - 0.6) / 0.16)))],
        canvas.figure.subplots(),
    )
    positions = np.arange(len(drawn))
    shares = np.array([(row["a_share"] or 0, row["b_share"] or 0) for row in drawn])
    sizes = drawn[0]["side_a"], drawn[0]["side_b"]
    for side, shift in enumerate((-0.19, 0.19)):
        title = f"the {sizes[side]} that lean most to {short(pair[side])}"
        axes.barh(positions + shift, shares[:, side], 0.36, color=SIDES[side], label=title)
    everywhere = [row["all_share"] for row in drawn]
    axes.vlines(
        everywhere, positions - 0.42, positions + 0.42, canvas.palette.ink, label="all adjectives"
    )
    axes.set_yticks(positions, [short(row["category"]) for row in drawn])
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Share of the adjectives")
    axes.grid(axis="x")
    canvas.key()
    canvas.footnote(
        f"{short(slice, 50)}, {label(rows[0]['model'])}. A description, not a test.",
        "The built-in appearance and competence lists are model-labelled.",
        shown("warnings", rows[0]["warnings"]),
    )
    return canvas.describe(
        f"Each category's share of the adjectives that lean most to “{pair[0]}” and to “{pair[1]}”, "
        f"in vectors from {_source(results, pair, [slice])}. The upright line is its share of all "
        "adjectives."
        + f" {len(drawn)} of {len(rows)} categories are shown."
        * (len(drawn) < len(rows)),
        columns_of(
            drawn, "category", "in_a", "side_a", "a_share", "in_b", "side_b", "b_share", "all_share"
        ),
    )


def category_words(canvas: Canvas, results: Results, pair: Pair, slice: str, model: str) -> None:
    """Draw, for each of the chief categories, the adjectives that lean most to either group."""
    rows = stored.rows(results, pair, CategoryTopRow, slice, model)
    if not rows:
        return canvas.nothing(f"No adjective here has a category. {_RUN_AGAIN}")
    names = sorted(
        dict.fromkeys(r["category"] for r in rows), key=lambda n: n not in _CHIEF_CATEGORIES
    )[: min(4, max(1, int(canvas.inches[0] / 1.7)))]
    most = max(2, int((canvas.inches[1] - 0.9) / 0.3))
    drawn = [row for row in rows if row["category"] in names and row["rank"] <= most]
    for axes, name in zip(
        canvas.figure.subplots(1, len(names), squeeze=False)[0], names, strict=True
    ):
        own = [row for row in drawn if row["category"] == name]
        own.sort(key=lambda row: row["bias"])
        for position, row in enumerate(own):
            colour, to_a = SIDES[row["bias"] < 0 and not canvas.black_and_white], row["bias"] > 0
            axes.barh(
                position, row["bias"], 0.7, color=colour, alpha=1 if row["significant"] else 0.35
            )
            word = results.written(row["word"])
            axes.annotate(
                word,
                (0, position),
                (-3 if to_a else 3, 0),
                textcoords="offset points",
                ha="right" if to_a else "left",
                va="center",
                size=7.5,
            )
            canvas.spots_in(axes).add(
                row["bias"] / 2, position, f"{word}: bias {row['bias']:+.3f}", row["word"]
            )
        reach = 1.05 * max(abs(row["bias"]) for row in rows if row["category"] in names)
        axes.set(xlim=(-reach, reach), yticks=[])
        axes.set_title(short(name), size=9)
        axes.spines["left"].set_visible(False)
    canvas.footnote(
        f"Bias: above 0 towards {short(pair[0])}, below 0 towards {short(pair[1])}. Pale: counts do not back it.",
        f"{short(slice, 50)}, {label(rows[0]['model'])}.",
        shown("warnings", rows[0]["warnings"]),
    )
    return canvas.describe(
        f"The adjectives of {' and of '.join(f'“{name}”' for name in names)} that lean most to either "
        f"group, in vectors from {_source(results, pair, [slice])}. A word's bias is its closeness "
        f"(cosine similarity) to “{pair[0]}” less its closeness to “{pair[1]}”.",
        columns_of(drawn, "category", "word", "bias", "count", "documents", "significant"),
    )


def spread(canvas: Canvas, results: Results, pair: Pair) -> None:
    """Plot the standard deviation of the adjectives' biases against the size of each text."""
    every = stored.rows(results, pair, SpreadRow)
    rows = [r for r in sound_rows(every) if r["tokens"] and "sd" in r]
    left_out = left_out_note(every)
    if not rows:
        return canvas.nothing(f"No slice has biases to compare. {left_out or _RUN_AGAIN}")
    axes, models = canvas.figure.subplots(), list(dict.fromkeys(row["model"] for row in rows))
    handles = []
    for model in models:
        colour, marker = model_style(model, models)
        handles.append(
            Line2D([], [], color=colour, marker=marker, ls="", label=short(label(model)))
        )
        for row in (row for row in rows if row["model"] == model):
            tokens = row["tokens"] or 0
            axes.plot(tokens, row["sd"], marker=marker, color=colour, ms=5)
            text = (
                f"{row['slice']}, {label(model)}: {row['sd']:.3f} over {row['words']:,} adjectives"
            )
            canvas.spots_in(axes).add(tokens, row["sd"], text, row["slice"])
    axes.set(
        xscale="log", xlabel="Words of text", ylabel="Standard deviation of bias", ylim=(0, None)
    )
    axes.xaxis.set_major_formatter(COMPACT)
    axes.xaxis.set_minor_formatter(
        COMPACT if axes.get_xlim()[1] < 10 * axes.get_xlim()[0] else NullFormatter()
    )
    axes.grid()
    canvas.key(handles)
    canvas.footnote(
        "Where the spread changes with size, biases from texts of different sizes cannot be compared.",
        left_out,
    )
    return canvas.describe(
        f"The standard deviation of the adjectives' bias between “{pair[0]}” and “{pair[1]}”, against "
        "the size of the text. Each point is one model in one slice. The slices have "
        f"{_source(results, pair, (row['slice'] for row in rows))}.",
        columns_of(rows, "slice", "model", "tokens", "words", "sd"),
    )


def bias_trend(
    canvas: Canvas, results: Results, pair: Pair, followed: str | WordList, only: str | None = None
) -> None:
    """Plot a list's bias in each slice, from vectors above and from counts below. `only` names
    one model to draw."""
    everything = stored.trend(results, pair, followed)
    styled = list(dict.fromkeys(row["model"] for row in everything))
    everything = [
        r for r in everything if only in (None, r["model"]) or r["model"] not in results.models
    ] or everything
    measured = [row for row in everything if row["status"] == "ok"]
    rows, left_out = sound_rows(measured), left_out_note(measured)
    if not rows:
        return canvas.nothing(left_out or f"There is no bias to show: {everything[0]['status']}.")
    upper, lower = canvas.figure.subplots(2, sharex=True, height_ratios=(2, 1))
    names = list(dict.fromkeys(row["slice"] for row in everything))
    models = list(dict.fromkeys(row["model"] for row in everything))
    timelines = results.slicing.timelines(name for name in names if name in results.slices)
    handles = []
    for number, model in enumerate(models):
        colour, marker = model_style(model, styled)
        handles.append(
            Line2D([], [], color=colour, marker=marker, markersize=4, label=short(label(model)))
        )
        shift, line = (number - (len(models) - 1) / 2) * 0.1, np.full(len(names), np.nan)
        for row in (row for row in rows if row["model"] == model):
            position = names.index(row["slice"])
            line[position] = row["bias"]
            bars = [(row["low"], row["high"], 0.8)] if "low" in row else []
            bars += [(row["seeds_low"], row["seeds_high"], 3.5)] if "seeds_low" in row else []
            for low, high, width in bars:
                upper.vlines(position + shift, low, high, colour, alpha=0.5, linewidth=width)
            face = colour if row["significant"] else canvas.palette.paper
            upper.plot(
                position + shift,
                row["bias"],
                marker=marker,
                color=colour,
                mfc=face,
                ms=4.5,
                zorder=4,
            )
            text = (
                f"{row['slice']}, {label(model)}: {row['bias']:+.3f} ({row['words']} of the words)"
            )
            text = f"{text}\n{shown('warnings', row['warnings'])}".strip()
            canvas.spots_in(upper).add(position + shift, row["bias"], text, row["slice"])
        for own in timelines.values():
            at = np.array([names.index(name) for name in own])
            upper.plot(at + shift, line[at], color=colour, linewidth=0.9, alpha=0.7)
    with_counts = {row["slice"]: row for row in measured if row.get("pmi_bias") is not None}
    for name, row in with_counts.items():
        assert row["pmi_bias"] is not None
        position, ink = names.index(name), canvas.palette.ink
        if row["pmi_low"] is not None and row["pmi_high"] is not None:
            lower.vlines(position, row["pmi_low"], row["pmi_high"], ink, linewidth=0.8)
        lower.plot(position, row["pmi_bias"], "o", color=ink, ms=4)
        text = f"{name}: near {pair[0]} {row['near_a']:,} times, near {pair[1]} {row['near_b']:,}"
        canvas.spots_in(lower).add(position, row["pmi_bias"], text, name)
    for axes, name in ((upper, "Bias in vectors"), (lower, "Bias in counts")):
        axes.axhline(0, color=canvas.palette.faint, linewidth=0.8)
        axes.set_ylabel(name)
    canvas.slice_axis(lower, names)
    canvas.figure.align_ylabels()
    canvas.key(handles)
    canvas.footnote(
        f"Words: {short(rows[0]['list'], 80)}. Above 0: towards {short(pair[0])}; below: {short(pair[1])}.",
        "Filled: the interval leaves out 0, and counts lean the same way (p < 0.05). Thin bars: 95% intervals, above from resampling the groups' words, below over documents.",
        "Thick bars: range over seeds." if any("seeds_low" in row for row in rows) else "",
        left_out,
        "Some slices are mostly one document."
        if any("one_document" in row["warnings"] for row in rows)
        else "",
    )
    return canvas.describe(
        f"Bias between “{pair[0]}” and “{pair[1]}” in each slice, in "
        f"{_source(results, pair, (row['slice'] for row in measured))}: above as a difference of "
        "closeness (cosine similarity), below from counts of nearby words (pointwise mutual "
        "information).",
        [
            *columns_of(
                rows,
                "slice",
                "model",
                "bias",
                "low",
                "high",
                "seeds_low",
                "seeds_high",
                "significant",
            ),
            *columns_of(
                with_counts.values(), "slice", "pmi_bias", "pmi_low", "pmi_high", "near_a", "near_b"
            ),
        ],
    )
