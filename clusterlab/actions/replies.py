"""The shapes of the answers that the window gets."""

from collections.abc import Sequence
from dataclasses import dataclass

from clusterlab.corpus.slicing import SliceSize
from clusterlab.output.grids import Grid
from clusterlab.progress import CellState
from clusterlab.project.record import Inputs
from clusterlab.project.settings import Settings
from clusterlab.text.as_written import AsWritten


@dataclass(frozen=True)
class Preview:
    """A corpus as it would be read."""

    documents: Grid
    problems: Grid
    sizes: list[SliceSize]
    columns: list[str]
    fields: list[str]
    """The columns that reach documents."""
    tagged: bool
    obstacle: str
    """Why a run could not start; empty if it could."""
    size: tuple[int, int]
    """The documents and words that an analysis without slices would read."""
    repairs: Sequence[str] = ()
    """The problems, a line for each kind."""
    disputed: int = 0
    """The documents whose sources disagree on their dates."""
    parsed: bool = False
    """Whether every document brings its own parses."""
    stored: bool = False
    """Whether this is what the last run used, and not a fresh reading."""


@dataclass(frozen=True)
class Outline:
    """What a project's results are of, and how far they have come."""

    settings: Settings
    slices: list[str]
    tagged: list[str]
    finished: list[str]
    written: AsWritten
    fields: dict[str, list[str]]
    """Each field of the documents, with its commonest values."""
    themes: dict[int, str]
    """Each theme's label, by its number. Empty if there are no themes of passages."""
    theme_field: str
    """The word by which a selection names a theme, as in `theme=3`."""
    has_running_text: bool
    """Whether the whole text is stored, so that themes can be found without the corpus."""
    models: list[str]
    cells: dict[tuple[str, str], tuple[CellState, str]]
    """For a slice and a model, its state and its warnings or error."""
    tables: dict[str, tuple[str, bool]]
    """Each table's title, and whether its rows have slices."""
    complete: bool
    note: str
    analyses: dict[str, Inputs]
    """For each analysis with results, what they were made from."""
    exportable: bool
    revertible: bool
    """Whether these results are unfinished, and finished ones are kept behind them."""

    @property
    def breakdowns(self) -> list[tuple[str, str]]:
        """Each field that a count can be broken down by, after its label in a list."""
        names = dict.fromkeys(["slice", "year", "decade", *self.fields, "all"])
        whole = "all" not in self.fields
        return [("Whole corpus" if whole and n == "all" else f"By {n}", n) for n in names]
