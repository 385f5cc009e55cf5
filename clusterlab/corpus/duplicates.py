"""Chooses which of the documents that hold the same text is used."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from clusterlab.corpus.documents import FORMULA_WORDS, LONG_TEXT_WORDS, Document, Problem

_MOST, _NEARLY_ALL = 0.5, 0.9
"""Shares of a whole work that its parts may make up."""
_CLEARLY_LONGER = 1.02


class _Repeat(NamedTuple):
    """A document whose text is elsewhere too."""

    document: Document
    reason: str
    counts: bool = False
    """Whether it is a document in its own right, as a letter is that a book quotes."""


def skip_duplicates(documents: Sequence[Document], keep: bool) -> list[Problem]:
    """Mark as skipped each document whose text another one has, and report it.

    The documents are in the order of their dates. With `keep`, such documents are only reported.
    """
    notes = _skip_untagged_coha(_in_use(documents))
    used = _in_use(documents)
    originals = _originals(used)
    repeats = [
        _Repeat(document, _as_copy(document, used[original]))
        for document, original in zip(used, originals, strict=True)
        if used[original] is not document
    ]
    repeats += _wholes_and_parts(used, sorted(set(originals)))
    for document, reason, counts in repeats:
        remark = f"Kept, although {reason}."
        if not (keep or counts):
            document.skipped = reason
            remark = f"Skipped: {reason}. The setting “keep duplicates” keeps such copies."
        notes.append(Problem(document.identity, remark))
    return notes


def _in_use(documents: Iterable[Document]) -> list[Document]:
    return [document for document in documents if not document.skipped]


def _skip_untagged_coha(used: Sequence[Document]) -> list[Problem]:
    """Mark as skipped COHA's plain texts that are there with tags too."""
    tagged = {one.found.fields.get("textID"): one for one in used if one.found.tagged}
    doubled: Counter[str] = Counter()
    for document in used:
        number = document.found.fields.get("textID")
        if number and tagged.get(number, document) is not document:
            document.skipped = f"the same COHA text as {tagged[number].identity}, which has tags"
            doubled[document.found.source.split("/")[0]] += 1
    remark = "Skipped {:,} of its texts: they duplicate tagged (wlp) ones, which are used."
    return [Problem(source, remark.format(count)) for source, count in doubled.items()]


def _originals(used: Sequence[Document]) -> list[int]:
    """For each document, the number of the one that stands for its text. That may be its own.

    A very short text, such as a verdict, may well be said again, so it is a copy only within its
    slice.
    """
    texts = [
        (one.found.shared.text, one.slice if one.found.words < FORMULA_WORDS else None)
        for one in used
    ]
    best: dict[tuple[int, str | None], int] = {}
    for number, text in enumerate(texts):
        if _is_better_copy(used[number], used[best.setdefault(text, number)]):
            best[text] = number
    return [best[text] for text in texts]


def _is_better_copy(one: Document, other: Document) -> bool:
    """Whether one copy is earlier than the other or, of the same year, tagged or clearly longer."""
    first, second = ((copy.year is None, copy.year, not copy.found.tagged) for copy in (one, other))
    if first != second:
        return first < second
    return one.found.words > _CLEARLY_LONGER * other.found.words


def _as_copy(copy: Document, original: Document) -> str:
    """Why a document is a duplicate of another."""
    exact = copy.found.digest == original.found.digest
    where = f" ({original.slice})" if original.slice != copy.slice else ""
    return f"it is {'an exact' if exact else 'a near'} duplicate of {original.identity}{where}"


def _wholes_and_parts(used: Sequence[Document], originals: Sequence[int]) -> Iterator[_Repeat]:
    """Yield each whole work that its parts repeat, or else each of those parts."""
    wholes = {used[n].found.shared.text: used[n] for n in originals}
    parts_of: dict[int, list[Document]] = {}
    for part in (used[n] for n in originals):
        if (text := part.found.shared.part_of) is not None and text in wholes:
            parts_of.setdefault(text, []).append(part)
    for text, parts in parts_of.items():
        whole, words = wholes[text], sum(part.found.words for part in parts)
        # Some of the parts that were found may not be in use.
        share = min(whole.found.shared.share_in_parts, words / whole.found.words)
        if share >= _NEARLY_ALL and _tell_more(parts, whole):
            reason = f"its text is also in separate documents, such as {parts[0].identity}"
            yield _Repeat(whole, reason)
            continue
        are_quoted = share < _MOST and (len(parts) == 1 or words < LONG_TEXT_WORDS)
        for part in parts:
            counts = are_quoted or _is_from_earlier_slice(part, whole)
            yield _Repeat(part, f"its text is part of {whole.identity}", counts)


def _tell_more(parts: Sequence[Document], whole: Document) -> bool:
    """Whether the parts of a work have dates, slices, fields or tags that the whole lacks."""
    placed = {(part.year, part.slice) for part in parts}
    described = any(value for part in parts for value in part.fields.values())
    return (
        len(placed) > 1
        or _is_from_earlier_slice(parts[0], whole)
        or (described and not any(whole.fields.values()))
        or (all(part.found.tagged for part in parts) and not whole.found.tagged)
    )


def _is_from_earlier_slice(part: Document, whole: Document) -> bool:
    """Whether a later work reprints the part, whose own slice must not lose it."""
    if part.year is None or whole.year is None:
        return False
    return part.year < whole.year and part.slice != whole.slice
