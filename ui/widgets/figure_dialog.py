"""The dialog that prepares any figure for print, with a preview of it as it will be."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QRectF, QSettings, QSignalBlocker, QSizeF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from clusterlab.calls import call
from clusterlab.output.pictures import (
    LEGEND_PLACES,
    Chart,
    FigureOptions,
    PrintedFigure,
    files_beside,
)

from .. import dialogs
from ..helper import opened
from ..service import Saving
from ..session import Session
from .basics import Banner, Choice, button, column, named, row, scrolling, tick_box, tip

_PLACE_NAMES = ("Where it fits best", "Above", "Below", "At the right", "No legend")
_PREVIEW_PIXELS, _MOST_PIXELS_A_CM = 1_500, 56
_LOWEST = 9.0
"""The height in centimetres at which every chart still holds its text."""


def last_options() -> FigureOptions:
    """The options for a new figure: the size and the choice of colour that were last used."""
    saved, (width, height) = QSettings(), FigureOptions().centimetres
    return FigureOptions(
        (
            float(str(saved.value("figure/width", width))),
            float(str(saved.value("figure/height", height))),
        ),
        black_and_white=bool(saved.value("figure/black_and_white", False, bool)),
    )


class _Preview(QWidget):
    """Shows a figure whole, and a small one not much larger than it will be."""

    def __init__(self) -> None:
        super().__init__()
        self.image, self.centimetres = QImage(), 1.0
        self.setAccessibleName("Preview of the figure")
        self.setMinimumSize(360, 240)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().mid())
            if self.image.isNull():
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")
                return
            room = QSizeF(
                min(self.width() - 16, _MOST_PIXELS_A_CM * self.centimetres), self.height() - 16
            )
            area = QRectF()
            area.setSize(QSizeF(self.image.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
            area.moveCenter(QRectF(self.rect()).center())
            pixels = (area.size() * self.devicePixelRatioF()).toSize()
            smooth = Qt.TransformationMode.SmoothTransformation
            painter.drawImage(area, self.image.scaled(pixels, mode=smooth))


class FigureDialog(QDialog):
    """Sets a chart's options, and then saves it or passes the options to `add_to_report`."""

    def __init__(
        self,
        session: Session,
        chart: Chart,
        options: FigureOptions,
        add_to_report: Callable[[FigureOptions], object],
        parent: QWidget | None = None,
        of_results: bool = True,
    ) -> None:
        super().__init__(parent or QApplication.activeWindow())
        self._session, self._chart, self._given = session, chart, options
        self._project = session.project if of_results else None
        self._add_to_report = add_to_report
        self.setWindowTitle("Figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._timer = QTimer(self, singleShot=True, interval=250)
        self._timer.timeout.connect(self._request_preview)

        self.size_boxes = [
            self._size_box(name, size)
            for name, size in zip(("Width", "Height"), options.centimetres, strict=True)
        ]
        self._shape: float | None = self.size_boxes[1].value() / self.size_boxes[0].value()
        self.size_boxes[0].valueChanged.connect(self._keep_shape)
        self.size_boxes[1].valueChanged.connect(self._free_shape)
        self.black_and_white = tick_box("Black and white")
        self.black_and_white.setChecked(options.black_and_white)
        self.black_and_white.toggled.connect(self._changed)
        self.title = self._field("Title", options.title, "None")
        self.legend_place = Choice[str](
            "Place of the legend", self._changed, zip(_PLACE_NAMES, LEGEND_PLACES, strict=True)
        )
        self.legend_place.select(options.legend_place)
        self.legend_place.setParent(self)
        self.legend_place.hide()
        self.x_labels: dict[str, QLineEdit] = {}
        self.y_labels: dict[str, QLineEdit] = {}
        self.legend_names: dict[str, QLineEdit] = {}
        self.headings: dict[str, QLineEdit] = {}
        self._form = QFormLayout()
        self._form.addRow("Width", self.size_boxes[0])
        self._form.addRow("Height", self.size_boxes[1])
        self._form.addRow("", self.black_and_white)
        self._form.addRow("Title", self.title)

        self.preview, self.warning = _Preview(), Banner()
        self.caption = named(QPlainTextEdit(readOnly=True), "Caption")
        self.caption.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 12)
        self.copy_button = button("Copy caption", self._copy_caption)
        self.copy_button.setEnabled(False)
        self.report_button = button("Add to the report", self.add)
        self.save_button = button(
            "Save…",
            self.save,
            "Save as PNG, SVG or PDF, with the numbers and the caption beside it.",
        )
        buttons = row(
            self.copy_button,
            None,
            self.report_button,
            self.save_button,
            button("Cancel", self.reject),
        )
        (controls := scrolling(self._form)).setFixedWidth(340)
        figure = column(self.preview, self.warning, self.caption, grow=self.preview)
        body = row(controls, figure, grow=figure)
        self.setLayout(layout := column(body, buttons, grow=body))
        layout.setContentsMargins(10, 10, 10, 10)
        for one in self.findChildren(QPushButton):  # Enter in a field only ends the typing
            one.setAutoDefault(False)
        self.resize(1080, 640)
        self.finished.connect(self._stop_previews)
        self._request_preview()

    def _size_box(self, name: str, centimetres: float) -> QDoubleSpinBox:
        box = named(QDoubleSpinBox(decimals=1, minimum=4, maximum=80, suffix=" cm"), name)
        box.setValue(centimetres)
        box.valueChanged.connect(self._changed)
        return box

    def _keep_shape(self, width: float) -> None:
        """Let the height follow the width, until the user has set a height."""
        if self._shape:
            lowest = min(_LOWEST, self._given.centimetres[1])
            with QSignalBlocker(self.size_boxes[1]):
                self.size_boxes[1].setValue(max(lowest, width * self._shape))

    def _free_shape(self) -> None:
        self._shape = None

    def _field(self, name: str, text: str, hint: str) -> QLineEdit:
        field = named(QLineEdit(text, placeholderText=hint), name)
        field.setCursorPosition(0)
        field.textChanged.connect(self._changed)
        return field

    @property
    def options(self) -> FigureOptions:
        """The options as they are set now."""

        def typed(fields: Mapping[str, QLineEdit], given: dict[str, str]) -> dict[str, str]:
            texts = given | {own: field.text().strip() for own, field in fields.items()}
            return {own: text for own, text in texts.items() if text != own}

        return replace(
            self._given,
            centimetres=(self.size_boxes[0].value(), self.size_boxes[1].value()),
            title=self.title.text().strip(),
            black_and_white=self.black_and_white.isChecked(),
            x_labels=typed(self.x_labels, self._given.x_labels),
            y_labels=typed(self.y_labels, self._given.y_labels),
            legend_names=typed(self.legend_names, self._given.legend_names),
            headings=typed(self.headings, self._given.headings),
            legend_place=self.legend_place.value,
        )

    def _changed(self, *_: object) -> None:
        self._timer.start()

    def _stop_previews(self) -> None:
        self._timer.stop()
        self._session.viewer.drop(self)

    def _request_preview(self) -> None:
        options = self.options
        dpi = min(300, round(_PREVIEW_PIXELS * 2.54 / max(options.centimetres)))
        drawing = call(opened.figure_preview, self._project, self._chart, options, dpi)
        self._session.viewer.ask(self, drawing, self._show, self._show_error)

    def _show_error(self, message: str) -> None:
        self.warning.say(message, "error")

    def _show(self, figure: PrintedFigure) -> None:
        self.preview.image = QImage.fromData(figure.data)
        self.preview.centimetres = self.size_boxes[0].value()
        self.preview.update()
        self.caption.setPlainText(figure.caption)
        self.copy_button.setText("Copy caption")
        self.copy_button.setEnabled(True)
        self.warning.say(" ".join(figure.warnings), "warning")
        self._offer("Horizontal axis", self.x_labels, figure.x_labels, self._given.x_labels)
        self._offer("Vertical axis", self.y_labels, figure.y_labels, self._given.y_labels)
        if figure.legend_names and not self.legend_names:
            self._form.addRow("Legend", self.legend_place)
            self.legend_place.show()
        self._offer(
            "Legend entry", self.legend_names, figure.legend_names, self._given.legend_names
        )
        self._offer("Heading", self.headings, figure.headings, self._given.headings)

    def _offer(
        self, name: str, fields: dict[str, QLineEdit], own: Sequence[str], given: Mapping[str, str]
    ) -> None:
        """Add a field for each of the chart's `own` texts that has none yet."""
        for text in own:
            if text not in fields:
                caption = f"{name} {len(fields) + 1}" if len(own) > 1 else name
                hint = text if fields is self.legend_names else "None"
                fields[text] = self._field(caption, given.get(text, text), hint)
                fields[text].setToolTip(tip(text))
                self._form.addRow(caption, fields[text])

    def _copy_caption(self) -> None:
        QApplication.clipboard().setText(self.caption.toPlainText())
        self.copy_button.setText("Copied")

    def _finish(self) -> FigureOptions:
        """Close the dialog, remember its size and colours for the next figure, and give the options."""
        options, saved = self.options, QSettings()
        saved.setValue("figure/width", options.centimetres[0])
        saved.setValue("figure/height", options.centimetres[1])
        saved.setValue("figure/black_and_white", options.black_and_white)
        self.accept()
        return options

    def add(self) -> None:
        """Add the figure to the report as it is in the preview."""
        self._add_to_report(self._finish())

    def save(self) -> None:
        """Ask for a file, and save the figure there with its numbers and its caption."""
        if not (path := dialogs.new_file(self, "Save figure", "figure", "png", "svg", "pdf")):
            return
        if there := [file.name for file in files_beside(Path(path)) if file.exists()]:
            question = f"The numbers and the caption are saved too. Replace {' and '.join(there)}?"
            if (
                QMessageBox.question(self, "Save figure", question)
                != QMessageBox.StandardButton.Yes
            ):
                return
        session = self._session
        saving = call(opened.save_figure, self._project, self._chart, path, self._finish())
        session.viewer.ask(Saving(), saving, session.status_message.emit, session.failed.emit)
