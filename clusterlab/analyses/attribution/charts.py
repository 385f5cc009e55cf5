"""Figures of attribution."""

from itertools import product

import numpy as np
from matplotlib import colormaps
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from clusterlab.analyses.attribution import report as attribution
from clusterlab.analyses.attribution.rankings import RANKINGS
from clusterlab.output.canvas import Canvas, short
from clusterlab.output.palette import GREY
from clusterlab.project.results import Results

_SCORES = (
    ("accuracy", "fine-tuned model", "#0072B2"),
    ("tfidf_accuracy", "tf-idf", "#009E73"),
    ("baseline_accuracy", "majority class", GREY),
)


def fold_scores(canvas: Canvas, results: Results) -> None:
    """Accuracy in each fold and over all, beside the two baselines."""
    rows = [*attribution.rows(results, "folds"), attribution.summary(results) | {"fold": "all"}]
    axes = canvas.figure.subplots()
    spots = canvas.spots_in(axes)
    for step, (column, name, colour) in enumerate(_SCORES):
        places = np.arange(len(rows)) + (step - 1) * 0.27
        axes.bar(places, [row[column] for row in rows], 0.25, color=colour, label=name)
        for x, row in zip(places.tolist(), rows, strict=True):
            spots.add(x, 0.5, f"{name}: {row[column]:.2f} on {row['documents']:,} documents")
            spots.sizes.append((0.25, 1))
    axes.set_xticks(range(len(rows)), [str(row["fold"]) for row in rows])
    axes.set(xlabel="Fold", ylabel="Accuracy on held-out documents", ylim=(0, 1))
    axes.grid(axis="y")
    canvas.key()
    canvas.footnote(
        "The model is no better than chance." if not rows[-1]["better_than_chance"] else ""
    )


def learning_curves(canvas: Canvas, results: Results) -> None:
    """Loss and accuracy after each epoch, a line for each fold."""
    rows = attribution.rows(results, "learning_curves")
    if not rows:
        return canvas.nothing(
            "These folds were trained by an earlier ClusterLab, which kept no curves."
        )
    colours = {"training": GREY, "validation": _SCORES[0][2]}
    for axes, measure in zip(canvas.figure.subplots(1, 2), ("loss", "accuracy"), strict=True):
        for (part, colour), fold in product(colours.items(), {row["fold"] for row in rows}):
            column = f"{part}_{measure}"
            own = [row for row in rows if row["fold"] == fold and column in row]
            axes.plot(
                [r["epoch"] for r in own], [r[column] for r in own], ".-", color=colour, linewidth=1
            )
            for row in own:
                canvas.spots_in(axes).add(
                    row["epoch"], row[column], f"Fold {fold}, {part}: {row[column]:.2f}"
                )
                if row["kept"] and part == "validation":
                    axes.plot(row["epoch"], row[column], "o", color=colour, mfc="none", ms=8)
        axes.set(
            xlabel="Epoch",
            ylabel=measure.title(),
            ylim=(0, 1.03 if measure == "accuracy" else None),
        )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    handles = [Line2D([], [], color=colour, label=part) for part, colour in colours.items()]
    canvas.key(handles)
    canvas.footnote(
        "Training is scored on single windows, validation on whole documents. A ring marks the epoch that was kept."
        if any("validation_loss" in row for row in rows)
        else "There were too few groups to set some aside for validation."
    )
    return None


def ranking_overlap(canvas: Canvas, results: Results) -> None:
    """Rank-biased overlap of each two rankings, and of each ranking with itself across folds."""
    overlaps = attribution.rows(results, "ranking_overlap")
    stability = attribution.rows(results, "ranking_stability")
    both = canvas.figure.subplots(1, 2, sharey=True)
    for axes, label in zip(both, attribution.labels(results), strict=True):
        cells = {
            (r["ranking_a"], r["ranking_b"]): r["rbo"]
            for r in overlaps
            if r["label_a"] == r["label_b"] == label
        }
        cells |= {
            (r["ranking"], r["ranking"]): r.get("rbo") for r in stability if r["label"] == label
        }
        values = np.array(
            [[cells.get((a, b), cells.get((b, a))) for b in RANKINGS] for a in RANKINGS], float
        )
        colours = colormaps["Blues"].with_extremes(bad=canvas.theme.line)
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
            range(len(RANKINGS)), RANKINGS, rotation=35, ha="right", rotation_mode="anchor"
        )
        axes.set_yticks(range(len(RANKINGS)), RANKINGS)
        axes.set_title(short(label, 30), size=9)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    canvas.footnote(
        f"Rank-biased overlap (p = {stability[0]['persistence']}): 0 is disjoint, 1 identical.",
        "In brackets: the ranking's mean overlap with itself between folds.",
    )
