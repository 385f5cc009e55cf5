"""Compiled beam searches through second-order hidden Markov models. Scores are log chances."""

from typing import NamedTuple

import numpy as np
from numba import njit

from clusterlab.text.arrays import Array

EMPTY, START, END = 0, 1, 2  # HanTa's tags around a word or a sentence
LONGEST_ENDING = 4
_WORD_BEAM, _SENTENCE_BEAM = 4, 6
_ONE_UNKNOWN_PIECE = 4.6  # what HanTa charges for not splitting an unknown word
_IMPOSSIBLE = -1e6


class States(NamedTuple):
    """A state is the last two tags."""

    rows: Array
    """For two tags, their row of `onward`."""
    onward: Array
    """The score of each next tag."""


class Morphology(NamedTuple):
    """The model of words as morphemes."""

    states: States
    closing: Array
    """For each state, the score of ending the word with each part of speech."""
    bounds: Array
    """For each known morpheme, offsets into `tags` and `scores`."""
    tags: Array
    scores: Array
    open_tags: Array
    """The tags that an unknown morpheme can have."""
    by_ending: Array
    """For each ending and open tag; NaN where that tag lacks it. The first is the empty one."""
    by_length: Array


@njit(cache=True)
def _beam_threshold(scores: Array, beam: int) -> float:
    """Return the least score that survives pruning: 1 below the last of the best `beam` scores."""
    best = np.full(beam, -np.inf)
    for score in scores:
        place = beam - 1
        if score > best[place]:
            while place and score > best[place - 1]:
                best[place] = best[place - 1]
                place -= 1
            best[place] = score
    return max(best[-1] - 1, _IMPOSSIBLE)


@njit(cache=True)
def _piece_scores(
    model: Morphology, into: Array, morpheme: int, endings: Array, length: int, size: int
) -> None:
    """Fill `into` with the score of a piece of a word under each tag.

    The piece, `length` of the word's `size` letters, is scored as a known morpheme or else by its
    ending.
    """
    into[:] = -np.inf
    for place in range(len(model.open_tags) if size < 4 or length > 2 else 0):
        by_ending = model.by_ending[0, place]
        for letters in range(min(LONGEST_ENDING, length - 1)):
            if endings[letters] >= 0 and not np.isnan(model.by_ending[endings[letters], place]):
                by_ending = model.by_ending[endings[letters], place]
        score = model.by_length[place, min(length, 24)] + by_ending
        into[model.open_tags[place]] = score - _ONE_UNKNOWN_PIECE * (length == size)
    if morpheme >= 0:
        for at in range(model.bounds[morpheme], model.bounds[morpheme + 1]):
            into[model.tags[at]] = model.scores[at]


@njit(cache=True)
def word_scores(model: Morphology, pieces: Array, endings: Array, size: int) -> Array:
    """The score of each part of speech for a word of `size` letters.

    `pieces` has the morpheme for each start and end, and `endings` the endings before each end.
    """
    rows, onward = model.states
    width, dead = len(rows), len(onward) - 1
    best = np.full((size + 1, len(onward)), -np.inf)
    last_tag = np.zeros(len(onward), np.int64)
    best[0, rows[EMPTY, START]], last_tag[rows[EMPTY, START]] = 0, START
    fits, piece = np.empty(width), 0
    for start in range(size):
        threshold = _beam_threshold(best[start], _WORD_BEAM)
        kept = [state for state in range(dead) if best[start, state] >= threshold]
        for end in range(start + 1, size + 1):
            _piece_scores(
                model, fits, pieces[piece], endings[(end - 1) * LONGEST_ENDING :], end - start, size
            )
            piece += 1
            for tag in range(width):
                if fits[tag] < _IMPOSSIBLE:
                    continue
                for state in kept:
                    score = best[start, state] + onward[state, tag] + fits[tag]
                    following = rows[last_tag[state], tag]
                    if score > best[end, following] and following != dead:
                        best[end, following], last_tag[following] = score, tag

    # For each part of speech, the best path through each last morpheme counts.
    scores = np.full(width, -np.inf)
    alive = [state for state in range(dead) if best[size, state] > _IMPOSSIBLE]
    for tag in range(width):
        for state in alive:
            fits[last_tag[state]] = -np.inf
        for state in alive:
            fits[last_tag[state]] = max(
                fits[last_tag[state]], best[size, state] + model.closing[state, tag]
            )
        for state in alive:
            if fits[last_tag[state]] > _IMPOSSIBLE:
                scores[tag] = np.logaddexp(scores[tag], fits[last_tag[state]])
                fits[last_tag[state]] = -np.inf
    return scores


@njit(cache=True)
def best_tags(
    states: States, bounds: Array, tags: Array, fits: Array, words: Array, sentences: Array
) -> Array:
    """The likeliest tag of each word. `bounds` are offsets into each word's `tags` and `fits`."""
    rows, onward = states
    found = np.zeros(len(words), np.int64)
    node_of = np.full(rows.shape, -1)
    longest = most = 1
    for number in range(len(sentences) - 1):
        longest = max(longest, sentences[number + 1] - sentences[number])
    for word in words:
        most = max(most, bounds[word + 1] - bounds[word])
    # The nodes of a sentence's lattice, one word's after another.
    room = 2 + longest * most * most
    score, tag, before = np.empty(room), np.empty(room, np.int64), np.empty(room, np.int64)
    for number in range(len(sentences) - 1):
        tag[0], tag[1], before[1], score[1] = EMPTY, START, 0, 0
        first, end = 1, 2
        for word in words[sentences[number] : sentences[number + 1]]:
            threshold, made = _beam_threshold(score[first:end], _SENTENCE_BEAM), end
            for node in range(first, end):
                if score[node] < threshold:
                    continue
                state = rows[tag[before[node]], tag[node]]
                for at in range(bounds[word], bounds[word + 1]):
                    total = score[node] + onward[state, tags[at]] + fits[at]
                    place = node_of[tag[node], tags[at]]
                    if place < 0:
                        node_of[tag[node], tags[at]] = made
                        score[made], tag[made], before[made] = total, tags[at], node
                        made += 1
                    elif total > score[place]:
                        score[place], before[place] = total, node
            first, end = end, made
            for node in range(first, end):
                node_of[tag[before[node]], tag[node]] = -1
        last = first
        for node in range(first, end):
            score[node] += onward[rows[tag[before[node]], tag[node]], END]
            if score[node] > score[last]:
                last = node
        for place in range(sentences[number + 1] - 1, sentences[number] - 1, -1):
            found[place], last = tag[last], before[last]
    return found
