"""What female and male characters do, and what is done to them."""

from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtWidgets import QTextBrowser

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import query
from clusterlab.analyses.events.analysis import EVENTS, charts, queries
from clusterlab.analyses.events.tables import NamedOdds
from clusterlab.bundled import resource
from clusterlab.calls import call
from clusterlab.output.grids import Grid
from clusterlab.output.pictures import chart
from clusterlab.project.choices import CharacterCorrections
from clusterlab.rows import Row

from .. import dialogs
from ..helper import saving
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Banner, Choice, button, column, label, panel, row, split, tick_box
from ..widgets.concordance import Concordance
from ..widgets.figure import FigureView
from ..widgets.table import Table
from .further import FurtherPage
from .page import offer_slices

_ANALYSES = [
    ("Single events", "unigram"),
    ("Before another event", "before"),
    ("After another event", "after"),
    ("Beginning, middle, end", "section"),
]
_ROLES = "An agent does the action, and a patient has it done to them."
_SENTENCE = ("character", "left", "keyword", "right")


class EventsPage(FurtherPage):
    """The page of characters' events. An odds ratio opens its events, and an event its sentence."""

    title, shortcut, analysis = "Event chains", "Ctrl+Shift+E", EVENTS
    reads_corpus = True
    question = "What do female and male characters do in your stories, and what is done to them?"
    purpose = "Each document is read as a story, and each verb of a character as an event."
    explanation = (
        "An odds ratio over 1 means that a type of event is likelier among the events of male "
        "characters than among those of female ones. Characters, pronouns and gender are found by "
        "rules, which err, so read the sentences and correct the stories that matter. Gender "
        "describes the text, not a person. Events are in text order, corrected for plain cues."
    )

    def __init__(self, session: Session, runner: Runner) -> None:
        getting = [
            button(
                f"Get {name}'s parser",
                partial(runner.download_parser, EVENTS, name.lower()),
                "A parser finds who does what in a sentence. It is downloaded once.",
            )
            for name in ("Stanza", "spaCy")
        ]
        scheme = button("Save the verb scheme to edit…", self._save_scheme)
        super().__init__(session, runner, scheme)
        self.side_column.insertLayout(1, row(*getting))
        self._verdicts: dict[str, str] = {}
        self._sources: dict[str, str] = {}
        self._odds: list[NamedOdds] = []
        self._events = Grid()
        self.verdict, self.slice = Banner(), Choice[str]("Slice", self._ask_odds)
        self.kind = Choice("Analysis", self._ask_odds, _ANALYSES)
        self.stereotyped = tick_box("Stereotyped types only")
        self.stereotyped.clicked.connect(self._ask_odds)
        self.forest, self.odds = FigureView(session, "Odds ratios"), Table(session, "event odds")
        self.examples = Concordance(session, name="events")
        self.examples.picked.connect(self._show_sentence)
        self.forest.chosen.connect(self._ask_examples)
        self.odds.picked.connect(
            lambda picked: self._ask_examples(
                next(r for r in self._odds if r["event"] == picked["event"])
            )
        )
        self.odds.selection_changed.connect(self._ring_odds)
        self.leaning = FigureView(session, "Share that leans")
        self.shares = Table(session, "event leaning")
        roles = label(_ROLES, faint=True)
        controls = row(self.kind, self.stereotyped, None)
        footer = row(roles, self.forest.save_button(), grow=roles)
        left = panel(column(controls, self.forest, footer, grow=self.forest))

        self.document = Choice[str]("Story", self._ask_story)
        self.characters = Table(session, "characters", bare=True)
        self.chains = Table(session, "chains")
        self.timeline, self.sentence = FigureView(session, "Timeline"), QTextBrowser()
        self.sentence.setAccessibleName("Sentence")
        self.sentence.setPlaceholderText("Pick an event to read its sentence.")
        self.sentence.setFixedHeight(46)
        self.timeline.chosen.connect(
            lambda target: self._show_event(character=target[0], order=target[1])
        )
        self.chains.picked.connect(
            lambda picked: self._show_event(name=picked["name"], order=picked["order"])
        )
        self.chains.selection_changed.connect(self._ring_events)
        self.characters.picked.connect(lambda picked: self.chains.reveal("name", picked["name"]))
        self.buttons = {
            g: button(g.title(), partial(self._set_gender, g))
            for g in ("female", "male", "unknown")
        }
        self.buttons["merge"] = button("Merge", self._merge, "Make the selected characters one.")
        self.buttons["forget"] = button(
            "Undo all", partial(self._correct, None), "Forget your corrections to this story."
        )
        *genders, merge, forget = self.buttons.values()
        people = column(
            row(self.document, forget, grow=self.document),
            self.characters,
            label("Select characters to correct them:", faint=True),
            row(*genders, merge),
            grow=self.characters,
        )
        chain_views = split((self.timeline, 1), (self.chains, 1), vertical=True)
        story = split((panel(people), 2), (chain_views, 3))
        self.set_tabs(
            [self.slice],
            self.verdict,
            {
                "Who does what": split(
                    (left, 5), (split((self.odds, 1), (self.examples, 1), vertical=True), 6)
                ),
                "Stories": story,
                "How many types lean": split(
                    (self.leaning.with_save_button(), 1), (self.shares, 1)
                ),
            },
        )
        self.body.addWidget(self.sentence)
        self.tabs.currentChanged.connect(self.sentence.clear)

    def refresh(self, outline: Outline) -> None:
        """Request the slices and stories that have events, and show the chosen ones."""

        def arrived(answer: tuple[dict[str, str], dict[str, str]]) -> None:
            self._verdicts, self._sources = answer
            offer_slices(self.slice, list(self._verdicts))
            offer_slices(self.document, list(self._sources))
            self.slice.setVisible(len(self._verdicts) > 1)
            self._ask_odds()
            self._ask_story()

        self.session.ask(self, query(queries.contents), arrived)

    def _ask_odds(self) -> None:
        where = self.slice.value, self.kind.value, self.stereotyped.isChecked()
        self.verdict.say(self._verdicts[self.slice.value])
        self.forest.draw(chart(charts.forest, *where))
        self.leaning.draw(chart(charts.leaning, self.slice.value))
        self.shares.ask(query(queries.leaning, self.slice.value))
        self.odds.show_error("Loading…")
        self.session.viewer.drop(self.examples)
        self.examples.show_error("Pick a type of event to read its sentences.")

        def arrived(answer: tuple[Grid, list[NamedOdds]]) -> None:
            grid, self._odds = answer
            self.odds.show_grid(grid, "There are no odds ratios.")

        self.session.ask(self.odds, query(queries.odds, *where), arrived, self.odds.show_error)

    def _ring_odds(self) -> None:
        names = {one["event"] for one in self.odds.selected()}
        self.forest.mark_all(
            {name: value for name, value in one.items() if name != "event"}
            for one in self._odds
            if one["event"] in names
        )

    def _ring_events(self) -> None:
        chosen = {(one["name"], one["order"]) for one in self.chains.selected()}
        events = map(self._events.row, range(len(self._events)))
        self.timeline.mark_all(
            (one["character"], one["order"])
            for one in events
            if (one["name"], one["order"]) in chosen
        )

    def _ask_examples(self, odds: NamedOdds) -> None:
        self.examples.ask(query(queries.examples, odds))

    def _ask_story(self) -> None:
        self.timeline.draw(chart(charts.timeline, document=self.document.value))
        self.sentence.clear()
        for table in (self.characters, self.chains):
            table.show_error("Loading…")

        def arrived(answer: tuple[Grid, Grid]) -> None:
            people, self._events = answer
            self.characters.show_grid(people)
            listed = {
                name: values
                for name, values in self._events.columns.items()
                if name not in _SENTENCE
            }
            self.chains.show_grid(
                replace(self._events, columns=listed),
                "No events were found." if len(people) else "No characters were found.",
            )

        self.session.ask(
            self.chains,
            query(queries.story, self.document.value),
            arrived,
            self.chains.show_error,
        )

    def _show_event(self, **wanted: object) -> None:
        """Show the sentence of the story's event whose columns have the `wanted` values."""
        columns = [self._events.columns[name] for name in wanted]
        values = list(zip(*columns, strict=True))
        if (key := tuple(wanted.values())) in values:
            event = self._events.row(values.index(key))
            self._show_sentence(event)
            self.timeline.mark((event["character"], event["order"]))

    def _show_sentence(self, event: Row) -> None:
        left, verb, right = (escape(event[name]) for name in _SENTENCE[1:])
        self.sentence.setHtml(f"{left}<b><u>{verb}</u></b>{right}")

    def _selected(self, fewest: int) -> list[str]:
        """The names of the selected characters, most mentioned first; none, with a hint, if under `fewest`."""
        chosen = sorted(self.characters.selected(), key=lambda one: -one["mentions"])
        if len(chosen) < fewest:
            self.session.status_message.emit(
                "Select a character first."
                if fewest == 1
                else "Select two or more characters with Ctrl or Shift."
            )
            return []
        return [one["name"] for one in chosen]

    def _set_gender(self, gender: str) -> None:
        if names := self._selected(1):
            self._correct({"genders": dict.fromkeys(names, gender)})

    def _merge(self) -> None:
        if names := self._selected(2):
            self._correct({"merges": dict.fromkeys(names[1:], names[0])})

    def _correct(self, changes: CharacterCorrections | None) -> None:
        """Save corrections to this story's characters, and run again if nothing else was out of date."""
        current = not self.differences()
        self.session.corrections.correct_characters(self._sources[self.document.value], changes)
        if current and self.differences():
            self.update_results()
        else:
            waits = "It takes effect when you update the results."
            said = "That changes nothing." if current else f"The correction is saved. {waits}"
            self.session.status_message.emit(said)

    def _save_scheme(self) -> None:
        if path := dialogs.new_file(self, "Save the verb scheme", "verbs", "csv"):
            self.session.write(call(saving.save_bytes, resource("verbs.csv").read_bytes(), path))
