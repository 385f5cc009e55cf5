"""The shapes of the answers about themes. It loads no heavy library."""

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


class Movement(NamedTuple):
    """A theme's change between two slices."""

    theme: int
    label: str
    slices: tuple[str, str]
    rates: tuple[float, float]
    drivers: list[str]

    @property
    def change(self) -> str:
        """The change in words."""
        (first, last), (before, after) = self.slices, self.rates
        verb = "rose" if after > before else "fell"
        return f"{verb} from {before:,.0f} per million words ({first}) to {after:,.0f} ({last})"


class Overview(NamedTuple):
    """The themes of the whole corpus, in brief."""

    themes: list[tuple[Row, list[str]]]
    """Each one's row, and its commonest core words."""
    remark: str
    movements: list[Movement]
    why_still: str
    """What to say if there are no movements."""
