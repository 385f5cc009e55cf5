"""The words that are clustered, and the user's corrections to them."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QPushButton

from clusterlab.actions.replies import Outline
from clusterlab.errors import counted
from clusterlab.output.grids import Grid

from .. import dialogs
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Choice, button, column, label, panel, row, tick_box
from ..widgets.form import SettingsForm
from ..widgets.table import Table, opens_word
from .page import ResultsPage, offer_slices

_CHOICES = {"exclude": "Exclude", "include": "Include", "PROPN": "Proper noun", "ADJ": "Adjective"}


class WordsPage(ResultsPage):
    """Nothing here retrains, except joined names and spellings."""

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._grid = Grid()
        self.slice = Choice("Slice", self.invalidate)
        self.everything = tick_box("Also words that are not selected")
        self.everything.clicked.connect(self.invalidate)
        self.table = Table(session, "words", self.slice, self.everything)
        opens_word(session, self.table)
        self.buttons = {
            key: button(text, partial(self._mark, key)) for key, text in _CHOICES.items()
        }
        self.load_button = QPushButton("Load a list")
        self.load_button.setMenu(menu := QMenu(self))
        for key, text in _CHOICES.items():
            menu.addAction(f"{text}…", partial(self._load, key))
        marks = row(
            "Selected rows:",
            *self.buttons.values(),
            button("Undo", partial(self._mark, "")),
            None,
            self.load_button,
        )
        self.spellings = label(faint=True)
        side = column(
            label("Without retraining", size=1.1),
            SettingsForm(session, ("cluster_min_count", "min_documents")),
            label("With retraining", size=1.1),
            SettingsForm(session, ("join_names",)),
            row(
                button("Load spellings…", partial(self._load, "")),
                button("Clear", lambda: session.correct(spellings={})),
            ),
            self.spellings,
            None,
        )
        (fixed := panel(side)).setFixedWidth(290)
        main = column(self.table, marks, grow=self.table)
        self.set_body(row(main, fixed, grow=main))
        session.settings_changed.connect(self._show)

    def is_ready(self, outline: Outline) -> bool:
        """Words are known before any model is trained."""
        return bool(outline.tagged)

    def next_step_text(self) -> tuple[str, str]:
        """Offer to tag without training."""
        if self.runner.running:
            return "The words appear here when tagging ends.", "See the progress"
        error = f"{self.runner.outcome}\n\n" * self.runner.went_wrong
        return (
            f"{error}To check the words before any training, tag the corpus now.",
            "Find the words",
        )

    def take_next_step(self) -> None:
        """Tag, and stop there."""
        if self.session.corpus and not self.runner.running:
            self.runner.start(words_only=True)
        else:
            super().take_next_step()

    def refresh(self, outline: Outline) -> None:
        """Ask for the words."""
        offer_slices(self.slice, outline.tagged, "All slices")
        wanted = self.slice.value, not self.everything.isChecked()
        self.session.ask(
            self, "words:word_list", *wanted, done=self._show, failed=self.table.show_error
        )

    def _show(self, grid: Grid | None = None) -> None:
        self._grid = self._grid if grid is None else grid
        choices = self.session.choices
        self.spellings.setText(
            f"{counted(len(choices.spellings), 'spelling')} mapped. A file has lines such as "
            "“shew,show”, or “be -> am, is, are”."
        )
        if words := self._grid.columns.get("word"):
            own = [_CHOICES.get(choices.words.get(word, ""), "") for word in words]
            if grid is not None or own != self.table.model.grid.columns.get("your_choice"):
                columns = {"word": words, "your_choice": own} | self._grid.columns
                self.table.show_grid(Grid(columns, self._grid.note))
        elif grid is not None:
            self.table.show_grid(grid, "No word is selected here.")

    def _mark(self, choice: str, words: list[str] | None = None) -> None:
        words = [picked["word"] for picked in self.table.selected()] if words is None else words
        if not words:
            self.session.said.emit("Select words in the table first.")
            return
        marked = {**self.session.choices.words, **dict.fromkeys(words, choice)}
        self.session.correct(words={word: mark for word, mark in marked.items() if mark})

    def _load(self, choice: str) -> None:
        def arrived(found: Any) -> None:
            if choice:
                self._mark(choice, found)
            else:
                self.session.correct(spellings={**self.session.choices.spellings, **found})
            self.session.said.emit(f"Loaded {counted(len(found), 'word')}.")

        if path := dialogs.existing_file(self, "Load a list"):
            tell = self.session.failed.emit
            self.session.viewer.ask(
                path, "words:read_list", path, not choice, done=arrived, failed=tell
            )
