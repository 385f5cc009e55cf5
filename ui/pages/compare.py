"""Two to four slices or models side by side, and the flow of words between two of them."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QTabWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.analysis import charts, queries
from clusterlab.analyses.clusters.replies import PaneContents
from clusterlab.analyses.description import query
from clusterlab.embeddings.models import label as model_label
from clusterlab.output.grids import Grid
from clusterlab.output.pictures import chart

from ..runner import Runner
from ..session import Session
from ..widgets.basics import Choice, Note, button, column, panel, row, split
from ..widgets.figure import FigureView
from ..widgets.pane import Pane
from ..widgets.table import Table, opens_word
from .page import ResultsPage, offer_models, offer_slices

_LETTERS = "ABCD"
_FATES = ("stayed", "moved", "arrived", "left")
_NOTE = (
    "Each cluster takes the colour of the cluster in A that it overlaps most, one to one; the "
    "percentage says how good that match is. Names are bold and adjectives italic, the most central "
    "first. A map shows only two of the vectors' dimensions, turned to match A's, so clusters "
    "overlap in it. A word “stayed” if it is in the matching cluster, and “arrived” or “left” if "
    "only one side clusters it. Another seed alone moves many words: see the repeats under Overview."
)


class ComparePage(ResultsPage):
    """A word that is picked anywhere lights up in every pane."""

    title, group, shortcut = "Compare", "Results", "Ctrl+5"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._fates = Grid()
        self._by_hand = False
        self.panes = [Pane(session, letter) for letter in _LETTERS]
        self.count = Choice(
            "Number of panes", self.invalidate, [(f"{n} panes", n) for n in (2, 3, 4)]
        )
        self.finder = QLineEdit(placeholderText="Find a word", clearButtonEnabled=True)
        self.finder.setAccessibleName("Find a word")
        self.finder.setFixedWidth(190)
        self.finder.editingFinished.connect(
            lambda: session.select_word("_".join(self.finder.text().lower().split()))
        )
        session.word_changed.connect(lambda: self.finder.setText(session.written(session.word)))
        sentences = button("See its sentences", lambda: session.navigate.emit("Word", session.word))
        side_by_side = row()
        side_by_side.setSpacing(12)
        for pane in self.panes:
            pane.changed.connect(self._pane_changed)
            side_by_side.addWidget(pane, 1)
        self.source, self.target = (
            Choice[int]("From", self._show_flow),
            Choice[int]("To", self._show_flow),
        )
        self.flow = FigureView(session, "Flow between clusters")
        self.flow.chosen.connect(self._list_fates)
        self.fate = Choice[str | None]("Which words", self._list_fates)
        self.words = Table(session, "word fates", self.fate)
        opens_word(session, self.words)
        ends = row("From", self.source, "to", self.target, None, self.flow.save_button())
        flow = split((panel(column(ends, self.flow, grow=self.flow)), 3), (self.words, 2))
        self.tabs = QTabWidget()
        self.tabs.addTab(panel(side_by_side, 8), "Side by side")
        self.tabs.addTab(panel(column(flow), 8), "Flow")
        self.tabs.currentChanged.connect(lambda _: self._show_flow())
        note = Note(lambda: _NOTE)
        self.tabs.setCornerWidget(panel(row(self.count, self.finder, sentences, note.toggle)))
        self.set_body(column(note, self.tabs, grow=self.tabs))
        session.names_changed.connect(self.invalidate)
        session.opened.connect(lambda: setattr(self, "_by_hand", False))

    @property
    def _cells(self) -> list[tuple[str, str]]:
        return [pane.cell for pane in self.panes[: self.count.value]]

    def _pane_changed(self) -> None:
        self._by_hand = True
        self.invalidate()

    def go_to(self, target: Sequence[tuple[str | None, str]]) -> None:
        """Put these slices and models in the first panes."""
        self._by_hand = True
        for pane, (slice, model) in zip(self.panes, target, strict=False):
            pane.slice.select(slice or self.panes[0].slice.currentText())
            pane.model.select(model)
        self.invalidate()

    def refresh(self, outline: Outline) -> None:
        """Ask for every pane's contents and map."""
        names, count = outline.finished, self.count.value
        for place, pane in enumerate(self.panes):
            offer_slices(pane.slice, names)
            offer_models(pane.model, outline)
            if not self._by_hand:
                # Spread over the slices; with only one, show different models.
                pane.slice.select(names[round(min(1, place / (count - 1)) * (len(names) - 1))])
                usual = (
                    "word2vec-sg" if len(names) > 1 else outline.models[place % len(outline.models)]
                )
                pane.model.select(usual)
            pane.setVisible(place < count)
            pane.show_contents(None, "Loading…")
        cells, k = self._cells, outline.settings.k
        self.session.ask(
            self, query(queries.comparison, cells, k), done=self._show, failed=self._fail
        )
        for place, pane in enumerate(self.panes):
            pane.map.draw(
                chart(charts.word_map, panes=cells, index=place, k=k) if place < count else None
            )
        options = [(f"{_LETTERS[i]}: {s}, {model_label(m)}", i) for i, (s, m) in enumerate(cells)]
        self.source.offer(options, 0)
        self.target.offer(options, 1)
        self._show_flow()

    def _show(self, contents: list[PaneContents]) -> None:
        for pane, one in zip(self.panes, contents, strict=False):
            pane.show_contents(one)
        self._level()

    def _fail(self, message: str) -> None:
        for pane in self.panes:
            pane.show_contents(None, message)

    def _level(self) -> None:
        """Give the panes' heads one height, so that their maps have one scale."""
        shown = self.panes[: self.count.value]
        width = max(100, (self.tabs.width() - 20) // len(shown) - 12)
        height = max(pane.top.heightForWidth(width) for pane in shown)
        for pane in shown:
            pane.top.setMinimumHeight(max(0, height))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the panes level."""
        self._level()

    def _show_flow(self) -> None:
        if self.tabs.currentIndex() != 1 or not self.session.outline or not self.source.count():
            return
        cells, k = self._cells, self.session.outline.settings.k
        pair = self.source.value, self.target.value
        self.flow.draw(chart(charts.flow, panes=cells, pair=pair, k=k))
        ends = cells[pair[0]], cells[pair[1]]
        self.session.ask(
            self.words,
            query(queries.fates, *ends, k),
            done=self._fates_arrived,
            failed=self.words.show_error,
        )

    def _fates_arrived(self, fates: Grid) -> None:
        self._fates, counts = fates, Counter(fates.columns["fate"])
        options = [(f"{fate} ({counts[fate]:,})", fate) for fate in _FATES]
        self.fate.offer([(f"All ({len(fates):,})", None), *options])
        self._list_fates()

    def _list_fates(self, band: tuple[int, int] | None = None) -> None:
        columns = self._fates.columns
        if not columns:
            return
        if band:
            kept = [ends == band for ends in zip(columns["from"], columns["to"], strict=True)]
        else:
            kept = [self.fate.value in (None, fate) for fate in columns["fate"]]
        note = (
            f"From cluster {band[0]} to cluster {band[1]}."
            if band
            else "Click a band to list its words."
        )
        self.words.show_grid(self._fates.where(kept, note))
