"""A form for some of the settings, made from the settings' own descriptions."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtWidgets import QComboBox, QFormLayout, QGridLayout, QLineEdit, QWidget

from clusterlab.embeddings.models import label as model_label
from clusterlab.errors import ClusterLabError
from clusterlab.project.settings import OPTIONS, Option, Settings, flag_of

from .. import dialogs
from ..session import Session
from .basics import Banner, Choice, button, column, label, panel, row, tick_box, tip

_SUGGESTIONS = {
    "slice_by": ["decade", "year", "20y", "50y", "all"],
    "language": ["en", "de", "nl", "fr", "es", "it"],
    "encoding": ["", "utf-8", "cp1252", "latin-1", "mac_roman", "cp1250", "cp1251"],
    "text_column": [""],
    "date_column": [""],
}


class SettingsForm(QWidget):
    """Each field changes the session at once. A bad value is explained in place, and undone."""

    def __init__(self, session: Session, names: Iterable[str], explain: bool = True) -> None:
        super().__init__()
        self._session = session
        self._setters: dict[str, Callable[[Any], object]] = {}
        self.fields: dict[str, Any] = {}
        self.error = Banner()
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in names:
            option = OPTIONS[name]
            widget = self._widget(name, option)
            self.fields[name].setAccessibleName(option.label)
            widget.setToolTip(tip(option.help))
            if option.kind is bool:
                form.addRow(widget)
            else:
                form.addRow(option.label, widget)
            if explain:
                form.addRow(label(option.help, faint=True))
        self.setLayout(column(self.error, form))
        session.settings_changed.connect(self._show)
        session.preview_changed.connect(self._show)
        self._show()

    def _commit(self, name: str, value: Any) -> None:
        option = OPTIONS[name]
        try:
            self._session.change(**{name: _parsed(name, option, value)})
            self.error.say("")
        except ClusterLabError as error:
            self.error.say(str(error).replace(flag_of(name), option.label), "error")
            self._setters[name](getattr(self._session.settings, name))

    def _show(self) -> None:
        columns = self._session.preview.columns if self._session.preview else []
        offered = {"text_column": columns, "date_column": columns}
        offered["slice_by"] = [f"column:{name}" for name in columns]
        for name, setter in self._setters.items():
            field = self.fields[name]
            if name in offered:
                items = _SUGGESTIONS[name] + offered[name]
                if items != [field.itemText(place) for place in range(field.count())]:
                    field.clear()
                    field.addItems(items)
            if not (isinstance(field, QLineEdit) and field.hasFocus() and field.isModified()):
                setter(getattr(self._session.settings, name))

    def _widget(self, name: str, option: Option) -> QWidget:
        field: Any
        if option.kind is bool:
            field = tick_box(option.label)
            field.clicked.connect(lambda: self._commit(name, field.isChecked()))
            self._setters[name] = field.setChecked
        elif option.kind is tuple and option.choices:
            field = self._ticks(name, option)
        elif option.choices:
            options: list[tuple[str, Any]] = [(choice, choice) for choice in option.choices]
            options[:0] = [("as in the preset", None)] * (getattr(Settings(), name) is None)
            field = Choice(option.label, lambda: self._commit(name, field.value), options)
            self._setters[name] = field.select
        elif name in _SUGGESTIONS:
            field = QComboBox(editable=True)
            field.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            field.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            field.addItems(_SUGGESTIONS[name])
            field.lineEdit().setPlaceholderText("automatic")
            for signal in (field.activated, field.lineEdit().editingFinished):
                signal.connect(lambda *_: self._commit(name, field.currentText()))
            self._setters[name] = lambda value: field.setCurrentText(value or "")
        else:
            field = QLineEdit()
            field.setPlaceholderText("as in the preset" if option.kind in (int, float) else "none")
            field.editingFinished.connect(lambda: self._commit(name, field.text()))
            self._setters[name] = lambda value: field.setText(_as_text(value))
        self.fields[name] = field
        if option.is_path or name == "vectors":
            browse = button("Browse…", lambda: self._browse(name))
            browse.setAccessibleName(f"Browse for {option.label}")
            return panel(row(field, browse, grow=field))
        widget: QWidget = field
        return widget

    def _ticks(self, name: str, option: Option) -> QWidget:
        boxes = {choice: tick_box(model_label(choice)) for choice in option.choices}
        grid = QGridLayout()
        grid.setSpacing(2)
        for place, box in enumerate(boxes.values()):
            grid.addWidget(box, place % 3, place // 3)
            box.clicked.connect(
                lambda: self._commit(name, [key for key, one in boxes.items() if one.isChecked()])
            )

        def tick(chosen: tuple[str, ...]) -> None:
            for choice, box in boxes.items():
                box.setChecked(choice in chosen)

        self._setters[name] = tick
        return panel(grid)

    def _browse(self, name: str) -> None:
        ask = dialogs.folder if name == "tagger_model" else dialogs.existing_file
        if path := ask(self, OPTIONS[name].label):
            self._commit(
                name, [*self._session.settings.vectors, path] if name == "vectors" else path
            )


def _as_text(value: Any) -> str:
    return "; ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)


def _parsed(name: str, option: Option, value: Any) -> Any:
    """A field's text as a value. What is not a number stays text, for the settings to refuse."""
    if not isinstance(value, str):
        return value
    if not (text := value.strip()):
        return getattr(Settings(), name)
    if option.kind is tuple:
        return text.split(";")
    try:
        return option.kind(text.replace(",", ".") if option.kind is float else text)
    except ValueError:
        return text
