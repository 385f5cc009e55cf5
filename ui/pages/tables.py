"""Every table, and every kind of export."""

from functools import partial

from PySide6.QtWidgets import QWidget

from clusterlab.actions.replies import Outline
from clusterlab.project.schema import TABLES

from .. import dialogs
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Choice, button, column, label, row
from ..widgets.table import Table
from .page import ResultsPage, offer_slices

EXPORTS = {
    "csv": "CSV files",
    "xlsx": "Excel workbook",
    "html": "HTML report",
    "vectors": "Vectors",
    "png": "PNG figures",
    "svg": "SVG figures",
    "pdf": "PDF figures",
}


def export(parent: QWidget, session: Session, format: str) -> None:
    """Ask for a folder, and export into it as `clusterlab export` does."""
    if folder := dialogs.folder(parent, f"Export {EXPORTS[format]} to"):
        session.write("opened:export", session.project, folder, format)


class TablesPage(ResultsPage):
    """The same tables as in `results/`."""

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.name, self.slice = Choice("Table", self.invalidate), Choice("Slice", self.invalidate)
        self.name.setMaximumWidth(460)
        whole = button("Save whole table…", self._save, "All slices and all rows.")
        self.table = Table(session, "table", self.name, self.slice, whole)
        self.buttons = {
            key: button(f"{text}…", partial(export, self, session, key))
            for key, text in EXPORTS.items()
        }
        self.store = label(faint=True)
        self.clear_button = button(
            "Clear what is unused", self._clear, "The present results stay whole."
        )
        exporting = row("Export everything:", *self.buttons.values(), None)
        storing = row(self.store, self.clear_button, grow=self.store)
        self.set_body(column(exporting, self.table, storing, grow=self.table))
        session.names_changed.connect(self.invalidate)

    def is_ready(self, outline: Outline) -> bool:
        """Any analysis has tables."""
        return bool(outline.finished or outline.analyses)

    def refresh(self, outline: Outline) -> None:
        """Ask for the chosen table."""
        self.name.offer(
            [(f"{TABLES[name].title} ({name})", name) for name in outline.tables], "metrics"
        )
        offer_slices(self.slice, outline.tagged, "All slices")
        sliced = "slice" in TABLES[self.name.value].columns
        self.slice.setEnabled(sliced)
        self.table.show_error("Loading…")
        self.session.ask(
            self,
            "opened:table",
            self.name.value,
            slice=self.slice.value if sliced else None,
            done=self.table.show_grid,
            failed=self.table.show_error,
        )
        self.session.ask(self.store, "opened:store_size", done=self.store.setText)

    def _clear(self) -> None:
        project, failed = self.session.project, self.session.failed.emit
        self.session.writer.ask(
            self.store, "opened:clear_store", project, done=self.store.setText, failed=failed
        )

    def _save(self) -> None:
        if path := dialogs.new_file(self, "Save table", self.name.value, "csv"):
            self.session.write("opened:save_table", self.session.project, self.name.value, path)
