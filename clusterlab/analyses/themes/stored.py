"""Themes, as they are stored and read."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from clusterlab.analyses.themes.outcome import WHOLE, Themes
from clusterlab.clustering.labels import label_of
from clusterlab.errors import ClusterLabError
from clusterlab.project.results import Results
from clusterlab.text.arrays import Array, Stored
from clusterlab.text.as_written import AsWritten


@dataclass(frozen=True)
class ThemeSet(Stored):
    """The themes of one slice, or of all. The words stand by theme, each theme's in telling order."""

    words: list[str]
    names: list[str]
    """Those of the seeded themes, which come first."""
    note: str
    kinds: Array
    counts: Array
    documents: Array
    labels: Array
    confidence: Array
    """Undefined for a seed that is not among the themed words."""
    core: Array
    seeded: Array
    points: Array

    @property
    def numbers(self) -> list[int]:
        """The themes, counted from 0."""
        numbers: list[int] = np.unique(self.labels).tolist()
        return numbers

    def members(self, number: int, only: Array | None = None) -> list[str]:
        """The words of a theme: all, or those for which `only` is true."""
        own = self.labels == number
        return [self.words[n] for n in np.flatnonzero(own if only is None else own & only)]

    def label(self, number: int, written: AsWritten) -> str:
        """The user's name for a theme, or else its commonest core words."""
        if number < len(self.names):
            return self.names[number]
        return label_of(self.members(number, self.core) or self.members(number), written)

    def stability(self, number: int) -> float | None:
        """The mean confidence of a theme's words, without its seeds."""
        own = self.confidence[(self.labels == number) & ~self.seeded]
        return float(own.mean()) if len(own) else None


_load = lru_cache(maxsize=32)(ThemeSet.load)


def themes_of(results: Results, scope: str) -> ThemeSet:
    """The themes of a slice, or of `WHOLE`."""
    outcome = results.outcome(Themes)
    if scope not in outcome.parts:
        where = "The whole corpus" if scope == WHOLE else scope
        raise ClusterLabError(f"{where} has no themes. {outcome.why_none(scope)}".strip())
    return _load(results.folder.store.path(outcome.parts[scope]))
