"""Rough times and memory of jobs, for ordering them and for the estimate before a run."""

import math
import time
from collections.abc import Sequence
from functools import cache

from clusterlab.embeddings.models import MODELS, engine_of
from clusterlab.embeddings.parameters import Training
from clusterlab.pipeline.model_speed import measured_speed
from clusterlab.pipeline.training import training_of
from clusterlab.project.settings import Settings
from clusterlab.text.parsers import ParserChoice
from clusterlab.text.taggers import TaggerChoice

# Seconds for a million words, on a core that takes `_CALIBRATION` for the loop of `relative_machine_time`.
_TAGGING = {"builtin": 6.0, "spacy": 60.0, "corpus": 0.0}
_PARSING = {"spacy": 130.0, "corpus": 8.0}
_CALIBRATION = 0.015


def training_seconds(training: Training, words: int) -> float:
    """Estimated seconds to train one model on a slice of so many words."""
    epoch = engine_of(training).seconds
    return 0.3 + epoch * words / 1e6 * training.epochs * (0.5 + training.dim / 200)


def training_memory(training: Training, words: int, vocabulary: int) -> int:
    """Estimated peak memory, in bytes, to train one model on a slice of this size."""
    pairs = MODELS[training.model].pair_bytes * training.window * words
    return 4 * training.dim * (training.buckets + 6 * vocabulary) + 16 * words + pairs


def tagging_seconds(words: int, tagger: TaggerChoice, sampled: bool) -> float:
    """Estimated seconds to tag a slice. A sample's share falls as the slice grows."""
    share = min(1, (200_000 / max(words, 1)) ** 0.3) if sampled else 1
    return _seconds(words * share, tagger, _TAGGING)


def parsing_seconds(words: int, parser: ParserChoice) -> float:
    """Estimated seconds to parse so many words."""
    return _seconds(words, parser, _PARSING)


def _seconds(words: float, tool: TaggerChoice | ParserChoice, rates: dict[str, float]) -> float:
    """Estimated seconds for a tagger or parser. Stanza's models differ tenfold, so each is timed."""
    if tool.name == "stanza":
        return 0.3 + measured_speed(tool).per_word * words / relative_machine_time()
    return 0.3 + rates[tool.name] * words / 1e6


@cache
def relative_machine_time() -> float:
    """This machine's time for a fixed loop, against the machine where costs were measured.

    Compiled code differs less between machines than Python does, hence the square root.
    """
    times = []
    for _ in range(3):
        started = time.perf_counter()
        sum(number * number % 7 for number in range(200_000))
        times.append(time.perf_counter() - started)
    return math.sqrt(min(times) / _CALIBRATION)


def estimate(sizes: Sequence[int], settings: Settings, tagger: TaggerChoice, cores: int) -> float:
    """Seconds for a run from nothing on slices of these sizes."""
    settings = settings.resolved()
    total = longest = 0.0
    for words in [min(sizes)] * len(sizes) if settings.equal_tokens and sizes else sizes:
        runs = [training_of(settings, model, words, 0, 0) for model in settings.models]
        times = [training_seconds(run, words) for run in runs]
        once = tagging_seconds(words, tagger, settings.tagging == "sample") + words / 2e5
        total += (once + sum(times)) * (1 + settings.control) + sum(times) * (settings.repeats - 1)
        longest = max([longest, *times])
    loading = measured_speed(tagger).loading if tagger.name == "stanza" else 0
    return (12 + max(total / cores, longest)) * relative_machine_time() + loading
