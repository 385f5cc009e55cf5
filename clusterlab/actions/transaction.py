"""Stores the results of a run, so that the last finished ones stay whole until the next are."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import structs

from clusterlab.actions import tables
from clusterlab.actions.exports import write_tables
from clusterlab.actions.result_files import keep_edited
from clusterlab.analyses.description import AnyAnalysis, Work
from clusterlab.analyses.registry import ALONGSIDE, ANALYSES, MAIN
from clusterlab.held import patiently
from clusterlab.progress import Event, Listener
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.record import Outcome, Record
from clusterlab.project.results import Results
from clusterlab.rows import Row


def _resting_on(analysis: AnyAnalysis) -> list[AnyAnalysis]:
    return [other for other in ANALYSES if other.rests_on is analysis]


def _outdated(record: Record, analysis: AnyAnalysis) -> Record:
    """The record without all that was made from an analysis's earlier outcome."""
    for other in _resting_on(analysis):
        if outcome := other.outcome.within(record):
            record = outcome.outdated().put_into(record)
    return record


class Transaction:
    """One run of one analysis, by the project's one writer."""

    def __init__(
        self, analysis: AnyAnalysis, folder: ProjectFolder, files: dict[str, str], tell: Listener
    ) -> None:
        self._analysis, self._folder, self._files, self._tell = analysis, folder, files, tell
        self._record = folder.read()
        study = self._record.results
        self._finished = study if study and study.complete else None
        makers = analysis, *_resting_on(analysis)
        self._tables = [table.name for one in makers for table in one.tables]
        self._tables += tables.SHARED_TABLES
        self._alongside: dict[str, Row] | None = None

    def publish(self, record: Record, work: Work) -> None:
        """Let the user open what the main job has so far. Finished results are not touched."""
        assert record.results
        study = structs.replace(record.results, files=self._files)
        self._record = _outdated(study.put_into(record), self._analysis)
        if self._alongside is None:
            self._alongside = self._renewed(self._record, ALONGSIDE, work).analyses
        early = {one.name: self._alongside[one.name] for one in ALONGSIDE}
        self._record = structs.replace(self._record, analyses=self._record.analyses | early)
        if self._finished:
            self._folder.write_unfinished(self._record)
        else:
            self._keep_edited()
            self._folder.write(self._record, self._tables)
        self._tell(Event("results"))

    def finish(self, outcome: Outcome, work: Work) -> None:
        """Renew what rests on the outcome, and then make all of it the project's results."""
        record = structs.replace(outcome, files=self._files).put_into(self._record)
        if not record.results:  # a project with no main job opens on its latest corpus
            reading = record.settings.with_reading(work.origin.settings.reading())
            record = structs.replace(record, corpus=work.origin.corpus, settings=reading)
        later = [other for other in _resting_on(self._analysis) if not other.alongside]
        record = self._renewed(record, later, work)

        main = self._analysis is MAIN
        if main and self._finished and len(outcome.failures) > len(self._finished.failures):
            self._folder.write_unfinished(record)
            self._tell(Event("results"))
        else:
            self._commit(record)

    def _renewed(self, record: Record, analyses: list[AnyAnalysis], work: Work) -> Record:
        for other in analyses:
            if other.renew and (other.alongside or other.outcome.within(record)):
                record = other.renew(work, Results(self._folder, record)).put_into(record)
        return record

    def _commit(self, record: Record) -> None:
        """The tables are written aside first, so that a full disk stops this before any change."""
        folder, results = self._folder, Results(self._folder, record)
        self._tell(Event("progress", "Writing tables"))
        (aside := folder.store.scratch / "tables").mkdir(parents=True, exist_ok=True)
        names = tables.available(results) if results.study.complete else self._own(results)
        due = [n for n in names if n in self._tables or not (folder.results / f"{n}.csv").exists()]
        staged = write_tables(results, due, aside)
        self._keep_edited(staged)

        if self._analysis is MAIN:
            folder.drop_unfinished()
        held = folder.write(record, self._tables)
        folder.results.mkdir(exist_ok=True)
        for path in staged:
            if (target := folder.results / path.name) not in held:
                patiently(partial(path.replace, target))
        for path in held:
            warning = (
                f"{path} is open in another program, and still holds the earlier results. Close it "
                "and run again, or export the tables: nothing is computed twice."
            )
            self._tell(Event("warning", warning))

        if draft := folder.unfinished():
            others = _outdated(record, MAIN).analyses
            folder.write_unfinished(structs.replace(draft, analyses=others))
        self._tell(Event("results"))
        self._tell(Event("progress", "Writing tables", 1.0))

    def _keep_edited(self, staged: Sequence[Path] = ()) -> None:
        if note := keep_edited(self._folder, self._tables, staged):
            self._tell(Event("warning", note))

    def _own(self, results: Results) -> list[str]:
        return [name for name in tables.available(results) if name in self._tables]
