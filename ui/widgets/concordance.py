"""The sentences that a further analysis stored, with the word in the middle."""

from PySide6.QtGui import QResizeEvent

from clusterlab.analyses.description import Query
from clusterlab.output.grids import Grid

from ..session import Session
from .basics import Item
from .table import CutAtTheLeft, Table


class Concordance(Table):
    """The two contexts share whatever room the other columns leave."""

    def __init__(self, session: Session, *controls: Item, name: str = "concordance") -> None:
        super().__init__(session, name, *controls)
        self._cut_at_the_left = CutAtTheLeft(self)

    def ask(self, lines: Query[Grid], empty: str = "No rows.") -> None:
        """Ask for rows with the columns `left`, `keyword` and `right`."""
        self.show_error("Looking…")

        def arrived(grid: Grid) -> None:
            self.show_grid(grid, empty)
            self.view.setItemDelegateForColumn(
                self.model.names.index("left"), self._cut_at_the_left
            )
            self._fit()

        self._session.ask(self, lines, arrived, self.show_error)

    def _fit(self) -> None:
        if "left" in self.model.names:
            left = self.model.names.index("left")
            taken = sum(map(self.view.columnWidth, [*range(left), left + 1])) + min(
                190, self.width() // 6
            )
            for place in (left, left + 2):
                self.view.setColumnWidth(place, max(120, (self.width() - taken) // 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Share out the room again."""
        self._fit()
