"""The five models by name, and what one training run is given."""

from dataclasses import dataclass
from typing import NamedTuple


class Model(NamedTuple):
    """What is fixed about a model."""

    label: str
    family: str
    skip_gram: bool
    usual_rate: float
    """The learning rate that its authors' program starts from."""


MODELS = {
    "word2vec-cbow": Model("word2vec CBOW", "word2vec", False, 0.05),
    "word2vec-sg": Model("word2vec skip-gram", "word2vec", True, 0.025),
    "glove": Model("GloVe", "glove", False, 0.05),
    "fasttext-cbow": Model("fastText CBOW", "fasttext", False, 0.05),
    "fasttext-sg": Model("fastText skip-gram", "fasttext", True, 0.05),
}

FULL_BUCKETS = 2_000_000


def label(model: str) -> str:
    """A model's name for people. Attached vectors keep the name that the user gave them."""
    return MODELS[model].label if model in MODELS else model


def sized_buckets(vocabulary: int) -> int:
    """A fastText table with several rows for each n-gram that so many words are likely to have."""
    return min(FULL_BUCKETS, max(20_000, 30 * vocabulary))


@dataclass(frozen=True)
class Training:
    """Everything besides the text that decides a model's vectors."""

    model: str
    epochs: int
    rate: float
    seed: int = 0
    dim: int = 100
    window: int = 5
    min_count: int = 5
    buckets: int = 0
    engine: str = "gensim"
