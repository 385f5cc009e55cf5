"""Change: of words between any two selections, and of the models' clusters and vectors."""

from PySide6.QtWidgets import QTabWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.analysis import charts
from clusterlab.analyses.description import query
from clusterlab.corpus.slicing import Slicing
from clusterlab.output.glossary import AGREEMENTS
from clusterlab.output.grids import Grid, shown
from clusterlab.output.pictures import chart

from ..helper import opened
from ..runner import Runner
from ..session import Session
from ..widgets.basics import Banner, Choice, Note, column, panel, row, split
from ..widgets.contrast import Contrast
from ..widgets.figure import FigureView
from ..widgets.table import Table, opens_word
from .page import Place, ResultsPage, Step, offer_models

_NOTE = (
    "Left: how alike the clusters of two slices are. Right: how far each word moved once the two "
    "slices are aligned, against how far it moves when documents are shuffled between slices. "
    "“Significant” holds false discoveries to 5% within one table. A name that belongs to another "
    "character in another book changes too, so read the sentences."
)
_COLUMNS = (
    "word",
    "significant",
    "distance",
    "control_distance",
    "q",
    "count_a",
    "count_b",
    "warnings",
)


class ChangePage(ResultsPage):
    """The contrast needs no model. The models' vectors are tested only against a shuffled control."""

    title, group, shortcut = "Change", "Explore", "Ctrl+8"
    manual = "change.md"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.model, self.pair = (
            Choice[str]("Model", self._ask),
            Choice[tuple[str, str]]("Slices", self._ask),
        )
        self.scale = Choice("Scale", self._ask, [(t, key) for key, (t, _) in AGREEMENTS.items()])
        self.figure = FigureView(session, "Agreement between slices")
        self.figure.chosen.connect(lambda cells: session.navigate.emit("Compare", cells))
        self.verdict, note = Banner(), Note(lambda: _NOTE)
        self.words = Table(session, "word change", self.pair)
        opens_word(session, self.words)
        top = row(self.model, self.scale, None, note.toggle, self.figure.save_button())
        left = panel(column(top, self.figure, grow=self.figure))
        body = split((left, 1), (panel(column(self.words, self.verdict, grow=self.words)), 1))
        self.contrast, self.tabs = Contrast(session), QTabWidget()
        self.tabs.addTab(panel(column(self.contrast), 6), "In the text")
        self.tabs.addTab(panel(column(note, body, grow=body), 6), "In the models")
        self.set_body(column(self.tabs))

    def is_ready(self, outline: Outline) -> bool:
        """The text is there before any model is trained."""
        return bool(outline.tagged)

    def first_step(self) -> Step:
        """Offer to tag without training."""
        return self.tagging_step("Comparing needs the corpus to be read and tagged, and no model.")

    def place(self) -> Place:
        """With the two selections."""
        return super().place() | {
            "a": self.contrast.a.field.text(),
            "b": self.contrast.b.field.text(),
        }

    def return_to(self, place: Place) -> None:
        """Compare them again."""
        self.contrast.a.show_conditions([place.get("a", "")])
        self.contrast.b.show_conditions([place.get("b", "")])
        super().return_to(place)

    def refresh(self, outline: Outline) -> None:
        """Ask for both tabs."""
        self.contrast.refresh(outline)
        self.tabs.setTabVisible(1, bool(outline.finished))
        self._ask()

    def _ask(self) -> None:
        if not ((outline := self.session.outline) and outline.finished):
            return
        offer_models(self.model, outline)
        self.figure.draw(
            chart(charts.between_slices, model=self.model.value, column=self.scale.value)
        )
        names = outline.finished
        pairs = Slicing.parse(outline.settings.slice_by).pairs(names) or [(names[0], names[0])]
        self.pair.offer([(f"{a} to {b}", (a, b)) for a, b in pairs])
        self.words.show_error("")
        self.session.viewer.drop(self)
        if "word_change" not in outline.tables:
            text = "Every word moves between two slices, if only by chance. Telling real change needs a control run."
            self.verdict.say(text, "info", ("Run the control", self._run_control))
            return
        self.verdict.say("")
        a, b = self.pair.value
        self.session.ask(
            self,
            query(opened.table, "word_change", model=self.model.value, slice_a=a, slice_b=b),
            done=self._show,
        )

    def _show(self, grid: Grid) -> None:
        empty = (
            "A test needs a finished run, and 100 words that both slices and their controls share."
        )
        self.words.show_grid(Grid({name: grid.columns[name] for name in _COLUMNS}), empty)
        if len(grid):
            moved, flags = sum(grid.columns["significant"]), grid.columns["warnings"][0]
            text = f"{moved:,} of {len(grid):,} words moved significantly more than in the control."
            self.verdict.say(f"{text} {shown('warnings', flags)}", "warning" if flags else "info")

    def _run_control(self) -> None:
        self.session.change(control=True)
        self.session.navigate.emit("Run", None)
        self.runner.start()
