"""The embedding models by name, each with the engines that can train it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from clusterlab.calls import deferred
from clusterlab.embeddings.parameters import Training
from clusterlab.progress import Progress

if TYPE_CHECKING:
    from clusterlab.embeddings import fast_engine, gensim_engine, glove, ppmi_svd
    from clusterlab.embeddings.stream import Stream
    from clusterlab.embeddings.vectors import Vectors
else:
    ppmi_svd, fast_engine, gensim_engine, glove = deferred(
        __package__, "ppmi_svd", "fast_engine", "gensim_engine", "glove"
    )

FULL_BUCKETS = 2_000_000
SIZES = (20_000, 60_000, 200_000, 600_000, 2_000_000, 20_000_000)
"""The sizes of slice, in words, for which each model gives its epochs."""


class Engine(NamedTuple):
    """One way to train a model."""

    train: "Callable[[Stream, Training, Progress], Vectors]"
    seconds: float
    """For one epoch over a million words, on the machine of `pipeline.costs`."""
    version: int = 1
    """Raise it when the code gives other vectors."""


class Model(NamedTuple):
    """All that is particular to a model."""

    label: str
    family: str
    colour: str
    marker: str
    engines: Mapping[str, Engine]
    """If the settings ask for none of these, the first is taken."""
    rate: float
    """The learning rate that its authors' program starts from."""
    epochs: tuple[int, ...]
    """At each of `SIZES`, under the recommended preset."""
    pair_bytes: int = 0
    """The memory that it needs for each word of the text and place in the window."""


def _gensim_and_fast(
    gensim: float, fast: float, skip_gram: bool = False, subwords: bool = False
) -> dict[str, Engine]:
    """Return both engines of a word2vec or fastText model, given the `Engine.seconds` of each."""
    return {
        "gensim": Engine(
            partial(gensim_engine.train_gensim, skip_gram=skip_gram, subwords=subwords), gensim
        ),
        "fast": Engine(
            partial(fast_engine.train_fast, skip_gram=skip_gram, subwords=subwords), fast
        ),
    }


# The colours are Okabe and Ito's, which are safe for colour blindness. The epochs are from
# benchmarks/epochs.py, by the rule in its README, except for the customary last one.
MODELS = {
    "word2vec-cbow": Model(
        "word2vec CBOW",
        "word2vec",
        "#56B4E9",
        "o",
        _gensim_and_fast(1.4, 0.25),
        0.05,
        (30, 20, 20, 20, 10, 5),
    ),
    "word2vec-sg": Model(
        "word2vec skip-gram",
        "word2vec",
        "#0072B2",
        "s",
        _gensim_and_fast(3.4, 0.6, skip_gram=True),
        0.025,
        (30, 20, 20, 20, 20, 5),
    ),
    "glove": Model(
        "GloVe",
        "glove",
        "#009E73",
        "D",
        {"glove": Engine(glove.train_glove, 0.3)},
        0.05,
        (60, 60, 30, 30, 30, 25),
        pair_bytes=7,
    ),
    "fasttext-cbow": Model(
        "fastText CBOW",
        "fasttext",
        "#E69F00",
        "^",
        _gensim_and_fast(3.7, 0.55, subwords=True),
        0.05,
        (40, 40, 30, 20, 20, 5),
    ),
    "fasttext-sg": Model(
        "fastText skip-gram",
        "fasttext",
        "#D55E00",
        "v",
        _gensim_and_fast(5.8, 1.0, skip_gram=True, subwords=True),
        0.05,
        (30, 20, 20, 20, 10, 5),
    ),
    "ppmi-svd": Model(
        "PPMI-SVD",
        "counts",
        "#882255",
        "d",
        {"counts": Engine(ppmi_svd.train, 2)},
        1,
        (1,) * 6,
        pair_bytes=9,
    ),
}
PAPER_MODELS = ("word2vec-cbow", "word2vec-sg", "glove", "fasttext-cbow", "fasttext-sg")
"""The default models, which the paper's claims are about."""


def label(model: str) -> str:
    """A model's name for people. Attached vectors keep the name that the user gave them."""
    return MODELS[model].label if model in MODELS else model


def engine_of(training: Training) -> Engine:
    """Return the engine that a training run asks for, or its model's first if it has no such one."""
    engines = MODELS[training.model].engines
    return engines.get(training.engine) or next(iter(engines.values()))


def sized_buckets(vocabulary: int) -> int:
    """Return the number of fastText n-gram buckets for a vocabulary of this many words."""
    return min(FULL_BUCKETS, max(20_000, 30 * vocabulary))
