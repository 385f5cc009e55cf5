"""Streams documents into token arrays on disk, finding their sentences on the way."""

import hashlib
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clusterlab.corpus.documents import NEW_PAGE, Content, Sentence
from clusterlab.corpus.tagsets import TAG_CODES
from clusterlab.text.arrays import Array, GrowingArray, save_json
from clusterlab.text.memo import Memo
from clusterlab.text.pages import Pages
from clusterlab.text.tokeniser import cleaned, split, words_of
from clusterlab.text.tokens import GLUED, LINE, PARAGRAPH, SPACE

_PIECE = 1 << 20
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*|\u2029")
_PARAGRAPH, _NEW_LINE, _NEW_PAGE = "\0", "\1", "\2"
_STOPS = frozenset(".!?…。！？।؟")
_CLOSERS = frozenset("\"'”’»«“)]}*")

# A run of characters between spaces is split once and remembered as codes: the form's id,
# shifted to make room for these flags.
_GLUED, _ENDS, _MAY_END, _LOWER, _BREAK, _LINE = 1, 2, 4, 8, 16, 32
_PAGE = _BREAK | _LINE
_SHIFT = 6
_CACHE_SIZE = 400_000


class DocumentSummary(NamedTuple):
    """What one document came to."""

    number: int
    words: int
    tagged: bool
    parsed: bool
    digest: str


class TokenWriter:
    """Writes a folder that `Tokens.load` opens. Memory grows only with the vocabulary."""

    def __init__(self, folder: Path, language: str = "en") -> None:
        self._folder = folder
        self._language = language
        self._form_ids = Memo(self._new_form)
        self._words_in_form = array("i")
        self._runs = Memo(self._packed)
        self._ids = GrowingArray(folder, "ids", np.int32)
        self._glued = GrowingArray(folder, "glued", np.uint8)
        self._spacing = GrowingArray(folder, "spacing", np.uint8)
        self._tags = GrowingArray(folder, "tags", np.uint8)
        self._sentences = GrowingArray(folder, "sentences", np.int64)
        self._documents = GrowingArray(folder, "documents", np.int64)
        self._token_arrays = self._ids, self._glued, self._spacing, self._tags, self._sentences
        self._previous = _BREAK
        self._pages = Pages()
        self._page_starts: list[int] = []

    def add(self, content: Content, pages: Sequence[str] = ()) -> DocumentSummary:
        """Tokenise and append a document, and return its summary.

        If reading it fails midway, none of it stays. `pages` are as `Text.pages` has them, and are
        kept only if there is one for each page of the text.
        """
        lengths = [stored.length for stored in self._token_arrays]
        digest = hashlib.blake2b(digest_size=16)
        words, tagged, self._previous = 0, False, _BREAK
        heads: set[bool] = set()
        self._page_starts = [self._ids.length]
        try:
            for piece in _pieces(content):
                if isinstance(piece, str):
                    words += self._add_text(piece, digest.update)
                else:
                    words += self._add_sentences(piece, digest.update)
                    heads.update(sentence.has_heads for sentence in piece)
                    tagged = tagged or any(s.tags and set(s.tags) != {"_"} for s in piece)
        except Exception:
            for stored, length in zip(self._token_arrays, lengths, strict=True):
                stored.truncate(length)
            raise
        self._documents.extend([lengths[-1]])
        if len(pages) == len(self._page_starts):
            self._pages.add(self._page_starts, list(pages), self._ids.length)
        return DocumentSummary(
            self._documents.length - 1, words, tagged, heads == {True}, digest.hexdigest()
        )

    def close(self) -> None:
        """Write the last offsets and the table of forms, and close the files."""
        self._documents.extend([self._sentences.length])
        self._sentences.extend([self._ids.length])
        for stored in (*self._token_arrays, self._documents):
            stored.close()
        save_json(self._folder, "forms", list(self._form_ids))
        self._pages.save(self._folder)

    def _new_form(self, form: str) -> int:
        """Note how many words a new form stands for, and return the id that it gets."""
        self._words_in_form.append(len(words_of(form)))
        return len(self._form_ids)

    def _packed(self, run: str) -> bytes:
        """Return the token codes of a run of characters as the bytes of 64-bit integers."""
        return array("q", self._codes(run)).tobytes()

    def _codes(self, run: str) -> tuple[int, ...]:
        """Split a run of characters without spaces into token codes: a form's id with its flags."""
        if run == _PARAGRAPH:
            return (_BREAK,)
        if run == _NEW_LINE:
            return (_LINE,)
        if run == _NEW_PAGE:
            return (_PAGE,)
        tokens = split(run, self._language)
        if not tokens:
            return ()
        codes = [self._form_ids[token] << _SHIFT | _GLUED for token in tokens]
        codes[0] &= ~_GLUED
        if next((token for token in tokens if token[0].isalnum()), "")[:1].islower():
            codes[0] |= _LOWER
        last = next((token for token in reversed(tokens) if token not in _CLOSERS), " ")
        if last[0] in _STOPS:
            # “Who?” she asked: only a bare full stop ends a sentence before a small letter.
            codes[-1] |= _ENDS if tokens[-1] == "." else _MAY_END
        return tuple(codes)

    def _add_text(self, text: str, digest: Callable[[bytes], None]) -> int:
        """Tokenise and append plain text, feed it to `digest`, and return its number of words."""
        if len(self._runs) > _CACHE_SIZE:
            self._runs.clear()
        marked = _BLANK_LINE.sub(_paragraph_mark, cleaned(text))
        runs = marked.replace("\n", f" {_NEW_LINE} ").replace(NEW_PAGE, f" {_NEW_PAGE} ").split()
        if not runs:
            return 0
        words = " ".join([*runs, ""]).replace(f"{_NEW_LINE} ", "").replace(f"{_NEW_PAGE} ", "")
        digest(words.encode(errors="replace"))
        found = np.frombuffer(b"".join(map(self._runs.__getitem__, runs)), np.int64)
        if NEW_PAGE in text:
            positions = self._ids.length + np.cumsum(found & (_BREAK | _LINE) == 0)
            self._page_starts += positions[found == _PAGE].tolist()
            found = found[found != _PAGE]
        stream = np.concatenate([[self._previous], found])
        is_line = stream == _LINE
        after_line, stream = is_line[:-1][~is_line[1:]], stream[~is_line]
        self._previous = int(stream[-1])

        before, codes = stream[:-1], stream[1:]
        starts = (before & (_ENDS | _BREAK) > 0) | ((before & _MAY_END > 0) & (codes & _LOWER == 0))
        spacing = np.select([before == _BREAK, after_line], [PARAGRAPH, LINE], codes & _GLUED)
        is_token = codes & _BREAK == 0
        ids, starts = codes[is_token] >> _SHIFT, np.flatnonzero(starts[is_token])
        return self._append(ids, spacing[is_token], np.zeros(len(ids)), starts)

    def _add_sentences(self, sentences: list[Sentence], digest: Callable[[bytes], None]) -> int:
        """Append tokenised sentences, feed them to `digest`, and return their number of words."""
        forms = list(chain.from_iterable(sentence.forms for sentence in sentences))
        tags = chain.from_iterable(s.tags or "_" * len(s.forms) for s in sentences)
        codes = np.fromiter(map(TAG_CODES.__getitem__, tags), np.uint8)
        lengths = np.array([len(sentence.forms) for sentence in sentences], np.int64)
        digest("\t".join(forms).encode(errors="replace") + codes.tobytes() + lengths.tobytes())
        ids = np.fromiter(map(self._form_ids.__getitem__, forms), np.int64)
        self._previous = _BREAK
        spacing, starts = np.full(len(ids), SPACE), np.cumsum(lengths) - lengths
        spacing[starts] = PARAGRAPH
        return self._append(ids, spacing, codes, starts)

    def _append(self, ids: Array, spacing: Array, tags: Array, starts: Array) -> int:
        """Write tokens and their sentences' starts to disk, and return their number of words."""
        self._sentences.extend(starts + self._ids.length)
        self._ids.extend(ids)
        self._glued.extend(spacing == GLUED)
        self._spacing.extend(spacing)
        self._tags.extend(tags)
        return int(np.frombuffer(self._words_in_form, np.intc)[ids].sum()) if len(ids) else 0


def _paragraph_mark(blank: re.Match[str]) -> str:
    """What replaces the space between two paragraphs. The page breaks in it stay."""
    return f" {_PARAGRAPH} " + NEW_PAGE * blank[0].count(NEW_PAGE)


def _pieces(content: Iterable[str | Sentence]) -> Iterator[str | list[Sentence]]:
    """Regroup content into pieces of a handy size that end at the end of a word."""
    text: list[str] = []
    sentences: list[Sentence] = []
    size = 0
    for item in content:
        if isinstance(item, Sentence):
            if item.forms:
                sentences.append(item)
                size += 8 * len(item.forms)
            if size >= _PIECE:
                yield sentences
                sentences, size = [], 0
            continue
        for start in range(0, len(item), _PIECE):
            text.append(item[start : start + _PIECE])
            size += len(text[-1])
            if size >= _PIECE and len(halves := text[-1].rsplit(None, 1)) == 2:
                rest = text.pop()[len(halves[0]) :]
                yield "".join([*text, halves[0]])
                text, size = [rest], len(rest)
    if sentences:
        yield sentences
    if text:
        whole = "".join(text)
        kept = whole.rstrip()
        yield kept + NEW_PAGE * whole.count(NEW_PAGE, len(kept))
