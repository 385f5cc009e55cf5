"""Trains any model on a slice."""

from clusterlab.embeddings.models import engine_of
from clusterlab.embeddings.parameters import Training
from clusterlab.embeddings.stream import frequent_words
from clusterlab.embeddings.vectors import Vectors
from clusterlab.progress import Progress
from clusterlab.text.training import TrainingText


def train(text: TrainingText, training: Training, progress: Progress = lambda _: None) -> Vectors:
    """Train the model that `training` names on a text, for every word that is frequent enough."""
    return engine_of(training).train(frequent_words(text, training.min_count), training, progress)
