"""Count vectors of the words with enough evidence, from many samples of the documents."""

import numpy as np

from clusterlab.embeddings.vectors import SMOOTHING
from clusterlab.text.arrays import Array

_SHARE = 0.6
_SPARE_AXES, _SHARPENINGS = 10, 7


def unit_rows(matrix: Array) -> Array:
    """Rows of length 1, in single precision."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]
    rows: Array = (matrix / np.maximum(lengths, 1e-9)).astype(np.float32, copy=False)
    return rows


def profiles(meetings: Array, counts: Array) -> Array:
    """Each word's positive PMI with the common words, at unit length."""
    shares = counts[: meetings.shape[1]] ** SMOOTHING
    ratios = meetings * (shares.sum() / shares).astype(np.float32)
    ratios /= np.maximum(meetings.sum(axis=1, keepdims=True), 1e-9)
    return unit_rows(np.log(np.maximum(ratios, 1, out=ratios), out=ratios))


def apart_from_frequency(vectors: Array, counts: Array, fitted: int | None = None) -> Array:
    """Vectors less what their words' counts predict, as learnt from the first `fitted` of them.

    Frequency is the one thing that even shuffled text repeats.
    """
    logs = np.log(counts).clip(np.log(counts[:fitted].min()), np.log(counts[:fitted].max()))
    powers = min(4, 1 + len(logs[:fitted]) // 50)
    terms = np.vander(logs - logs.mean(), powers).astype(np.float32)
    rest: Array = vectors - terms @ (np.linalg.pinv(terms[:fitted]) @ vectors[:fitted])
    return rest


def leading_axes(matrix: Array, number: int) -> Array:
    """The first right singular vectors, by a randomised SVD (Halko et al. 2011).

    Importing scikit-learn's takes several times as long as finding a slice's themes.
    """
    start = np.random.default_rng(0).standard_normal((matrix.shape[1], number + _SPARE_AXES))
    basis = np.linalg.qr(matrix @ start.astype(matrix.dtype))[0]
    for _ in range(_SHARPENINGS):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis))[0]
    axes: Array = np.linalg.svd(basis.T @ matrix, full_matrices=False)[2][:number]
    return axes


def sampled_spaces(
    meetings: Array,
    counts: Array,
    targets: Array,
    dim: int,
    number: int,
    random: np.random.Generator,
) -> tuple[Array, Array, Array]:
    """The axes of the whole text, its vectors on them, and those of each sample."""
    whole, own = profiles(meetings.sum(axis=0), counts), counts[targets]
    axes = leading_axes(apart_from_frequency(whole, own), dim)
    spaces = []
    for _ in range(number):
        first, *others = random.permutation(len(meetings))[: round(_SHARE * len(meetings))]
        sample = meetings[first].copy()
        for fold in others:
            sample += meetings[fold]
        spaces.append(unit_rows(apart_from_frequency(profiles(sample, counts) @ axes.T, own)))
    return axes, whole @ axes.T, np.array(spaces)
