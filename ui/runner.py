"""Starts, follows and stops a run."""

from PySide6.QtCore import QObject, Signal

from clusterlab.project.events import Event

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
        self._session = session
        self._service = Service(self)
        self._service.reported.connect(self._heard)
        session.opened.connect(self._forget)

    @property
    def running(self) -> bool:
        """Whether a run or a download is going."""
        return self._service.busy

    def start(self, words_only: bool = False) -> None:
        """Run with the present settings."""
        session = self._session
        if self.running or not session.corpus or not session.save():
            return
        finished = "The words are chosen." if words_only else "Finished."
        self._service.ask(
            self,
            "work:run",
            *(session.corpus, session.project, session.settings),
            *(words_only, self.jobs, self.scheduler),
            done=lambda _: self._ended(finished),
            failed=lambda message: self._ended(message, went_wrong=True),
        )
        self._started()

    def download(self) -> None:
        """Fetch Stanza's model, and then use it."""

        def arrived(folder: str) -> None:
            self._session.change(tagger="stanza", tagger_model=None)
            self._ended(f"Stanza's model is in {folder}.")

        if not self.running:
            self._service.ask(
                self,
                "work:download",
                self._session.settings.language,
                done=arrived,
                failed=lambda message: self._ended(message, went_wrong=True),
            )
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
