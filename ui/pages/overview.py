"""The three measures with what they say, their figures, and the claims that they test."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QLayout, QTabWidget, QWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.analysis import charts, queries
from clusterlab.analyses.clusters.columns import AGREEMENTS, MEASURES, FindingRow
from clusterlab.analyses.clusters.replies import BALANCE, DUNN, JACCARD, Reading
from clusterlab.analyses.description import query
from clusterlab.output.grids import Grid
from clusterlab.output.pictures import chart

from ..runner import Runner
from ..session import Session
from ..widgets.basics import Choice, Item, Note, column, label, panel, report_button, row, scrolling
from ..widgets.claims import Claims
from ..widgets.figure import FigureView
from ..widgets.readings import export_buttons
from ..widgets.table import Table
from .page import ResultsPage, offer_models, offer_slices_or_all

_SIZE_NOTE = (
    "Slices differ in size, and the measures move with size. A trend over time that follows this "
    "plot says little about history. “Equal text”, under Run, takes size out."
)


class _Measure(QWidget):
    """What one measure says, what it is, and its table."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.title, self.sentence, self.more = label(name, size=1.1), label(), label(faint=True)
        self.table, self._note = Table(session, name, bare=True), label(faint=True)
        head = row(
            self.title, self.table.save_button, report_button(self.table.clip), grow=self.title
        )
        self.setLayout(column(head, self.sentence, self.table, self._note, self.more))
        session.results_replaced.connect(lambda: self.show_reading(Reading(name, "", "")))

    def show_reading(self, reading: Reading) -> None:
        self.sentence.setText(reading.sentence)
        self.more.setText(reading.more)

    def show_table(self, title: str, grid: Grid) -> None:
        """Show a table under its title, at the height of its rows."""
        self.title.setText(title)
        self.table.caption = title
        self.table.show_grid(grid)
        self._note.setText(grid.note)
        self._note.setVisible(bool(grid.note))
        view = self.table.view
        rows, head = view.verticalHeader().length(), view.horizontalHeader().sizeHint().height()
        view.setFixedHeight(rows + head + view.horizontalScrollBar().sizeHint().height() + 4)


class OverviewPage(ResultsPage):
    """The page of the measures' tables, their figures and the claims. A click in a figure opens its clusters."""

    title = "Measures"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.measure = Choice("Measure", self._draw, [(t, key) for key, (t, _) in MEASURES.items()])
        self.scale = Choice("Scale", self._draw, [(t, key) for key, (t, _) in AGREEMENTS.items()])
        self.scale.setMaximumWidth(130)
        self.balance_slice, self.jaccard_slice = (
            Choice[str | None](f"Slice for {name}", self._draw) for name in ("balance", "agreement")
        )
        self.trend = FigureView(session, "Measure by slice")
        self.by_size = FigureView(session, "Measure by size")
        self.balance = FigureView(session, "Cluster balance")
        self.jaccard = FigureView(session, "Agreement of models")
        for figure in (self.trend, self.by_size, self.balance):
            figure.chosen.connect(lambda cell: session.navigate.emit("One model", cell))
        self.jaccard.chosen.connect(lambda cells: session.navigate.emit("Side by side", cells))
        self._notes: list[Note] = []
        figures = QGridLayout()
        cards = (
            self._card(
                self.trend, "By slice", lambda: MEASURES[self.measure.value][1], self.measure
            ),
            self._card(self.by_size, "Against size", lambda: _SIZE_NOTE),
            self._card(
                self.balance, "Balance", lambda: MEASURES["max_share"][1], self.balance_slice
            ),
            self._card(
                self.jaccard,
                "Agreement",
                lambda: AGREEMENTS[self.scale.value][1],
                self.scale,
                self.jaccard_slice,
            ),
        )
        for number, card in enumerate(cards):
            figures.addLayout(card, *divmod(number, 2))
            figures.setColumnStretch(number % 2, 1)
            figures.setRowStretch(number // 2, 1)
        self.measures = {name: _Measure(session, name) for name in (DUNN, BALANCE, JACCARD)}
        self._tables = scrolling(*self.measures.values())
        self._wanted: _Measure | None = None
        self.findings = Claims()
        self.findings.followed.connect(lambda link: session.navigate.emit(*link))
        self.export_button, export_all = export_buttons(self, session)
        self.tabs = QTabWidget()
        self.tabs.setCornerWidget(panel(row(self.export_button, export_all)))
        self.tabs.addTab(self._tables, "Summary tables")
        self.tabs.addTab(panel(figures, 6), "Figures")
        self.tabs.addTab(panel(self._between_slices_card(), 6), "Between slices")
        self.tabs.addTab(self.findings, "Claims and warnings")
        self.set_body(column(self.tabs))

    def _between_slices_card(self) -> QLayout:
        self.model = Choice[str]("Model", self._draw)
        scales = [(title, key) for key, (title, _) in AGREEMENTS.items()]
        self.slices_scale = Choice("Scale between slices", self._draw, scales)
        self.slices = FigureView(self.session, "Agreement between slices")
        self.slices.chosen.connect(lambda cells: self.session.navigate.emit("Side by side", cells))
        return self._card(
            self.slices,
            "How alike the clusters of two slices are",
            lambda: AGREEMENTS[self.slices_scale.value][1],
            self.model,
            self.slices_scale,
        )

    def _card(
        self, figure: FigureView, title: str, explain: Callable[[], str], *controls: Item
    ) -> QLayout:
        """Lay out a figure under its title, its controls, a “?” that shows `explain()`, and Save."""
        self._notes.append(note := Note(explain))
        note.toggle.setText("?")
        note.toggle.setAccessibleName("What is this?")
        head = row(
            label(title, size=1.05, wrap=False), *controls, None, note.toggle, figure.save_button()
        )
        return column(head, note, figure, grow=figure)

    def go_to(self, target: str) -> None:
        """Show the figures of a column such as `dunn`, or else the tables, at a measure if one is named."""
        in_figures = target in MEASURES or target in AGREEMENTS
        self.tabs.setCurrentIndex(int(in_figures))
        self._wanted = self.measures.get(target)
        self._scroll_to_wanted()
        if in_figures and self.model.count():
            (self.measure if target in MEASURES else self.scale).select(target)
            self._draw()

    def _scroll_to_wanted(self) -> None:
        """Bring the measure that a link asked for to the top, once its text is laid out."""
        if wanted := self._wanted:
            QTimer.singleShot(
                0, self, lambda: self._tables.verticalScrollBar().setValue(wanted.y())
            )

    def refresh(self, outline: Outline) -> None:
        """Draw the figures and ask for the tables."""
        for choice in (self.balance_slice, self.jaccard_slice):
            offer_slices_or_all(choice, outline.finished, "Mean")
        offer_models(self.model, outline)
        self.session.ask(self, query(queries.summaries), self._show_summaries)
        self.session.ask(self.measures[DUNN], query(queries.readings), self._show_readings)
        self._draw(again=True)

    def _draw(self, again: bool = False) -> None:
        """Draw each figure whose choices have changed; with `again`, all of them."""
        measure = self.measure.value
        figures = {
            self.trend: chart(charts.by_slice, measure=measure),
            self.by_size: chart(charts.by_size, measure=measure),
            self.balance: chart(charts.cluster_sizes, slice=self.balance_slice.value),
            self.jaccard: chart(
                charts.between_models, column=self.scale.value, slice=self.jaccard_slice.value
            ),
            self.slices: chart(
                charts.between_slices, model=self.model.value, column=self.slices_scale.value
            ),
        }
        for figure, wanted in figures.items():
            if again or wanted != figure.chart:
                figure.draw(wanted)
        for note in self._notes:
            note.refresh()

    def _show_summaries(
        self, answer: tuple[dict[str, Grid], list[FindingRow], str, list[str], str]
    ) -> None:
        grids, findings, basis, warnings, methods = answer
        for (title, grid), measure in zip(grids.items(), self.measures.values(), strict=True):
            measure.show_table(title, grid)
        self.findings.show_findings(findings, basis, warnings, methods)

    def _show_readings(self, readings: list[Reading]) -> None:
        for one in readings:
            self.measures[one.measure].show_reading(one)
        self._scroll_to_wanted()
        self._wanted = None
