"""Which adjectives describe a hit, directly or through a noun, by rules on the tags."""

from collections import Counter
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numba import njit

from clusterlab.corpus.tagsets import ADJ, PROPN, TAG_CODES
from clusterlab.project.texts import Texts
from clusterlab.text.arrays import Array
from clusterlab.text.matching import Spans
from clusterlab.text.running_text import without_accents

_LONGEST_NAME = 6
_NOUN, _AUX, _ADV, _ADP, _DET = (TAG_CODES[tag] for tag in ("NOUN", "AUX", "ADV", "ADP", "DET"))
_VERB, _NUM, _PRON = (TAG_CODES[tag] for tag in ("VERB", "NUM", "PRON"))
_CAPITAL, _LINK, _HYPHEN, _NEGATION, _AND, _COMMA, _PREPOSITION, _REPORTING = (
    1 << n for n in range(8)
)
_OF, _POSSESSIVE, _APOSTROPHE, _TITLE, _LIMITING, _SINGULAR, _NOT_BE, _RELATIVE = (
    1 << n for n in range(8, 16)
)
_WORDS = {
    _LINK: ", and but und en et y e",
    _HYPHEN: "-",
    _NEGATION: "not n't never hardly nicht niet pas no non",
    _AND: "and or & und et y",
    _COMMA: ",",
    # Taggers take these for other parts of speech too.
    _PREPOSITION: "to towards toward against vis-à-vis vis-a-vis versus like outside inside",
    _REPORTING: "think thinks thought believe believes believed say says said saying know knows "
    "knew feel feels felt hope hopes hoped hear heard guess suppose find found mean means seems",
    _OF: "of",
    _POSSESSIVE: "'s",
    _APOSTROPHE: "'",
    _TITLE: "mr mrs ms miss dr sir lord lady president minister king queen general",
    # These pick a thing out or count it, and say nothing of what it is like.
    _LIMITING: "own other many much more most few fewer less least several such same various "
    "certain first second third last next latter",
    _RELATIVE: "that which who",
    _SINGULAR: "is was has",
    _NOT_BE: "can could may might must shall should will would do does did done has have had",
}
"""The words that have each flag."""
_ADJECTIVES_FOLLOW = ("fr", "es", "it", "pt", "ca", "ro")


@lru_cache(maxsize=1)
def _form_flags(texts: Texts) -> Array:
    """For each written form, its flags: those of `_WORDS`, and one for a capital."""
    running = texts.running
    of_key: Counter[str] = Counter()
    for flag, words in _WORDS.items():
        of_key.update(dict.fromkeys(words.split(), flag))
    capitals = np.array([form[:1].isupper() for form in running.forms], np.uint16)
    flags: Array = np.array([of_key[key] for key in running.keys], np.uint16)[running.key_of]
    return flags | capitals


@njit(cache=True)
def _is_subject(ids: Array, tags: Array, flags: Array, at: int, first: int, verb: int) -> bool:
    """Whether the phrase after the token `at` can be the subject of the `verb` that follows it.

    It cannot if it belongs to a preposition or to another verb, alone or as the last of a list:
    *the case of China is clear*, *trade between Peru and China is small*, *to ignore China is unwise*.
    """
    if at >= first and tags[at] == PROPN:
        return False
    listed = False
    while at > first and flags[ids[at]] & (_AND | _COMMA if listed else _AND):
        # In *Peru left, and China is glad* a new clause begins.
        comma = flags[ids[at - 1]] & _COMMA > 0
        member = at - 1 - comma
        if member < first or tags[member] not in (PROPN, _NOUN, _PRON):
            return True
        if comma and flags[ids[verb]] & _SINGULAR:
            return True
        listed, at = True, member - 1
        while at >= first and tags[at] in (PROPN, _NOUN, ADJ, _DET, _NUM):
            at -= 1
    if at < first:
        return True
    # A tagger may take the verb of *states that support China* for a noun.
    if tags[at] == _VERB or (tags[at] == _NOUN and at > first and flags[ids[at - 1]] & _RELATIVE):
        return bool(flags[ids[at]] & _REPORTING)
    return tags[at] != _ADP and not flags[ids[at]] & _PREPOSITION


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
            if flags[ids[at]] & _PREPOSITION:
                break
            if at == first or not flags[ids[at - 1]] & _NEGATION:
                hits.append(hit)
                places.append(at)
            at -= 1
            if at > first and flags[ids[at]] & _LINK and tags[at - 1] == ADJ:
                at -= 1

        # After it, as in *China is very strong*.
        at -= at >= first and tags[at] == _DET
        is_subject = after == _AUX and _is_subject(ids, tags, flags, at, first, end)
        at = end
        if is_subject:
            verb = at
            while at < last and tags[at] in (_AUX, _ADV) and not flags[ids[at]] & _NEGATION:
                verb = at if tags[at] == _AUX else verb
                at += 1
            if flags[ids[verb]] & _NOT_BE:  # *China must open* has a verb, whatever its tag
                continue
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


@njit(cache=True)
def _adjectives_before(ids: Array, tags: Array, flags: Array, noun: int, first: int) -> list[int]:
    """The positions of the adjectives of the noun phrase that ends at `noun`."""
    at, found = noun - 1, []
    while at >= first and tags[at] == _NOUN:
        at -= 1
    while at >= first and tags[at] == ADJ:
        # *Socialist Republic* is a name, and *racist Government* is not.
        in_name = flags[ids[at]] & flags[ids[noun]] & _CAPITAL
        negated = at > first and flags[ids[at - 1]] & _NEGATION
        if not (in_name or negated or flags[ids[at]] & _LIMITING):
            found.append(at)
        at -= 1
        if at > first and flags[ids[at]] & _LINK and tags[at - 1] == ADJ:
            at -= 1
    return found


@njit(cache=True)
def _noun_after(ids: Array, tags: Array, flags: Array, at: int, last: int) -> int:
    """The last noun of the phrase that starts at `at`, or -1 if it has none."""
    while at + 1 < last and (
        tags[at] in (ADJ, _ADV) or (flags[ids[at]] & _LINK and tags[at - 1] == tags[at + 1] == ADJ)
    ):
        at += 1
    if at >= last or tags[at] not in (_NOUN, PROPN):
        return -1
    while at + 1 < last and tags[at + 1] == tags[at]:
        at += 1
    return at


@njit(cache=True)
def _indirect(
    ids: Array, tags: Array, flags: Array, starts: Array, ends: Array, firsts: Array, lasts: Array
) -> Array:
    """Rows of a hit's index and the positions of an adjective and its noun. See `_describing`."""
    found = [0][:0]  # empty, and typed for Numba
    for hit in range(len(starts)):
        at, end, first, last = starts[hit] - 1, ends[hit], firsts[hit], lasts[hit]
        while at >= first and flags[ids[at]] & _TITLE:
            at -= 1
        # What is said of *South Africa* is not said of *Africa*.
        if at >= first and tags[at] in (PROPN, ADJ) and flags[ids[at]] & _CAPITAL:
            continue
        after, marks = (tags[end], flags[ids[end]]) if end < last else (0, 0)
        if marks & _POSSESSIVE or marks & _APOSTROPHE:
            noun, first = _noun_after(ids, tags, flags, end + 1, last), end + 1
        elif after in (PROPN, _NOUN, ADJ) or marks & _HYPHEN:
            continue
        else:
            while at >= first and tags[at] in (ADJ, _DET):
                at -= 1
            belongs = at > first and flags[ids[at]] & _OF and tags[at - 1] in (_NOUN, PROPN)
            noun = at - 1 if belongs else -1
        if noun >= 0:
            for adjective in _adjectives_before(ids, tags, flags, noun, first):
                found.extend([hit, adjective, noun])
    return np.array(found, np.int64).reshape(len(found) // 3, 3)


def describing_indirectly(texts: Texts, spans: Spans) -> tuple[Array, Array, Array]:
    """The adjectives of what belongs to spans: *the racist regime of X*, *X's brutal policy*.

    They are arrays of the span's index, the adjective's position and the noun's. The rules are English.
    """
    running = texts.running
    is_noun = np.isin(running.tags[spans.ends - 1], (PROPN, _NOUN, 0))
    nouns = np.flatnonzero(is_noun & (texts.language == "en"))
    spans = spans.at(nouns)
    bounds = running.sentence_at(spans.starts)
    hits, adjectives, heads = _indirect(
        running.ids, running.tags, _form_flags(texts), *spans, *bounds
    ).T
    return nouns[hits], adjectives, heads


def _adjectives_and_names(texts: Texts, spans: Spans) -> tuple[Array, Array, Array]:
    """The indices and the positions of the spans that are adjectives, and the names' tokens near them."""
    tags = texts.running.tags
    numbers = np.flatnonzero((spans.ends == spans.starts + 1) & (tags[spans.starts] == ADJ))
    adjectives = spans.starts[numbers]
    around = (adjectives[:, None] + np.arange(-8, 9)).clip(0, len(tags) - 1)
    heads = np.unique(around[tags[around] == PROPN])
    # No name ends at the *South* of *the South African regime*.
    following = (heads + 1).clip(max=len(tags) - 1)
    capital = _form_flags(texts)[texts.running.ids[following]] & _CAPITAL > 0
    return numbers, adjectives, heads[~(capital & (tags[following] == ADJ))]


def _name_tokens(texts: Texts, heads: Array, limits: Array) -> Array:
    """The words of the names that end at `heads` and start at `limits` or later.

    The shape is (names, `_LONGEST_NAME`), with the last word first and -1 before the name's start.
    """
    running, before = texts.unjoined, heads[:, None] - np.arange(_LONGEST_NAME)
    ids, tags = running.ids.take(before, mode="clip"), running.tags.take(before, mode="clip")
    fits = np.isin(tags, (PROPN, ADJ)) & (_form_flags(texts)[ids] & _CAPITAL > 0)
    fits[:, 0] = True
    inside = np.logical_and.accumulate(fits & (before >= limits[:, None]), axis=1)
    return np.where(inside, running.word_of[ids], -1)


def _names(texts: Texts, tokens: Array) -> tuple[Array, list[str]]:
    """For each row of `_name_tokens` its place in a list of the distinct names, and that list."""
    runs, which = np.unique(tokens, axis=0, return_inverse=True)
    words = texts.unjoined.words
    names = ["_".join(words[row] for row in run[::-1] if row >= 0) for run in runs.tolist()]
    return which.ravel(), names


def described(texts: Texts, spans: Spans, language: str) -> tuple[Array, Array, list[str]]:
    """The names that adjective spans describe: each pair's span index and name index, and the
    list of names."""
    numbers, adjectives, heads = _adjectives_and_names(texts, spans)
    which, places = describing(texts, Spans(heads, heads + 1), language)
    own = np.isin(places, adjectives)
    heads, places = heads[which[own]], places[own]
    limits = np.where(places < heads, places + 1, texts.running.sentence_at(heads)[0])
    which, names = _names(texts, _name_tokens(texts, heads, limits))
    return numbers[np.searchsorted(adjectives, places)], which, names


class Indirect(NamedTuple):
    """An indirect description: an adjective of a name's noun or, for an adjective, that name."""

    word: str
    kind: str
    noun: str

    @property
    def key(self) -> str:
        """What tells it from others. *Régime* and *regime* are one noun."""
        return without_accents(f"{self.word} {self.noun}")


def indirect_descriptions(texts: Texts, spans: Spans) -> dict[Indirect, Array]:
    """The indices of the spans that have each indirect description, in its commonest spelling."""
    running = texts.unjoined

    def words(positions: Array) -> list[str]:
        rows = running.word_of[running.ids[positions]].tolist()
        return [running.words[row] if row >= 0 else "" for row in rows]

    hits, places, nouns = describing_indirectly(texts, spans)
    found = list(zip(hits.tolist(), words(places), repeat("ADJ"), words(nouns)))

    numbers, adjectives, heads = _adjectives_and_names(texts, spans)
    tokens = _name_tokens(texts, heads, running.sentence_at(heads)[0])
    starts = heads + 1 - np.maximum(1, np.count_nonzero(tokens >= 0, axis=1))
    which, places, nouns = describing_indirectly(texts, Spans(starts, heads + 1))
    own = np.isin(places, adjectives)
    which, names = _names(texts, tokens[which[own]])
    hits = numbers[np.searchsorted(adjectives, places[own])]
    named = (texts.spellings.get(names[n], names[n]) for n in which.tolist())
    found += zip(hits.tolist(), named, repeat("PROPN"), words(nouns[own]))

    alike: dict[str, list[tuple[Indirect, int]]] = {}
    for hit, word, kind, noun in found:
        if word and noun:
            description = Indirect(word, kind, noun)
            alike.setdefault(description.key, []).append((description, hit))
    return {
        Counter(one for one, _ in group).most_common(1)[0][0]: np.unique([n for _, n in group])
        for group in alike.values()
    }
