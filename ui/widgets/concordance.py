"""Lines of a word in its sentences, with the word in the middle."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from clusterlab.reports.grids import Grid

from ..session import Session
from .basics import Item
from .table import Index, Table


class _CutAtTheLeft(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideLeft


class Concordance(Table):
    """The two contexts share whatever room the other columns leave."""

    def __init__(self, session: Session, *controls: Item) -> None:
        super().__init__(session, "concordance", *controls)
        self.view.setItemDelegateForColumn(1, _CutAtTheLeft(self))

    def look_up(self, word: str, slice: str | None, beside: str | None = None) -> None:
        """Ask for the lines."""
        self.show_error("Looking…")
        never = (
            f"“{word}” and “{beside}” share no sentence: they are only used in similar contexts."
        )

        def arrived(grid: Grid) -> None:
            self.show_grid(grid, never if beside else f"“{word}” does not occur here.")
            self._fit()

        self._session.ask(
            self, "words:lines", word, slice, beside, done=arrived, failed=self.show_error
        )

    def _fit(self) -> None:
        if len(self.model.names) == 5:
            taken = self.view.columnWidth(0) + self.view.columnWidth(2) + 190
            for place in (1, 3):
                self.view.setColumnWidth(place, max(120, (self.width() - taken) // 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Share out the room again."""
        self._fit()
