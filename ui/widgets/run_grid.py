"""The grid of slices and models that fills in during a run."""

from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QTextBrowser

from clusterlab.embeddings.models import label
from clusterlab.statistics.health import CHECKS, codes, explained, is_sound

from .. import appearance
from .basics import named, tip

_ABOUT = (
    "Each cell is one model, trained on one slice. Double-click a finished cell, or press Enter on "
    "it, to see its clusters."
)
_UNSOUND = "An unsound result means nothing, and is left out of every mean and comparison."


class RunGrid(QTableWidget):
    """A grid of each slice and model's progress. Activating a finished cell emits `opened`.

    Warnings are numbered, and `legend`, which the page places, says what each number means.
    """

    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.states: dict[tuple[str, str], str] = {}
        self.legend = named(QTextBrowser(), "What the grid and its warnings mean")
        self.legend.setFrameShape(QTextBrowser.Shape.NoFrame)
        self._warnings: list[str] = []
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
        self._warnings = []
        self._explain()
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
            if new := [code for code in codes(detail) if code not in self._warnings]:
                self._warnings += new
                self._explain()
            numbers = sorted(self._warnings.index(code) + 1 for code in codes(detail))
            verdict, kind = ("done", "warning") if is_sound(detail) else ("unsound", "error")
            text = f"{verdict} ⚠ {', '.join(map(str, numbers))}"
            detail = "\n\n".join(map(explained, codes(detail)))
        item = QTableWidgetItem(text)
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        item.setToolTip(tip(detail))
        item.setBackground(QBrush(QColor(appearance.tint(kind))) if kind else QBrush())
        self.setItem(self._slices.index(slice), self._models.index(model), item)

    def _explain(self) -> None:
        """Write the legend: how to read the grid, and each warning in it with its remedy."""
        lines = [_ABOUT] if self._models else []
        for number, code in enumerate(self._warnings, 1):
            check = CHECKS[code]
            advice = escape(f"{check.meaning} {check.remedy}")
            lines.append(f"<b>⚠ {number}. {escape(check.title)}.</b> {advice}")
        if not is_sound(";".join(self._warnings)):
            lines.append(_UNSOUND)
        self.legend.setHtml("".join(f"<p style='margin:3px'>{line}</p>" for line in lines))

    def _open(self, row: int, column: int) -> None:
        if self.states.get(cell := (self._slices[row], self._models[column])) == "done":
            self.opened.emit(cell)
