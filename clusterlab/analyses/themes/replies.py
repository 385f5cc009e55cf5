"""The shapes of the answers about themes. It loads no heavy library."""

from typing import NamedTuple

from clusterlab.rows import Row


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
