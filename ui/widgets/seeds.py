"""The seed words of the themes that the user teaches."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from clusterlab.bundled import PLUTCHIK, list_path
from clusterlab.calls import call
from clusterlab.text.lists import read_seeds

from .. import dialogs
from ..session import Session
from .basics import Choice, button, row, text_field


class SeedWords(QWidget):
    """A row in which a taught theme's name and seed words are edited, or a new one is made."""

    taught = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.theme = Choice[str]("Theme to teach", self._fill)
        self.name = text_field("Name of the theme", "Its name", 170)
        self.words = text_field("Seed words", "Its seed words, with commas between")
        for field in (self.name, self.words):
            field.returnPressed.connect(self._keep)
        self.keep_button = button("Apply", self._keep, "The theme is fitted at once.")
        self.remove_button = button("Remove", self._remove, "Remove this theme's seed words.")
        more = QPushButton("More")
        more.setMenu(menu := QMenu(self))
        menu.addAction("Use Plutchik's eight emotions", partial(self._load, PLUTCHIK))
        menu.addAction("Load a file…", lambda: self._load(dialogs.existing_file(self, "Seeds")))
        menu.addAction("Remove all seeds", lambda: session.corrections.correct(theme_seeds={}))
        buttons = self.keep_button, self.remove_button, more
        self.setLayout(row(self.theme, self.name, self.words, *buttons, grow=self.words))
        for signal in (session.opened, session.seeds_changed):
            signal.connect(self._offer)
        self._offer()

    def show_theme(self, name: str) -> None:
        """Show the seed words of the taught theme with this name."""
        self.theme.select(name)
        self._fill()

    def _offer(self) -> None:
        names = dict.fromkeys(self._session.choices.theme_seeds.values())
        self.theme.offer([("A new theme", ""), *((name, name) for name in names)])
        self._fill()

    def _fill(self) -> None:
        session = self._session
        self._edited = self.theme.value
        own = [word for word, name in session.choices.theme_seeds.items() if name == self._edited]
        self.name.setText(self._edited)
        self.words.setText(", ".join(map(session.written, own)))
        self.remove_button.setEnabled(bool(own))

    def _keep(self) -> None:
        session, name = self._session, self.name.text().strip()
        words = [session.as_word(word) for word in self.words.text().split(",") if word.strip()]
        if name and (words or self._edited):
            session.corrections.seed(words, name, replacing=self._edited)
            self.show_theme(name)
            self.taught.emit(name)
        else:
            session.status_message.emit("Type a name for the theme, and its seed words.")

    def _remove(self) -> None:
        self._session.corrections.seed([], "", replacing=self._edited)

    def _load(self, given: str) -> None:
        def arrived(seeds: dict[str, str]) -> None:
            session.corrections.correct(theme_seeds={**session.choices.theme_seeds, **seeds})

        session = self._session
        if given:
            reading = call(read_seeds, list_path(given), session.settings.language)
            session.viewer.ask(given, reading, arrived, session.failed.emit)
