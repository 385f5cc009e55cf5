"""A button for the fields within whose values two selections are compared."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from clusterlab.actions.replies import Outline

from .basics import menu_text, tip

_LONGEST_CAPTION = 40


class WithinButton(QPushButton):
    """Its menu has a tick for each field, and its caption names those that are ticked."""

    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        self._changed, self._menu = changed, QMenu(self)
        self._offered: list[str] = []
        self.fields: tuple[str, ...] = ()
        self.setMenu(self._menu)
        self.setAccessibleName("Compare like with like")
        self.setToolTip(
            tip("Compare only documents that are alike, such as trials for the same offence.")
        )
        self.show_fields(())

    def offer(self, outline: Outline) -> None:
        """Fill the menu with the project's fields, and with the units of time."""
        self._offered = [*outline.fields, "decade", "year", "slice"]
        self.show_fields(self.fields)

    def show_fields(self, fields: Sequence[str]) -> None:
        """Tick these fields, without calling `changed`."""
        self.fields, names = tuple(fields), " and ".join(fields)
        cut = names if len(names) <= _LONGEST_CAPTION else f"{names[:_LONGEST_CAPTION]}…"
        self.setText(menu_text(f"Within the same {cut}") if fields else "Like with like")
        self._menu.clear()
        for name in dict.fromkeys([*self._offered, *fields]):
            action = self._menu.addAction(menu_text(f"Same {name}"), partial(self._toggle, name))
            action.setCheckable(True)
            action.setChecked(name in fields)

    def _toggle(self, name: str) -> None:
        others = [one for one in self.fields if one != name]
        self.show_fields(others if name in self.fields else [*others, name])
        self._changed()
