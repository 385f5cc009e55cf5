"""Trains any of the five models on a slice."""

from clusterlab.embeddings.models import MODELS, Training
from clusterlab.embeddings.stream import Progress, frequent_words
from clusterlab.embeddings.vectors import Vectors
from clusterlab.text.training import TrainingText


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
