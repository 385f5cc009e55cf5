"""The key to an export of tables: what each table and each of its columns is."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import pandas as pd

from clusterlab.errors import counted
from clusterlab.output.tables import Table

KEY_FILE, KEY_SHEET = "key to the tables.txt", "key"

_CONVENTIONS = (
    "The files are in UTF-8, with commas between the cells. Shares are fractions of 1, and an "
    "undefined value is an empty cell. Text that a spreadsheet would take for a formula has an "
    "apostrophe in front."
)


@dataclass
class _Entry:
    """A table as it was written."""

    table: Table
    columns: list[str] = field(default_factory=list)
    rows: int = 0

    @property
    def title(self) -> str:
        source = f": {self.table.in_paper}" if self.table.in_paper else ""
        return f"{self.table.title}{source}."

    @property
    def description(self) -> str:
        row = " ".join((self.table.row.__doc__ or "").split())
        return f"{self.title} {counted(self.rows, 'row')}." + f" Each row: {row}" * bool(row)

    def meanings(self) -> Iterator[tuple[str, str]]:
        declared = self.table.columns
        for name in self.columns:
            yield name, declared[name].meaning if name in declared else self.table.further_columns


class TableKey:
    """Notes the tables of an export while they are written, and then describes just those."""

    def __init__(self) -> None:
        self._entries: list[_Entry] = []

    def noting(self, table: Table, parts: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """Pass a table's pieces on, and note its columns and the number of its rows."""
        self._entries.append(entry := _Entry(table))
        for part in parts:
            entry.columns, entry.rows = list(map(str, part.columns)), entry.rows + len(part)
            yield part

    def _ordered(self) -> list[_Entry]:
        return sorted(self._entries, key=lambda one: not one.table.in_paper)

    def text(self) -> str:
        """The key to CSV files, as plain text: a list of the files, and then each one's columns."""
        entries = self._ordered()
        lines = ["KEY TO THE TABLES THAT CLUSTERLAB EXPORTED", "", _wrapped(_CONVENTIONS, 0)]
        for title, in_paper in (("THE PAPER'S TABLES", True), ("THE FILES", False)):
            own = [one for one in entries if bool(one.table.in_paper) == in_paper]
            lines += ["", title] if own else []
            lines += [_wrapped(f"{one.table.name}.csv: {one.title}", 2) for one in own]
        for one in entries:
            name = f"{one.table.name}.csv"
            lines += ["", "", name, "-" * len(name), _wrapped(one.description, 0), ""]
            lines += [_wrapped(f"{column}: {meaning}", 2) for column, meaning in one.meanings()]
        return "\n".join([*lines, ""])

    def sheet(self) -> pd.DataFrame:
        """The key to a workbook: a row for each sheet, and after it one for each of its columns."""
        rows = [
            (one.table.name, *line)
            for one in self._ordered()
            for line in (("", one.description), *one.meanings())
        ]
        return pd.DataFrame(rows, columns=["sheet", "column", "meaning"])


def _wrapped(text: str, indent: int) -> str:
    return textwrap.fill(text, 96, initial_indent=" " * indent, subsequent_indent=" " * 3 * indent)
