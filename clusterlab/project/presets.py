"""The two presets."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from clusterlab.embeddings.models import FULL_BUCKETS, MODELS, SIZES


class Preset(NamedTuple):
    """What a preset decides."""

    epoch_schedule: dict[str, list[list[int]]]
    learning_rates: dict[str, float]
    tagging: str
    buckets: int


PRESETS = {
    "recommended": Preset(
        {
            name: [list(point) for point in zip(SIZES, model.epochs, strict=True)]
            for name, model in MODELS.items()
        },
        {name: model.rate for name, model in MODELS.items()},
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
