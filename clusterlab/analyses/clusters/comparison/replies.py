"""The shapes of the answers about panes. It loads no heavy library."""

from typing import NamedTuple

from clusterlab.rows import Row

AS_THEMES = "=themes"
"""In place of a pane's model. No attached vectors can have this name."""
MAP_NOTE = "Near words are used alike. Long distances and the sizes of groups mean nothing."
Layout = dict[str, list[float]]


class Card(NamedTuple):
    """One theme or cluster, counted from 1."""

    number: int
    title: str
    colour: str
    about: str
    words: list[str]
    """In telling order."""
    sure: int
    """How many of those are core words. All of a cluster's are."""


class PaneContents(NamedTuple):
    """One pane of the comparison."""

    cards: list[Card]
    by_count: list[str]
    unsure: set[str]
    measures: Row
    """Empty for themes."""
    summary: str
