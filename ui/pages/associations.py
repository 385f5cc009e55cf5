"""Which adjectives lean towards each of two groups."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QLineEdit

from clusterlab.actions.replies import Outline
from clusterlab.analyses.associations.analysis import ASSOCIATIONS, charts, queries
from clusterlab.analyses.associations.outcome import Pair
from clusterlab.analyses.description import query
from clusterlab.output.grids import Grid
from clusterlab.output.pictures import chart

from ..runner import Runner
from ..session import Session
from ..widgets.basics import (
    Banner,
    Choice,
    button,
    column,
    label,
    panel,
    row,
    split,
    tick_box,
    toggle_button,
)
from ..widgets.figure import FigureView
from ..widgets.lines import Lines
from ..widgets.table import Table
from .further import FurtherPage
from .page import offer_models, offer_slices

_SPREAD = (
    "How widely biases scatter can depend on the amount of text, so compare slices of like size."
)
_WEAT = (
    "The Word Embedding Association Test (WEAT) asks whether two lists of words, such as career "
    "and family, differ in how close they are to two others, such as men and women."
)


class AssociationsPage(FurtherPage):
    """The page of adjectives that lean to each of two groups. A click on a word shows its sentences."""

    title, shortcut, analysis = "Associations", "Ctrl+Shift+A", ASSOCIATIONS
    question = "Which adjectives go with one group, such as men, more than with another?"
    purpose = "Name the two groups, each by a list of words."
    explanation = (
        "A word's bias is its closeness to the first group less its closeness to the second. Close "
        "words are used in similar contexts; one need not describe the other. Rare words reach the "
        "top by chance, so trust those on which the models agree and that counts in the text back."
    )

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.pair = Choice[Pair]("Groups", self.invalidate)
        self.slice, self.model = (
            Choice[str]("Slice", self._request_results),
            Choice[str]("Model", self._request_results),
        )
        self.finding, self.caveats = Banner(), Banner()
        self._latest: Pair | None = None
        names = ("top", "scopes", "agreement", "words", "categories", "spread", "weat")
        self.tables = {name: Table(session, f"associations {name}") for name in names}
        for name in ("top", "scopes"):
            self.tables[name].view.selectionModel().currentChanged.connect(
                lambda index, _, name=name: self._cell_picked(self.tables[name], index)
            )
        self.tables["words"].picked.connect(lambda picked: self._show_word(picked["word"]))
        self.scatter = FigureView(session, "Closeness to the two groups")
        self.scatter.chosen.connect(self._show_word)
        words = self.tables["words"]
        words.selection_changed.connect(
            lambda: self.scatter.mark_all(one["word"] for one in words.selected())
        )
        self.profile = FigureView(session, "Categories")
        self.within = FigureView(session, "Top adjectives within categories")
        self.within.chosen.connect(self._show_word)
        self.spread = FigureView(session, "Spread of bias by size of text")
        self.lines = Lines(session)
        self.followed = QLineEdit(
            placeholderText="A word, words with commas, appearance or competence"
        )
        self.followed.setAccessibleName("Words to follow")
        self.followed.returnPressed.connect(self._show_trend)
        self.trend = FigureView(session, "Bias by slice")
        self.trend_table = Table(session, "bias by slice")
        self.trend_table.hide()
        self.all_models = tick_box("All models")
        self.all_models.clicked.connect(self._show_trend)
        numbers = toggle_button("Numbers")
        numbers.toggled.connect(self.trend_table.setVisible)
        show = button("Show", self._show_trend)
        controls = row(
            self.followed,
            show,
            self.all_models,
            numbers,
            self.trend.save_button(),
            grow=self.followed,
        )
        categories = split(
            (self.profile.with_save_button(), 2), (self.within.with_save_button(), 3)
        )
        over_time = split((self.trend, 3), (self.trend_table, 2))
        spread = split((self.spread.with_save_button(), 1), (self.tables["spread"], 1))
        self.set_tabs(
            [self.pair, self.slice, self.model],
            panel(column(self.finding, self.caveats)),
            {
                "Top adjectives": self.tables["top"],
                "By slice": self.tables["scopes"],
                "All adjectives": split(
                    (self.scatter.with_save_button(), 1), (self.tables["words"], 1)
                ),
                "Over time": column(controls, over_time, grow=over_time),
                "Categories": split((categories, 2), (self.tables["categories"], 1), vertical=True),
                "Size of text": column(label(_SPREAD, faint=True), spread, grow=spread),
                "Do models agree?": column(
                    label(
                        "Overlap is the share of the top words that two models have in common.",
                        faint=True,
                    ),
                    self.tables["agreement"],
                ),
                "Test of lists": column(label(_WEAT, faint=True), self.tables["weat"]),
            },
        )
        self.lines.hide()
        self.tabs.setMinimumHeight(180)  # or its tallest tab would push the window off the screen
        both = split((self.tabs, 3), (self.lines, 2), vertical=True)
        self.lines.reader.toggled.connect(
            lambda reading: both.setSizes([2000, 3000] if reading else [3000, 2000])
        )
        self.body.addWidget(both, 1)
        self.tabs.currentChanged.connect(lambda _: self.lines.hide())

    def refresh(self, outline: Outline) -> None:
        """Offer the pairs of groups, and ask what the chosen one was measured in."""
        offer_models(self.model, outline)
        self.session.ask(self, query(queries.pairs), self._offer_group_pairs)

    def _offer_group_pairs(self, pairs: list[Pair]) -> None:
        self.pair.offer([(" / ".join(pair), pair) for pair in pairs], pairs[-1])
        if self._latest != pairs[-1]:
            self._latest = pairs[-1]
            self.pair.select(pairs[-1])

        def arrived(answer: tuple[list[str], str, list[str]]) -> None:
            names, first, followed = answer
            offer_slices(self.slice, names, default=first)
            if not self.followed.text():
                self.followed.setText(followed[0] if followed else "appearance")
            self._request_results()

        self.session.ask(self, query(queries.scopes, self.pair.value), arrived)

    def _request_results(self) -> None:
        where = self.pair.value, self.slice.value, self.model.value
        self.scatter.draw(chart(charts.closeness, *where))
        self.profile.draw(chart(charts.categories, *where))
        self.within.draw(chart(charts.category_words, *where))
        self.spread.draw(chart(charts.spread, self.pair.value))
        self.lines.hide()
        self.caveats.say("")
        self.finding.say("Working…")
        self.session.ask(self.finding, query(queries.finding, *where), self.finding.say)
        for table in self.tables.values():
            table.show_error("Loading…")

        def arrived(answer: tuple[dict[str, Grid], list[str]]) -> None:
            grids, caveats = answer
            for name, grid in grids.items():
                empty = "Choose four lists under Settings." if name == "weat" else "No rows."
                self.tables[name].show_grid(grid, empty)
            self.caveats.say(" ".join(caveats), "warning")

        self.session.ask(self, query(queries.tables, *where), arrived)
        self._show_trend()

    def _show_trend(self) -> None:
        """Draw and list the bias over time of the words typed under “Over time”."""
        followed, pair, table = self.followed.text().strip(), self.pair.value, self.trend_table
        only = None if self.all_models.isChecked() else self.model.value
        self.trend.draw(
            chart(charts.bias_trend, pair=pair, followed=followed, only=only) if followed else None
        )
        table.show_error("")
        if followed:
            table.ask(query(queries.trend, pair, followed))

    def _cell_picked(self, table: Table, index: QModelIndex) -> None:
        if index.isValid() and index.column() > 1 and (cell := str(table.model.value(index))):
            heading = table.model.names[index.column()].removesuffix(" ⚠")
            self._show_word(cell.split()[0], heading if table is self.tables["scopes"] else None)

    def _show_word(self, word: str, scope: str | None = None) -> None:
        """Select a word, and show its sentences with the group that it is nearer, in a slice or document."""
        scope, outline = scope or self.slice.value, self.session.outline
        self.session.select_word(word)
        self.scatter.mark(word)
        self.lines.show()
        within = [scope] if outline and scope in outline.tagged else []
        if scope.startswith("document: "):
            within = [f"document={scope.removeprefix('document: ')}"]

        def arrived(group: Sequence[str]) -> None:
            self.lines.look_up(word, within, "|".join(map(self.session.query_for, group)))

        where = self.pair.value, scope, self.model.value
        self.session.ask(self.scatter.mark, query(queries.nearer_group, *where, word), arrived)
