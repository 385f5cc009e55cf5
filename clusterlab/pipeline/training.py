"""How each model is trained, from a project's settings."""

from clusterlab.embeddings.models import MODELS, sized_buckets
from clusterlab.embeddings.parameters import Training
from clusterlab.project.presets import PRESETS, epochs_for, reduced_epochs
from clusterlab.project.settings import Settings


def training_of(settings: Settings, model: str, words: int, vocabulary: int, seed: int) -> Training:
    """What resolved settings mean for one model in a slice of this size."""
    assert settings.epoch_schedule and settings.learning_rates
    family, engines = MODELS[model].family, MODELS[model].engines
    epochs = epochs_for(settings.epoch_schedule[model], words)
    if model.endswith("-cbow") and settings.min_count <= 5:
        epochs = reduced_epochs(epochs, words, vocabulary, settings.narrow_below)
    return Training(
        model,
        settings.epochs or epochs,
        settings.learning_rate or settings.learning_rates[model],
        seed,
        settings.dim,
        settings.window * PRESETS[settings.preset].window_factors.get(model, 1),
        settings.min_count,
        (settings.buckets or sized_buckets(vocabulary)) if family == "fasttext" else 0,
        settings.engine if settings.engine in engines else next(iter(engines)),
    )
