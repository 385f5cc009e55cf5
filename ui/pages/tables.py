"""Every table, and every kind of export."""

from functools import partial

from PySide6.QtWidgets import QMenu

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.replies import METRIC_TABLES
from clusterlab.analyses.description import query
from clusterlab.analyses.usage import analysis as usage
from clusterlab.calls import call

from .. import dialogs
from ..exporting import EXPORTS, export
from ..helper import opened, saving, storage
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Choice, button, column, label, menu_button, row, text_field, tip
from ..widgets.table import Table
from .page import ResultsPage, ViewState, offer_slices_or_all

_BY_DOCUMENT = "document_counts"


class TablesPage(ResultsPage):
    """The page that shows any table of `results/`, exports the project and clears its store."""

    title, shortcut = "Tables", "Ctrl+T"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.name = Choice[str]("Table", self.invalidate)
        self.slice = Choice[str | None]("Slice", self.invalidate)
        self.name.setMaximumWidth(460)
        self.count = text_field("Words to count", "Words to count: peace; arms race")
        self.count.setToolTip(tip("Each query gets a column of hits. Put ; between them."))
        self.count.setMinimumWidth(230)
        self.count.editingFinished.connect(self._count_if_changed)
        self._counted: list[str] = []
        whole = button("Save whole table…", self._save_whole_table, "All slices and all rows.")
        self.table = Table(session, "table", self.name, self.slice, self.count, whole)
        self.buttons = {
            key: button(text, partial(export, self, session, key))
            for key, text in (("csv", "All tables as CSV…"), ("xlsx", "All tables for Excel…"))
        }
        self.metrics_button = button(
            "The three metric tables…",
            partial(export, self, session, "csv", METRIC_TABLES),
            "The Dunn index, cluster balance and Jaccard overlap of each model, as CSV files.",
        )
        self.others = QMenu(self)
        for key in (key for key in EXPORTS if key not in self.buttons):
            self.others.addAction(f"{EXPORTS[key]}…", partial(export, self, session, key))
        self.store = label(faint=True)
        self.clear_button = button(
            "Free disk space",
            self._clear_unused_store,
            "Deletes stored work that the present results do not use.",
        )
        others = menu_button("Report, figures, vectors", self.others)
        exporting = row(self.metrics_button, *self.buttons.values(), others, None)
        storing = row(self.store, self.clear_button, grow=self.store)
        titles = label("Export", size=1.1), label("Look at one table", size=1.1)
        self.set_body(column(titles[0], exporting, titles[1], self.table, storing, grow=self.table))
        session.names_changed.connect(self.invalidate)
        session.opened.connect(self.count.clear)

    def view_state(self) -> ViewState:
        """What the page's lists show, with the words to count."""
        return super().view_state() | {"count": self.count.text()}

    def restore_view_state(self, state: ViewState) -> None:
        """Restore the words to count with the page's lists."""
        self.count.setText(state.get("count", ""))
        super().restore_view_state(state)

    def is_ready(self, outline: Outline) -> bool:
        """Whether any analysis has tables to show."""
        return outline.exportable

    def go_to(self, target: str) -> None:
        """Show the table with this name."""
        self.name.select(target)
        self.invalidate()

    def refresh(self, outline: Outline) -> None:
        """Request the chosen table, and the size of the project's store."""
        offered = [(f"{title} ({name})", name) for name, (title, _) in outline.tables.items()]
        if outline.tagged:
            offered.insert(0, ("Each document's fields, themes and word counts", _BY_DOCUMENT))
        self.name.offer(offered, METRIC_TABLES[0])
        self.metrics_button.setVisible(METRIC_TABLES[0] in outline.tables)
        offer_slices_or_all(self.slice, outline.tagged, "All slices")
        by_document = self.name.value == _BY_DOCUMENT
        sliced = by_document or outline.tables[self.name.value][1]
        self.slice.setEnabled(sliced)
        self.count.setVisible(by_document)
        self.table.show_error("Loading…")
        only, self._counted = self.slice.value if sliced else None, self._typed_queries()
        self.table.caption = "Each document's length in words, themes and hits" * by_document
        if by_document:
            self.table.ask(
                query(usage.documents.document_grid, self._counted, [only] if only else [])
            )
        else:
            self.table.ask(query(opened.table, self.name.value, slice=only))
        size = call(storage.store_note, self.session.project)
        self.session.viewer.ask(self.store, size, self.store.setText, self.session.failed.emit)

    def _typed_queries(self) -> list[str]:
        return [part.strip() for part in self.count.text().split(";") if part.strip()]

    def _count_if_changed(self) -> None:
        if self._typed_queries() != self._counted:
            self.invalidate()

    def _clear_unused_store(self) -> None:
        project, failed = self.session.project, self.session.failed.emit
        self.session.release_files()
        self.session.writer.ask(
            self.store, call(storage.clear_store, project), self.store.setText, failed
        )

    def _save_whole_table(self) -> None:
        path = dialogs.new_file(self, "Save table", self.name.value, "csv")
        if path and self.name.value == _BY_DOCUMENT:
            asked = query(usage.answers.document_counts, self._typed_queries())
            self.session.save_answer(asked, path)
        elif path:
            self.session.write(call(saving.save_table, self.session.project, self.name.value, path))
