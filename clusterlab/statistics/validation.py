"""Precision, recall and a corrected share, from a stratified sample of judged items."""

from typing import NamedTuple

import numpy as np

from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array

_DRAWS, _FEWEST_KEPT = 20_000, 500


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


def validate(
    sizes: Array, judged: Array, belonging: Array, known: tuple[float, float]
) -> tuple[Estimate, Estimate, Estimate]:
    """The precision, the recall and the true share of a category (after Hopkins and King 2010).

    Each array has a value for each stratum: its share of the text, its items that were judged, and
    those of them that belong. The first stratum is what was put into the category, and the others
    are ever less like it. `known` has the shares that need no sample: inside, and outside.

    The intervals are those of each stratum's rate under Jeffreys's prior, or for a lower end under
    none, given that no stratum outside has a higher rate than the one before it.
    """
    random, missing = np.random.default_rng(0), judged - belonging

    def draws(inside: float, outside: float) -> Array:
        """Rates of shape (draws, strata), with these prior counts of items that belong."""
        extra = np.where(np.arange(len(sizes)) == 0, inside, outside)
        rates = random.beta(belonging + extra + 1e-9, missing + 0.5, (_DRAWS, len(sizes)))
        rates[:, 0] = np.where(missing[0] or inside < 0.5, rates[:, 0], 1)
        ordered = np.all(np.diff(rates[:, 1:][:, sizes[1:] > 0], axis=1) <= 0, axis=1)
        return rates[ordered] if ordered.sum() >= _FEWEST_KEPT else rates

    def figures(rates: Array) -> Array:
        """Rows of precision, recall and share."""
        right = known[0] + rates[..., 0] * sizes[0]
        share = right + known[1] + rates[..., 1:] @ sizes[1:]
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.array([right / (known[0] + sizes[0]), right / share, share])

    values = figures(belonging / np.maximum(judged, 1))
    every = [figures(draws(inside, outside)) for inside in (0.25, 0.75) for outside in (0, 0.5)]
    lows = np.min([np.quantile(own, ALPHA / 2, axis=1) for own in every], axis=0)
    highs = np.max([np.quantile(own, 1 - ALPHA / 2, axis=1) for own in every], axis=0)
    precision, recall, share = (
        Estimate(value, min(value, low), max(value, high))
        for value, low, high in zip(values.tolist(), lows.tolist(), highs.tolist(), strict=True)
    )
    return precision, recall, share
