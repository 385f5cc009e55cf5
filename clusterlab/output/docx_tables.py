"""Tables in a Word document, fitted to the width of the page."""

import unicodedata
from collections.abc import Iterator, Sequence

from docx.document import Document as WordDocument
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Cm, Pt

from clusterlab.output.document import Column, xml_safe
from clusterlab.output.docx_styles import (
    CELL_MARGIN_CM,
    TABLE_POINTS,
    TABLE_STYLE,
    TEXT_CM,
    element,
)

_LETTER_CM = Pt(TABLE_POINTS).cm * 0.53
"""A little more than a digit's width."""
_LONGEST_WORD, _RUNNING_TEXT, _LONGEST_LINE = 24, 18, 120
"""In letters: the longest word that is never broken, the narrowest column of running text, and
the length beyond which a cell asks for no more room."""
_UNBROKEN_ROWS = 15


def _length(text: str) -> float:
    """A text's width in letters. Capitals and East Asian characters count for more."""
    return sum(
        2
        if unicodedata.east_asian_width(one) in "WF"
        else 1.4
        if one.isupper() or one in "mw%"
        else 1
        for one in text
    )


def _bounds(column: Column) -> tuple[float, float]:
    """A column's least width in cm, at which no word is broken, and that at which no line is."""
    words = (word for text in (column.heading, *column.cells) for word in text.split())
    line = max(map(_length, column.cells), default=0)
    word = min(_LONGEST_WORD, max(map(_length, words), default=1))
    least = max(word, min(line, _RUNNING_TEXT))
    most = max(least, min(_LONGEST_LINE, max(line, _length(column.heading))))
    return least * _LETTER_CM + 2 * CELL_MARGIN_CM, most * _LETTER_CM + 2 * CELL_MARGIN_CM


def page_wide_parts(columns: Sequence[Column]) -> Iterator[list[Column]]:
    """The columns in as few groups as fit the page. Each group starts with the first column."""
    part = list(columns[:1])
    for column in columns[1:]:
        if sum(_bounds(one)[0] for one in (*part, column)) > TEXT_CM:
            yield part
            part = [columns[0]]
        part.append(column)
    yield part


def _widths(columns: Sequence[Column]) -> list[float]:
    """Each column's width in cm. The spare room goes to those that have most to wrap."""
    bounds = [_bounds(column) for column in columns]
    least, most = map(sum, zip(*bounds, strict=True))
    share = 1 if most <= TEXT_CM else (TEXT_CM - least) / (most - least)
    return [low + share * (high - low) for low, high in bounds]


def add_table(made: WordDocument, columns: Sequence[Column]) -> None:
    """Add a table that fits the page. Its headings are repeated on every page that it reaches."""
    table = made.add_table(0, len(columns), TABLE_STYLE)
    table.autofit = False
    for own, width in zip(table.columns, _widths(columns), strict=True):
        own.width = Cm(width)
    numeric = [column.is_numeric for column in columns]
    rows = list(zip(*([column.heading, *column.cells] for column in columns), strict=True))
    # By their ids, since python-docx searches all styles whenever it is given one.
    heading, body = (made.styles[name].style_id for name in ("Table Heading", "Table Text"))
    for number, texts in enumerate(rows):
        row = table.add_row()
        properties = row._tr.get_or_add_trPr()
        properties.append(element("<w:cantSplit/>"))
        if not number:
            properties.append(element("<w:tblHeader/>"))
        for cell, text, right in zip(row.cells, texts, numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = body if number else heading
            paragraph.add_run(xml_safe(text))
            if right:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if number < 2 or len(rows) <= _UNBROKEN_ROWS:
                paragraph.paragraph_format.keep_with_next = True
