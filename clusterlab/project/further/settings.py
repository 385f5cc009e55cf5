"""The settings of the three further analyses."""

import os
from dataclasses import dataclass, replace
from typing import Any, Self

from clusterlab.bundled import built_in_lists
from clusterlab.errors import ClusterLabError
from clusterlab.project.options import Described, absolute, setting
from clusterlab.project.settings import Attachment

MAIN, MORE = "Main settings", "More settings"
WEAT_EXAMPLE = ("career", "family", "male-terms", "female-terms")
_SEED = "The same seed gives the same results."


def _located(words: str) -> str:
    """A list of words as it is stored: a file by its absolute path, anything else as it is."""
    if words.lower() in built_in_lists():
        return words.lower()
    return absolute(words) if os.path.isfile(absolute(words)) else words


@dataclass(frozen=True, kw_only=True)
class AssociationSettings(Described):
    """What `clusterlab associate` asks of a project's vectors."""

    groups: tuple[str, ...] = setting(
        ("men", "women"),
        MAIN,
        "Groups",
        "Two lists of words. A list is a built-in name (men, women), a file with a word on each "
        "line, or words with commas between them.",
        tuple,
        parts=("A", "B"),
    )
    top: int = setting(7, MAIN, "Top words", "How many adjectives each side lists.", int, low=1)
    min_count: int = setting(
        1, MAIN, "Count to be ranked", "Rarer adjectives are measured but not ranked.", int, low=1
    )
    words: tuple[str, ...] = setting(
        (),
        MAIN,
        "Lists to follow",
        "A word or a list whose bias is followed over the slices.",
        tuple,
        flag="words",
    )
    all_words: bool = setting(
        False, MAIN, "All words", "Measure every word that has a vector, not only adjectives.", bool
    )
    lexicon: str | None = setting(
        None,
        MAIN,
        "Lexicon",
        "More categories: the General Inquirer's spreadsheet, or lines of word,category.",
        str,
        is_path=True,
    )
    weat: tuple[str, ...] = setting(
        (),
        MORE,
        "WEAT",
        "Test whether lists X and Y differ in their closeness to lists A and B. For men and women "
        f"the default is {' '.join(WEAT_EXAMPLE)}.",
        tuple,
        parts=("X", "Y", "A", "B"),
    )
    whole_corpus: bool = setting(
        False, MORE, "Whole corpus", "Also train on all slices as one, and measure that.", bool
    )
    documents: tuple[str, ...] = setting(
        (),
        MORE,
        "Single documents",
        "Also train on this document alone, by name.",
        tuple,
        flag="document",
    )
    vectors: tuple[str, ...] = setting(
        (),
        MORE,
        "Pretrained vectors",
        "Also measure the vectors in [NAME=]FILE.",
        tuple,
        flag="vectors",
    )
    replace: bool = setting(
        False, MORE, "Forget other groups", "Drop the rows of all other pairs of groups.", bool
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.groups:
            raise ClusterLabError("--groups takes 2 values, not 0.")

    def resolved(self) -> Self:
        """With absolute paths."""
        lists = {
            name: tuple(map(_located, getattr(self, name))) for name in ("groups", "words", "weat")
        }
        lists["vectors"] = tuple(
            str(one._replace(path=absolute(one.path)))
            for one in map(Attachment.parse, self.vectors)
        )
        return self.changed(lexicon=self.lexicon and absolute(self.lexicon), **lists)


@dataclass(frozen=True, kw_only=True)
class EventSettings(Described):
    """What `clusterlab events` does with a corpus."""

    parser: str = setting(
        "auto",
        MAIN,
        "Parser",
        "auto takes the corpus's own parses, else Stanza, else spaCy, whichever is here.",
        str,
        ("auto", "stanza", "spacy", "corpus"),
    )
    parser_model: str | None = setting(
        None,
        MAIN,
        "Parser's model",
        "A folder with Stanza's model, or spaCy's pipeline.",
        str,
        is_path=True,
    )
    by_slice: bool = setting(
        False,
        MAIN,
        "Each slice too",
        "Give odds ratios for each slice as well as for the whole corpus.",
        bool,
    )
    main_only: bool = setting(
        False, MORE, "Main characters only", "Count only the events of main characters.", bool
    )
    salient_only: bool = setting(
        False, MORE, "Salient events only", "Count only verbs that stand out in their story.", bool
    )
    scheme: str | None = setting(
        None,
        MORE,
        "Verb scheme",
        "Your own copy of the table of verbs and their types.",
        str,
        is_path=True,
    )
    seed: int = setting(0, MORE, "Seed", _SEED, int, high=2_000_000_000)

    def changed(self, **changes: Any) -> Self:
        """A copy with some settings changed. One parser's model is of no use to another."""
        if changes.get("parser", self.parser) != self.parser != "auto":
            changes = {"parser_model": None} | changes
        return super().changed(**changes)

    def resolved(self) -> Self:
        """With absolute paths."""
        model, scheme = (path and absolute(path) for path in (self.parser_model, self.scheme))
        return replace(self, parser_model=model, scheme=scheme)


ATTRIBUTION_PRESETS: dict[str, dict[str, Any]] = {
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
class AttributionSettings(Described):
    """What `clusterlab attribute` does with a corpus. A setting that is None follows the preset."""

    label: str = setting(
        "",
        MAIN,
        "Label",
        "The metadata column to predict, or slice for the slices themselves.",
        str,
    )
    values: tuple[str, ...] = setting(
        (),
        MAIN,
        "Values",
        "The two values to tell apart, if the label has more.",
        tuple,
        parts=("A", "B"),
    )
    group: str = setting(
        "", MAIN, "Group", "A column, such as the author, whose documents stay in one fold.", str
    )
    preset: str = setting(
        "light",
        MAIN,
        "Preset",
        "light suits a laptop; thesis has the settings of Honig (2024) and wants a GPU.",
        str,
        tuple(ATTRIBUTION_PRESETS),
    )
    model: str | None = setting(
        None,
        MAIN,
        "Model",
        "A Hugging Face encoder, by name or folder. A name is downloaded once.",
        str,
    )
    folds: int | None = setting(
        None, MORE, "Folds", "Each fold is held out once.", int, low=2, high=100
    )
    epochs: int | None = setting(
        None,
        MORE,
        "Epochs",
        "Passes over the training text; 0 fits them to its size.",
        int,
        high=1_000,
    )
    learning_rate: float | None = setting(
        None, MORE, "Learning rate", "The largest step size.", float, low=1e-8, high=1
    )
    weight_decay: float | None = setting(None, MORE, "Weight decay", "AdamW's.", float, high=1)
    dropout: float | None = setting(
        None, MORE, "Dropout", "The share of units left out in training.", float, high=0.9
    )
    batch_size: int | None = setting(
        None, MORE, "Batch", "Windows in each training step.", int, low=1, high=1_024
    )
    window: int | None = setting(
        None, MORE, "Window", "Word pieces that the model reads at once.", int, low=16, high=8_192
    )
    steps: int | None = setting(
        None,
        MORE,
        "Steps",
        "Of integrated gradients; more give a smaller delta.",
        int,
        low=2,
        high=1_000,
    )
    train_windows: int | None = setting(
        None, MORE, "Windows an epoch", "Drawn afresh for each epoch; 0 takes all.", int
    )
    explain_windows: int | None = setting(
        None, MORE, "Windows to explain", "Shared out over all documents; 0 takes all.", int
    )
    lemmas: bool = setting(False, MORE, "Lemmas", "Replace each word by its lemma first.", bool)
    unlabelled: bool = setting(
        False, MORE, "Explain unlabelled", "Also explain documents whose label is empty.", bool
    )
    seed: int = setting(0, MORE, "Seed", _SEED, int, high=2_000_000_000)

    def changed(self, **changes: Any) -> Self:
        """A copy with some settings changed. A new preset brings its own values."""
        if changes.get("preset", self.preset) != self.preset:
            own = {} if self.model not in _ENCODERS.values() else {"model": None}
            changes = dict.fromkeys(ATTRIBUTION_PRESETS[self.preset]) | own | changes
        if changes.get("label", self.label) != self.label:
            changes = {"values": ()} | changes
        return super().changed(**changes)

    def resolved(self, language: str = "en") -> Self:
        """With everything that the preset decides filled in."""
        preset = ATTRIBUTION_PRESETS[self.preset]
        silent = {name: value for name, value in preset.items() if getattr(self, name) is None}
        model = absolute(self.model) if self.model else _ENCODERS[self.preset, language == "en"]
        return self.changed(model=model, **silent)


KINDS: dict[str, type[Described]] = {
    "associations": AssociationSettings,
    "events": EventSettings,
    "attribution": AttributionSettings,
}
