"""Two to four slices or models side by side."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.comparison.analysis import queries, word_maps
from clusterlab.analyses.clusters.comparison.replies import MAP_NOTE, PaneContents
from clusterlab.analyses.description import query
from clusterlab.analyses.themes.analysis import THEMES, maps
from clusterlab.embeddings.models import label as model_label
from clusterlab.output.grids import Grid
from clusterlab.output.pictures import chart

from ..runner import Runner
from ..session import Session
from ..widgets.basics import (
    Choice,
    Note,
    button,
    column,
    label,
    panel,
    report_button,
    row,
    small_button,
    text_field,
)
from ..widgets.figure import FigureView
from ..widgets.flow import Flow
from ..widgets.pane import AS_THEMES, Pane
from ..widgets.table import Table, link_to_selected_word
from ..widgets.word_map import Viewpoint
from .page import ResultsPage, ViewState, offer_slices

_NOTE = (
    "A map of themes has a dot for each passage, and a click opens it. A map of a model's clusters "
    "has a dot for each word: the wheel zooms, a drag pans, and Shift and a drag draws a lasso. A "
    "cluster has the colour of its like in an earlier pane, and otherwise a colour of its own. The "
    "clusters are from one seed, and another seed alone moves many words."
)


class ComparePage(ResultsPage):
    """The page of maps side by side. A word that is picked anywhere is highlighted in every pane."""

    title = "Side by side"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._by_hand, self.viewpoint = False, Viewpoint(self)
        self.panes = [Pane(session, letter, self.viewpoint) for letter in "ABCD"]
        self.count = Choice(
            "Number of panes", self.invalidate, [(f"{n} panes", n) for n in (2, 3, 4)]
        )
        self.finder = text_field("Find a word", "Find a word", 170)
        self.finder.editingFinished.connect(
            lambda: session.select_word(session.as_word(self.finder.text()))
        )
        session.word_changed.connect(lambda: self.finder.setText(session.written(session.word)))
        sentences = button("Its sentences", lambda: session.navigate.emit("Word", session.word))
        self.lassoed = Table(session, "lassoed words")
        link_to_selected_word(session, self.lassoed)
        self.theme_name = text_field("Name of the theme", "A name")
        self.theme_button = button(
            "Make a theme", self._make_theme, "Make these words the seeds of a theme."
        )
        close = small_button("✕", "Drop the selection", lambda: self.viewpoint.select(frozenset()))
        self._side = panel(
            column(row(self.theme_name, self.theme_button, close), self.lassoed, grow=self.lassoed),
            width=290,
        )
        self._side.hide()
        self.viewpoint.selected.connect(self._list_lassoed)
        side_by_side = row()
        side_by_side.setSpacing(12)
        for pane in self.panes:
            pane.changed.connect(self._pane_changed)
            side_by_side.addWidget(pane, 1)
        side_by_side.addWidget(self._side)
        self.lasso_button = small_button(
            "Lasso", "Draw around words to select them", self._toggle_lasso
        )
        self.lasso_button.setCheckable(True)
        self.report_button = report_button(self._add_to_report)
        fit = small_button("Fit", "Show the whole maps", self.viewpoint.look)
        hint = label(MAP_NOTE, faint=True, wrap=False)
        self._word_tools = hint, self.lasso_button, fit
        self._figure = FigureView(session, "Passages by theme")
        self._figure.setParent(self)
        self._figure.hide()  # it only saves the panes' maps as one figure
        tools = row(
            hint, None, self.lasso_button, fit, button("Save…", self.save), self.report_button
        )
        self.flow, self.tabs = Flow(session), QTabWidget()
        self.tabs.addTab(panel(column(side_by_side, tools, grow=side_by_side), 6), "Side by side")
        self.tabs.addTab(panel(column(self.flow), 6), "Flow")
        self.tabs.currentChanged.connect(lambda _: self._show_flow())
        note = Note(lambda: _NOTE)
        self.tabs.setCornerWidget(panel(row(self.count, self.finder, sentences, note.toggle)))
        self.set_body(column(note, self.tabs, grow=self.tabs))
        session.names_changed.connect(self.invalidate)
        session.opened.connect(self._reset_view)

    @property
    def _visible_panes(self) -> list[Pane]:
        return self.panes[: self.count.value]

    @property
    def _cluster_panes(self) -> dict[str, Pane]:
        """The panes on show that have a model's clusters, by their letters."""
        lettered = zip("ABCD", self._visible_panes, strict=False)
        return {letter: pane for letter, pane in lettered if not pane.shows_themes}

    def is_ready(self, outline: Outline) -> bool:
        """Whether the project has themes or a finished model to show in panes."""
        return bool(outline.finished or outline.themes)

    def differences(self) -> list[str]:
        """The names of what has changed since the themes were made, or else since the clusters were."""
        return self.session.differences(THEMES) or super().differences()

    def _reset_view(self) -> None:
        self._by_hand = False
        self.viewpoint.look()
        self.viewpoint.select(frozenset())

    def _pane_changed(self) -> None:
        self._by_hand = True
        self.invalidate()

    def go_to(self, target: Sequence[tuple[str | None, str]]) -> None:
        """Put these slices and models in the first panes."""
        self._by_hand = True
        for pane, (slice, model) in zip(self.panes, target, strict=False):
            pane.slice.select(slice or self.panes[0].slice.currentText())
            pane.model.select(model)
        self.invalidate()

    def restore_view_state(self, state: ViewState) -> None:
        """Restore the page's lists and tab, keeping the panes' slices and models as they were left."""
        self._by_hand = self._by_hand or "Slice of pane A" in state
        super().restore_view_state(state)

    def refresh(self, outline: Outline) -> None:
        """Ask for every pane's contents."""
        themes = [("Themes", AS_THEMES)] if outline.themes else []
        models = themes + [
            (model_label(model), model) for model in outline.models if outline.finished
        ]
        names, count = outline.tagged if themes else outline.finished, self.count.value
        for number, pane in enumerate(self.panes):
            offer_slices(pane.slice, names)
            pane.model.offer(models)
            if not self._by_hand:
                # Spread over the slices; with only one, show different models.
                pane.slice.select(names[round(min(1, number / (count - 1)) * (len(names) - 1))])
                usual = AS_THEMES if themes else "word2vec-sg"
                pane.model.select(usual if len(names) > 1 else models[number % len(models)][1])
            pane.setVisible(number < count)
            pane.show_contents(None, "Loading…")
            if number < count and pane.shows_themes:
                pane.themes.show_slice(pane.slice.value)
        clustered = self._cluster_panes
        for tool in self._word_tools:
            tool.setVisible(bool(clustered))
        self.session.viewer.drop(self)
        if clustered:
            cells = [pane.cell for pane in clustered.values()]
            asked = query(queries.comparison, cells, "".join(clustered))
            self.session.ask(self, asked, self._show_panes, self._show_error)
        else:
            self._list_lassoed()
        self.tabs.setTabVisible(1, bool(outline.finished))
        self._show_flow()

    def _show_panes(self, contents: list[PaneContents]) -> None:
        for pane, one in zip(self._cluster_panes.values(), contents, strict=False):
            pane.show_contents(one)
        self._list_lassoed()

    def _show_error(self, message: str) -> None:
        for pane in self._cluster_panes.values():
            pane.show_contents(None, message)

    def _align_headers(self) -> None:
        """Give the panes' heads one height, so that their maps have one scale."""
        room = self.tabs.width() - 20 - (self._side.width() if self._side.isVisible() else 0)
        width = max(100, room // len(self._visible_panes) - 12)
        height = max(pane.top.heightForWidth(width) for pane in self._visible_panes)
        for pane in self._visible_panes:
            pane.top.setMinimumHeight(max(0, height))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the panes' headers at one height when the page is resized."""
        self._align_headers()

    def _show_flow(self) -> None:
        """Draw the flow of words. For a pane of themes, a model's clusters stand in."""
        outline, panes = self.session.outline, self._visible_panes
        if (
            self.tabs.currentIndex() == 1
            and outline
            and outline.finished
            and panes[0].model.count()
        ):
            models = [pane.model.value for pane in self._cluster_panes.values()]
            usual = (models or outline.models)[0]
            cells = [
                (pane.slice.value, usual) if pane.shows_themes else pane.cell for pane in panes
            ]
            self.flow.show_panes(cells, outline.finished)

    def _toggle_lasso(self) -> None:
        for pane in self.panes:
            pane.map.lassoing = self.lasso_button.isChecked()

    def _list_lassoed(self) -> None:
        chosen = self.viewpoint.words
        contents = {k: pane.contents for k, pane in self._cluster_panes.items() if pane.contents}
        words = list(
            dict.fromkeys(w for one in contents.values() for w in one.by_count if w in chosen)
        )
        columns: dict[str, list[Any]] = {"word": words}
        for letter, one in contents.items() if words else ():
            groups = {word: card.number for card in one.cards for word in card.words}
            columns[f"in_{letter}"] = list(map(groups.get, words))
        self.lassoed.show_grid(Grid(columns))
        self._side.setVisible(bool(words))
        self._align_headers()

    def _make_theme(self) -> None:
        if name := self.theme_name.text().strip():
            self.session.corrections.seed(sorted(self.viewpoint.words), name)
            self.session.status_message.emit(f"“{name}” is now among the themes.")
            self.viewpoint.select(frozenset())
        else:
            self.session.status_message.emit("Type a name for the theme first.")

    def _as_one_figure(self) -> FigureView | None:
        """The panes as one figure. Of mixed panes, say how they are saved."""
        if not self._cluster_panes:
            slices = [pane.slice.value for pane in self._visible_panes]
            self._figure.draw(chart(maps.side_by_side, slices))
            self._figure.setAccessibleName(f"Themes of {' and '.join(slices)}")
            return self._figure
        if len(self._cluster_panes) < len(self._visible_panes):
            self.session.failed.emit(
                "Maps of themes and of clusters do not go into one figure. Give all panes one "
                "kind, or right-click a map of themes to save it alone."
            )
        elif all(pane.map.positions for pane in self._visible_panes):
            panes, seen = self._visible_panes, self._visible_panes[0].map.limits()
            cells, ringed = [pane.cell for pane in panes], sorted(self.viewpoint.words)
            self._figure.draw(chart(word_maps.maps, cells, seen, self.session.word, ringed))
            self._figure.setAccessibleName(" and ".join(pane.title for pane in panes))
            return self._figure
        return None

    def _add_to_report(self) -> None:
        if figure := self._as_one_figure():
            figure.clip()

    def save(self) -> None:
        """Open the figure dialog on the part of the maps that is on screen."""
        if figure := self._as_one_figure():
            figure.save()
