"""Splits text into tokens as written, and maps each token to its training words."""

import re
import unicodedata
from functools import lru_cache

import regex

from clusterlab.bundled import word_list

VERSION = 1
"""Part of every stored result's key. Raise it when tokens or words change."""

_APOSTROPHE = "['’ʼ´]"
_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*"
_CLITIC = rf"(?:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|d|ll|re|ve|m))"
_TOKEN = regex.compile(
    rf"""
      (?:\p{{Lu}}\.){{2,}} | (?:\p{{Ll}}\.){{2,}}                           # U.S., e.g.
    | {_PART} (?: (?: [-‐‑\u2027\u2e40] | {_APOSTROPHE} | (?<=\d)[.,:/](?=\d) ) {_PART} )*
    | \.{{2,}} | -{{2,}} | [^\s_]
    """,
    regex.VERBOSE,
)
_LONE_CLITIC = regex.compile(rf"{_CLITIC}(?![\p{{L}}\p{{M}}\p{{N}}]|{_APOSTROPHE})", regex.I)
_LAST_CLITIC = regex.compile(rf"(?r){_CLITIC}$", regex.I)
_ELISION = regex.compile(rf"(?:\p{{L}}|\p{{L}}*qu){_APOSTROPHE}(?=\p{{L}})", regex.I)
_ITALIAN_ELISION = regex.compile(
    rf"\p{{L}}+{_APOSTROPHE}(?=[aeiouhàèéìòù])|\p{{L}}{_APOSTROPHE}(?=\p{{L}})", regex.I
)
DOTLESS = ("tr", "az")
"""The languages in which I is the capital of ı, and İ that of i."""
_ELISIONS = {"fr": _ELISION, "ca": _ELISION, "it": _ITALIAN_ELISION}
_DOTTED = regex.compile(r"(?:\p{L}\.)+\p{L}\.?")
_DIGIT = regex.compile(r"\p{N}")
_LETTER = regex.compile(r"\p{L}")
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\x00]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1f\x7f]")
_ORDINARY = bytes(range(32, 127)) + b"\n"

_FOLDED = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "ĳ": "ij"}
    | {"Ĳ": "IJ", "ſ": "s", "’": "'", "ʼ": "'", "´": "'", "‐": "-", "‑": "-"}
)
_CLITIC_WORDS: dict[str, tuple[str, ...]] = {
    "'s": (),
    "'d": (),
    "n't": ("not",),
    "'ll": ("will",),
    "'re": ("are",),
    "'ve": ("have",),
    "'m": ("am",),
}
BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "be"}
"""What is left of a verb once *n't* is off, and the word that it stands for."""


def version_for(language: str) -> int:
    """Return the version number of the tokeniser's rules for a language."""
    return VERSION + (language in _ELISIONS)


def with_case_of(form: str, language: str) -> str:
    """Prepare a form for `str.lower`: in Turkish and Azeri, I becomes ı and İ becomes i."""
    return form.replace("İ", "i").replace("I", "ı") if language in DOTLESS else form


def cleaned(text: str) -> str:
    """Return the text with accents composed, and without invisible or control characters."""
    # Looking through the few unusual characters is much quicker than through all.
    unusual = text.encode(errors="replace").translate(None, _ORDINARY).decode()
    if _INVISIBLE.search(unusual) or _CONTROL.search(unusual):
        text = _CONTROL.sub(" ", _INVISIBLE.sub("", _COLOUR_CODE.sub("", text)))
    return unicodedata.normalize("NFC", text)


def folded(form: str) -> str:
    """Replace ligatures, the long s, and typographic apostrophes and hyphens with plain ones."""
    return form.translate(_FOLDED)


def split(run: str, language: str = "en") -> list[str]:
    """The tokens of a run of characters without white space. Clitics become tokens."""
    if run.isascii() and run.isalpha():
        return [run]
    if lone := _LONE_CLITIC.match(run):
        return [lone[0], *_TOKEN.findall(run, lone.end())]
    tokens: list[str] = []
    for match in _TOKEN.finditer(run):
        token = match[0]
        if token == "." and tokens and _is_abbreviation(tokens[-1]):
            tokens[-1] += "."
        elif token.isalpha() and "ʼ" not in token:
            tokens.append(token)
        else:
            tokens += _split_clitics(token, language)
    return tokens


def _is_abbreviation(token: str) -> bool:
    """Whether a full stop after this token belongs to it, as after an initial or *Mr*."""
    initial = len(token) == 1 and token.isupper() and token != "I"
    return initial or token.lower() in word_list("abbreviations")


def _split_clitics(token: str, language: str) -> list[str]:
    """Split a token into its word and its clitics, in order: *don't* gives *do* and *n't*."""
    if language in _ELISIONS and (elision := _ELISIONS[language].match(token)):
        return [elision[0], *_split_clitics(token[elision.end() :], language)]
    clitics: list[str] = []
    while (last := _LAST_CLITIC.search(token)) and last.start() > 0:
        clitics.append(last[0])
        token = token[: last.start()]
    return [token, *reversed(clitics)]


@lru_cache(maxsize=1 << 17)
def words_of(form: str) -> tuple[str, ...]:
    """Return the lower-case words that a token stands for in training.

    There are none for punctuation, numbers, *'s* and *'d*.
    """
    if form.isascii() and form.isalpha():
        return (form.lower(),)
    lower = unicodedata.normalize("NFC", folded(cleaned(form)).lower())
    if lower.isalpha():
        return (lower,)
    if _DIGIT.search(lower):
        return ()
    if _DOTTED.fullmatch(lower):
        return (lower.rstrip(".") + ".",)
    pieces = [piece for run in lower.split() for piece in split(run)]
    words: list[str] = []
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        if piece in _CLITIC_WORDS:
            words += _CLITIC_WORDS[piece]
        elif _LETTER.match(piece):
            word = piece if _DOTTED.fullmatch(piece) else piece.rstrip(".")
            words.append(BEFORE_NOT.get(word, word) if following == "n't" else word)
    return tuple(words)


def as_word(typed: str, language: str) -> str:
    """Normalise a word that the user typed as training does. *New York* becomes `new_york`."""
    form = with_case_of(unicodedata.normalize("NFC", typed.strip()), language)
    return "_".join(words_of(form)) or form.lower()
