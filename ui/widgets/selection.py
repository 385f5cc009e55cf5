"""A field for a selection of documents, with a menu of what the project has."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from clusterlab.actions.replies import Outline

from .basics import row, small_button, text_field, tip

_MOST_IN_A_MENU = 36


class SelectionField(QWidget):
    """A field for conditions on documents, between semicolons, with a menu of slices and metadata values."""

    changed = Signal()

    def __init__(self, name: str, hint: str = "All documents", themes: bool = True) -> None:
        super().__init__()
        self.field, self._menu = text_field(name, hint), QMenu(self)
        self.field.setToolTip(
            tip(
                "A slice, years such as 1946-1991, country=USA|CAN, or theme=3. With ; between them, all must hold."
            )
        )
        self.field.editingFinished.connect(self._emit_if_changed)
        self._emitted = self.conditions
        self._offered: object = None
        self._with_themes = themes
        pick = small_button("…", f"Pick for {name}", lambda: self._menu.popup(QCursor.pos()))
        self.setLayout(layout := row(self.field, pick, grow=self.field))
        layout.setSpacing(1)

    @property
    def conditions(self) -> tuple[str, ...]:
        """The conditions typed in the field, split at semicolons."""
        return tuple(part.strip() for part in self.field.text().split(";") if part.strip())

    def show_conditions(self, conditions: Sequence[str]) -> None:
        """Put conditions in the field, without emitting `changed`."""
        self.field.setText("; ".join(conditions))
        self._emitted = self.conditions

    def offer(self, outline: Outline) -> None:
        """Fill the menu with the project's slices, each metadata field's values, and the themes."""
        offered = {"": outline.tagged} | outline.fields
        if self._with_themes and outline.themes:
            offered[outline.theme_field] = [
                str(number) if {*label} & {*";|"} else label
                for number, label in outline.themes.items()
            ]
        if self._offered == offered:
            return
        self._offered = offered
        self._menu.clear()
        for name, values in offered.items():
            menu = self._menu.addMenu(name.replace("&", "&&") or "Slice")
            for start in range(0, len(values), _MOST_IN_A_MENU):
                some = values[start : start + _MOST_IN_A_MENU]
                long = len(values) > _MOST_IN_A_MENU
                own = menu.addMenu(f"{some[0]} – {some[-1]}".replace("&", "&&")) if long else menu
                for value in some:
                    own.addAction(value.replace("&", "&&"), partial(self._pick, name, value))

    def _pick(self, name: str, value: str) -> None:
        """Add `name=value` to the conditions, or `|value` to a condition on the same field."""
        conditions = list(self.conditions)
        same = [n for n, one in enumerate(conditions) if one.rpartition("=")[0] == name]
        if same:
            conditions[same[0]] += f"|{value}"
        else:
            conditions.append(f"{name}={value}" if name else value)
        self.field.setText("; ".join(conditions))
        self._emit_if_changed()

    def _emit_if_changed(self) -> None:
        if self.conditions != self._emitted:
            self._emitted = self.conditions
            self.changed.emit()
