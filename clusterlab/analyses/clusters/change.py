"""Which words moved between two slices by more than they move when documents are shuffled."""

from collections.abc import Collection

import numpy as np
from scipy import stats
from scipy.linalg import orthogonal_procrustes

from clusterlab.embeddings.vectors import Vectors, unit
from clusterlab.rows import Row
from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array

LEAST_WORDS = 100
_BAND = 300


def movement(first: Vectors, second: Vectors, words: list[str]) -> Array:
    """Each word's cosine distance once the spaces are centred and aligned (Hamilton et al. 2016)."""
    left, right = (unit(side.of(words)) for side in (first, second))
    left, right = (unit(side - side.mean(axis=0)) for side in (left, right))
    rotation, _ = orthogonal_procrustes(left, right)
    distances: Array = 1 - np.einsum("ij,ij->i", left @ rotation, right)
    return np.maximum(distances, 1e-9)


def excess_p_values(real: Array, control: Array) -> tuple[Array, Array]:
    """A score and a one-sided p-value for each word. Words come in order of frequency.

    The log of real over control movement is standardised among words of similar frequency. If
    nothing changed, real and control could trade places, so the scores would be symmetric. Their
    lower half, mirrored, therefore shows what noise looks like (Efron 2004), and a t distribution
    fitted to it gives the tail.
    """
    excess = np.log(real / control)
    scores = np.zeros(len(excess))
    for band in np.array_split(np.arange(len(excess)), max(1, len(excess) // _BAND)):
        centred = excess[band] - np.median(excess[band])
        spread = np.median(np.abs(centred))
        scores[band] = centred / (1.4826 * spread) if spread > 0 else 0
    lower = scores[scores < 0]
    if len(lower) < LEAST_WORDS // 4:
        return scores, np.ones(len(scores))
    freedom, _, scale = stats.t.fit(np.concatenate([lower, -lower]), 8, floc=0)
    # A few hundred words cannot show that the far tail is as thin as the normal one.
    return scores, stats.t.sf(scores, min(freedom, 10), scale=scale)


def word_changes(
    real: tuple[Vectors, Vectors], control: tuple[Vectors, Vectors], reported: Collection[str]
) -> list[Row]:
    """The reported words, the greatest excess first, with false discovery held to 5% among them.

    All words with vectors in the four slices align the spaces and show the noise. With fewer than
    100 of them there is no test, and no rows.
    """
    words = [w for w in real[0].words if all(w in side.rows for side in (*real, *control))]
    words.sort(key=lambda word: max(side.rows[word] for side in real))
    shown = [place for place, word in enumerate(words) if word in reported]
    if len(words) < LEAST_WORDS or not shown:
        return []
    moved, shuffled = movement(*real, words), movement(*control, words)
    scores, p_values = excess_p_values(moved, shuffled)
    q_values = stats.false_discovery_control(p_values[shown])
    rows = [
        {
            "word": words[i],
            "distance": float(moved[i]),
            "control_distance": float(shuffled[i]),
            "score": float(scores[i]),
            "p": float(p_values[i]),
            "q": float(q),
            "significant": bool(q <= ALPHA and moved[i] > shuffled[i]),
        }
        for i, q in zip(shown, q_values, strict=True)
    ]
    return sorted(rows, key=lambda row: -float(row["score"]))
