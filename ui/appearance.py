"""The light and dark colour schemes."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QTabBar, QWidget

from clusterlab.output.palette import DARK, LIGHT, Palette

SCHEMES = ("System", "Light", "Dark")
_TINTS = {
    LIGHT: {
        "info": "#E3EFFA",
        "warning": "#FFF1CC",
        "error": "#FCE0DC",
        "good": "#DCF2E6",
        "news": "#9CCBF0",
    },
    DARK: {
        "info": "#22384D",
        "warning": "#4A3D16",
        "error": "#552723",
        "good": "#1D4030",
        "news": "#1F5C8A",
    },
}


def current() -> Palette:
    """The colours in use: the light palette or the dark one."""
    return (
        DARK if QApplication.palette().color(QPalette.ColorRole.Base).lightness() < 128 else LIGHT
    )


def tint(kind: str) -> str:
    """The background colour, as #RRGGBB, of an `info`, `warning`, `error`, `good` or `news` message."""
    return _TINTS[current()][kind]


class OpenTabColour(QObject):
    """Writes a bar's open tab in the colour of links, since its shading hardly shows in the dark.

    A style sheet on the bar would stop the widgets around it from following a change of scheme.
    """

    def eventFilter(self, bar: QObject, event: QEvent) -> bool:
        """Set the colours of the tabs just before they are painted."""
        if event.type() == QEvent.Type.Paint and isinstance(bar, QTabBar):
            for tab in range(bar.count()):
                colour = bar.palette().link().color() if tab == bar.currentIndex() else QColor()
                if bar.tabTextColor(tab) != colour:
                    bar.setTabTextColor(tab, colour)
        return False


def apply(name: str, window: QWidget) -> None:
    """Colour the whole application by the scheme "System", "Light" or "Dark"."""
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = name == "Dark" or (name == "System" and system_is_dark)
    colours, role = DARK if dark else LIGHT, QPalette.ColorRole
    palette = QPalette(
        QColor("#262A31" if dark else "#F3F4F6"), QColor("#2B3038" if dark else "#F3F4F6")
    )
    for roles, colour in (
        ((role.Base, role.ToolTipBase), colours.paper),
        ((role.AlternateBase,), "#25292F" if dark else "#F6F8FA"),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), colours.ink),
        ((role.PlaceholderText,), colours.faint),
        ((role.Highlight, role.Accent), "#0072B2"),
        ((role.HighlightedText,), "#FFFFFF"),
        ((role.Link,), "#56B4E9" if dark else "#0072B2"),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(
            QPalette.ColorGroup.Disabled, one, QColor("#767D87" if dark else "#9AA1AA")
        )
    if QApplication.style().objectName() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
    # Not `allWidgets`: the garbage collector may destroy a closed window while that list is made.
    for widget in window.findChildren(QWidget):
        if sheet := widget.styleSheet():  # such a widget keeps its old colours until told again
            widget.setStyleSheet(sheet)
