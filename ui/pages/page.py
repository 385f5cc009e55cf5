"""What a page is, and what pages of results do: wait to be seen, and say when they are stale."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLayout, QStackedLayout, QTabWidget, QTextBrowser, QWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import AnyAnalysis
from clusterlab.embeddings.models import label as model_label
from clusterlab.errors import listed

from ..runner import Runner
from ..session import Session
from ..widgets.basics import (
    Banner,
    Changing,
    Choice,
    button,
    column,
    is_palette_change,
    label,
    panel,
    row,
)
from ..widgets.figure import FigureView
from ..widgets.form import SettingsForm
from ..widgets.reader import Reader
from ..widgets.table import Table
from ..widgets.word_map import WordMap

ViewState = dict[str, str]
"""What a page's controls show, by their names."""


class NextStep(NamedTuple):
    """What an empty page says, with the caption and the action of its button."""

    hint: str
    caption: str
    action: Callable[[], object]


class Page(QWidget):
    """A page of the window. Its class attributes say what it is called and what it needs."""

    title: ClassVar[str]
    shortcut: ClassVar[str] = ""
    analysis: ClassVar[AnyAnalysis | None] = None
    """The analysis that it shows, if that can be run apart from the main job."""
    reads_corpus: ClassVar[bool] = False
    """Whether it shows the corpus."""
    reads_afresh: ClassVar[bool] = False
    """Whether the corpus as the last run read it will not do."""

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self.session, self.runner = session, runner

    def go_to(self, target: Any) -> None:
        """Show `target`, such as a word or a cluster, to which a link on another page leads."""

    def view_state(self) -> ViewState:
        """What this page's controls show, by their names, for Back and for reopening."""
        return {}

    def restore_view_state(self, state: ViewState) -> None:
        """Set this page's controls to a state that `view_state` returned."""

    def link_to(self, title: str) -> Callable[[], None]:
        """Return a function that switches to the page with this title."""
        return lambda: self.session.navigate.emit(title, None)


class ResultsPage(Page):
    """A page that shows results, or says why it has none. Subclasses call `set_body` once and fill it in `refresh`."""

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.state = Banner()
        self.hint = label(faint=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.next_step = button("", lambda: self._next_step().action())
        self._stack = QStackedLayout()
        self._outdated = True
        self.page_column = column(self.state, self._stack, grow=self._stack)
        self.frame = row(self.page_column, grow=self.page_column)
        self.setLayout(self.frame)
        # Added only now: without a parent it would flash up as a window of its own.
        self._stack.addWidget(panel(column(None, self.hint, row(None, self.next_step, None), None)))
        session.results_replaced.connect(self._clear_views)
        session.results_changed.connect(self.invalidate)
        session.refitted.connect(self.follow_marks)
        for signal in (session.settings_changed, session.preview_changed, runner.changed):
            signal.connect(self._show_state)

    def set_body(self, layout: QLayout) -> None:
        """Set the layout that the page shows once there are results."""
        self._stack.addWidget(panel(layout))

    def view_state(self) -> ViewState:
        """The chosen text of each of the page's drop-down lists, and its open tab."""
        state = {name: one.currentText() for name, one in self._choices().items() if one.count()}
        if tabs := self.findChild(QTabWidget):
            state["tab"] = tabs.tabText(tabs.currentIndex())
        return state

    def restore_view_state(self, state: ViewState) -> None:
        """Restore the page's lists and tab. A list that is not filled yet shows its value once it is."""
        for name, choice in self._choices().items():
            choice.select_text(state.get(name, ""))
        self.invalidate()
        if tabs := self.findChild(QTabWidget):
            titles = list(map(tabs.tabText, range(tabs.count())))
            tabs.setCurrentIndex(titles.index(state["tab"]) if state.get("tab") in titles else 0)

    def _choices(self) -> dict[str, Choice[object]]:
        settings = [
            c for form in self.findChildren(SettingsForm) for c in form.findChildren(Choice)
        ]
        return {c.accessibleName(): c for c in self.findChildren(Choice) if c not in settings}

    def refresh(self, outline: Outline) -> None:
        """Request everything that the page shows, for the results that `outline` describes."""
        raise NotImplementedError

    def is_ready(self, outline: Outline) -> bool:
        """Whether the project has results that this page can show."""
        return bool(outline.finished)

    def differences(self) -> list[str]:
        """The names of the settings, corrections and files changed since the page's results were made."""
        return self.session.differences(self.analysis)

    def state_note(self, outline: Outline) -> str:
        """A sentence for the page's banner if its results are from an incomplete run; else empty."""
        return outline.note

    def first_step(self) -> NextStep:
        """The hint and the button that the page shows when there is a corpus but no results."""
        if self.runner.running and not self.runner.analysis:
            return NextStep(
                "Results appear here as each slice finishes.",
                "See the progress",
                self.link_to("Run"),
            )
        if self.session.outline and not self.session.outline.models:
            return NextStep(
                "This page needs a model, and none was trained. Choose the Recommended plan to train them.",
                "Go to Run",
                self.link_to("Run"),
            )
        return NextStep("There are no results yet.", "Go to Run", self.link_to("Run"))

    def tagging_step(self, purpose: str) -> NextStep:
        """The hint and the button of an empty page that needs tagging only. `purpose` is the hint."""
        if self.runner.running and not self.runner.analysis:
            return NextStep(
                "Results appear here as soon as the names and adjectives are found.",
                "See the progress",
                self.link_to("Run"),
            )
        error = f"{self.runner.outcome}\n\n" if self.runner.went_wrong else ""
        return NextStep(
            error + purpose, "Find the words", partial(self.runner.start, words_only=True)
        )

    def _next_step(self) -> NextStep:
        if self.session.corpus:
            return self.first_step()
        return NextStep("Open a corpus first.", "Go to Start", self.link_to("Start"))

    def invalidate(self) -> None:
        """Refresh now if the page is on screen, and otherwise when it next is."""
        self._outdated = True
        self._show_state()
        outline = self.session.outline
        if self.isVisible() and outline and self.is_ready(outline):
            self._outdated = False
            self.refresh(outline)

    def follow_marks(self) -> None:
        """Refresh the page after a mark, but not under a document that the user is reading."""
        if any(reader.isVisible() for reader in self.findChildren(Reader)):
            self._outdated = True
        else:
            self._clear_views()
            self.invalidate()

    def _clear_views(self) -> None:
        """Clear every figure, table, text and map, so that old numbers do not stay while new ones load."""
        for figure in self.findChildren(FigureView):
            figure.draw(None)
        for table in self.findChildren(Table):
            table.show_error("")
        for text in self.findChildren(QTextBrowser):
            text.clear()
        for words in self.findChildren(WordMap):
            words.say("")

    def _show_state(self) -> None:
        outline, running = self.session.outline, self.runner.running
        ready = bool(outline and self.is_ready(outline))
        self._stack.setCurrentIndex(int(ready))
        step = self._next_step()
        self.hint.setText(step.hint)
        self.next_step.setText(step.caption)
        self.next_step.setVisible(bool(step.caption))
        if not (outline and ready):
            self.state.say("")
        elif changed := self.differences():
            text = f"Out of date: these results are from before you changed {listed(changed, 4)}."
            of_files = set(changed) <= self.session.changed_files
            update = Changing("Update", self.update_results)
            revert = Changing("Revert", partial(self.session.revert_changes, self.analysis))
            actions = () if running else (update, None if of_files else revert)
            self.state.say(text, "warning", *actions)
        else:
            resume = None if running else Changing("Run", self.update_results)
            self.state.say(self.state_note(outline), "info" if running else "warning", resume)

    def update_results(self) -> None:
        """Start the run that brings this page's results up to date."""
        self.runner.start()

    def event(self, event: QEvent) -> bool:
        """Refresh the page when it is shown out of date, or when the colours change."""
        shown = event.type() == QEvent.Type.Show
        if hasattr(self, "_outdated") and ((shown and self._outdated) or is_palette_change(event)):
            self.invalidate()
        return super().event(event)


class TextPage(ResultsPage):
    """A page of results that needs the tagged text, and no model."""

    tagging_hint: ClassVar[str]
    """Why the corpus must be tagged, said while it is not."""

    def is_ready(self, outline: Outline) -> bool:
        """Whether any slice is tagged."""
        return bool(outline.tagged)

    def first_step(self) -> NextStep:
        """What the empty page offers: to tag the corpus without training."""
        return self.tagging_step(self.tagging_hint)


def offer_slices(choice: Choice[str], names: list[str], default: str | None = None) -> None:
    """Fill a drop-down list with slice names."""
    choice.offer([(name, name) for name in names], default)


def offer_slices_or_all(choice: Choice[str | None], names: list[str], everything: str) -> None:
    """Fill a drop-down list with slice names, after an entry `everything` whose value is None."""
    choice.offer([(everything, None), *((name, name) for name in names)])


def offer_models(choice: Choice[str], outline: Outline) -> None:
    """Fill a drop-down list with the project's models, with skip-gram as the default."""
    choice.offer([(model_label(model), model) for model in outline.models], "word2vec-sg")
