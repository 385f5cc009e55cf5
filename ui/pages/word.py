"""Any word or phrase: its profile, its frequency, its lines and their documents."""

from dataclasses import replace

from PySide6.QtWidgets import QTabWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.replies import SHARED
from clusterlab.analyses.description import query
from clusterlab.analyses.usage import analysis as usage
from clusterlab.analyses.usage.replies import ProfileRow, Search
from clusterlab.embeddings.models import label as model_label
from clusterlab.errors import ClusterLabError
from clusterlab.output.pictures import chart
from clusterlab.rows import Row
from clusterlab.text.query_syntax import phrases

from .. import dialogs
from ..helper import report_items
from ..report_items import add_item
from ..runner import Runner
from ..session import Session
from ..widgets.basics import (
    Banner,
    Choice,
    button,
    column,
    panel,
    report_button,
    row,
    split,
    text_field,
    tick_box,
    tip,
    toggle_button,
)
from ..widgets.breakdown import BreakdownChoice, table_caption
from ..widgets.figure import FigureView
from ..widgets.lines import Lines
from ..widgets.pairs import Pairs
from ..widgets.profile import Profile
from ..widgets.selection import SelectionField
from ..widgets.table import Table
from .page import TextPage, ViewState

_HINT = (
    "Type a word or a phrase, or pick one on any other page. * stands for any letters, | or OR separates "
    "alternatives, and ; sets queries side by side: china; the (old|young) miller; imperialis*"
)


def _plain_phrases(typed: str) -> list[str]:
    """The phrases of a query without wildcards. A faulty query has none; its search says why."""
    try:
        return [] if "*" in typed else phrases(typed)
    except ClusterLabError:
        return []


class WordPage(TextPage):
    """The page that searches for words and phrases, and shows their profile, frequency and lines."""

    title = "Word"
    tagging_hint = "Searching needs the corpus to be read and tagged, and no model."

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._searches: list[Search] = []
        self._typed_last = ""
        self.entry = text_field("Word or phrase", "A word or a phrase")
        self.entry.setToolTip(tip(_HINT))
        self.entry.returnPressed.connect(self._look_up_typed)
        self.within = SelectionField(session, "Documents to search")
        self.within.setFixedWidth(260)
        self.within.changed.connect(self._look_up_typed)
        self.exact = tick_box("Exact form")
        self.exact.setToolTip(
            tip("Only whole words, with the accents as typed: no Indo-China for china.")
        )
        self.exact.clicked.connect(self._look_up_typed)
        self.by = BreakdownChoice("Side by side", self._request_open_tab)
        self.table_button = toggle_button("As a table")
        self.table_button.toggled.connect(lambda _: self._request_open_tab())
        self.model = Choice[str | None]("Model", self._request_open_tab)
        self.merge_button = button(
            "Count as one word",
            self._merge_alternatives,
            "From the next run on, count spellings such as color|colour as the first of them.",
        )
        self.message = Banner()

        self.profile, self.lines = Profile(), Lines(session)
        self.profile.picked.connect(self.lines.show_search)
        self.frequency = FigureView(session, "Frequency")
        self.frequency.chosen.connect(self._lines_of)
        self.counts = Table(session, "frequency", bare=True)
        self.counts.picked.connect(self._lines_of_row)
        self._counts_panel = panel(column(self.counts, self.counts.note, grow=self.counts), 4)
        self.tabs = QTabWidget()
        self.pairs = Pairs(session, self.profile, self.lines)
        self.tabs.addTab(self.pairs, "Profile")
        self.tabs.addTab(panel(column(self.frequency, self._counts_panel)), "Frequency")
        self.tabs.currentChanged.connect(lambda _: self._request_open_tab())
        self.tabs.setCornerWidget(
            panel(
                row(
                    self.by,
                    self.model,
                    self.table_button,
                    button("Save…", self._save_open_tab),
                    report_button(self._add_to_report),
                )
            )
        )
        look_up = button("Look up", self._look_up_typed)
        top = row(
            self.entry, look_up, "in", self.within, self.exact, self.merge_button, grow=self.entry
        )
        body = split((self.tabs, 1), (self.lines, 1), vertical=True)
        self.set_body(column(top, self.message, body, grow=body))
        session.word_changed.connect(self._look_up_selected_word)
        session.opened.connect(self._clear_search)

    def go_to(self, target: str) -> None:
        """Select the word `target` and look it up."""
        self.session.select_word(target)
        self._look_up_selected_word()

    def view_state(self) -> ViewState:
        """What the page's lists show, with the query, its selection of documents and “Exact form”."""
        return super().view_state() | {
            "query": self._typed_last or self.entry.text(),
            "within": self.within.field.text(),
            "exact": "yes" if self.exact.isChecked() else "",
        }

    def restore_view_state(self, state: ViewState) -> None:
        """Restore a saved query with the page's lists, and look it up again."""
        self.entry.setText(state.get("query", ""))
        self.within.show_conditions([state.get("within", "")])
        self.exact.setChecked(bool(state.get("exact")))
        super().restore_view_state(state)

    def refresh(self, outline: Outline) -> None:
        """Request the lines, and the profile or frequency, of the queries that are typed."""
        models = [(model_label(model), model) for model in outline.models]
        self.model.offer([("What models share", SHARED), ("Each model", None), *models])
        themes = [(f"By {outline.theme_field}", outline.theme_field)] * bool(outline.themes)
        self.by.offer([*outline.breakdowns, *themes])
        self.within.offer(outline)
        self._typed_last = self.entry.text()
        typed = [part.strip() for part in self.entry.text().split(";") if part.strip()]
        exact = self.exact.isChecked()
        self._searches = [Search(one, self.within.conditions, exact=exact) for one in typed]
        self.message.say("" if typed else _HINT)
        if typed:
            self.lines.show_search(replace(self._searches[0], query="|".join(typed)))
        else:
            self.lines.clear("")
            self.session.ask(self.entry, query(usage.profile.warm_up), bool)
        words = [self.session.as_word(one) for part in typed for one in _plain_phrases(part)]
        self.pairs.show_for(outline, words if typed else None)
        self._request_open_tab()

    def _clear_search(self) -> None:
        self._typed_last = ""
        self.entry.clear()
        self.exact.setChecked(False)
        self.within.show_conditions(())

    def _look_up_selected_word(self) -> None:
        self.entry.setText(self.session.query_for(self.session.word))
        self.invalidate()

    def _look_up_typed(self) -> None:
        typed = self.entry.text()
        if self._typed_last not in ("", typed):
            self.session.navigating.emit()
        if ";" not in typed and len(plain := _plain_phrases(typed)) == 1:
            self.session.select_word(self.session.as_word(plain[0]))
            self.entry.setText(typed)
        self.invalidate()

    def _request_open_tab(self) -> None:
        searches, (by, second) = self._searches, self.by.fields
        on_profile, as_table = not self.tabs.currentIndex(), self.table_button.isChecked()
        self.model.setVisible(on_profile and self.model.count() > 2)
        self.by.second.setVisible(not on_profile)
        self.table_button.setVisible(not on_profile)
        self.frequency.setVisible(not as_table)
        self._counts_panel.setVisible(as_table)
        for topic in (self, self.counts):
            self.session.viewer.drop(topic)
        self.profile.say("Looking…" if searches else "")
        self.counts.show_error("Counting…" if searches else "")
        self.frequency.draw(
            chart(usage.charts.frequency, searches, by, second) if searches else None
        )
        if searches and as_table and not on_profile:
            counted = "Hits of " + " and ".join(f"“{one.query}”" for one in searches)
            self.counts.caption = table_caption(counted, (by, second))
            self.counts.ask(query(usage.rates.rate_grid, searches, by, second))
        if searches and on_profile:
            asked = query(usage.profile.profile, searches, by, self.model.value)
            self.session.ask(self, asked, self._show_profile, self.profile.say)

    def _show_profile(self, answer: tuple[list[ProfileRow], str]) -> None:
        if any(one.whole.lines for one in answer[0]):
            self.profile.show_rows(*answer)
        else:
            self.profile.say(f"There are no hits. {answer[1]}")

    def _lines_of(self, target: tuple[int, tuple[str, ...]]) -> None:
        """Show the lines behind a count, given a query's number and a value of each field."""
        search, values = self._searches[target[0]], target[1]
        conditions = (
            f"{name}={value}" for name, value in zip(self.by.fields, values, strict=False)
        )
        narrowed = replace(search, within=(*search.within, *conditions))
        self.lines.show_search(narrowed, ", ".join([f"“{search.query}”", *values]))

    def _lines_of_row(self, picked: Row) -> None:
        typed, *values = list(picked.values())[: 2 + bool(self.by.fields[1])]
        self._lines_of(([one.query for one in self._searches].index(typed), tuple(values)))

    def _merge_alternatives(self) -> None:
        typed = self.entry.text()
        if ";" not in typed and len(spellings := _plain_phrases(typed)) > 1:
            self.session.corrections.merge([self.session.as_word(one) for one in spellings])
        else:
            self.session.status_message.emit(
                "First type the spellings to count as one, with | between them: color|colour."
            )

    def _add_to_report(self) -> None:
        if self._counts_panel.isVisible():
            self.counts.clip()
        elif self.tabs.currentIndex():
            self.frequency.clip()
        elif self.profile.rows:
            making = query(report_items.profile_item, self._searches, self.by.fields[0])
            add_item(self.session, f"The profile of “{self.entry.text()}”", making)
        else:
            self.session.status_message.emit("Look up a word that has hits first.")

    def _save_open_tab(self) -> None:
        if self._counts_panel.isVisible():
            self.counts.save_button.click()
        elif self.tabs.currentIndex():
            self.frequency.save()
        elif not self._searches:
            self.session.status_message.emit("Look up a word first.")
        elif path := dialogs.new_file(self, "Save the profile", "profile", "csv"):
            asked = query(usage.answers.descriptions, self._searches, self.by.fields[0])
            self.session.save_answer(asked, path)
