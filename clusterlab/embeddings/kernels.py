"""One compiled core for word2vec and fastText, CBOW and skip-gram, with negative sampling.

A word's input is the sum of its rows: one for word2vec, and its n-grams too for fastText. The sum
is taken once as the word enters the window and updated there. What it gained is spread over the
rows as the word leaves.

Each pair of skip-gram draws its own noise words. Sharing them across a window is quicker, but it
raises the Dunn index above gensim's: see benchmarks/README.md.
"""

from typing import NamedTuple

import numpy as np

from clusterlab.embeddings.simd import (
    WIDTH,
    add_product,
    compiled,
    filled,
    load,
    prefetch,
    store,
    total,
)
from clusterlab.text.arrays import Array

NEGATIVES = 5
_MAX_DOT, _STEPS = 6.0, 1000
_SIGMOID = (1 / (1 + np.exp(_MAX_DOT - np.arange(_STEPS) * 2 * _MAX_DOT / _STEPS))).astype("f4")
_HIDDEN, _GRADIENT, _RING = 0, 1, 2


class Network(NamedTuple):
    """The weights, and the tables that sampling needs."""

    inputs: Array
    outputs: Array
    rows: Array
    """The input rows of all words, one word after another."""
    bounds: Array
    """Offsets into `rows`."""
    keep: Array
    """The chance that an occurrence of a word is used, out of 2³²."""
    noise: Array
    """Walker's alias table: for each word a threshold out of 2³², and a word to take instead."""
    skip_gram: bool
    saturates: bool
    """Whether a product beyond ±6 still teaches. In gensim it does only for fastText CBOW."""
    window: int


class Scratch(NamedTuple):
    """Working memory."""

    state: Array
    """The random generator's one number."""
    negatives: Array
    """The noise words for the next step, drawn ahead so that their rows arrive in time."""
    kept: Array
    work: Array
    """The hidden layer, its gradient, and each window slot's sum now and as it entered."""


def slots(window: int) -> int:
    """Return the size of the ring buffer for the words of a context window: a power of two."""
    return 1 << (2 * window + 1).bit_length()


def work_rows(window: int) -> int:
    """Return the number of rows of working memory that training with this window needs."""
    return _RING + 2 * slots(window)


@compiled
def _random(state: Array) -> tuple[int, int]:
    """Advance the SplitMix64 generator in `state`, and return two random numbers below 2³²."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return np.int64(z >> np.uint64(32)), np.int64(z & np.uint64(0xFFFFFFFF))  # type: ignore[return-value]


@compiled
def _add(to: Array, row: int, source: Array, source_row: int, factor: float) -> None:
    """`to[row] += factor * source[source_row]`"""
    scale = filled(factor)
    for c in range(0, to.shape[1], WIDTH):
        store(to, row, c, add_product(load(to, row, c), scale, load(source, source_row, c)))


@compiled
def _set(to: Array, row: int, source_row: int, factor: float) -> None:
    """`to[row] = factor * to[source_row]`"""
    for c in range(0, to.shape[1], WIDTH):
        store(to, row, c, add_product(filled(0.0), filled(factor), load(to, source_row, c)))


@compiled
def _clear(to: Array, row: int) -> None:
    """`to[row] = 0`"""
    for c in range(0, to.shape[1], WIDTH):
        store(to, row, c, filled(0.0))


@compiled
def _error(dot: float, label: float, saturates: bool) -> float:
    """Return `label` less the sigmoid of `dot`. Beyond ±6 it is 0, unless the sigmoid `saturates`."""
    if abs(dot) < _MAX_DOT:
        step = int((np.float32(dot) + np.float32(_MAX_DOT)) * np.float32(_STEPS / _MAX_DOT / 2))
        return label - _SIGMOID[min(max(step, 0), _STEPS - 1)]  # type: ignore[no-any-return]
    return label - (dot > 0) if saturates else 0.0


@compiled
def _negative_sampling(net: Network, scratch: Scratch, target: int, rate: float) -> None:
    """Take one negative-sampling step for `target` against five noise words.

    The output rows are updated, and the hidden layer's gradient is left in `scratch.work`.
    """
    out, work, drawn = net.outputs, scratch.work, scratch.negatives
    n1, n2, n3, n4, n5 = drawn[0], drawn[1], drawn[2], drawn[3], drawn[4]
    for i in range(NEGATIVES):
        high, low = _random(scratch.state)
        word = (high * len(net.noise)) >> 32
        other = net.noise[word, 1]
        drawn[i] = word if low < net.noise[word, 0] else other

    s0 = s1 = s2 = s3 = s4 = s5 = filled(0.0)
    for c in range(0, out.shape[1], WIDTH):
        hidden = load(work, _HIDDEN, c)
        s0 = add_product(s0, hidden, load(out, target, c))
        s1 = add_product(s1, hidden, load(out, n1, c))
        s2 = add_product(s2, hidden, load(out, n2, c))
        s3 = add_product(s3, hidden, load(out, n3, c))
        s4 = add_product(s4, hidden, load(out, n4, c))
        s5 = add_product(s5, hidden, load(out, n5, c))
    steps = (
        (np.int64(target), filled(rate * _error(total(s0), 1.0, net.saturates))),
        (n1, filled(rate * (n1 != target) * _error(total(s1), 0.0, net.saturates))),
        (n2, filled(rate * (n2 != target) * _error(total(s2), 0.0, net.saturates))),
        (n3, filled(rate * (n3 != target) * _error(total(s3), 0.0, net.saturates))),
        (n4, filled(rate * (n4 != target) * _error(total(s4), 0.0, net.saturates))),
        (n5, filled(rate * (n5 != target) * _error(total(s5), 0.0, net.saturates))),
    )
    for c in range(0, out.shape[1], WIDTH):
        for i in range(NEGATIVES):
            prefetch(out, drawn[i], c)
        hidden, gradient = load(work, _HIDDEN, c), filled(0.0)
        for row, step in steps:
            weights = load(out, row, c)
            gradient = add_product(gradient, step, weights)
            store(out, row, c, add_product(weights, step, hidden))
        store(work, _GRADIENT, c, gradient)


@compiled
def _enter_window(net: Network, work: Array, word: int, slot: int) -> None:
    """Sum a word's input rows into `work[slot]` as it enters the window, with a copy in the next
    row.
    """
    first, end = net.bounds[word], net.bounds[word + 1]
    for c in range(0, work.shape[1], WIDTH):
        prefetch(net.outputs, word, c)
        summed = filled(0.0)
        for i in range(first, end):
            summed = add_product(summed, filled(1.0), load(net.inputs, net.rows[i], c))
        store(work, slot, c, summed)
        store(work, slot + 1, c, summed)


@compiled
def _leave_window(net: Network, work: Array, word: int, slot: int) -> None:
    """Spread what a word's sum in `work[slot]` gained in the window over its input rows."""
    first, end = net.bounds[word], net.bounds[word + 1]
    _add(work, slot, work, slot + 1, -1.0)
    for i in range(first, end):
        _add(net.inputs, net.rows[i], work, slot, 1 / (end - first))


@compiled
def _train_sentence(net: Network, scratch: Scratch, length: int, rate: float) -> None:
    """Train skip-gram or CBOW on one sentence: the first `length` words of `scratch.kept`."""
    kept, work, bounds = scratch.kept, scratch.work, net.bounds
    mask = (len(work) - _RING) // 2 - 1
    # Skip-gram has one input at a time, so nothing needs to enter early or leave late.
    lead = 0 if net.skip_gram else net.window
    for at in range(-lead, length + lead):
        if at + lead + 1 < length:
            word = kept[at + lead + 1]
            for i in range(bounds[word], bounds[word + 1]):
                for c in range(0, work.shape[1], WIDTH):
                    prefetch(net.inputs, net.rows[i], c)
        if at + lead < length:
            _enter_window(net, work, kept[at + lead], _RING + 2 * ((at + lead) & mask))
        if 0 <= at < length:
            reach = net.window - ((_random(scratch.state)[0] * net.window) >> 32)
            first, end = max(0, at - reach), min(length, at + reach + 1)
            if net.skip_gram:
                slot, size = _RING + 2 * (at & mask), bounds[kept[at] + 1] - bounds[kept[at]]
                for other in range(first, end):
                    if other != at:
                        # gensim divides by the number of n-grams, not of rows.
                        _set(work, _HIDDEN, slot, 1 / max(1, size - 1))
                        _negative_sampling(net, scratch, kept[other], rate)
                        _add(work, slot, work, _GRADIENT, float(size))
            elif end - first > 1:
                _clear(work, _HIDDEN)
                size = 0
                for other in range(first, end):
                    if other != at:
                        _add(work, _HIDDEN, work, _RING + 2 * (other & mask), 1.0)
                        size += bounds[kept[other] + 1] - bounds[kept[other]]
                _set(work, _HIDDEN, _HIDDEN, 1 / size)
                _negative_sampling(net, scratch, kept[at], rate)
                for other in range(first, end):
                    if other != at:
                        size = bounds[kept[other] + 1] - bounds[kept[other]]
                        _add(work, _RING + 2 * (other & mask), work, _GRADIENT, float(size))
        if at >= lead:
            _leave_window(net, work, kept[at - lead], _RING + 2 * ((at - lead) & mask))


@compiled
def train_sentences(
    net: Network,
    scratch: Scratch,
    ids: Array,
    sentences: Array,
    order: Array,
    rate: float,
    decay: float,
) -> float:
    """Train on the sentences in `order`. The rate falls by `decay` a word, and is returned."""
    for number in order:
        length = 0
        for place in range(sentences[number], sentences[number + 1]):
            scratch.kept[length] = ids[place]
            length += _random(scratch.state)[0] < net.keep[ids[place]]
        if length > 1:
            _train_sentence(net, scratch, length, rate)
        rate -= decay * (sentences[number + 1] - sentences[number])
    return rate
