"""Integrated gradients (Sundararajan, Taly and Yan 2017) on a model's word embeddings."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from captum.attr import Saliency
from torch import Tensor

from clusterlab.analyses.attribution.encoder import PIECES_A_BATCH, Encoder
from clusterlab.analyses.attribution.settings import MOST_ADDED_STEPS, TOLERANCE
from clusterlab.analyses.attribution.windows import Windows
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array

_FEWEST_STEPS = 16  # with fewer, the sum can be right by luck while the pieces' shares are wrong
_ROUNDING = 1e-6  # in log odds, which the model gives in single precision

Probe = Callable[[Array], tuple[Array, Array]]
"""For n points between the baseline (0) and the text (1): the log odds, of shape (n,), and each
piece's part in their slope, of shape (n, pieces)."""


class Explanation(NamedTuple):
    """The attributions of one window, which sum to `change` + `delta`."""

    attributions: Array
    """For each piece, summed over the embedding's dimensions; positive towards label A."""
    change: float
    """The log odds of the text, less those with the embedding of padding in each piece's place."""
    delta: float
    converged: bool


def explain(
    encoder: Encoder, windows: Windows, chosen: Array, steps: int, progress: Progress
) -> list[Explanation]:
    """The integrated gradients of each chosen window, in `steps` steps or as many as it needs."""
    encoder.model.requires_grad_(False)
    explained = []
    for done, window in enumerate(chosen.tolist(), 1):
        explained.append(integrate(_probe(encoder, windows[window]), steps))
        progress(done / len(chosen))
    return explained


def _probe(encoder: Encoder, pieces: Array) -> Probe:
    """A function that gives a window's log odds and gradients along the path from padding to text.

    The model always gets the text's own ids, and only their embeddings are replaced. RoBERTa, XLM-R
    and MPNet number the positions by the ids that are not padding, so ids of padding would also
    move the positions, which no word's attribution accounts for.
    """
    (ids, mask), (blank, _) = encoder.batch([pieces]), encoder.batch([pieces], blank=True)
    layer = encoder.model.get_input_embeddings()
    baseline, direction = layer(blank), layer(ids) - layer(blank)
    inside = slice(len(encoder.opening), len(encoder.opening) + len(pieces))

    def probe(points: Array) -> tuple[Array, Array]:
        odds, slopes = [], []

        def log_odds(embeddings: Tensor) -> Tensor:
            with layer.register_forward_hook(lambda *_: embeddings.clone()):
                size = len(embeddings)
                found = encoder.log_odds(ids.repeat(size, 1), mask.repeat(size, 1))
            odds.append(found.detach())
            return found

        for some in direction.new_tensor(points).split(max(1, PIECES_A_BATCH // ids.shape[1])):
            embeddings = (baseline + some[:, None, None] * direction).requires_grad_()
            gradients = Saliency(log_odds).attribute(embeddings, abs=False)
            slopes.append((gradients * direction).sum(dim=-1)[:, inside])
        return torch.cat(odds).cpu().double().numpy(), torch.cat(slopes).cpu().double().numpy()

    return probe


def integrate(probe: Probe, steps: int) -> Explanation:
    """Integrate a probe's gradients from baseline to text by adaptive Simpson's rule, in at least
    `steps` steps. Intervals whose attributions miss their change in output are halved.

    A confident model changes its output within a short stretch of the path, so even steps would
    have to be very many. The errors of the intervals must also be small without their signs, or two
    of them could cancel by luck. So could those of two pieces, so each piece's attribution must
    also be near what the cruder trapezoid rule gives.
    """
    steps = max(steps, _FEWEST_STEPS)
    points = np.linspace(0, 1, steps + steps % 2 + 1)
    odds, slopes = probe(points)
    while True:
        widths = np.diff(points[::2])[:, None]
        parts = widths / 6 * (slopes[:-1:2] + 4 * slopes[1::2] + slopes[2::2])
        errors, change = parts.sum(axis=1) - np.diff(odds[::2]), float(odds[-1] - odds[0])
        delta, sizes = float(errors.sum()), np.abs(errors)
        crude = widths / 4 * (slopes[:-1:2] + 2 * slopes[1::2] + slopes[2::2])
        discrepancies = np.abs(parts - crude).sum(axis=1)
        summed = bool(
            abs(delta) <= TOLERANCE * abs(change) + _ROUNDING
            and sizes.sum() <= TOLERANCE * np.abs(np.diff(odds)).sum() + _ROUNDING
        )
        stable = bool(
            discrepancies.sum() <= TOLERANCE * np.abs(parts.sum(axis=0)).sum() + _ROUNDING
        )
        converged = summed and stable
        if converged or len(points) > steps + MOST_ADDED_STEPS or not np.isfinite(delta):
            return Explanation(parts.sum(axis=0), change, delta, converged)
        wrong = discrepancies if summed else sizes
        worst = np.flatnonzero(wrong >= wrong.max() / 2)
        after = np.concatenate([2 * worst, 2 * worst + 1]) + 1
        added = (points[after - 1] + points[after]) / 2
        points, odds, slopes = (
            np.insert(known, after, new, axis=0)
            for known, new in zip((points, odds, slopes), (added, *probe(added)), strict=True)
        )


def by_token(windows: Windows, chosen: Array, explained: list[Explanation]) -> tuple[Array, Array]:
    """The tokens of the windows that converged, each with the sum of its pieces' attributions."""
    kept = [(w, one) for w, one in zip(chosen.tolist(), explained, strict=True) if one.converged]
    of_piece = [windows.tokens[windows.bounds[w] : windows.bounds[w + 1]] for w, _ in kept]
    tokens, indices = np.unique(
        np.concatenate([windows.tokens[:0], *of_piece]), return_inverse=True
    )
    attributions = np.concatenate([[], *(one.attributions for _, one in kept)])
    return tokens, np.bincount(indices, attributions)
