"""The themes of a slice or of the whole corpus: their words, their rise and fall, and seeds."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.comparison.replies import AS_THEMES
from clusterlab.analyses.description import query
from clusterlab.analyses.themes.analysis import THEMES, charts, queries
from clusterlab.analyses.themes.outcome import WHOLE
from clusterlab.bundled import PLUTCHIK, list_path
from clusterlab.calls import call
from clusterlab.output.grids import Grid
from clusterlab.output.palette import cluster_colour
from clusterlab.output.pictures import chart
from clusterlab.rows import Row
from clusterlab.text.lists import read_seeds

from .. import dialogs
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
)
from ..widgets.figure import FigureView
from ..widgets.lines import Lines
from ..widgets.table import Table
from .page import NextStep, ResultsPage

_PINNED = 5


class ThemesPage(ResultsPage):
    """Naming a theme pins its commonest words, so the name survives any later run."""

    title, group, shortcut, analysis, manual = "Themes", "Results", "Ctrl+4", THEMES, "themes.md"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._words, self._theme = Grid(), 0
        self.scope, self.remark = Choice[str]("Slice", self._ask), Banner()
        self.name = text_field("Name of a theme", "A theme's name", 150)
        self.seeds = text_field("Its words", "Its words with commas, or select some below")
        self.seeds.returnPressed.connect(self._seed)
        self.seed_button = button(
            "Pin words", self._seed, "Make this theme, or move words into it."
        )
        more = QPushButton("Seeds")
        more.setMenu(menu := QMenu(self))
        menu.addAction(
            "Set the selected words free", lambda: session.corrections.seed(self._selected(), "")
        )
        menu.addAction("Use Plutchik's eight emotions", partial(self._load, PLUTCHIK))
        menu.addAction("Load a file…", lambda: self._load(dialogs.existing_file(self, "Seeds")))
        menu.addAction("Remove all seeds", lambda: session.corrections.correct(theme_seeds={}))
        self.themes = Table(session, "themes", bare=True)
        self.themes.model.editable = ("label",)
        self.themes.model.edited.connect(self._rename)
        self.themes.picked.connect(lambda picked: self._show_theme(picked["theme"]))
        self.words, self.lines = Table(session, "theme words"), Lines(session)
        self.words.picked.connect(self._show_word)
        self.figure = FigureView(session, "The rise and fall of themes")
        self.figure.chosen.connect(lambda target: self.go_to((WHOLE, target[0])))
        everything = button("All themes", partial(self._show_theme, 0))
        self.compare_button = button(
            "Side by side", self._compare, "This theme in the first and the last slice."
        )
        top = row(self.scope, self.name, self.seeds, self.seed_button, more, grow=self.seeds)
        listed = row(
            self.themes.note,
            everything,
            self.compare_button,
            report_button(self.themes.clip),
            grow=self.themes.note,
        )
        left = panel(column(self.themes, listed, grow=self.themes))
        self.lines.hide()
        lower = split((self.words, 2), (self.lines, 5))
        body = split(
            (split((left, 6), (panel(self.figure.with_save_button()), 5)), 5),
            (lower, 4),
            vertical=True,
        )
        self.set_body(column(top, self.remark, body, grow=body))

    def is_ready(self, outline: Outline) -> bool:
        """Themes come before any model is trained."""
        return THEMES.name in outline.analyses

    def first_step(self) -> NextStep:
        """A project from before there were themes gets them without its corpus."""
        if self.session.outline and self.session.outline.tagged and not self.runner.running:
            return NextStep(
                "This project has no themes yet.", "Find the themes", self.runner.regroup
            )
        return self.tagging_step("Themes need the corpus to be read and tagged, and no model.")

    def update_results(self) -> None:
        """New seeds alone need no run of the main job."""
        if self.session.differences():
            self.runner.start()
        else:
            self.runner.regroup()

    def go_to(self, target: tuple[str, int]) -> None:
        """Show one theme."""
        self.scope.select_text("The whole corpus" if target[0] == WHOLE else target[0])
        self._theme = target[1]
        self.invalidate()

    def refresh(self, outline: Outline) -> None:
        """Ask which slices have themes."""

        def arrived(answer: tuple[list[str], list[str]]) -> None:
            names, remarks = answer
            self.scope.offer(
                [("The whole corpus" if name == WHOLE else name, name) for name in names]
            )
            if len(remarks) > 2:
                remarks = [*remarks[:2], "The problems table has more."]
            self.remark.say(" ".join(remarks), "warning")
            if names:
                self._ask(self._theme)

        self.session.ask(self, query(queries.scopes), arrived)

    def _ask(self, theme: int = 0) -> None:
        def arrived(answer: tuple[Grid, Grid]) -> None:
            themes, self._words = answer
            numbers, whole = themes.columns["theme"], self.scope.value == WHOLE
            self.themes.model.colours = {n: cluster_colour(n - 1) for n in numbers if whole}
            self.themes.caption = self.words.caption = f"Themes: {self.scope.currentText()}"
            self.themes.show_grid(
                Grid(
                    themes.columns,
                    f"Double-click a label to name it. {themes.note}",
                    themes.meanings,
                )
            )
            self._show_theme(theme if theme in numbers else 0)

        self.lines.hide()
        self.session.ask(self, query(queries.detail, self.scope.value), arrived)

    def _show_theme(self, theme: int) -> None:
        self._theme = theme
        if theme:
            self.themes.reveal("theme", theme)
        else:
            self.themes.view.selectionModel().clear()
        self.words.show_grid(
            self._words.where([theme in (0, n) for n in self._words.columns.get("theme", ())])
        )
        self.figure.draw(
            chart(charts.trends, theme if theme and self.scope.value == WHOLE else None)
        )

    def _show_word(self, picked: Row) -> None:
        self.session.select_word(picked["word"])
        self.lines.show()
        self.lines.look_up(picked["word"], [] if self.scope.value == WHOLE else [self.scope.value])

    def _selected(self) -> list[str]:
        return [picked["word"] for picked in self.words.selected()]

    def _compare(self) -> None:
        if (outline := self.session.outline) and outline.themed:
            self.session.select_word(
                next(iter(self._selected() or self.words.model.grid.columns.get("word", [])), "")
            )
            self.session.navigate.emit("Compare", [(outline.themed[n], AS_THEMES) for n in (0, -1)])

    def _seed(self) -> None:
        typed = [
            self.session.as_word(word) for word in self.seeds.text().split(",") if word.strip()
        ]
        name, words = self.name.text().strip(), typed or self._selected()
        if name and words:
            self.seeds.clear()
            self.session.corrections.seed(words, name)
        else:
            self.session.status_message.emit("Type a theme's name, and type or select its words.")

    def _rename(self, theme: Row, _: str, name: str) -> None:
        seeds, columns = self.session.choices.theme_seeds, self._words.columns
        own = [
            w for w, n in zip(columns["word"], columns["theme"], strict=True) if n == theme["theme"]
        ]
        pinned = [word for word, old in seeds.items() if old == theme["label"]]
        self.session.corrections.seed(pinned or own[:_PINNED], name.strip())

    def _load(self, given: str) -> None:
        def arrived(seeds: dict[str, str]) -> None:
            session.corrections.correct(theme_seeds={**session.choices.theme_seeds, **seeds})

        session = self.session
        if given:
            reading = call(read_seeds, list_path(given), session.settings.language)
            session.viewer.ask(given, reading, arrived, session.failed.emit)
