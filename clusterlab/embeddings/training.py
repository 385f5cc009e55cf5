"""Trains any model on a slice."""

from clusterlab.embeddings.models import MODELS, Training
from clusterlab.embeddings.stream import Progress, frequent_words
from clusterlab.embeddings.vectors import Vectors
from clusterlab.text.training import TrainingText


def train(text: TrainingText, training: Training, progress: Progress = lambda _: None) -> Vectors:
    """Vectors for every word that is frequent enough. One seed gives one result."""
    return engine_of(training).train(frequent_words(text, training.min_count), training, progress)
