"""Tables as CSV and XLSX files in which the user's text stays text."""

import csv
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
from lxml.etree import SerialisationError
from pandas.api.types import is_numeric_dtype

from clusterlab.output.document import xml_safe
from clusterlab.output.grids import guarded
from clusterlab.project.files import atomic_write

if TYPE_CHECKING:
    from openpyxl import Workbook

_EXCEL_ROWS = 1_048_576


def _values(column: pd.Series) -> list[object]:
    """A column as plain Python values, with None for what is undefined."""
    cleared = column.astype(object).where(column.notna(), None) if column.hasnans else column
    return list(cleared.tolist())


def _rows(part: pd.DataFrame) -> Iterator[tuple[object, ...]]:
    return zip(*(_values(column) for _, column in part.items()), strict=True)


def write_csv(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """Write a table's pieces to a CSV file, in UTF-8 with the byte-order mark that Excel needs."""
    with atomic_write(path, encoding="utf-8-sig", timeout=3) as file:
        write_rows(parts, file)


def write_rows(parts: Iterable[pd.DataFrame], file: IO[str], line_end: str = "\r\n") -> int:
    """Write a table as CSV in which no text is a formula, and return the number of its rows."""
    writer, written = csv.writer(file, lineterminator=line_end), 0
    for number, part in enumerate(parts):
        if not number:
            writer.writerow(map(guarded, part.columns))
        columns = [
            _values(column) if is_numeric_dtype(column) else map(guarded, _values(column))
            for _, column in part.items()
        ]
        writer.writerows(zip(*columns, strict=True))
        written += len(part)
    return written


def write_workbook(tables: Iterable[tuple[str, Iterable[pd.DataFrame]]], path: Path) -> None:
    """Write an XLSX file with a sheet for each named table, and more for one too long for Excel."""
    import openpyxl
    from openpyxl.writer.excel import ExcelWriter

    book = openpyxl.Workbook(write_only=True)
    try:
        _fill(book, tables)
        with (
            atomic_write(path, "wb", timeout=3) as file,
            ZipFile(file, "w", ZIP_DEFLATED) as archive,
        ):
            ExcelWriter(book, archive).write_data()
    except BaseException as error:
        # A sheet that is left open fails again, with a traceback, when it is collected.
        for sheet in book.worksheets:
            for stream in (sheet._rows, sheet._writer):  # type: ignore[attr-defined]
                with suppress(Exception):
                    stream.close()
        if isinstance(error, SerialisationError):
            raise OSError(f"the disk with the temporary files may be full: {error}") from error
        raise


def _fill(book: "Workbook", tables: Iterable[tuple[str, Iterable[pd.DataFrame]]]) -> None:
    """Add each table to a workbook as sheets with typed cells, in which no text is a formula."""
    from openpyxl.cell import WriteOnlyCell

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return None if isinstance(value, float) and not math.isfinite(value) else value
        text = xml_safe(value)
        if not text.startswith(("=", "#")):
            return text or None
        typed = WriteOnlyCell(sheet, text)
        typed.data_type = "s"
        return typed

    for name, pieces in tables:
        parts = iter(pieces)
        first = next(parts)
        room = sheets = 0
        for row in chain([None], chain.from_iterable(map(_rows, chain([first], parts)))):
            if not room:
                sheets += 1
                sheet = book.create_sheet(name if sheets == 1 else f"{name} ({sheets})")
                sheet.freeze_panes = "A2"
                sheet.append([cell(column) for column in first.columns])
                room = _EXCEL_ROWS - 1
            if row is not None:
                sheet.append([cell(value) for value in row])
                room -= 1
