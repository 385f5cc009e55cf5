"""A table of the results: its columns, their types and the source of its rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, get_args, get_type_hints

from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

_DTYPES: dict[object, str] = {str: "str", int: "int64", bool: "bool", float: "float64"}
_DTYPES |= {str | None: "str", int | None: "int64", bool | None: "boolean", float | None: "float64"}
_WITH_GAPS = {"int64": "Int64", "bool": "boolean"}

Rows: TypeAlias = "Sequence[Mapping[str, object]] | pd.DataFrame"
"""A piece of a table."""


class Need(NamedTuple):
    """Something that a run needs in order to have a table: in words, and as a test of its settings."""

    wording: str
    is_met: Callable[[Settings], object]


class Column(NamedTuple):
    """A column's pandas type, a sentence that says what it means, and its heading for readers."""

    dtype: str
    meaning: str
    heading: str


@cache
def columns_of(row: type) -> dict[str, Column]:
    """The columns that a row type declares, by name and in order.

    A field is `Annotated[type, heading, meaning]`. One whose name is ordinary words needs no heading.
    """
    columns = {}
    for name, hint in get_type_hints(row, include_extras=True).items():
        kind, *heading, meaning = get_args(hint)
        columns[name] = Column(_DTYPES[kind], meaning, "".join(heading) or name.replace("_", " "))
    return columns


@dataclass(frozen=True)
class Table:
    """A table of results: its name, title and row type.

    Programs rely on tables and columns: add to them, but never rename or remove one.
    """

    name: str
    title: str
    row: type
    """A `TypedDict` with a field for each column, in order, such as
    `count: Annotated[int, "occurrences", "How often the word occurs."]`. See `columns_of`."""
    needs: Sequence[Need] = ()
    retired: bool = False
    """Whether the program no longer makes it. A project then has it only as rows that were stored
    under its name."""
    in_paper: str = ""
    """Which table of a published paper it repeats, if any."""
    further_columns: str = "A column of an earlier release."
    """The meaning of any column that `row` does not declare."""

    @property
    def columns(self) -> dict[str, Column]:
        """Each column's type, meaning and heading, by its name and in order."""
        return columns_of(self.row)

    def glossary(self, **titles: str) -> dict[str, tuple[str, str]]:
        """For each column that is named, the title given for it and the column's meaning."""
        return {name: (title, self.columns[name].meaning) for name, title in titles.items()}

    def unmet_need(self, settings: Settings) -> str:
        """What a run with these settings lacks for this table, in words. Empty if nothing."""
        return next((need.wording for need in self.needs if not need.is_met(settings)), "")

    def frames(self, pieces: Iterable[Rows]) -> "Iterator[pd.DataFrame]":
        """A DataFrame for each piece that has rows, or a single empty one with the columns."""
        empty = True
        for piece in filter(len, pieces):
            empty = False
            yield self.frame(piece) if isinstance(piece, Sequence) else piece
        if empty:
            yield self.frame([])

    def frame(self, rows: Sequence[Mapping[str, object]]) -> "pd.DataFrame":
        """The rows as a DataFrame with the declared columns and types. Missing text is empty."""
        import numpy as np
        import pandas as pd

        made: dict[str, object] = {}
        for name, (kind, *_) in self.columns.items():
            values = [row.get(name) for row in rows]
            gaps = pd.isna(np.fromiter(values, object, len(values)))
            if kind == "str":
                texts = ["" if gap else str(value) for value, gap in zip(values, gaps, strict=True)]
                made[name] = pd.Series(texts, dtype=str).array
            elif kind == "boolean" or (kind in _WITH_GAPS and gaps.any()):
                made[name] = pd.Series(values, dtype=_WITH_GAPS.get(kind, kind)).array
            else:
                made[name] = np.array(values, kind)
        return pd.DataFrame(made)
