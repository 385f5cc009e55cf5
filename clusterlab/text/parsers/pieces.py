"""Cuts a text into tokens and sentences, and has a parser label them a piece at a time.

Every parser gets the same tokens, without the text's line ends, so hard wraps cannot mislead it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from clusterlab.progress import Progress
from clusterlab.text.parsers.parse import Parse, Span, Word
from clusterlab.text.tokeniser import cleaned, folded, split

Labeller = Callable[[Sequence[Sequence[str]]], list[list[Word]]]
"""What a parser's module returns from `load`: it labels each token of each sentence."""

PARAGRAPH_BREAK = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*[\r\n]|\u2029")

_PIECE = 3000
_LONGEST_SENTENCE = 150  # A parser's memory grows with the square of a sentence's length.
_LONGEST_TOKEN = 50
_RUN = re.compile(r"[^\s_\u200b\ufeff\x00]+")
_SOFT_HYPHEN = "\u00ad"
_STOPS = frozenset((".", "!", "?", "...", "…"))
_DOUBLE = frozenset('"“”„«»')
_CLOSERS = frozenset("”’»)]")
_PLAIN = {"—": "--", "–": "--", "―": "--", "…": "...", "‘": '"', "`": '"'}
_PLAIN |= dict.fromkeys(_DOUBLE, '"')


def parsed_in_pieces(label: Labeller, text: str, progress: Progress) -> Parse:
    """Parse a text of any length, by giving `label` a few thousand tokens at a time."""

    def labelled() -> Iterator[tuple[list[Span], list[Word]]]:
        for piece in _batches(text):
            yield from zip(piece, label([_forms(text, spans) for spans in piece]), strict=True)
            progress(piece[-1][-1][1] / len(text))

    parse = Parse.of(text, labelled())
    progress(1.0)
    return parse


def _batches(text: str) -> Iterator[list[list[Span]]]:
    """Yield a text's sentences in batches of about 3,000 tokens, each token as its span."""
    piece, size = [], 0
    for sentence in sentences_of(text):
        piece.append(sentence)
        size += len(sentence)
        if size >= _PIECE:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


@lru_cache(maxsize=1 << 16)
def _token_spans(run: str) -> tuple[Span, ...]:
    """Tokenise a run of characters without white space, and return each token's span in it."""
    if run.isalpha() and run.lower() != "cannot":
        return ((0, len(run)),)
    places, end = [], 0
    run = run.replace(_SOFT_HYPHEN, "x")
    for token in split(run):
        start = run.index(token, end)
        end = start + len(token)
        places += (
            [(start, start + 3), (start + 3, end)] if token.lower() == "cannot" else [(start, end)]
        )
    return tuple(places)


def sentences_of(text: str) -> Iterator[list[Span]]:
    """Yield each sentence as its tokens' spans. Underscores, which mark italics, are no tokens."""
    sentence: list[Span] = []
    stopped = False
    for run in _RUN.finditer(text):
        for first, last in _token_spans(run[0]):
            start, end = run.start() + first, run.start() + last
            if sentence and _begins_sentence(text, sentence[-1][1], start, end, stopped):
                yield sentence
                sentence, stopped = [], False
            elif len(sentence) == _LONGEST_SENTENCE:
                cut = _best_cut([text[a:b] for a, b in sentence])
                yield sentence[:cut]
                sentence = sentence[cut:]
            sentence.append((start, end))
            form = text[start:end]
            stopped = form in _STOPS or (stopped and (form in _CLOSERS or form in "\"'"))
    if sentence:
        yield sentence


def _begins_sentence(text: str, previous: int, start: int, end: int, stopped: bool) -> bool:
    """Whether the token `text[start:end]` begins a sentence.

    `previous` is where the token before it ends, and `stopped` whether a closing mark came last.
    """
    form, gap = text[start:end], text[previous:start]
    if len(gap) > 1 and PARAGRAPH_BREAK.search(gap):
        return True
    if not stopped or form in _CLOSERS:
        return False
    if form in "\"'":
        return "\n" in gap or (bool(gap.strip("_")) and bool(text[end : end + 1].strip()))
    return form[0].isupper() or form[0].isdigit() or form in "“‘«`(["


def _best_cut(forms: list[str]) -> int:
    """Where to end a sentence that is too long: after its last strong mark."""
    for marks in ((";", ":", "!", "?", "."), (",", "--", "—")):
        for place in range(len(forms) - 1, len(forms) // 4, -1):
            if forms[place] in marks:
                return place + 1
    return len(forms)


@lru_cache(maxsize=1 << 16)
def plain(form: str) -> str:
    """A token as the parsers' training text would have spelt it."""
    return _PLAIN.get(form) or folded(cleaned(form)).strip()[:_LONGEST_TOKEN] or "-"


def _forms(text: str, spans: Sequence[Span]) -> list[str]:
    """Return a sentence's tokens as a parser expects them: plain quotes and no block capitals."""
    forms = [plain(text[start:end]) for start, end in spans]
    for place, form in enumerate(forms):
        if form == "'" and not (place and forms[place - 1].endswith(("s", "in"))):
            forms[place] = '"'
        elif len(form) > 1 and form.isupper() and form.isalpha():
            # Block capitals open a chapter or give stress; parsers would take them for names.
            forms[place] = form.title()
    return forms
