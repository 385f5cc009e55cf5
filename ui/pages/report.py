"""The user's items in the report: their order, their texts, and whether they are up to date."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import msgspec
from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QHideEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import query
from clusterlab.errors import ClusterLabError, counted
from clusterlab.output.pictures import Chart, FigureOptions
from clusterlab.output.table_choice import TableChoice, TableDesign
from clusterlab.project.clippings import Clipping, MadeItem, ReportItem
from clusterlab.project.folder import ProjectFolder

from .. import appearance
from ..exporting import export
from ..helper import report_items
from ..runner import Runner
from ..service import Saving
from ..session import Session
from ..widgets.basics import (
    Action,
    Banner,
    Changing,
    button,
    column,
    label,
    named,
    on_key,
    row,
    split,
    text_field,
)
from ..widgets.figure_dialog import FigureDialog
from ..widgets.item_editor import ItemEditor
from ..widgets.table_dialog import TableDialog
from .page import ResultsPage

_EMPTY = (
    "Nothing has been added yet. “+ Report”, beside any figure, table or quotation, puts it here. "
    "The report opens with these items, and goes on with the methods and the checks."
)
_MARKS = {
    "outdated": "Out of date",
    "orphaned": "Out of date, and cannot be refreshed",
    "old caption": "Check its caption",
    "unchecked": "Not checked",
}


def _key(item: Clipping) -> bytes:
    """What the result of an item's check depends on, besides the project's results."""
    return msgspec.json.encode(item.recipe)


class ReportPage(ResultsPage):
    """The page on which the report's items are arranged, annotated and refreshed."""

    title = "Report"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._clippings: list[Clipping] = []
        self._checked: dict[bytes, ReportItem] = {}
        self._saved_title = ""
        self.report_title = text_field("Title of the report", "The title of your report")
        self.report_title.editingFinished.connect(self._commit)
        self.word_button = button("Save as Word…", partial(self._export, "docx"))
        self.html_button = button("Save as HTML…", partial(self._export, "html"))
        self.summary, self.empty = Banner(), label(_EMPTY, faint=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)

        self.items = named(QListWidget(), "Items of the report")
        self.items.setWordWrap(True)
        self.items.setSpacing(2)
        self.items.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.items.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.items.model().rowsMoved.connect(self._dragged, Qt.ConnectionType.QueuedConnection)
        self.items.currentRowChanged.connect(self._picked)
        self.up_button = button("Up", partial(self._step, -1), "Move it up: Ctrl+Up, or drag it.")
        self.down_button = button("Down", partial(self._step, 1), "Move it down: Ctrl+Down.")
        self.remove_button = button("Remove", self._remove, "Take it out of the report: Delete.")
        moving = self.up_button, self.down_button, self.remove_button
        for key, one in zip(("Ctrl+Up", "Ctrl+Down", "Delete"), moving, strict=True):
            on_key(self.items, key, one.click)
        self.design_button = button("", self._redesign)
        self.editor = ItemEditor(self._save_texts, self.design_button)
        on_key(self.items, "F2", self.editor.title.setFocus)
        self._at = -1
        """The place of the item that the editor shows."""

        self._body = split((column(self.items, row(*moving)), 1), (self.editor, 3))
        saving = self.word_button, self.html_button
        top = row("Title of the report", self.report_title, *saving, grow=self.report_title)
        layout = column(top, self.summary, self.empty, self._body, grow=self._body)
        layout.setStretchFactor(self.empty, 1)
        self.set_body(layout)
        session.report_changed.connect(self.invalidate)
        session.closing.connect(self._leave_project)
        changes = session.results_changed, session.refitted, session.settings_changed
        for signal in (*changes, session.names_changed):
            signal.connect(self._check_again)

    def is_ready(self, outline: Outline) -> bool:
        """Whether any analysis has results to put in a report."""
        return outline.exportable

    def refresh(self, outline: Outline) -> None:
        """List the items, and have those checked that have not been since the results changed."""
        self._commit()
        try:
            saved = ProjectFolder(self.session.project).corrections()
        except ClusterLabError as error:
            self.summary.say(error.note, "error")
            return
        self._clippings, self._saved_title = list(saved.clippings), saved.report_title
        if self.report_title.text().strip() != saved.report_title:
            self.report_title.setText(saved.report_title)
        self._list()
        if due := [one for one in self._clippings if _key(one) not in self._checked]:
            session, check = self.session, query(report_items.check_all, due)
            failed = partial(self.summary.say, kind="error")
            session.ask(self, check, partial(self._show_checks, due), failed, session.reporter)

    def hideEvent(self, event: QHideEvent) -> None:
        """Save what has been typed."""
        self._commit()

    def _commit(self) -> None:
        self.editor.commit()
        if (typed := self.report_title.text().strip()) != self._saved_title:
            self._saved_title = typed
            self.session.corrections.name_report(typed)

    def _leave_project(self) -> None:
        self._commit()
        self.editor.item, self._at = None, -1

    def _check_again(self) -> None:
        self._checked.clear()
        self.session.reporter.drop(self)
        self.invalidate()

    def _show_checks(self, items: list[Clipping], checks: list[ReportItem]) -> None:
        # By the saved items, since a quotation that is cited anew comes back with another recipe.
        self._checked |= dict(zip(map(_key, items), checks, strict=True))
        self._list()

    def _state(self, item: Clipping) -> ReportItem | None:
        """What the last check says of an item as the user has since edited it. None until it is in."""
        if not (found := self._checked.get(_key(item))):
            return None
        if found.state not in ("current", "old caption"):
            return ReportItem(item, found.state, found.reason)
        if item.kind == "quotation":
            item = item.refreshed(found.clipping.with_caption(found.clipping.standard_caption))
        return ReportItem.matching(item)

    def _list(self) -> None:
        """Fill the list, the banner above it and the editor."""
        states, numbers = list(map(self._state, self._clippings)), Counter[str]()
        scrolled = self.items.verticalScrollBar().value()
        self._at = min(max(self._at, 0), len(states) - 1)
        with QSignalBlocker(self.items):
            self.items.clear()
            for one, state in zip(self._clippings, states, strict=True):
                numbers[one.kind] += 1
                number = "" if one.kind == "paragraph" else f" {numbers[one.kind]}"
                name = one.title or one.quotation or one.caption
                name = name if len(name) < 90 else f"{name[:88]}…"
                mark = _MARKS.get(state.state, "") if state else "Checking…"
                text = f"{one.kind.capitalize()}{number}: {name}\n{mark}".strip()
                entry = QListWidgetItem(text, self.items)
                if state and state.out_of_date:
                    entry.setBackground(QColor(appearance.tint("warning")))
            self.items.setCurrentRow(self._at)
        self.items.verticalScrollBar().setValue(scrolled)
        self.empty.setVisible(not states)
        self._body.setVisible(bool(states))
        stale = [one for one in states if one and one.out_of_date]
        outdated = [one.clipping for one in stale if one.state == "outdated"]
        verb = "is" if len(stale) == 1 else "are"
        text = (
            f"{counted(len(stale), 'item')} {verb} out of date, and will be marked in the report."
        )
        action = Changing("Refresh all", partial(self._refresh, outdated))
        self.summary.say(text if stale else "", "warning", action if outdated else None)
        self._show_item()

    def _picked(self, at: int) -> None:
        self.editor.commit()
        self._at = at
        self._list()

    def _show_item(self) -> None:
        if self._at < 0:
            self.editor.item = None
            return
        item = self._clippings[self._at]
        found = self._state(item) or ReportItem(item)
        self.editor.show_item(found.clipping, ProjectFolder(self.session.project).clippings)
        remedies: dict[str, Action] = {
            "outdated": Changing("Refresh", partial(self._refresh, [item])),
            "old caption": Changing("It still fits", self._accept_caption),
        }
        kind = "warning" if found.out_of_date else "info"
        self.editor.state.say(found.reason, kind, remedies.get(found.state))
        self.up_button.setEnabled(self._at > 0)
        self.down_button.setEnabled(self._at < len(self._clippings) - 1)
        self.design_button.setText("Change the look…" if item.picture else "Rows and columns…")
        self.design_button.setVisible(item.kind in ("figure", "table"))
        self.design_button.setEnabled(found.state not in ("orphaned", "unchecked"))

    def _replace(self, old: Clipping, new: Sequence[Clipping], step: int = 0) -> None:
        """Put `new` in the place of the editor's item, or `step` places from there."""
        at = self._at

        def change(items: list[Clipping]) -> list[Clipping]:
            # Another window may have moved it, or taken it out.
            places = [n for n, one in enumerate(items) if one == old]
            place = min(places, key=lambda n: abs(n - at), default=len(items))
            del items[place : place + 1]
            items[max(0, place + step) : max(0, place + step)] = new
            return items

        self._at += step
        self.session.corrections.edit_report(change)

    def _save_texts(self, typed: Clipping) -> None:
        old, self._clippings[self._at] = self._clippings[self._at], typed
        self._replace(old, [typed])

    def _accept_caption(self) -> None:
        self._commit()
        item = self._clippings[self._at]
        self._replace(item, [item.with_caption(item.caption)])

    def _step(self, step: int) -> None:
        self._commit()
        item = self._clippings[self._at]
        self._replace(item, [item], step)

    def _dragged(self, _: QModelIndex, start: int, _end: int, _to: QModelIndex, gap: int) -> None:
        self._at = start
        self._step(gap - (gap > start) - start)

    def _remove(self) -> None:
        self._commit()
        self._replace(self._clippings[self._at], [])
        self.session.status_message.emit("Removed from the report. Undo brings it back.")

    def _refresh(
        self, items: Sequence[Clipping], change: FigureOptions | TableChoice | None = None
    ) -> None:
        """Have items made again from the present results, perhaps with another look or rows."""
        session = self.session

        def arrived(made: list[MadeItem]) -> None:
            self._commit()
            if session.corrections.refresh_items(list(zip(items, made, strict=True))):
                session.status_message.emit(f"Made {counted(len(made), 'item')} again.")

        session.status_message.emit("Refreshing…")
        making = query(report_items.refreshed, items, change)
        session.ask(Saving(), making, arrived, by=session.reporter)

    def _redesign(self) -> None:
        item = self._clippings[self._at]

        def arrived(design: tuple[Chart, FigureOptions] | TableDesign) -> None:
            changed = partial(self._refresh, [item])
            if isinstance(design, TableDesign):
                TableDialog(self, design, changed).open()
            else:
                dialog = FigureDialog(self.session, *design, changed, self)
                dialog.report_button.setText("Change it in the report")
                dialog.open()

        self.session.ask(self.design_button, query(report_items.design, item), arrived)

    def _export(self, format: str) -> None:
        self._commit()
        export(self, self.session, format)
