"""One slice and model in the comparison: its measures, its map and its clusters."""

from html import escape

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QSizePolicy, QTextBrowser, QWidget

from clusterlab.analyses.clusters.replies import Card, PaneContents
from clusterlab.errors import counted

from .. import theme
from ..session import Session
from .badge import Measures
from .basics import Choice, column, label, panel, row, split
from .figure import FigureView

_SHOWN = 9


class Pane(QWidget):
    """Names are bold and adjectives italic, the most central first."""

    changed = Signal()

    def __init__(self, session: Session, letter: str) -> None:
        super().__init__()
        self._session = session
        self._links: list[str | int] = []
        self.contents: PaneContents | None = None
        self.slice = Choice[str](f"Slice of pane {letter}", self.changed.emit)
        self.model = Choice[str](f"Model of pane {letter}", self.changed.emit)
        self.measures, self.agreement = Measures(), label(faint=True)
        self.map = FigureView(session, f"Map of pane {letter}")
        self.map.chosen.connect(session.select_word)
        self.clusters = QTextBrowser(openLinks=False)
        self.clusters.setAccessibleName(f"Clusters of pane {letter}")
        self.clusters.anchorClicked.connect(self._follow)
        head = row(label(letter, size=1.2, wrap=False), self.slice, self.model, None)
        self.body = split((self.map, 2), (self.clusters, 3), vertical=True)
        self.top = panel(column(head, self.measures, self.agreement, None))
        self.setLayout(column(self.top, self.body, grow=self.body))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        session.word_changed.connect(self._list_clusters)

    @property
    def cell(self) -> tuple[str, str]:
        """The slice and the model."""
        return self.slice.value, self.model.value

    def show_contents(self, contents: PaneContents | None, message: str = "") -> None:
        """Show the clusters, or only a message."""
        self.contents = contents
        self.measures.show_row(contents.measures if contents else {})
        agreed = contents.agreement if contents else {}
        text = "The other panes are matched to this one." if contents else ""
        if "jaccard" in agreed:
            text = (
                f"With A: Jaccard {agreed['jaccard']:.2f} (chance {agreed['jaccard_chance']:.2f}), "
                f"ARI {agreed['ari']:.2f}, on {agreed['words']:,} shared words."
            )
        elif agreed:
            text = f"It shares only {agreed['words']} words with A."
        self.agreement.setText(text)
        self.clusters.setPlainText(message)
        self._list_clusters()

    def _link(self, target: str | int, text: str, style: str) -> str:
        self._links.append(target)
        return f"<a href='#{len(self._links) - 1}' style='text-decoration:none;{style}'>{escape(text)}</a>"

    def _words(self, words: list[str], style: str) -> str:
        chosen, listed = self._session.word, words[:_SHOWN]
        if chosen in words and chosen not in listed:
            listed = [*listed[:-1], chosen]
        ink = f"color:{theme.current().ink};{style}"
        lit = f"color:#000000;background-color:#FFD84D;{style}"
        return ", ".join(
            self._link(word, self._session.written(word), lit if word == chosen else ink)
            for word in listed
        )

    def _card(self, card: Card) -> str:
        faint = f"color:{theme.current().faint}"
        sizes = f"{counted(len(card.names), 'name')}, {counted(len(card.adjectives), 'adjective')}"
        title = f"{card.number} {card.name}".strip()
        here = self._session.word in card.names or self._session.word in card.adjectives
        lines = (
            ("<a name='chosen'></a>" if here else "")
            + f"<b>{escape(title)}</b> &nbsp;{self._link(card.number, sizes, faint)}"
            + (f"<span style='{faint}'> · {card.match}</span>" if card.match else ""),
            self._words(card.names, "font-weight:600"),
            self._words(card.adjectives, "font-style:italic"),
        )
        text = "<br>".join(filter(None, lines))
        return f"<tr><td width='4' bgcolor='{card.colour}'></td><td>{text}</td></tr>"

    def _list_clusters(self) -> None:
        word = self._session.word
        self.map.mark(word)
        if not self.contents:
            return
        self._links, scrolled = [], self.clusters.verticalScrollBar().value()
        rows = "".join(map(self._card, self.contents.cards))
        absent = (
            f"<p>“{escape(self._session.written(word))}” is not clustered here.</p>"
            if word and word not in self._links
            else ""
        )
        self.clusters.setHtml(f"{absent}<table cellspacing='4' cellpadding='2'>{rows}</table>")
        self.clusters.verticalScrollBar().setValue(0 if absent else scrolled)
        if not self.clusters.underMouse():
            self.clusters.scrollToAnchor("chosen")

    def _follow(self, link: QUrl) -> None:
        target = self._links[int(link.fragment())]
        if isinstance(target, int):
            self._session.navigate.emit("Clusters", (*self.cell, target))
        else:
            self._session.select_word(target)
