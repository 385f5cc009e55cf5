"""Asks which columns and how many rows of a table go into the report."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)

from clusterlab.output.table_choice import MOST_PRINTED, TableChoice, TableDesign

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class TableDialog(QDialog):
    """Lets the user tick a table's columns and set its length. `done` gets the new choice."""

    def __init__(
        self, parent: QWidget, design: TableDesign, done: Callable[[TableChoice], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Rows and columns")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        choice = design.choice
        self._choice, self.columns = choice, QListWidget()
        for name in choice.offered:
            entry = QListWidgetItem(design.headings[name], self.columns)
            entry.setCheckState(_TICKED if name in choice.columns else _UNTICKED)
        self.rows = QSpinBox(minimum=1, maximum=MOST_PRINTED)
        self.rows.setValue(choice.most)
        form = QFormLayout(self)
        form.addRow("Columns", self.columns)
        form.addRow("Rows at most", self.rows)
        form.setRowVisible(self.rows, not choice.rows)
        kinds = QDialogButtonBox.StandardButton
        form.addRow(buttons := QDialogButtonBox(kinds.Ok | kinds.Cancel))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        ok = buttons.button(kinds.Ok)
        self.columns.itemChanged.connect(lambda _: ok.setEnabled(bool(self._chosen().columns)))
        self.accepted.connect(lambda: done(self._chosen()))

    def _chosen(self) -> TableChoice:
        offered = enumerate(self._choice.offered)
        ticked = [name for n, name in offered if self.columns.item(n).checkState() == _TICKED]
        return replace(self._choice, columns=ticked, most=self.rows.value())
