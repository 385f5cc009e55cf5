"""The shapes of the answers that the window gets."""

from dataclasses import dataclass
from typing import Any

from clusterlab.output.grids import Grid
from clusterlab.project.choices import Choices
from clusterlab.project.settings import Settings

SHARED = "=shared"
"""In place of a model: what several have in common. No attached vectors can have this name."""


@dataclass(frozen=True)
class Preview:
    """A corpus as it would be read."""

    documents: Grid
    problems: Grid
    sizes: list[tuple[str, int, int, bool]]
    """Each slice's name, documents and words, and whether it is chosen."""
    columns: list[str]
    tagged: bool
    obstacle: str
    """Why a run could not start; empty if it could."""
    hashes: dict[str, str]
    size: tuple[int, int]
    """The documents and words that an analysis without slices would read."""


@dataclass(frozen=True)
class Outline:
    """What a project's results are of, and how far they have come."""

    corpus: str
    settings: Settings
    choices: Choices
    statuses: dict[str, str]
    tagged: list[str]
    finished: list[str]
    models: list[str]
    cells: dict[tuple[str, str], tuple[str, str]]
    """For a slice and a model, its state and its warnings or error."""
    tables: list[str]
    complete: bool
    note: str
    hashes: dict[str, str]
    has_main: bool
    analyses: dict[str, dict[str, Any]]
    """For each further analysis with results, what they were made from."""

    @property
    def basis(self) -> tuple[object, ...]:
        """All that decides the results."""
        return self.settings, self.choices, self.hashes, self.analyses


@dataclass(frozen=True)
class Card:
    """One cluster, its words in order of centrality."""

    number: int
    name: str
    colour: str
    match: str
    names: list[str]
    adjectives: list[str]


@dataclass(frozen=True)
class PaneContents:
    """One slice and model in the comparison."""

    measures: dict[str, Any]
    cards: list[Card]
    agreement: dict[str, Any]
    """With the first pane; empty for that one."""
