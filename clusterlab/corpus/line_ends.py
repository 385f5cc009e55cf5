"""Joins words that are broken at the end of a line.

A break that its own document cannot decide stays in the word as a mark, until the whole corpus has
been read.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from clusterlab.corpus.documents import NEW_PAGE, RepairCount
from clusterlab.corpus.sources import Source

TYPED, TYPESET = "\u2027", "\u2e40"
_LETTER = r"[^\W\d_]"
_BREAK = re.compile(
    rf"(?:[-‐](?<={_LETTER}.)[ \t]*\n[ \t]*|[¬⸗](?<={_LETTER}.)[ \t]*\n[^\S\f]*)(?=({_LETTER}+))"
)
_ACROSS_PAGES = re.compile(rf"([-‐¬⸗\xad])(?<={_LETTER}.)([^\S\f]*\f\s*)({_LETTER}\S*)")
_LAST_HYPHEN = re.compile(r"-[ \t]*\n")  # a quick first look

_SOFT_BREAK = re.compile(rf"\xad[ \t]*\n[ \t]*|[¬∣](?<={_LETTER}.) ?(?={_LETTER})")
_DOUBLE_HYPHEN = re.compile(rf"⸗(?<={_LETTER}.)(?={_LETTER})")
_HALF = re.compile(rf"{_LETTER}+$")
_WORD = re.compile(rf"{_LETTER}+(?:-{_LETTER}+)*")
_MARKED = re.compile(f"({_LETTER}*)([{TYPED}{TYPESET}])(?=({_LETTER}*))")
_CONJUNCTIONS = ("and", "or", "und", "oder", "en", "et", "och")


def _hyphen_between(
    left: str, right: str, known: Mapping[str, int], typeset: bool | None
) -> str | None:
    """What stands between two halves. The commoner spelling decides.

    Without either, typeset text loses the hyphen (*beauti-ful*), unless the second half is
    capitalised or both are words. Typed text keeps it (*good-natured*). None leaves that open.
    """
    first, second = left.lower(), right.lower()
    apart, whole = known.get(f"{first}-{second}", 0), known.get(first + second, 0)
    if apart or whole:
        return "-" if apart >= whole else ""
    if typeset is None:
        return None
    return "" if typeset and not (right.istitle() or (first in known and second in known)) else "-"


def dehyphenated(pieces: Iterable[str], source: Source, typeset: bool = False) -> Iterator[str]:
    """Yield a text's pieces with the words that are broken at line ends joined.

    Where the text does not show whether the hyphen belongs to the word, a mark takes its place.
    """
    verbatim, removed = source.reading.verbatim, 0
    if verbatim and not typeset:
        yield from pieces
        return

    def hyphen(match: re.Match[str]) -> str:
        nonlocal removed
        half = _HALF.search(match.string, max(0, match.start() - 40), match.start())
        left, right = half[0] if half else "", match[1]
        if right in _CONJUNCTIONS and (left + right).lower() not in known and len(right) > 2:
            return "- "  # Ein- und Ausgang
        found = _hyphen_between(left, right, known, True if verbatim else None)
        removed += found == ""
        return found if found is not None else TYPESET if typeset or match[0][0] in "¬⸗" else TYPED

    for raw in pieces:
        piece = _ACROSS_PAGES.sub(_before_new_page, raw) if NEW_PAGE in raw else raw
        if unusual := any(sign in piece for sign in f"\xad‐¬∣⸗{TYPED}{TYPESET}"):
            piece, number = _SOFT_BREAK.subn("", piece.replace(TYPED, "·").replace(TYPESET, "-"))
            piece, removed = _DOUBLE_HYPHEN.sub("-", piece), removed + number
        if (unusual or _LAST_HYPHEN.search(piece)) and _BREAK.search(piece):
            runs = Counter(_BREAK.sub("\0", piece).lower().split())
            known: Counter[str] = Counter()
            for run, count in runs.items():
                for word in () if "\0" in run else _WORD.findall(run):
                    known[word] += count
            piece = _BREAK.sub(hyphen, piece)
        yield piece
    if removed:
        source.note(joined_note(removed))


def _before_new_page(broken: re.Match[str]) -> str:
    """A word's second half, moved to the page on which the word starts."""
    return f"{broken[1]}\n{broken[3]}{NEW_PAGE * broken[2].count(NEW_PAGE)}"


def joined_note(number: int) -> RepairCount:
    """The report that so many words broken at line ends were joined."""
    return RepairCount("Joined {} broken by a hyphen at the end of a line.", number, "word")


def has_undecided_break(form: str) -> bool:
    """Whether a token holds the mark of a line break whose hyphen is still undecided."""
    return TYPED in form or TYPESET in form


def resolve_breaks(forms: Collection[str], known: Mapping[str, int]) -> dict[str, str]:
    """How to write each marked token, given the counts of the corpus's words in lower case.

    Where most breaks that can be checked lose their hyphen, the corpus is taken to be typeset.
    """
    votes = Counter(
        _hyphen_between(m[1], m[3], known, None) for f in forms for m in _MARKED.finditer(f)
    )
    typeset = votes[""] > max(2, 2 * votes["-"])

    def whole(match: re.Match[str]) -> str:
        return f"{match[1]}{_hyphen_between(match[1], match[3], known, typeset or match[2] == TYPESET)}"

    return {form: _MARKED.sub(whole, form) for form in forms}
