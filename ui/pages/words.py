"""The words that are clustered, and the user's corrections to them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.analysis import words
from clusterlab.analyses.clusters.columns import ListedWord
from clusterlab.analyses.description import query
from clusterlab.calls import call
from clusterlab.errors import counted, listed
from clusterlab.output.grids import Grid
from clusterlab.project.settings import OPTIONS
from clusterlab.text.lists import read_spellings, read_words

from .. import dialogs
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Choice, button, column, label, panel, row, tick_box
from ..widgets.form import SettingsForm
from ..widgets.table import Table, link_to_selected_word
from .page import TextPage, offer_slices_or_all

_CHOICES = {"exclude": "Exclude", "include": "Include", "PROPN": "Proper noun", "ADJ": "Adjective"}
_EFFECTS = {
    "exclude": "will not be clustered",
    "include": "will be clustered",
    "PROPN": "will count as a proper noun",
    "ADJ": "will count as an adjective",
    "": "will be treated as the tagger found",
}


class WordsPage(TextPage):
    """The page that lists the words to be clustered, where the user excludes, includes and merges them."""

    title = "Choose words"
    tagging_hint = (
        "ClusterLab clusters a corpus's names and adjectives. You can find them now, and correct "
        "the list before any model is trained."
    )

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._grid = Grid()
        self.slice = Choice[str | None]("Slice", self.invalidate)
        self.everything = tick_box("Also words that are not clustered")
        self.everything.clicked.connect(self.invalidate)
        self.table = Table(session, "words", self.slice, self.everything)
        link_to_selected_word(session, self.table)
        self.buttons = {
            key: button(text, partial(self._mark, key), f"The selected words {_EFFECTS[key]}.")
            for key, text in _CHOICES.items()
        }
        self.load_button = QPushButton("Load a list")
        self.load_button.setMenu(menu := QMenu(self))
        for key, text in _CHOICES.items():
            menu.addAction(f"{text}…", partial(self._load, key))
        self.buttons["merge"] = button(
            "Merge",
            self._merge_selected_words,
            "Count the selected words as the commonest of them.",
        )
        self.buttons["reset"] = button(
            "Reset", partial(self._mark, ""), "Take back your choices and merges of these."
        )
        marks = row(
            "Selected rows:",
            *self.buttons.values(),
            None,
            self.load_button,
        )
        self.spellings = label(faint=True)
        side = column(
            label("Quick to change", size=1.1),
            SettingsForm(session, ("cluster_min_count", "min_documents")),
            SettingsForm(session, [name for name in OPTIONS if name.startswith("skip_")], False),
            label("Needs new training", size=1.1),
            SettingsForm(session, ("join_names",)),
            row(
                button("Load spellings…", partial(self._load, "")),
                button("Clear", self._clear_spellings, "Take back all merges and spellings."),
            ),
            self.spellings,
            None,
        )
        about = label(
            "These names and adjectives are clustered. Select rows to correct the list.", faint=True
        )
        main = column(about, self.table, marks, grow=self.table)
        self.set_body(row(main, panel(side, width=290), grow=main))
        session.settings_changed.connect(self._show_words)

    def refresh(self, outline: Outline) -> None:
        """Request the list of words for the chosen slice."""
        offer_slices_or_all(self.slice, outline.tagged, "All slices")
        wanted = self.slice.value, not self.everything.isChecked()
        self.session.ask(
            self, query(words.word_list, *wanted), self._show_words, self.table.show_error
        )

    def _show_words(self, grid: Grid | None = None) -> None:
        self._grid = self._grid if grid is None else grid
        choices = self.session.choices
        self.spellings.setText(
            f"Merged into other words: {counted(len(choices.spellings), 'spelling')}. A file of them has lines such as "
            "“shew,show”, or “be -> am, is, are”."
        )
        if words := self._grid.columns.get("word"):
            own = [_CHOICES.get(choices.words.get(word, ""), "") for word in words]
            if grid is not None or own != self.table.model.grid.columns.get("your_choice"):
                columns = {"word": words, "your_choice": own} | self._grid.columns
                self.table.show_grid(replace(self._grid, columns=columns).described(ListedWord))
        elif grid is not None:
            self.table.show_grid(grid, "No word is clustered here.")

    def _mark(self, choice: str, words: list[str] | None = None) -> None:
        """Give `words`, or else the selected ones, a choice such as "exclude"; an empty one resets them."""
        words = [picked["word"] for picked in self.table.selected()] if words is None else words
        if not words:
            self.session.status_message.emit("Select words in the table first.")
            return
        before, written = self.session.choices, self.session.written
        marked = {
            w: mark for w, mark in {**before.words, **dict.fromkeys(words, choice)}.items() if mark
        }
        spellings = {a: b for a, b in before.spellings.items() if choice or not {a, b} & set(words)}
        names = listed(map(written, words), 4)
        if (marked, spellings) == (before.words, before.spellings):
            why = "that is already your choice" if choice else "you have made no choice"
            self.session.status_message.emit(f"Nothing changed: {why} for {names}.")
        else:
            self.session.corrections.correct(words=marked, spellings=spellings)
            self.session.status_message.emit(
                f"{names} {_EFFECTS[choice]}, from the next run on. Undo takes that back."
            )

    def _clear_spellings(self) -> None:
        if number := len(self.session.choices.spellings):
            self.session.corrections.correct(spellings={})
            said = f"Cleared {counted(number, 'spelling')}. Undo takes that back."
        else:
            said = "There are no spellings to clear."
        self.session.status_message.emit(said)

    def _merge_selected_words(self) -> None:
        picked = sorted(self.table.selected(), key=lambda one: -one["count"])
        if len(picked) > 1:
            self.session.corrections.merge([one["word"] for one in picked])
        else:
            self.session.status_message.emit("Select two words or more, with Ctrl or Shift.")

    def _load(self, choice: str) -> None:
        """Ask for a file of words to give `choice` to or, with an empty choice, a file of spellings."""

        def marked(found: list[str]) -> None:
            self._mark(choice, found)
            session.status_message.emit(f"Loaded {counted(len(found), 'word')}.")

        def mapped(found: dict[str, str]) -> None:
            session.corrections.correct(spellings={**session.choices.spellings, **found})
            session.status_message.emit(f"Loaded {counted(len(found), 'word')}.")

        session, path = self.session, dialogs.existing_file(self, "Load a list")
        where = Path(path), session.settings.language
        if path and choice:
            session.viewer.ask(path, call(read_words, *where), marked, session.failed.emit)
        elif path:
            session.viewer.ask(path, call(read_spellings, *where), mapped, session.failed.emit)
