"""The Word Embedding Association Test (Caliskan, Bryson and Narayanan 2017)."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from clusterlab.analyses.associations.outcome import WordList
from clusterlab.embeddings.vectors import Vectors, unit
from clusterlab.errors import listed
from clusterlab.statistics.permutation import permutation_p, shuffles

_PARTITIONS = 20_000


class Weat(NamedTuple):
    """Whether targets X are closer to attributes A, and Y to B, than the other way round."""

    effect_size: float
    """The difference of the two means, over the sample standard deviation of all targets."""
    p: float
    """The share of the splits of the targets that give as large a difference."""
    p_two_sided: float


def refusal(vectors: Vectors, lists: Sequence[WordList]) -> str:
    """Why the test is not made: a list has lost over a fifth of its words. Empty if none has."""
    lost = [(one, one.missing_from(vectors)) for one in lists]
    return "; ".join(
        f"“{one.name}” lacks {len(missing)} of its {len(one.words)} words ({listed(missing, 50)})"
        for one, missing in lost
        if 5 * len(missing) > len(one.words)
    )


def weat(vectors: Vectors, lists: Sequence[WordList]) -> Weat:
    """Test X, Y, A and B. All splits are tried if they are few, and otherwise a fixed sample."""
    x, y, a, b = (unit(vectors.of(one.found_in(vectors))) for one in lists)
    scores = np.vstack([x, y]) @ (a.mean(axis=0) - b.mean(axis=0))
    size, number = len(x), len(scores)
    if math.comb(number, size) <= _PARTITIONS:
        splits = np.array(list(combinations(range(number), size)))
    else:
        splits = np.vstack([np.arange(number), shuffles(np.arange(number), _PARTITIONS - 1)])
    sums = scores[splits[:, :size]].sum(axis=1)
    differences = sums / size - (scores.sum() - sums) / len(y)
    seen, spread = differences[0], scores.std(ddof=1)
    return Weat(
        float(seen / spread) if spread else 0.0,
        permutation_p(seen, differences[1:], 1e-12),
        permutation_p(abs(seen), np.abs(differences[1:]), 1e-12),
    )
