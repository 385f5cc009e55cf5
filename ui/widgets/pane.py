"""One slice in the comparison, as themes or under a model: its map and its groups."""

from html import escape
from itertools import accumulate

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from clusterlab.analyses.clusters.comparison.analysis import layouts
from clusterlab.analyses.clusters.comparison.replies import Card, Layout, PaneContents
from clusterlab.analyses.description import query
from clusterlab.output.grids import shown

from .. import appearance
from ..session import Session
from .basics import Choice, LinkedText, column, label, panel, row, split
from .measures import Measures
from .slice_themes import SliceThemes
from .word_map import Viewpoint, WordMap

_LINE, _LINES = 72, 210
"""The letters that a cluster's title and words may take: where room is short, and otherwise."""
AS_THEMES = "=themes"
"""In place of a pane's model. No attached vectors can have this name."""


class Pane(QWidget):
    """One slice's map, over a list of its groups: a model's clusters of words, or the themes."""

    changed = Signal()

    def __init__(self, session: Session, letter: str, viewpoint: Viewpoint) -> None:
        super().__init__()
        self._session = session
        self.contents: PaneContents | None = None
        self._has_map, self._letters = True, _LINE
        self.slice = Choice[str](f"Slice of pane {letter}", self.changed.emit)
        self.model = Choice[str](f"Model of pane {letter}", self.changed.emit)
        self.measures, self.agreement = Measures(brief=True), label()
        self.map = WordMap(viewpoint, f"Map of pane {letter}")
        self.map.chosen.connect(session.select_word)
        self.clusters = LinkedText(f"Clusters of pane {letter}")
        self.clusters.followed.connect(self._open_link)
        head = row(label(letter, size=1.2, wrap=False), self.slice, self.model, None)
        self.body = split((self.map, 4), (self.clusters, 3), vertical=True)
        self.top = panel(column(head, self.measures, self.agreement, None))
        self.themes = SliceThemes(session, letter)
        self.themes.hide()
        either = column(self.body, self.themes)
        self.setLayout(column(self.top, either, grow=either))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        session.word_changed.connect(self._list_groups)

    @property
    def cell(self) -> tuple[str, str]:
        """The pane's chosen slice and model, as their names."""
        return self.slice.value, self.model.value

    @property
    def shows_themes(self) -> bool:
        """Whether the pane has the slice's themes, and not a model's clusters."""
        return bool(self.model.count()) and self.model.value == AS_THEMES

    @property
    def title(self) -> str:
        """The pane's slice and model as a heading: “1850s, GloVe”."""
        return f"{self.slice.currentText()}, {self.model.currentText()}"

    @property
    def warnings(self) -> str:
        """The warnings about the pane's clusters, as text; empty if there are none."""
        return (
            shown("warnings", self.contents.measures.get("warnings", "")) if self.contents else ""
        )

    def arrange(self, has_map: bool, narrow: bool) -> None:
        """Say whether the next clusters that are shown have a map, and whether room is short."""
        self._has_map, self._letters = has_map, _LINE if has_map or narrow else _LINES
        self.map.setVisible(has_map)

    def show_contents(self, contents: PaneContents | None, message: str = "") -> None:
        """Show the groups and ask for their map, or show only a message."""
        session, self.contents = self._session, contents
        self.body.setVisible(not self.shows_themes)
        self.themes.setVisible(self.shows_themes)
        self.measures.show_row(contents.measures if contents else {}, session.written)
        self.measures.setVisible(bool(contents and contents.measures))
        self.agreement.setText(contents.summary if contents else "")
        self.agreement.setVisible(bool(contents))
        self.clusters.setPlainText("" if self._has_map else message)
        self._list_groups()
        session.mapper.drop(self)
        self.map.say("Laying the map out. This is done once." if contents else message)

        def arrived(layout: Layout) -> None:
            if contents:
                self.map.show_words(contents, layout, session.written)

        if contents and self._has_map:
            session.ask(
                self, query(layouts.layout, self.cell), arrived, self.map.say, session.mapper
            )

    def _card(self, card: Card) -> str:
        """The HTML table row of a group: its colour, its title and its first words as links."""
        chosen, colours = self._session.word, appearance.current()
        labelled = card.title.split(", ")
        written, room = self._session.written, self._letters - len(card.title)
        others = [word for word in card.words[: self._letters] if written(word) not in labelled]
        ends = accumulate(len(written(word)) + 2 for word in others)
        words = others[: max(2, sum(end <= room for end in ends))]
        here = chosen in card.words
        if here and chosen not in words:
            words = [chosen, *words[:-1]]
        listed = ", ".join(
            self.clusters.link(
                word,
                self._session.written(word),
                "color:#000000;background-color:#FFD84D"
                if word == chosen
                else f"color:{colours.ink}",
            )
            for word in words
        )
        head = self.clusters.link(
            card.number,
            f"{card.number} {card.title}",
            f"color:{colours.ink};font-weight:600",
            f"{card.details} Click to list them all.",
        )
        about = f"<span style='color:{colours.faint};font-size:small;white-space:nowrap'>{escape(card.about)}</span>"
        anchor = "<a name='chosen'></a>" if here else ""
        return (
            f"<tr><td width='5' bgcolor='{card.colour}'></td>"
            f"<td style='padding-left:3px'>{anchor}{head}&nbsp;· {listed} {about}</td></tr>"
        )

    def _list_groups(self) -> None:
        word = self._session.word
        self.map.mark(word)
        if not self.contents:
            return
        self.clusters.targets, scrolled = [], self.clusters.verticalScrollBar().value()
        rows = "".join(map(self._card, self.contents.cards))
        absent = ""
        if word and word not in self.clusters.targets:
            absent = f"<p>“{escape(self._session.written(word))}” is not among these clustered words.</p>"
        self.clusters.setHtml(f"{absent}<table cellspacing='2' cellpadding='0'>{rows}</table>")
        self.clusters.verticalScrollBar().setValue(0 if absent else scrolled)
        if not self.clusters.underMouse():
            self.clusters.scrollToAnchor("chosen")

    def _open_link(self, target: str | int) -> None:
        if isinstance(target, str):
            self._session.select_word(target)
        else:
            self._session.navigate.emit("One model", (*self.cell, target))
