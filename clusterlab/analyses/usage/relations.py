"""Which words describe a hit, and which stand near it, by rules on the tags."""

from functools import lru_cache

import numpy as np
from numba import njit

from clusterlab.analyses.usage.matching import Spans
from clusterlab.analyses.usage.texts import Texts
from clusterlab.corpus.tagsets import ADJ, PROPN, TAG_CODES
from clusterlab.text.arrays import Array
from clusterlab.text.running_text import RunningText

FARTHEST = 100
"""In a longer sentence, the most tokens between two words that are said to meet."""

_NOUN, _AUX, _ADV, _ADP, _DET = (TAG_CODES[tag] for tag in ("NOUN", "AUX", "ADV", "ADP", "DET"))
_CONTENT = (PROPN, ADJ, _NOUN, TAG_CODES["VERB"])
_CAPITAL, _LINK, _HYPHEN, _NEGATION = 1, 2, 4, 8
_SIGNS = {
    **dict.fromkeys((",", "and", "but", "und", "en", "et", "y", "e"), _LINK),
    **dict.fromkeys(
        ("not", "n't", "never", "hardly", "nicht", "niet", "pas", "no", "non"), _NEGATION
    ),
    "-": _HYPHEN,
}
_ADJECTIVES_FOLLOW = ("fr", "es", "it", "pt", "ca", "ro")


@lru_cache(maxsize=1)
def _signs(texts: Texts) -> Array:
    running = texts.running
    capitals = np.array([form[:1].isupper() for form in running.forms], np.uint8)
    signs: Array = np.array([_SIGNS.get(key, 0) for key in running.keys], np.uint8)[running.key_of]
    return signs | capitals


@njit(cache=True)
def _describing(
    ids: Array,
    tags: Array,
    signs: Array,
    starts: Array,
    ends: Array,
    firsts: Array,
    lasts: Array,
    follow: bool,
) -> tuple[Array, Array]:
    hits, places = [], []
    for hit in range(len(starts)):
        start, end, first, last = starts[hit], ends[hit], firsts[hit], lasts[hit]
        after = tags[end] if end < last else 0
        if after == PROPN or tags[end - 1] not in (PROPN, _NOUN, 0):
            continue

        # Before it. In *the old China policy* only a capitalised adjective is the name's.
        modifies = after == _NOUN or (end < last and signs[ids[end]] & _HYPHEN > 0)
        at = start - 1
        if at >= first and tags[at] == PROPN == tags[start] and not modifies:
            at -= 1
        while at >= first and tags[at] == ADJ and (signs[ids[at]] & _CAPITAL or not modifies):
            if at == first or not signs[ids[at - 1]] & _NEGATION:
                hits.append(hit)
                places.append(at)
            at -= 1
            if at > first and signs[ids[at]] & _LINK and tags[at - 1] == ADJ:
                at -= 1

        # After it, as in *China is very strong*, but not in *the case of China is clear*.
        at -= at >= first and tags[at] == _DET
        is_subject = at < first or tags[at] not in (_ADP, PROPN)
        at = end
        if after == _AUX and is_subject:
            while at < last and tags[at] in (_AUX, _ADV) and not signs[ids[at]] & _NEGATION:
                at += 1
        elif not follow:
            continue
        while at < last and tags[at] == ADJ:
            if at + 1 < last and (
                tags[at + 1] in (_NOUN, PROPN, ADJ) or signs[ids[at + 1]] & _HYPHEN
            ):
                break
            hits.append(hit)
            places.append(at)
            at += 2 if at + 1 < last and signs[ids[at + 1]] & _LINK else last
    return np.array(hits, np.int64), np.array(places, np.int64)


def describing(texts: Texts, spans: Spans, language: str) -> tuple[Array, Array]:
    """Pairs of a span's number and the place of an adjective that describes it."""
    running = texts.running
    bounds, follow = running.sentence_at(spans.starts), language in _ADJECTIVES_FOLLOW
    pairs: tuple[Array, Array] = _describing(
        running.ids, running.tags, _signs(texts), *spans, *bounds, follow
    )
    return pairs


def described(texts: Texts, spans: Spans, language: str) -> tuple[Array, list[str]]:
    """Pairs of an adjective's number among the spans, and a name that it describes."""
    running, signs = texts.running, _signs(texts)
    tags = running.tags
    numbers = np.flatnonzero((spans.ends == spans.starts + 1) & (tags[spans.starts] == ADJ))
    adjectives = spans.starts[numbers]
    around = np.unique((adjectives[:, None] + np.arange(-8, 9)).clip(0, len(tags) - 1))
    heads = around[tags[around] == PROPN]
    which, places = describing(texts, Spans(heads, heads + 1), language)
    own = np.isin(places, adjectives)
    heads, places = heads[which[own]], places[own]

    names, firsts = [], running.sentence_at(heads)[0].tolist()
    for head, place, first in zip(heads.tolist(), places.tolist(), firsts, strict=True):
        start, limit = head, place + 1 if place < head else first
        while (
            start > limit
            and tags[start - 1] in (PROPN, ADJ)
            and signs[running.ids[start - 1]] & _CAPITAL
        ):
            start -= 1
        rows = running.word_of[running.ids[start : head + 1]]
        names.append("_".join(running.words[row] for row in rows if row >= 0))
    return numbers[np.searchsorted(adjectives, places)], names


def surroundings(running: RunningText, spans: Spans) -> Spans:
    """The sentence of each span."""
    firsts, lasts = running.sentence_at(spans.starts)
    return Spans(
        np.maximum(firsts, spans.starts - FARTHEST), np.minimum(lasts, spans.ends + FARTHEST)
    )


def content_words(running: RunningText) -> Array:
    """True for each word that is mostly a name, an adjective, a noun or a verb."""
    return np.isin(running.kinds, _CONTENT)


@njit(cache=True)
def _meetings(
    ids: Array,
    word_of: Array,
    size: int,
    starts: Array,
    ends: Array,
    firsts: Array,
    lasts: Array,
    documents: Array,
) -> Array:
    # For each word: its lines, its documents, and the last of each that was counted.
    seen = np.zeros((size + 1, 4), np.int32)
    for hit in range(len(starts)):
        for at in range(firsts[hit], lasts[hit]):
            own = seen[word_of[ids[at]]]
            if own[2] != hit + 1 and not starts[hit] <= at < ends[hit]:
                own[0] += 1
                own[1] += own[3] != documents[hit] + 1
                own[2], own[3] = hit + 1, documents[hit] + 1
    return seen[:size, :2]


def meetings(running: RunningText, spans: Spans) -> Array:
    """For each word, the spans whose sentence holds it, and their documents."""
    words = running.ids, running.word_of, len(running.words)
    found: Array = _meetings(
        *words, *spans, *surroundings(running, spans), running.document_at(spans.starts)
    )
    return found


def meets(running: RunningText, spans: Spans, others: Spans, reach: int = 0) -> Array:
    """True for each span with another in its sentence, and within `reach` words if that is not 0."""
    firsts, lasts = surroundings(running, spans)
    if reach:
        firsts = np.maximum(firsts, word_beside(running, spans.starts, -reach))
        lasts = np.minimum(lasts, word_beside(running, spans.ends - 1, reach) + 1)
    before = np.searchsorted(others.ends, [firsts, spans.starts], "right")
    after = np.searchsorted(others.starts, [spans.ends, lasts])
    found: Array = (before[1] > before[0]) | (after[1] > after[0])
    return found


def word_beside(running: RunningText, places: Array, number: int) -> Array:
    """The place of the word so many to the right or, if negative, to the left. Signs do not count."""
    step, places = (1 if number > 0 else -1), places.copy()
    for _ in range(abs(number)):
        places += step
        moving = np.flatnonzero(~running.is_word[running.ids.take(places, mode="clip")])
        while len(moving := moving[(places[moving] >= 0) & (places[moving] < len(running.ids))]):
            places[moving] += step
            moving = moving[~running.is_word[running.ids.take(places[moving], mode="clip")]]
    return places
