"""Every hit of a search, with the reader beside it. Lines are fetched as they scroll into view."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from clusterlab.analyses.description import query
from clusterlab.analyses.usage import analysis as usage
from clusterlab.analyses.usage.columns import HITS
from clusterlab.analyses.usage.replies import ORDERS, PAGE, Hit, Hits, Search
from clusterlab.errors import counted
from clusterlab.output.grids import guarded

from .. import dialogs
from ..session import Session
from .basics import Choice, button, column, label, row, split, text_field, tip
from .reader import Reader
from .table import CopyingView, ElideLeft, Index, copy_rows

_COLUMNS = ("year", "left", "match", "right", "document")
_TOP, _ROLE, _ALIGN = QModelIndex(), Qt.ItemDataRole, Qt.AlignmentFlag
_KEPT_PAGES, _MOST_COPIED = 20, 5_000
_ALL_FORMS = [("All forms", "")]
_REACHES = [("in the sentence", 0), ("within 5 words", 5), ("next to it", 1)]


def _cell(hit: Hit, column: str) -> object:
    return hit.short_name if column == "document" else getattr(hit, column)


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget, fetch: Callable[[int], None]) -> None:
        super().__init__(parent)
        self.total, self._fetch_page = 0, fetch
        self._pages: dict[int, list[Hit]] = {}
        self._asked: int | None = None

    def restart(self, hits: Hits) -> None:
        self.beginResetModel()
        self.total, self._pages, self._asked = hits.total, {0: hits.lines}, None
        self.endResetModel()

    def add(self, page: int, hits: Hits) -> None:
        self._pages = dict(list(self._pages.items())[-_KEPT_PAGES:]) | {page: hits.lines}
        self._asked = None
        self.dataChanged.emit(self.index(0, 0), self.index(self.total - 1, len(_COLUMNS) - 1))

    def hit(self, row: int) -> Hit | None:
        """The hit on a row, or None while its page of hits is being fetched."""
        page, place = divmod(row, PAGE)
        if page not in self._pages and self._asked is None:
            self._asked = page
            self._fetch_page(page)
        return self._pages[page][place] if page in self._pages else None

    def rowCount(self, parent: Index = _TOP) -> int:
        return self.total

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(_COLUMNS)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> object:
        name = _COLUMNS[index.column()]
        if role == _ROLE.DisplayRole and (hit := self.hit(index.row())):
            return str(_cell(hit, name) or "")
        if role == _ROLE.TextAlignmentRole and name in ("left", "match"):
            return (
                _ALIGN.AlignRight if name == "left" else _ALIGN.AlignHCenter
            ) | _ALIGN.AlignVCenter
        if role == _ROLE.FontRole and name == "match":
            (font := QFont()).setBold(True)
            return font
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        across = orientation == Qt.Orientation.Horizontal
        declared = HITS.columns[_COLUMNS[section]] if across else None
        if declared and role == _ROLE.ToolTipRole:
            return tip(declared.meaning)
        return declared.heading if declared and role == _ROLE.DisplayRole else None


class Lines(QWidget):
    """A concordance of a search, with a reader beside it. Its count, filter, order and saving cover every hit."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._empty, self._about = session, "", ""
        self._given: Search | None = None
        self.model, self.view = (
            _Model(self, self._fetch_page),
            CopyingView(self._copy_selected_lines, "Sentences"),
        )
        self.view.setModel(self.model)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setItemDelegateForColumn(1, ElideLeft(self))
        for place in (1, 3):
            self.view.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        self.view.selectionModel().currentRowChanged.connect(self._open_in_reader)
        self.view.clicked.connect(self._open_in_reader)

        self.note = label()
        self.near = text_field("A word nearby", "Only with the word…", 160)
        self.near.editingFinished.connect(self._request_hits)
        self.reach = Choice("How near", self._request_hits, _REACHES)
        self.reach.hide()
        self.near.textChanged.connect(lambda text: self.reach.setVisible(bool(text.strip())))
        self.order = Choice(
            "Order", self._request_hits, [(text, key) for key, text in ORDERS.items()]
        )
        self.form, self.forms = Choice("Form", self._request_hits, _ALL_FORMS), label(faint=True)
        self.form.hide()
        self.forms.hide()
        self.save_button = button(
            "Save CSV…",
            self._save_all_lines,
            "Save every one of these lines, with the fields of its document.",
        )
        self.reader = Reader(session)
        self.reader.toggled.connect(self._make_room)
        top = row(self.note, self.near, self.reach, self.order, self.save_button, grow=self.note)
        body = split((self.view, 3), (self.reader, 2))
        self.setLayout(column(top, row(self.form, self.forms, grow=self.forms), body, grow=body))
        self._shown: Search | None = None
        session.results_replaced.connect(lambda: self.clear(""))

    def show_search(self, search: Search, about: str = "", empty: str = "") -> None:
        """Show a search's hits. `about` says what they are, and `empty` why there may be none."""
        self._given = None
        self.form.offer(_ALL_FORMS)
        self._given, self._shown = search, None
        self._about = about or f"“{search.query}”"
        self._empty = empty or f"{self._about} has no hits here."
        self.near.setText(search.near)
        self.reach.select(0)
        self._request_hits()

    def look_up(
        self, word: str, within: Sequence[str] = (), beside: str = "", about: str = ""
    ) -> None:
        """Show the hits that the tables count for a word, `within` a selection and near the query `beside`."""
        own = self._session.query_for(word)
        never = f"“{own}” and “{beside}” share no sentence: they are only used in similar contexts."
        self.show_search(
            Search(own, tuple(within), beside, exact=True, word=word),
            about,
            empty=never if beside else "",
        )

    def clear(self, message: str) -> None:
        """Forget the search, and show a message in place of its lines."""
        self._given = None
        self._show_message(message)

    def _show_message(self, message: str) -> None:
        self._shown = None
        self._session.viewer.drop(self)
        self.model.restart(Hits([], 0, 0))
        self.note.setText(message)
        self.form.hide()
        self.forms.hide()
        self.save_button.setEnabled(False)
        self.reader.close_document()

    def _request_hits(self) -> None:
        if not self._given:
            return
        near = self.near.text().strip()
        search = replace(
            self._given,
            near=near,
            reach=self.reach.value,
            order=self.order.value,
            form=self.form.value,
        )
        if search == self._shown:
            return
        self._show_message("Looking…")
        self._shown, added = search, near != self._given.near

        def arrived(hits: Hits) -> None:
            self.model.restart(hits)
            counts = f"{counted(hits.total, 'line')} in {counted(hits.documents, 'document')}"
            about = f"{self._about} with “{near}”" if near else self._about
            about += f" as “{search.form}”" if search.form else ""
            empty = (
                f"{about} has no hits here."
                if added or search.reach or search.form
                else self._empty
            )
            self.note.setText(f"{about}: {counts}." if hits.total else empty)
            self.save_button.setEnabled(bool(hits.total))
            self._show_forms(hits, search.form)
            width = self.view.fontMetrics().horizontalAdvance
            for place, most in ((0, 60), (2, 320), (4, 190)):
                texts = [
                    _COLUMNS[place],
                    *(str(getattr(one, _COLUMNS[place])) for one in hits.lines),
                ]
                self.view.setColumnWidth(place, min(most, int(1.2 * max(map(width, texts))) + 12))

        self._session.ask(self, query(usage.search.hits, search), arrived, self._show_message)

    def _show_forms(self, hits: Hits, chosen: str) -> None:
        offered = {one.form: one.hits for one in hits.forms}
        if chosen:
            offered.setdefault(chosen, hits.total)
        self.form.offer([*_ALL_FORMS, *((f"{one} ({n:,})", one) for one, n in offered.items())])
        self.form.setVisible(len(offered) > 1 or bool(chosen))
        self.forms.setText(hits.note)
        self.forms.setVisible(bool(hits.note))

    def _fetch_page(self, page: int) -> None:
        if self._shown:
            asked = query(usage.search.hits, self._shown, page * PAGE)
            self._session.ask(
                self, asked, lambda hits: self.model.add(page, hits), self._show_message
            )

    def _make_room(self, reading: bool) -> None:
        """Hide the document column while the reader is open, since that names the document."""
        self.view.setColumnHidden(_COLUMNS.index("document"), reading)

    def _open_in_reader(self, index: QModelIndex) -> None:
        if self._shown and index.isValid() and (hit := self.model.hit(index.row())):
            self.reader.open_at(hit.place, self._shown)

    def _copy_selected_lines(self) -> None:
        parts = self.view.selectionModel().selection().toList()
        if not (self._shown and parts):
            return
        first, last = min(part.top() for part in parts), max(part.bottom() for part in parts)
        if last - first >= _MOST_COPIED:
            self._session.status_message.emit(
                f"For more than {_MOST_COPIED:,} lines, use Save CSV."
            )
            return
        wanted = sorted({n - first for part in parts for n in range(part.top(), part.bottom() + 1)})

        def arrived(hits: Hits) -> None:
            copy_rows([guarded(_cell(hits.lines[n], c)) for c in _COLUMNS] for n in wanted)

        asked = query(usage.search.hits, self._shown, first, last - first + 1)
        self._session.ask(self.view, asked, arrived)

    def _save_all_lines(self) -> None:
        if self._shown and (path := dialogs.new_file(self, "Save the lines", "lines", "csv")):
            self._session.save_answer(query(usage.answers.hits, self._shown), path)
