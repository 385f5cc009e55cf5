"""The picked themes from every side: passages, words, shares, documents and the map."""

from html import escape

from PySide6.QtWidgets import QTabWidget, QWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import query
from clusterlab.analyses.themes.analysis import charts, maps, queries
from clusterlab.analyses.themes.replies import SliceWords, ThemeDetail
from clusterlab.errors import counted
from clusterlab.output.grids import Grid, shown
from clusterlab.output.pictures import chart

from .. import appearance
from ..session import Session
from .basics import Choice, LinkedText, column, label, panel, row, split, toggle_button
from .figure import FigureView
from .lines import Lines
from .passages import PassageList
from .reader import Reader
from .table import Table

_AT_A_TIME = 20


class ThemeTabs(QWidget):
    """Tabs over a reader. The chart has every picked theme, and the other tabs have one."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._theme, self._most = session, 0, _AT_A_TIME
        self._charted: list[int] = []
        self._within: tuple[str, ...] = ()
        self._places: dict[str, int] = {}
        self.reader, self.passages = Reader(session), PassageList(session)
        self.passages.opened.connect(self.open_at)
        self.reader.toggled.connect(lambda _: self.passages.keep_in_view())
        self.passages.more_wanted.connect(self._ask_for_more)

        self.words, self.lines = LinkedText("Characteristic words"), Lines(session)
        self.by_slice = LinkedText("Names and adjectives")
        for text in (self.words, self.by_slice):
            text.followed.connect(lambda target: self._show_lines(*target))
        self._words_tab = panel(column(split((self.words, 1), (self.lines, 4), vertical=True)), 6)

        self.by = Choice[str]("Share by", self._show_shares)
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
        hint = label("A click on a dot opens its passage.", faint=True)

        self.tabs = QTabWidget()
        self.tabs.addTab(panel(column(self.passages), 6), "Passages")
        self.tabs.addTab(self._words_tab, "Words")
        self.tabs.addTab(panel(column(self.by_slice), 6), "Names and adjectives")
        self.tabs.addTab(self.share_tab, "Share")
        self.tabs.addTab(panel(column(self.documents), 6), "Documents")
        under_map = row(hint, self.map.save_button(), grow=hint)
        self.tabs.addTab(panel(column(self.map, under_map, grow=self.map), 6), "Map")
        self.tabs.currentChanged.connect(lambda _: self.reader.close_document())
        self.setLayout(column(split((self.tabs, 1), (self.reader, 1), vertical=True)))
        session.results_replaced.connect(self.clear)
        session.opened.connect(self.clear)

    def offer(self, outline: Outline) -> None:
        """Offer the project's fields to chart by."""
        names = dict.fromkeys(["slice", "year", *outline.fields, "document"])
        usual = "slice" if len(outline.tagged) > 1 else "year"
        self.by.offer([(f"By {name}", name) for name in names], usual)

    def clear(self) -> None:
        """Remove all that was shown of the last theme."""
        for topic in (self, self.by_slice):
            self._session.viewer.drop(topic)
        self.passages.show_passages([], "")
        self.words.clear()
        self.by_slice.clear()
        self.documents.show_error("")
        self.lines.clear("Click a word for its lines in this theme.")
        self.reader.close_document()

    def show_themes(self, theme: int, charted: list[int], within: tuple[str, ...]) -> None:
        """Show one theme in a selection, and chart those that are `charted`."""
        if (theme, within) != (self._theme, self._within):
            self.clear()
            self._most = _AT_A_TIME
        self._theme, self._charted, self._within = theme, charted, within
        self._ask_for_detail()
        asked = query(queries.slice_words, theme, within=within)
        self._session.ask(self.by_slice, asked, self._show_slices, self.by_slice.setPlainText)
        self._show_shares()
        self.map.draw(chart(maps.passage_map, within, charted))

    def open_at(self, place: int) -> None:
        """Open the reader at a token position."""
        self.reader.open_at(place, None)

    def _ask_for_more(self) -> None:
        self._most += _AT_A_TIME
        self._ask_for_detail()

    def _ask_for_detail(self) -> None:
        asked = query(queries.detail, self._theme, self._within, self._most)
        self._session.ask(self, asked, self._show_detail)

    def _show_detail(self, detail: ThemeDetail) -> None:
        listed = len(detail.passages)
        note = f"{listed} of {counted(detail.total, 'passage')}. A click opens the document."
        note = note if listed else "The theme has no passage here."
        self.passages.show_passages(detail.passages, note, listed < detail.total)
        self.words.targets, links = [], []
        for one in map(detail.words.row, range(len(detail.words))):
            about = f"{counted(one['count'], 'time')} in {counted(one['documents'], 'document')}"
            links.append(self._link(self.words, one["word"], (), about))
        self.words.setHtml(", ".join(links) or "No word sets these passages apart.")
        columns = dict(detail.documents.columns)
        self._places = dict(zip(columns["document"], columns.pop("place"), strict=True))
        note = "Those with most of the theme. A click opens its most typical passage there."
        self.documents.show_grid(Grid(columns, note, detail.documents.meanings))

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
                f"<tr><td><b>{escape(one['slice'])}</b><br>{shown('share', one['share'])}<br>"
                f"{counted(one['passages'], 'passage')}</td><td>{'</td><td>'.join(cells)}</td></tr>"
            )
        self.by_slice.setHtml(
            "<table width='100%' cellpadding='6'><tr><td width='18%'></td><td width='41%'><b>Names"
            f"</b></td><td width='41%'><b>Adjectives</b></td></tr>{''.join(lines)}</table>"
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
        if self.by.count():
            wanted = self._charted, self.by.value, self._within
            self.chart.draw(chart(charts.shares, *wanted))
            if as_table:
                self.shares.ask(query(queries.share_grid, *wanted))
