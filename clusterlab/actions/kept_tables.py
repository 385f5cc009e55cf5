"""Tables of an earlier release that cannot be made again, and are read from `results/`."""

import csv
import io
from collections.abc import Callable, Mapping
from functools import lru_cache

import pandas as pd

from clusterlab.locked_files import retry_if_locked
from clusterlab.output.grids import guarded
from clusterlab.project.results import Results

_FLAGS = {"true": True, "false": False}
_READERS: dict[str, Callable[[str], object]] = {
    "int64": int,
    "float64": float,
    "bool": lambda cell: _FLAGS[cell.lower()],
}
_WITH_GAPS = {"int64": "Int64", "bool": "boolean"}


@lru_cache(maxsize=2)
def kept_tables(results: Results) -> tuple[dict[str, pd.DataFrame], list[tuple[str, str]]]:
    """The kept tables that can be read, by name, and the file and the problem of each other one."""
    tables, problems = {}, []
    for name, dtypes in results.record.kept_tables().items():
        path = results.folder.results / f"{name}.csv"
        try:
            tables[name] = _table(retry_if_locked(path.read_bytes).decode("utf-8-sig"), dtypes)
        except (OSError, ValueError, KeyError, OverflowError, csv.Error) as error:
            cause = "has been changed" if not isinstance(error, OSError) else "cannot be opened"
            problem = (
                f"The table {name} is left out, since its file in the results folder "
                f"{cause if path.exists() else 'is missing'}. An earlier release made it, and it "
                "cannot be made again. Restore the file from a copy, or run the project again."
            )
            problems.append((path.name, problem))
    return tables, problems


def _table(text: str, dtypes: Mapping[str, str]) -> pd.DataFrame:
    """The table that was written as this CSV. A column that the user has added is text."""
    rows = filter(None, csv.reader(io.StringIO(text, newline="")))
    columns = {name: cells for name, *cells in zip(*rows, strict=True)}
    if missing := dtypes.keys() - columns.keys():
        raise KeyError(min(missing))
    return pd.DataFrame({name: _column(own, dtypes.get(name)) for name, own in columns.items()})


def _column(cells: list[str], dtype: str | None) -> pd.Series:
    """A column of this type. Text loses the apostrophe that kept it from being a formula."""
    if dtype is None or dtype not in _READERS:
        return pd.Series([c[1:] if c and guarded(c[1:]) == c else c for c in cells], dtype=str)
    values = [_READERS[dtype](cell) if cell else None for cell in cells]
    return pd.Series(values, dtype=_WITH_GAPS.get(dtype, dtype) if None in values else dtype)
