"""Plain text and Markdown, Project Gutenberg's files among them."""

import re
from collections.abc import Iterable, Iterator

from clusterlab.corpus.documents import Text
from clusterlab.corpus.leftovers import without_html
from clusterlab.corpus.line_ends import mended
from clusterlab.corpus.sources import Source

_START = re.compile(
    r"^ *\*{3} ?START OF (?:TH(?:E|IS) |.{0,40}GUTENBERG)(?:[^*]{0,400}\*{3}|[^\n]*)"
    r"|^ *\*END\*[ A-Z]*SMALL PRINT[^\n]*",
    re.I | re.M,
)
_END = re.compile(
    r"^ *(?:\*{3} ?END OF (?:TH(?:E|IS) .{0,40}(?:GUTENBERG|EBOOK)|PROJECT GUTENBERG)"
    r"|End of (?:th(?:e|is) )?Project Gutenberg)",
    re.I | re.M,
)
_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n|[ \t-].*\n)+?)---\n")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*(?: \"[^\"]*\")?\)")


def read(source: Source) -> Iterator[Text]:
    """The file as one document, without boilerplate or leftover HTML."""
    pieces = source.text()
    fields: dict[str, str] = {}
    if source.path.suffix.lower() in (".md", ".markdown") and not source.reading.verbatim:
        pieces = _markdown(pieces, fields)
    content = mended((without_html(p, source) for p in without_boilerplate(pieces, source)), source)
    date = fields.get("date") or fields.get("year")
    yield Text(content, fields=fields, date=date, date_source="front matter")


def _markdown(pieces: Iterator[str], fields: dict[str, str]) -> Iterator[str]:
    first = next(pieces, "")
    if front := _FRONT_MATTER.match(first):
        pairs = re.findall(r"^([\w-]+):(.*)", front[1], re.M)
        fields.update((key.lower(), value.strip(" \"'")) for key, value in pairs)
        first = first[front.end() :]
    return (_LINK_TARGET.sub("", piece) for part in ([first], pieces) for piece in part)


def without_boilerplate(pieces: Iterable[str], source: Source) -> Iterator[str]:
    """The text between Project Gutenberg's header and its licence; any other text whole.

    A file may hold several volumes, each with both.
    """
    pieces = iter(pieces)
    held = next(pieces, "")
    if "***" not in held and "Gutenberg" not in held and "GUTENBERG" not in held:
        yield held
        yield from pieces
        return
    start, end = _START.search(held), _END.search(held)
    inside, cut = not start or bool(end and end.start() < start.start()), False
    while True:
        if mark := (_END if inside else _START).search(held):
            if inside:
                yield held[: mark.start()] + "\n\n"
            held, inside, cut = held[mark.end() :], not inside, True
        elif (piece := next(pieces, None)) is None:
            break
        else:
            # The last line is held back, since a marker may lie across two pieces.
            keep = max(held.rfind("\n"), len(held) - 500, 0)
            if inside:
                yield held[:keep]
            held = held[keep:] + piece
    if inside:
        yield held
    if cut:
        source.note("Project Gutenberg's header and licence left out.")
