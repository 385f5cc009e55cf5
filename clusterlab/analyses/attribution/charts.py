"""Figures of attribution."""

from itertools import product
from typing import Literal

import numpy as np
from matplotlib import colormaps
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from clusterlab.analyses.attribution import stored
from clusterlab.analyses.attribution.rankings import RANKINGS
from clusterlab.analyses.attribution.tables import (
    RANKING_NAMES,
    CurveRow,
    FoldRow,
    OverlapRow,
    StabilityRow,
    SummaryRow,
)
from clusterlab.errors import counted
from clusterlab.output.canvas import Canvas, columns_of, short
from clusterlab.output.palette import GREY
from clusterlab.project.results import Results

_Score = Literal["accuracy", "tfidf_accuracy", "baseline_accuracy"]
_Curve = Literal["training_loss", "validation_loss", "training_accuracy", "validation_accuracy"]
_SCORES: tuple[tuple[_Score, str, str], ...] = (
    ("accuracy", "fine-tuned model", "#0072B2"),
    ("tfidf_accuracy", "word counts alone (tf-idf)", "#009E73"),
    ("baseline_accuracy", "guessing the commoner label", GREY),
)
_CURVES: tuple[tuple[str, list[_Curve]], ...] = (
    ("loss", ["training_loss", "validation_loss"]),
    ("accuracy", ["training_accuracy", "validation_accuracy"]),
)


def _task(results: Results) -> str:
    """What the model was to tell apart, and in how many documents."""
    first, second = stored.labels(results)
    documents = counted(stored.summary(results)["documents"], "document")
    return f"telling “{first}” from “{second}” in {documents}"


def fold_scores(canvas: Canvas, results: Results) -> None:
    """Draw the accuracy in each fold and over all as bars, beside the two baselines."""
    folds, summary = stored.rows(results, FoldRow), stored.summary(results)
    rows: list[FoldRow | SummaryRow] = [*folds, summary]
    axes = canvas.figure.subplots()
    spots = canvas.spots_in(axes)
    for step, (column, name, colour) in enumerate(_SCORES):
        positions = np.arange(len(rows)) + (step - 1) * 0.27
        axes.bar(positions, [row[column] for row in rows], 0.25, color=colour, label=name)
        for x, row in zip(positions.tolist(), rows, strict=True):
            spots.add(x, 0.5, f"{name}: {row[column]:.2f} on {row['documents']:,} documents")
            spots.sizes.append((0.25, 1))
    axes.set_xticks(range(len(rows)), [*(str(row["fold"]) for row in folds), "all"])
    axes.set(xlabel="Test part (fold)", ylabel="Share labelled rightly (accuracy)", ylim=(0, 1))
    axes.grid(axis="y")
    canvas.key()
    canvas.footnote(
        "The model is no better than chance." if not summary["better_than_chance"] else ""
    )
    canvas.describe(
        f"Accuracy in {_task(results)}, in each of {len(folds)} folds and over all. Each document "
        "is scored by a model that was not trained on it. The baselines are a tf-idf classifier "
        "and always guessing the commoner label.",
        columns_of(
            [*folds, {**summary, "fold": "all"}], "fold", "documents", *(s[0] for s in _SCORES)
        ),
    )


def learning_curves(canvas: Canvas, results: Results) -> None:
    """Plot loss and accuracy after each epoch, with a line for each fold."""
    rows = stored.rows(results, CurveRow)
    if not rows:
        return canvas.nothing(
            "These folds were trained by an earlier ClusterLab, which kept no curves."
        )
    colours = {"training": GREY, "validation": _SCORES[0][2]}
    dashes = {"training": "--", "validation": "-"}
    for axes, (measure, columns) in zip(canvas.figure.subplots(1, 2), _CURVES, strict=True):
        for column, fold in product(columns, {row["fold"] for row in rows}):
            part = column.partition("_")[0]
            own = [row for row in rows if row["fold"] == fold and column in row]
            epochs, values = [row["epoch"] for row in own], [row[column] for row in own]
            axes.plot(epochs, values, marker=".", ls=dashes[part], color=colours[part], lw=1)
            for row, epoch, value in zip(own, epochs, values, strict=True):
                canvas.spots_in(axes).add(epoch, value, f"Fold {fold}, {part}: {value:.2f}")
                if row["kept"] and part == "validation":
                    axes.plot(epoch, value, "o", color=colours[part], mfc="none", ms=8)
        axes.set(
            xlabel="Epoch",
            ylabel=measure.title(),
            ylim=(0, 1.03 if measure == "accuracy" else None),
        )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    handles = [
        Line2D([], [], color=colour, ls=dashes[part], label=part)
        for part, colour in colours.items()
    ]
    canvas.key(handles)
    canvas.footnote(
        "Training is scored on single windows, validation on whole documents. A ring marks the epoch that was kept."
        if any("validation_loss" in row for row in rows)
        else "There were too few groups to set some aside for validation."
    )
    return canvas.describe(
        f"Loss and accuracy after each epoch of training, in {_task(results)}. Each line is one fold.",
        columns_of(rows, "fold", "epoch", *_CURVES[0][1], *_CURVES[1][1], "kept"),
    )


def ranking_overlap(canvas: Canvas, results: Results) -> None:
    """Draw heat maps of the rank-biased overlap between rankings, and between folds."""
    overlaps = stored.rows(results, OverlapRow)
    stability = stored.rows(results, StabilityRow)
    wide = canvas.inches[0] > 5.5  # otherwise two maps side by side leave no room for numbers
    both = canvas.figure.subplots(*((1, 2) if wide else (2, 1)), sharex=True, sharey=True)
    numbers, names = [], [RANKING_NAMES[ranking] for ranking in RANKINGS]
    for axes, label in zip(both, stored.labels(results), strict=True):
        cells = {
            (r["ranking_a"], r["ranking_b"]): r["rbo"]
            for r in overlaps
            if r["label_a"] == r["label_b"] == label
        }
        cells |= {
            (r["ranking"], r["ranking"]): r.get("rbo") for r in stability if r["label"] == label
        }
        numbers += [
            {"label": label, "ranking_a": a, "ranking_b": b, "rbo": rbo}
            for (a, b), rbo in cells.items()
        ]
        values = np.array(
            [[cells.get((a, b), cells.get((b, a))) for b in RANKINGS] for a in RANKINGS], float
        )
        colours = colormaps["Blues"].with_extremes(bad=canvas.palette.line)
        axes.imshow(values, cmap=colours, vmin=0, vmax=1, aspect="auto")
        for (i, j), value in np.ndenumerate(values):
            if not np.isnan(value):
                ink, text = "white" if value > 0.6 else "black", f"{value:.2f}"
                axes.text(
                    j,
                    i,
                    f"({text})" if i == j else text,
                    ha="center",
                    va="center",
                    color=ink,
                    size=7.5,
                )
        axes.set_xticks(
            range(len(RANKINGS)), names, rotation=35, ha="right", rotation_mode="anchor"
        )
        axes.set_yticks(range(len(RANKINGS)), names)
        axes.set_title(short(label, 30), size=9)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    canvas.footnote(
        f"Rank-biased overlap (p = {stability[0]['persistence']}): 0 is disjoint, 1 identical.",
        "In brackets: the ranking's mean overlap with itself between folds.",
    )
    canvas.describe(
        f"How far the ways of ranking words agree on the words that matter for {_task(results)}.",
        numbers,
    )
