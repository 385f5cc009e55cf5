"""A list of passages to read and to quote."""

from html import escape

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QTextDocument
from PySide6.QtWidgets import (
    QApplication,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from clusterlab.analyses.themes.replies import Passage
from clusterlab.project.choices import Clipping

from .. import appearance
from ..session import Session
from .basics import button, column, label, named, report_button, row
from .table import Index


class _WholeText(QStyledItemDelegate):
    """Draws an item's first line in bold, and all the rest under it however long that is."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def _document(self, index: Index) -> QTextDocument:
        source, _, text = map(escape, str(index.data()).partition("\n"))
        document, ink = QTextDocument(), appearance.current().ink
        document.setDefaultFont(self._view.font())
        document.setDocumentMargin(8)
        document.setHtml(f"<span style='color:{ink}'><b>{source}</b><br>{text}</span>")
        document.setTextWidth(self._view.viewport().width())
        return document

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._document(index).size().toSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(appearance.tint("info")))
        painter.translate(option.rect.topLeft())
        self._document(index).drawContents(painter)
        painter.restore()


class PassageList(QWidget):
    """Whole passages under their sources. A click or Enter emits `opened` with one's position."""

    opened = Signal(object)
    more_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.passages: list[Passage] = []
        self.view = view = named(QListWidget(), "Passages")
        view.setWordWrap(True)
        view.setItemDelegate(_WholeText(view))
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        view.setResizeMode(QListWidget.ResizeMode.Adjust)
        view.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for signal in (view.clicked, view.activated):
            signal.connect(lambda index: self.opened.emit(self.passages[index.row()].place))
        view.verticalScrollBar().setSingleStep(20)
        self.note = label(faint=True)
        self.more_button = button("More", self.more_wanted.emit, "List more passages.")
        self.copy_button = button("Copy passage", self._copy, "With its citation.")
        self.report_button = report_button(self._add_to_report)
        tools = self.more_button, self.copy_button, self.report_button
        self.setLayout(column(view, row(self.note, *tools, grow=self.note), grow=view))
        view.currentRowChanged.connect(self._enable_buttons)
        self.show_passages([], "")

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
        self._enable_buttons()

    def keep_in_view(self) -> None:
        """Scroll to the picked passage, once the list has its new size."""
        QTimer.singleShot(0, self, lambda: self.view.scrollTo(self.view.currentIndex()))

    def _enable_buttons(self) -> None:
        for one in (self.copy_button, self.report_button):
            one.setEnabled(self.view.currentRow() >= 0)

    def _copy(self) -> None:
        if passage := self.current:
            QApplication.clipboard().setText(f"“{passage.text}” ({passage.citation})")
            self._session.status_message.emit(f"Copied, with its citation: {passage.citation}.")

    def _add_to_report(self) -> None:
        if passage := self.current:
            self._session.corrections.clip(Clipping(passage.citation, quotation=passage.text))
