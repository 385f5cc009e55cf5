"""word2vec and fastText, through gensim."""

import itertools
from collections.abc import Iterator

import numpy as np
from gensim.models import FastText, Word2Vec

from clusterlab.embeddings.parameters import Training
from clusterlab.embeddings.stream import LAST_RATE, Stream
from clusterlab.embeddings.vectors import Vectors, lengths
from clusterlab.progress import Progress
from clusterlab.text.arrays import offsets, ranges

_BLOCK = 2_000


class _Sentences:
    """The sentences in a new order each epoch, so that the last book does not weigh most."""

    def __init__(self, stream: Stream, training: Training, progress: Progress) -> None:
        self._stream = stream
        self._words = np.array(stream.words, dtype=object)
        self._random = np.random.default_rng(training.seed)
        self._progress = progress
        self._total = training.epochs * len(stream.ids)
        self._given = 0

    def __iter__(self) -> Iterator[list[str]]:
        """Yield one epoch's sentences as lists of words, in a new random order."""
        bounds = self._stream.sentences
        order = self._random.permutation(len(bounds) - 1)
        for start in range(0, len(order), _BLOCK):
            block = order[start : start + _BLOCK]
            first, end = bounds[block], bounds[block + 1]
            words = self._words[self._stream.ids[ranges(first, end)]].tolist()
            cuts = offsets(end - first).tolist()
            yield from (words[a:b] for a, b in itertools.pairwise(cuts))
            self._given += len(words)
            self._progress(self._given / self._total)


def train_gensim(
    stream: Stream, training: Training, progress: Progress, *, skip_gram: bool, subwords: bool
) -> Vectors:
    """Train word2vec, or with `subwords` fastText, in gensim on one thread, so that runs repeat."""
    options = {
        "vector_size": training.dim,
        "window": training.window,
        "min_count": 1,
        "sg": int(skip_gram),
        "alpha": training.rate,
        "min_alpha": min(LAST_RATE, training.rate),
        "seed": training.seed,
        "workers": 1,
    }
    model = FastText(bucket=training.buckets, **options) if subwords else Word2Vec(**options)
    model.build_vocab_from_freq(dict(zip(stream.words, stream.counts.tolist(), strict=True)))
    if subwords:
        model.wv.adjust_vectors()
    rows = [model.wv.key_to_index[word] for word in stream.words]
    start = lengths(model.wv.vectors[rows])
    sentences = _Sentences(stream, training, progress)
    model.train(sentences, total_words=len(stream.ids), epochs=training.epochs)
    return Vectors(stream.words, model.wv.vectors[rows], start)
