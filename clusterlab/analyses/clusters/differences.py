"""Tests of the differences between models, paired over slices."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from clusterlab.analyses.clusters.columns import DifferenceRow
from clusterlab.rows import Row
from clusterlab.statistics.health import is_sound
from clusterlab.statistics.significance import ALPHA, holm, sign_flip, slices_needed

Series = dict[str, float]
"""A value for each slice."""

TESTED = ("dunn", "silhouette", "max_share")


class Comparison(DifferenceRow, total=False):
    """A row of `model_differences`, with the number of slices that significance needs."""

    needed: int


def sound_values(runs: Sequence[Row], measure: str) -> dict[str, Series]:
    """A measure's mean over seeds, by model and then by slice. Unsound runs are left out."""
    values: dict[str, dict[str, list[float]]] = {}
    for run in runs:
        slices = values.setdefault(run["model"], {})
        if is_sound(run["warnings"]) and run.get(measure) is not None:
            slices.setdefault(run["slice"], []).append(run[measure])
    return {
        model: {name: float(np.mean(seeds)) for name, seeds in slices.items()}
        for model, slices in values.items()
    }


def compare(values: Mapping[str, Series], pairs: Sequence[tuple[str, str]]) -> list[Comparison]:
    """A sign-flip test for each pair of models, paired over the slices that both have.

    `values` is by model and then by slice. Holm's correction is made over all the pairs.
    """
    rows: list[Comparison] = []
    for a, b in pairs:
        shared = [name for name in values[a] if name in values[b]]
        differences = np.array([values[a][name] - values[b][name] for name in shared])
        row: Comparison = {"model_a": a, "model_b": b, "slices": len(shared)}
        if shared:
            row["difference"], row["low"], row["high"], row["p"] = sign_flip(differences)
        rows.append(row)
    for row, p in zip(rows, holm([row.get("p", 1.0) for row in rows]), strict=True):
        needed = row["needed"] = slices_needed(len(pairs))
        if row["slices"]:
            row["p_holm"] = p
        if p <= ALPHA:
            row["result"] = "higher" if row["difference"] > 0 else "lower"
        elif row["slices"] < needed:
            row["result"] = f"too few slices: significance needs {needed} with sound vectors"
        else:
            row["result"] = "no clear difference"
    return rows


def model_differences(runs: Sequence[Row]) -> list[Comparison]:
    """Test every pair of models on each measure, with Holm's correction within a measure."""
    rows: list[Comparison] = []
    unsound = Counter(run["model"] for run in runs if not is_sound(run["warnings"]))
    for measure in TESTED:
        values = sound_values(runs, measure)
        for row in compare(values, list(combinations(values, 2))):
            left_out = unsound[row["model_a"]] + unsound[row["model_b"]]
            rows.append({"measure": measure, **row, "left_out": left_out})
    return rows
