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

_LETTER_EMS = 0.6
"""Enough for a digit, even in the wider font that stands in where ours is missing."""
_SIZES = (TABLE_POINTS, 8, 7.5, 7)
"""In points. A wide table is set smaller, and is split only if it fits at none of these."""
_LONGEST_WORD, _RUNNING_TEXT, _LONGEST_LINE = 20, 14, 120
"""In letters: the longest word that is never broken, the narrowest column of running text, and
the length beyond which a cell asks for no more room."""
_UNBROKEN_ROWS, _UNBROKEN_LETTERS = 15, 1200
"""A table that is no larger is kept on one page."""


def _length(text: str) -> float:
    """A text's width in letters. Capitals and East Asian characters count for more."""
    wide = sum(unicodedata.east_asian_width(one) in "WF" for one in text)
    return len(text) + wide + 0.5 * sum(one.isupper() or one in "mw%" for one in text)


def _bounds(column: Column, points: float) -> tuple[float, float]:
    """A column's least width in cm, at which no word is broken, and that at which no line is."""
    words = (word for text in (column.heading, *column.cells) for word in text.split())
    line = max(map(_length, column.cells), default=0)
    word = min(_LONGEST_WORD, max(map(_length, words), default=1) + 0.3)
    least = max(word, min(line, _RUNNING_TEXT))
    most = max(least, min(_LONGEST_LINE, max(line, _length(column.heading))))
    letter = Pt(points).cm * _LETTER_EMS
    return least * letter + 2 * CELL_MARGIN_CM, most * letter + 2 * CELL_MARGIN_CM


def page_wide_parts(columns: Sequence[Column]) -> Iterator[list[Column]]:
    """The columns in as few groups as fit the page. Each starts with those that name a row."""
    if _least_width(columns, min(_SIZES)) <= TEXT_CM:
        yield list(columns)
        return
    naming = list(columns[:1])
    for column in columns[1:]:
        named = len(set(zip(*(one.cells for one in naming), strict=True))) == len(column.cells)
        if named or column.is_numeric or _least_width([*naming, column]) > TEXT_CM / 2:
            break
        naming.append(column)
    part = list(naming)
    for column in columns[len(naming) :]:
        if _least_width([*part, column]) > TEXT_CM:
            yield part
            part = list(naming)
        part.append(column)
    yield part


def _least_width(columns: Sequence[Column], points: float = TABLE_POINTS) -> float:
    return sum(_bounds(column, points)[0] for column in columns)


def _widths(columns: Sequence[Column], points: float) -> list[float]:
    """Each column's width in cm. The spare room goes to those that have most to wrap."""
    bounds = [_bounds(column, points) for column in columns]
    least, most = map(sum, zip(*bounds, strict=True))
    share = 1 if most <= TEXT_CM else (TEXT_CM - least) / (most - least)
    return [low + share * (high - low) for low, high in bounds]


def add_table(made: WordDocument, columns: Sequence[Column]) -> None:
    """Add a table that fits the page. Its headings are repeated on every page that it reaches."""
    table = made.add_table(0, len(columns), TABLE_STYLE)
    table.autofit = False
    points = next((one for one in _SIZES if _least_width(columns, one) <= TEXT_CM), TABLE_POINTS)
    for own, width in zip(table.columns, _widths(columns, points), strict=True):
        own.width = Cm(width)
    numeric = [column.is_numeric for column in columns]
    rows = list(zip(*([column.heading, *column.cells] for column in columns), strict=True))
    letters = sum(len(text) for texts in rows for text in texts)
    is_small = len(rows) <= _UNBROKEN_ROWS and letters <= _UNBROKEN_LETTERS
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
            run = paragraph.add_run(xml_safe(text))
            if points != TABLE_POINTS:
                run.font.size = Pt(points)
            if right:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if number < 2 or is_small:
                paragraph.paragraph_format.keep_with_next = True
