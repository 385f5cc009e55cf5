"""Which words describe a hit, and which stand near it, by rules on the tags."""

from functools import lru_cache

import numpy as np
from numba import njit

from clusterlab.corpus.tagsets import ADJ, PROPN, TAG_CODES
from clusterlab.project.texts import Texts
from clusterlab.text.arrays import Array
from clusterlab.text.matching import Spans
from clusterlab.text.running_text import RunningText

FARTHEST = 100
"""In a longer sentence, the most tokens between two words that are said to co-occur."""

_LONGEST_NAME = 6
_NOUN, _AUX, _ADV, _ADP, _DET = (TAG_CODES[tag] for tag in ("NOUN", "AUX", "ADV", "ADP", "DET"))
_CAPITAL, _LINK, _HYPHEN, _NEGATION = 1, 2, 4, 8
_FLAGS = {
    **dict.fromkeys((",", "and", "but", "und", "en", "et", "y", "e"), _LINK),
    **dict.fromkeys(
        ("not", "n't", "never", "hardly", "nicht", "niet", "pas", "no", "non"), _NEGATION
    ),
    "-": _HYPHEN,
}
_ADJECTIVES_FOLLOW = ("fr", "es", "it", "pt", "ca", "ro")


@lru_cache(maxsize=1)
def _form_flags(texts: Texts) -> Array:
    """For each written form, bit flags for a capital, a conjunction, a hyphen and a negation."""
    running = texts.running
    capitals = np.array([form[:1].isupper() for form in running.forms], np.uint8)
    flags: Array = np.array([_FLAGS.get(key, 0) for key in running.keys], np.uint8)[running.key_of]
    return flags | capitals


@njit(cache=True)
def _describing(
    ids: Array,
    tags: Array,
    flags: Array,
    starts: Array,
    ends: Array,
    firsts: Array,
    lasts: Array,
    follow: bool,
) -> tuple[Array, Array]:
    """The adjectives that describe hits, as arrays of the hit's index and the token position.

    A hit runs from `starts` to `ends` in a sentence from `firsts` to `lasts`. `follow` says that
    the language puts adjectives after the noun.
    """
    hits, places = [], []
    for hit in range(len(starts)):
        start, end, first, last = starts[hit], ends[hit], firsts[hit], lasts[hit]
        after = tags[end] if end < last else 0
        if after == PROPN:
            continue

        # Before it. In *the old China policy* only a capitalised adjective is the name's.
        modifies = after == _NOUN or (end < last and flags[ids[end]] & _HYPHEN > 0)
        at = start - 1
        if at >= first and tags[at] == PROPN == tags[start] and not modifies:
            at -= 1
        while at >= first and tags[at] == ADJ and (flags[ids[at]] & _CAPITAL or not modifies):
            if at == first or not flags[ids[at - 1]] & _NEGATION:
                hits.append(hit)
                places.append(at)
            at -= 1
            if at > first and flags[ids[at]] & _LINK and tags[at - 1] == ADJ:
                at -= 1

        # After it, as in *China is very strong*, but not in *the case of China is clear*.
        at -= at >= first and tags[at] == _DET
        is_subject = at < first or tags[at] not in (_ADP, PROPN)
        at = end
        if after == _AUX and is_subject:
            while at < last and tags[at] in (_AUX, _ADV) and not flags[ids[at]] & _NEGATION:
                at += 1
        elif not follow:
            continue
        while at < last and tags[at] == ADJ:
            if at + 1 < last and (
                tags[at + 1] in (_NOUN, PROPN, ADJ) or flags[ids[at + 1]] & _HYPHEN
            ):
                break
            hits.append(hit)
            places.append(at)
            at += 2 if at + 1 < last and flags[ids[at + 1]] & _LINK else last
    return np.array(hits, np.int64), np.array(places, np.int64)


def describing(texts: Texts, spans: Spans, language: str) -> tuple[Array, Array]:
    """The adjectives that describe spans, as arrays of the span's index and the token position."""
    running = texts.running
    nouns = np.flatnonzero(np.isin(running.tags[spans.ends - 1], (PROPN, _NOUN, 0)))
    spans, follow = spans.at(nouns), language in _ADJECTIVES_FOLLOW
    bounds = running.sentence_at(spans.starts)
    hits, places = _describing(
        running.ids, running.tags, _form_flags(texts), *spans, *bounds, follow
    )
    return nouns[hits], places


def described(texts: Texts, spans: Spans, language: str) -> tuple[Array, Array, list[str]]:
    """The names that adjective spans describe: each pair's span index and name index, and the
    list of names."""
    running, flags = texts.unjoined, _form_flags(texts)
    tags = running.tags
    numbers = np.flatnonzero((spans.ends == spans.starts + 1) & (tags[spans.starts] == ADJ))
    adjectives = spans.starts[numbers]
    around = (adjectives[:, None] + np.arange(-8, 9)).clip(0, len(tags) - 1)
    heads = np.unique(around[tags[around] == PROPN])
    which, places = describing(texts, Spans(heads, heads + 1), language)
    own = np.isin(places, adjectives)
    heads, places = heads[which[own]], places[own]
    limits = np.where(places < heads, places + 1, running.sentence_at(heads)[0])
    before = heads[:, None] - np.arange(_LONGEST_NAME)
    ids = running.ids.take(before, mode="clip")
    fits = np.isin(tags.take(before, mode="clip"), (PROPN, ADJ)) & (flags[ids] & _CAPITAL > 0)
    fits[:, 0] = True
    inside = np.logical_and.accumulate(fits & (before >= limits[:, None]), axis=1)
    runs, which = np.unique(np.where(inside, running.word_of[ids], -1), axis=0, return_inverse=True)
    names = ["_".join(running.words[row] for row in run[::-1] if row >= 0) for run in runs.tolist()]
    return numbers[np.searchsorted(adjectives, places)], which.ravel(), names


def surroundings(running: RunningText, spans: Spans) -> Spans:
    """The sentence around each span, cut to at most `FARTHEST` tokens on either side."""
    firsts, lasts = running.sentence_at(spans.starts)
    return Spans(
        np.maximum(firsts, spans.starts - FARTHEST), np.minimum(lasts, spans.ends + FARTHEST)
    )


@njit(cache=True, nogil=True)
def _count_cooccurrences(
    ids: Array,
    word_of: Array,
    size: int,
    starts: Array,
    ends: Array,
    firsts: Array,
    lasts: Array,
    documents: Array,
) -> Array:
    # For each word: its lines, its documents, the last of each that was counted, and the hit that
    # it has not met yet because it is part of it.
    seen = np.zeros((size + 1, 5), np.int32)
    hit = 0
    while hit < len(starts):
        # Hits with the same surroundings are counted in one pass.
        end = hit + 1
        while end < len(starts) and firsts[end] == firsts[hit] and lasts[end] == lasts[hit]:
            end += 1
        inner = hit
        for at in range(firsts[hit], lasts[hit]):
            inner += inner < end and at >= ends[inner]
            word, in_a_hit = word_of[ids[at]], inner < end and at >= starts[inner]
            # A word of a hit is near the other hits, and near its own only if it comes again.
            if seen[word, 2] != hit + 1:
                lines, seen[word, 2] = end - hit - in_a_hit, hit + 1
                seen[word, 4] = inner + 1 if in_a_hit else 0
            elif seen[word, 4] and not (in_a_hit and seen[word, 4] == inner + 1):
                lines, seen[word, 4] = 1, 0
            else:
                continue
            seen[word, 0] += lines
            if lines and seen[word, 3] != documents[hit] + 1:
                seen[word, 1] += 1
                seen[word, 3] = documents[hit] + 1
        hit = end
    return seen[:size, :2]


def cooccurrences(running: RunningText, spans: Spans) -> Array:
    """For each word, the spans whose sentence holds it, and their documents."""
    words = running.ids, running.word_of, len(running.words)
    found: Array = _count_cooccurrences(
        *words, *spans, *surroundings(running, spans), running.document_at(spans.starts)
    )
    return found


def cooccurs(running: RunningText, spans: Spans, others: Spans, reach: int = 0) -> Array:
    """True for each span that has one of `others` in its sentence, within `reach` words if not
    0."""
    firsts, lasts = surroundings(running, spans)
    if reach:
        firsts = np.maximum(firsts, word_beside(running, spans.starts, -reach))
        lasts = np.minimum(lasts, word_beside(running, spans.ends - 1, reach) + 1)
    before = np.searchsorted(others.ends, [firsts, spans.starts], "right")
    after = np.searchsorted(others.starts, [spans.ends, lasts])
    found: Array = (before[1] > before[0]) | (after[1] > after[0])
    return found


def word_beside(running: RunningText, places: Array, number: int) -> Array:
    """The position of the word `number` words after each position, or before it if negative.

    Punctuation does not count.
    """
    step, places = (1 if number > 0 else -1), places.copy()
    for _ in range(abs(number)):
        places += step
        moving = np.flatnonzero(~running.is_word[running.ids.take(places, mode="clip")])
        while len(moving := moving[(places[moving] >= 0) & (places[moving] < len(running.ids))]):
            places[moving] += step
            moving = moving[~running.is_word[running.ids.take(places[moving], mode="clip")]]
    return places
