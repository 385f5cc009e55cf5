"""The sentences that a further analysis stored, with the word in the middle."""

from PySide6.QtGui import QResizeEvent

from clusterlab.analyses.description import Query
from clusterlab.calls import call
from clusterlab.output.grids import Grid

from ..helper import saving
from ..session import Session
from .basics import Item
from .table import ElideLeft, Table


class Concordance(Table):
    """A table of keywords in context. The two contexts share the width that other columns leave."""

    def __init__(self, session: Session, *controls: Item, name: str = "concordance") -> None:
        super().__init__(session, name, *controls)
        self._cut_at_the_left = ElideLeft(self)

    def ask(self, rows: Query[Grid], empty: str = "No rows.") -> None:
        """Run a query for rows with the columns `left`, `keyword` and `right`, and show them."""
        self.show_error("Looking…")

        def arrived(grid: Grid) -> None:
            self.show_grid(grid, empty)
            self.view.setItemDelegateForColumn(
                self.model.names.index("left"), self._cut_at_the_left
            )
            self._fit_context_columns()

        self._session.ask(self, rows, arrived, self.show_error)

    def _write(self, rows: Grid, path: str) -> None:
        self._session.write(call(saving.save_lines, self._session.project, rows, path))

    def _fit_context_columns(self) -> None:
        if "left" in self.model.names:
            left = self.model.names.index("left")
            taken = sum(map(self.view.columnWidth, [*range(left), left + 1])) + min(
                190, self.width() // 6
            )
            for position in (left, left + 2):
                self.view.setColumnWidth(position, max(120, (self.width() - taken) // 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Fit the two context columns to the table's new width."""
        self._fit_context_columns()
