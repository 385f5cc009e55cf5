"""Vertical files, as the Corpus Workbench and Sketch Engine use them: a token a line."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from clusterlab.corpus import columns
from clusterlab.corpus.documents import Sentence, Text
from clusterlab.corpus.limits import SENTENCE_TOKENS
from clusterlab.corpus.sources import Source
from clusterlab.corpus.tagsets import looks_like_tag, universal

_ELEMENT = re.compile(r"<(/?)([\w.:-]+)((?:\s[^\t]*?)?)/?>\s*|<[!?].*>\s*")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_SENTENCE_ENDS = ("s", "sentence", "p", "paragraph", "head")


def read(source: Source) -> Iterator[Text]:
    """A document for each `<text>`, `<doc>` or other dated element, with its attributes as metadata."""
    lines = source.lines()
    head = list(islice(lines, 2_000))
    rows = [line.split("\t") for line in head if line.strip() and not _ELEMENT.fullmatch(line)]
    tag_column = _tag_column(rows)
    marked = any(re.match(r"<s(entence)?[ >]", line) for line in head)
    unit = _document_element(head, source)
    number, opening = 0, ""

    def document(line: str) -> tuple[int, str]:
        nonlocal number, opening
        if line.startswith((f"<{unit} ", f"<{unit}>")):
            number, opening = number + 1, line
        return number, opening

    for (index, element), group in groupby(chain(head, lines), document):
        sentences = _sentences(group, tag_column, marked)
        first = next(sentences, None)
        if first is None and not index:
            continue
        fields = {key: html.unescape(a or b) for key, a, b in _ATTRIBUTE.findall(element)}
        key = columns.date_field(fields, source.reading.date_column)
        content = chain([first] if first else [], sentences)
        part = fields.get("id", f"text {index}") if index else ""
        yield Text(content, part, fields, fields[key] if key else None, f"attribute {key}")


def _document_element(head: list[str], source: Source) -> str:
    """The name of the element that marks a vertical file's documents: a dated one, or a usual one."""
    opened = [m for line in head if (m := _ELEMENT.fullmatch(line)) and m[2] and not m[1]]
    for match in opened:
        fields = {key: a or b for key, a, b in _ATTRIBUTE.findall(match[3])}
        if match[2] not in (*_SENTENCE_ENDS, "corpus", "date") and columns.date_field(
            fields, source.reading.date_column
        ):
            return match[2]
    usual = ("text", "doc", "document", "article", "speech", "file")
    return next((match[2] for match in opened if match[2] in usual), "text")


def _tag_column(rows: list[list[str]]) -> int | None:
    """The first column after the word whose cells mostly look like tags."""
    words = [row for row in rows if row[0][:1].isalpha()]
    for column in range(1, max(map(len, words), default=0)):
        tags = sum(
            len(row[column]) > 1 and looks_like_tag(row[column])
            for row in words
            if len(row) > column
        )
        if tags > 0.6 * len(words):
            return column
    return None


def _sentences(lines: Iterable[str], tag_column: int | None, marked: bool) -> Iterator[Sentence]:
    """Group a vertical file's lines into sentences. `marked` says that it has `<s>` elements."""
    forms: list[str] = []
    tags: list[str] = []
    for line in chain(lines, [""]):
        if element := _ELEMENT.fullmatch(line):
            ends = element[2] in _SENTENCE_ENDS
        elif line.strip():
            cells = line.split("\t")
            forms.append(html.unescape(cells[0].strip()))
            tagged = tag_column is not None and tag_column < len(cells)
            tags.append(universal(cells[tag_column or 0]) if tagged else "_")
            ends = len(forms) == SENTENCE_TOKENS or (not marked and forms[-1] in (".", "!", "?"))
        else:
            ends = True
        if ends and forms:
            yield Sentence(forms, tags)
            forms, tags = [], []
