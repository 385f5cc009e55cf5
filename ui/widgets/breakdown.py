"""The lists with which the user breaks a count down by one field or by two."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from .basics import Choice, row

_NO_SECOND = ("and by…", "")


class BreakdownChoice(QWidget):
    """A list of fields, and beside it a list of the others for a second field."""

    def __init__(self, name: str, changed: Callable[[], object]) -> None:
        super().__init__()
        self._changed = changed
        self._options: Sequence[tuple[str, str]] = ()
        self.first = Choice[str](name, self._first_changed, ())
        self.second = Choice[str]("A second field", changed, [_NO_SECOND])
        self.setLayout(row(self.first, self.second))

    @property
    def fields(self) -> tuple[str, str]:
        """The first field, and the second or an empty text."""
        return self.first.value if self.first.count() else "slice", self.second.value

    def offer(self, options: Sequence[tuple[str, str]], default: str = "slice") -> None:
        """Offer these (label, field) pairs."""
        self._options = options
        self.first.offer(options, default)
        self._offer_second()

    def _offer_second(self) -> None:
        first = self.fields[0]
        others = [name for _, name in self._options if name not in (first, "all", "document")]
        others *= first not in ("all", "document")
        self.second.offer([_NO_SECOND, *((f"and by {name}", name) for name in others)], "")
        self.second.setEnabled(bool(others))

    def _first_changed(self) -> None:
        self._offer_second()
        self._changed()


def table_caption(counted: str, fields: Sequence[str]) -> str:
    """The title of a table of something that is `counted` by some fields."""
    by = " and ".join(name for name in fields if name not in ("", "all"))
    return f"{counted}{f' by {by}' * bool(by)}, with 95% intervals"
