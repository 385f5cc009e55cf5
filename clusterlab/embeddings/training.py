"""Trains any of the five models on a slice."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clusterlab.embeddings.models import MODELS, Training
from clusterlab.embeddings.vectors import Vectors
from clusterlab.text.arrays import Array
from clusterlab.text.training import TrainingText

Progress = Callable[[float], None]
"""Is told the share of the work that is done."""

LONGEST_SENTENCE = 10_000  # gensim drops the rest of a longer one without a word
LAST_RATE = 0.0001  # where the learning rate of word2vec and fastText ends


@dataclass(frozen=True)
class Stream:
    """A slice without its rare words, which every model removes before it takes windows."""

    words: list[str]
    counts: Array
    ids: Array
    sentences: Array


def frequent_words(text: TrainingText, min_count: int) -> Stream:
    """Drop rare words and empty sentences, and cut very long sentences."""
    size = int(np.count_nonzero(text.counts >= min_count))
    kept = text.ids < size
    dropped_before = np.searchsorted(np.flatnonzero(~kept), text.sentences)
    bounds = np.unique(text.sentences - dropped_before)
    cuts = [
        np.arange(bounds[i], bounds[i + 1], LONGEST_SENTENCE)
        for i in np.flatnonzero(np.diff(bounds) > LONGEST_SENTENCE)
    ]
    bounds = np.unique(np.concatenate([bounds, *cuts]))
    return Stream(text.vocabulary[:size], np.array(text.counts[:size]), text.ids[kept], bounds)


def train(text: TrainingText, training: Training, progress: Progress = lambda _: None) -> Vectors:
    """Vectors for every word that is frequent enough. One seed gives one result."""
    stream = frequent_words(text, training.min_count)
    if MODELS[training.model].family == "glove":
        from clusterlab.embeddings.glove import train_glove

        return train_glove(stream, training, progress)
    if training.engine == "fast":
        from clusterlab.embeddings.fast_engine import train_fast

        return train_fast(stream, training, progress)
    from clusterlab.embeddings.gensim_engine import train_gensim

    return train_gensim(stream, training, progress)
