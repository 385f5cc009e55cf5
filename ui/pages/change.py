"""Two selections compared: words that are used differently, keywords, and the lines behind them."""

from functools import partial

from PySide6.QtCore import QModelIndex

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import query
from clusterlab.analyses.usage import analysis as usage
from clusterlab.analyses.usage.comparison import Comparison, Conditions, Kind, Overview, Which
from clusterlab.corpus.slicing import Slicing
from clusterlab.output.pictures import chart

from .. import dialogs
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Banner, Choice, button, column, label, row, split
from ..widgets.figure import FigureView
from ..widgets.lines import Lines
from ..widgets.selection import SelectionField
from ..widgets.table import Table
from ..widgets.within import WithinButton
from .page import TextPage, ViewState

_KINDS: list[tuple[str, Kind]] = [
    ("Names, adjectives, nouns, verbs", ""),
    ("Names", "names"),
    ("Adjectives", "adjectives"),
    ("All but names and adjectives", "other"),
]
_NOT_LISTED = (
    "A word that is not listed may still differ: the evidence for it is only too thin among so "
    "many words. The Word page counts it on each side."
)


def default_selections(outline: Outline) -> tuple[Conditions, Conditions] | None:
    """The two selections to compare by default: the first and last slice of one group; None with one slice."""
    lines = Slicing.parse(outline.settings.slice_by).timelines(outline.tagged).values()
    names = next((line for line in lines if len(line) > 1), outline.tagged)
    return ((names[0],), (names[-1],)) if len(names) > 1 else None


class ChangePage(TextPage):
    """The page that contrasts two selections of documents. A click on a word shows its lines."""

    title = "Differences"
    tagging_hint = "Comparing needs the corpus to be read and tagged, and no model."

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._compared: Comparison | None = None
        self.a, self.b = (
            SelectionField(session, f"Selection {side}", "A slice, years or a field")
            for side in "AB"
        )
        self.within = WithinButton(self.compare)
        self.compare_button = button("Compare", self.compare)
        for field in (self.a, self.b):
            field.field.returnPressed.connect(self.compare)
            session.opened.connect(partial(field.show_conditions, ()))
        session.opened.connect(partial(self.within.show_fields, ()))
        self.basis, self.message = label(), Banner()
        self.view = Choice[Which]("Which words", self._list_words)
        self.kind = Choice("Kind of word", self._list_words, _KINDS)
        self.save_all = button(
            "Save all words…", self._save_contrast, "Every word and column of this comparison."
        )
        self.words = Table(session, "contrast", self.view, self.kind, self.save_all)
        self.words.if_not_found = _NOT_LISTED
        self.words.view.selectionModel().currentChanged.connect(self._cell_picked)
        self.figure = FigureView(session, "Keywords")
        self.figure.chosen.connect(lambda bar: self._show_keyword(*bar))
        self.lines, self._word = Lines(session), ""
        self._contexts: tuple[str, str] = ("", "")
        self.side = Choice[int]("Lines of", self._show_lines)
        self.beside = Choice[str]("Context", self._show_lines)
        self.lines_note = label(faint=True, wrap=False)
        self._name_sides("the first", "the second")

        choices = row(self.side, self.beside, self.lines_note, None)
        lower = split(
            (column(choices, self.lines, grow=self.lines), 3), (self.figure.with_save_button(), 2)
        )
        body = split((self.words, 4), (lower, 5), vertical=True)
        top = row(self.a, "against", self.b, self.within, self.compare_button)
        self.set_body(column(top, self.basis, self.message, body, grow=body))

    def view_state(self) -> ViewState:
        """What the page's lists show, with the two selections and the fields to compare within."""
        return super().view_state() | {
            "a": self.a.field.text(),
            "b": self.b.field.text(),
            "within": "\n".join(self.within.fields),
        }

    def restore_view_state(self, state: ViewState) -> None:
        """Restore the selections and the page's lists, and compare again."""
        self.a.show_conditions([state.get("a", "")])
        self.b.show_conditions([state.get("b", "")])
        self.within.show_fields(state.get("within", "").splitlines())
        super().restore_view_state(state)

    def refresh(self, outline: Outline) -> None:
        """Offer the project's selections, and compare what is typed or else the usual two."""
        usual = default_selections(outline) or ((), ())
        for field, conditions in zip((self.a, self.b), usual, strict=True):
            field.offer(outline)
            field.show_conditions(field.conditions or conditions)
        self.within.offer(outline)
        self.compare()

    def compare(self) -> None:
        """Request the contrast of the selections that are typed in the two fields, and show it."""
        session, a, b = self.session, self.a.conditions, self.b.conditions
        self._compared, self._word = None, ""
        session.contraster.drop(self)
        session.viewer.drop(self.words)
        self.words.show_error("")
        self.save_all.setEnabled(False)
        self.figure.draw(None)
        self.basis.clear()
        self.lines_note.clear()
        self.lines.clear("Pick a word to read its lines.")
        self.beside.offer([("with any word", "")])
        if not (a and b):
            self.message.say(
                "Choose two selections of documents, such as 1950s, 1946-1991 or country=USA. "
                "The … beside each box lists what the corpus has."
            )
            return
        self.message.say(
            "Comparing. The first time, this takes some seconds for each million words."
        )
        asked = query(usage.highlights.overview, a, b, self.within.fields)
        session.ask(self, asked, self._show_overview, self._show_failure, session.contraster)

    def _show_failure(self, message: str) -> None:
        undo = ("Compare all documents", partial(self._compare_within, ()))
        self.message.say(message, "error", undo if self.within.fields else None)

    def _compare_within(self, fields: tuple[str, ...]) -> None:
        self.within.show_fields(fields)
        self.compare()

    def _show_overview(self, overview: Overview) -> None:
        self._compared = compared = overview.comparison
        self.basis.setText(compared.description)
        self.save_all.setEnabled(True)
        remedy = "Compare like with like", partial(self._compare_within, overview.remedy)
        self.message.say(overview.warning, "warning", remedy if overview.remedy else None)
        if compared.omissions:
            self.lines_note.setText("These lines also come from the documents left out.")
        self._name_sides(compared.a.name, compared.b.name)
        self._list_words()

    def _name_sides(self, a: str, b: str) -> None:
        self.view.offer(
            [("Used differently", "usage"), (f"Commoner in {a}", "a"), (f"Commoner in {b}", "b")]
        )
        self.side.offer([(f"Lines of {a}", 0), (f"Lines of {b}", 1)])

    def _list_words(self) -> None:
        if compared := self._compared:
            sides = compared.a.conditions, compared.b.conditions, compared.within
            a, b = compared.a.name, compared.b.name
            self.words.caption = {
                "usage": f"Usage in {a} and in {b}",
                "a": f"Keywords of {a}, against {b}",
                "b": f"Keywords of {b}, against {a}",
            }[self.view.value]
            empty = "No such word is commoner on this side by more than chance."
            if self.view.value == "usage":
                empty = (
                    "No such word is used differently by more than chance. For the words that one "
                    f"side uses more often, change “Used differently” to “Commoner in {a}”."
                )
            self.words.ask(
                query(usage.highlights.word_list, *sides, self.view.value, self.kind.value), empty
            )
            drawn = chart(usage.keyword_chart.keywords, *sides, self.kind.value)
            if drawn != self.figure.chart:
                self.figure.draw(drawn)

    def _cell_picked(self, index: QModelIndex) -> None:
        if index.isValid():
            name, picked = (
                self.words.model.names[index.column()],
                self.words.model.row_at(index.row()),
            )
            self.side.select(
                int(name.endswith("_b") or (self.view.value == "b" and not name.endswith("_a")))
            )
            self._word = picked["word"]
            self._contexts = picked.get("context_a", ""), picked.get("context_b", "")
            self._show_lines(first=name.startswith("context"))

    def _show_keyword(self, side: str, word: str) -> None:
        self._word, self._contexts = word, ("", "")
        self.side.select("ab".index(side))
        self._show_lines()

    def _show_lines(self, first: bool = False) -> None:
        """Show the picked word's lines on one side; with `first`, beside its first context word."""
        if not (self._word and self._compared):
            return
        session, side = self.session, self.side.value
        contexts = list(filter(None, self._contexts[side].split(", ")))
        self.beside.offer(
            [("with any word", ""), *((f"with “{session.written(w)}”", w) for w in contexts)]
        )
        if first and contexts:
            self.beside.select(contexts[0])
        session.select_word(self._word)
        self.lines.look_up(
            self._word,
            (self._compared.a, self._compared.b)[side].conditions,
            self.beside.value and session.query_for(self.beside.value),
        )

    def _save_contrast(self) -> None:
        compared = self._compared
        if compared and (path := dialogs.new_file(self, "Save the comparison", "contrast", "csv")):
            sides = compared.a.conditions, compared.b.conditions
            asked = query(usage.answers.differences, *sides, within=compared.within)
            self.session.save_answer(asked, path)
