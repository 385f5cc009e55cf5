"""GloVe (Pennington, Socher and Manning 2014): weighted least squares on co-occurrence counts."""

from typing import Any

import numpy as np

from clusterlab.embeddings.parameters import Training
from clusterlab.embeddings.simd import (
    WIDTH,
    add_product,
    clipped,
    compiled,
    divide_by_sqrt,
    filled,
    load,
    padded,
    prefetch,
    product,
    store,
    total,
)
from clusterlab.embeddings.stream import Stream
from clusterlab.embeddings.vectors import Vectors, lengths
from clusterlab.progress import Progress
from clusterlab.statistics.cooccurrence import window_counts
from clusterlab.text.arrays import Array

_X_MAX, _CLIP = 100.0, 100.0
_BLOCK = 1 << 21


@compiled
def _adagrad_step(
    weights: Array, squares: Array, row: int, column: int, gradient: Any, rate: float
) -> None:
    """Apply one AdaGrad update to 16 weights of a row, and add to their accumulated `squares`."""
    step = product(clipped(gradient, filled(-_CLIP), filled(_CLIP)), filled(rate))
    so_far = load(squares, row, column)
    moved = add_product(load(weights, row, column), filled(-1.0), divide_by_sqrt(step, so_far))
    store(weights, row, column, moved)
    store(squares, row, column, add_product(so_far, step, step))


@compiled
def descend(
    words: Array,
    contexts: Array,
    counts: Array,
    weights: Array,
    squares: Array,
    biases: Array,
    rate: float,
) -> None:
    """Take one AdaGrad step on GloVe's loss for each pair of word and context, in place.

    `weights` holds the word rows and then the context rows, `squares` their accumulators, and
    `biases` each row's bias with its accumulator. As in the authors' program, a bias steps without
    rate or clipping.
    """
    size, width = len(weights) // 2, weights.shape[1]
    for pair in range(len(counts)):
        i, j = np.int64(words[pair]), size + contexts[pair]
        dot = filled(0.0)
        for c in range(0, width, WIDTH):
            dot = add_product(dot, load(weights, i, c), load(weights, j, c))
        share = min(np.float32(1), counts[pair] / np.float32(_X_MAX))
        weight = np.sqrt(share * np.sqrt(share))  # share to the power of 3/4
        error = weight * (total(dot) + biases[i, 0] + biases[j, 0] - np.log(counts[pair]))
        ahead = min(pair + 2, len(counts) - 1)
        for c in range(0, width, WIDTH):
            for row in (np.int64(words[ahead]), size + contexts[ahead]):
                prefetch(weights, row, c)
                prefetch(squares, row, c)
            word, context = load(weights, i, c), load(weights, j, c)
            _adagrad_step(weights, squares, i, c, product(filled(error), context), rate)
            _adagrad_step(weights, squares, j, c, product(filled(error), word), rate)
        for row in (i, j):
            biases[row, 0] -= error / np.sqrt(biases[row, 1])
            biases[row, 1] += error * error


def train_glove(stream: Stream, training: Training, progress: Progress) -> Vectors:
    """Train GloVe. Each word's vector is the sum of its word and context rows."""
    pairs = window_counts(stream.ids, stream.sentences, len(stream.words), training.window)
    for column in pairs:
        # Equal seeds put the three columns in one order, without a copy of any.
        np.random.default_rng([training.seed, 1]).shuffle(column)
    size, dim = len(stream.words), training.dim
    drawn = (np.random.default_rng(training.seed).random((2 * size, dim + 1)) - 0.5) / dim
    weights, squares = padded(2 * size, dim), padded(2 * size, dim)
    biases = np.ones((2 * size, 2), np.float32)
    weights[:, :dim], squares[:], biases[:, 0] = drawn[:, :dim], 1, drawn[:, dim]
    start = lengths(weights[:size] + weights[size:])
    number = len(pairs[0])
    for epoch in range(training.epochs):
        for first in range(0, number, _BLOCK):
            words, contexts, counts = (column[first : first + _BLOCK] for column in pairs)
            descend(words, contexts, counts, weights, squares, biases, training.rate)
            progress((epoch + (first + len(counts)) / number) / training.epochs)
    return Vectors(stream.words, weights[:size, :dim] + weights[size:, :dim], start)
