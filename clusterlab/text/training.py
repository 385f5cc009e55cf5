"""The words that training sees, made from the tokens of a slice."""

import itertools
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterlab.text.arrays import Array, Stored, offsets, ranges
from clusterlab.text.names import find_names
from clusterlab.text.tokeniser import BEFORE_NOT, folded, with_case_of, words_of
from clusterlab.text.tokens import Tokens

_BLOCK = 1 << 20


@dataclass(frozen=True)
class TrainingText(Stored):
    """A slice as normalised words."""

    vocabulary: list[str]
    """Most frequent first, then in alphabetical order."""
    counts: Array
    document_counts: Array
    ids: Array
    """An index into `vocabulary` for each running word."""
    positions: Array
    """The token that each running word came from: the last one, for a joined name."""
    sentences: Array
    """Offsets into `ids`."""
    documents: Array
    """Offsets into `sentences`."""

    @cached_property
    def rows(self) -> dict[str, int]:
        """A map from each word to its index in the vocabulary."""
        return {word: row for row, word in enumerate(self.vocabulary)}

    def document_words(self) -> Array:
        """The number of words in each document."""
        return np.diff(self.sentences[self.documents])

    def resampled(self, seed: int) -> "TrainingText":
        """A text of as many documents as this one has, drawn from it with replacement."""
        number = len(self.documents) - 1
        drawn = np.sort(np.random.default_rng(seed).integers(number, size=number))
        first, end = self.documents[drawn], self.documents[drawn + 1]
        sentences = ranges(first, end)
        at = ranges(self.sentences[first], self.sentences[end])
        bounds = offsets(np.diff(self.sentences)[sentences])
        return _counted(
            self.vocabulary, self.ids[at], self.positions[at], bounds, offsets(end - first)
        )


def training_text(
    tokens: Tokens,
    spellings: Mapping[str, str] | None = None,
    join_names_from: int | None = None,
    language: str = "en",
    known_names: Collection[str] = (),
) -> TrainingText:
    """Turn a slice's tokens into the normalised words that models are trained on.

    `spellings` maps words to the form that replaces them. Runs of capitalised words that occur
    `join_names_from` times become one word, and so do the `known_names`.
    """
    meanings = [words_of(with_case_of(form, language)) for form in tokens.forms]
    stream = np.array(tokens.ids)
    _restore_verbs(tokens, stream, meanings)
    meanings.append(())
    nothing = len(meanings) - 1
    for phrase in merged_phrases(spellings or {}):
        places = _phrase_positions(phrase.split("_"), tokens, stream, meanings)
        stream[places[:, :-1]], stream[places[:, -1]] = nothing, len(meanings)
        meanings.append((phrase,))
    if join_names_from is not None:
        for name, found in find_names(tokens, join_names_from, known_names).items():
            starts = found[(stream[found[:, None] + np.arange(len(name))] == name).all(axis=1)]
            for step in range(len(name) - 1):
                stream[starts + step] = nothing
            stream[starts + len(name) - 1] = len(meanings)
            meanings.append(("_".join(meanings[form][0] for form in name),))

    numbers: dict[str, int] = {}
    respelled = spellings or {}
    flat = [respelled.get(word, word) for meaning in meanings for word in meaning]
    table = np.array([numbers.setdefault(word, len(numbers)) for word in flat], np.int32)
    bounds = offsets([len(meaning) for meaning in meanings])
    id_blocks, position_blocks = [table[:0]], [table[:0]]
    for start in range(0, len(stream), _BLOCK):
        block = stream[start : start + _BLOCK]
        first, end = bounds[block], bounds[block + 1]
        id_blocks.append(table[ranges(first, end)])
        places = np.arange(start, start + len(block), dtype=np.int32)
        position_blocks.append(np.repeat(places, end - first))
    ids, positions = np.concatenate(id_blocks), np.concatenate(position_blocks)
    sentences = np.searchsorted(positions, tokens.sentences.astype(np.int32))
    return _counted(list(numbers), ids, positions, sentences, tokens.documents)


def merged_phrases(spellings: Mapping[str, str]) -> list[str]:
    """List the phrases of several words that the spellings mention, the longest first.

    These are always joined into one word.
    """
    phrases = {word for pair in spellings.items() for word in pair if "_" in word}
    return sorted(phrases, key=lambda phrase: (-phrase.count("_"), phrase))


def _phrase_positions(
    words: list[str], tokens: Tokens, stream: Array, meanings: list[tuple[str, ...]]
) -> Array:
    """Find a phrase's occurrences, and return its words' positions as (occurrences, words).

    An *'s* may stand inside the phrase.
    """
    is_clitic = np.array([folded(form).lower() == "'s" for form in tokens.forms], bool)
    fits = [np.array([meaning == (word,) for meaning in meanings]) for word in words]
    places = np.flatnonzero(fits[0][stream])[:, None]
    for fit in fits[1:]:
        after = places[:, -1] + 1
        after += is_clitic[tokens.ids.take(after, mode="clip")]
        kept = fit[stream.take(after, mode="clip")] & ~np.isin(after, tokens.sentences)
        places = np.column_stack([places, after])[kept & (after < len(stream))]
    return places


def _restore_verbs(tokens: Tokens, stream: Array, meanings: list[tuple[str, ...]]) -> None:
    """Change `stream` and `meanings` so that *ca* before *n't* means *can*, *wo* *will*, and so on."""
    is_not = np.array([folded(form).lower() == "n't" for form in tokens.forms], bool)
    before = np.flatnonzero(is_not[stream[1:]])
    for form in np.unique(stream[before]).tolist():
        if verb := BEFORE_NOT.get(tokens.forms[form].lower()):
            stream[before[stream[before] == form]] = len(meanings)
            meanings.append((verb,))


def _counted(
    words: list[str], ids: Array, positions: Array, sentences: Array, documents: Array
) -> TrainingText:
    """Build a `TrainingText`: count the words, and renumber them by falling frequency."""
    counts = np.bincount(ids, minlength=len(words))
    totals = counts.tolist()
    order = sorted(np.flatnonzero(counts).tolist(), key=lambda i: (-totals[i], words[i]))
    rank = np.zeros(len(words), np.int32)
    rank[order] = np.arange(len(order))
    ids = rank[ids]
    document_counts = np.zeros(len(order), np.int64)
    bounds = sentences[documents].tolist()
    for start, end in itertools.pairwise(bounds):
        # An index that is repeated is still raised only once.
        document_counts[ids[start:end]] += 1
    vocabulary = [words[i] for i in order]
    return TrainingText(
        vocabulary, counts[order], document_counts, ids, positions, sentences, np.array(documents)
    )
