"""Every table, and every kind of export."""

from functools import partial

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import query
from clusterlab.calls import call

from .. import dialogs
from ..exporting import EXPORTS, export
from ..helper import opened, saving, storage
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Choice, button, column, label, row
from ..widgets.table import Table
from .page import ResultsPage, offer_slices_or_all


class TablesPage(ResultsPage):
    """The page that shows any table of `results/`, exports the project and clears its store."""

    title, group, shortcut, entry_title = "Tables", "Share", "Ctrl+T", "Export"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.name = Choice[str]("Table", self.invalidate)
        self.slice = Choice[str | None]("Slice", self.invalidate)
        self.name.setMaximumWidth(460)
        whole = button("Save whole table…", self._save_whole_table, "All slices and all rows.")
        self.table = Table(session, "table", self.name, self.slice, whole)
        self.buttons = {
            key: button(f"{text}…", partial(export, self, session, key))
            for key, text in EXPORTS.items()
        }
        self.store = label(faint=True)
        self.clear_button = button(
            "Clear what is unused", self._clear_unused_store, "The present results stay whole."
        )
        exporting = row("Export everything:", *self.buttons.values(), None)
        storing = row(self.store, self.clear_button, grow=self.store)
        self.set_body(column(exporting, self.table, storing, grow=self.table))
        session.names_changed.connect(self.invalidate)

    def is_ready(self, outline: Outline) -> bool:
        """Whether any analysis has tables to show."""
        return outline.exportable

    def go_to(self, target: str) -> None:
        """Show the table with this name."""
        self.name.select(target)
        self.invalidate()

    def refresh(self, outline: Outline) -> None:
        """Request the chosen table, and the size of the project's store."""
        self.name.offer(
            [(f"{title} ({name})", name) for name, (title, _) in outline.tables.items()], "metrics"
        )
        offer_slices_or_all(self.slice, outline.tagged, "All slices")
        _, sliced = outline.tables[self.name.value]
        self.slice.setEnabled(sliced)
        self.table.show_error("Loading…")
        self.table.ask(
            query(opened.table, self.name.value, slice=self.slice.value if sliced else None)
        )
        size = call(storage.store_note, self.session.project)
        self.session.viewer.ask(self.store, size, self.store.setText, self.session.failed.emit)

    def _clear_unused_store(self) -> None:
        project, failed = self.session.project, self.session.failed.emit
        self.session.release_files()
        self.session.writer.ask(
            self.store, call(storage.clear_store, project), self.store.setText, failed
        )

    def _save_whole_table(self) -> None:
        if path := dialogs.new_file(self, "Save table", self.name.value, "csv"):
            self.session.write(call(saving.save_table, self.session.project, self.name.value, path))
