"""Word vectors, as they are stored."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterlab.text.arrays import Array, Stored

SMOOTHING = 0.75
"""In count vectors, the power of the contexts' counts. It keeps rare contexts from dominating."""


@dataclass(frozen=True)
class Vectors(Stored):
    """A `float32` row for each word."""

    words: list[str]
    matrix: Array
    start_lengths: Array
    """Each vector's length before training; 0 where that is not known."""

    @cached_property
    def rows(self) -> dict[str, int]:
        """A map from each word to its row of `matrix`."""
        return {word: row for row, word in enumerate(self.words)}

    def of(self, words: list[str]) -> Array:
        """Return the vectors of these words, as (words, dimensions)."""
        return self.matrix[[self.rows[word] for word in words]]

    def growth(self, words: list[str]) -> float | None:
        """Return the median length of these words' vectors over that at the random start, if known."""
        start = np.median(self.start_lengths[[self.rows[word] for word in words]])
        return float(np.median(lengths(self.of(words))) / start) if start > 0 else None

    def trained_length(self, words: list[str]) -> float | None:
        """Return the median length of these words' vectors. None for vectors without a random start."""
        return float(np.median(lengths(self.of(words)))) if self.start_lengths.any() else None


def is_finite(matrix: Array) -> bool:
    """Whether no value of a matrix is undefined, or too large to square."""
    return bool(np.abs(matrix).max(initial=0) < 1e18)


def lengths(matrix: Array) -> Array:
    """Return the Euclidean length of each row."""
    result: Array = np.linalg.norm(matrix, axis=1)
    return result


def unit(matrix: Array) -> Array:
    """Rows scaled to length 1, in `float64`. A row of zeros stays as it is."""
    exact = matrix.astype(np.float64)
    norms = lengths(exact)[:, None]
    result: Array = np.divide(exact, norms, out=exact, where=norms > 0)
    return result
