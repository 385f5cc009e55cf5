"""Finds the tables that were read as texts but describe other files, as an export of abstracts does.

A reader sees one file at a time, so only the catalogue can tell that a table's rows name files.
"""

from collections.abc import Sequence
from pathlib import PurePosixPath

from clusterlab.corpus.documents import DocumentInfo, Listing, Problem
from clusterlab.corpus.formats import TABLES
from clusterlab.corpus.formats.table import listing
from clusterlab.corpus.metadata import Join
from clusterlab.errors import counted, listed

_SAMPLE_ROWS = 20_000
_LONGEST_ABSTRACT = 500
"""In words."""


def without_descriptions(
    found: Sequence[DocumentInfo], notes: list[Problem]
) -> tuple[list[DocumentInfo], list[Listing]]:
    """The documents without the rows that describe files, and those rows as metadata tables.

    What `notes` says of such rows as texts is replaced by what became of them.
    """
    files, sheets = _files_and_sheets(found)
    if not files or not sheets:
        return list(found), []
    join = Join(files, [{}] * len(files), None, [])
    tables, remarks = [], []
    dropped: dict[int, DocumentInfo] = {}
    for (source, _), rows in sheets.items():
        sample = rows[:: len(rows) // _SAMPLE_ROWS + 1]
        column = join.naming_column(listing(source, (row.fields for row in sample)))
        if column is None:
            continue
        cells = listing(source, ({column: row.fields.get(column, "")} for row in rows))
        named = {place: files[number] for place, number in join.named_by(cells, column).items()}
        if not (describing := _describing(rows, named, len(files))):
            continue
        tables.append(listing(source, (rows[place].fields for place in sorted(named))))
        dropped |= {id(row): row for row in describing}
        unnamed = [row for place, row in enumerate(rows) if place not in named]
        remarks += _remarks(source, column, len(named), [r for r in unnamed if id(r) in dropped])
    kept = [document for document in found if id(document) not in dropped]
    gone = {f"{row.source} {row.part}" for row in dropped.values()}
    gone |= {table.source for table in tables} - {document.source for document in kept}
    notes[:] = [note for note in notes if note.lost or note.file not in gone] + remarks
    return kept, tables


def _files_and_sheets(
    found: Sequence[DocumentInfo],
) -> tuple[list[DocumentInfo], dict[tuple[str, str], list[DocumentInfo]]]:
    """The documents that are no rows, and the rows of each table's sheet."""
    files: list[DocumentInfo] = []
    sheets: dict[tuple[str, str], list[DocumentInfo]] = {}
    tables = {s for s in {one.source for one in found} if PurePosixPath(s).suffix.lower() in TABLES}
    for document in found:
        if document.source in tables:
            sheet = document.part.rpartition("row ")[0]
            sheets.setdefault((document.source, sheet), []).append(document)
        else:
            files.append(document)
    return files, sheets


def _describing(
    rows: list[DocumentInfo], named: dict[int, DocumentInfo], files: int
) -> list[DocumentInfo]:
    """The rows of a table that are no documents, given the file that each row names, if any."""
    distinct = len({id(file) for file in named.values()})
    # Many rows to a file are texts of their own, such as comments on an article.
    if not named or 3 * distinct < 2 * len(named):
        return []
    # A file that was not read, since its slice is not chosen, has no batch and no known length.
    sizes = [(rows[place].words, file.words) for place, file in named.items() if file.batch]
    if 2 * sum(abs(row - file) <= 0.02 * file for row, file in sizes) > len(sizes):
        return [rows[place] for place in named]  # it holds the texts, and some are files too
    if 2 * sum(row > max(file, _LONGEST_ABSTRACT) for row, file in sizes) > len(sizes):
        return []
    shorter = 2 * sum(row < file for row, file in sizes) >= len(sizes)
    return rows if 2 * len(named) >= len(rows) or (shorter and 2 * distinct >= files) else []


def _remarks(source: str, column: str, named: int, unnamed: list[DocumentInfo]) -> list[Problem]:
    """What the user is told about a table that describes files."""
    remarks = [
        f"Its column “{column}” names the files, so {counted(named, 'row')} gave them dates and "
        "fields, and no text. Set the text column to read its rows as texts too."
    ]
    if unnamed:
        parts = listed((row.part for row in unnamed), 5)
        remarks.append(
            f"Left out {counted(len(unnamed), 'row')} naming no file that was read: {parts}. "
            "Add the files, or set the text column to read the rows as texts."
        )
    return [Problem(source, remark) for remark in remarks]
