"""Two selections compared: words that are used differently, keywords, and the lines behind them."""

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
from .page import Place, TextPage

Conditions = tuple[str, ...]
_VIEWS = [("Used differently", "usage"), ("Commoner in A", "a"), ("Commoner in B", "b")]


def usual_sides(outline: Outline) -> tuple[Conditions, Conditions] | None:
    """The first and the last slice, of one group if there are groups."""
    lines = Slicing.parse(outline.settings.slice_by).timelines(outline.tagged).values()
    names = next((line for line in lines if len(line) > 1), outline.tagged)
    return ((names[0],), (names[-1],)) if len(names) > 1 else None


class ChangePage(TextPage):
    """The contrast needs no model."""

    title, group, shortcut = "Change", "Explore", "Ctrl+8"
    manual = "change.md"
    tagging_hint = "Comparing needs the corpus to be read and tagged, and no model."

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._grids: dict[str, Grid] = {}
        self._sides: list[Conditions] = []
        self.a, self.b = (
            SelectionField(f"Selection {side}", "A slice, years or a field") for side in "AB"
        )
        self.view, self.message = Choice("Which words", self._list, _VIEWS), Banner()
        whole = button("Save all…", self._save, "Every word and column of this contrast.")
        self.words, self.lines = Table(session, "contrast", self.view, whole), Lines(session)
        self.words.view.selectionModel().currentChanged.connect(self._picked)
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

    def place(self) -> Place:
        """With the two selections."""
        return super().place() | {"a": self.a.field.text(), "b": self.b.field.text()}

    def return_to(self, place: Place) -> None:
        """Compare them again."""
        self.a.show_conditions([place.get("a", "")])
        self.b.show_conditions([place.get("b", "")])
        super().return_to(place)

    def refresh(self, outline: Outline) -> None:
        """Offer the project's selections, and compare what is typed or else the usual two."""
        usual = usual_sides(outline) or ((), ())
        for field, conditions in zip((self.a, self.b), usual, strict=True):
            field.offer(outline)
            field.show_conditions(field.conditions or conditions)
        self.compare()

    def compare(self) -> None:
        """Compare the two selections."""
        session, sides = self.session, [self.a.conditions, self.b.conditions]
        self._grids, self._sides = {}, sides
        self.words.show_error("")
        self.lines.clear("Pick a word to read its lines.")
        self.beside.offer([("with any word", "")])
        session.contraster.drop(self)
        if not all(sides):
            self.message.say(
                "Choose two sets of documents: slices, years such as 1946-1991, or country=USA."
            )
            return

        def arrived(answer: tuple[dict[str, Grid], str]) -> None:
            self._grids = answer[0]
            self.message.say(answer[1], "warning")
            self._list()

        self.message.say(
            "Comparing. The first time, this takes some seconds for each million words."
        )
        asked = query(usage.highlights.highlights, sides[0], sides[1])
        session.ask(
            self, asked, arrived, lambda text: self.message.say(text, "error"), session.contraster
        )

    def _list(self) -> None:
        if grid := self._grids.get(self.view.value, Grid()):
            grid = Grid(
                grid.columns,
                "Names, adjectives, nouns and verbs; with a q-value, only those under 0.05.",
            )
        sides = (
            f"{name} is {'; '.join(side)}" for name, side in zip("AB", self._sides, strict=False)
        )
        self.words.caption = f"{self.view.currentText()}: {', '.join(sides)}"
        self.words.show_grid(grid, "No word differs by more than chance." if self._grids else "")

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid():
            name = self.words.model.names[index.column()]
            self.side.select(
                int(name.endswith("_b") or (self.view.value == "b" and not name.endswith("_a")))
            )
            self._show_lines(first=name.startswith("context"))

    def _show_lines(self, first: bool = False) -> None:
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
            self._sides[side],
            self.beside.value and session.query_for(self.beside.value),
        )

    def _save(self) -> None:
        if self._grids and (path := dialogs.new_file(self, "Save the contrast", "contrast", "csv")):
            asked = query(usage.answers.differences, self._sides[0], self._sides[1])
            self.session.save_answer(asked, path)
