"""Chooses which of the documents that hold the same text is used."""

from collections import Counter
from collections.abc import Iterable, Sequence

from clusterlab.corpus.documents import FORMULA_WORDS, LONG_TEXT_WORDS, Document, Problem

_MOST, _NEARLY_ALL = 0.5, 0.9
"""Shares of a whole work that its parts may make up."""


def skip_duplicates(documents: Sequence[Document], keep: bool) -> list[Problem]:
    """Mark as skipped each document whose text another one has, and report it.

    The documents are in the order of their dates. With `keep`, such documents are only reported.
    """
    notes = _skip_untagged_coha(_in_use(documents))
    used = _in_use(documents)
    originals = _originals(used)
    reasons = {
        number: _as_copy(document, used[original])
        for number, (document, original) in enumerate(zip(used, originals, strict=True))
        if original != number
    }
    reasons |= _wholes_and_parts(used, sorted(set(originals)))
    for number, reason in sorted(reasons.items()):
        remark = f"Kept, although {reason}."
        if not keep:
            used[number].skipped = reason
            remark = f"Skipped: {reason}. The setting “keep duplicates” keeps such copies."
        notes.append(Problem(used[number].identity, remark))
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

    It is the earliest and, of one year's, a tagged one or else the longest. A very short text,
    such as a verdict, may well be said again, so it is a copy only within its slice.
    """
    texts = [
        (one.found.shared.text, one.slice if one.found.words < FORMULA_WORDS else None)
        for one in used
    ]
    ranks = [(one.year is None, one.year, not one.found.tagged, -one.found.words) for one in used]
    best: dict[tuple[int, str | None], int] = {}
    for number, text in enumerate(texts):
        if ranks[number] < ranks[best.setdefault(text, number)]:
            best[text] = number
    return [best[text] for text in texts]


def _as_copy(copy: Document, original: Document) -> str:
    """Why a document is a duplicate of another."""
    exact = copy.found.digest == original.found.digest
    where = f" ({original.slice})" if original.slice != copy.slice else ""
    return f"it is {'an exact' if exact else 'a near'} duplicate of {original.identity}{where}"


def _wholes_and_parts(used: Sequence[Document], originals: Sequence[int]) -> dict[int, str]:
    """Why each whole work, or else each of its parts, is a duplicate. Both are given by number."""
    wholes = {used[n].found.shared.text: n for n in originals}
    parts_of: dict[int, list[int]] = {}
    for number in originals:
        if (text := used[number].found.shared.part_of) is not None and text in wholes:
            parts_of.setdefault(wholes[text], []).append(number)
    reasons: dict[int, str] = {}
    for number, numbers in parts_of.items():
        whole, parts = used[number], [used[n] for n in numbers]
        # Some of the parts may not be in use.
        share = min(
            whole.found.shared.share_in_parts,
            sum(part.found.words for part in parts) / whole.found.words,
        )
        if share >= _NEARLY_ALL and _tell_more(parts, whole):
            reasons[number] = f"its text is also in separate documents, such as {parts[0].identity}"
            continue
        for part_number, part in zip(numbers, parts, strict=True):
            is_quoted = share < _MOST and part.found.words < LONG_TEXT_WORDS
            if not is_quoted and not _is_from_earlier_slice(part, whole):
                reasons[part_number] = f"its text is part of {whole.identity}"
    return reasons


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
