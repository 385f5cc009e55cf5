"""Vectors from counts alone: positive PMI and a truncated SVD (Levy, Goldberg and Dagan 2015)."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from clusterlab.embeddings.parameters import Training
from clusterlab.embeddings.stream import Stream
from clusterlab.embeddings.vectors import SMOOTHING, Vectors, unit
from clusterlab.progress import Progress
from clusterlab.statistics.cooccurrence import window_counts
from clusterlab.text.arrays import Array


def count_vectors(stream: Stream, window: int, dim: int, seed: int = 0) -> Array:
    """Return PPMI-SVD word vectors, centred and of unit length, as (words, at most `dim`)."""
    size = len(stream.words)
    words, contexts, counts = window_counts(stream.ids, stream.sentences, size, window)
    totals = np.bincount(words, counts, size).astype(np.float32)
    shares = totals**SMOOTHING / max(np.sum(totals**SMOOTHING), 1)
    pmi = np.log(counts / (totals[words] * shares[contexts]))
    kept = pmi > 0
    matrix = csr_array((pmi[kept], (words[kept], contexts[kept])), (size, size))
    left, values, _ = randomized_svd(matrix, min(dim, size), n_iter=3, random_state=seed)
    vectors = unit(left * np.sqrt(values))
    return unit(vectors - vectors.mean(axis=0)).astype(np.float32)


def train(stream: Stream, training: Training, progress: Progress) -> Vectors:
    """Make PPMI-SVD vectors for a text. There is no random start: the seed only steers the SVD."""
    matrix = count_vectors(stream, training.window, training.dim, training.seed)
    matrix = np.pad(matrix, ((0, 0), (0, training.dim - matrix.shape[1])))
    return Vectors(stream.words, matrix, np.zeros(len(matrix)))
