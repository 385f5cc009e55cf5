"""Which model leads in a measure, and whether by more than the noise between seeds."""

from collections.abc import Mapping, Sequence
from statistics import fmean, variance
from typing import NamedTuple

from scipy.special import stdtr

from clusterlab.rows import Row
from clusterlab.statistics.health import sound_rows
from clusterlab.statistics.significance import ALPHA

Seeds = dict[str, list[float]]
"""One model's value under each seed, by slice."""


class Lead(NamedTuple):
    """The best model beside one other, on the slices in which both are sound."""

    model: str
    rival: str
    value: float
    rival_value: float
    slices: int
    wins: int
    """The slices in which it is the better of the two."""
    beyond_noise: bool | None
    """None if a slice has only one seed of either."""


def seed_values(runs: Sequence[Row], measure: str) -> dict[str, Seeds]:
    """A measure's values in the sound runs, by model. A model with none is left out."""
    values: dict[str, Seeds] = {}
    for run in sound_rows(runs):
        if run.get(measure) is not None:
            values.setdefault(run["model"], {}).setdefault(run["slice"], []).append(run[measure])
    return values


def mean_of(seeds: Seeds) -> float:
    """The mean over slices of the means over seeds."""
    return fmean(map(fmean, seeds.values()))


def leads(values: Mapping[str, Seeds], sign: int = 1) -> list[Lead]:
    """The best model beside each other, the closest first. With `sign` -1, lower is better.

    Two models are compared only on the slices that both have, since every measure moves with the
    slice. The list is empty if no model is at least as good as every other.
    """
    for model, own in values.items():
        rivals = [rival for rival in values if rival != model]
        if all(own.keys() & values[rival].keys() for rival in rivals):
            made = [_lead(values, model, rival, sign) for rival in rivals]
            if all(sign * (one.value - one.rival_value) >= 0 for one in made):
                return sorted(made, key=lambda one: abs(one.value - one.rival_value))
    return []


def _lead(values: Mapping[str, Seeds], model: str, rival: str, sign: int) -> Lead:
    shared = [name for name in values[model] if name in values[rival]]
    a, b = ({name: values[side][name] for name in shared} for side in (model, rival))
    gaps = [sign * (fmean(a[name]) - fmean(b[name])) for name in shared]
    clear = _beyond_noise(sum(gaps), [*a.values(), *b.values()])
    return Lead(model, rival, mean_of(a), mean_of(b), len(gaps), sum(g > 0 for g in gaps), clear)


def _beyond_noise(total: float, cells: Sequence[Sequence[float]]) -> bool | None:
    """Welch's two-sided test of a sum of differences between the means of these lists of seeds."""
    if min(map(len, cells)) < 2:
        return None
    errors = [variance(seeds) / len(seeds) for seeds in cells]
    if not any(errors):
        return total > 0
    squares = sum(error**2 / (len(seeds) - 1) for error, seeds in zip(errors, cells, strict=True))
    return bool(2 * stdtr(sum(errors) ** 2 / squares, -total / sum(errors) ** 0.5) <= ALPHA)
