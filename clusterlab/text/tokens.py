"""Tokenised text as integer arrays and a string table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clusterlab.text.arrays import Array, Stored, offsets, ranges
from clusterlab.text.tokeniser import words_of

SPACE, GLUED, LINE, PARAGRAPH = range(4)
"""What stands before a token."""


@dataclass(frozen=True)
class Tokens(Stored):
    """Documents as written, with case and punctuation."""

    forms: list[str]
    ids: Array
    """An index into `forms` for each token."""
    glued: Array
    """1 where no space stands before the token."""
    tags: Array
    """The corpus's own tags; 0 where it has none."""
    sentences: Array
    """Offsets into `ids`."""
    documents: Array
    """Offsets into `sentences`."""

    @cached_property
    def words_in_form(self) -> Array:
        """How many training words each form stands for."""
        return np.array([len(words_of(form)) for form in self.forms], dtype=np.int32)

    def sentence_words(self, first: int, end: int) -> Array:
        """Count the training words in each sentence from number `first` up to `end`."""
        bounds = self.sentences[first : end + 1]
        if len(bounds) < 2:
            return np.zeros(0, np.int64)
        per_token = self.words_in_form[self.ids[bounds[0] : bounds[-1]]]
        return np.add.reduceat(per_token, bounds[:-1] - bounds[0]).astype(np.int64)

    def document_words(self) -> Array:
        """The number of words in each document, with no name joined."""
        before = offsets(self.sentence_words(0, len(self.sentences) - 1))
        return np.diff(before[self.documents])

    def sentence(self, number: int) -> list[str]:
        """The forms of one sentence."""
        ids = self.ids[self.sentences[number] : self.sentences[number + 1]]
        return [self.forms[i] for i in ids.tolist()]

    def text(self, start: int, end: int) -> str:
        """Return the text of tokens `start` to `end`, spaced as it was written."""
        pairs = zip(self.ids[start:end].tolist(), self.glued[start:end].tolist(), strict=True)
        return "".join(("" if glued else " ") + self.forms[i] for i, glued in pairs).strip()

    def follows_a_word(self) -> Array:
        """True for tokens in mid-sentence, where a capital letter means something."""
        continues = (self.words_in_form > 0) | np.array([f in ",;&" for f in self.forms], bool)
        inside = np.zeros(len(self.ids), bool)
        inside[1:] = continues[self.ids[:-1]]
        inside[self.sentences[:-1]] = False
        return inside


class Passage(NamedTuple):
    """A stored document, or the sentences that start in a range of its words."""

    folder: Path
    document: int
    first_word: int = 0
    end_word: int | None = None


def join_passages(
    passages: Sequence[Passage], replacements: Mapping[str, str] | None = None
) -> Tokens:
    """Join stored passages into one text, with each passage as a document.

    `replacements` maps forms to their corrections. The result does not depend on how the passages
    were stored.
    """
    numbers: dict[str, int] = {}
    pieces: dict[int, tuple[Array, Array, Array, Array]] = {}
    for source, places in _by_source(passages):
        renumbered = np.full(len(source.forms), -1, np.int32)
        for place in places:
            first, end = _sentence_range(source, passages[place])
            bounds = source.sentences[first : end + 1]
            span = slice(bounds[0], bounds[-1])
            ids = source.ids[span]
            for i in np.unique(ids[renumbered[ids] < 0]).tolist():
                form = source.forms[i]
                renumbered[i] = numbers.setdefault(
                    (replacements or {}).get(form, form), len(numbers)
                )
            glued, tags = source.glued[span].copy(), source.tags[span].copy()
            pieces[place] = renumbered[ids], glued, tags, np.diff(bounds)
    forms = sorted(numbers)
    rank = np.empty(len(forms), np.int32)
    rank[[numbers[form] for form in forms]] = np.arange(len(forms))
    ordered = [pieces[place] for place in range(len(passages))]
    ids, glued, tags, lengths = (np.concatenate(column) for column in zip(*ordered, strict=True))
    documents = offsets([len(piece[3]) for piece in ordered])
    return Tokens(forms, rank[ids], glued, tags, offsets(lengths), documents)


def _by_source(passages: Sequence[Passage]) -> Iterator[tuple[Tokens, list[int]]]:
    """Open each folder that the passages lie in, and yield it with those passages' indices."""
    places: dict[Path, list[int]] = {}
    for place, passage in enumerate(passages):
        places.setdefault(passage.folder, []).append(place)
    for folder, group in places.items():
        yield Tokens.load(folder), group


def _sentence_range(source: Tokens, passage: Passage) -> tuple[int, int]:
    """Return the numbers of a passage's first sentence and of the one after its last."""
    first, end = source.documents[passage.document : passage.document + 2].tolist()
    if passage.first_word == 0 and passage.end_word is None:
        return first, end
    starts = offsets(source.sentence_words(first, end))[:-1]
    if passage.end_word is not None:
        end = first + int(np.searchsorted(starts, passage.end_word))
    return first + int(np.searchsorted(starts, passage.first_word)), end


def sample_sentences(tokens: Tokens, words: int, seed: int) -> Tokens:
    """A random choice of whole sentences that holds about `words` words, in text order."""
    sizes = tokens.sentence_words(0, len(tokens.sentences) - 1)
    order = np.random.default_rng(seed).permutation(len(sizes))
    kept = np.sort(order[: np.searchsorted(np.cumsum(sizes[order]), words) + 1])
    starts, ends = tokens.sentences[kept], tokens.sentences[kept + 1]
    at = ranges(starts, ends)
    documents = np.searchsorted(kept, tokens.documents)
    ids, glued, tags = tokens.ids[at], tokens.glued[at], tokens.tags[at]
    return Tokens(tokens.forms, ids, glued, tags, offsets(ends - starts), documents)
