"""A live map of words, on Qt's own scene."""

import math
from collections.abc import Iterator
from itertools import islice, product

from PySide6.QtCore import QObject, QPointF, QRect, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QPolygonF,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView, QToolTip

from clusterlab.analyses.clusters.comparison.replies import Layout, PaneContents
from clusterlab.output.palette import Palette
from clusterlab.text.as_written import AsWritten

from .. import appearance
from .basics import tip

_REACH, _MOST_TRIED, _AREA_A_TRY, _CELL = 10, 320, 500, 4
_ROOM_FOR_TITLES = 150_000
"""In a map of fewer square pixels, a cluster is named by its first word alone."""
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_SMOOTH = QPainter.RenderHint.Antialiasing
_SIZE = 1_000
"""Scene units to one of a layout's."""


class Viewpoint(QObject):
    """What all linked maps look at, and which words are lassoed in them."""

    moved = Signal()
    selected = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.centre, self.zoom, self.words = QPointF(), 1.0, frozenset[str]()

    def look(self, centre: QPointF | None = None, zoom: float = 1) -> None:
        """Centre all linked maps on a scene point at a zoom; by default they show everything."""
        self.centre, self.zoom = centre or QPointF(), min(200, max(0.7, zoom))
        self.moved.emit()

    def select(self, words: frozenset[str]) -> None:
        """Make these the lassoed words, which every linked map rings."""
        self.words = words
        self.selected.emit()


class _Dots(QGraphicsItem):
    """Many words as one item, since an item for each would be far too slow."""

    def __init__(self, points: list[QPointF], colour: QColor, size: float) -> None:
        super().__init__()
        self._points, self._pen = QPolygonF(points), QPen(colour, size)
        self._pen.setCosmetic(True)
        self._bounds = self._points.boundingRect().adjusted(-50, -50, 50, 50)
        self.smooth = True

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        smooth = self.smooth and painter.testRenderHint(_SMOOTH)
        self._pen.setCapStyle(Qt.PenCapStyle.RoundCap if smooth else Qt.PenCapStyle.SquareCap)
        painter.setRenderHint(_SMOOTH, smooth)
        if smooth or self._pen.width() > 3:
            painter.setPen(self._pen)
            painter.drawPoints(self._points)
            return
        # Qt sets single pixels many times faster than it draws with a wider pen.
        painter.setPen(QPen(self._pen.color(), 0))
        onto, pixel = painter.transform(), 1 / painter.device().devicePixelRatioF()
        for across, down in product(range(-1, self._pen.width() - 1), repeat=2):
            painter.setTransform(onto * QTransform.fromTranslate(across * pixel, down * pixel))
            painter.drawPoints(self._points)


class WordMap(QGraphicsView):
    """A map of words. The wheel zooms, a drag pans, and Shift or the right button draws a lasso."""

    chosen = Signal(str)

    def __init__(self, viewpoint: Viewpoint, name: str) -> None:
        super().__init__()
        self.viewpoint, self.lassoing, self.message = viewpoint, False, ""
        self.positions: dict[str, QPointF] = {}
        self.labels: dict[str, QRectF] = {}
        """Where each word was last written."""
        self._rows: list[tuple[float, float, str]] = []
        self._titles: list[tuple[QPointF, str, str]] = []
        self._groups: dict[str, str] = {}
        self._widths: dict[str, float] = {}
        self._written, self._word = AsWritten(), ""
        self._ring: _Dots | None = None
        self._pressed: QPointF | None = None
        self._lasso: QPolygonF | None = None
        self._dragged = False
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setMouseTracking(True)
        self.setMinimumSize(160, 120)
        self.setRenderHint(_SMOOTH)
        self._idle_timer = QTimer(self, singleShot=True, interval=150)
        self._idle_timer.timeout.connect(lambda: self.setRenderHint(_SMOOTH))
        viewpoint.moved.connect(self._viewpoint_moved)
        viewpoint.selected.connect(self._ring_selection)

    def say(self, message: str) -> None:
        """Clear the map, and show a message in its place."""
        self.scene().clear()
        self.message, self._ring = message, None
        self.positions, self.labels, self._rows, self._titles = {}, {}, [], []
        self.viewport().update()

    def show_words(self, contents: PaneContents, layout: Layout, written: AsWritten) -> None:
        """Draw a pane's words in their groups' colours."""
        self.say("")
        self._written, self._widths = written, {}
        self._rows = [
            (_SIZE * at[0], _SIZE * at[1], w) for w in contents.by_count if (at := layout.get(w))
        ]
        self.positions = {word: QPointF(x, y) for x, y, word in self._rows}
        self._groups = {word: card.title for card in contents.cards for word in card.words}
        size = min(7, max(2, 190 / math.sqrt(len(self._rows) + 1)))
        for card in contents.cards:
            (colour := QColor(card.colour)).setAlpha(190)
            points = [self.positions[w] for w in card.words if w in self.positions]
            dots = _Dots(points, colour, size)
            dots.smooth = len(self._rows) < 4_000
            self.scene().addItem(dots)
            if own := [self.positions[w] for w in card.words[:60] if w in self.positions]:
                middle = min(own, key=lambda a: sum((a - b).manhattanLength() for b in own))
                self._titles.append((middle, f"{card.number} {card.title}", card.colour))
        self._ring_selection()
        self._apply_viewpoint()

    def mark(self, word: str) -> None:
        """Highlight one word on the map."""
        self._word = word
        self.viewport().update()

    def position(self, word: str) -> QPointF:
        """The pixel position of a word in the map's viewport."""
        return self.viewportTransform().map(self.positions[word])

    def _ring_selection(self) -> None:
        if self._ring:
            self.scene().removeItem(self._ring)
        points = [self.positions[word] for word in self.viewpoint.words if word in self.positions]
        self._ring = _Dots(points, QColor("#FFC400"), 12 if len(points) < 1_500 else 5)
        self._ring.smooth = len(points) < 1_500
        self._ring.setZValue(-1)
        self.scene().addItem(self._ring)

    def _visible_rect(self) -> QRectF:
        """The part of the scene that is in view. The axes of a layout have no scale to keep."""
        half = 1.12 * _SIZE / self.viewpoint.zoom
        return QRectF(self.viewpoint.centre - QPointF(half, half), QSizeF(2 * half, 2 * half))

    def _viewpoint_moved(self) -> None:
        """Round dots are slow to draw, so they are square until the map is at rest."""
        self.setRenderHint(_SMOOTH, False)
        self._idle_timer.start()
        self._apply_viewpoint()

    def _apply_viewpoint(self) -> None:
        """Set the view's transform so that it shows the shared viewpoint."""
        area = QRectF(self.viewport().rect())
        seen = self._visible_rect()
        self.setSceneRect(seen)
        self.setTransform(
            QTransform.fromScale(area.width() / seen.width(), area.height() / seen.height())
        )

    def limits(self) -> tuple[float, float, float, float]:
        """The left, right, bottom and top of what is in view, in the units of a layout."""
        seen = self._visible_rect()
        return seen.left() / _SIZE, seen.right() / _SIZE, seen.bottom() / _SIZE, seen.top() / _SIZE

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        """Paint the words' labels, which keep their size at any zoom, and the lasso."""
        painter.save()
        painter.resetTransform()
        painter.setRenderHint(_SMOOTH, False)
        area, colours = QRectF(self.viewport().rect()), appearance.current()
        painter.setPen(QColor(colours.faint))
        painter.drawText(area, _WRAPPED, self.message)
        self.labels = self._paint_labels(painter, self.viewportTransform(), area, colours)
        if self._lasso is not None:
            painter.setPen(QPen(QColor(colours.ink), 1, Qt.PenStyle.DashLine))
            painter.setBrush(QColor(255, 196, 0, 40))
            painter.drawPolygon(self._lasso)
        painter.restore()

    def _words_within(self, seen: QRectF) -> Iterator[tuple[float, float, str]]:
        """The (x, y, word) of each word inside a rectangle of the scene, commonest first."""
        left, top, right, bottom = seen.left(), seen.top(), seen.right(), seen.bottom()
        return (row for row in self._rows if left < row[0] < right and top < row[1] < bottom)

    def _paint_labels(
        self, painter: QPainter, onto: QTransform, area: QRectF, colours: Palette
    ) -> dict[str, QRectF]:
        """Paint the highlighted word, group titles and commonest words that fit. Return each word's box."""
        font, taken, written = QFont(self.font()), [0] * (int(area.bottom()) // _CELL + 2), {}
        font.setPixelSize(11)
        low, high, upper, lower = area.left(), area.right(), area.top(), area.bottom()

        def claim(left: float, top: float, width: float, height: float) -> bool:
            """Take the cells under a box, if they are all free. A row of cells is the bits of a number."""
            if left < low or top < upper or left + width > high or top + height > lower:
                return False
            first = int(left) // _CELL
            rows = range(int(top) // _CELL, int(top + height) // _CELL + 1)
            cells = (1 << int(left + width) // _CELL + 1) - (1 << first)
            for n in rows:
                if taken[n] & cells:
                    return False
            for n in rows:
                taken[n] |= cells
            return True

        font.setBold(True)
        painter.setFont(font)
        highlighted = (
            [(self.positions[self._word], self._written(self._word), "")]
            if self._word in self.positions
            else []
        )
        titles = self._titles
        if area.width() * area.height() < _ROOM_FOR_TITLES:
            titles = [(point, text.split(", ")[0], colour) for point, text, colour in titles]
        for point, text, colour in highlighted + titles:
            at = onto.map(point)
            box = (
                QFontMetricsF(font)
                .boundingRect(QRectF(0, 0, min(170, area.width() / 2.6), 99), _WRAPPED, text)
                .adjusted(-4, -1, 4, 1)
            )
            x = min(max(at.x() - box.width() / 2, low), high - box.width())
            tops = (
                at.y() - box.height() * (0.5 if colour else 1.4) + shift
                for shift in (0, -24, 24, -48, 48)
            )
            if (
                area.contains(at)
                and (y := next((y for y in tops if claim(x, y, box.width(), box.height())), None))
                is not None
            ):
                box.moveTo(x, y)
                painter.setPen(QPen(QColor(colour or colours.ink), 2))
                painter.setBrush(QColor(colours.paper if colour else "#FFD84D"))
                painter.drawRect(box)
                if not colour:
                    painter.drawEllipse(at, 4, 4)
                painter.setPen(QColor(colours.ink if colour else "#000000"))
                painter.drawText(box.adjusted(3, 0, -3, 0), _WRAPPED, text)

        font.setBold(False)
        painter.setFont(font)
        measure = QFontMetricsF(font).horizontalAdvance
        painter.setPen(QColor(colours.ink))
        (backdrop := QColor(colours.paper)).setAlpha(170)
        across, down, right, below = onto.m11(), onto.m22(), onto.dx(), onto.dy()
        tried = min(_MOST_TRIED, int(area.width() * area.height() / _AREA_A_TRY))
        for x, y, word in islice(self._words_within(onto.inverted()[0].mapRect(area)), tried):
            width = self._widths.get(word) or self._widths.setdefault(
                word, measure(self._written(word))
            )
            left, top = across * x + right - width / 2, down * y + below - 13
            if claim(left, top, width, 12):
                painter.fillRect(QRectF(left, top + 1, width, 11), backdrop)
                painter.drawText(QPointF(left, top + 10), self._written(word))
                written[word] = QRectF(left, top, width, 12)
        return written

    def _word_at(self, point: QPointF) -> str:
        """The word whose label or dot is at a point of the viewport; empty if there is none."""
        if written := [word for word, box in self.labels.items() if box.contains(point)]:
            return written[0]
        back, reach = self.viewportTransform().inverted()[0], QPointF(_REACH, _REACH)
        near = [
            word
            for *_, word in self._words_within(back.mapRect(QRectF(point - reach, point + reach)))
        ]
        return min(
            near, key=lambda word: (self.position(word) - point).manhattanLength(), default=""
        )

    def _zoom(self, factor: float, around: QPointF) -> None:
        view, fixed = self.viewpoint, self.viewportTransform().inverted()[0].map(around)
        zoom = min(200, max(0.7, view.zoom * factor))
        view.look(fixed + (view.centre - fixed) * (view.zoom / zoom), zoom)

    def _pan(self, by: QPointF) -> None:
        scale, view = self.transform(), self.viewpoint
        view.look(view.centre - QPointF(by.x() / scale.m11(), by.y() / scale.m22()), view.zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom around the pointer."""
        self._zoom(1.0018 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows pan, + and - zoom, and 0 shows everything."""
        keys, middle = Qt.Key, QRectF(self.rect()).center()
        steps: dict[int, tuple[int, int]] = {
            keys.Key_Left: (40, 0),
            keys.Key_Right: (-40, 0),
            keys.Key_Up: (0, 40),
            keys.Key_Down: (0, -40),
        }
        if event.key() in steps and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._pan(QPointF(*steps[event.key()]))
        elif event.text() in ("+", "=", "-"):
            self._zoom(1 / 1.4 if event.text() == "-" else 1.4, middle)
        elif event.text() == "0":
            self.viewpoint.look()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Start panning or, with Shift, the right button or the lasso tool, a lasso."""
        self._pressed, self._dragged = event.position(), False
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if self.lassoing or shift or event.button() == Qt.MouseButton.RightButton:
            self._lasso = QPolygonF([event.position()])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Extend the lasso or pan the map; with no button down, name the word under the pointer."""
        at = event.position()
        if self._pressed is None:
            word = self._word_at(at)
            text = tip(f"{self._written(word)}\nin “{self._groups.get(word)}”") if word else ""
            QToolTip.showText(event.globalPosition().toPoint(), text, self)
        elif self._lasso is not None:
            self._lasso.append(at)
            self.viewport().update()
        elif self._dragged or (at - self._pressed).manhattanLength() > 3:
            self._pan(at - self._pressed)
            self._pressed, self._dragged = at, True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Select what the lasso holds, or choose the word that was clicked."""
        if self._lasso is not None:
            loop = self.viewportTransform().inverted()[0].map(self._lasso)
            words = (word for *_, word in self._words_within(loop.boundingRect()))
            rule = Qt.FillRule.WindingFill
            self.viewpoint.select(
                frozenset(w for w in words if loop.containsPoint(self.positions[w], rule))
            )
        elif not self._dragged and (word := self._word_at(event.position())):
            self.chosen.emit(word)
        self._pressed = self._lasso = None
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the same part of the map in view at the new size."""
        self._apply_viewpoint()
