"""What a page is, and what pages of results do: wait to be seen, and say when they are stale."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Literal, NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLayout, QStackedLayout, QTabWidget, QTextBrowser, QWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import AnyAnalysis
from clusterlab.embeddings.models import label as model_label
from clusterlab.errors import listed

from ..runner import Runner
from ..session import Session
from ..widgets.basics import Banner, Choice, button, column, is_theme_change, label, panel, row
from ..widgets.figure import FigureView
from ..widgets.form import SettingsForm
from ..widgets.table import Table
from ..widgets.word_map import WordMap

Group = Literal["Set up", "Results", "Explore", "Further analyses", "Share"]
Place = dict[str, str]
"""What a page's controls show, by their names."""


class Step(NamedTuple):
    """What an empty page says, with the caption and the action of its button."""

    hint: str
    caption: str
    action: Callable[[], object]


class Page(QWidget):
    """A page of the window. It says itself where it stands and how it is reached."""

    title: ClassVar[str]
    group: ClassVar[Group]
    entry_title: ClassVar[str] = ""
    """Its entry in the list of pages, if it shares one with others that answer the same question."""
    shortcut: ClassVar[str] = ""
    manual: ClassVar[str] = ""
    """Its page of the manual, if it has more than a section of the window's."""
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
        """Show something that another page points at."""

    def place(self) -> Place:
        """Where the user is on this page."""
        return {}

    def return_to(self, place: Place) -> None:
        """Go back to such a place."""

    def way_to(self, title: str) -> Callable[[], None]:
        """An action that shows another page."""
        return lambda: self.session.navigate.emit(title, None)


class ResultsPage(Page):
    """A subclass calls `set_body` once, and fills it in `refresh`."""

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.state = Banner()
        self.hint = label(faint=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.next_step = button("", lambda: self._step().action())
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

    def place(self) -> Place:
        """The page's lists and its tab."""
        place = {name: one.currentText() for name, one in self._choices().items() if one.count()}
        if tabs := self.findChild(QTabWidget):
            place["tab"] = tabs.tabText(tabs.currentIndex())
        return place

    def return_to(self, place: Place) -> None:
        """A list that is not filled yet shows its value once it is."""
        for name, choice in self._choices().items():
            choice.wish(place.get(name, ""))
        self.invalidate()
        if tabs := self.findChild(QTabWidget):
            titles = list(map(tabs.tabText, range(tabs.count())))
            tabs.setCurrentIndex(titles.index(place["tab"]) if place.get("tab") in titles else 0)

    def _choices(self) -> dict[str, Choice[object]]:
        settings = [
            c for form in self.findChildren(SettingsForm) for c in form.findChildren(Choice)
        ]
        return {c.accessibleName(): c for c in self.findChildren(Choice) if c not in settings}

    def refresh(self, outline: Outline) -> None:
        """Ask for all that the page shows."""
        raise NotImplementedError

    def is_ready(self, outline: Outline) -> bool:
        """Whether there is anything to show."""
        return bool(outline.finished)

    def differences(self) -> list[str]:
        """What has changed since the page's results were made."""
        return self.session.differences(self.analysis)

    def state_note(self, outline: Outline) -> str:
        """A sentence, if they are not those of a whole run."""
        return outline.note

    def first_step(self) -> Step:
        """What to do when there is a corpus but nothing to show."""
        if self.runner.running:
            return Step(
                "Results appear here as each slice finishes.",
                "See the progress",
                self.way_to("Run"),
            )
        if self.session.outline and not self.session.outline.models:
            return Step(
                "This page needs a model, and none was trained.", "Go to Run", self.way_to("Run")
            )
        return Step("There are no results yet.", "Go to Run", self.way_to("Run"))

    def tagging_step(self, purpose: str) -> Step:
        """The first step of a page that needs the words and no model."""
        if self.runner.running:
            return Step(
                "The words appear here when tagging ends.", "See the progress", self.way_to("Run")
            )
        error = f"{self.runner.outcome}\n\n" if self.runner.went_wrong else ""
        return Step(error + purpose, "Find the words", partial(self.runner.start, words_only=True))

    def _step(self) -> Step:
        if self.session.corpus:
            return self.first_step()
        return Step("Open a corpus first.", "Go to Start", self.way_to("Start"))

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
        for words in self.findChildren(WordMap):
            words.say("")

    def _show_state(self) -> None:
        outline, running = self.session.outline, self.runner.running
        ready = bool(outline and self.is_ready(outline))
        self._stack.setCurrentIndex(int(ready))
        step = self._step()
        self.hint.setText(step.hint)
        self.next_step.setText(step.caption)
        if not (outline and ready):
            self.state.say("")
        elif changed := self.differences():
            text = f"Out of date: these results are from before you changed {listed(changed, 4)}."
            of_files = set(changed) <= self.session.changed_files
            revert = "Revert", partial(self.session.take_back_changes, self.analysis)
            actions = (
                () if running else (("Update", self.update_results), None if of_files else revert)
            )
            self.state.say(text, "warning", *actions)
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


class TextPage(ResultsPage):
    """A page of results that needs the tagged text, and no model."""

    tagging_hint: ClassVar[str]
    """Why the corpus must be tagged, said while it is not."""

    def is_ready(self, outline: Outline) -> bool:
        """Whether any slice is tagged."""
        return bool(outline.tagged)

    def first_step(self) -> Step:
        """What the empty page offers: to tag the corpus without training."""
        return self.tagging_step(self.tagging_hint)


def offer_slices(choice: Choice[str], names: list[str], default: str | None = None) -> None:
    """Fill a list of slices."""
    choice.offer([(name, name) for name in names], default)


def offer_slices_or_all(choice: Choice[str | None], names: list[str], everything: str) -> None:
    """Fill a list of slices, after an entry for all of them."""
    choice.offer([(everything, None), *((name, name) for name in names)])


def offer_models(choice: Choice[str], outline: Outline) -> None:
    """Fill a list of models. Skip-gram is the usual first look."""
    choice.offer([(model_label(model), model) for model in outline.models], "word2vec-sg")
