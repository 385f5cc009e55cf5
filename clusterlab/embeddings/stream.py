"""What every engine is given: a slice without its rare words."""

from dataclasses import dataclass

import numpy as np

from clusterlab.text.arrays import Array
from clusterlab.text.training import TrainingText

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
