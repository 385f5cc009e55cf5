"""Values over slices: lines through time, one for each group, and bars where there is no time."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from clusterlab.corpus.slicing import Slicing
from clusterlab.output.canvas import Canvas
from clusterlab.output.palette import cluster_colour

_DASHES = ("-", "--", ":", "-.")
_MOST_IN_KEY = 12


class Timeline:
    """Draws series over slices: as lines if the slices are periods, and otherwise as bars."""

    def __init__(self, names: Sequence[str], slicing: Slicing) -> None:
        self._in_time, self._groups = slicing.needs_dates, slicing.timelines(names)
        self._ticks = {name: slicing.parts(name)[0] or name for name in names}
        self._axis = list(dict.fromkeys(self._ticks.values()))
        if slicing.years:  # Periods without documents leave a gap.
            first, last = (int(re.split(r"\D", self._axis[n])[0]) for n in (0, -1))
            self._axis = [
                slicing.of_year(year) or "" for year in range(first, last + 1, slicing.years)
            ]

    def draw(
        self,
        axes: Axes,
        values: Mapping[str, float],
        label: str,
        number: int,
        of: int,
        colour: str | None = None,
    ) -> dict[str, float]:
        """Draw series `number` of `of` from its values by slice, and return each slice's x."""
        positions = {name: float(self._axis.index(self._ticks[name])) for name in values}
        if not self._in_time:
            positions = {name: x + (number + 0.5) * 0.8 / of - 0.4 for name, x in positions.items()}
            bars = list(positions.values()), list(values.values())
            axes.bar(*bars, 0.8 / of, color=colour or cluster_colour(number), label=f" {label}")
            return positions
        for nth, (group, names) in enumerate(self._groups.items()):
            own = [name for name in names if name in values]
            by_group = of == 1 and len(self._groups) > 1
            ink = cluster_colour(nth) if by_group else colour or cluster_colour(number)
            line = np.full(len(self._axis), np.nan)
            line[[int(positions[name]) for name in own]] = [values[name] for name in own]
            known = np.flatnonzero(np.isfinite(line))
            for ends in map(list, pairwise(known)):
                if ends[1] - ends[0] > 1:  # A dotted line bridges periods that have no value.
                    axes.plot(ends, line[ends], color=ink, linewidth=0.8, linestyle=":")
            axes.plot(
                line,
                color=ink,
                linestyle="-" if by_group else _DASHES[nth % len(_DASHES)],
                marker="o",
                markersize=3.5,
                label=f" {label}, {group}" if group else f" {label}",  # a leading _ would hide it
            )
        return positions

    def finish(self, canvas: Canvas, axes: Axes, quantity: str) -> None:
        """Label the axes, with `quantity` on the y axis, and add the legend."""
        canvas.slice_axis(axes, self._axis)
        axes.set_ylim(bottom=0)
        axes.set_ylabel(quantity)
        axes.grid(axis="y")
        canvas.key()
        if (unnamed := len(canvas.legend) - _MOST_IN_KEY) > 0:
            del canvas.legend[_MOST_IN_KEY:]
            canvas.footnote(f"The legend leaves out {unnamed} more.")
