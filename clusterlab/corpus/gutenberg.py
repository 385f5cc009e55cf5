"""Leaves out what Project Gutenberg adds to a book."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from clusterlab.corpus.documents import NEW_PAGE, RepairCount
from clusterlab.corpus.sources import Source

_CREDIT = re.compile(
    r"\A(?:\s*\[?(?:(?:this |the )?(?:e-?text|e-?book|file|text) (?:was )?)?(?:produced|prepared|"
    r"transcribed|scanned|digiti[sz]ed|proofread|credits|transcriber's note|note: project gutenberg)"
    r"(?: and \w+)?(?: by| from| for| at|s?:| also)(?:.|\n(?![ \t]*\n)){0,700}(?=\n[ \t]*\n))+",
    re.I,
)
_ILLUSTRATION = re.compile(r"\[Illustration(?:\]|:)")


def without_boilerplate(pieces: Iterable[str], source: Source) -> Iterator[str]:
    """Yield a text's pieces without Project Gutenberg's header, licence, credits and picture marks."""

    def blank(match: re.Match[str]) -> str:
        breaks = NEW_PAGE * match[0].count(NEW_PAGE)
        return breaks.ljust(len(match[0]) if source.reading.verbatim else 1)

    marks = 0
    for piece, opens in _between_marks(pieces, source):
        credit = _CREDIT.match(piece, 0, 5_000)
        text = piece
        if credit and (opens or re.search("Proofread|Gutenberg", credit[0])):
            text = blank(credit) + piece[credit.end() :]
            source.note("Project Gutenberg's credits left out.")
        text, number = _ILLUSTRATION.subn(blank, text)
        marks += number
        yield text
    if marks:
        source.note(RepairCount("{} of an illustration left out.", marks, "mark"))


_START = re.compile(
    r"^ *\*{3} ?START OF (?:TH(?:E|IS) |.{0,40}GUTENBERG)(?:[^*]{0,400}\*{3}|[^\n]*)"
    r"|^ *\*END\*[ A-Z]*SMALL PRINT[^\n]*",
    re.I | re.M,
)


_END = re.compile(
    r"^ *(?:\*{3} ?END OF (?:TH(?:E|IS) .{0,40}(?:GUTENBERG|EBOOK)|PROJECT GUTENBERG)"
    r"|\*{3} ?START\*{2} ?THE SMALL PRINT|End of (?:th(?:e|is) )?Project Gutenberg)",
    re.I | re.M,
)


def _between_marks(pieces: Iterable[str], source: Source) -> Iterator[tuple[str, bool]]:
    """The text between the header and the licence, and whether each piece follows a header.

    A file may hold several volumes, each with both.
    """
    pieces = iter(pieces)
    pending = next(pieces, "")
    if "***" not in pending and "Gutenberg" not in pending and "GUTENBERG" not in pending:
        yield from ((piece, False) for piece in chain([pending], pieces))
        return
    start, end = _START.search(pending), _END.search(pending)
    inside, cut = not start or bool(end and end.start() < start.start()), False
    while True:
        if mark := (_END if inside else _START).search(pending):
            if inside:
                yield pending[: mark.start()] + "\n\n", cut
            yield from _page_breaks(pending[mark.start() if inside else 0 : mark.end()])
            pending, inside, cut = pending[mark.end() :], not inside, True
        elif (piece := next(pieces, None)) is None:
            break
        else:
            # The last line is held back, since a marker may lie across two pieces.
            keep = max(pending.rfind("\n"), len(pending) - 500, 0)
            if inside:
                yield pending[:keep], cut
            pending = pending[keep:] + piece
    if inside:
        yield pending, cut
    else:
        yield from _page_breaks(pending)
    if cut:
        source.note("Project Gutenberg's header and licence left out.")


def _page_breaks(left_out: str) -> Iterator[tuple[str, bool]]:
    """The page breaks of what is left out, so that the other pages keep their numbers."""
    if NEW_PAGE in left_out:
        yield NEW_PAGE * left_out.count(NEW_PAGE), False
