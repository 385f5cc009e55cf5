"""One item of the report: how it will look, and the user's title, caption and note."""

from collections.abc import Callable
from html import escape
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt, QTimer, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QPlainTextEdit, QTextBrowser, QWidget

from clusterlab.project.clippings import Clipping

from .. import appearance
from .basics import Banner, Item, button, column, label, named, row, text_field

_SAVE_AFTER_MS = 2_000


class Preview(QTextBrowser):
    """Shows an item's picture, table or text."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Preview")
        self.image = QImage()

    def show_item(self, item: Clipping, pictures: Path) -> None:
        """Show an item, whose picture is in the folder `pictures`."""
        self.image = QImage(str(pictures / Path(item.picture).name)) if item.picture else QImage()
        if not self.image.isNull():
            self._fit_picture()
        elif item.picture:
            self.setPlainText("The picture is missing from the project's folder “report”.")
        elif item.table is not None:
            self.setHtml(_table_html(item.table))
        else:
            self.setPlainText(item.paragraph or f"“{item.quotation}”")

    def _fit_picture(self) -> None:
        ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        room = self.maximumViewportSize() * 0.94 * ratio
        fitted = self.image.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, smooth)
        fitted.setDevicePixelRatio(ratio)
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl("item"), fitted)
        self.setHtml("<p align='center'><img src='item'></p>")

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Fit a picture to the new size."""
        super().resizeEvent(event)
        if not self.image.isNull():
            self._fit_picture()


def _table_html(table: dict[str, list[str]]) -> str:
    """A table's cells as HTML, with columns of numbers set to the right."""
    rule = f"border-bottom:1px solid {appearance.current().line}"
    sides = [
        "right" if all(cell.lstrip("-")[:1] in "0123456789" for cell in cells) else "left"
        for cells in table.values()
    ]

    def line(tag: str, cells: tuple[str, ...]) -> str:
        pairs = zip(sides, cells, strict=True)
        made = (f"<{tag} align='{side}' style='{rule}'>{escape(c)}</{tag}>" for side, c in pairs)
        return f"<tr>{''.join(made)}</tr>"

    body = "".join(line("td", cells) for cells in zip(*table.values(), strict=False))
    head = line("th", tuple(table))
    return f"<table cellpadding='4' style='border-collapse:collapse'>{head}{body}</table>"


class ItemEditor(QWidget):
    """An item with its text fields. `save` is given the item as the user has edited it."""

    def __init__(self, save: Callable[[Clipping], object], *tools: Item) -> None:
        super().__init__()
        self._save = save
        self.item: Clipping | None = None
        self.state, self.preview = Banner(), Preview()
        self.title = text_field("Title of the item", "A title, if you want one")
        self.caption = named(QPlainTextEdit(tabChangesFocus=True), "Caption")
        self.note = named(QPlainTextEdit(tabChangesFocus=True), "Your note")
        self.note.setPlaceholderText("What you make of it. Each line becomes a paragraph.")
        self._caption_label = label(wrap=False)
        self.standard_button = button(
            "Reset", self._restore_caption, "Go back to the text that ClusterLab wrote."
        )
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._timer.timeout.connect(self.commit)
        for field in (self.title, self.caption, self.note):
            field.textChanged.connect(lambda *_: self._timer.start())
            field.installEventFilter(self)
        self.title.returnPressed.connect(self.commit)
        for text in (self.caption, self.note):
            text.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 14)
        heading = row(self._caption_label, None, self.standard_button)
        texts = row(column(heading, self.caption), column("Your note", self.note))
        top = row("Title", self.title, *tools, grow=self.title)
        self.setLayout(column(top, self.state, self.preview, texts, grow=self.preview))

    def show_item(self, item: Clipping, pictures: Path) -> None:
        """Show an item. If it is the one on show, what the user is typing stays."""
        before, typed = self.item, self._typed()
        same = before is not None and before.made_like(item)
        if not (same and self.preview.document().characterCount() > 1):
            self.preview.show_item(item, pictures)
        self.item = item
        self._caption_label.setText("Citation" if item.kind == "quotation" else "Caption")
        self.standard_button.setEnabled(item.standard_caption not in ("", item.caption))
        fields = {
            "title": self.title.setText,
            "caption": self.caption.setPlainText,
            "note": self.note.setPlainText,
        }
        for name, write in fields.items():
            unsaved = same and typed[name] != getattr(before, name)
            if typed[name] != getattr(item, name) and not unsaved:
                write(getattr(item, name))

    def commit(self) -> None:
        """Save what has been typed."""
        self._timer.stop()
        if before := self.item:
            typed = self._typed()
            after = replace(before, title=typed["title"], note=typed["note"])
            if typed["caption"] != before.caption:
                after = after.with_caption(typed["caption"])
            if after != before:
                self.item = after
                self._save(after)

    def _typed(self) -> dict[str, str]:
        caption, note = self.caption.toPlainText(), self.note.toPlainText()
        return {"title": self.title.text(), "caption": caption, "note": note}

    def _restore_caption(self) -> None:
        if self.item:
            self.caption.setPlainText(self.item.standard_caption)
            self.commit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Save when the user leaves a field, or it is hidden."""
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide):
            self.commit()
        return False
