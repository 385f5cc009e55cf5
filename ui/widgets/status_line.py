"""The line at the foot of the window that says what an action did, or why it did nothing."""

from PySide6.QtCore import Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from .. import appearance
from .basics import tip

_FADE_MS = 5_000


class StatusLine(QLabel):
    """A message that lights up as it arrives, so that even a repeated one is noticed."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setMinimumWidth(1)
        self.setIndent(8)
        self._glow = QVariantAnimation(self)
        self._glow.setDuration(_FADE_MS)
        for step, opacity in ((0, 1.0), (0.15, 0.6), (0.8, 0.6), (1, 0.0)):
            self._glow.setKeyValueAt(step, opacity)
        self._glow.valueChanged.connect(lambda _: self.update())

    def say(self, text: str) -> None:
        """Show a message in place of the last. Empty text clears it."""
        self.setText(text)
        self.setToolTip(tip(text))
        self._glow.stop()
        if text:
            self._glow.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the fading background of a new message, and then its text."""
        if self._glow.state() == QVariantAnimation.State.Running:
            colour = QColor(appearance.tint("news"))
            colour.setAlphaF(self._glow.currentValue())
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), colour)
        super().paintEvent(event)
