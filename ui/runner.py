"""Starts, follows and stops a run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from clusterlab.analyses.description import AnyAnalysis
from clusterlab.analyses.themes.analysis import THEMES
from clusterlab.calls import Call, Reply, call
from clusterlab.progress import Event

from .helper import background, saving
from .service import Service, setting_labels
from .session import Session

_TABLES_DELAY = 3_000
"""The milliseconds without teaching after which the tables of themes are written again."""


class Runner(QObject):
    """Starts and stops runs and downloads in a process of their own. Killing it loses no finished work."""

    changed = Signal()
    reported = Signal(object)
    finished = Signal(bool)
    """The main job has come to its end. True if it had models."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.jobs: int | None = None
        self.scheduler: str | None = None
        self.outcome, self.went_wrong = "", False
        self.analysis: AnyAnalysis | None = None
        """The analysis that was started last, or None for the main job."""
        self._session, self._tables_are_due = session, False
        self._service = Service(self)
        self._service.reported.connect(self._on_event)
        session.opened.connect(self._reset)
        self._tables_timer = QTimer(self, singleShot=True, interval=_TABLES_DELAY)
        self._tables_timer.timeout.connect(self._rewrite_tables)
        session.themes_changed.connect(self._tables_timer.start)
        session.marks_changed.connect(self._tables_timer.start)
        session.groups_changed.connect(self._tables_timer.start)
        session.closing.connect(self.write_due_tables)

    @property
    def running(self) -> bool:
        """Whether a run or a download is going."""
        return self._service.busy

    def start(
        self,
        analysis: AnyAnalysis | None = None,
        words_only: bool = False,
        then: AnyAnalysis | None = None,
    ) -> None:
        """Run the main job or one analysis with the present settings, and then perhaps another."""
        session = self._session
        if self.running or not session.corpus or not session.corrections.save():
            return
        has_models = bool(session.settings.models or session.settings.vectors)

        def finished(_: None) -> None:
            self._ended("The words are chosen." if words_only else "Finished.")
            if then:
                self.start(then)
            elif not (analysis or words_only):
                self.finished.emit(has_models)

        where = session.corpus, session.project, self.jobs, self.scheduler
        if analysis:
            own, reading = session.settings_of(analysis), session.settings.reading()
            work = call(background.run_analysis, analysis.name, own, reading, *where)
        else:
            work = call(background.run_study, session.settings, *where, words_only)
        self._begin(analysis, work, finished)

    def find_themes(self) -> None:
        """Find the present number of themes, without reading or training."""
        outline = self._session.outline
        if outline and outline.tagged:
            self.start(None if outline.revertible else THEMES)

    def write_due_tables(self) -> None:
        """Write the tables of themes now, if they are waiting for a pause in the teaching."""
        if self._tables_timer.isActive():
            self._tables_timer.stop()
            self._rewrite_tables()

    def _rewrite_tables(self) -> None:
        """Bring groups and all that was taught into `results/`, now or as soon as the run has ended."""
        session = self._session

        def failed(message: str) -> None:
            if self.running:  # it has the project's lock
                self._tables_are_due = True
            else:
                session.failed.emit(message)

        def written(note: str) -> None:
            if note:
                session.status_message.emit(note)

        self._tables_are_due = self.running
        if not self.running and session.outline:
            tables = ["documents", *(t.name for t in THEMES.tables if session.outline.themes)]
            rewrite = call(saving.rewrite_tables, session.project, tables)
            session.writer.ask((self, session.project), rewrite, written, failed)

    def download(self, quick: bool) -> None:
        """Download Stanza's usual tagger model or its quicker one, and choose it in the settings."""

        def arrived(folder: str) -> None:
            self._session.change(tagger="stanza", tagger_model=folder if quick else None)
            self._ended(f"Stanza's model is in {folder}.")

        if not self.running:
            language = self._session.settings.language
            self._begin(None, call(background.download, language, None, quick), arrived)

    def download_parser(self, analysis: AnyAnalysis, parser: str) -> None:
        """Download the parser "stanza" or "spacy", and choose it in an analysis's settings."""

        def arrived(folder: str) -> None:
            self._session.change_further(analysis, parser=parser, parser_model=None)
            self._ended(f"The parser is in {folder}.")

        if not self.running:
            self._begin(analysis, call(background.download, "en", parser), arrived)

    def _begin(
        self, analysis: AnyAnalysis | None, work: Call[Reply], done: Callable[[Reply], None]
    ) -> None:
        """Start `work` in the run's process, and pass its result to `done`."""
        self.analysis, self._service.controls = analysis, setting_labels(analysis)
        self._service.ask(self, work, done, partial(self._ended, went_wrong=True))
        self._clear_outcome()

    def cancel(self) -> None:
        """Stop the run or download at once. Finished work is kept."""
        if self.running:
            self._ended("Stopped. What was finished is kept, and Run goes on from there.")

    def close(self) -> None:
        """End the run's process, and start no other."""
        self._service.close()

    def _reset(self) -> None:
        self._service.stop()
        self._tables_are_due = False
        self._clear_outcome()

    def _clear_outcome(self) -> None:
        self.outcome, self.went_wrong = "", False
        self.changed.emit()

    def _on_event(self, event: Event) -> None:
        if event.kind == "results":
            self._session.reload()
        self.reported.emit(event)

    def _ended(self, outcome: str, went_wrong: bool = False) -> None:
        """End the run's process, record the sentence `outcome`, and reload the results."""
        self._service.stop()
        self.outcome, self.went_wrong = outcome, went_wrong
        self._session.reload()
        if self._tables_are_due:
            self._rewrite_tables()
        self.changed.emit()
