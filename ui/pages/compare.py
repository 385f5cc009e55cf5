"""Slices or models side by side, under what their measures say."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QTabWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.columns import MemberRow
from clusterlab.analyses.clusters.comparison.analysis import queries, word_maps
from clusterlab.analyses.clusters.comparison.replies import LETTERS, MAP_NOTE, PaneContents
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
    tick_box,
    tip,
    toggle_button,
)
from ..widgets.figure import FigureView
from ..widgets.flow import Flow
from ..widgets.pane import AS_THEMES, Pane
from ..widgets.readings import Readings
from ..widgets.table import Table, link_to_selected_word
from ..widgets.word_map import Viewpoint
from .page import ResultsPage, ViewState, offer_slices

_NOTE = (
    "A slice is a set of documents that are analysed together, such as a decade. In each slice, "
    "each model learns which words are used alike, and its names and adjectives are sorted into "
    "clusters. A cluster is listed by its most typical words, with its share of the clustered "
    "words; balance runs from the smallest share to the largest. “Like A3” means that it resembles "
    "cluster 3 of pane A, whose colour it then has. Training again from another seed (random start) "
    "moves many words. On a map, each dot is a word: the wheel or + and − zoom, a drag or the arrow "
    "keys pan, and Shift with a drag draws a lasso. A pane can also show a slice's themes: then each "
    "dot is a passage, and a click opens it."
)
_ONLY_THEMES = "There are no clusters until a model is trained, so the panes show themes."
_CHOSEN = (
    "QToolButton:checked { background: palette(highlight); color: palette(highlighted-text); "
    "border: none; border-radius: 3px }"
)
_USUAL_MODEL = "word2vec-sg"


class ComparePage(ResultsPage):
    """The page of clusters or themes side by side. A word that is picked anywhere is highlighted in every pane."""

    title = "Side by side"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._by_hand, self.viewpoint = False, Viewpoint(self)
        self._had_models = True
        """False if the panes were chosen when there were only themes to choose."""
        self._slice_panes: list[tuple[str, str]] = []
        self.panes = [Pane(session, letter, self.viewpoint) for letter in LETTERS]
        self.readings = Readings(session)
        self.count = Choice(
            "Number of panes",
            self.invalidate,
            [(f"{n} panes", n) for n in range(2, len(LETTERS) + 1)],
        )
        self.slices_button, self.models_button = map(
            toggle_button, ("Compare slices", "Compare models")
        )
        self.slices_button.setToolTip(tip("Put slices, such as two decades, side by side."))
        self.models_button.setToolTip(tip("Put the models' clusters of one slice side by side."))
        modes = QButtonGroup(self)
        for mode in (self.slices_button, self.models_button):
            modes.addButton(mode)
            mode.setStyleSheet(_CHOSEN)
        self.slices_button.setChecked(True)
        modes.buttonClicked.connect(lambda _: self._mode_chosen())
        self.slice = Choice[str]("Slice of all panes", self.invalidate)
        self.maps_box = tick_box("Maps")
        self.maps_box.setChecked(True)
        self.maps_box.clicked.connect(self._pane_changed)
        self.finder = text_field("Find a word", "Find a word", 140)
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
        self._map_hint = label(faint=True, wrap=False)
        self._map_tools = self.lasso_button, fit
        self._figure = FigureView(session, "Passages by theme")
        self._figure.setParent(self)
        self._figure.hide()  # it only saves the panes' maps as one figure
        tools = row(
            self.maps_box,
            self._map_hint,
            None,
            self.lasso_button,
            fit,
            button("Save maps…", self.save),
            self.report_button,
        )
        self.flow, self.tabs = Flow(session), QTabWidget()
        self.tabs.addTab(panel(column(side_by_side, tools, grow=side_by_side), 6), "Panes")
        self.tabs.addTab(panel(column(self.flow), 6), "Flow of words")
        self.tabs.currentChanged.connect(lambda _: self._show_flow())
        note = Note(lambda: _NOTE)
        what = self.slices_button, self.models_button, self.count, self.slice
        self.tabs.setCornerWidget(panel(row(*what, self.finder, sentences, note.toggle)))
        self.set_body(column(self.readings, note, self.tabs, grow=self.tabs))
        session.names_changed.connect(self.invalidate)
        session.opened.connect(self._reset_view)

    @property
    def _visible_panes(self) -> list[Pane]:
        outline = self.session.outline
        if outline and self._by_model(outline):
            return self.panes[: len(outline.models)]
        return self.panes[: self.count.value]

    def _by_model(self, outline: Outline) -> bool:
        """Whether the panes are the models of one slice."""
        return self.models_button.isChecked() and bool(outline.finished) and len(outline.models) > 1

    @property
    def _cluster_panes(self) -> dict[str, Pane]:
        """The panes on show that have a model's clusters, by their letters."""
        lettered = zip(LETTERS, self._visible_panes, strict=False)
        return {letter: pane for letter, pane in lettered if not pane.shows_themes}

    def is_ready(self, outline: Outline) -> bool:
        """Whether the project has themes or a finished model to show in panes."""
        return bool(outline.finished or outline.themes)

    def differences(self) -> list[str]:
        """The names of what has changed since the themes were made, or else since the clusters were."""
        return self.session.differences(THEMES) or super().differences()

    def _reset_view(self) -> None:
        self._by_hand, self._had_models, self._slice_panes = False, True, []
        self.slices_button.setChecked(True)
        self.maps_box.setChecked(True)
        self.finder.clear()
        self.viewpoint.look()
        self.viewpoint.select(frozenset())

    def _mode_chosen(self) -> None:
        """Turn to the models of the first pane's slice, or back to the panes as they were."""
        outline, by_model = self.session.outline, self.models_button.isChecked()
        if not outline or by_model == self.slice.isVisible():
            return
        self.maps_box.setChecked(not by_model or len(outline.models) <= 2)
        if by_model:
            self._slice_panes = [pane.cell for pane in self.panes]
            self.slice.select(self.panes[0].slice.value)
        self._spread(outline)
        self._by_hand = True
        if by_model:
            self.invalidate()
        else:
            self.go_to(self._slice_panes)

    def _spread(self, outline: Outline) -> None:
        """Give the panes each a model, or else slices from the first to the last under one model."""
        names, last = outline.finished or outline.tagged, self.count.value - 1
        kinds = [*(outline.models if outline.finished else ()), *[AS_THEMES] * bool(outline.themes)]
        usual = _USUAL_MODEL if _USUAL_MODEL in kinds else kinds[0]
        same_model = len(names) > 1 and not self._by_model(outline)
        for number, pane in enumerate(self.panes):
            pane.slice.select(names[round(min(1, number / last) * (len(names) - 1))])
            pane.model.select(usual if same_model else kinds[number % len(kinds)])

    def _pane_changed(self) -> None:
        self._by_hand = True
        self.invalidate()

    def go_to(self, target: Sequence[tuple[str | None, str]]) -> None:
        """Put these slices and models in the first panes."""
        self._by_hand, first = True, self.panes[0].slice.currentText()
        self.slices_button.setChecked(True)
        for pane, (slice, model) in zip(self.panes, target, strict=False):
            pane.slice.select(slice or first)
            pane.model.select(model)
        self.invalidate()

    def view_state(self) -> ViewState:
        """What the page's lists show, what is compared, and whether there are maps."""
        return super().view_state() | {
            "compared": "models" if self.models_button.isChecked() else "slices",
            "maps": "yes" if self.maps_box.isChecked() else "no",
            "had models": "yes" if self._had_models else "no",
        }

    def restore_view_state(self, state: ViewState) -> None:
        """Restore the page's lists and tab, keeping the panes' slices and models as they were left."""
        self._by_hand = self._by_hand or "Slice of pane A" in state
        self._had_models = state.get("had models") != "no"
        by_model = state.get("compared") == "models"
        (self.models_button if by_model else self.slices_button).setChecked(True)
        self.maps_box.setChecked(state.get("maps") != "no")
        super().restore_view_state(state)

    def refresh(self, outline: Outline) -> None:
        """Ask for every pane's contents."""
        self._offer_choices(outline)
        shown, has_maps = len(self._visible_panes), self.maps_box.isChecked()
        for number, pane in enumerate(self.panes):
            pane.setVisible(number < shown)
            pane.arrange(has_maps, narrow=shown > 2)
            pane.show_contents(None, "Loading…")
            if number < shown and pane.shows_themes:
                pane.themes.show_slice(pane.slice.value)
        clustered = self._cluster_panes
        self.maps_box.setVisible(bool(clustered))
        for tool in self._map_tools:
            tool.setVisible(bool(clustered) and has_maps)
        note = MAP_NOTE * (bool(clustered) and has_maps)
        self._map_hint.setText(note if outline.finished else _ONLY_THEMES)
        self.readings.setVisible(bool(outline.finished))
        if outline.finished:
            self.readings.ask()
        self.session.viewer.drop(self)
        if clustered:
            cells = [pane.cell for pane in clustered.values()]
            asked = query(queries.comparison, cells, "".join(clustered))
            self.session.ask(self, asked, self._show_panes, self._show_error)
        else:
            self._list_lassoed()
        self.tabs.setTabVisible(1, bool(outline.finished))
        self._show_flow()

    def _offer_choices(self, outline: Outline) -> None:
        """Fill the lists of slices and models, and choose from them unless the user has."""
        models = [(model_label(model), model) for model in outline.models if outline.finished]
        themes = [("Themes", AS_THEMES)] * bool(outline.themes)
        several = len(models) > 1
        if outline.models and not self._had_models:
            self._by_hand = False
        self._had_models = bool(outline.models)
        if several and len(outline.slices) == 1 and not self._by_hand:
            self.models_button.setChecked(True)
            self.maps_box.setChecked(len(models) == 2)
        by_model = self._by_model(outline)
        offer_slices(self.slice, outline.finished)
        for pane in self.panes:
            offer_slices(pane.slice, outline.tagged if themes else outline.finished)
            pane.model.offer(models + themes)
        if not self._by_hand:
            self._spread(outline)
        for pane in self.panes:
            pane.slice.setVisible(not by_model)
            if by_model:
                pane.slice.select(self.slice.value)
        self.models_button.setText(
            f"Compare {min(len(models), len(self.panes))} models" if several else "Compare models"
        )
        self.slices_button.setVisible(several)
        self.models_button.setVisible(several)
        self.slice.setVisible(by_model)
        self.count.setVisible(not by_model)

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
        others = "The word's cluster in this pane."
        self.lassoed.show_grid(Grid(columns).described(MemberRow, others=others))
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
        elif all(pane.contents for pane in self._visible_panes):
            panes, seen = self._visible_panes, self._visible_panes[0].map.limits()
            cells, ringed = [pane.cell for pane in panes], sorted(self.viewpoint.words)
            self._figure.draw(chart(word_maps.maps, cells, seen, self.session.word, ringed))
            self._figure.setAccessibleName(" and ".join(pane.title for pane in panes))
            return self._figure
        else:
            self.session.status_message.emit(
                "There is no figure until every pane has its clusters."
            )
        return None

    def _add_to_report(self) -> None:
        if figure := self._as_one_figure():
            figure.clip()

    def save(self) -> None:
        """Open the figure dialog on the part of the maps that is on screen."""
        if figure := self._as_one_figure():
            figure.save()
