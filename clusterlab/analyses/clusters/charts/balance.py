"""The sizes of clusters."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.ticker import PercentFormatter

from clusterlab.analyses.clusters.captions import documents_in
from clusterlab.analyses.clusters.stored import has_clusters, rows_of
from clusterlab.analyses.clusters.tables import warning_counts
from clusterlab.embeddings.models import label
from clusterlab.output.canvas import Canvas, short
from clusterlab.output.grids import shown
from clusterlab.output.palette import DARK, model_style
from clusterlab.project.results import Results
from clusterlab.statistics.health import left_out_note, sound_rows


def cluster_sizes(canvas: Canvas, results: Results, slice: str | None = None) -> None:
    """Draw each model's cluster sizes as a stacked bar, in one slice or averaged over slices."""
    every = rows_of(results, "runs", only=slice)
    runs, left_out = list(filter(has_clusters, sound_rows(every))), left_out_note(every)
    models = [model for model in results.models if any(row["model"] == model for row in runs)]
    if not models:
        return canvas.nothing(left_out or "No clusters yet.")
    axes, labels = canvas.figure.subplots(), []
    numbers = []
    spots, paper = canvas.spots_in(axes), np.array(to_rgb(canvas.palette.paper))
    for index, model in enumerate(models):
        own = [row for row in runs if row["model"] == model]
        firsts = [row for row in own if not row["repeat"]] or own
        shares = np.mean([row["shares"] for row in firsts], axis=0)
        starts, colour = np.cumsum(shares) - shares, to_rgb(model_style(model, results.models)[0])
        # The numbers must stand out from the first bar, which is the least faded.
        muted = canvas.black_and_white or canvas.palette == DARK
        fades = np.linspace(0.4 if muted else 0.15, 0.75, len(shares))[:, None]
        colours = (1 - fades) * np.array(colour) + fades * paper
        axes.barh(index, shares, 0.72, starts, color=colours, edgecolor=canvas.palette.paper)
        flags = ";".join(warning_counts(row["warnings"] for row in firsts))
        labels.append(("⚠ " if flags else "") + short(label(model)))
        for number, (start, share) in enumerate(zip(starts, shares, strict=True), 1):
            if share * (canvas.inches[0] - 1.5) > 0.33:
                axes.text(
                    start + share / 2, index, f"{share:.0%}", ha="center", va="center", size=7.5
                )
            text = f"{label(model)}, cluster {number}: {share:.1%}\n{shown('warnings', flags)}"
            spots.add(start + share / 2, index, text.strip(), (slice, model))
            spots.sizes.append((share, 0.72))
        own_numbers = [
            {"model": model, "cluster": n, "share": s} for n, s in enumerate(shares.tolist(), 1)
        ]
        if len(seeds := {row["repeat"] for row in own}) > 1:
            largest = [np.mean([r["max_share"] for r in own if r["repeat"] == s]) for s in seeds]
            axes.hlines(index + 0.28, min(largest), max(largest), color=canvas.palette.ink, lw=2)
            own_numbers[0] |= {"seeds_low": float(min(largest)), "seeds_high": float(max(largest))}
        numbers += own_numbers
    axes.set_yticks(range(len(models)), labels)
    axes.set(xlim=(0, 1), ylim=(len(models) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_xlabel(f"Share of the words ({short(slice) if slice else 'mean over slices'})")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    canvas.footnote(
        left_out,
        "⚠ marks a model with warnings." if any("⚠" in text for text in labels) else "",
        "Line: range of the largest share over seeds." if results.settings.repeats > 1 else "",
    )
    slices = dict.fromkeys(row["slice"] for row in runs)
    return canvas.describe(
        "Each cluster's share of the clustered words under each model, the largest first: "
        f"{slice or 'the mean over slices'}, from {documents_in(results, slices)}.",
        numbers,
    )
