"""Integrated gradients (Sundararajan, Taly and Yan 2017) on a model's word embeddings."""

from typing import NamedTuple

import numpy as np
import torch
from captum.attr import LayerIntegratedGradients

from clusterlab.analyses.attribution.encoder import PIECES_A_BATCH, Encoder, batches
from clusterlab.analyses.attribution.windows import Windows
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array


class Explanation(NamedTuple):
    """The attributions of one window, which sum to `change` + `delta`."""

    attributions: Array
    """For each piece, summed over the embedding's dimensions; positive towards label A."""
    change: float
    """The log odds of the text, less those of padding in its place."""
    delta: float


def explain(
    encoder: Encoder, windows: Windows, chosen: Array, steps: int, progress: Progress
) -> list[Explanation]:
    """The integrated gradients of each chosen window."""
    encoder.model.requires_grad_(False)
    method = LayerIntegratedGradients(encoder.log_odds, encoder.model.get_input_embeddings())
    explained, sizes = {}, windows.sizes(chosen)
    for done, places in batches(sizes, PIECES_A_BATCH // 4):
        texts = [windows[window] for window in chosen[places]]
        (ids, mask), (blank, _) = encoder.batch(texts), encoder.batch(texts, blank=True)
        by_dimension = method.attribute(
            ids,
            blank,
            additional_forward_args=(mask,),
            n_steps=steps,
            internal_batch_size=max(len(ids), PIECES_A_BATCH // ids.shape[1]),
        )
        with torch.no_grad():
            changes = (encoder.log_odds(ids, mask) - encoder.log_odds(blank, mask)).tolist()
        by_piece = by_dimension.detach().sum(dim=-1)[:, len(encoder.opening) :].cpu().numpy()
        for place, row, change in zip(places.tolist(), by_piece, changes, strict=True):
            own = row[: sizes[place]].astype(float)
            explained[place] = Explanation(own, change, float(own.sum() - change))
        progress(done)
    return [explained[place] for place in range(len(chosen))]


def by_token(windows: Windows, chosen: Array, explained: list[Explanation]) -> tuple[Array, Array]:
    """The tokens of these windows, each with the sum of its pieces' attributions."""
    of_piece = [windows.tokens[windows.bounds[w] : windows.bounds[w + 1]] for w in chosen.tolist()]
    tokens, places = np.unique(np.concatenate([windows.tokens[:0], *of_piece]), return_inverse=True)
    attributions = np.concatenate([[], *(one.attributions for one in explained)])
    return tokens, np.bincount(places, attributions)
