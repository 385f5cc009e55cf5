"""One slice and model in detail: its words, its tree, other values of k, and names."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QTabWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.analysis import charts, queries
from clusterlab.analyses.clusters.columns import ClusterNameRow
from clusterlab.analyses.description import query
from clusterlab.calls import call
from clusterlab.errors import listed
from clusterlab.output.grids import Grid
from clusterlab.output.palette import cluster_colour
from clusterlab.output.pictures import chart
from clusterlab.project.choices import ClusterName
from clusterlab.project.folder import ProjectFolder
from clusterlab.rows import Row

from ..helper import opened, saving
from ..runner import Runner
from ..session import Session
from ..widgets.basics import (
    Banner,
    Changing,
    Choice,
    Note,
    button,
    column,
    label,
    named,
    panel,
    row,
    split,
)
from ..widgets.figure import FigureView
from ..widgets.measures import Measures
from ..widgets.table import Table, link_to_selected_word
from .page import ResultsPage, offer_models, offer_slices

_SWEEP = 20
_NOTE = (
    "Words that the model finds alike are joined step by step into a tree (Ward's method), which is "
    "cut into k clusters. The slider tries another cut, and changes nothing until you press “Use for "
    "all results”. Under “How many clusters?”, a flat curve means that no number is special. "
    "Double-click in the column "
    "of names, or press F2 there, to give a cluster your own name."
)


class ClustersPage(ResultsPage):
    """The page of one slice and model's clusters. Its slider recuts the stored tree, and leaves the project's k."""

    title = "One model"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._words, self._project_k = Grid(), 0
        self._wanted_cluster: int | None = None
        self._names: Sequence[ClusterName] | None = None
        session.names_changed.connect(self._names_changed)
        self.slice, self.model = (
            Choice[str]("Slice", self._request_clusters),
            Choice[str]("Model", self._request_clusters),
        )
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Number of clusters")
        self.slider.setRange(2, _SWEEP)
        self.slider.setPageStep(2)
        self.slider.setFixedWidth(190)
        self.slider.valueChanged.connect(lambda _: self._request_clusters())
        self._k_label = label(wrap=False)
        self._k_label.setMinimumWidth(self.fontMetrics().horizontalAdvance("00 clusters (k)"))
        self.adopt_button = button(
            "Use for all results",
            self._use_k_for_project,
            "Cut every slice and model into this many clusters. Nothing is trained again.",
        )
        self.measures, self.problem, self.lost = Measures(brief=False), Banner(), Banner()
        self.clusters = Table(session, "cluster names", bare=True)
        self.clusters.model.editable = ("name",)
        self.clusters.model.edited.connect(self._rename_cluster)
        self.clusters.picked.connect(lambda picked: self._list_words(picked["cluster"]))
        self.which = Choice[int | None]("Cluster", self._list_words)
        self.words = Table(session, "cluster words", self.which)
        link_to_selected_word(session, self.words)
        self.tree = FigureView(session, "Dendrogram")
        self.sweep = FigureView(session, "Measures by k")
        self.enrichment = Table(session, "lexicon categories")
        self.tabs = QTabWidget()
        for figure, title in ((self.tree, "Tree"), (self.sweep, "How many clusters?")):
            self.tabs.addTab(panel(figure.with_save_button(), 4), title)
        self.tabs.addTab(panel(column(self.enrichment), 6), "Lexicon")
        note = Note(lambda: _NOTE)
        top = row(
            self.slice, self.model, self._k_label, self.slider, self.adopt_button, None, note.toggle
        )
        body = split((split((self.clusters, 2), (self.words, 2), vertical=True), 6), (self.tabs, 5))
        self.set_body(column(top, note, self.measures, self.problem, self.lost, body, grow=body))

    @property
    def _k(self) -> int:
        """The number of clusters that the slider shows. Its stop past the stored sweep is the project's k."""
        return self.slider.value() if self.slider.value() <= _SWEEP else self._project_k

    def go_to(self, target: tuple[str, str] | tuple[str, str, int]) -> None:
        """Show a slice and a model, and perhaps only one cluster."""
        self.slice.select(target[0])
        self.model.select(target[1])
        self._wanted_cluster = target[2] if len(target) > 2 else None
        self._project_k = 0
        self.invalidate()

    def refresh(self, outline: Outline) -> None:
        """Offer the project's slices, models and k, and request the chosen clusters."""
        offer_slices(self.slice, outline.finished)
        offer_models(self.model, outline)
        if self._project_k != outline.settings.k:
            self._project_k = outline.settings.k
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(_SWEEP + (self._project_k > _SWEEP))
                self.slider.setValue(self._project_k)
        self._request_clusters()

    def _request_clusters(self) -> None:
        cell, k, outline = (self.slice.value, self.model.value), self._k, self.session.outline
        self._k_label.setText(f"{k} clusters (k)")
        self.adopt_button.setEnabled(k != self._project_k)
        self.measures.show_row({}, self.session.written)
        self.problem.say("")
        self.clusters.setEnabled(False)
        self.which.select(None)
        self.session.ask(
            self, query(queries.detail, cell, k), self._show_clusters, self._show_error
        )
        self.lost.say("")
        self.session.ask(self.lost, query(queries.names_to_give, cell), self._offer_names)
        self.tree.draw(chart(charts.dendrogram, slice=cell[0], model=cell[1], k=k))
        self.sweep.draw(chart(charts.by_k, slice=cell[0], k=k))
        self.session.viewer.drop(self.enrichment)
        if not outline or "enrichment" not in outline.tables:
            self.enrichment.show_error(
                "Are the clusters emotions, or any other categories? Load a lexicon under Run, Checks."
            )
        elif k != self._project_k:
            self.enrichment.show_error(f"The lexicon was tested on {self._project_k} clusters.")
        else:
            asked = query(opened.table, "enrichment", slice=cell[0], model=cell[1])
            self.enrichment.ask(asked, "The lexicon has none of these words.")

    def _offer_names(self, lost: list[ClusterNameRow]) -> None:
        """Warn of cluster names that match no cluster now, and offer to give one to the nearest."""
        if lost and self._k == self._project_k and "nearest_cluster" in lost[0]:
            name, nearest = lost[0]["name"], lost[0]["nearest_cluster"]
            names = listed(f"“{row['name']}”" for row in lost)
            self.lost.say(
                f"No cluster matches {names} any more. The most like “{name}” is cluster {nearest}, "
                f"with {lost[0]['overlap']:.0%} of their words in common.",
                "warning",
                Changing(
                    f"Give it to cluster {nearest}",
                    lambda: self._rename_cluster({"cluster": nearest}, "", name),
                ),
            )

    def _show_error(self, message: str) -> None:
        self._words = Grid()
        self.problem.say(message, "warning")
        self.clusters.show_error("")
        self.words.show_error("")

    def _show_clusters(self, answer: tuple[Row, Grid, Grid]) -> None:
        figures, clusters, self._words = answer
        numbers = clusters.columns["cluster"]
        self.measures.show_row(figures, self.session.written)
        for table in (self.clusters, self.words):
            table.model.colours = {number: cluster_colour(number - 1) for number in numbers}
            table.caption = f"Clusters of {self.slice.currentText()}, {self.model.currentText()}"
        self.clusters.show_grid(clusters)
        self.clusters.view.setColumnWidth(1, max(100, self.clusters.view.columnWidth(1)))
        self.clusters.setEnabled(True)
        self.which.offer([("All clusters", None), *((f"Cluster {n}", n) for n in numbers)])
        self._list_words(self._wanted_cluster)
        self._wanted_cluster = None
        self.words.reveal("word", self.session.word)

    def _list_words(self, cluster: int | None = None) -> None:
        if cluster:
            self.which.select(cluster)
        wanted = self.which.value
        cells = {"cluster": wanted} if wanted and self._words.columns else {}
        self.words.show_grid(
            self._words.having(
                cells, "Double-click a word to see its sentences, or a cluster's name to change it."
            )
        )

    def _rename_cluster(self, cluster: Row, _: str, name: str) -> None:
        session, folder = self.session, ProjectFolder(self.session.project)
        before = folder.corrections()

        def renamed(_: None) -> None:
            session.corrections.history.add(before, folder.corrections())
            session.names_changed.emit()
            now = f"is now called “{name.strip()}”" if name.strip() else "has no name now"
            session.status_message.emit(f"Cluster {cluster['cluster']} {now}.")

        cell = self.slice.value, self.model.value
        session.ask(
            object(), query(queries.rename, cell, self._k, cluster["cluster"], name), renamed
        )

    def _names_changed(self) -> None:
        session, outline = self.session, self.session.outline
        names = ProjectFolder(session.project).corrections().cluster_names
        if self.isVisible() and outline and self.is_ready(outline):
            self._request_clusters()
        else:
            self.invalidate()
        # A run writes the tables when it ends.
        if outline and outline.finished and names != self._names and not self.runner.running:
            rewrite = call(saving.rewrite_tables, session.project, ("clusters", "cluster_names"))
            session.writer.ask(self, rewrite, self._show_note, session.failed.emit)
        self._names = names

    def _show_note(self, note: str) -> None:
        if note:
            self.session.status_message.emit(note)

    def _use_k_for_project(self) -> None:
        self.session.change(k=self._k)
        self.session.status_message.emit(f"Cutting all results into {self._k} clusters…")
        self.runner.start()
