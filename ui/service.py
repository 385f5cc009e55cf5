"""Sends requests to a helper process, so that nothing slow happens in the window's own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from PySide6.QtCore import QObject, Qt, Signal

from clusterlab.analyses.description import AnyAnalysis
from clusterlab.analyses.registry import BY_COMMAND
from clusterlab.calls import Call, Reply
from clusterlab.errors import worded
from clusterlab.jobs.log import log_path
from clusterlab.jobs.worker import Message, Worker
from clusterlab.project.options import BaseSettings
from clusterlab.project.settings import Settings

Failed = Callable[[str], object]


class Saving:
    """The topic of a request that keeps the user's work. The window stays open until it is done."""


@dataclass
class _Request(Generic[Reply]):
    topic: object
    call: Call[Reply]
    done: Callable[[Reply], object]
    failed: Failed
    wanted: bool = True


def setting_labels(analysis: AnyAnalysis | None) -> dict[str, str]:
    """The label of each setting's control, by name. `analysis` wins a shared name, then the main job."""
    kinds: list[type[BaseSettings]] = [*(one.settings for one in BY_COMMAND.values()), Settings]
    kinds += [analysis.settings] if analysis else []
    labels = {name: text for kind in kinds for name, text in kind.labels().items()}
    return labels | {"jobs": "Processes", "scheduler": "Dask scheduler"}


class Service(QObject):
    """A queue of calls to one helper process. A new request on a topic replaces the old one."""

    reported = Signal(object)
    _arrived = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker: Worker | None = None
        self._waiting: list[_Request[Any]] = []
        self._current: _Request[Any] | None = None
        self._closed = False
        self.controls = setting_labels(None)
        """What errors call the settings that they name."""
        self._arrived.connect(self._on_message, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        """Whether any request is unanswered."""
        return bool(self._current or self._waiting)

    @property
    def saving(self) -> bool:
        """Whether any unanswered request keeps the user's work."""
        return any(one and isinstance(one.topic, Saving) for one in (self._current, *self._waiting))

    def ask(
        self, topic: object, call: Call[Reply], done: Callable[[Reply], object], failed: Failed
    ) -> None:
        """Have the helper make a call, and hand its reply to `done` or its error to `failed`."""
        self.drop(topic)
        self._waiting.append(_Request(topic, call, done, failed))
        self._send_next()

    def drop(self, topic: object) -> None:
        """Cancel the waiting requests on a topic, and discard the answer to one in progress."""
        self._waiting = [request for request in self._waiting if request.topic != topic]
        if self._current and self._current.topic == topic:
            self._current.wanted = False

    def stop(self) -> None:
        """End the process at once, with all that it started, and forget every request."""
        if self._worker:
            self._worker.stop()
        self._worker, self._current, self._waiting = None, None, []

    def restart(self) -> None:
        """Replace the helper process, to release its mapped files, and send unanswered requests again."""
        unanswered = [one for one in (self._current, *self._waiting) if one and one.wanted]
        self.stop()
        self._waiting = unanswered
        self._send_next()

    def close(self) -> None:
        """End the helper process for good: a timer that fires later starts no new one."""
        self._closed = True
        self.stop()

    def _send_next(self) -> None:
        if self._waiting and not (self._current or self._closed):
            self._worker = self._worker or Worker(self._arrived.emit, log_path())
            self._current = request = self._waiting.pop(0)
            self._worker.call(request.call)

    def _on_message(self, worker: Worker, message: Message) -> None:
        """Handle a helper's message: pass an event on, or give a reply or an error to its request."""
        if worker is not self._worker:
            return
        kind, value = message
        if kind == "event":
            self.reported.emit(value)
            return
        request, self._current = self._current, None
        if kind == "died":
            worker.stop()
            self._worker = None
        try:
            if request and request.wanted and kind == "done":
                request.done(value)
            elif request and request.wanted:
                details = f" Details are in {log_path()}." if value.trace else ""
                request.failed(worded(value.parts or [value.message], self.controls) + details)
        finally:
            self._send_next()
