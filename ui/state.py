"""What is open in the window, and the signals that announce its changes."""

from PySide6.QtCore import QObject, Signal

from clusterlab.actions.replies import Outline
from clusterlab.project.settings import Settings
from clusterlab.text.as_written import AsWritten


class ProjectState(QObject):
    """The open corpus and project folder, their settings, and the outline of their results."""

    closing = Signal()
    """Comes while the project that is about to be left is still open."""
    opened = Signal()
    reopened = Signal(str)
    """Follows `opened` for a project that exists, with the page to show if it remembers none."""
    settings_changed = Signal()
    preview_changed = Signal()
    results_changed = Signal()
    results_replaced = Signal()
    """Comes before `results_changed` when what is on screen belongs to other settings."""
    documents_corrected = Signal()
    names_changed = Signal()
    report_changed = Signal()
    citation_changed = Signal()
    themes_changed = Signal()
    """Seeds or edits have changed, so that all that is shown of themes must be replaced."""
    groups_changed = Signal()
    selections_changed = Signal()
    marks_changed = Signal()
    """Only marks have changed. What the user is reading stays in its place."""
    refitted = Signal()
    """Follows `marks_changed` in place of `results_changed`, once the themes are fitted again."""
    word_changed = Signal()
    failed = Signal(str)
    status_message = Signal(str)
    navigate = Signal(str, object)
    navigating = Signal()
    """The user is about to leave a place on a page, which Back should return to."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.corpus = self.project = ""
        self.settings = Settings()
        self.outline: Outline | None = None

    @property
    def written(self) -> AsWritten:
        """Maps a word of the tables to the spelling that the corpus gives it."""
        return self.outline.written if self.outline else AsWritten()


def first_results(has_models: bool) -> str:
    """The title of the page with which the results of a run begin."""
    return "Side by side" if has_models else "Summary"
