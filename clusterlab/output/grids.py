"""A table as plain lists, and its cells as people read them. Light enough for the window."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

from clusterlab.calls import Call, Reply
from clusterlab.embeddings.models import MODELS, label
from clusterlab.output.tables import Table, columns_of
from clusterlab.rows import Row
from clusterlab.statistics.health import in_words
from clusterlab.text.as_written import AsWritten

if TYPE_CHECKING:
    import pandas as pd

MOST_ROWS = 50_000
_PERCENTAGES = ("coverage", "share")
_WORDS = (
    "word",
    "words",
    "proper_noun",
    "adjective",
    "gap_words",
    "diameter_words",
    "context_a",
    "context_b",
)
_MODEL_COLUMNS = {label(model) for model in MODELS}
_PLAIN_NUMBERS = ("year", "last_year", "seed")
_WORD_CLASSES = {
    "PROPN": "proper noun",
    "ADJ": "adjective",
    "NOUN": "noun",
    "VERB": "verb",
    "AUX": "auxiliary verb",
    "ADV": "adverb",
    "PRON": "pronoun",
    "DET": "determiner",
    "ADP": "preposition",
    "NUM": "number",
    "CCONJ": "conjunction",
    "SCONJ": "subordinating conjunction",
    "PART": "particle",
    "INTJ": "interjection",
    "SYM": "symbol",
    "PUNCT": "punctuation",
}
_CODES = {"kind": _WORD_CLASSES, "analysis": {"unigram": "single events"}}
"""For columns that hold codes, what readers see in place of each."""


Path = tuple[int | str, ...]


class GridSource(NamedTuple):
    """Where a grid came from, so that it can be made again."""

    query: Call[Any]
    part: Path = ()
    """The indices, keys and field names that lead to it within the query's answer."""
    columns: tuple[str, ...] = ()
    """Those that it had in the answer."""
    having: tuple[tuple[str, object], ...] = ()
    """The cells by which its rows were chosen from those in the answer."""


@dataclass(frozen=True)
class Grid:
    """Columns of plain values under their names. None is an undefined value."""

    columns: dict[str, list[Any]] = field(default_factory=dict)
    note: str = ""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """What the columns mean, by name, as far as a table declares that."""
    caption: str = ""
    """What a report says of the rows before the note, where a page says it elsewhere."""
    headings: Mapping[str, str] = field(default_factory=dict)
    """What readers see in place of some columns' names. A heading may have two lines."""
    constants: Mapping[str, object] = field(default_factory=dict)
    """Values that hold for every row, such as denominators. Only a saved file has them as columns."""
    source: GridSource | None = field(default=None, compare=False, repr=False)
    """Set when it reaches the window. Change a grid with `replace`, which keeps this."""

    @classmethod
    def of(cls, frame: "pd.DataFrame", note: str = "") -> "Grid":
        """A grid of a DataFrame's values, with None for those that are missing."""
        plain = frame.astype(object).where(frame.notna(), None)
        return cls({str(name): plain[name].tolist() for name in frame.columns}, note)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def where(self, kept: list[bool], note: str = "") -> "Grid":
        """A grid of the rows for which `kept` is true, with a new note. It has no `source`."""
        columns = {name: list(compress(values, kept)) for name, values in self.columns.items()}
        return replace(self, columns=columns, note=note, source=None)

    def having(self, cells: Mapping[str, object], note: str = "") -> "Grid":
        """A grid of the rows that have these cells, with a new note."""
        kept = [
            all(self.columns[name][number] == value for name, value in cells.items())
            for number in range(len(self))
        ]
        source = self.source and self.source._replace(having=(*self.source.having, *cells.items()))
        return replace(self.where(kept, note), source=source)

    def arranged(self, search: str, sorted_by: str, descending: bool) -> list[int]:
        """The indices of the rows whose text contains `search`, sorted with undefined values last."""
        rows = list(range(len(self)))
        if wanted := search.lower().replace("_", " "):
            texts = [c for c in self.columns.values() if isinstance(next(filter(None, c), 0), str)]
            for name in self.columns.keys() & {*_CODES, "warnings"}:
                texts.append([shown(name, value) for value in self.columns[name]])
            found = {
                n
                for c in texts
                for n, text in enumerate(c)
                if isinstance(text, str) and wanted in text.lower().replace("_", " ")
            }
            rows = sorted(found)
        if values := self.columns.get(sorted_by):
            defined = [number for number in rows if values[number] is not None]
            defined.sort(key=values.__getitem__, reverse=descending)
            rows = defined + [number for number in rows if values[number] is None]
        return rows

    def heading(self, column: str) -> str:
        """A column's heading, on one line."""
        return self.headings.get(column, heading(column)).replace("\n", " ")

    def explanation(self, column: str) -> str:
        """A column's meaning and, if its heading is not its name, what saved files call it."""
        meaning = self.meanings.get(column, "")
        if not meaning or self.heading(column) == heading(column):
            return meaning
        return f"{meaning}\nIn CSV files: {column}"

    def described(self, *tables: Table | type, others: str = "") -> "Grid":
        """A copy whose columns have the meanings and headings that these tables or row types declare.

        A column keeps what it has, and gets nothing on which the tables differ. `others` is the
        meaning of the columns that are then left without one.
        """
        sources = [one.columns if isinstance(one, Table) else columns_of(one) for one in tables]
        meanings, headings = dict.fromkeys(self.columns if others else (), others), {}
        for name in self.columns.keys() - self.meanings.keys():
            declared = [columns[name] for columns in sources if name in columns]
            if len({one.meaning for one in declared}) == 1:
                meanings[name] = declared[0].meaning
            if len({one.heading for one in declared}) == 1:
                headings[name] = declared[0].heading
        # A field of the user's may already be called what a heading would be.
        taken = {heading(name) for name in self.columns if name not in headings}
        headings = {
            name: text
            for name, text in headings.items()
            if text not in taken and text != name.replace("_", " ")
        }
        return replace(
            self, meanings={**meanings, **self.meanings}, headings={**headings, **self.headings}
        )

    def head(self) -> "Grid":
        """As many rows as the window can show. The note says so if that is not all."""
        if len(self) <= MOST_ROWS:
            return self
        note = f"{self.note} Only the first {MOST_ROWS:,} of {len(self):,} rows are shown."
        return self.where([True] * MOST_ROWS, note.strip())

    def renamed(self, names: Mapping[str, str]) -> "Grid":
        """A copy in which some columns have new names, and keep their meanings and headings."""
        columns = {names.get(name, name): values for name, values in self.columns.items()}
        meanings = {names.get(name, name): text for name, text in self.meanings.items()}
        headings = {names.get(name, name): text for name, text in self.headings.items()}
        return Grid(columns, self.note, meanings, headings=headings)

    def row(self, number: int) -> Row:
        """The values of the row with this index, by column name."""
        return {name: values[number] for name, values in self.columns.items()}


def grids_in(answer: object, part: Path = ()) -> Iterator[tuple[Path, Grid]]:
    """The grids in a query's answer, each with the indices, keys and field names that lead to it."""
    if isinstance(answer, Grid):
        yield part, answer
    elif len(part) < 2 and isinstance(answer, dict | list | tuple):
        keys = (
            answer if isinstance(answer, dict) else getattr(answer, "_fields", range(len(answer)))
        )
        values = answer.values() if isinstance(answer, dict) else answer
        for key, value in zip(keys, values, strict=True):
            yield from grids_in(value, (*part, key))


def with_sources(answer: Reply, query: Call[Reply]) -> Reply:
    """A query's answer, in which each grid has been told where it came from."""
    for part, grid in grids_in(answer):
        object.__setattr__(grid, "source", GridSource(query, part, tuple(grid.columns)))
    return answer


def guarded(value: object) -> object:
    """The value, with an apostrophe in front if a spreadsheet would take it for a formula."""
    dangerous = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if dangerous else value


def shown(column: str, value: object, written: AsWritten | None = None) -> str:
    """A cell's value as text to read: rounded, shares as percentages, words for codes."""
    if written and isinstance(value, str) and (column in _WORDS or column in _MODEL_COLUMNS):
        return written.within(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return str(value) if column in _PLAIN_NUMBERS else f"{value:,}"
    if isinstance(value, float):
        if column.endswith(("_p", "_q")) and value < 0.001:
            return "<0.001"
        if column == "times_as_frequent":
            return f"{value:,.2f}" if value < 10 else f"{value:,.0f}"
        if "per_million" in column and (value == 0 or value >= 1):
            return f"{value:,.1f}"
        if "_share" in column or column in _PERCENTAGES:
            return f"{value:.1%}" if value == 0 or abs(value) >= 0.01 else f"{value:.2%}"
        return f"{value:.3f}" if value == 0 or abs(value) >= 0.01 else f"{value:.2g}"
    if column == "warnings" and isinstance(value, str):
        return f"⚠ {in_words(value)}" if value else ""
    if column in _CODES and isinstance(value, str):
        return _CODES[column].get(value, value)
    return label(str(value)) if column in ("model", "model_a", "model_b") else str(value)


def heading(column: str) -> str:
    """The heading of a column for which none is declared."""
    return label(column) if label(column) != column else column.replace("_", " ")


def _in_terminal(column: str, value: object) -> str:
    """A cell for a terminal, which keeps the codes that flags and CSV files have."""
    if column == "warnings" and isinstance(value, str) and value:
        return f"! {value.replace(';', ', ')}"
    coded = column in _CODES and isinstance(value, str)
    return (str(value) if coded else shown(column, value)).replace("⚠", "!")


def as_text(grid: Grid) -> str:
    """A grid as plain text in aligned columns, with its note below."""
    columns = []
    for name, values in grid.columns.items():
        cells = [heading(name), *(_in_terminal(name, value) for value in values)]
        width = max(map(len, cells))
        numeric = not any(isinstance(value, str) and not value[:1].isdigit() for value in values)
        columns.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in cells])
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    return "\n".join([*lines, *textwrap.wrap(grid.note, 100)])


def grid_of(rows: Sequence[Mapping[str, object]], columns: str, note: str = "") -> Grid:
    """A grid of some columns, named with spaces between, of at most `MOST_ROWS` rows."""
    if len(rows) > MOST_ROWS:
        rows = rows[:MOST_ROWS]
        note = f"{note} Only the first {MOST_ROWS:,} rows are shown.".strip()
    return Grid({name: [row.get(name) for row in rows] for name in columns.split()}, note)
