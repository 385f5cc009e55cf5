"""The tables of a project, whichever analysis makes them."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import pandas as pd

from clusterlab.actions.kept_tables import kept_tables
from clusterlab.actions.state import failures, outcomes, with_results
from clusterlab.analyses.registry import ANALYSES
from clusterlab.corpus.documents import Problem
from clusterlab.corpus.sources import printable
from clusterlab.errors import ClusterLabError, listed
from clusterlab.output.columns import DOCUMENTS, PROBLEMS, ProblemRow
from clusterlab.output.field_columns import field_columns
from clusterlab.output.tables import Rows
from clusterlab.project.record import State
from clusterlab.project.results import DocumentRecord, Results, StoredCatalogue


def _catalogues(results: Results) -> list[StoredCatalogue]:
    """The documents and reading problems that each of the project's analyses has stored."""
    return [results.catalogue(outcome) for outcome in outcomes(results).values()]


def every_document(results: Results) -> list[DocumentRecord]:
    """Every document that any analysis read."""
    rows = {row["source"]: row for row in results.documents}
    for catalogue in _catalogues(results):
        for row in catalogue["documents"]:
            # Documents that only a further analysis read are in none of the main job's slices.
            rows.setdefault(row["source"], {**row, "slice": ""} if results.record.results else row)
    return list(rows.values())


def _documents(results: Results, only: str | None) -> Iterator[pd.DataFrame]:
    """The table `documents`, in one piece."""
    rows = every_document(results)
    yield with_metadata(DOCUMENTS.frame(rows), [row["fields"] for row in rows])


def with_metadata(made: pd.DataFrame, fields: Sequence[Mapping[str, str]]) -> pd.DataFrame:
    """A table of documents with a column for each metadata field. `fields` has one for each row."""
    return made.join(field_columns(fields, made.columns).set_axis(made.index))


def reading_problems(results: Results) -> list[Problem]:
    """What was skipped, guessed or repaired when any analysis read the corpus."""
    stored = (cells for own in _catalogues(results) for cells in own["problems"])
    return list(dict.fromkeys(map(Problem.from_stored, stored)))


def run_problems(results: Results) -> list[tuple[str, str]]:
    """The skipped slices, remarks and failures, each after the name of what it concerns."""
    skipped = [
        (name, f"Slice {one.status}")
        for name, one in results.slices.items()
        if one.state is State.SKIPPED
    ]
    remarks = (remark for outcome in outcomes(results).values() for remark in outcome.remarks)
    return [*skipped, *remarks, *kept_tables(results)[1], *failures(results)]


def _problems(results: Results, only: str | None) -> Iterator[list[ProblemRow]]:
    """The rows of the table `problems`: those of reading, and then those of the runs."""
    read = dict.fromkeys((one.file, one.problem) for one in reading_problems(results))
    yield [
        {"file": printable(file), "problem": printable(text)}
        for file, text in (*read, *run_problems(results))
    ]


SHARED_TABLES = {table.name: table for table in (DOCUMENTS, PROBLEMS)}
_SHARED_SOURCES: dict[str, Callable[[Results, str | None], Iterator[Rows]]] = {
    "documents": _documents,
    "problems": _problems,
}
MAKERS = {table.name: analysis for analysis in ANALYSES for table in analysis.tables}
TABLES = {table.name: table for analysis in ANALYSES for table in analysis.tables} | SHARED_TABLES


def available(results: Results) -> list[str]:
    """The names of the tables that this project has."""
    own: list[str] = []
    for one in with_results(results):
        outcome = results.find(one.outcome) if one.outcome else None
        if outcome and outcome.kept_tables is not None:
            own += [name for name in outcome.kept_tables if name in kept_tables(results)[0]]
        else:
            own += [table.name for table in one.tables if one.has_table(results, table)]
    return [*own, *SHARED_TABLES]


def table_parts(results: Results, name: str, only: str | None = None) -> Iterator[pd.DataFrame]:
    """The project's table of this name, in pieces. With `only`, other slices may be left out."""
    if name not in TABLES:
        made = listed([table.name for table in TABLES.values() if not table.retired], 60)
        raise ClusterLabError(f"There is no table “{name}”. There are: {made}.")
    table, (kept, unreadable) = TABLES[name], kept_tables(results)
    if name in kept:
        return iter([kept[name].copy()])
    if problem := dict(unreadable).get(f"{name}.csv"):
        raise ClusterLabError(problem)
    if name not in available(results):
        if table.retired:
            raise ClusterLabError(
                f"ClusterLab no longer makes the table {name}, and this project has not stored it. "
                f"It has: {listed(available(results), 60)}."
            )
        needs = table.unmet_need(results.settings)
        needs = needs or f"`clusterlab {MAKERS[name].command or 'run'}`"
        raise ClusterLabError(f"The table {name} needs a run with {needs}.")
    if name in SHARED_TABLES:
        return table.frames(_SHARED_SOURCES[name](results, only))
    return MAKERS[name].parts(results, table, only)


def whole_table(results: Results, name: str) -> pd.DataFrame:
    """The project's table of this name, as one DataFrame."""
    return pd.concat(table_parts(results, name), ignore_index=True)
