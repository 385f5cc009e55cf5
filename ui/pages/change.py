"""Two selections compared: words that are used differently, keywords, and the lines behind them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import query
from clusterlab.analyses.usage import analysis as usage
from clusterlab.corpus.slicing import Slicing
from clusterlab.output.grids import Grid

from .. import dialogs
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Banner, Choice, button, column, panel, row, split
from ..widgets.lines import Lines
from ..widgets.selection import SelectionField
from ..widgets.table import Table
from .page import TextPage, ViewState

Conditions = tuple[str, ...]
_VIEWS = [("Used differently", "usage"), ("Commoner in A", "a"), ("Commoner in B", "b")]


def default_selections(outline: Outline) -> tuple[Conditions, Conditions] | None:
    """The two selections to compare by default: the first and last slice of one group; None with one slice."""
    lines = Slicing.parse(outline.settings.slice_by).timelines(outline.tagged).values()
    names = next((line for line in lines if len(line) > 1), outline.tagged)
    return ((names[0],), (names[-1],)) if len(names) > 1 else None


class ChangePage(TextPage):
    """The page that contrasts two selections of documents. A click on a word shows its lines."""

    title, group, shortcut = "Change", "Explore", "Ctrl+8"
    manual = "change.md"
    tagging_hint = "Comparing needs the corpus to be read and tagged, and no model."

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._grids: dict[str, Grid] = {}
        self._selections: list[Conditions] = []
        self.a, self.b = (
            SelectionField(session, f"Selection {side}", "A slice, years or a field")
            for side in "AB"
        )
        self.view, self.message = Choice("Which words", self._list_words, _VIEWS), Banner()
        whole = button("Save all…", self._save_contrast, "Every word and column of this contrast.")
        self.words, self.lines = Table(session, "contrast", self.view, whole), Lines(session)
        self.words.view.selectionModel().currentChanged.connect(self._cell_picked)
        self.side = Choice("Lines of", self._show_lines, [("Lines of A", 0), ("Lines of B", 1)])
        self.beside = Choice[str]("Context", self._show_lines)
        self.compare_button = button("Compare", self.compare)
        for field in (self.a, self.b):
            field.field.returnPressed.connect(self.compare)
            session.opened.connect(partial(field.show_conditions, ()))
        lower = panel(column(row(self.side, self.beside, None), self.lines, grow=self.lines))
        body = split((self.words, 1), (lower, 1), vertical=True)
        self.set_body(
            column(
                row("A", self.a, "B", self.b, self.compare_button), self.message, body, grow=body
            )
        )

    def view_state(self) -> ViewState:
        """What the page's lists show, with the text of the selections A and B."""
        return super().view_state() | {"a": self.a.field.text(), "b": self.b.field.text()}

    def restore_view_state(self, state: ViewState) -> None:
        """Restore the selections A and B and the page's lists, and compare again."""
        self.a.show_conditions([state.get("a", "")])
        self.b.show_conditions([state.get("b", "")])
        super().restore_view_state(state)

    def refresh(self, outline: Outline) -> None:
        """Offer the project's selections, and compare what is typed or else the usual two."""
        usual = default_selections(outline) or ((), ())
        for field, conditions in zip((self.a, self.b), usual, strict=True):
            field.offer(outline)
            field.show_conditions(field.conditions or conditions)
        self.compare()

    def compare(self) -> None:
        """Request the contrast of the selections typed in the fields A and B, and show it."""
        session, selections = self.session, [self.a.conditions, self.b.conditions]
        self._grids, self._selections = {}, selections
        self.words.show_error("")
        self.lines.clear("Pick a word to read its lines.")
        self.beside.offer([("with any word", "")])
        session.contraster.drop(self)
        if not all(selections):
            self.message.say(
                "Choose two sets of documents: slices, years such as 1946-1991, or country=USA."
            )
            return

        def arrived(answer: tuple[dict[str, Grid], str]) -> None:
            self._grids = answer[0]
            self.message.say(answer[1], "warning")
            self._list_words()

        self.message.say(
            "Comparing. The first time, this takes some seconds for each million words."
        )
        asked = query(usage.highlights.highlights, selections[0], selections[1])
        session.ask(
            self, asked, arrived, lambda text: self.message.say(text, "error"), session.contraster
        )

    def _list_words(self) -> None:
        if grid := self._grids.get(self.view.value, Grid()):
            clickable = grid.meanings.keys() & {"context_a", "context_b"}
            hints = {name: f"{grid.meanings[name]} Click for their lines." for name in clickable}
            grid = replace(
                grid,
                note="Names, adjectives, nouns and verbs; with a q-value, only those under 0.05.",
                meanings={**grid.meanings, **hints},
            )
        selections = (
            f"{name} is {'; '.join(side)}"
            for name, side in zip("AB", self._selections, strict=False)
        )
        self.words.caption = f"{self.view.currentText()}: {', '.join(selections)}"
        self.words.show_grid(grid, "No word differs by more than chance." if self._grids else "")

    def _cell_picked(self, index: QModelIndex) -> None:
        if index.isValid():
            name = self.words.model.names[index.column()]
            self.side.select(
                int(name.endswith("_b") or (self.view.value == "b" and not name.endswith("_a")))
            )
            self._show_lines(first=name.startswith("context"))

    def _show_lines(self, first: bool = False) -> None:
        """Show the picked word's lines in selection A or B; with `first`, beside its first context word."""
        if not (index := self.words.view.currentIndex()).isValid():
            return
        session, model, side = self.session, self.words.model, self.side.value
        picked = model.row_at(index.row())
        contexts = list(filter(None, picked.get(f"context_{'ab'[side]}", "").split(", ")))
        self.beside.offer(
            [("with any word", ""), *((f"with “{session.written(w)}”", w) for w in contexts)]
        )
        if first and contexts:
            self.beside.select(contexts[0])
        session.select_word(picked["word"])
        self.lines.look_up(
            picked["word"],
            self._selections[side],
            self.beside.value and session.query_for(self.beside.value),
        )

    def _save_contrast(self) -> None:
        if self._grids and (path := dialogs.new_file(self, "Save the contrast", "contrast", "csv")):
            asked = query(usage.answers.differences, self._selections[0], self._selections[1])
            self.session.save_answer(asked, path)
