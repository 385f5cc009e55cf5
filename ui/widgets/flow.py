"""The flow of words across panes or slices, with the words of any band."""

from collections import Counter
from itertools import pairwise

from PySide6.QtWidgets import QWidget

from clusterlab.analyses.clusters.comparison.analysis import charts, queries
from clusterlab.analyses.description import query
from clusterlab.embeddings.models import label
from clusterlab.output.grids import Grid
from clusterlab.output.pictures import chart

from ..session import Session
from .basics import Choice, column, panel, row, split
from .figure import FigureView
from .table import Table, link_to_selected_word

_FATES = ("stayed", "moved", "arrived", "left")
_MOST_SLICES = 8


class Flow(QWidget):
    """An alluvial figure of words that move between groups. A click on a band lists its words."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._fates = session, Grid()
        self._panes: list[tuple[str, str]] = []
        self._slices: list[str] = []
        options = [("Across the panes", False), ("Across the slices", True)]
        self.across = Choice("Across", self._draw_flow, options)
        self.step = Choice[int]("Step", self._request_fates)
        self.figure = FigureView(session, "Flow of words")
        self.figure.chosen.connect(self._band_chosen)
        self.fate = Choice[str | None]("Which words", self._list)
        self.words = Table(session, "word fates")
        link_to_selected_word(session, self.words)
        left = panel(
            column(row(self.across, None, self.figure.save_button()), self.figure, grow=self.figure)
        )
        right = panel(column(row(self.step, self.fate, None), self.words, grow=self.words))
        self.setLayout(column(split((left, 5), (right, 2))))

    def show_panes(self, panes: list[tuple[str, str]], slices: list[str]) -> None:
        """Draw the flow across (slice, model) panes or, if chosen, across `slices` for the first model."""
        self._panes, last = panes, min(len(slices), _MOST_SLICES) - 1
        self._slices = (
            [slices[round(n * (len(slices) - 1) / last)] for n in range(last + 1)]
            if last > 0
            else []
        )
        self._draw_flow()

    @property
    def _cells(self) -> list[tuple[str, str]]:
        """The (slice, model) pairs that the figure's columns show."""
        every = [(name, self._panes[0][1]) for name in self._slices]
        return every if self.across.value and every else self._panes

    def _draw_flow(self) -> None:
        slices, models = (len(set(side)) > 1 for side in zip(*self._cells, strict=True))
        names = [
            ", ".join([name] * (slices or not models) + [label(model)] * models)
            for name, model in self._cells
        ]
        self.figure.draw(chart(charts.flow, self._cells))
        self.step.offer([(f"{a} to {b}", n) for n, (a, b) in enumerate(pairwise(names))])
        self._request_fates()

    def _band_chosen(self, target: tuple[int, int | None, int | None]) -> None:
        self.step.select(target[0])
        self._request_fates(target[1:])

    def _request_fates(self, band: tuple[int | None, int | None] | None = None) -> None:
        def arrived(fates: Grid) -> None:
            self._fates, counts = fates, Counter(fates.columns["fate"])
            options = [(f"{fate} ({counts[fate]:,})", fate) for fate in _FATES]
            self.fate.offer([(f"All ({len(fates):,})", None), *options])
            self._list(band)

        asked = query(queries.fates, self._cells, self.step.value)
        self._session.ask(self, asked, arrived, self.words.show_error)

    def _list(self, band: tuple[int | None, int | None] | None = None) -> None:
        """List the words of a band, given as its two groups' numbers, or else those of the chosen fate."""
        if self._fates.columns:
            cells: dict[str, object] = {"fate": self.fate.value} if self.fate.value else {}
            if band:
                cells = {"from": band[0], "to": band[1]}
            self.words.show_grid(self._fates.having(cells, "Click a band to list its words."))
