"""A table of the results: its columns, their types and the source of its rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from clusterlab.project.settings import Settings
from clusterlab.rows import Row

if TYPE_CHECKING:
    import pandas as pd

    from clusterlab.project.results import Results

_TYPES = {"text": "str", "whole": "int64", "flag": "bool", "verdict": "boolean", "": "float64"}
_WITH_GAPS = {"int64": "Int64", "bool": "boolean"}


Need = tuple[str, Callable[[Settings], object]]
"""What a run needs in order to have a table: in words, and as a test of its settings."""


@dataclass(frozen=True)
class Table:
    """Programs rely on tables and columns: add to them, but never rename or remove one."""

    name: str
    title: str
    layout: str
    """The columns, as in `word:text count:whole chosen:flag score`. One without a type is a number,
    and a `verdict` is a flag that may be undefined."""
    source: "Callable[[Results, str | None], Iterable[list[Row] | pd.DataFrame]] | None" = None
    """Gives the table in pieces, for all slices or at least for one. Without it, the rows are those
    that the analysis's jobs stored under the table's name."""
    needs: Need | None = None

    needs_model: bool = False
    in_report: bool = False
    """Whether the report shows it, if it is one of the main job's."""
    retired: bool = False
    """Whether the program no longer makes it. A project then has it only as rows that were stored
    under its name."""

    @property
    def columns(self) -> dict[str, str]:
        """The pandas type of each column."""
        parts = (column.partition(":") for column in self.layout.split())
        return {name: _TYPES[kind] for name, _, kind in parts}

    def is_given_by(self, settings: Settings) -> bool:
        """Whether a run with these settings has this table."""
        if self.needs_model and not (settings.models or settings.vectors):
            return False
        return not self.needs or bool(self.needs[1](settings))

    def frames(self, pieces: "Iterable[list[Row] | pd.DataFrame]") -> "Iterator[pd.DataFrame]":
        """At least one frame. A large table comes in several, so that it is never all in memory."""
        empty = True
        for piece in filter(len, pieces):
            empty = False
            yield self.frame(piece) if isinstance(piece, list) else piece
        if empty:
            yield self.frame([])

    def frame(self, rows: Sequence[Mapping[str, object]]) -> "pd.DataFrame":
        """Rows under the table's columns. Whole numbers stay whole, and missing text is empty."""
        import numpy as np
        import pandas as pd

        made: dict[str, object] = {}
        for name, kind in self.columns.items():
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
