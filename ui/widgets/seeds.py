"""The seeds of the theme that the user teaches, with further ones to choose from."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from clusterlab.analyses.description import query
from clusterlab.analyses.themes.analysis import editing

from ..session import Session
from .basics import button, column, label, named, row, text_field

_NEW = "Name your theme, and give a few seed words: words that its passages would use."
_STEPS = (
    "Teach it in either way: add seed words that its passages would use, or mark the passages "
    "below with “Belongs” and “Does not”. It changes at once, and Ctrl+Z undoes a step."
)


class SeedWords(QWidget):
    """A row in which the picked theme's seeds are edited, or a new theme is named and seeded."""

    taught = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.theme = session, ""
        self._shown: tuple[str, Sequence[str]] = "", []
        self.suggested: Sequence[str] = []
        self.title = label(wrap=False)
        self.name = text_field("Name of the theme", "Its name", 190)
        self.words = text_field("Seed words", "Such as: disarmament, nuclear weapons, arms race")
        for field in (self.name, self.words):
            field.returnPressed.connect(self._keep)
        self.keep_button = button("Apply", self._keep, "The theme is fitted at once.")
        self.suggestions = named(QLabel(textFormat=Qt.TextFormat.RichText), "Suggested seeds")
        self.suggestions.setWordWrap(True)
        self.suggestions.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.suggestions.linkActivated.connect(lambda link: self._add(self.suggested[int(link)]))
        fields = row(self.title, self.name, self.words, self.keep_button, grow=self.words)
        self.steps = label(faint=True)
        self.setLayout(column(self.steps, fields, self.suggestions))
        self.show_theme("")

    @property
    def is_new(self) -> bool:
        """Whether a new theme is being typed."""
        return not self.theme

    def show_theme(self, name: str, seeds: Sequence[str] = (), more: Sequence[str] = ()) -> None:
        """Show a theme's seeds and `more` to add; without a name, empty fields for a new theme."""
        if not name or (name, seeds) != self._shown:
            self.words.setText(", ".join(seeds))
        self.theme, self._shown, self.suggested = name, (name, seeds), more
        self.title.setText(f"Seed words of “{name[:40]}”" if name else "New theme")
        self.steps.setText(_STEPS if name else _NEW)
        self.name.clear()
        self.name.setVisible(not name)
        links = (f"<a href='{n}'>{escape(word)}</a>" for n, word in enumerate(more))
        self.suggestions.setText(f"Click to add: {', '.join(links)}" if more else "")
        self.suggestions.setVisible(bool(name))

    def _typed(self) -> list[str]:
        return [seed.strip() for seed in self.words.text().split(",") if seed.strip()]

    def _add(self, word: str) -> None:
        self.words.setText(", ".join(dict.fromkeys([*self._typed(), word])))
        self._keep()

    def _keep(self) -> None:
        session, name = self._session, self.theme or " ".join(self.name.text().split())
        labels = session.outline.themes.values() if session.outline else ()
        if self.is_new and not (name and self._typed()):
            session.status_message.emit("Type a name for the theme, and its seed words.")
            (self.words if name else self.name).setFocus()
        elif self.is_new and name.casefold() in map(str.casefold, labels):
            session.failed.emit(
                f"There is a theme “{name}”. Pick it to change its seeds, or choose another name."
            )
        else:
            session.theme_edits.change(query(editing.set_seeds, name, self._typed()))
            self.taught.emit(name)
