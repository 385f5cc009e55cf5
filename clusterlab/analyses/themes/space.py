"""Places passages in a space of few dimensions by their words (latent semantic analysis)."""

import numpy as np
from scipy.sparse import csr_array

from clusterlab.analyses.themes.passages import Passages, indicator
from clusterlab.text.arrays import Array

FEWEST_DOCUMENTS = 5
_STEM_LETTERS, _FEWEST_PASSAGES, _MOST_FITTED, _STRETCHES = 6, 3, 30_000, 40
_IDF_POWER, _FEW_WEIGHTS = 0.75, 500_000
_SHORT, _MIDDLING, _LONG = (5, 10), (32, 64), (64, 128)
"""In passages: the lengths of document over which each rule of `in_context` fades out or in."""
_COHERENT, _COHERENCE_DIMENSIONS = (0.22, 0.32), 60


def effective_number(sizes: Array) -> float:
    """How many equal parts would be as evenly spread as parts of these sizes: (Σs)² / Σs²."""
    return float(sizes.sum() ** 2 / max(1, np.sum(sizes.astype(float) ** 2)))


def has_many_documents(passages: Passages) -> bool:
    """Whether the text is spread over enough documents for them to be sampled."""
    return effective_number(np.bincount(passages.documents)) >= FEWEST_DOCUMENTS


def has_short_documents(passages: Passages) -> bool:
    """Whether most passages are in documents of up to ten passages."""
    return bool(np.median(np.bincount(passages.documents)[passages.documents]) <= _SHORT[1])


def sampling_units(passages: Passages) -> Array:
    """Each passage's document or, where there are few documents, its stretch of the text."""
    if has_many_documents(passages):
        return passages.documents
    return np.arange(len(passages.sizes)) * _STRETCHES // len(passages.sizes)


def spread(counts: csr_array, units: Array) -> Array:
    """For each column of `counts`: 0 if one unit has it all, and up to 1 for five units or more.

    So the hero of one novel has no say in the themes.
    """
    by_unit = indicator(units) @ counts
    effective = by_unit.sum(axis=0) ** 2 / np.maximum(by_unit.power(2).sum(axis=0), 1)
    found: Array = np.clip((effective - 1) / (FEWEST_DOCUMENTS - 1), 0, 1)
    return found


def stem(word: str) -> str:
    """The start of a word, which its inflections share in most languages. A name stays whole."""
    return word if "_" in word else word[:_STEM_LETTERS]


def term_weights(passages: Passages, words: list[str]) -> csr_array:
    """(passages, stems): log(1 + count) × idf^0.75 × spread, in rows of unit length."""
    stems = np.unique([stem(word) for word in words], return_inverse=True)[1]
    counts, number = csr_array(passages.counts @ indicator(stems).T), len(passages.sizes)
    holding = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log(number / np.maximum(holding, 1))
    scales = idf**_IDF_POWER * spread(counts, sampling_units(passages))
    scales[(holding < _FEWEST_PASSAGES) | (holding > number / 2)] = 0
    counts.data = np.log1p(counts.data) * scales.astype(np.float32)[counts.indices]
    weights = counts[:, scales > 0]
    lengths = np.sqrt(weights.power(2).sum(axis=1))
    weights.data /= np.repeat(lengths, np.diff(weights.indptr))
    return weights


def coordinates(weights: csr_array, dimensions: int, random_seed: int) -> Array:
    """(passages, at most `dimensions`): a truncated SVD of the weights, less the mean's direction.

    That direction only says how ordinary a passage's words are. The axes are scaled by the roots of
    their singular values. A passage with no weights is at 0.
    """
    from sklearn.utils.extmath import randomized_svd

    fitted = weights[:: 1 + weights.shape[0] // _MOST_FITTED]
    size, steps = min(dimensions, *fitted.shape), 4 if fitted.nnz > _FEW_WEIGHTS else 10
    _, values, axes = randomized_svd(fitted, size, n_iter=steps, random_state=random_seed)
    kept = values > 1e-3 * values[0]
    found: Array = weights @ axes[kept].T
    mean = unit(found.mean(axis=0, keepdims=True))
    found -= (found @ mean.T) * mean
    found /= np.sqrt(values[kept])
    return found


def unit(vectors: Array) -> Array:
    """The rows at length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    scaled: Array = vectors / np.maximum(lengths, 1e-12)
    return scaled


def _coherence(vectors: Array, documents: Array) -> float:
    """The mean cosine of two passages of one document, in the median document of middling length."""
    points, lengths = unit(vectors[:, :_COHERENCE_DIMENSIONS]), np.bincount(documents)
    middling = (lengths > _SHORT[0]) & (lengths < _MIDDLING[1])
    sums, lengths = (indicator(documents) @ points)[middling], lengths[middling]
    cosines = (np.sum(sums**2, axis=1) - lengths) / (lengths * (lengths - 1))
    return float(np.median(cosines)) if len(cosines) else 0.0


def in_context(vectors: Array, documents: Array, dimensions: int | None = None) -> Array:
    """Passages' vectors in the leading dimensions, at unit length, each adjusted for its document.

    A document with one subject has its mean added: a short one, or a middling one in a corpus whose
    documents keep to their subjects, as articles do and speeches do not. A long one, such as a
    novel, has a manner that would make it a theme by itself, so half of its mean is taken away.
    """
    coherent = np.interp(_coherence(vectors, documents), _COHERENT, (0, 1))
    points, lengths = unit(vectors[:, :dimensions]), np.bincount(documents)
    means = indicator(documents) @ points / np.maximum(lengths, 1)[:, None].astype(np.float32)
    added = np.maximum(
        np.interp(lengths, _SHORT, (1, 0)), np.interp(lengths, _MIDDLING, (coherent, 0))
    )
    shift = added[:, None] * unit(means) - np.interp(lengths, _LONG, (0, 0.5))[:, None] * means
    empty = ~points.any(axis=1) & (added[documents] == 0)
    points += shift.astype(np.float32)[documents]
    points[empty] = 0
    return unit(points)
