"""One word: its neighbours in every slice and model, its frequency and its sentences."""

from PySide6.QtWidgets import QLineEdit, QTabWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.analysis import charts, words
from clusterlab.analyses.clusters.replies import SHARED
from clusterlab.analyses.description import query
from clusterlab.embeddings.models import label
from clusterlab.output.pictures import chart
from clusterlab.rows import Row

from ..runner import Runner
from ..session import Session
from ..widgets.basics import Banner, Choice, button, column, panel, split
from ..widgets.concordance import Concordance
from ..widgets.figure import FigureView
from ..widgets.table import Table
from .page import ResultsPage, offer_slices_or_all


class WordPage(ResultsPage):
    """Any word can be looked up, whether or not it is clustered."""

    title, group, shortcut = "Word", "Explore", "Ctrl+7"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.entry = QLineEdit(placeholderText="Type a word")
        self.entry.setAccessibleName("Word")
        self.entry.setFixedWidth(220)
        self.entry.returnPressed.connect(self._typed)
        self.message = Banner()
        self.model, self.slice = (
            Choice[str | None]("Model", self._ask_neighbours),
            Choice[str | None]("Slice", self._ask_lines),
        )
        look_up = button("Look up", self._typed)
        self.beside = QLineEdit(placeholderText="Beside another word", clearButtonEnabled=True)
        self.beside.setAccessibleName("A second word to compare")
        self.beside.setFixedWidth(180)
        self.beside.editingFinished.connect(self._ask_neighbours)
        self.neighbours = Table(session, "neighbours", self.entry, look_up, self.beside, self.model)
        self.neighbours.picked.connect(self._picked)
        self.frequency = FigureView(session, "Frequency by slice")
        self.frequency.chosen.connect(self._lines_of)
        self.lines = Concordance(session, self.slice)
        self.tabs = QTabWidget()
        self.tabs.addTab(panel(column(self.lines), 6), "Sentences")
        self.tabs.addTab(panel(self.frequency.with_save_button(), 6), "Frequency")
        body = split((self.neighbours, 1), (self.tabs, 1), vertical=True)
        self.set_body(column(self.message, body, grow=body))
        session.word_changed.connect(self.invalidate)

    def is_ready(self, outline: Outline) -> bool:
        """Sentences are there before any model is trained."""
        return bool(outline.tagged)

    def go_to(self, target: str) -> None:
        """Show a word."""
        self.session.select_word(target)

    def refresh(self, outline: Outline) -> None:
        """Ask for everything about the selected word."""
        models = [(label(model), model) for model in outline.models]
        self.model.offer([("Each model", None), ("What models share", SHARED), *models])
        offer_slices_or_all(self.slice, outline.tagged, "All slices")
        word = self.session.word
        self.entry.setText(word)
        self.message.say("" if word else "Type a word, or pick one on any other page.")
        self.frequency.draw(chart(charts.frequency, word=word) if word else None)
        self._ask_lines()
        self._ask_neighbours()

    def _typed(self) -> None:
        def found(word: str) -> None:
            self.message.say("")
            self.session.select_word(word)

        if typed := self.entry.text().strip():
            self.session.ask(
                self,
                query(words.look_up, typed),
                done=found,
                failed=lambda t: self.message.say(t, "warning"),
            )

    def _ask_neighbours(self) -> None:
        table = self.neighbours
        table.show_error("Looking…" if self.session.word else "")
        if self.session.word:
            self.session.ask(
                table,
                query(
                    words.neighbours,
                    *(self.session.word, self.model.value, self.beside.text().strip()),
                ),
                done=lambda grid: table.show_grid(
                    grid, "Neighbours appear once a slice is trained."
                ),
                failed=table.show_error,
            )

    def _picked(self, row: Row) -> None:
        self.tabs.setCurrentIndex(0)
        self.slice.select(row["slice"])
        self.lines.look_up(row.get("word", self.session.word), row["slice"])

    def _lines_of(self, slice: str) -> None:
        self.tabs.setCurrentIndex(0)
        if slice != self.slice.value:
            self.slice.select(slice)
            self._ask_lines()

    def _ask_lines(self) -> None:
        if self.session.word:
            self.lines.look_up(self.session.word, self.slice.value)
        else:
            self.lines.show_error("")
