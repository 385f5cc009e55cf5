"""A short trial of one of Stanza's models: whether it loads, and how fast it is on this computer."""

import json
import platform
import queue
import time
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from platformdirs import user_state_path

from clusterlab.errors import ClusterLabError, JobFailed
from clusterlab.jobs.store import Entry
from clusterlab.jobs.worker import Message, Worker
from clusterlab.text import parsers, taggers

_SENTENCE = (
    "When the old ambassador returned from Vienna in the spring , he found that the new "
    "government had already abandoned the treaty which he had spent three difficult years in "
    "negotiating , and he resigned"
)


class ModelSpeed(NamedTuple):
    """What a model took, in seconds."""

    loading: float
    per_word: float


@cache
def measured_speed(choice: taggers.TaggerChoice | parsers.ParserChoice) -> ModelSpeed:
    """Try a model in a process of its own, once on each computer. One that fails is an error."""
    key = Entry.of("trials", type(choice).__name__, choice, platform.node())
    path = user_state_path("ClusterLab", appauthor=False) / f"{key.name}.json"
    with suppress(OSError, ValueError, TypeError):
        return ModelSpeed(*json.loads(path.read_bytes()))
    speed = _time_in_worker(choice)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(speed), encoding="ascii")
    return speed


def _time_in_worker(choice: taggers.TaggerChoice | parsers.ParserChoice) -> ModelSpeed:
    replies: queue.SimpleQueue[Message] = queue.SimpleQueue()
    worker = Worker(lambda _, message: replies.put(message), None)
    try:
        worker.call(_time_model, choice)
        kind, value = replies.get()
    finally:
        worker.stop()
    if kind != "done":
        raise (ClusterLabError if value.bad_input else JobFailed)(*(value.parts or [value.message]))
    return ModelSpeed(*value)


def _time_model(choice: taggers.TaggerChoice | parsers.ParserChoice) -> ModelSpeed:
    words = _SENTENCE.split()
    sentences = [[*words[:length], "."] for length in range(8, len(words))] * 2
    started = time.perf_counter()
    if isinstance(choice, taggers.TaggerChoice):
        tagger = taggers.load(choice)
        loaded = time.perf_counter()
        tagger(sentences, {})
    else:
        parser = parsers.load(choice)
        loaded = time.perf_counter()
        parser("\n\n".join(map(" ".join, sentences)), lambda _: None)
    count = sum(word.isalpha() for sentence in sentences for word in sentence)
    return ModelSpeed(loaded - started, (time.perf_counter() - loaded) / count)
