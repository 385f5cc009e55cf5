"""Stores the results of a run, so that the last finished ones stay whole until the next are."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import structs

from clusterlab.actions import tables
from clusterlab.actions.exports import write_tables
from clusterlab.actions.result_files import back_up_edited
from clusterlab.analyses.description import AnyAnalysis
from clusterlab.analyses.registry import AFTER_PIPELINE
from clusterlab.locked_files import retry_if_locked
from clusterlab.progress import Event, Listener
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.record import Record
from clusterlab.project.results import Results


def without_derived_results(record: Record) -> Record:
    """The record without what the other analyses made from the pipeline's earlier output."""
    for analysis in AFTER_PIPELINE:
        if (outcome := analysis.outcome_in(record)) and analysis.name in record.analyses:
            record = outcome.outdated().put_into(record)
    return record


class Transaction:
    """Replaces the results of some analyses. It belongs to the project's one writer."""

    def __init__(
        self, analyses: Sequence[AnyAnalysis], folder: ProjectFolder, notify: Listener
    ) -> None:
        self._folder, self._notify = folder, notify
        study = folder.read().results
        self._finished = study if study and study.complete else None
        self._tables = [table.name for analysis in analyses for table in analysis.tables]
        self._tables += tables.SHARED_TABLES

    def publish(self, record: Record) -> None:
        """Let the user open what a `run` has so far. Finished results are not touched."""
        if self._finished:
            self._folder.write_unfinished(record)
        else:
            self._keep_edited()
            self._folder.write(record, self._tables)
        self._notify(Event("results"))

    def finish_run(self, record: Record) -> None:
        """Commit a `run`, unless it had more failures than the finished one before it."""
        assert record.results
        if self._finished and len(record.results.failures) > len(self._finished.failures):
            self.publish(record)
        else:
            self.commit(record, replaces_unfinished=True)

    def commit(self, record: Record, replaces_unfinished: bool = False) -> None:
        """Make a record the project's results, and write its tables.

        They are written aside first, so that a full disk stops this before any change.
        """
        folder, results = self._folder, Results(self._folder, record)
        self._notify(Event("progress", "Writing tables"))
        (aside := folder.store.scratch / "tables").mkdir(parents=True, exist_ok=True)
        names = tables.available(results) if results.study.complete else self._own(results)
        due = [n for n in names if n in self._tables or not (folder.results / f"{n}.csv").exists()]
        staged = write_tables(results, due, aside)
        self._keep_edited(staged)

        if replaces_unfinished:
            folder.drop_unfinished()
        held = folder.write(record, self._tables)
        folder.results.mkdir(exist_ok=True)
        for path in staged:
            if (target := folder.results / path.name) not in held:
                retry_if_locked(partial(path.replace, target))
        for path in held:
            warning = (
                f"{path} is open in another program, and still holds the earlier results. Close it "
                "and run again, or export the tables: nothing is computed twice."
            )
            self._notify(Event("warning", warning))

        if draft := folder.unfinished():
            others = without_derived_results(record).analyses
            folder.write_unfinished(structs.replace(draft, analyses=others))
        self._notify(Event("results"))
        self._notify(Event("progress", "Writing tables", 1.0))

    def _keep_edited(self, staged: Sequence[Path] = ()) -> None:
        if note := back_up_edited(self._folder, self._tables, staged):
            self._notify(Event("warning", note))

    def _own(self, results: Results) -> list[str]:
        return [name for name in tables.available(results) if name in self._tables]
