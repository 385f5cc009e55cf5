"""Starts, follows and stops a run."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from clusterlab.progress import Event

from .service import Service
from .session import Session


class Runner(QObject):
    """The run happens in a process of its own. Stopping kills it, which the store is made for."""

    changed = Signal()
    reported = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.jobs: int | None = None
        self.scheduler: str | None = None
        self.outcome, self.went_wrong = "", False
        self.analysis = ""
        """The further analysis that was started last; empty for the main job."""
        self._session = session
        self._service = Service(self)
        self._service.reported.connect(self._heard)
        session.opened.connect(self._forget)

    @property
    def running(self) -> bool:
        """Whether a run or a download is going."""
        return self._service.busy

    def start(self, words_only: bool = False, then: str = "") -> None:
        """Run the main job with the present settings, and then perhaps a further analysis."""
        session = self._session
        if self.running or not session.corpus or not session.save():
            return

        def finished(_: object) -> None:
            self._ended("The words are chosen." if words_only else "Finished.")
            if then:
                self.start_further(then)

        arguments = session.corpus, session.project, session.settings, words_only, self.jobs
        self._begin("", "work:run", *arguments, self.scheduler, done=finished)

    def start_further(self, analysis: str) -> None:
        """Run a further analysis with its present settings."""
        session = self._session
        if not self.running and session.corpus and session.save():
            self._begin(
                analysis,
                "work:run_further",
                *(analysis, session.corpus, session.project, session.settings),
                *(session.further[analysis], self.jobs),
                done=lambda _: self._ended("Finished."),
            )

    def download(self) -> None:
        """Fetch Stanza's model, and then use it."""

        def arrived(folder: str) -> None:
            self._session.change(tagger="stanza", tagger_model=None)
            self._ended(f"Stanza's model is in {folder}.")

        if not self.running:
            self._begin("", "work:download", self._session.settings.language, done=arrived)

    def download_parser(self, parser: str) -> None:
        """Fetch a parser, and then use it."""

        def arrived(folder: str) -> None:
            self._session.change_further("events", parser=parser, parser_model=None)
            self._ended(f"The parser is in {folder}.")

        if not self.running:
            self._begin("events", "work:download", "en", parser, done=arrived)

    def _begin(
        self, analysis: str, function: str, *arguments: Any, done: Callable[[Any], None]
    ) -> None:
        self.analysis = analysis
        failed = partial(self._ended, went_wrong=True)
        self._service.ask(self, function, *arguments, done=done, failed=failed)
        self._started()

    def cancel(self) -> None:
        """Stop now. What is finished stays."""
        if self.running:
            self._ended("Stopped. What was finished is kept, and Run goes on from there.")

    def close(self) -> None:
        """Stop for good."""
        self._service.close()

    def _forget(self) -> None:
        self._service.stop()
        self._started()

    def _started(self) -> None:
        self.outcome, self.went_wrong = "", False
        self.changed.emit()

    def _heard(self, event: Event) -> None:
        if event.kind == "results":
            self._session.reload()
        self.reported.emit(event)

    def _ended(self, outcome: str, went_wrong: bool = False) -> None:
        self._service.stop()
        self.outcome, self.went_wrong = outcome, went_wrong
        self._session.reload()
        self.changed.emit()
