"""The shapes of the main job's answers to the window, which loads no heavy library."""

from dataclasses import dataclass

from clusterlab.rows import Row

Pane = tuple[str, str]
"""A slice and a model."""


SHARED = "=shared"
"""In place of a model: what several have in common. No attached vectors can have this name."""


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

    measures: Row
    cards: list[Card]
    agreement: Row
    """With the first pane; empty for that one."""
