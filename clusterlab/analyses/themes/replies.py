"""The shapes of the answers about themes. It loads no heavy library."""

from typing import NamedTuple

from clusterlab.analyses.themes.columns import CheckRow, ThemeRow
from clusterlab.output.grids import Grid, shown


def share_with_status(row: ThemeRow) -> str:
    """A theme's share, called an estimate unless the theme is checked."""
    return f"{shown('share', row['share'])} ({row['status']})"


class Place(NamedTuple):
    """Where a link to the Themes page leads."""

    theme: int
    within: tuple[str, ...] = ()
    passage: int | None = None
    """The token position of a passage to open."""


class Movement(NamedTuple):
    """A theme's rise, fall or peak."""

    theme: int
    label: str
    kind: str
    """`rose`, `fell` or `peaked`."""
    change: str
    """The curve in words, to follow the theme's label."""
    size: float
    """The change in its share of the text."""
    p: float


class Overview(NamedTuple):
    """The themes of the whole corpus, in brief."""

    themes: list[tuple[ThemeRow, list[str]]]
    """Each one's row, and its most characteristic words."""
    notes: list[str]
    movements: list[Movement]
    why_still: str
    """What to say if there are no movements."""
    listed: Grid = Grid()
    """The themes as the window lists them."""


class Passage(NamedTuple):
    """A passage to read."""

    number: int
    """Its place among all passages of the corpus."""
    place: int
    """The token position at which it starts, for the reader."""
    end: int
    document: str
    year: int | None
    confidence: float | None
    text: str
    citation: str


class ThemeDetail(NamedTuple):
    """One theme in a selection."""

    words: Grid
    documents: Grid
    """Those that have most of it. The column `place` is for the reader."""
    passages: list[Passage]
    total: int
    """The number of its passages in the selection."""


class SliceWords(NamedTuple):
    """One theme in one slice, with its names and its adjectives, the most characteristic first."""

    row: ThemeRow
    names: list[str]
    adjectives: list[str]


class Teaching(NamedTuple):
    """What the user has taught about one theme, and what would teach it most."""

    seeds: list[str]
    suggested: list[str]
    """Further seeds, as the corpus writes them."""
    marks: dict[int, bool]
    """Whether each marked passage belongs, by `Passage.number`."""
    doubtful: list[Passage]
    """Unmarked passages at the theme's border, those that would teach most first."""
    check: CheckRow
    paragraph: str
    next_total: int
    """The `total` of the smallest check that is not complete, for `to_judge`."""
    next_size: int
    """The passages of that check. A small corpus may have fewer than its total."""
