"""One slice's themes in the comparison: its passages on the map, and each theme's words there."""

from html import escape

from PySide6.QtWidgets import QWidget

from clusterlab.analyses.description import query
from clusterlab.analyses.themes.analysis import maps, queries
from clusterlab.analyses.themes.replies import Place, SliceWords, share_with_status
from clusterlab.output.palette import theme_colour
from clusterlab.output.pictures import chart

from .. import appearance
from ..session import Session
from .basics import LinkedText, column, split
from .figure import FigureView

_OF_A_KIND = 7


class SliceThemes(QWidget):
    """A slice's map over its themes, the largest first, each with its names and adjectives."""

    def __init__(self, session: Session, letter: str) -> None:
        super().__init__()
        self._session, self._slice = session, ""
        self.rows: list[SliceWords] = []
        self.map = FigureView(session, f"Passages of pane {letter}")
        self.map.chosen.connect(lambda spot: self._follow(Place(spot[0], (self._slice,), spot[1])))
        self.listing = LinkedText(f"Themes of pane {letter}")
        self.listing.followed.connect(self._follow)
        self.setLayout(column(split((self.map, 3), (self.listing, 2), vertical=True)))
        session.word_changed.connect(self._list)

    def show_slice(self, name: str) -> None:
        """Ask for a slice's themes and its map."""

        def arrived(rows: list[SliceWords]) -> None:
            present = (one for one in rows if one.row["passages"])
            self.rows = sorted(present, key=lambda one: -one.row["share"])
            self._list()

        self._slice, self.rows = name, []
        self.listing.clear()
        asked = query(queries.slice_words, only=name)
        self._session.ask(self, asked, arrived, self.listing.setPlainText)
        self.map.draw(chart(maps.passage_map, (name,)))

    def _words(self, words: list[str]) -> str:
        chosen, plain = self._session.word, f"color:{appearance.current().ink}"
        marked = "color:#000000;background-color:#FFD84D"
        return ", ".join(
            self.listing.link(
                word, self._session.written(word), marked if word == chosen else plain
            )
            for n, word in enumerate(words)
            if n < _OF_A_KIND or word == chosen
        )

    def _list(self) -> None:
        colours, lines = appearance.current(), []
        self.listing.targets, scrolled = [], self.listing.verticalScrollBar().value()
        for row, names, adjectives in self.rows:
            place = Place(row["theme"], (self._slice,))
            head = self.listing.link(place, row["label"], f"color:{colours.ink};font-weight:600")
            kinds = "".join(
                f"<br><span style='color:{colours.faint}'>{kind}:</span> {self._words(words)}"
                for kind, words in (("Names", names), ("Adjectives", adjectives))
                if words
            )
            lines.append(
                f"<tr><td width='4' bgcolor='{theme_colour(row['theme'])}'></td><td>{head} &nbsp;"
                f"{escape(share_with_status(row))}{kinds}</td></tr>"
            )
        self.listing.setHtml(f"<table cellspacing='3' cellpadding='1'>{''.join(lines)}</table>")
        self.listing.verticalScrollBar().setValue(scrolled)

    def _follow(self, target: str | Place) -> None:
        if isinstance(target, str):
            self._session.select_word(target)
        else:
            self._session.navigate.emit("Themes", target)
