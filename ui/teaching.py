"""Carries out the user's edits of themes one after another, and has the themes fitted again."""

from collections import deque
from collections.abc import Callable
from functools import partial

from clusterlab.analyses.description import Query
from clusterlab.calls import Call
from clusterlab.errors import ClusterLabError
from clusterlab.project.choices import Edit
from clusterlab.project.folder import ProjectFolder

from .helper import opened
from .service import Saving, Service
from .state import ProjectState

Apply = Callable[[Edit], bool]


class ThemeEdits:
    """A queue of edits. Each is worked out by a helper once the one before it is saved."""

    def __init__(self, session: ProjectState, viewer: Service, apply: Apply) -> None:
        self._session, self._viewer, self._apply = session, viewer, apply
        self._steps: deque[Callable[[], object]] = deque()
        self._marks_are_new = False

    @property
    def busy(self) -> bool:
        """Whether an edit is still to be saved."""
        return bool(self._steps)

    def change(self, asked: Query[Edit]) -> None:
        """Make an edit after which all that is shown of themes must be replaced."""
        self._ask(asked, self._session.themes_changed.emit)

    def mark(self, asked: Query[Edit]) -> None:
        """Mark a passage. The themes are fitted again when no further edit is waiting."""
        self._ask(asked, self._note_marks)

    def judge(self, asked: Query[Edit]) -> None:
        """Save a judgment for a check. It changes no theme, so nothing is fitted."""
        self._ask(asked, lambda: None)

    def then(self, action: Callable[[], object]) -> None:
        """Do something as soon as all edits that were made so far are saved."""
        self._add(partial(self._finish, action))

    def _note_marks(self) -> None:
        self._marks_are_new = True

    def _ask(self, asked: Query[Edit], saved: Callable[[], object]) -> None:
        session, project = self._session, self._session.project

        def save(edit: Edit) -> None:
            if project != session.project:
                try:
                    ProjectFolder(project).update_corrections(
                        lambda stored: stored.with_all_edits(edit.before, edit.after)
                    )
                except ClusterLabError as error:
                    session.failed.emit(error.note)
            elif self._apply(edit):
                session.status_message.emit(edit.said)
                saved()
            else:
                self._note_marks()

        def refuse(message: str) -> None:
            session.failed.emit(message)
            self._note_marks()  # so that a mark which was shown but not saved goes again

        self._add(
            lambda: self._viewer.ask(
                Saving(),
                Call(opened.answer, (project, asked), {}),
                lambda edit: self._finish(partial(save, edit)),
                lambda message: self._finish(partial(refuse, message)),
            )
        )

    def _add(self, step: Callable[[], object]) -> None:
        self._steps.append(step)
        if len(self._steps) == 1:
            step()

    def _finish(self, action: Callable[[], object]) -> None:
        try:
            action()
        finally:
            self._steps.popleft()
            if self._steps:
                self._steps[0]()
            elif self._marks_are_new:
                self._marks_are_new = False
                self._session.marks_changed.emit()
