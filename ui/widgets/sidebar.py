"""The list of questions at the side of the window."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

_PAGES = Qt.ItemDataRole.AccessibleDescriptionRole
_MARGIN = 7


def _smaller(font: QFont) -> QFont:
    made = QFont(font)
    made.setPointSizeF(0.88 * font.pointSizeF())
    return made


class _Entry(QStyledItemDelegate):
    """Draws a question, with the titles of its pages faintly beneath it."""

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        blank = QStyleOptionViewItem(option)
        self.initStyleOption(blank, index)
        blank.text = ""
        blank.widget.style().drawControl(
            QStyle.ControlElement.CE_ItemViewItem, blank, painter, blank.widget
        )
        chosen, colours = option.state & QStyle.StateFlag.State_Selected, option.palette
        room = option.rect.adjusted(_MARGIN, _MARGIN, -_MARGIN, 0)
        painter.save()
        painter.setPen((colours.highlightedText() if chosen else colours.text()).color())
        painter.drawText(room, Qt.TextFlag.TextSingleLine, index.data())
        room.setTop(room.top() + option.fontMetrics.height() + 1)
        painter.setFont(_smaller(option.font))
        painter.setPen((colours.highlightedText() if chosen else colours.placeholderText()).color())
        painter.drawText(room, Qt.TextFlag.TextWordWrap, index.data(_PAGES))
        painter.restore()


class Sidebar(QListWidget):
    """A list of questions, each of which names its pages. It is as wide as the longest question."""

    def __init__(self, entries: dict[str, list[str]]) -> None:
        super().__init__()
        self.setAccessibleName("Questions")
        self.setItemDelegate(_Entry(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        large, small = self.fontMetrics(), QFontMetrics(_smaller(self.font()))
        room = QRect(0, 0, max(map(large.horizontalAdvance, entries)) + 2, 0)
        self.setFixedWidth(room.width() + 2 * (_MARGIN + self.frameWidth()))
        for number, (question, titles) in enumerate(entries.items(), 1):
            pages = ", ".join(title.replace(" ", "\N{NO-BREAK SPACE}") for title in titles)
            below = small.boundingRect(room, Qt.TextFlag.TextWordWrap, pages).height()
            self.addItem(item := QListWidgetItem(question))
            item.setData(_PAGES, pages)
            item.setToolTip(f"Ctrl+{number}")
            item.setSizeHint(QSize(0, large.height() + below + 2 * _MARGIN + 1))
