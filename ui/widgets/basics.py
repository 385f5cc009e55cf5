"""Labels, buttons, rows and banners. Text from the user's files is never read as markup."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPalette,
    QShortcut,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSplitter,
    QTextBrowser,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from .. import appearance

Item = QWidget | QLayout | str | None

_Box = TypeVar("_Box", bound=QBoxLayout)
Value = TypeVar("Value")
Widget = TypeVar("Widget", bound=QWidget)
Action = tuple[str, Callable[[], object]]
"""A button's caption, and what it does."""


class Changing(NamedTuple):
    """An `Action` that changes the project. A banner keeps it apart from those that only look."""

    caption: str
    action: Callable[[], object]


def tip(text: str) -> str:
    """Escape plain text for a tooltip, which Qt would otherwise read as markup."""
    return f"<p>{escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def named(widget: Widget, name: str) -> Widget:
    """Give a widget the name by which screen readers call it, and return the widget."""
    widget.setAccessibleName(name)
    return widget


def text_field(name: str, hint: str, width: int = 0) -> QLineEdit:
    """Make a one-line field with an accessible name, a placeholder, and perhaps a width in pixels."""
    made = QLineEdit(placeholderText=hint, clearButtonEnabled=True)
    made.setAccessibleName(name)
    if width:
        made.setFixedWidth(width)
    return made


def label(text: str = "", *, faint: bool = False, size: float = 0, wrap: bool = True) -> QLabel:
    """Make a label of plain text; with `size`, a bold heading that many times the usual size."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    if faint:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if size:
        font = made.font()
        font.setPointSizeF(font.pointSizeF() * size)
        font.setBold(True)
        made.setFont(font)
    return made


def button(text: str, action: Callable[[], object], help: str = "") -> QPushButton:
    """Make a push button that calls `action`, with `help` as its tooltip."""
    made = QPushButton(text)
    made.setToolTip(tip(help))
    made.clicked.connect(lambda: action())  # noqa: PLW0108
    return made


def small_button(text: str, name: str, action: Callable[[], object]) -> QToolButton:
    """Make a button only as wide as its text, with `name` as its tooltip and accessible name."""
    made = named(QToolButton(), name)
    made.setText(text)
    made.setToolTip(tip(name))
    made.clicked.connect(lambda: action())  # noqa: PLW0108
    return made


def toggle_button(text: str) -> QToolButton:
    """Make a button that stays down until it is clicked again."""
    made = QToolButton()
    made.setText(text)
    made.setCheckable(True)
    return made


def menu_button(text: str, menu: QMenu) -> QPushButton:
    """Make a button that opens a menu."""
    made = QPushButton(text)
    made.setMenu(menu)
    return made


def menu_text(text: str) -> str:
    """Escape plain text for a menu, which would take an ampersand for the mark of a key."""
    return text.replace("&", "&&")


def on_key(widget: QWidget, key: str, action: Callable[[], object]) -> None:
    """Call `action` once for each press of a key while the focus is within a widget."""
    shortcut = QShortcut(QKeySequence(key), widget)
    shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut.setAutoRepeat(False)
    shortcut.activated.connect(action)


def report_button(action: Callable[[], object]) -> QToolButton:
    """The button that adds a figure, a table or a quotation to the report."""
    return small_button("+ Report", "Add this to the report", action)


def tick_box(text: str) -> QCheckBox:
    """A check box whose empty square can be seen on a dark page too."""
    return with_outlined_boxes(QCheckBox(text))


def with_outlined_boxes(widget: Widget, radius: int = 0) -> Widget:
    """Outline a widget's empty tick boxes, which a dark page would hide. `radius` rounds them."""
    box = f"border: 1px solid gray; border-radius: {radius}px; width: 12px; height: 12px"
    widget.setStyleSheet(f"::indicator:unchecked {{ {box} }}")
    return widget


def _fill_layout(layout: _Box, items: Iterable[Item], grow: QWidget | QLayout | None) -> _Box:
    layout.setContentsMargins(0, 0, 0, 0)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            widget = label(item, wrap=False) if isinstance(item, str) else item
            layout.addWidget(widget, int(item is grow))
    return layout


def row(*items: Item, grow: QWidget | QLayout | None = None) -> QHBoxLayout:
    """Lay items out side by side. A string is a label, None is a stretch, and `grow` gets spare room."""
    return _fill_layout(QHBoxLayout(), items, grow)


def column(*items: Item, grow: QWidget | QLayout | None = None) -> QVBoxLayout:
    """Lay items out top to bottom. A string is a label, None is a stretch, and `grow` gets spare room."""
    return _fill_layout(QVBoxLayout(), items, grow)


def panel(layout: QLayout, margin: int = 0, width: int = 0) -> QWidget:
    """Wrap a layout in a widget, with a margin and perhaps a fixed width, in pixels."""
    made = QWidget()
    layout.setContentsMargins(margin, margin, margin, margin)
    made.setLayout(layout)
    if width:
        made.setFixedWidth(width)
    return made


def scrolling(*items: Item) -> QScrollArea:
    """Lay items out top to bottom in an area that scrolls when they are too long."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(panel(column(*items, None), 10))
    return area


def split(*parts: tuple[QWidget | QLayout, int], vertical: bool = False) -> QSplitter:
    """Put widgets or layouts between dividers that can be dragged, each with its share of the room."""
    made = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    made.setChildrenCollapsible(False)
    for index, (part, share) in enumerate(parts):
        made.addWidget(panel(part) if isinstance(part, QLayout) else part)
        made.setStretchFactor(index, share)
    made.setSizes([1000 * share for _, share in parts])
    return made


class Choice(QComboBox, Generic[Value]):
    """A drop-down list of values. `changed` hears only of the user's choices."""

    def __init__(
        self, name: str, changed: Callable[[], object], options: Iterable[tuple[str, Value]] = ()
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tip(name))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumWidth(70)
        self.setMaximumWidth(260)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: list[tuple[str, Value]] = []
        self._pending_text = ""
        self.activated.connect(lambda _: self.select_text(""))
        self.offer(options)
        self.currentIndexChanged.connect(lambda _: changed())

    @property
    def value(self) -> Value:
        """The value of the chosen option. The list must not be empty."""
        return self._options[self.currentIndex()][1]

    def offer(self, options: Iterable[tuple[str, Value]], default: Value | None = None) -> None:
        """Replace the (text, value) options. The chosen value stays if it can; else `default` is chosen."""
        kept, options = self.value if self._options else default, list(options)
        if options != self._options:
            self._options = options
            with QSignalBlocker(self):
                self.clear()
                self.addItems([text for text, _ in options])
            self.select(default)
            self.select(kept)
            self.select_text(self._pending_text)

    def select_text(self, text: str) -> None:
        """Choose the option with this text, now or as soon as the list has it."""
        found = [value for name, value in self._options if name == text]
        self._pending_text = "" if found else text
        for value in found[:1]:
            self.select(value)

    def select(self, value: Value | None) -> None:
        """Choose the option with this value, if there is one, without calling `changed`."""
        values = [option for _, option in self._options]
        if value in values:
            with QSignalBlocker(self):
                self.setCurrentIndex(values.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore the mouse wheel, so that scrolling past the list does not change it."""
        event.ignore()


class Banner(QWidget):
    """A message in place, perhaps with things to do about it. Hidden while it has no text.

    Its right end is kept for buttons that only look or close, and a `Changing` one stands left of
    that. So a second click on Close cannot start a run, whichever banner has moved into its place.
    """

    def __init__(self) -> None:
        super().__init__()
        self.label = label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._action: Callable[[], object] = self.hide
        self.button = button("", lambda: self._action())  # noqa: PLW0108
        self._other: Callable[[], object] = self.hide
        self.other_button = button("", lambda: self._other())  # noqa: PLW0108
        self._kind = "info"
        self._changing, self._looking = row(), row(None, self.other_button, self.button)
        self._right_end = panel(self._looking)
        self.setLayout(layout := row(self.label, self._changing, self._right_end, grow=self.label))
        layout.setContentsMargins(10, 5, 6, 5)
        self.hide()

    def say(
        self,
        text: str,
        kind: str = "info",
        action: Action | None = None,
        other: Action | None = None,
    ) -> None:
        """Show text in the colour of `kind`, with up to two (caption, action) buttons. Empty text hides it."""
        self.label.setText(text)
        self._kind = kind
        self.other_button.setVisible(bool(other))
        if other:
            self.other_button.setText(other[0])
            self._other = other[1]
        self.button.setVisible(bool(action))
        if action:
            self.button.setText(action[0])
            self._action = action[1]
        self._place_buttons(action, other)
        self.setVisible(bool(text))
        self.update()

    def _place_buttons(self, action: Action | None, other: Action | None) -> None:
        for one, given in ((self.other_button, other), (self.button, action)):
            layout = self._changing if isinstance(given, Changing) else self._looking
            if layout.indexOf(one) < 0:
                self._changing.removeWidget(one)
                self._looking.removeWidget(one)
                layout.insertWidget(-1 if one is self.button else int(layout is self._looking), one)
                one.setVisible(bool(given))
        kept = 24 * self.fontMetrics().averageCharWidth()
        self._right_end.setMinimumWidth(kept if self._changing.count() else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the banner's background in the colour of its message's kind."""
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(appearance.tint(self._kind)))
            painter.drawRoundedRect(self.rect(), 4, 4)


class Note(Banner):
    """An explanation that a “What is this?” button opens and closes."""

    def __init__(self, text: Callable[[], str]) -> None:
        super().__init__()
        self._text = text
        self.toggle = toggle_button("What is this?")
        self.toggle.setAutoRaise(True)
        self.toggle.toggled.connect(lambda _: self.refresh())

    def refresh(self) -> None:
        """Fetch the explanation's text again, and show it if its button is down."""
        self.say(self._text() if self.toggle.isChecked() else "")


class LinkedText(QTextBrowser):
    """HTML whose links stand for Python objects. `followed` carries that of a clicked link."""

    followed = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.targets: list[object] = []
        self.anchorClicked.connect(self._link_clicked)
        self.setAccessibleDescription("Left and Right go from link to link, and Enter follows one.")

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Let Tab leave the text at once. Qt would stop at each of perhaps hundreds of links."""
        return QWidget.focusNextPrevChild(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Go from link to link with the Left and Right keys."""
        selecting = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not selecting:
            super().focusNextPrevChild(event.key() == Qt.Key.Key_Right)
            self.setFocus()  # which the step past the last link gives away
        else:
            super().keyPressEvent(event)

    def link(self, target: object, text: str, style: str, tooltip: str = "") -> str:
        """Return the HTML of a link that shows plain `text` in a CSS style and leads to `target`."""
        self.targets.append(target)
        return (
            f"<a href='#{len(self.targets) - 1}' title='{escape(tooltip)}' "
            f"style='text-decoration:none;{style}'>{escape(text)}</a>"
        )

    def _link_clicked(self, link: QUrl) -> None:
        self.followed.emit(self.targets[int(link.fragment())])


def is_palette_change(event: QEvent) -> bool:
    """Whether an event says that the palette has changed, so hand-drawn colours are out of date."""
    return event.type() == QEvent.Type.PaletteChange


def collapsible(title: str, contents: QWidget) -> QLayout:
    """Put a widget under a titled arrow button that shows and hides it. It starts hidden."""
    toggle = toggle_button(title)
    toggle.setAutoRaise(True)
    toggle.setArrowType(Qt.ArrowType.RightArrow)
    toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    toggle.toggled.connect(contents.setVisible)
    toggle.toggled.connect(
        lambda on: toggle.setArrowType(Qt.ArrowType.DownArrow if on else Qt.ArrowType.RightArrow)
    )
    contents.hide()
    return column(row(toggle, None), contents)
