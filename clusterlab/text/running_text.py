"""A project's whole text in one piece, as written, for searching and reading."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from clusterlab.corpus.tagsets import TAG_CODES
from clusterlab.text.arrays import Array, Stored
from clusterlab.text.tokeniser import folded, with_case_of, words_of

_SEPARATORS = (" ", "", "\n", "\n\n")
_BLOCK = 1 << 20
# In other scripts a mark is a vowel, or makes another letter.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d"})


def search_key(form: str, language: str) -> str:
    """Normalise a token for searching: lower case, plain apostrophes and no closing stop."""
    key = folded(with_case_of(form, language)).lower().replace("ς", "σ")
    return key.removesuffix(".") if key[:1].isalnum() else key


def without_accents(key: str) -> str:
    """A word in lower case without the accents of Latin and Greek letters, and with æ as ae."""
    if key.isascii():
        return key
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", key))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


@dataclass(frozen=True)
class RunningText(Stored):
    """Every document, slice by slice. A form that stands for several words is listed for each."""

    forms: list[str]
    keys: list[str]
    """The forms as a search sees them, in alphabetical order."""
    words: list[str]
    """The project's words: with its spellings, and with names joined if they are."""
    key_of: Array
    word_of: Array
    """For each form, its place in `words`; -1 for punctuation and the start of a joined name."""
    kinds: Array
    """For each word, its commonest tag."""
    form_counts: Array
    ids: Array
    """An index into `forms` for each token."""
    spacing: Array
    tags: Array
    """For each token its own tag or, if its sentence was not tagged, its form's commonest."""
    sentences: Array
    """Offsets into `ids`."""
    starts: Array
    """Where each document starts in `ids`, and where the last one ends."""
    sizes: Array
    """How many of `words` each document has, so a joined name counts once."""

    @cached_property
    def rows(self) -> dict[str, int]:
        """A map from each word to its index in `words`."""
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def is_word(self) -> Array:
        """For each form, whether it starts with a letter or a digit."""
        found: Array = np.array([key[:1].isalnum() for key in self.keys], bool)[self.key_of]
        return found

    @cached_property
    def plain_keys(self) -> list[str]:
        """The forms' search keys without their accents, in the order of `keys`."""
        return list(map(without_accents, self.keys))

    @cached_property
    def opens_name(self) -> Array:
        """For each form, whether it is a word of a joined name other than the last."""
        found = (self.word_of < 0) & self.is_word
        found[found] = [bool(words_of(self.forms[n])) for n in np.flatnonzero(found).tolist()]
        return np.asarray(found)

    @cached_property
    def is_content(self) -> Array:
        """For each word, whether it is mostly a name, an adjective, a noun or a verb."""
        return np.isin(self.kinds, [TAG_CODES[tag] for tag in ("PROPN", "ADJ", "NOUN", "VERB")])

    @cached_property
    def negations(self) -> Array:
        """The positions of all *n't* tokens in the text."""
        return self.positions_of(np.array([key == "n't" for key in self.keys], bool)[self.key_of])

    def positions_of(self, forms: Array) -> Array:
        """Return the positions of all tokens whose form is true in the mask `forms`."""
        starts = range(0, len(self.ids), _BLOCK)
        found = [at + np.flatnonzero(forms.take(self.ids[at : at + _BLOCK])) for at in starts]
        return np.concatenate([np.zeros(0, np.int64), *found])

    def document_at(self, places: Array) -> Array:
        """Return the number of the document that each token position is in."""
        return np.searchsorted(self.starts, places, "right") - 1

    def sentence_at(self, places: Array) -> tuple[Array, Array]:
        """Return the starts and the ends of the sentences that these token positions are in."""
        following = np.searchsorted(self.sentences, places, "right")
        return self.sentences[following - 1], self.sentences[following]

    def pieces(self, start: int, end: int) -> list[str]:
        """Return tokens `start` to `end`, each with the space or line break before it."""
        pairs = zip(self.ids[start:end].tolist(), self.spacing[start:end].tolist(), strict=True)
        return [_SEPARATORS[spacing] + self.forms[i] for i, spacing in pairs]

    def line(self, start: int, end: int) -> str:
        """Return the text of tokens `start` to `end`, with line breaks turned into spaces."""
        return " ".join("".join(self.pieces(start, end)).split())
