"""A list of passages to read, to quote and to mark."""

from collections.abc import Mapping
from functools import partial
from html import escape

from PySide6.QtCore import QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QTextDocument
from PySide6.QtWidgets import (
    QApplication,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from clusterlab.analyses.description import query
from clusterlab.analyses.themes.replies import Passage

from .. import appearance
from ..helper import citations
from ..report_items import add_quotation
from ..session import Session
from .basics import button, column, label, named, on_key, report_button, row
from .citation_dialog import citation_button
from .table import Index

_MARK = Qt.ItemDataRole.UserRole
_MARKS = {True: ("✓ Belongs", "#1B7F3B"), False: ("✕ Does not belong", "#C0392B")}


class _WholeText(QStyledItemDelegate):
    """Draws an item's first line in bold, and all the rest under it however long that is."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view, self._width = view, 0
        self._sizes: dict[str, QSize] = {}
        """By an item's text, at `_width`. Qt asks for all of them whenever one item changes."""

    def _document(self, index: Index) -> QTextDocument:
        source, _, text = map(escape, str(index.data()).partition("\n"))
        document, ink = QTextDocument(), appearance.current().ink
        document.setDefaultFont(self._view.font())
        document.setDocumentMargin(8)
        document.setHtml(f"<span style='color:{ink}'><b>{source}</b><br>{text}</span>")
        document.setTextWidth(self._view.viewport().width())
        return document

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if self._width != self._view.viewport().width():
            self._width, self._sizes = self._view.viewport().width(), {}
        if (text := str(index.data())) not in self._sizes:
            self._sizes[text] = self._document(index).size().toSize()
        return self._sizes[text]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(appearance.tint("info")))
        painter.translate(option.rect.topLeft())
        self._document(index).drawContents(painter)
        painter.restore()
        if (belongs := index.data(_MARK)) is not None:
            self._paint_mark(painter, option.rect, *_MARKS[belongs])

    def _paint_mark(self, painter: QPainter, item: QRect, text: str, colour: str) -> None:
        """Paint a mark over an item, so that the item keeps its size and the list its place."""
        size = painter.fontMetrics().size(0, text) + QSize(12, 4)
        box = QRect(item.right() - size.width() - 4, item.top() + 4, size.width(), size.height())
        painter.save()
        painter.fillRect(item.left(), item.top() + 4, 4, item.height() - 8, QColor(colour))
        painter.fillRect(box, QColor(colour))
        painter.setPen(QColor("white"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()


class PassageList(QWidget):
    """Whole passages under their sources. A click or Enter emits `opened` with one's position."""

    opened = Signal(object)
    more_wanted = Signal()
    marked = Signal(object, object)
    """A passage, and whether it belongs. None takes its mark away."""

    def __init__(self, session: Session, *controls: QWidget) -> None:
        """`controls` stand over the list, before the buttons that mark a passage."""
        super().__init__()
        self.marks: dict[int, bool] = {}
        self._can_mark = False
        self._session = session
        self.passages: list[Passage] = []
        self.view = view = named(QListWidget(), "Passages")
        view.setWordWrap(True)
        view.setItemDelegate(_WholeText(view))
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        view.setResizeMode(QListWidget.ResizeMode.Adjust)
        view.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.click_opens = True
        """If not, a click only picks a passage, and a double click opens it."""
        view.clicked.connect(lambda index: self._open(index) if self.click_opens else None)
        view.activated.connect(self._open)
        view.verticalScrollBar().setSingleStep(20)
        self.note = label(faint=True)
        self.more_button = button("More", self.more_wanted.emit, "List more passages.")
        self.copy_button = button("Copy passage", self._copy, "With its citation.")
        self.report_button = report_button(self._add_to_report)
        self.cite_button = citation_button(self, session, self._picked_tokens)
        session.citation_changed.connect(self._cite_again)
        tools = self.more_button, self.cite_button, self.copy_button, self.report_button
        self.yes_button = button("Belongs (Y)", partial(self._mark, True))
        self.no_button = button("Does not (N)", partial(self._mark, False))
        self.unmark_button = button("Unmark (U)", partial(self._mark, None))
        self._marking = self.yes_button, self.no_button, self.unmark_button
        for key, one in zip("YNU", self._marking, strict=True):
            on_key(self, key, one.click)
        top = row(*controls, None, *self._marking)
        self.setLayout(column(top, view, row(self.note, *tools, grow=self.note), grow=view))
        view.currentRowChanged.connect(self._enable_buttons)
        self.show_passages([], "")
        self.offer_marking(False)

    def offer_marking(self, offered: bool) -> None:
        """Show the buttons that mark a passage and heed their keys, or do neither."""
        self._can_mark = offered
        for one in self._marking:
            one.setVisible(offered)
        self._enable_buttons()

    @property
    def current(self) -> Passage | None:
        """The passage that is picked, if any."""
        return self.passages[self.view.currentRow()] if self.view.currentRow() >= 0 else None

    def show_passages(self, passages: list[Passage], note: str, more: bool = False) -> None:
        """List passages over a note. A list that only grows stays where it was scrolled to."""
        if passages[: len(self.passages)] != self.passages:
            self.view.clear()
        self.passages = passages
        self.view.addItems([f"{one.citation}\n{one.text}" for one in passages[self.view.count() :]])
        self.note.setText(note)
        self.more_button.setEnabled(more)
        if passages and not self.current:
            self.view.setCurrentRow(0)
        self.show_marks(self.marks)

    def show_marks(self, marks: Mapping[int, bool]) -> None:
        """Show whether each marked passage belongs, by its number."""
        self.marks = dict(marks)
        for line, passage in enumerate(self.passages):
            item, mark = self.view.item(line), marks.get(passage.number)
            if item.data(_MARK) != mark:
                item.setData(_MARK, mark)
                said = "" if mark is None else _MARKS[mark][0]
                item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, said)
        self._enable_buttons()

    def _picked_tokens(self) -> tuple[int, int] | None:
        return (passage.place, passage.end) if (passage := self.current) else None

    def _cite_again(self) -> None:
        """Fetch the citations by the present pattern, and leave the list where it is."""
        spans = [(one.place, one.end) for one in self.passages]

        def arrived(cited: list[str]) -> None:
            by_span = dict(zip(spans, cited, strict=True))
            self.passages = [
                one._replace(citation=by_span.get((one.place, one.end), one.citation))
                for one in self.passages
            ]
            for line, one in enumerate(self.passages):
                self.view.item(line).setText(f"{one.citation}\n{one.text}")

        if spans:
            self._session.ask(self.cite_button, query(citations.citations_at, spans), arrived)

    def _open(self, index: Index) -> None:
        self.opened.emit(self.passages[index.row()].place)

    def _mark(self, belongs: bool | None) -> None:
        """Mark the picked passage, and pick the next."""
        if not (passage := self.current):
            return
        others = {number: mark for number, mark in self.marks.items() if number != passage.number}
        self.show_marks(others if belongs is None else others | {passage.number: belongs})
        self.marked.emit(passage, belongs)
        if belongs is not None:
            self.view.setCurrentRow(min(self.view.currentRow() + 1, self.view.count() - 1))
        self.view.setFocus()

    def keep_in_view(self) -> None:
        """Scroll to the picked passage, once the list has its new size."""
        QTimer.singleShot(0, self, lambda: self.view.scrollTo(self.view.currentIndex()))

    def _enable_buttons(self) -> None:
        for one in (self.cite_button, self.copy_button, self.report_button):
            one.setEnabled(self.view.currentRow() >= 0)
        for one in self._marking:
            one.setEnabled(self._can_mark and self.view.currentRow() >= 0)

    def _copy(self) -> None:
        if passage := self.current:
            QApplication.clipboard().setText(f"“{passage.text}” ({passage.citation})")
            self._session.status_message.emit(f"Copied, with its citation: {passage.citation}.")

    def _add_to_report(self) -> None:
        if passage := self.current:
            add_quotation(self._session, passage.text, passage.place)
