"""Puts maps on a page as they are on screen, each with its slice, model and key."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from clusterlab.analyses.clusters.comparison.replies import MAP_NOTE
from clusterlab.output.palette import LIGHT
from clusterlab.output.pictures import FigureOptions

from .pane import Pane

_UNITS_A_CM, _LINE = 48, 15
"""A page is laid out in units like the screen's pixels, in which the maps' words are 11 high."""


def maps_as_file(panes: Sequence[Pane], options: FigureOptions, name: str) -> bytes:
    """Draw the panes' maps on one page, and return it as PNG, SVG or PDF data by `name`'s extension."""
    (width, height), suffix = options.centimetres, Path(name).suffix.lower()
    (buffer := QBuffer()).open(QIODevice.OpenModeFlag.WriteOnly)
    pixels = QSize(round(width / 2.54 * 300), round(height / 2.54 * 300))
    device: QPaintDevice
    if suffix == ".pdf":
        device = QPdfWriter(buffer)
        device.setResolution(300)
        device.setPageSize(
            QPageSize(
                QSizeF(10 * width, 10 * height),
                QPageSize.Unit.Millimeter,
                "",
                QPageSize.SizeMatchPolicy.ExactMatch,
            )
        )
        device.setPageMargins(QMarginsF())
    elif suffix == ".svg":
        device = QSvgGenerator()
        device.setOutputDevice(buffer)
        device.setResolution(300)
        device.setSize(pixels)
        device.setViewBox(QRectF(0, 0, pixels.width(), pixels.height()))
    else:
        device = QImage(pixels, QImage.Format.Format_RGB32)
        device.setDotsPerMeterX(11_811)
        device.setDotsPerMeterY(11_811)
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(*[300 / 2.54 / _UNITS_A_CM] * 2)
        _draw(
            painter, panes, QRectF(0, 0, _UNITS_A_CM * width, _UNITS_A_CM * height), options.title
        )
    if isinstance(device, QImage):
        QImageWriter(buffer, b"png").write(device)
    return bytes(buffer.data().data())


def _draw(painter: QPainter, panes: Sequence[Pane], page: QRectF, title: str) -> None:
    """Paint a title, and each pane's heading, key, warnings and map, side by side on `page`."""

    def write(text: str, area: QRectF, size: int, bold: bool = False) -> float:
        """Write wrapped text, and return where it ends."""
        font = QFont(panes[0].font())
        font.setPixelSize(size)
        font.setBold(bold)
        painter.setFont(font)
        painter.setPen(QColor(LIGHT.ink))
        painter.drawText(area, Qt.TextFlag.TextWordWrap, text)
        return painter.boundingRect(area, Qt.TextFlag.TextWordWrap, text).bottom()

    painter.fillRect(page, QColor(LIGHT.paper))
    area = page.adjusted(8, 6, -8, -_LINE - 6)
    write(MAP_NOTE, page.adjusted(8, page.height() - _LINE - 2, 0, 0), 10)
    area.setTop(write(title, area, 16, True) + 4 if title else area.top())
    width = area.width() / len(panes)
    columns = [
        QRectF(area.x() + n * width, area.y(), width - 10, area.height()) for n in range(len(panes))
    ]
    ends = []
    for pane, own in zip(panes, columns, strict=True):
        y = write(pane.title, own, 13, True) + 2
        for card in pane.contents.cards if pane.contents else ():
            painter.fillRect(QRectF(own.x(), y + 2, 9, 9), QColor(card.colour))
            y = write(
                f"{card.number} {card.title}", QRectF(own.x() + 13, y, own.width() - 13, 60), 11
            )
        ends.append(
            write(pane.warnings, QRectF(own.x(), y, own.width(), 60), 10) if pane.warnings else y
        )
    for pane, own in zip(panes, columns, strict=True):
        own.setTop(min(max(ends) + 4, own.bottom() - 20))
        pane.map.draw_into(painter, own, LIGHT)
        painter.setPen(QColor(LIGHT.line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(own)
