"""The shapes of the answers about themes. It loads no heavy library."""

from typing import NamedTuple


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
