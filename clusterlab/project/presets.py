"""The two presets."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from clusterlab.embeddings.models import FULL_BUCKETS, MODELS


class Preset(NamedTuple):
    """What a preset decides."""

    epoch_schedule: dict[str, list[list[int]]]
    learning_rates: dict[str, float]
    tagging: str
    buckets: int


# From benchmarks/epochs.py, by the rule in docs/methods.md. The last size was not measured: it
# has each model's customary number of epochs.
_SIZES = (20_000, 60_000, 200_000, 600_000, 2_000_000, 20_000_000)
_EPOCHS = {
    "word2vec-cbow": (30, 20, 20, 20, 10, 5),
    "word2vec-sg": (30, 20, 20, 20, 20, 5),
    "glove": (60, 60, 30, 30, 30, 25),
    "fasttext-cbow": (40, 40, 30, 20, 20, 5),
    "fasttext-sg": (30, 20, 20, 20, 10, 5),
}

PRESETS = {
    "recommended": Preset(
        {model: [list(p) for p in zip(_SIZES, _EPOCHS[model], strict=True)] for model in MODELS},
        {name: model.usual_rate for name, model in MODELS.items()},
        "sample",
        0,
    ),
    "paper": Preset(
        {model: [[1, 5]] for model in MODELS}, dict.fromkeys(MODELS, 0.025), "all", FULL_BUCKETS
    ),
}


def epochs_for(schedule: Sequence[Sequence[int]], words: int) -> int:
    """Interpolate between a schedule's points, on a logarithmic scale of size."""
    for (small, many), (large, few) in itertools.pairwise(schedule):
        if words <= large:
            share = math.log(max(words, small) / small) / math.log(large / small)
            return round(many + (few - many) * share)
    return schedule[-1][1]
