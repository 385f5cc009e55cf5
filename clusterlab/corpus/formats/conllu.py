"""CoNLL-U: tokens and tags are used as they are."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import NamedTuple

from clusterlab.corpus import columns
from clusterlab.corpus.documents import Sentence, Text
from clusterlab.corpus.sources import Source
from clusterlab.corpus.tagsets import universal
from clusterlab.errors import ClusterLabError

_COMMENT = re.compile(r"#\s*(?:meta::)?([^=]+?)\s*(?:=\s*(.*))?")
_OF_THE_SENTENCE = re.compile(r"text($|_)|sent_id|newpar|newdoc|s_|global\.")


class Block(NamedTuple):
    """One sentence: its comment lines, and all its other lines as cells."""

    comments: list[str]
    rows: list[list[str]]

    @property
    def words(self) -> list[list[str]]:
        """The sentence's rows without multiword ranges and empty nodes."""
        return [row for row in self.rows if row[0].isdigit()]

    @property
    def pairs(self) -> dict[str, str]:
        """The sentence's `# key = value` comments as a dict."""
        matches = (_COMMENT.fullmatch(comment.strip()) for comment in self.comments)
        return {match[1]: match[2] or "" for match in matches if match}


def blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Yield the comments and rows of each sentence in the lines of a CoNLL-U file."""
    block = Block([], [])
    for number, line in enumerate(chain(lines, [""]), 1):
        if not line.strip():
            if block.rows:
                yield block
                block = Block([], [])
        elif line.startswith("#"):
            block.comments.append(line)
        else:
            cells = line.rstrip("\t ").split("\t") if "\t" in line else line.split()
            if len(cells) < 4 or not re.fullmatch(r"\d+([-.]\d+)?", cells[0]):
                raise ClusterLabError(
                    f"Line {number} is not CoNLL-U, which has a number, a word, a lemma and a "
                    "tag, with tabs between them. Mend that line."
                )
            block.rows.append(cells + ["_"] * (10 - len(cells)))


def read(source: Source) -> Iterator[Text]:
    """Yield a document for each `# newdoc` of a CoNLL-U file, or one for the whole file."""
    number = 0

    def document(block: Block) -> int:
        nonlocal number
        if source.reading.document_per != "file":
            number += any(re.match(r"#\s*newdoc\b", comment) for comment in block.comments)
        return number

    for index, group in groupby(blocks(source.lines()), document):
        first = next(group)
        pairs = first.pairs
        fields = {key: value for key, value in pairs.items() if not _OF_THE_SENTENCE.match(key)}
        key = columns.date_field(fields, source.reading.date_column)
        part = pairs.get("newdoc id", f"text {index}") if index else ""
        sentences = map(_sentence, chain([first], group))  # noqa: B031
        yield Text(sentences, part, fields, fields[key] if key else None, f"comment {key}")


def _sentence(block: Block) -> Sentence:
    """The forms and universal tags of one CoNLL-U sentence."""
    words = block.words
    tags = [universal(row[3] if row[3] != "_" else row[4]) for row in words]
    return Sentence([row[1] for row in words], tags, block.rows)
