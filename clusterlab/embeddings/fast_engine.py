"""word2vec and fastText with gensim's objectives, sampling and start values, in compiled code."""

import numpy as np
from scipy.sparse import csr_array

from clusterlab.embeddings.kernels import NEGATIVES, Network, Scratch, train_sentences, work_rows
from clusterlab.embeddings.parameters import Training
from clusterlab.embeddings.simd import padded
from clusterlab.embeddings.stream import LAST_RATE, LONGEST_SENTENCE, Stream
from clusterlab.embeddings.vectors import Vectors, lengths
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array

_SAMPLE, _NOISE_POWER = 1e-3, 0.75
_SHORTEST_NGRAM, _LONGEST_NGRAM = 3, 6
_CERTAIN = 1 << 32
_BLOCK = 10_000


def train_fast(
    stream: Stream, training: Training, progress: Progress, *, skip_gram: bool, subwords: bool
) -> Vectors:
    """Train word2vec, or with `subwords` fastText, with the compiled kernels."""
    random = np.random.default_rng(training.seed)
    size, dim = len(stream.words), training.dim
    rows, bounds = input_rows(stream.words, training.buckets if subwords else 0)
    inputs = padded(int(rows.max()) + 1, dim)
    for first in range(0, len(inputs), _BLOCK):
        block = inputs[first : first + _BLOCK, :dim]
        block[:] = (2 * random.random(block.shape, np.float32) - 1) / dim
    net = Network(
        inputs,
        padded(size, dim),
        rows,
        bounds,
        keep_probabilities(stream.counts),
        alias_table(stream.counts**_NOISE_POWER),
        skip_gram,
        subwords and not skip_gram,
        training.window,
    )
    scratch = Scratch(
        random.integers(1 << 63, size=1, dtype=np.uint64),
        random.integers(size, size=NEGATIVES),
        np.zeros(LONGEST_SENTENCE + 1, np.int32),
        padded(work_rows(training.window), dim),
    )
    start = lengths(_word_vectors(net, dim))
    rate, sentences = training.rate, len(stream.sentences) - 1
    decay = (rate - min(rate, LAST_RATE)) / (training.epochs * len(stream.ids))
    for epoch in range(training.epochs):
        order = random.permutation(sentences)
        for first in range(0, sentences, _BLOCK):
            block = order[first : first + _BLOCK]
            rate = train_sentences(net, scratch, stream.ids, stream.sentences, block, rate, decay)
            progress((epoch + (first + len(block)) / sentences) / training.epochs)
    return Vectors(stream.words, _word_vectors(net, dim), start)


def keep_probabilities(counts: Array) -> Array:
    """Return each word's probability of surviving word2vec's subsampling, out of 2³²."""
    threshold = _SAMPLE * counts.sum()
    chance = (np.sqrt(counts / threshold) + 1) * threshold / counts
    chances: Array = (np.minimum(chance, 1) * _CERTAIN).astype(np.int64)
    return chances


def alias_table(weights: Array) -> Array:
    """Build Vose's alias table for drawing indices by `weights` in constant time.

    Each row holds a threshold out of 2³², and the index to take instead when a draw is above it.
    """
    shares = (weights * len(weights) / weights.sum()).tolist()
    table = [[_CERTAIN, word] for word in range(len(shares))]
    small = [word for word, share in enumerate(shares) if share < 1]
    large = [word for word, share in enumerate(shares) if share >= 1]
    while small and large:
        word, other = small.pop(), large.pop()
        table[word] = [int(shares[word] * _CERTAIN), other]
        shares[other] -= 1 - shares[word]
        (small if shares[other] < 1 else large).append(other)
    return np.array(table, np.int64)


def input_rows(words: list[str], buckets: int) -> tuple[Array, Array]:
    """List the input rows of all words, and return that list with each word's offset into it.

    A word has its own row and then, if there are `buckets`, a row for each of its character
    n-grams. Only the buckets that are in use get a row.
    """
    if not buckets:
        return np.arange(len(words), dtype=np.int32), np.arange(len(words) + 1, dtype=np.int64)
    from gensim.models.fasttext import ft_ngram_hashes  # word2vec does without this slow import

    row_of: dict[int, int] = {}
    rows, bounds = [], [0]
    for row, word in enumerate(words):
        hashes = ft_ngram_hashes(word, _SHORTEST_NGRAM, _LONGEST_NGRAM, buckets)
        rows += [row, *(row_of.setdefault(one, len(words) + len(row_of)) for one in hashes)]
        bounds.append(len(rows))
    return np.array(rows, np.int32), np.array(bounds, np.int64)


def _word_vectors(net: Network, dim: int) -> Array:
    """Return the word vectors, (words, dim): the mean of each word's input rows."""
    sizes = np.diff(net.bounds)
    shares = np.repeat(1 / sizes, sizes).astype(np.float32)
    means = csr_array((shares, net.rows, net.bounds), shape=(len(sizes), len(net.inputs)))
    return np.ascontiguousarray((means @ net.inputs)[:, :dim])
