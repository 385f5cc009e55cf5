"""A field for a selection of documents, with a menu of what the project has."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import query
from clusterlab.corpus.groups import value_key

from .. import dialogs
from ..helper import naming
from ..session import Session
from .basics import menu_text, row, small_button, text_field, tip
from .groups import GroupsDialog

_MOST_IN_A_MENU = 36
_HELP = (
    "A slice, years such as 1946-1991, country=USA,CAN, theme=3, or the name of a saved selection. "
    "With ; between them, all must hold."
)


class SelectionField(QWidget):
    """A field for conditions on documents, between semicolons.

    Its menu has the slices, the fields' values and the saved selections, and leads to the groups.
    """

    changed = Signal()

    def __init__(
        self, session: Session, name: str, hint: str = "All documents", themes: bool = True
    ) -> None:
        super().__init__()
        self._session = session
        self.field, self.menu = text_field(name, hint), QMenu(self)
        self.field.setToolTip(tip(_HELP))
        self.field.editingFinished.connect(self._emit_if_changed)
        # An empty field reads as all documents, so it must mean them without waiting for Enter.
        self.field.textEdited.connect(lambda text: None if text else self._emit_if_changed())
        self.menu.setToolTipsVisible(True)
        self.menu.aboutToShow.connect(self._fill_menu)
        self._emitted = self.conditions
        self._offered: Mapping[str, Sequence[str]] = {}
        self._saved: Mapping[str, list[str]] = {}
        self._with_themes = themes
        session.opened.connect(self._forget_saved)
        pick = small_button("…", f"Pick for {name}", lambda: self.menu.popup(QCursor.pos()))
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
        """Offer the project's slices, each metadata field's values, and the themes."""
        offered = {"": outline.tagged} | outline.fields
        if self._with_themes and outline.themes:
            offered[outline.theme_field] = [
                str(number) if {*label} & {*";|"} else label
                for number, label in outline.themes.items()
            ]
        self._offered = offered
        self._follow_names()

    def _forget_saved(self) -> None:
        self._saved = {}

    def _follow_names(self) -> None:
        """Replace a selection that was renamed by its new name, and a removed one by its conditions."""
        before, self._saved = self._saved, self._session.choices.selections
        now = set(map(value_key, self._saved))
        gone = {value_key(n): own for n, own in before.items() if value_key(n) not in now}
        if any(value_key(one) in gone for one in self.conditions):
            renamed = {
                old: [name]
                for old, conditions in gone.items()
                for name, own in self._saved.items()
                if own == conditions
            }
            means = gone | renamed
            self.show_conditions(
                [own for one in self.conditions for own in means.get(value_key(one), [one])]
            )

    def _fill_menu(self) -> None:
        for submenu in self.menu.findChildren(QMenu):
            submenu.deleteLater()
        self.menu.clear()
        choices = self._session.choices
        for name, conditions in choices.selections.items():
            action = self.menu.addAction(menu_text(name), partial(self._use, [name]))
            action.setToolTip(tip("; ".join(conditions)))
        self.menu.addSeparator()
        for name, values in self._offered.items():
            self._add_values(name, values)
        self.menu.addSeparator()
        self.menu.addAction("Group values…", partial(self._edit_groups, ""))
        self._add_names("Edit groups", list(choices.groups), self._edit_groups)
        self.menu.addSeparator()
        self.menu.addAction("Save this selection…", self._save).setEnabled(bool(self.conditions))
        self._add_names("Rename a selection", list(choices.selections), self._rename)
        self._add_names("Remove a selection", list(choices.selections), self._remove)

    def _add_values(self, name: str, values: Sequence[str]) -> None:
        menu = self.menu.addMenu(menu_text(name) or "Slice")
        for start in range(0, len(values), _MOST_IN_A_MENU):
            some = values[start : start + _MOST_IN_A_MENU]
            long = len(values) > _MOST_IN_A_MENU
            own = menu.addMenu(menu_text(f"{some[0]} – {some[-1]}")) if long else menu
            for value in some:
                own.addAction(menu_text(value), partial(self._pick, name, value))

    def _add_names(self, title: str, names: list[str], action: Callable[[str], None]) -> None:
        """Add a submenu that does something with one of these names, if there are any."""
        if names:
            menu = self.menu.addMenu(title)
            for name in names:
                menu.addAction(menu_text(name), partial(action, name))

    def _pick(self, name: str, value: str) -> None:
        """Add `name=value` to the conditions, or `|value` to a condition on the same field."""
        conditions, saved = list(self.conditions), set(map(value_key, self._saved))
        same = [
            n
            for n, one in enumerate(conditions)
            if one.rpartition("=")[0] == name and value_key(one) not in saved
        ]
        if same:
            conditions[same[0]] += f"|{value}"
        else:
            conditions.append(f"{name}={value}" if name else value)
        self._use(conditions)

    def _use(self, conditions: Sequence[str]) -> None:
        self.field.setText("; ".join(conditions))
        self._emit_if_changed()

    def _edit_groups(self, name: str) -> None:
        GroupsDialog(self, self._session, name).open()

    def _save(self) -> None:
        session = self._session

        def checked(saved: dict[str, list[str]]) -> None:
            self.show_conditions([name])
            if saved == session.choices.selections:
                self.changed.emit()
            session.corrections.correct(selections=saved)
            session.status_message.emit(f"“{name}” now stands for {'; '.join(saved[name])}.")

        if name := dialogs.text(self, "Save this selection", "Its name in captions and legends"):
            asked = query(naming.edited_selections, {name: self.conditions})
            session.ask(object(), asked, checked)

    def _rename(self, old: str) -> None:
        session = self._session
        if new := dialogs.text(self, "Rename the selection", "Its new name", old):
            asked = query(naming.edited_selections, rename={old: new})
            session.ask(object(), asked, lambda new: session.corrections.correct(selections=new))

    def _remove(self, name: str) -> None:
        session = self._session
        kept = {one: own for one, own in session.choices.selections.items() if one != name}
        session.corrections.correct(selections=kept)
        session.status_message.emit(f"The selection “{name}” is removed. Undo brings it back.")

    def _emit_if_changed(self) -> None:
        if self.conditions != self._emitted:
            self._emitted = self.conditions
            self.changed.emit()
