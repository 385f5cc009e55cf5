"""Lets the user say how quotations are cited, with a live example."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from clusterlab.analyses.description import query
from clusterlab.project.citation_pattern import CitationPreview

from ..helper import citations
from ..session import Session
from .basics import column, label, named, small_button, text_field

_BUTTONS = QDialogButtonBox.StandardButton
_HELP = (
    "Write a citation with the names of fields in braces. A field that a document lacks is left "
    "out with its punctuation, and the page is added where the source has pages."
)


class CitationDialog(QDialog):
    """Edits the project's citation pattern, and shows what it makes of the tokens `span`."""

    def __init__(self, parent: QWidget, session: Session, span: tuple[int, int]) -> None:
        super().__init__(parent)
        self.setWindowTitle("How quotations are cited")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._span = session, span
        self._checked: str | None = None
        """The last pattern that was found to be good."""
        self._saving, self._default = False, ""
        self.pattern, self.example = text_field("Citation pattern", ""), label()
        self.pattern.setText(session.corrections.citation)
        self.example.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.example.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.fields = named(QTreeWidget(), "Fields")
        self.fields.setRootIsDecorated(False)
        self.fields.setHeaderLabels(["Click a field to add it", "In this document"])
        self.fields.setColumnWidth(0, 200)
        self.buttons = QDialogButtonBox(_BUTTONS.Save | _BUTTONS.Cancel | _BUTTONS.RestoreDefaults)
        parts = label(_HELP, faint=True), self.pattern, self.example, self.fields, self.buttons
        self.setLayout(layout := column(*parts, grow=self.fields))
        layout.setContentsMargins(12, 12, 12, 12)
        self.resize(560, 440)

        self.pattern.textChanged.connect(self._ask)
        self.fields.itemClicked.connect(self._insert)
        self.buttons.button(_BUTTONS.RestoreDefaults).clicked.connect(
            lambda: self.pattern.setText(self._default)
        )
        self.buttons.accepted.connect(self._save)
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(lambda _: session.viewer.drop(self))
        self._ask()

    def _ask(self) -> None:
        pattern, self._saving = self.pattern.text(), False
        asked = query(citations.preview, pattern, *self._span)
        self._session.ask(self, asked, lambda one: self._show(pattern, one), self.example.setText)

    def _show(self, pattern: str, preview: CitationPreview) -> None:
        self._checked = None if preview.error else pattern
        self.example.setText(preview.error or f"This quotation: ({preview.citation})")
        self.buttons.button(_BUTTONS.Save).setEnabled(not preview.error)
        self.pattern.setPlaceholderText(preview.default)
        if not self._default:
            self._default = preview.default
            for name, value in preview.values.items():
                QTreeWidgetItem(self.fields, [f"{{{name}}}", value])
            if not (pattern or self._saving):
                self.pattern.setText(self._default)
        if self._saving and not preview.error:
            self._save()

    def _insert(self, item: QTreeWidgetItem) -> None:
        self.pattern.deselect()
        follows_field = self.pattern.text()[: self.pattern.cursorPosition()].endswith("}")
        self.pattern.insert(", " * follows_field + item.text(0))
        self.pattern.setFocus()

    def _save(self) -> None:
        """Save the pattern and close, as soon as the pattern is known to be good."""
        self._saving = True
        if self._checked == self.pattern.text():
            self._session.corrections.cite_by(
                "" if self._checked == self._default else self._checked
            )
            self._session.status_message.emit("All quotations are now cited in this way.")
            self.accept()


def citation_button(
    parent: QWidget, session: Session, span: Callable[[], tuple[int, int] | None]
) -> QToolButton:
    """The button that opens the dialog, with the tokens that `span` gives as its example."""

    def open_dialog() -> None:
        if tokens := span():
            CitationDialog(parent, session, tokens).open()

    return small_button("Cite as…", "Choose how quotations are cited", open_dialog)
