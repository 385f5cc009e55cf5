"""A word's closeness to two groups in one set of vectors."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.analyses.associations.outcome import WordList
from clusterlab.embeddings.vectors import Vectors, unit
from clusterlab.text.arrays import Array

_DRAWS = 500
_FEWEST_TO_RESAMPLE = 3


@dataclass(frozen=True)
class BiasAxis:
    """Two groups in a set of vectors that has at least one word of each."""

    vectors: Vectors
    a: WordList
    b: WordList

    def points(self, words: Sequence[str]) -> Array:
        """The unit vector of each word, (words, dimensions)."""
        return unit(self.vectors.of(list(words)))

    def cosines(self, words: Sequence[str]) -> tuple[Array, Array]:
        """Each word's cosine with group A's mean unit vector, and with B's: two (words,) arrays."""
        means = [self.points(one.found_in(self.vectors)).mean(axis=0) for one in (self.a, self.b)]
        to_a, to_b = unit(np.array(means))
        points = self.points(words)
        return points @ to_a, points @ to_b

    def bias(self, words: Sequence[str]) -> Array:
        """Each word's cosine with A less that with B: positive towards A, negative towards B."""
        to_a, to_b = self.cosines(words)
        difference: Array = to_a - to_b
        return difference

    def intervals(self, points: Array) -> Array | None:
        """The 95% bootstrap interval, (n, 2), of the bias of each of the (n, dimensions) points,
        from resampling the groups' words.

        It shows how much rests on the choice of words. None if a group is too small to resample.
        """
        means = []
        for group in (self.a, self.b):
            words = group.found_in(self.vectors)
            if len(words) < _FEWEST_TO_RESAMPLE:
                return None
            # Seeded by the words, so that swapping the groups mirrors the interval exactly.
            random = np.random.default_rng(zlib.crc32(" ".join(words).encode()))
            times = random.multinomial(len(words), np.full(len(words), 1 / len(words)), _DRAWS)
            means.append(unit(times @ self.points(words)))
        bounds: Array = np.quantile(points @ (means[0] - means[1]).T, (0.025, 0.975), axis=1).T
        return bounds
