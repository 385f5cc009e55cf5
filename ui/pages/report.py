"""What the user has added to the report."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from clusterlab.actions.replies import Outline
from clusterlab.project.clippings import Clipping
from clusterlab.project.folder import ProjectFolder

from ..exporting import export
from ..runner import Runner
from ..session import Session
from ..widgets.basics import button, column, label, named, row
from .page import ResultsPage


class ReportPage(ResultsPage):
    """What the user has added to the report, which opens with it."""

    title, group, entry_title = "Report", "Share", "Export"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._clippings: Sequence[Clipping] = ()
        self.items = named(QListWidget(), "Added to the report")
        self.items.setWordWrap(True)
        self.items.setIconSize(QSize(200, 130))
        self.items.setSpacing(4)
        self.remove_button = button("Remove", self._remove_selected_clipping)
        self.write_button = button("Write the report…", partial(export, self, session, "html"))
        about = label(
            "The report is one HTML file. It opens with what you have added by “+ Report”, as it was "
            "then, and goes on with the themes, the clusters, the checks and the methods."
        )
        self.set_body(
            column(row(about, self.remove_button, self.write_button, grow=about), self.items)
        )
        session.names_changed.connect(self.invalidate)

    def is_ready(self, outline: Outline) -> bool:
        """Whether any analysis has results to put in a report."""
        return outline.exportable

    def refresh(self, outline: Outline) -> None:
        """List the figures, tables and quotations that were added to the report."""
        folder = ProjectFolder(self.session.project)
        self._clippings = folder.corrections().clippings
        self.items.clear()
        for one in self._clippings:
            text = f"“{one.quotation}” ({one.caption})" if one.quotation else one.caption
            icon = QIcon(str(folder.clippings / Path(one.picture).name)) if one.picture else QIcon()
            self.items.addItem(QListWidgetItem(icon, f"Table: {text}" if one.table else text))

    def _remove_selected_clipping(self) -> None:
        if self.items.currentRow() >= 0:
            self.session.corrections.unclip(self._clippings[self.items.currentRow()])
