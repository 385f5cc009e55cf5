"""What the three measures say of a project's results, with the ways to their tables."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from clusterlab.analyses.clusters.analysis import queries
from clusterlab.analyses.clusters.replies import BALANCE, DUNN, JACCARD, METRIC_TABLES, Reading
from clusterlab.analyses.description import query

from ..exporting import export
from ..session import Session
from .basics import button, column, label, row, tip


def export_buttons(parent: QWidget, session: Session) -> tuple[QPushButton, QPushButton]:
    """The buttons that export the tables of the three measures, and all tables, as CSV files."""

    three = button(
        "Export 3 tables…",
        lambda: export(parent, session, "csv", METRIC_TABLES),
        "Save the Dunn, balance and Jaccard tables as CSV files, with a fourth file that has "
        "the chance level of each Jaccard.",
    )
    every = button(
        "Export all tables…",
        lambda: export(parent, session, "csv"),
        "Save every table as a CSV file, with a key to the columns.",
    )
    return three, every


class Readings(QWidget):
    """A sentence on each of the three measures, with a link to the rest on the Measures page."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, lines = session, QGridLayout()
        self.sentences = {measure: label() for measure in (DUNN, BALANCE, JACCARD)}
        for number, (measure, sentence) in enumerate(self.sentences.items()):
            sentence.setTextFormat(Qt.TextFormat.RichText)
            sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
            sentence.linkActivated.connect(lambda link: session.navigate.emit("Measures", link))
            lines.addWidget(
                label(measure, size=1, wrap=False), number, 0, Qt.AlignmentFlag.AlignTop
            )
            lines.addWidget(sentence, number, 1)
        lines.setColumnStretch(1, 1)
        lines.setVerticalSpacing(3)
        self.export_button, self.export_all_button = export_buttons(self, session)
        buttons = column(self.export_button, self.export_all_button, None)
        self.setLayout(row(lines, buttons, grow=lines))
        session.results_replaced.connect(lambda: self._say("Working…"))
        self._say("Working…")

    def ask(self) -> None:
        """Request the sentences for the results on show."""
        self._session.ask(self, query(queries.readings), self._show, self._say)

    def _say(self, message: str) -> None:
        for sentence in self.sentences.values():
            sentence.setText(escape(message))
            sentence.setToolTip("")

    def _show(self, readings: list[Reading]) -> None:
        colour = self.palette().link().color().name()
        for measure, sentence, more in readings:
            self.sentences[measure].setText(
                f"{escape(sentence)} <a href='{measure}' style='color:{colour}'>More</a>"
            )
            self.sentences[measure].setToolTip(tip(more))
