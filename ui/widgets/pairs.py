"""The names and adjectives that stay together under several models and seeds, on the Word page."""

from dataclasses import replace
from html import escape

from PySide6.QtWidgets import QWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.analysis import queries
from clusterlab.analyses.clusters.replies import Partner
from clusterlab.analyses.description import query
from clusterlab.errors import counted, listed
from clusterlab.output.grids import Grid
from clusterlab.rows import Row
from clusterlab.statistics.health import CHECKS, codes, is_sound

from .. import appearance
from ..helper import opened
from ..session import Session
from .basics import Banner, Choice, LinkedText, Note, column, label, panel, row, toggle_button
from .lines import Lines
from .table import Table

_NOTE = (
    "A name and an adjective are neighbours in a run if the adjective is among the name's ten nearest adjectives. "
    "Runs whose training failed are left out. "
    "Pairs that share sentences come first, and then those that are most often neighbours or in one "
    "cluster. Neighbours are used in similar contexts, which need not mean that one describes the "
    "other, so read the sentences. More repeats make the list more trustworthy."
)
_PICK = "Pick a pair to read the sentences that hold both, or double-click it to look the name up."
_RUN = "A run here is one model, trained from one seed (random start)."
_STRIP_LINES = 3


class Pairs(QWidget):
    """A word's profile over its steady partners or, while no word is typed, the list of all pairs."""

    def __init__(self, session: Session, profile: QWidget, lines: Lines) -> None:
        super().__init__()
        self._session, self._profile, self._lines = session, profile, lines
        self._words: list[str] | None = None
        self.slice = Choice[str]("Slice of the pairs", self._list_all)
        self.badge, note = Banner(), Note(lambda: _NOTE)
        title = label("Steady pairs of a name and an adjective", size=1, wrap=False)
        self.table = Table(session, "steady pairs", title, self.slice, note.toggle)
        self.table.picked.connect(self._picked)
        self.table.activated.connect(
            lambda pair: session.navigate.emit("Word", pair["proper_noun"])
        )
        self._all = panel(column(note, self.badge, self.table, grow=self.table), 4)
        self.partners = LinkedText("Steady partners")
        self.partners.setFixedHeight(_STRIP_LINES * self.fontMetrics().lineSpacing() + 12)
        self.partners.followed.connect(lambda pair: self._show_lines(*pair))
        self.all_button = toggle_button("All pairs")
        self.all_button.toggled.connect(lambda _: self._arrange())
        self._strip = panel(row(self.partners, self.all_button, grow=self.partners))
        either = column(profile, self._all)
        self.setLayout(column(either, self._strip, grow=either))
        self._all.hide()
        self._strip.hide()

    def show_for(self, outline: Outline, words: list[str] | None) -> None:
        """Show the partners of these words of the tables; with None, the list of all pairs."""
        if words != self._words:
            self._words = words
            self.all_button.setChecked(False)
        self.slice.offer([(name, name) for name in outline.finished])
        self._arrange()
        self._session.mapper.drop(self)
        if outline.finished and words is not None:
            self.partners.setPlainText("Steady partners: looking…")
            asked, failed = query(queries.partners, words), self.partners.setPlainText
            self._session.ask(self, asked, self._show_partners, failed, self._session.mapper)

    def _arrange(self) -> None:
        trained = bool(self._session.outline and self._session.outline.finished)
        listing = trained and (self._words is None or self.all_button.isChecked())
        self._profile.setVisible(not listing)
        self._all.setVisible(listing)
        self._strip.setVisible(trained and self._words is not None)
        self._session.viewer.drop(self.table)
        if listing:
            self._list_all()

    def _list_all(self) -> None:
        """Request the chosen slice's pairs, and show the warnings of its models."""
        outline, name = self._session.outline, self.slice.value
        every = outline.cells.items() if outline else ()
        cells = [text for (own, _), (state, text) in every if own == name and state == "done"]
        titles = dict.fromkeys(CHECKS[code].title for cell in cells for code in codes(cell))
        kind = "warning" if all(map(is_sound, cells)) else "error"
        self.badge.say(f"⚠ Some models have warnings: {listed(titles)}." if titles else "", kind)
        self.table.show_error("Loading…")
        self.table.caption = f"Steady pairs of a name and an adjective in {name}"

        def arrived(grid: Grid) -> None:
            columns = {key: values for key, values in grid.columns.items() if key != "slice"}
            shown = replace(grid, columns=columns, note=f"{_RUN} {grid.note}")
            self.table.show_grid(shown, "No pair is near under two usable models or seeds.")
            if self._words is None and len(grid):
                self._lines.clear(_PICK)

        asked = query(opened.table, "robust_pairs", slice=name)
        self._session.ask(self.table, asked, arrived, self.table.show_error)

    def _show_partners(self, found: list[tuple[str, str, list[Partner]]]) -> None:
        written, faint = self._session.written, f"color:{appearance.current().faint}"
        several, self.partners.targets = len(self._words or ()) > 1, []
        lists = (
            f"<b>{escape(name)}{escape(f', {written(word)}') * several}:</b> "
            + ", ".join(self._link(word, name, one, faint) for one in partners)
            for word, name, partners in found
        )
        about = (
            "The numbers say in how many of the slice's trained models the two are neighbours. Click "
            "for the sentences with both."
            if found
            else "There are none: these are the names or adjectives that most models find near a clustered word."
        )
        self.partners.setHtml(
            f"<b>Steady partners</b> <span style='{faint}'>{about}</span><br>{' &nbsp; '.join(lists)}"
        )

    def _link(self, word: str, slice: str, partner: Partner, faint: str) -> str:
        link = self.partners.link(
            (word, partner.word, slice),
            self._session.written(partner.word),
            f"color:{appearance.current().ink}",
            f"{counted(partner.shared_sentences, 'sentence')} with both",
        )
        return f"{link}&nbsp;<span style='{faint};font-size:small'>{partner.near}/{partner.runs}</span>"

    def _picked(self, pair: Row) -> None:
        self._show_lines(pair["proper_noun"], pair["adjective"], self.slice.value)

    def _show_lines(self, word: str, partner: str, slice: str) -> None:
        about = f"“{self._session.written(word)}” in {slice}"
        self._lines.look_up(word, [slice], self._session.query_for(partner), about)
