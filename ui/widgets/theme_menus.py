"""The menus of the Themes page: one edits the picked themes, and one exchanges files."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from clusterlab.analyses.description import Answer, Query, query
from clusterlab.analyses.themes.analysis import answers, editing, marks, queries
from clusterlab.bundled import PLUTCHIK, list_path
from clusterlab.calls import call
from clusterlab.output.grids import Grid
from clusterlab.text.lists import read_seeds

from .. import dialogs
from ..session import Session
from .basics import column, menu_text
from .table import Table


class EditMenu(QMenu):
    """Renames, merges, splits and hides the picked themes. `kept` names the one to pick next."""

    kept = Signal(str)

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._picked: dict[int, str] = {}
        self.rename = self.addAction("Rename…", self._rename)
        self.merge = self.addAction("Merge the picked themes", self._merge)
        self.split = self.addAction("Split in two", self._split)
        self.hide_themes = self.addAction("Hide", self._hide)
        self.hidden = self.addMenu("Show again")
        self.addSeparator()
        self.forget = self.addAction("Remove what was taught", self._forget)
        self.offer({})
        self.offer_hidden([])

    def offer(self, picked: dict[int, str]) -> None:
        """Offer the edits that suit the themes with these numbers and labels."""
        self._picked = {number: name for number, name in picked.items() if number}
        for action in (self.rename, self.split):
            action.setEnabled(len(self._picked) == 1)
        self.merge.setEnabled(len(self._picked) > 1)
        for action in (self.hide_themes, self.forget):
            action.setEnabled(bool(self._picked))

    def offer_hidden(self, names: Sequence[str]) -> None:
        """List the hidden themes, to be shown again."""
        self.hidden.clear()
        self.hidden.setEnabled(bool(names))
        for name in names:
            self.hidden.addAction(menu_text(name), partial(self._show_again, name))

    def _rename(self) -> None:
        ((theme, old),) = self._picked.items()
        if name := dialogs.text(self, "Rename the theme", "Its name", old):
            self._session.theme_edits.change(query(editing.rename, theme, name))
            self.kept.emit(name)

    def _merge(self) -> None:
        self._session.theme_edits.change(query(editing.merge, list(self._picked)))
        self.kept.emit(next(iter(self._picked.values())))

    def _split(self) -> None:
        self._session.theme_edits.change(query(editing.split, next(iter(self._picked))))

    def _hide(self) -> None:
        for name in self._picked.values():
            self._session.theme_edits.change(query(editing.hide, name))

    def _show_again(self, name: str) -> None:
        self._session.theme_edits.change(query(editing.hide, name, False))
        self.kept.emit(name)

    def _forget(self) -> None:
        for name in self._picked.values():
            self._session.theme_edits.change(query(editing.forget, name))


class FilesMenu(QMenu):
    """Takes seeds, examples and marks from files and fields, and writes marks for other coders."""

    field_chosen = Signal(object)

    def __init__(
        self, parent: QWidget, session: Session, check: Callable[[], tuple[int, int]]
    ) -> None:
        """`check` gives the picked theme, and the number of judgments that its check is to have."""
        super().__init__(parent)
        self._session = session
        self.agreement: Table | None = None
        self.addAction(
            "Load seed words…", lambda: self._load(dialogs.existing_file(parent, "Seeds"))
        )
        self.addAction("Use Plutchik's eight emotions", partial(self._load, PLUTCHIK))
        self.fields = self.addMenu("Take examples from a field")
        self.addSeparator()
        self.export = self.addAction(
            "Export your marks of passages…",
            lambda: self._save("marks", query(answers.saved_marks)),
        )
        self.export_check = self.addAction(
            "Export the passages to judge…",
            lambda: self._save("to judge", query(answers.passages_to_judge, *check())),
        )
        self.import_marks = self.addAction("Import marks of passages…", self._import)
        self.compare = self.addAction("Compare two coders' files…", self._compare)
        self.aboutToShow.connect(self.list_fields)

    def list_fields(self) -> None:
        """List the documents' fields, with a tick at that which gives examples."""
        session = self._session
        self.fields.clear()
        for name in (None, *(session.outline.fields if session.outline else ())):
            text = menu_text(name or "From none")
            action = self.fields.addAction(text, partial(self.field_chosen.emit, name))
            action.setCheckable(True)
            action.setChecked(name == session.settings.theme_examples)

    def _load(self, given: str) -> None:
        def arrived(seeds: dict[str, str]) -> None:
            session.corrections.correct(theme_seeds={**session.choices.theme_seeds, **seeds})

        session = self._session
        if given:
            reading = call(read_seeds, list_path(given), session.settings.language)
            session.viewer.ask(given, reading, arrived, session.failed.emit)

    def _save(self, name: str, asked: Query[Answer]) -> None:
        if path := dialogs.new_file(self, "Export", name, "csv"):
            self._session.theme_edits.then(partial(self._session.save_answer, asked, path))

    def _import(self) -> None:
        if path := dialogs.existing_file(self, "Import marks"):
            self._session.theme_edits.change(query(marks.imported, path))

    def _compare(self) -> None:
        first = dialogs.existing_file(self, "The first coder's marks")
        if second := first and dialogs.existing_file(self, "The second coder's marks"):
            self._session.ask(self, query(queries.agreement, first, second), self._show_agreement)

    def _show_agreement(self, grid: Grid) -> None:
        dialog = QDialog(self.parentWidget())
        dialog.setWindowTitle("The agreement of two coders")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.agreement = Table(self._session, "agreement of two coders")
        self.agreement.show_grid(grid)
        dialog.setLayout(layout := column(self.agreement))
        layout.setContentsMargins(10, 10, 10, 10)
        dialog.resize(760, 320)
        dialog.show()
