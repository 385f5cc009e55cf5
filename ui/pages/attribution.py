"""Which words let a language model tell two groups of texts apart."""

from html import escape

from PySide6.QtWidgets import QTextBrowser

from clusterlab.actions.replies import Outline
from clusterlab.analyses.attribution.analysis import ATTRIBUTION, charts, queries
from clusterlab.analyses.attribution.rankings import RANKINGS
from clusterlab.analyses.attribution.tables import RANKING_NAMES, SummaryRow
from clusterlab.analyses.description import query
from clusterlab.output.grids import Grid
from clusterlab.output.palette import SIDES
from clusterlab.output.pictures import chart
from clusterlab.rows import Row

from ..runner import Runner
from ..session import Session
from ..widgets.basics import Banner, Choice, button, column, label, row, split
from ..widgets.concordance import Concordance
from ..widgets.figure import FigureView
from ..widgets.table import Table
from .further import FurtherPage

_KINDS: list[tuple[str, str | None]] = [
    ("All words", None),
    ("Adjectives", "ADJ"),
    ("Proper nouns", "PROPN"),
]


def _shade(text: str, side: int, strength: float) -> str:
    """Text as HTML, shaded in the colour of label 0 or 1 with an opacity from 0 to 1."""
    red, green, blue = bytes.fromhex(SIDES[side].removeprefix("#"))
    return f"<span style='background: rgba({red}, {green}, {blue}, {strength:.2f})'>{escape(text)}</span>"


_RANKING_NOTES = {
    "count": "Occurrences in the label's documents. The model plays no part.",
    "tfidf": "Frequent in the label's documents and rare elsewhere. The model plays no part.",
    "mean": "How far one occurrence moves the model (its attribution), on average. It favours rare words.",
    "mean_sum": "The word's total attribution in a document, averaged over its documents.",
    "sum": "How far all its occurrences move the model (their attribution). It favours frequent words.",
    "sum_mean": "The word's mean attribution in each document, summed over documents.",
    "tfidf_attribution": "As “Distinctive”, with the size of attributions for counts, whichever way they point.",
}


class AttributionPage(FurtherPage):
    """The page of a classifier's scores and of the words that it relied on."""

    title, shortcut, analysis = "Attribution", "Ctrl+Shift+B", ATTRIBUTION
    reads_corpus = True
    question = "Can two groups of texts be told apart, and which words give them away?"
    purpose = (
        "Choose a field with two values, such as a party or an author's gender. A language model "
        "learns to predict it, and shows which words it relied on."
    )
    explanation = (
        "The documents are dealt into test parts (folds), each scored by a model that never saw it. An "
        "attribution is how far a word moved that model towards a label. It shows what the model "
        "used, which may be a date, a name or a habit of one author. If the model is no better than "
        "chance, it shows nothing."
    )

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._labels: tuple[str, ...] = ()
        self.verdict, self.exactness = Banner(), label(faint=True)
        self.scores, self.folds = FigureView(session, "Accuracy by fold"), Table(session, "folds")
        rankings = [(f"{RANKING_NAMES[name]} ({name})", name) for name in RANKINGS]
        self.ranking = Choice("Ranking", self._ask_words, rankings)
        self.ranking.select("sum")
        self.kind, self.meaning = Choice("Kind of word", self._ask_words, _KINDS), label(faint=True)
        self._titles = [label(size=1.05, wrap=False) for _ in SIDES]
        self.sides = [Table(session, "word ranking", title) for title in self._titles]
        self.links = [
            button(
                "Its clusters",
                self.link_to("Side by side"),
                "The word among the models' clusters.",
            ),
            button("Its neighbours", self.link_to("Word"), "The word's page."),
        ]
        self.lines = Concordance(session, *self.links)
        for table in self.sides:
            table.picked.connect(self._show_word)
        self.curves = FigureView(session, "Training and validation")
        self.overlap = FigureView(session, "Overlap of rankings")
        self.documents, self.text = Table(session, "predictions"), QTextBrowser()
        self.text.setAccessibleName("Document shaded by attribution")
        self.documents.picked.connect(self._ask_text)
        words = split(
            (split(*((table, 1) for table in self.sides)), 3), (self.lines, 2), vertical=True
        )
        self.set_tabs(
            [],
            self.verdict,
            {
                "Scores": column(
                    both := split((self.scores.with_save_button(), 1), (self.folds, 1)),
                    self.exactness,
                    grow=both,
                ),
                "Top words": column(
                    row(self.ranking, self.kind, self.meaning, grow=self.meaning), words, grow=words
                ),
                "How it learnt": self.curves.with_save_button(),
                "Do rankings agree?": self.overlap.with_save_button(),
                "Documents": split((self.documents, 1), (self.text, 1)),
            },
        )

    def refresh(self, outline: Outline) -> None:
        """Request the classifier's scores, its figures and its top words."""
        self.scores.draw(chart(charts.fold_scores))
        self.curves.draw(chart(charts.learning_curves))
        self.overlap.draw(chart(charts.ranking_overlap))
        self.verdict.say("")
        self.lines.show_error("Pick a word to read its sentences.")
        self.text.setPlainText("Pick a document to see its words shaded.")
        for link in self.links:
            link.setEnabled(False)

        def arrived(answer: tuple[SummaryRow, str, Grid, Grid]) -> None:
            summary, exactness, folds, documents = answer
            self._labels = summary["label_a"], summary["label_b"]
            self.verdict.say(
                summary["verdict"], "info" if summary["better_than_chance"] else "error"
            )
            self.exactness.setText(exactness)
            self.folds.show_grid(folds)
            self.documents.show_grid(documents)
            for title, name in zip(self._titles, self._labels, strict=True):
                title.setText(name[:24])

        self.session.ask(self, query(queries.scores), arrived)
        self._ask_words()

    def _ask_words(self) -> None:
        self.meaning.setText(_RANKING_NOTES[self.ranking.value])
        for table in self.sides:
            table.show_error("Loading…")

        def arrived(grids: list[Grid]) -> None:
            for table, grid in zip(self.sides, grids, strict=True):
                table.show_grid(grid, "No such word points to this label.")

        self.session.ask(
            self.ranking, query(queries.words, self.ranking.value, self.kind.value), arrived
        )

    def _show_word(self, picked: Row) -> None:
        self.session.select_word(picked["word"])
        self.lines.ask(query(queries.lines, picked["word"]))
        for link in self.links:
            link.setEnabled(True)

    def _ask_text(self, picked: Row) -> None:
        def arrived(answer: tuple[list[tuple[str, float | None]], bool]) -> None:
            pieces, cut = answer
            strongest = max((abs(value) for _, value in pieces if value), default=1)
            key = " ".join(
                _shade(f" towards {name} ", side, 0.6) for side, name in enumerate(self._labels)
            )
            text = "".join(
                escape(text)
                if value is None
                else (" " if text.startswith(" ") else "")
                + _shade(text.strip(), value < 0, 0.8 * abs(value) / strongest)
                for text, value in pieces
            )
            gaps = (
                " […] is text that was scored, but was not explained or did not converge."
                if any(v is None for _, v in pieces)
                else ""
            )
            self.text.setHtml(
                f"<p>{key}{gaps}{' Only the beginning is shown.' if cut else ''}</p><p>{text}</p>"
            )

        self.text.clear()
        self.session.ask(self.text, query(queries.shaded, picked["document"]), arrived)
