"""Shows a figure that a helper process draws, and lets the user point at its parts."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QLayout, QSizePolicy, QToolTip, QWidget

from clusterlab.calls import call
from clusterlab.output.hotspots import Hotspots
from clusterlab.output.pictures import Chart, FigureOptions, Picture

from .. import appearance
from ..helper import opened
from ..report_items import add_figure
from ..session import Session
from .basics import button, column, is_palette_change, panel, report_button, row, tip
from .figure_dialog import FigureDialog, last_options

_REACH = 9


class FigureView(QWidget):
    """Shows a chart that a helper draws. A click, or the arrow keys and Enter, chooses a hotspot."""

    chosen = Signal(object)

    def __init__(self, session: Session, name: str, of_results: bool = True) -> None:
        super().__init__()
        self._session, self._of_results = session, of_results
        self.chart: Chart | None = None
        self.image: QImage | None = None
        self.spots, self.message = Hotspots(), ""
        self._marked: int | None = None
        self._wanted: object = None
        self._selected: list[object] = []
        self._timer = QTimer(self, singleShot=True, interval=80)
        self._timer.timeout.connect(self._request_picture)
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction("Save figure…", self.save)
        self.addAction("Add to the report", self.clip)

    def save_button(self) -> QWidget:
        """The buttons that save this figure and add it to the report."""
        saving = button(
            "Save…",
            self.save,
            "Prepare this figure for print, and save it or add it to the report.",
        )
        return panel(row(saving, report_button(self.clip)))

    def with_save_button(self) -> QLayout:
        """Lay out the figure with its Save and Report buttons under it."""
        return column(self, row(None, self.save_button()), grow=self)

    def draw(self, chart: Chart | None) -> None:
        """Have a chart drawn, or with None show nothing. A different old chart is cleared at once."""
        if chart != self.chart:
            self.image, self.spots, self._marked = None, Hotspots(), None
        self.chart, self.message = chart, "Drawing…" if chart else ""
        self._session.viewer.drop(self)
        self._timer.start()
        self.update()

    def mark(self, target: object) -> None:
        """Draw a ring around the hotspot of `target`, now or once the chart is drawn."""
        self._wanted = target
        known = target and target in self.spots.targets
        self._marked = self.spots.targets.index(target) if known else None
        self.update()

    def mark_all(self, targets: Iterable[object]) -> None:
        """Ring the hotspots of a table's selected rows as well, now or once the chart is drawn."""
        self._selected = list(targets)
        self.update()

    def ringed(self) -> list[int]:
        """The indices of all the hotspots that have a ring."""
        # A set keeps a selection of thousands of words quick; rows as targets cannot be in one.
        words = {one for one in self._selected if isinstance(one, str)}
        others = [one for one in self._selected if not isinstance(one, str)]
        return [
            spot
            for spot, target in enumerate(self.spots.targets)
            if spot == self._marked
            or (target in words if isinstance(target, str) else target in others)
        ]

    def save(self) -> None:
        """Open the dialog that prepares the figure for a file or for the report."""
        if chart := self.chart:
            options, add = self._marked_in(last_options()), partial(self._add_to_report, chart)
            FigureDialog(self._session, chart, options, add, self, self._of_results).open()
        else:
            self._session.status_message.emit("There is no figure here to save.")

    def clip(self) -> None:
        """Add the figure to the report, in the size and the colours that were last chosen."""
        if self.chart:
            self._add_to_report(self.chart, self._marked_in(last_options()))
        else:
            self._session.status_message.emit("There is no figure here to add.")

    def _add_to_report(self, chart: Chart, options: FigureOptions) -> None:
        add_figure(self._session, options.title, chart, options, self._of_results)

    def _marked_in(self, options: FigureOptions) -> FigureOptions:
        """A copy of the figure's options that marks the hotspots which are ringed on screen."""
        targets = self.spots.targets
        return replace(
            options,
            marked=None if self._marked is None else targets[self._marked],
            also_marked=[targets[spot] for spot in self.ringed() if spot != self._marked],
        )

    def position(self, spot: int) -> QPointF:
        """The pixel position in this widget of the hotspot with this index."""
        assert self.image
        x, y = self.spots.x[spot] / self.image.width(), self.spots.y[spot] / self.image.height()
        return QPointF(x * self.width(), y * self.height())

    @property
    def _project(self) -> str | None:
        return self._session.project if self._of_results else None

    def _request_picture(self) -> None:
        if self.chart and self.isVisible():
            options = (self.width(), self.height()), self.devicePixelRatioF(), appearance.current()
            self._session.viewer.ask(
                self,
                call(opened.picture, self._project, self.chart, *options),
                self._show_picture,
                self._show_error,
            )

    def _show_picture(self, picture: Picture) -> None:
        size = picture.width, picture.height
        self.image = QImage(picture.pixels, *size, QImage.Format.Format_RGBA8888).copy()
        self.spots = picture.spots
        self.mark(self._wanted)

    def _show_error(self, message: str) -> None:
        self.image, self.spots, self._marked, self.message = None, Hotspots(), None, message
        self.update()

    def _spot_at(self, point: QPointF) -> int | None:
        """The index of the hotspot at or near a point of the widget, if there is one."""
        if not self.image:
            return None
        scale, spots = self.image.width() / self.width(), self.spots
        x, y, reach = point.x() * scale, point.y() * scale, _REACH * scale
        if spots.sizes:
            boxes = enumerate(zip(spots.x, spots.y, spots.sizes, strict=True))
            return next(
                (i for i, (a, b, (w, h)) in boxes if abs(a - x) <= w / 2 and abs(b - y) <= h / 2),
                None,
            )
        near = [
            i for i, a in enumerate(spots.x) if abs(a - x) < reach and abs(spots.y[i] - y) < reach
        ]
        return min(near, key=lambda i: (spots.x[i] - x) ** 2 + (spots.y[i] - y) ** 2, default=None)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the chart and the rings around its marked hotspots, or else the message."""
        colours = appearance.current()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.paper))
            painter.setPen(QColor(colours.faint))
            if not self.image:
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(12, 12, -12, -12), centred, self.message)
                return
            painter.drawImage(self.rect(), self.image)
            if self.hasFocus():
                painter.setPen(self.palette().highlight().color())
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.ink), 2))
            for spot in self.ringed():
                painter.drawEllipse(self.position(spot), 7, 7)
            if self._marked is not None:
                at, text = self.position(self._marked), self.spots.texts[self._marked]
                box = QRectF(self.fontMetrics().boundingRect(self.rect(), 0, text)).adjusted(
                    -3, 0, 3, 0
                )
                left = min(at.x() + 10, self.width() - box.width())
                box.moveTo(left, max(0, at.y() - 8 - box.height()))
                painter.fillRect(box, QColor(appearance.tint("warning")))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Show the tooltip of the hotspot under the pointer."""
        spot = self._spot_at(event.position())
        hand = spot is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if hand else Qt.CursorShape.ArrowCursor)
        text = "" if spot is None else tip(self.spots.texts[spot])
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Emit `chosen` for the hotspot under the pointer, on a left click."""
        spot = self._spot_at(event.position())
        if spot is not None and event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(self.spots.targets[spot])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Step through the hotspots with the arrow keys, and choose one with Enter."""
        keys = Qt.Key
        steps: dict[int, int] = {
            keys.Key_Right: 1,
            keys.Key_Down: 1,
            keys.Key_Left: -1,
            keys.Key_Up: -1,
        }
        if self.spots.x and event.key() in steps:
            moved = 0 if self._marked is None else self._marked + steps[event.key()]
            self._marked = moved % len(self.spots.x)
            self.setAccessibleDescription(self.spots.texts[self._marked])
            self.update()
        elif (
            self.image
            and self._marked is not None
            and event.key() in (keys.Key_Return, keys.Key_Enter)
        ):
            self.chosen.emit(self.spots.targets[self._marked])
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Have the chart drawn again at the widget's new size."""
        self._timer.start()

    def event(self, event: QEvent) -> bool:
        """Have the chart drawn again when the widget is shown, or when the colours change."""
        if hasattr(self, "_timer") and (
            is_palette_change(event) or event.type() == QEvent.Type.Show
        ):
            self._timer.start()
        return super().event(event)
