"""What all pages of results do: wait until they are seen, and say when they are out of date."""

from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLayout, QStackedLayout, QTextBrowser, QWidget

from clusterlab.actions.replies import Outline
from clusterlab.embeddings.models import label as model_label
from clusterlab.errors import listed

from ..runner import Runner
from ..session import Session
from ..widgets.basics import Banner, Choice, button, column, is_theme_change, label, panel, row
from ..widgets.figure import FigureView
from ..widgets.table import Table


class ResultsPage(QWidget):
    """A subclass calls `set_body` once, and fills it in `refresh`."""

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self.session, self.runner = session, runner
        self.state = Banner()
        self.hint = label(faint=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.next_step = button("", self.take_next_step)
        self._stack = QStackedLayout()
        self._outdated = True
        self.page_column = column(self.state, self._stack, grow=self._stack)
        self.frame = row(self.page_column, grow=self.page_column)
        self.setLayout(self.frame)
        # Added only now: without a parent it would flash up as a window of its own.
        self._stack.addWidget(panel(column(None, self.hint, row(None, self.next_step, None), None)))
        session.results_replaced.connect(self._blank)
        session.results_changed.connect(self.invalidate)
        for signal in (session.settings_changed, session.preview_changed, runner.changed):
            signal.connect(self._show_state)

    def set_body(self, layout: QLayout) -> None:
        """What the page shows once there are results."""
        self._stack.addWidget(panel(layout))

    def refresh(self, outline: Outline) -> None:
        """Ask for all that the page shows."""
        raise NotImplementedError

    def go_to(self, target: Any) -> None:
        """Show something that another page points at."""

    def is_ready(self, outline: Outline) -> bool:
        """Whether there is anything to show."""
        return bool(outline.finished)

    def differences(self) -> list[str]:
        """What has changed since the page's results were made."""
        return self.session.differences()

    def state_note(self, outline: Outline) -> str:
        """A sentence, if they are not those of a whole run."""
        return outline.note

    def next_step_text(self) -> tuple[str, str]:
        """What an empty page says, and its button."""
        if self.runner.running:
            return "Results appear here as each slice finishes.", "See the progress"
        return "There are no results yet.", "Go to Run"

    def take_next_step(self) -> None:
        """What the button of an empty page does."""
        self.session.navigate.emit("Run" if self.session.corpus else "Start", None)

    def invalidate(self) -> None:
        """Refresh now if the page is on screen, and otherwise when it next is."""
        self._outdated = True
        self._show_state()
        outline = self.session.outline
        if self.isVisible() and outline and self.is_ready(outline):
            self._outdated = False
            self.refresh(outline)

    def _blank(self) -> None:
        """Old numbers must not stay on screen while the new ones are fetched."""
        for figure in self.findChildren(FigureView):
            figure.draw(None)
        for table in self.findChildren(Table):
            table.show_error("")
        for text in self.findChildren(QTextBrowser):
            text.clear()

    def _show_state(self) -> None:
        outline, running = self.session.outline, self.runner.running
        ready = bool(outline and self.is_ready(outline))
        self._stack.setCurrentIndex(int(ready))
        texts = (
            self.next_step_text()
            if self.session.corpus
            else ("Open a corpus first.", "Go to Start")
        )
        self.hint.setText(texts[0])
        self.next_step.setText(texts[1])
        if not (outline and ready):
            self.state.say("")
        elif changed := self.differences():
            text = f"Out of date: these results are from before you changed {listed(changed, 4)}."
            self.state.say(text, "warning", None if running else ("Update", self.update_results))
        else:
            resume = None if running else ("Run", self.update_results)
            self.state.say(self.state_note(outline), "info" if running else "warning", resume)

    def update_results(self) -> None:
        """Run with the present settings."""
        self.runner.start()

    def event(self, event: QEvent) -> bool:
        """Catch up when shown, and redraw when the colours change."""
        shown = event.type() == QEvent.Type.Show
        if hasattr(self, "_outdated") and ((shown and self._outdated) or is_theme_change(event)):
            self.invalidate()
        return super().event(event)


def offer_slices(
    choice: Choice, names: list[str], everything: str = "", default: Any = None
) -> None:
    """Fill a list of slices, perhaps with an entry for all of them."""
    first: list[tuple[str, Any]] = [(everything, None)] * bool(everything)
    choice.offer(first + [(name, name) for name in names], default)


def offer_models(choice: Choice, outline: Outline, everything: str = "") -> None:
    """Fill a list of models. Skip-gram is the usual first look."""
    first: list[tuple[str, Any]] = [(everything, None)] * bool(everything)
    options = first + [(model_label(model), model) for model in outline.models]
    choice.offer(options, None if everything else "word2vec-sg")
