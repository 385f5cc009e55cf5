"""The grid of slices and models that fills in during a run."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from clusterlab.embeddings.models import label
from clusterlab.statistics.health import codes, explained, is_sound

from .. import appearance
from .basics import tip


class RunGrid(QTableWidget):
    """A grid of each slice and model's progress. Activating a finished cell emits `opened`."""

    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.states: dict[tuple[str, str], str] = {}
        self._slices: list[str] = []
        self._models: list[str] = []
        self.setAccessibleName("Progress by slice and model")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.cellActivated.connect(self._open)

    def reset_to(self, slices: list[str], models: list[str]) -> None:
        """Empty the grid, and give it a row for each slice and a column for each model."""
        self._slices, self._models, self.states = slices, models, {}
        self.clear()
        self.setRowCount(len(slices))
        self.setColumnCount(len(models))
        self.setVerticalHeaderLabels([name[:24] for name in slices])
        self.setHorizontalHeaderLabels([label(model).replace(" ", "\n", 1) for model in models])

    def show_cell(
        self, slice: str, model: str, state: str, detail: str, fraction: float = 0
    ) -> None:
        """Show a slice and model's state. `detail` is its warnings, or why it failed or was skipped."""
        if slice not in self._slices or model not in self._models:
            return
        self.states[slice, model] = state
        text, kind = state, {"done": "good", "failed": "error", "running": "info"}.get(state)
        if state == "running":
            text = f"{fraction:.0%}"
        elif state == "done" and detail:
            text, kind = f"⚠ {', '.join(codes(detail))}", "warning" if is_sound(detail) else "error"
            detail = "\n\n".join(map(explained, codes(detail)))
        item = QTableWidgetItem(text)
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        item.setToolTip(tip(detail))
        item.setBackground(QBrush(QColor(appearance.tint(kind))) if kind else QBrush())
        self.setItem(self._slices.index(slice), self._models.index(model), item)

    def _open(self, row: int, column: int) -> None:
        if self.states.get(cell := (self._slices[row], self._models[column])) == "done":
            self.opened.emit(cell)
