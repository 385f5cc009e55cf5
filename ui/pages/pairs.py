"""The names and adjectives that go together under every seed and model, with their sentences."""

from dataclasses import replace

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import query
from clusterlab.errors import listed
from clusterlab.output.grids import Grid
from clusterlab.rows import Row
from clusterlab.statistics.health import CHECKS, codes, is_sound

from ..helper import opened
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Banner, Choice, Note, column, split
from ..widgets.lines import Lines
from ..widgets.table import Table
from .page import ResultsPage, offer_slices

_NOTE = (
    "Each model and seed is one run, and unsound runs are left out. A pair is “near” in a run if the adjective is among the name's "
    "ten nearest adjectives. Pairs that share sentences come first, and then rank by the runs in which they are near plus those in which they "
    "share a cluster. Near words are used in similar contexts, which need not mean that one "
    "describes the other, so read the sentences. More repeats make the list more trustworthy."
)


class PairsPage(ResultsPage):
    """The page of robust pairs of names and adjectives. Picking one shows the sentences with both."""

    title = "Pairs"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.slice = Choice[str]("Slice", self.invalidate)
        self.badge = Banner()
        note = Note(lambda: _NOTE)
        self.pairs = Table(session, "robust pairs", self.slice, note.toggle)
        self.pairs.picked.connect(self._picked)
        self.pairs.activated.connect(
            lambda pair: session.navigate.emit("Word", pair["proper_noun"])
        )
        self.lines = Lines(session)
        body = split((self.pairs, 3), (self.lines, 2), vertical=True)
        self.set_body(column(note, self.badge, body, grow=body))

    def refresh(self, outline: Outline) -> None:
        """Request the chosen slice's robust pairs, and show its runs' warnings."""
        offer_slices(self.slice, outline.finished)
        name = self.slice.value
        cells = [
            text for (s, _), (state, text) in outline.cells.items() if s == name and state == "done"
        ]
        titles = dict.fromkeys(CHECKS[code].title for cell in cells for code in codes(cell))
        kind = "warning" if all(map(is_sound, cells)) else "error"
        self.badge.say(f"⚠ Some runs have warnings: {listed(titles)}." if titles else "", kind)
        self.pairs.show_error("Loading…")
        self.lines.clear("Pick a pair above.")

        def arrived(grid: Grid) -> None:
            columns = {key: values for key, values in grid.columns.items() if key != "slice"}
            empty = "No pair is near in two sound runs or more."
            self.pairs.show_grid(replace(grid, columns=columns), empty)

        self.session.ask(
            self,
            query(opened.table, "robust_pairs", slice=name),
            arrived,
            self.pairs.show_error,
        )

    def _picked(self, pair: Row) -> None:
        self.session.select_word(pair["proper_noun"])
        beside = self.session.query_for(pair["adjective"])
        self.lines.look_up(pair["proper_noun"], [self.slice.value], beside)
