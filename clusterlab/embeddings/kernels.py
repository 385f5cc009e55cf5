"""One compiled core for word2vec and fastText, CBOW and skip-gram, with negative sampling.

A word's input is the sum of its rows: one for word2vec, and its n-grams too for fastText. The sum
is taken once as the word enters the window and updated there. What it gained is spread over the
rows as the word leaves.

In skip-gram all the words of a window share their five noise words (Ji et al. 2016), so a step is a
small product of matrices whose rows are already in the cache.
"""

from typing import NamedTuple

import numpy as np

from clusterlab.embeddings.lanes import (
    WIDTH,
    add_product,
    compiled,
    errors,
    filled,
    load,
    prefetch,
    product,
    store,
    total,
    totals,
)
from clusterlab.text.arrays import Array

NEGATIVES = 5
_MAX_DOT, _STEPS = 6.0, 1000
_SIGMOID = (1 / (1 + np.exp(_MAX_DOT - np.arange(_STEPS) * 2 * _MAX_DOT / _STEPS))).astype("f4")
_HIDDEN, _GRADIENT, _RING = 0, 1, 2
_SHARE, _SIZE = 6, 7  # in a row of `Scratch.steps`, after the six errors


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
    steps: Array
    """For skip-gram, a row of lanes for each window slot, and two for the labels and rates."""


def slots(window: int) -> int:
    """The size of the ring of window slots: a power of two."""
    return 1 << (2 * window + 1).bit_length()


def work_rows(window: int) -> int:
    """The rows that `Scratch.work` needs."""
    return _RING + 2 * slots(window)


@compiled
def _random(state: Array) -> tuple[int, int]:
    """Two numbers below 2³², from SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return np.int64(z >> np.uint64(32)), np.int64(z & np.uint64(0xFFFFFFFF))  # type: ignore[return-value]


@compiled
def _add(to: Array, row: int, source: Array, source_row: int, factor: float) -> None:
    scale = filled(factor)
    for c in range(0, to.shape[1], WIDTH):
        store(to, row, c, add_product(load(to, row, c), scale, load(source, source_row, c)))


@compiled
def _set(to: Array, row: int, source_row: int, factor: float) -> None:
    for c in range(0, to.shape[1], WIDTH):
        store(to, row, c, add_product(filled(0.0), filled(factor), load(to, source_row, c)))


@compiled
def _clear(to: Array, row: int) -> None:
    for c in range(0, to.shape[1], WIDTH):
        store(to, row, c, filled(0.0))


@compiled
def _error(dot: float, label: float, saturates: bool) -> float:
    if abs(dot) < _MAX_DOT:
        step = int((np.float32(dot) + np.float32(_MAX_DOT)) * np.float32(_STEPS / _MAX_DOT / 2))
        return label - _SIGMOID[min(max(step, 0), _STEPS - 1)]  # type: ignore[no-any-return]
    return label - (dot > 0) if saturates else 0.0


@compiled
def _draw(net: Network, scratch: Scratch) -> tuple[int, int, int, int, int]:
    """The five noise words that were drawn last. The next five take their place."""
    drawn = scratch.negatives
    ready = drawn[0], drawn[1], drawn[2], drawn[3], drawn[4]
    for i in range(NEGATIVES):
        high, low = _random(scratch.state)
        word = (high * len(net.noise)) >> 32
        other = net.noise[word, 1]
        drawn[i] = word if low < net.noise[word, 0] else other
    return ready


@compiled
def _learn_window(
    net: Network, scratch: Scratch, at: int, first: int, end: int, rate: float
) -> None:
    """Skip-gram: push each neighbour's product with the word `at` up, and with five noise words down."""
    out, work, steps, kept = net.outputs, scratch.work, scratch.steps, scratch.kept
    mask, labels, rates = len(steps) - 3, len(steps) - 2, len(steps) - 1
    n0 = np.int64(kept[at])
    n1, n2, n3, n4, n5 = noise = _draw(net, scratch)
    steps[labels, 0], steps[rates, 0] = 1.0, rate
    for i in range(NEGATIVES):
        steps[rates, i + 1] = rate * (noise[i] != n0)

    for other in range(first, end):
        if other == at:
            continue
        slot = other & mask
        s0 = s1 = s2 = s3 = s4 = s5 = filled(0.0)
        for c in range(0, out.shape[1], WIDTH):
            summed = load(work, _RING + 2 * slot, c)
            s0 = add_product(s0, summed, load(out, n0, c))
            s1 = add_product(s1, summed, load(out, n1, c))
            s2 = add_product(s2, summed, load(out, n2, c))
            s3 = add_product(s3, summed, load(out, n3, c))
            s4 = add_product(s4, summed, load(out, n4, c))
            s5 = add_product(s5, summed, load(out, n5, c))
        size = net.bounds[kept[other] + 1] - net.bounds[kept[other]]
        share = np.float32(1) / np.float32(
            max(1, size - 1)
        )  # gensim divides by the n-grams, not the rows
        dots = product(totals(s0, s1, s2, s3, s4, s5), filled(share))
        wrong = errors(dots, load(steps, labels, 0), filled(_MAX_DOT))
        store(steps, slot, 0, product(wrong, load(steps, rates, 0)))
        steps[slot, _SHARE], steps[slot, _SIZE] = share, size

    for c in range(0, out.shape[1], WIDTH):
        for i in range(NEGATIVES):
            prefetch(out, scratch.negatives[i], c)
        w0, w1, w2 = load(out, n0, c), load(out, n1, c), load(out, n2, c)
        w3, w4, w5 = load(out, n3, c), load(out, n4, c), load(out, n5, c)
        s0 = s1 = s2 = s3 = s4 = s5 = filled(0.0)
        for other in range(first, end):
            if other == at:
                continue
            slot = other & mask
            summed = load(work, _RING + 2 * slot, c)
            hidden = product(summed, filled(steps[slot, _SHARE]))
            e0, e1, e2 = filled(steps[slot, 0]), filled(steps[slot, 1]), filled(steps[slot, 2])
            e3, e4, e5 = filled(steps[slot, 3]), filled(steps[slot, 4]), filled(steps[slot, 5])
            gradient = add_product(add_product(product(e0, w0), e1, w1), e2, w2)
            gradient = add_product(add_product(add_product(gradient, e3, w3), e4, w4), e5, w5)
            store(
                work, _RING + 2 * slot, c, add_product(summed, gradient, filled(steps[slot, _SIZE]))
            )
            s0, s1 = add_product(s0, e0, hidden), add_product(s1, e1, hidden)
            s2, s3 = add_product(s2, e2, hidden), add_product(s3, e3, hidden)
            s4, s5 = add_product(s4, e4, hidden), add_product(s5, e5, hidden)
        for row, gained in ((n0, s0), (n1, s1), (n2, s2), (n3, s3), (n4, s4), (n5, s5)):
            store(out, row, c, add_product(load(out, row, c), filled(1.0), gained))


@compiled
def _learn(net: Network, scratch: Scratch, target: int, rate: float) -> None:
    """CBOW: push the hidden layer's product with `target` up and with five noise words down."""
    out, work, drawn = net.outputs, scratch.work, scratch.negatives
    n1, n2, n3, n4, n5 = _draw(net, scratch)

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
def _enter(net: Network, work: Array, word: int, slot: int) -> None:
    first, end = net.bounds[word], net.bounds[word + 1]
    for c in range(0, work.shape[1], WIDTH):
        prefetch(net.outputs, word, c)
        summed = filled(0.0)
        for i in range(first, end):
            summed = add_product(summed, filled(1.0), load(net.inputs, net.rows[i], c))
        store(work, slot, c, summed)
        store(work, slot + 1, c, summed)


@compiled
def _leave(net: Network, work: Array, word: int, slot: int) -> None:
    first, end = net.bounds[word], net.bounds[word + 1]
    _add(work, slot, work, slot + 1, -1.0)
    for i in range(first, end):
        _add(net.inputs, net.rows[i], work, slot, 1 / (end - first))


@compiled
def _sentence(net: Network, scratch: Scratch, length: int, rate: float) -> None:
    kept, work, bounds = scratch.kept, scratch.work, net.bounds
    mask = (len(work) - _RING) // 2 - 1
    lead = net.window
    for at in range(-lead, length + lead):
        if at + lead + 1 < length:
            word = kept[at + lead + 1]
            for i in range(bounds[word], bounds[word + 1]):
                for c in range(0, work.shape[1], WIDTH):
                    prefetch(net.inputs, net.rows[i], c)
        if at + lead < length:
            _enter(net, work, kept[at + lead], _RING + 2 * ((at + lead) & mask))
        if 0 <= at < length:
            reach = net.window - ((_random(scratch.state)[0] * net.window) >> 32)
            first, end = max(0, at - reach), min(length, at + reach + 1)
            if net.skip_gram:
                _learn_window(net, scratch, at, first, end, rate)
            elif end - first > 1:
                _clear(work, _HIDDEN)
                size = 0
                for other in range(first, end):
                    if other != at:
                        _add(work, _HIDDEN, work, _RING + 2 * (other & mask), 1.0)
                        size += bounds[kept[other] + 1] - bounds[kept[other]]
                _set(work, _HIDDEN, _HIDDEN, 1 / size)
                _learn(net, scratch, kept[at], rate)
                for other in range(first, end):
                    if other != at:
                        size = bounds[kept[other] + 1] - bounds[kept[other]]
                        _add(work, _RING + 2 * (other & mask), work, _GRADIENT, float(size))
        if at >= lead:
            _leave(net, work, kept[at - lead], _RING + 2 * ((at - lead) & mask))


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
            _sentence(net, scratch, length, rate)
        rate -= decay * (sentences[number + 1] - sentences[number])
    return rate
