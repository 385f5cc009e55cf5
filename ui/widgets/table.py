"""A table that sorts, searches, copies and saves."""

import csv
import heapq
import io
from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
    SignalInstance,
)
from PySide6.QtGui import QColor, QFont, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from clusterlab.analyses.description import Query, query
from clusterlab.calls import call
from clusterlab.errors import counted
from clusterlab.output.grids import Grid, guarded, shown
from clusterlab.output.table_choice import (
    MOST_PRINTED,
    TableChoice,
    printed_table,
    row_names,
    usual_columns,
)
from clusterlab.project.clippings import Clipping, MadeItem
from clusterlab.rows import Row
from clusterlab.statistics.health import codes, explained
from clusterlab.text.as_written import AsWritten

from .. import dialogs
from ..helper import report_items, saving
from ..report_items import add_item
from ..session import Session
from .basics import Item, button, column, label, report_button, row, text_field, tip

Index = QModelIndex | QPersistentModelIndex

_TOP = QModelIndex()
_ROLE = Qt.ItemDataRole
_DISPLAY, _EDIT, _TIP, _ALIGN, _FONT, _SWATCH = (
    int(role)
    for role in (
        *(_ROLE.DisplayRole, _ROLE.EditRole, _ROLE.ToolTipRole),
        *(_ROLE.TextAlignmentRole, _ROLE.FontRole, _ROLE.DecorationRole),
    )
)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_WIDEST = {
    "document": 280,
    "name": 140,
    "slice": 170,
    "event": 240,
    "context_a": 330,
    "context_b": 330,
}
_GAP = "\N{EN SPACE}\N{EN SPACE}\N{WORD JOINER}"
"""What keeps a number and its heading from the next column. Qt would drop spaces at the very end."""
_LONGEST_LINE = 12
_CENTRED = ("theme", "cluster", "year")
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable


class GridModel(QAbstractTableModel):
    """Qt's model of a `Grid`. It sorts and filters itself, since Qt's proxy would ask for every cell."""

    edited = Signal(object, str, str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.grid = Grid()
        self.names: list[str] = []
        self.rows: list[int] = []
        self.editable: tuple[str, ...] = ()
        self.written = AsWritten()
        self.colours: dict[int, str] = {}
        """A swatch for each value of the column `cluster`."""
        self._search, self._sorted_by, self._descending = "", "", False

    def show(self, grid: Grid | None = None, search: str | None = None) -> None:
        """Replace the grid or the search text, and filter and sort the rows again."""
        self.beginResetModel()
        self.grid = self.grid if grid is None else grid
        self._search = self._search if search is None else search.strip().lower()
        self.names = list(self.grid.columns)
        self.rows = self.grid.arranged(self._search, self._sorted_by, self._descending)
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Sort the rows by a column, with undefined values last in either order."""
        self._sorted_by = self.names[column] if 0 <= column < len(self.names) else ""
        self._descending = order == Qt.SortOrder.DescendingOrder
        self.show()

    def choice(self, lines: Sequence[int]) -> TableChoice:
        """What is on screen, for the report: the rows on these lines, or with none the first."""
        source = self.grid.source
        offered = [name for name in self.names if not source or name in source.columns]
        sorted_by = self._sorted_by if self._sorted_by in offered else ""
        return TableChoice(
            usual_columns(self.grid, offered, sorted_by),
            offered,
            self._search,
            sorted_by,
            self._descending,
            row_names(self.grid, offered, [self.rows[line] for line in lines]) if lines else [],
        )

    def is_numeric(self, name: str) -> bool:
        """Whether a column holds numbers."""
        return any(type(value) in (int, float) for value in self.grid.columns[name][:50])

    def row_at(self, line: int) -> Row:
        """The table's row that is shown on a line, after sorting and searching."""
        return self.grid.row(self.rows[line])

    def value(self, index: Index) -> object:
        """The value of a cell, unformatted and at full precision."""
        return self.grid.columns[self.names[index.column()]][self.rows[index.row()]]

    def rowCount(self, parent: Index = _TOP) -> int:
        """The number of rows that match the search."""
        return len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        """The number of the grid's columns."""
        return len(self.names)

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        """A cell's text, tooltip, alignment, font or colour swatch, as Qt's `role` asks."""
        if role not in (_DISPLAY, _EDIT, _TIP, _ALIGN, _FONT, _SWATCH):
            return None
        name, value = self.names[index.column()], self.value(index)
        if role in (_DISPLAY, _EDIT):
            return shown(name, value, self.written)
        if role == _TIP:
            if name == "warnings" and isinstance(value, str):
                meanings = (explained(code.split()[0]) for code in codes(value))
                return tip("\n\n".join(meanings))
            long = isinstance(value, str) and len(value) > 20
            return tip(str(self.data(index))) if long else None
        if role == _ALIGN and name in _CENTRED:
            return Qt.AlignmentFlag.AlignCenter
        if role == _ALIGN:
            return _RIGHT if name == "left" or type(value) in (int, float) else None
        if role == _FONT and name == "keyword":
            (font := QFont()).setBold(True)
            return font
        if (
            role == _SWATCH
            and name in ("cluster", "theme")
            and isinstance(value, int)
            and value in self.colours
        ):
            return QColor(self.colours[value])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        """For Qt."""
        if role not in (_DISPLAY, _TIP, _ALIGN) or orientation != Qt.Orientation.Horizontal:
            return None
        name = self.names[section]
        if role == _ALIGN and name in _CENTRED:
            return Qt.AlignmentFlag.AlignCenter
        if role == _ALIGN:
            return _RIGHT if name == "left" or self.is_numeric(name) else _LEFT
        if role == _DISPLAY:
            return self.heading(name)
        return tip(self.grid.explanation(name))

    def heading(self, name: str) -> str:
        """A column's heading as it is drawn. Over numbers, a long one takes two lines."""
        text = self.grid.headings.get(name) or self.grid.heading(name)
        if name in _CENTRED or not self.is_numeric(name):
            return text
        spaces = [place for place, letter in enumerate(text) if letter == " "]
        if spaces and len(text) > _LONGEST_LINE and "\n" not in text:
            middle = min(spaces, key=lambda place: abs(2 * place - len(text)))
            text = f"{text[:middle]}\n{text[middle + 1 :]}"
        return text.replace("\n", f"{_GAP}\n") + _GAP

    def flags(self, index: Index) -> Qt.ItemFlag:
        """Whether a cell can be edited as well as selected, as Qt's item flags."""
        return (
            _EDITABLE if self.editable and self.names[index.column()] in self.editable else _PLAIN
        )

    def setData(self, index: Index, value: object, role: int = _EDIT) -> bool:
        """Emit `edited` for a changed cell. The table itself changes only when it is given new rows."""
        if value != self.data(index):
            self.edited.emit(self.row_at(index.row()), self.names[index.column()], value)
        return True


class _SpacedNumbers(QStyledItemDelegate):
    """Leaves a gap after the cells that are aligned on the right."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Add the gap to what is drawn. What is copied and saved has none."""
        super().initStyleOption(option, index)
        if option.displayAlignment & Qt.AlignmentFlag.AlignRight:
            option.text += _GAP


class ElideLeft(QStyledItemDelegate):
    """Elides a cell's text on the left, for the context before a word, whose end matters most."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Put the ellipsis of a cell that is too narrow at its left."""
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideLeft


class CopyingView(QTableView):
    """A view in the look of all tables, which leaves copying to its owner."""

    def __init__(self, copy: Callable[[], None], name: str) -> None:
        super().__init__()
        self.copy = copy
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        # Highlighting would ask about every selected row.
        self.horizontalHeader().setHighlightSections(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Call `copy` on the system's keys for copying, and leave other keys to Qt."""
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)


class Table(QWidget):
    """A view with a search box, a count and a Save button. `controls` go in the same row."""

    picked = Signal(object)
    activated = Signal(object)
    selection_changed = Signal()

    def __init__(self, session: Session, name: str, *controls: Item, bare: bool = False) -> None:
        super().__init__()
        self._session, self._name, self._empty = session, name, ""
        self.caption = ""
        self.if_not_found = ""
        """What it means that a search leaves no row."""
        """What the report calls its rows."""
        self.model, self.view = GridModel(self), CopyingView(self._copy, name)
        view = self.view
        view.setModel(self.model)
        view.setItemDelegate(_SpacedNumbers(view))
        header = view.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        view.setSortingEnabled(True)
        view.selectionModel().currentRowChanged.connect(lambda i, _: self._emit_row(self.picked, i))
        view.selectionModel().selectionChanged.connect(self.selection_changed)
        self.model.modelReset.connect(self.selection_changed)
        view.activated.connect(lambda index: self._emit_row(self.activated, index))
        self.search, self.note = text_field(f"Search in {name}", "Search"), label(faint=True)
        self.search.setMinimumWidth(80)
        self.search.textChanged.connect(self._searched)
        self.save_button = button("Save CSV…", self._save, "Save these rows as a CSV file.")
        top = row(
            *controls, self.search, self.save_button, report_button(self.clip), grow=self.search
        )
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.sort_action = view.addAction("Sort by this column", self._sort_by_current)
        view.addAction("Save CSV…", self._save)
        view.addAction("Add to the report", self.clip)
        self.setLayout(column(view) if bare else column(top, view, self.note, grow=view))

    def show_grid(self, grid: Grid, empty: str = "No rows.") -> None:
        """Show a grid's rows with fitted column widths, or the text `empty` if it has none."""
        fresh = list(grid.columns) != self.model.names or not len(self.model.grid)
        self._empty, scrolled = empty, self.view.verticalScrollBar().value()
        if fresh:
            self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        same_size = len(grid) == len(self.model.grid)
        self.model.written = self._session.written
        self.model.show(grid)
        ends_in_text = bool(grid.columns) and not self.model.is_numeric(self.model.names[-1])
        self.view.horizontalHeader().setStretchLastSection(ends_in_text)
        width = self.view.fontMetrics().horizontalAdvance
        for position, (name, values) in enumerate(grid.columns.items()):
            sample = values[:: max(1, len(values) // 40)]
            if values and isinstance(values[0], str):
                sample += heapq.nlargest(5, filter(None, values[:2_000]), key=lambda v: len(str(v)))
            gap = _GAP * self.model.is_numeric(name)
            texts = (shown(name, value, self.model.written)[:90] + gap for value in sample)
            bold = 1.15 if name == "keyword" else 1
            lines = self.model.heading(name).splitlines() or [""]
            widest = max(
                [max(map(width, lines)) + 10, *(int(bold * width(text)) for text in texts)]
            )
            if self.model.colours and name in ("cluster", "theme"):
                widest += 22  # for the swatch
            if fresh or widest + 16 > self.view.columnWidth(position):
                self.view.setColumnWidth(position, min(widest + 16, _WIDEST.get(name, 430)))
        self.view.verticalScrollBar().setValue(scrolled if same_size else 0)
        self._show_count()

    def ask(self, rows: Query[Grid], empty: str = "No rows.") -> None:
        """Run a query in the background, and show its rows, its error, or else `empty`."""
        self._session.ask(self, rows, lambda grid: self.show_grid(grid, empty), self.show_error)

    def show_error(self, message: str) -> None:
        """Empty the table, and show a message under it."""
        self.show_grid(Grid(), message)

    def selected(self) -> list[Row]:
        """The rows that have a selected cell."""
        return [self.model.row_at(line) for line in self._selected_lines()]

    def _selected_lines(self) -> list[int]:
        parts = self.view.selectionModel().selection().toList()
        return sorted({line for part in parts for line in range(part.top(), part.bottom() + 1)})

    def reveal(self, name: str, value: object) -> None:
        """Select the first row that has `value` in the column `name`."""
        values, current = self.model.grid.columns.get(name, []), self.view.currentIndex()
        if not values or (current.isValid() and values[self.model.rows[current.row()]] == value):
            return
        line = next(
            (i for i, number in enumerate(self.model.rows) if values[number] == value), None
        )
        if line is not None:
            self.view.selectRow(line)

    def clip(self) -> None:
        """Add the first rows on screen to the report, or the selected ones if there are several."""
        model, lines = self.model, self._selected_lines()
        if not model.rows:
            self._session.status_message.emit("This table has no rows to add.")
            return
        if len(lines) > MOST_PRINTED:
            self._session.failed.emit(
                f"A table in the report can have {MOST_PRINTED} rows, and {len(lines):,} are "
                "selected. Select fewer, or save the table as a CSV file."
            )
            return
        title = self.caption or self._name[:1].upper() + self._name[1:]
        choice = model.choice(lines if len(lines) > 1 else ())
        if source := model.grid.source:
            add_item(self._session, title, query(report_items.table_item, source, choice))
        else:
            cells, extent, _ = printed_table(model.grid, choice, model.written)
            self._session.corrections.clip(title, MadeItem(Clipping(extent, table=cells)))

    def _sort_by_current(self) -> None:
        """Sort by the current cell's column, as a click on its heading does, for the keyboard."""
        header, place = self.view.horizontalHeader(), max(0, self.view.currentIndex().column())
        up, down = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
        again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (place, up)
        self.view.sortByColumn(place, down if again else up)
        self.view.setCurrentIndex(self.model.index(0, place))

    def _emit_row(self, signal: SignalInstance, index: QModelIndex) -> None:
        if index.isValid():
            signal.emit(self.model.row_at(index.row()))

    def _searched(self, text: str) -> None:
        self.model.show(search=text)
        self._show_count()

    def _show_count(self) -> None:
        grid, visible = self.model.grid, len(self.model.rows)
        count = (f"{visible:,} of " if visible < len(grid) else "") + counted(len(grid), "row")
        note = grid.note if visible else self.if_not_found or grid.note
        self.note.setText(f"{count}. {note}" if len(grid) else self._empty)
        self.save_button.setEnabled(bool(visible))

    def _copy(self) -> None:
        """Copy the selected cells to the clipboard at full precision, for a spreadsheet."""
        model = self.model
        lines: dict[int, dict[int, object]] = {}
        for part in self.view.selectionModel().selection().toList():
            for position in range(part.left(), part.right() + 1):
                values = model.grid.columns[model.names[position]]
                for line in range(part.top(), part.bottom() + 1):
                    lines.setdefault(line, {})[position] = guarded(values[model.rows[line]])
        positions = sorted({position for cells in lines.values() for position in cells})
        copy_rows([lines[line].get(position) for position in positions] for line in sorted(lines))

    def _save(self) -> None:
        if path := dialogs.new_file(self, "Save table", self._name, "csv"):
            rows, grid = self.model.rows, self.model.grid
            chosen = Grid(
                {name: [values[n] for n in rows] for name, values in grid.columns.items()}
                | {name: [value] * len(rows) for name, value in grid.constants.items()}
            )
            self._write(chosen, path)

    def _write(self, rows: Grid, path: str) -> None:
        self._session.write(call(saving.save_table, None, rows, path))


def copy_rows(rows: Iterable[Iterable[object]]) -> None:
    """Put rows on the clipboard with tabs between their cells, as spreadsheets expect."""
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
    QApplication.clipboard().setText(text.getvalue().removesuffix("\n"))


def link_to_selected_word(session: Session, table: Table, name: str = "word") -> None:
    """Link a table to the selected word: picking a row selects its word, and opening it shows the Word page."""
    table.picked.connect(lambda picked: session.select_word(picked[name]))
    table.activated.connect(lambda picked: session.navigate.emit("Word", picked[name]))

    def follow() -> None:
        if table.isVisible():
            table.reveal(name, session.word)

    session.word_changed.connect(follow)
