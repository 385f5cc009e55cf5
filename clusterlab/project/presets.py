"""The presets."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clusterlab.embeddings.models import FULL_BUCKETS, MODELS, SIZES


class Preset(NamedTuple):
    """What a preset decides."""

    epoch_schedule: dict[str, list[list[int]]]
    learning_rates: dict[str, float]
    tagging: str
    buckets: int
    narrow_below: float | None = None
    """Epochs are cut where the vocabulary is under this share of what real text of that size has."""
    implies: Mapping[str, object] = {}
    """Settings that it changes, unless they are given too."""
    window_factors: Mapping[str, int] = {}
    """The models whose window is so many times the others'."""


_RECOMMENDED = Preset(
    {
        name: [list(point) for point in zip(SIZES, model.epochs, strict=True)]
        for name, model in MODELS.items()
    },
    {name: model.rate for name, model in MODELS.items()},
    "sample",
    0,
    0.5,
)
PRESETS = {
    "recommended": _RECOMMENDED,
    "thorough": _RECOMMENDED._replace(implies={"engine": "fast", "repeats": 3, "control": True}),
    "paper": Preset(
        {model: [[1, 5]] for model in MODELS},
        dict.fromkeys(MODELS, 0.025),
        "all",
        FULL_BUCKETS,
        implies={"join_names": False},
    ),
    # Mohan (2020, section 3.3). She gives no rates, so these are those of the programs she used.
    "mohan": Preset(
        {
            name: [[1, {"fasttext": 10, "glove": 50}.get(model.family, 5)]]
            for name, model in MODELS.items()
        },
        dict.fromkeys(MODELS, 0.025) | {"glove": 0.05},
        "all",
        FULL_BUCKETS,
        implies={"min_count": 1, "join_names": False},
        window_factors={"word2vec-sg": 2},
    ),
}


def epochs_for(schedule: Sequence[Sequence[int]], words: int) -> int:
    """The epochs for a text of so many words, interpolated in log size between (words, epochs) points."""
    for (small, many), (large, few) in itertools.pairwise(schedule):
        if words <= large:
            share = math.log(max(words, small) / small) / math.log(large / small)
            return round(many + (few - many) * share)
    return schedule[-1][1]


def reduced_epochs(epochs: int, words: int, vocabulary: int, below: float | None) -> int:
    """Reduce `epochs` for a text whose vocabulary is under the share `below` of the usual one.

    An epoch sees each word of such a text more often. Real text of n words has a vocabulary of
    about n ** 0.66 words that occur five times.
    """
    if not (below and vocabulary):
        return epochs
    return max(min(epochs, 3), round(epochs * min(1, vocabulary / (below * words**0.66))))
