"""A form for some of the settings, made from the settings' own descriptions."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QFormLayout, QGridLayout, QLineEdit, QWidget

from clusterlab.analyses.description import AnyAnalysis
from clusterlab.bundled import built_in_lists
from clusterlab.embeddings.models import label as model_label
from clusterlab.errors import ClusterLabError, worded
from clusterlab.project.options import MORE_GROUP, BaseSettings, Option

from .. import dialogs
from ..session import Session
from .basics import Banner, Choice, button, collapsible, column, label, panel, row, tick_box, tip

_SUGGESTIONS = {
    "slice_by": ["decade", "year", "20y", "50y", "all"],
    "language": ["en", "de", "nl", "fr", "es", "it"],
    "encoding": ["", "utf-8", "cp1252", "latin-1", "mac_roman", "cp1250", "cp1251"],
    **{name: [""] for name in ("text_column", "date_column", "label", "values", "group")},
    "groups": built_in_lists(),
    "weat": ["", *built_in_lists()],
}
_IN_WORDS = {
    "language": {
        "en": "English",
        "de": "German",
        "nl": "Dutch",
        "fr": "French",
        "es": "Spanish",
        "it": "Italian",
    },
    "slice_by": {
        "20y": "20 years",
        "50y": "50 years",
        "all": "all in one slice",
        "column:": "the field ",
        "decade+column:": "decade and the field ",
    },
}
"""The words that are shown for some settings' codes. A field's name follows a code with a colon."""


class SettingsForm(QWidget):
    """Fields for the named settings, which change the session at once. A bad value is explained and undone."""

    def __init__(
        self,
        session: Session,
        names: Iterable[str],
        explain: bool = True,
        analysis: AnyAnalysis | None = None,
        rare: Collection[str] = (),
    ) -> None:
        super().__init__()
        self._session, self._analysis = session, analysis
        self._options = self._settings.options()
        self._setters: dict[str, Callable[[Any], object]] = {}
        self.fields: dict[str, Any] = {}
        self.error = Banner()
        usual, expert = QFormLayout(), QFormLayout()
        for name in names:
            option = self._options[name]
            form = expert if option.group == MORE_GROUP or name in rare else usual
            form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
            widget = self._widget(name, option)
            self.fields[name].setAccessibleName(option.label)
            widget.setToolTip(tip(option.help))
            if option.kind is bool:
                form.addRow(widget)
            else:
                form.addRow(option.label, widget)
            if explain:
                form.addRow(label(option.help, faint=True))
        more = [collapsible("More settings", panel(expert))] if expert.rowCount() else []
        self.setLayout(column(self.error, usual, *more))
        session.settings_changed.connect(self._show_settings)
        session.preview_changed.connect(self._show_settings)
        self._show_settings()

    @property
    def _settings(self) -> BaseSettings:
        return self._session.settings_of(self._analysis)

    def _commit(self, name: str, value: object) -> None:
        """Store a field's value in the session's settings, or show why not and reset the field."""
        option = self._options[name]
        try:
            change = {name: _parsed(option, value, getattr(type(self._settings), name))}
            if self._analysis:
                self._session.change_further(self._analysis, **change)
            else:
                self._session.change(**change)
            self.error.say("")
        except ClusterLabError as error:
            self.error.say(worded(error.parts, self._settings.labels()), "error")
            self._setters[name](getattr(self._settings, name))

    def _show_settings(self) -> None:
        preview = self._session.preview
        columns = preview.columns if preview else []
        fields = preview.fields if preview else []
        offered = dict.fromkeys(("text_column", "date_column"), columns)
        offered |= {
            "slice_by": [f"{time}column:{name}" for time in ("", "decade+") for name in fields],
            "label": [*fields, "slice"],
            "group": fields,
        }
        cells = (
            preview.documents.columns.get(getattr(self._settings, "label", ""), [])
            if preview
            else []
        )
        offered["values"] = [
            str(value) for value, _ in Counter(filter(None, cells)).most_common(30)
        ]
        for name, setter in self._setters.items():
            field = self.fields[name]
            for box in (field.findChildren(QComboBox) or [field]) if name in offered else ():
                items = [_in_words(name, one) for one in _SUGGESTIONS[name] + offered[name]]
                if items != [box.itemText(index) for index in range(box.count())]:
                    box.clear()
                    box.addItems(items)
            if not (isinstance(field, QLineEdit) and field.hasFocus() and field.isModified()):
                setter(getattr(self._settings, name))

    def _widget(self, name: str, option: Option) -> QWidget:
        """Make the control that suits a setting's type, and register how it is read and set."""
        field: Any
        if option.kind is bool:
            field = tick_box(option.label)
            field.clicked.connect(lambda: self._commit(name, field.isChecked()))
            self._setters[name] = field.setChecked
        elif option.kind is tuple and option.choices:
            field = self._ticks(name, option)
        elif option.choices:
            labels = {"auto": "automatic", **option.choice_labels}
            options: list[tuple[str, str | None]] = [(labels.get(c, c), c) for c in option.choices]
            if getattr(type(self._settings), name) is None:
                options.insert(0, ("automatic", None))
            field = Choice(option.label, lambda: self._commit(name, field.value), options)
            self._setters[name] = field.select
        elif option.parts:
            field = self._parts(name, option)
        elif name in _SUGGESTIONS:
            field = _suggesting(
                name, lambda: self._commit(name, _as_code(name, field.currentText()))
            )
            field.lineEdit().setPlaceholderText("none" if self._analysis else "automatic")
            self._setters[name] = lambda value: field.setCurrentText(_in_words(name, value or ""))
        else:
            field = QLineEdit()
            automatic = option.kind in (int, float) or name in ("model", "tagger_model")
            field.setPlaceholderText("automatic" if automatic else "none")
            field.editingFinished.connect(lambda: self._commit(name, field.text()))
            self._setters[name] = lambda value: field.setText(_as_text(value))
        self.fields[name] = field
        if option.is_path or name in ("vectors", "model", "words"):
            browse = button("Browse…", lambda: self._browse(name))
            browse.setAccessibleName(f"Browse for {option.label}")
            return panel(row(field, browse, grow=field))
        widget: QWidget = field
        return widget

    def _ticks(self, name: str, option: Option) -> QWidget:
        """Make a grid of check boxes for a setting that takes several of its choices."""
        boxes = {choice: tick_box(model_label(choice)) for choice in option.choices}
        grid = QGridLayout()
        grid.setSpacing(2)
        for index, box in enumerate(boxes.values()):
            grid.addWidget(box, index % 3, index // 3)
            box.clicked.connect(
                lambda: self._commit(name, [key for key, one in boxes.items() if one.isChecked()])
            )

        def tick(chosen: tuple[str, ...]) -> None:
            for choice, box in boxes.items():
                box.setChecked(choice in chosen)

        self._setters[name] = tick
        return panel(grid)

    def _parts(self, name: str, option: Option) -> QWidget:
        """A field for each of a fixed number of values. They count once all or none are filled."""
        committed = None

        def commit() -> None:
            texts = [box.currentText().strip() for box in boxes]
            if all(texts) or not any(texts):
                self._commit(name, texts)

        def browse(box: QComboBox) -> None:
            if path := dialogs.existing_file(self, "A list of words"):
                box.setCurrentText(path)
                commit()

        def show(values: tuple[str, ...]) -> None:
            nonlocal committed
            # Half-filled fields stay as they are until the setting itself changes.
            if values or values != committed:
                for box, value in zip(boxes, values or [""] * len(boxes), strict=True):
                    box.setCurrentText(value)
            committed = values

        boxes = [_suggesting(name, commit) for _ in option.parts]
        lines = []
        for part, box in zip(option.parts, boxes, strict=True):
            box.setAccessibleName(f"{option.label} {part}")
            files = [button("File…", partial(browse, box))] if name != "values" else []
            lines.append(row(part, box, *files, grow=box))
        self._setters[name] = show
        return panel(column(*lines))

    def _browse(self, name: str) -> None:
        option = self._options[name]
        ask = dialogs.folder if name.endswith("model") else dialogs.existing_file
        if path := ask(self, option.label):
            self._commit(name, [*getattr(self._settings, name), path] if option.flag else path)


def _suggesting(name: str, commit: Callable[[], None]) -> QComboBox:
    """A field to type in, with a list of likely values."""
    box = QComboBox(editable=True)
    box.setLineEdit(typed := QLineEdit())
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.addItems([_in_words(name, one) for one in _SUGGESTIONS[name]])
    for signal in (box.activated, typed.editingFinished):
        signal.connect(lambda *_: commit())
    return box


def _in_words(name: str, value: str) -> str:
    """A setting's value as its field shows it, such as "English" for "en"."""
    code, colon, field = value.partition(":")
    return _IN_WORDS.get(name, {}).get(code + colon, code + colon) + field


def _as_code(name: str, text: str) -> str:
    """The value that a field's text stands for. A code that was typed stands for itself."""
    text = text.strip()
    for code, words in _IN_WORDS.get(name, {}).items():
        if text.lower() == words.lower() or (code.endswith(":") and text.startswith(words)):
            return code + text[len(words) :]
    return re.sub(r"^(\d+) years$", r"\1y", text) if name == "slice_by" else text


def _as_text(value: object) -> str:
    return "; ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)


def _parsed(option: Option, value: object, default: object) -> object:
    """A field's text as a value. What is not a number stays text, for the settings to refuse."""
    if not isinstance(value, str):
        return value
    if not (text := value.strip()):
        return default
    if option.kind is tuple:
        return text.split(";")
    try:
        return option.kind(text.replace(",", ".") if option.kind is float else text)
    except ValueError:
        return text
