"""The picked themes from every side: passages, words, shares, documents, map and check."""

from dataclasses import replace
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import query
from clusterlab.analyses.themes.analysis import charts, editing, maps, queries
from clusterlab.analyses.themes.replies import (
    Passage,
    SliceWords,
    Teaching,
    ThemeDetail,
    share_with_status,
)
from clusterlab.errors import counted
from clusterlab.output.pictures import chart

from .. import appearance
from ..session import Session
from .basics import Choice, LinkedText, button, column, label, panel, row, split, toggle_button
from .breakdown import BreakdownChoice, table_caption
from .figure import FigureView
from .lines import Lines
from .passages import PassageList
from .reader import Reader
from .table import Table
from .theme_check import ThemeCheck

_AT_A_TIME = 20


class ThemeTabs(QWidget):
    """Tabs over a reader. The chart has every picked theme, and the other tabs have one."""

    taught = Signal(object)
    """The picked theme's `Teaching` has arrived."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._theme, self._most = session, 0, _AT_A_TIME
        self._charted: list[int] = []
        self._within: tuple[str, ...] = ()
        self._places: dict[str, int] = {}
        self._name, self._listed = "", 0
        """The theme's label, and the number of passages that the list was last filled up to."""
        self._teaching = False
        orders = ("Most typical", False), ("Would teach most", True)
        self.order = Choice[bool]("Passages to list", self.renew_list, orders)
        self.renew_button = button("Renew list", self.renew_list, "List by the theme as it is now.")
        self.reader, self.check = Reader(session), ThemeCheck(session)
        self.passages = PassageList(session, self.order, self.renew_button)
        self.renew_button.hide()
        self.passages.marked.connect(self._mark)
        self.passages.opened.connect(self.open_at)
        self.reader.toggled.connect(lambda _: self.passages.keep_in_view())
        self.passages.more_wanted.connect(self._ask_for_more)

        self.words, self.lines = LinkedText("Characteristic words"), Lines(session)
        self.by_slice = LinkedText("Names and adjectives")
        for text in (self.words, self.by_slice):
            text.followed.connect(lambda target: self._show_lines(*target))
        self._words_tab = panel(column(split((self.words, 1), (self.lines, 4), vertical=True)), 6)

        self.by = BreakdownChoice("Share by", self._show_shares)
        self.chart = FigureView(session, "Shares of themes")
        self.shares = Table(session, "theme shares")
        self.table_button = toggle_button("As a table")
        self.table_button.toggled.connect(lambda _: self._show_shares())
        self._chart_buttons = self.chart.save_button()
        tools = row(self.by, self.table_button, None, self._chart_buttons)
        either = column(self.chart, self.shares)
        self.share_tab = panel(column(tools, either, grow=either), 6)

        self.documents = Table(session, "documents of the theme")
        self.documents.picked.connect(lambda one: self.open_at(self._places[one["document"]]))
        self.map = FigureView(session, "Passages by theme")
        self.map.chosen.connect(lambda spot: self.open_at(spot[1]))
        hint = label(
            "Each dot is a passage, near those with like words. A click opens it.", faint=True
        )

        self.tabs = QTabWidget()
        self.tabs.addTab(panel(column(self.passages), 6), "Passages")
        self.tabs.addTab(self._words_tab, "Typical words")
        self.slices_tab = panel(column(self.by_slice), 6)
        self.tabs.addTab(self.slices_tab, "Names and adjectives")
        self.tabs.addTab(self.share_tab, "Share")
        self.tabs.addTab(panel(column(self.documents), 6), "Documents")
        under_map = row(hint, self.map.save_button(), grow=hint)
        self.tabs.addTab(panel(column(self.map, under_map, grow=self.map), 6), "Map")
        self.tabs.addTab(self.check, "Check")
        self.tabs.currentChanged.connect(lambda _: self.reader.close_document())
        self.tabs.currentChanged.connect(lambda _: self._ask_for_slices())
        self.setLayout(column(split((self.tabs, 1), (self.reader, 1), vertical=True)))
        session.results_replaced.connect(self.clear)
        session.opened.connect(self.clear)

    def offer(self, outline: Outline) -> None:
        """Offer the project's fields to chart by."""
        own = [] if "document" in outline.fields else [("By document", "document")]
        usual = "slice" if len(outline.tagged) > 1 else "year"
        self.by.offer([*outline.breakdowns, *own], usual)

    def clear(self) -> None:
        """Remove all that was shown of the last theme."""
        self._session.viewer.drop(self.by_slice)
        self._clear_list()
        self._name, self.passages.marks = "", {}
        self.check.clear()
        self.words.clear()
        self.by_slice.clear()
        self.documents.show_error("")
        self.lines.clear("Click a word for its lines in this theme.")
        self.reader.close_document()

    def show_themes(
        self, theme: int, name: str, charted: list[int], within: tuple[str, ...]
    ) -> None:
        """Show one theme in a selection, and chart those that are `charted`.

        While the theme and the selection stay the same, so does the list of passages.
        """
        if (name, within) != (self._name, self._within):
            self.clear()
        self._theme, self._name, self._charted, self._within = theme, name, charted, within
        self.passages.offer_marking(self._teaching and bool(theme))
        self.order.setEnabled(bool(theme))
        if not theme:
            self.check.clear("Pick a theme to check.")
        self._ask_for_detail()
        self._ask_for_slices()
        self._show_shares()
        self.map.draw(chart(maps.passage_map, within, charted))

    def offer_marking(self, teaching: bool) -> None:
        """Let the passages be marked, or only read."""
        self._teaching = teaching
        self.passages.offer_marking(teaching and bool(self._theme))

    def open_at(self, place: int) -> None:
        """Open the reader at a token position."""
        self.reader.open_at(place, None)

    def renew_list(self) -> None:
        """List the passages afresh, by the theme as it is now."""
        self._clear_list()
        if self._name and self._session.settled:
            self._ask_for_detail()

    def _clear_list(self) -> None:
        for topic in (self, self.passages):
            self._session.viewer.drop(topic)
        self._most, self._listed = _AT_A_TIME, 0
        self.passages.show_passages([], "")
        self.passages.click_opens = not self.order.value
        self.renew_button.hide()

    @property
    def _lists_doubtful(self) -> bool:
        return bool(self._theme and self.order.value)

    def _mark(self, passage: Passage, belongs: bool | None) -> None:
        self._session.theme_edits.mark(query(editing.mark, self._name, passage.place, belongs))
        self.renew_button.show()

    def _ask_for_more(self) -> None:
        self._most += _AT_A_TIME
        self._ask_for_detail()

    def _ask_for_detail(self) -> None:
        asked = query(queries.detail, self._theme, self._within, self._most)
        self._session.ask(self, asked, self._show_detail)
        if self._theme:
            teaching = query(queries.teaching, self._theme, self._most, self._within)
            self._session.ask(self.passages, teaching, self._show_teaching)

    def _ask_for_slices(self) -> None:
        """Ask for the names and adjectives of all slices, which takes long, if their tab is open."""
        if self._name and self.tabs.currentWidget() is self.slices_tab:
            asked = query(queries.slice_words, self._theme, within=self._within)
            self._session.ask(self.by_slice, asked, self._show_slices, self.by_slice.setPlainText)
        else:
            self.by_slice.clear()

    def _extended(self, passages: list[Passage]) -> list[Passage]:
        """The listed passages and, only if more were asked for, those of these that are new."""
        listed, wanted = self.passages.passages, self._most > self._listed
        known, self._listed = {one.number for one in listed}, self._most
        return listed + [one for one in passages if wanted and one.number not in known]

    def _show_teaching(self, teaching: Teaching) -> None:
        if self._lists_doubtful:
            listed = self._extended(teaching.doubtful)
            note = "These are the doubtful ones. A double click opens the document."
            note = note if listed else "None is left here."
            self.passages.show_passages(listed, note, len(teaching.doubtful) == self._most)
        if self._session.settled:
            self.passages.show_marks(teaching.marks)
            self.check.show_check(self._theme, teaching)
            self.taught.emit(teaching)

    def _show_detail(self, detail: ThemeDetail) -> None:
        if not self._lists_doubtful:
            listed = self._extended(detail.passages)
            note = f"It has {counted(detail.total, 'passage')}. A click opens the document."
            note = note if listed else "The theme has no passage here."
            self.passages.show_passages(listed, note, len(detail.passages) < detail.total)
        self.words.targets, links = [], []
        for one in map(detail.words.row, range(len(detail.words))):
            about = f"{counted(one['count'], 'time')} in {counted(one['documents'], 'document')}"
            links.append(self._link(self.words, one["word"], (), about))
        self.words.setHtml(", ".join(links) or "No word sets these passages apart.")
        columns = dict(detail.documents.columns)
        self._places = dict(zip(columns["document"], columns.pop("place"), strict=True))
        note = "Those with most of the theme. A click opens its most typical passage there."
        self.documents.show_grid(replace(detail.documents, columns=columns, note=note))

    def _link(self, text: LinkedText, word: str, slices: tuple[str, ...], about: str = "") -> str:
        style = f"color:{appearance.current().ink}"
        return text.link((word, slices), self._session.written(word), style, about)

    def _show_slices(self, slices: list[SliceWords]) -> None:
        self.by_slice.targets, lines = [], []
        for one, *kinds in slices:
            cells = (
                ", ".join(self._link(self.by_slice, word, (one["slice"],)) for word in words[:12])
                for words in kinds
            )
            lines.append(
                f"<tr><td><b>{escape(one['slice'])}</b><br>{share_with_status(one)}<br>"
                f"{counted(one['passages'], 'passage')}</td><td>{'</td><td>'.join(cells)}</td></tr>"
            )
        self.by_slice.setHtml(
            "<table width='100%' cellpadding='6'><tr><td width='22%'></td><td width='39%'><b>Names"
            f"</b></td><td width='39%'><b>Adjectives</b></td></tr>{''.join(lines)}</table>"
        )

    def _show_lines(self, word: str, slices: tuple[str, ...]) -> None:
        if outline := self._session.outline:
            self._session.select_word(word)
            self.tabs.setCurrentWidget(self._words_tab)
            theme = f"{outline.theme_field}={self._theme}"
            about = " in ".join([f"“{self._session.written(word)}”", "this theme", *slices])
            self.lines.look_up(word, [*self._within, *slices, theme], about=about)

    def _show_shares(self) -> None:
        as_table = self.table_button.isChecked()
        self.shares.setVisible(as_table)
        self.chart.setVisible(not as_table)
        self._chart_buttons.setVisible(not as_table)
        if self.by.first.count():
            by, second = self.by.fields
            wanted = self._charted, by, self._within, second
            self.chart.draw(chart(charts.shares, *wanted))
            if as_table:
                what = "The themes' estimated shares of the words"
                self.shares.caption = table_caption(what, (by, second))
                self.shares.ask(query(queries.share_grid, *wanted))
