"""The settings of attribution."""

from dataclasses import dataclass
from typing import Self

from clusterlab.project.options import (
    MAIN_GROUP,
    MORE_GROUP,
    SEED_HELP,
    BaseSettings,
    absolute,
    setting,
)

TOLERANCE = 0.05
"""The share of the change in output that a window's attributions may miss."""
MOST_ADDED_STEPS = 500
"""A window that has not converged after so many further steps is left out."""
NO_GROUP = "none"

ATTRIBUTION_PRESETS: dict[str, dict[str, float]] = {
    "light": {"folds": 5, "epochs": 0, "learning_rate": 1e-4, "weight_decay": 0.01, "dropout": 0.1}
    | {"batch_size": 8, "window": 128, "steps": 16, "train_windows": 800, "explain_windows": 600},
    "thesis": {"folds": 10, "epochs": 30, "learning_rate": 1e-5, "weight_decay": 0.015}
    | {"dropout": 0.25, "batch_size": 2, "window": 512, "steps": 50}
    | {"train_windows": 0, "explain_windows": 0},
}


_ENCODERS = {
    ("light", True): "sentence-transformers/all-MiniLM-L6-v2",
    ("light", False): "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ("thesis", True): "google-bert/bert-base-cased",
    ("thesis", False): "google-bert/bert-base-multilingual-cased",
}


@dataclass(frozen=True, kw_only=True)
class AttributionSettings(BaseSettings):
    """What `clusterlab attribute` does with a corpus. A setting that is None follows the preset."""

    label: str = setting(
        "",
        MAIN_GROUP,
        "Label",
        "The field whose values the model learns to tell apart, or slice for the slices.",
        str,
    )
    values: tuple[str, ...] = setting(
        (),
        MAIN_GROUP,
        "Values",
        "The two values to tell apart, if the label has more.",
        tuple,
        parts=("A", "B"),
    )
    group: str = setting(
        "",
        MAIN_GROUP,
        "Group",
        "A field whose documents are never both learnt from and tested on. Left empty, it is "
        "the author, speaker or the like, if the corpus has one; none turns that off.",
        str,
    )
    preset: str = setting(
        "light",
        MAIN_GROUP,
        "Training settings",
        "The light ones suit a laptop. Those called thesis are from Honig (2024), whose method "
        "this is, and need a graphics card (GPU).",
        str,
        tuple(ATTRIBUTION_PRESETS),
    )
    model: str | None = setting(
        None,
        MAIN_GROUP,
        "Model",
        "The language model to start from: a name on Hugging Face, which is downloaded once, or a folder.",
        str,
    )
    folds: int | None = setting(
        None,
        MORE_GROUP,
        "Test parts (folds)",
        "The documents are dealt into so many parts. Each is tested by a model that learnt from the others.",
        int,
        low=2,
        high=100,
    )
    epochs: int | None = setting(
        None,
        MORE_GROUP,
        "Training passes",
        "Passes over the training text; 0 fits them to its size.",
        int,
        high=1_000,
    )
    learning_rate: float | None = setting(
        None,
        MORE_GROUP,
        "Learning rate",
        "How far the model moves at each step of learning.",
        float,
        low=1e-8,
        high=1,
    )
    weight_decay: float | None = setting(
        None,
        MORE_GROUP,
        "Weight decay",
        "Holds the model back from learning its texts by heart.",
        float,
        high=1,
    )
    dropout: float | None = setting(
        None,
        MORE_GROUP,
        "Dropout",
        "The share of the model that rests at each step, so that it relies on no one cue.",
        float,
        high=0.9,
    )
    batch_size: int | None = setting(
        None,
        MORE_GROUP,
        "Batch",
        "How many passages the model sees at each step.",
        int,
        low=1,
        high=1_024,
    )
    window: int | None = setting(
        None,
        MORE_GROUP,
        "Window",
        "The length of a passage, in pieces of words. A word is about 1.3 pieces.",
        int,
        low=16,
        high=8_192,
    )
    steps: int | None = setting(
        None,
        MORE_GROUP,
        "Steps",
        "The steps that working out each word's part starts with, 16 at least. More are added as "
        "needed.",
        int,
        low=2,
        high=1_000,
    )
    train_windows: int | None = setting(
        None, MORE_GROUP, "Windows an epoch", "Drawn afresh for each epoch; 0 takes all.", int
    )
    explain_windows: int | None = setting(
        None, MORE_GROUP, "Windows to explain", "Shared out over all documents; 0 takes all.", int
    )
    lemmas: bool = setting(False, MORE_GROUP, "Lemmas", "Count went and goes as go.", bool)
    unlabelled: bool = setting(
        False,
        MORE_GROUP,
        "Explain unlabelled",
        "Also explain documents whose label is empty.",
        bool,
    )
    seed: int = setting(0, MORE_GROUP, "Seed", SEED_HELP, int, high=2_000_000_000)

    def changed(self, **changes: object) -> Self:
        """A copy with some settings changed. A new preset brings its own values."""
        if changes.get("preset", self.preset) != self.preset:
            own = {} if self.model not in _ENCODERS.values() else {"model": None}
            changes = dict.fromkeys(ATTRIBUTION_PRESETS[self.preset]) | own | changes
        if changes.get("label", self.label) != self.label:
            changes = {"values": ()} | changes
        return super().changed(**changes)

    def fields_used(self) -> list[str]:
        """The fields that label the documents and group the folds."""
        return list(filter(None, [self.label, self.group]))

    def resolved(self, language: str = "en") -> Self:
        """With everything that the preset decides filled in."""
        preset = ATTRIBUTION_PRESETS[self.preset]
        silent = {name: value for name, value in preset.items() if getattr(self, name) is None}
        model = absolute(self.model) if self.model else _ENCODERS[self.preset, language == "en"]
        return self.changed(model=model, **silent)
