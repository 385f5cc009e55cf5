"""A report as a title and a list of blocks, from which both the HTML and the DOCX are written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """The text with a space for each character that XML forbids."""
    return _NOT_IN_XML.sub(" ", text)


@dataclass(frozen=True)
class Heading:
    """The title of a part (level 1) or of a section in it (level 2). The contents list both."""

    text: str
    level: Literal[1, 2]
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    """Plain text, perhaps after a few words in bold."""

    text: str
    style: Literal["body", "note", "warning", "reference", "command"] = "body"
    lead: str = ""


@dataclass(frozen=True)
class Caption:
    """The words beside a figure, table or quotation. Each kind is numbered from 1."""

    kind: Literal["Figure", "Table", "Quotation"]
    number: int
    title: str = ""
    text: str = ""
    warning: str = ""
    """Why the item must not be used as it stands."""

    @property
    def description(self) -> str:
        """The title and the text, for a reader who cannot see the figure."""
        return f"{self.title} {self.text}".strip() or f"{self.kind} {self.number}"


@dataclass(frozen=True)
class Figure:
    """A PNG picture, and how wide it is printed."""

    caption: Caption
    png: bytes
    width_cm: float


@dataclass(frozen=True)
class Column:
    """A column of a printed table, with its cells as they are to be read."""

    heading: str
    cells: Sequence[str]
    meaning: str = ""

    @property
    def is_numeric(self) -> bool:
        """Whether all cells are numbers or empty, so that they are aligned on the right."""
        return all(re.fullmatch(r"[-−+<]?[\d,.]*(e[-+]\d+)?%?", cell) for cell in self.cells)


@dataclass(frozen=True)
class PrintedTable:
    """Columns of equal length, and a note to go under them."""

    caption: Caption
    columns: Sequence[Column]
    note: str = ""

    @property
    def rows(self) -> list[tuple[str, ...]]:
        """The cells, row by row."""
        return list(zip(*(column.cells for column in self.columns), strict=True))


@dataclass(frozen=True)
class Quotation:
    """A passage of the corpus. The text of its caption is its citation."""

    caption: Caption
    paragraphs: Sequence[str]


Block = Heading | Paragraph | Figure | PrintedTable | Quotation


@dataclass(frozen=True)
class Document:
    """A whole report. The contents come after the warnings, and before the blocks."""

    title: str
    subtitle: str
    warnings: Sequence[str]
    blocks: Sequence[Block]

    @property
    def contents(self) -> list[tuple[int, Heading]]:
        """Each heading, after its index among the blocks, by which it is linked to."""
        return [(n, block) for n, block in enumerate(self.blocks) if isinstance(block, Heading)]
