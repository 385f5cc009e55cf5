"""Reads a project's attributions."""

from typing import TypeVar, cast

from clusterlab.analyses.attribution.outcome import Attribution
from clusterlab.analyses.attribution.tables import TABLES, SummaryRow
from clusterlab.project.results import Results

TableRow = TypeVar("TableRow")
_NAMES = {table.row: table.name for table in TABLES}


def rows(results: Results, row_type: type[TableRow]) -> list[TableRow]:
    """All rows of the table of attribution that has this type of row."""
    entries = results.outcome(Attribution).row_entries()
    return cast(list[TableRow], next(results.rows_in(entries, _NAMES[row_type]), []))


def summary(results: Results) -> SummaryRow:
    """The one row of `attribution_summary`."""
    return rows(results, SummaryRow)[0]


def labels(results: Results) -> tuple[str, str]:
    """The two labels that the classifier tells apart."""
    return summary(results)["label_a"], summary(results)["label_b"]
