"""The shapes of the answers about panes. It loads no heavy library."""

from typing import NamedTuple

from clusterlab.rows import Row

MAP_NOTE = "Near words are used alike. Long distances and the sizes of groups mean nothing."
LETTERS = "ABCDE"
"""What the panes are called."""
Layout = dict[str, list[float]]


class Card(NamedTuple):
    """One cluster, counted from 1."""

    number: int
    title: str
    colour: str
    about: str
    words: list[str]
    """In telling order."""
    details: str
    """What `about` says, in sentences."""


class PaneContents(NamedTuple):
    """One pane of the comparison."""

    cards: list[Card]
    by_count: list[str]
    measures: Row
    summary: str
