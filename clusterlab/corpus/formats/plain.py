"""Plain text and Markdown."""

import re
from collections.abc import Iterator

from clusterlab.corpus.documents import Text
from clusterlab.corpus.leftovers import cleaned
from clusterlab.corpus.page_breaks import paginated
from clusterlab.corpus.sources import Source

_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n|[ \t-].*\n)+?)---\n")
_LINK_TARGET = re.compile(
    r"(?<=\])\((?:[^()\s]|\([^()\s]*\))*+(?: \"[^\"]*\")?\)"
    r"|^ {0,3}\[[^\]^\n]+\]: +\S*[/#.]\S*\w\S*(?: +\"[^\"\n]*\")? *$",
    re.M,
)
_COMMENT = re.compile(r"<!--((?:(?!<!--).)*?)-->", re.S)

_ID = re.compile(r"^(?=\S*\d)[A-Za-z][\w.:-]{3,120}\t", re.M)


def read(source: Source) -> Iterator[Text]:
    """Yield a text or Markdown file as one document, without boilerplate, HTML or furniture."""
    pieces = source.text()
    fields: dict[str, str] = {}
    if source.path.suffix.lower() in (".md", ".markdown") and not source.reading.verbatim:
        pieces = _markdown(pieces, fields, source)
    if _has_ids(source):
        pieces = (
            _ID.sub(lambda m: " " * len(m[0]) if source.reading.verbatim else "\n", p)
            for p in pieces
        )
        source.note("The id before each line left out.")
    date = fields.get("date") or fields.get("year")
    pages: list[str] = []
    content = paginated(cleaned(pieces, source), source, pages)
    yield Text(content, fields=fields, date=date, date_source="front matter", pages=pages)


def _has_ids(source: Source) -> bool:
    """Whether each line starts with an id and a tab, as ParlaMint's speeches do."""
    lines = list(filter(str.strip, source.head().decode("latin-1").splitlines()))[:50]
    return bool(lines) and all(map(_ID.match, lines[: max(1, len(lines) - 1)]))


def _markdown(pieces: Iterator[str], fields: dict[str, str], source: Source) -> Iterator[str]:
    """Markdown text without link targets, comments and front matter, whose values go into `fields`."""
    first = next(pieces, "")
    if front := _FRONT_MATTER.match(first):
        pairs = re.findall(r"^([\w-]+):(.*)", front[1], re.M)
        fields.update((key.lower(), value.strip(" \"'")) for key, value in pairs)
        first = first[front.end() :]

    def shown(piece: str) -> str:
        source.left_out("comment", _COMMENT.findall(piece))
        return _LINK_TARGET.sub("", _COMMENT.sub("", piece))

    return (shown(piece) for part in ([first], pieces) for piece in part)
