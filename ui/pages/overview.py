"""The whole study at a glance: the figures, the three tables, and the findings."""

from collections.abc import Callable
from html import escape

from PySide6.QtWidgets import QGridLayout, QLayout, QTabWidget, QTextBrowser

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.analysis import charts, queries
from clusterlab.analyses.clusters.columns import AGREEMENTS, MEASURES, FindingRow
from clusterlab.analyses.description import query
from clusterlab.output.grids import Grid
from clusterlab.output.pictures import chart

from .. import appearance
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Choice, Item, Note, column, label, named, panel, report_button, row
from ..widgets.figure import FigureView
from ..widgets.table import Table
from .page import ResultsPage, offer_models, offer_slices_or_all

_SIZE_NOTE = (
    "Slices differ in size, and the measures move with size. A trend over time that follows this "
    "plot says little about history. “Equal text”, under Run, takes size out."
)


class OverviewPage(ResultsPage):
    """The page of the study's figures, summary tables and findings. A click in a figure opens its clusters."""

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
        self.tables = [Table(session, name, bare=True) for name in ("Dunn", "Balance", "Jaccard")]
        self._titles = [label(size=1.05) for _ in self.tables]
        self._table_note = label(faint=True)
        summaries: list[Item] = []
        for title, table in zip(self._titles, self.tables, strict=True):
            summaries += [row(title, report_button(table.clip), grow=title), table]
        self.findings = named(QTextBrowser(), "Findings, warnings and methods")
        self.findings.document().setDocumentMargin(14)
        self.tabs = QTabWidget()
        self.tabs.addTab(panel(figures, 6), "Figures")
        self.tabs.addTab(panel(column(*summaries, self._table_note), 8), "Summary tables")
        self.tabs.addTab(self.findings, "Findings and warnings")
        self.tabs.addTab(panel(self._between_slices_card(), 6), "Between slices")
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
        """Open the tab of summary tables, whatever the target."""
        self.tabs.setCurrentIndex(1)

    def refresh(self, outline: Outline) -> None:
        """Draw the figures and ask for the tables."""
        for choice in (self.balance_slice, self.jaccard_slice):
            offer_slices_or_all(choice, outline.finished, "Mean")
        offer_models(self.model, outline)
        self.session.ask(self, query(queries.summaries), self._show_summaries)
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
        for (title, grid), caption, table in zip(
            grids.items(), self._titles, self.tables, strict=True
        ):
            caption.setText(title)
            table.caption = title
            table.show_grid(grid)
            self._table_note.setText(grid.note)
        tints = {"holds": "good", "fails": "error", "cannot tell": "info"}
        rows = [
            f"<tr><td bgcolor='{appearance.tint(tints[one['verdict']])}' width='90'><b>{one['verdict']}</b></td>"
            f"<td><b>{escape(one['claim'])}</b><br>{escape(one['evidence'])}"
            f"{' To settle it: ' + escape(one['would_settle']) if one.get('would_settle') else ''}</td></tr>"
            for one in findings
        ]
        self.findings.setHtml(
            "<h3>Do the claims of Bihani and Rayz (2020) hold for this corpus?</h3>"
            + (
                f"<table cellpadding='5'>{''.join(rows)}</table>"
                if rows
                else "<p>Known when the run ends.</p>"
            )
            + (f"<p>{escape(basis)}</p>" if rows else "")
            + "<h3>Warnings</h3>"
            + ("".join(f"<p>⚠ {escape(note)}</p>" for note in warnings) or "<p>None.</p>")
            + f"<h3>Methods</h3><p>{escape(methods)}</p>"
        )
