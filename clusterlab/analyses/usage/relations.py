"""Which words stand near a hit."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np
from numba import njit

from clusterlab.corpus.tagsets import ADJ, PROPN
from clusterlab.project.texts import Texts
from clusterlab.text.arrays import Array, ranges
from clusterlab.text.matching import Spans
from clusterlab.text.running_text import RunningText, without_accents

FARTHEST = 100
"""In a longer sentence, the most tokens between two words that are said to co-occur."""
_ENDINGS = ("an", "ian", "ese", "i")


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


def own_words(texts: Texts, spans: Spans) -> Array:
    """True for each word that is the hits themselves, and so is not said to be near them.

    Those are their words, the joined names that they lie in, their other spellings and a name's
    own adjective: *Vietnam*, *Viet-Nam* and *Vietnamese* for *Viet Nam*.
    """
    running, unjoined = texts.running, texts.unjoined
    inside, ends = ranges(*spans), spans.ends.copy()
    moving = np.arange(len(ends))
    while len(moving := moving[running.opens_name[running.ids[ends[moving] - 1]]]):
        ends[moving] += 1
    rows = (
        unjoined.word_of[np.unique(running.ids[inside])],
        running.word_of[np.unique(running.ids[np.concatenate([inside, ends - 1])])],
    )
    own = {unjoined.words[row] for row in np.concatenate(rows).tolist() if row >= 0}
    lengths = spans.ends - spans.starts
    for length in np.unique(lengths[lengths > 1]).tolist():
        phrases = running.ids[spans.starts[lengths == length, None] + np.arange(length)]
        own.update("".join(running.forms[n] for n in ids) for ids in np.unique(phrases, axis=0))
    spellings, found = _by_letters(texts), np.zeros(len(running.words), bool)
    found[[row for word in own for row in spellings.get(_letters(word), ())]] = True
    if np.any(running.tags[spans.ends - 1] == PROPN):
        for adjective in {one for word in own for one in _adjectives_of(_letters(word), spellings)}:
            for row in spellings[adjective]:
                found[row] |= running.kinds[row] == ADJ or "_" in running.words[row]
    return found


def _adjectives_of(name: str, known: Collection[str]) -> list[str]:
    """The known words that English would make of a name, as *Chinese* is made of *China*."""
    made = [stem + end for stem in (name, name.removesuffix("a")) for end in _ENDINGS]
    # *Nigerian* is Nigeria's, and not Niger's.
    others = [one for one in made if one.endswith("an") and one[:-1] != name and one[:-1] in known]
    return [one for one in made if one in known and one not in others]


def _letters(word: str) -> str:
    """A word without its capitals, accents, hyphens and stops."""
    return "".join(filter(str.isalnum, without_accents(word.lower())))


@lru_cache(maxsize=1)
def _by_letters(texts: Texts) -> dict[str, list[int]]:
    """The rows of the content words, by their `_letters`."""
    rows: dict[str, list[int]] = {}
    for row in np.flatnonzero(texts.running.is_content).tolist():
        rows.setdefault(_letters(texts.running.words[row]), []).append(row)
    return rows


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
