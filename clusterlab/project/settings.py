"""The settings of a run. The flags, the window's form and `project.json` all come from here."""

import codecs
import math
import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from clusterlab.corpus.slicing import Filter, Slicing
from clusterlab.embeddings.models import MODELS
from clusterlab.errors import ClusterLabError, listed
from clusterlab.project.presets import PRESETS
from clusterlab.text.taggers import TAGGERS

CORPUS, WORDS, TRAINING, CLUSTERING, CHECKS = "Corpus", "Words", "Training", "Clustering", "Checks"


class Option(NamedTuple):
    """How a setting is shown and checked."""

    group: str
    label: str
    help: str
    kind: type
    """bool, int, float, str, or tuple for several strings."""
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = math.inf
    is_path: bool = False
    flag: str = ""
    """Where the flag is given once for each value, its name."""


def _setting(default: Any, *described: Any, **limits: Any) -> Any:
    return field(default=default, metadata={"option": Option(*described, **limits)})


class Attachment(NamedTuple):
    """A parsed `--vectors [NAME=]FILE[@SLICE]`."""

    name: str
    path: str
    slice: str | None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Split the three parts. A path that exists is never split."""
        name, path, where = "", text, None
        if not os.path.exists(path) and (named := re.fullmatch(r"([^=/\\]+)=(.+)", path)):
            name, path = named.groups()
        if not os.path.exists(path) and (placed := re.fullmatch(r"(.+)@([^@/\\]+)", path)):
            path, where = placed.groups()
        stem = re.split(r"[/\\]", path)[-1].split(".")[0]
        return cls(name.strip() or ("attached" if where else stem), path, where)

    def __str__(self) -> str:
        return f"{self.name}={self.path}{f'@{self.slice}' if self.slice else ''}"


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything that decides the results, besides the corpus and the user's corrections.

    Each field is the flag of the same name. One that is None follows the preset, or is guessed.
    """

    metadata: str | None = _setting(
        None,
        CORPUS,
        "Metadata table",
        "A table that dates and describes the files.",
        str,
        is_path=True,
    )
    text_column: str | None = _setting(
        None, CORPUS, "Text column", "The column of a table that holds the text.", str
    )
    date_column: str | None = _setting(
        None, CORPUS, "Date column", "The column that holds the date.", str
    )
    document_per: str = _setting(
        "row",
        CORPUS,
        "A document is a",
        "Whether a table holds a document in each row, or one in all.",
        str,
        ("row", "file"),
    )
    encoding: str | None = _setting(
        None, CORPUS, "Encoding", "For files that do not mark theirs, such as cp1252.", str
    )
    language: str = _setting(
        "en", CORPUS, "Language", "The code of the texts' language, such as en, de or fr.", str
    )
    slice_by: str = _setting(
        "decade",
        CORPUS,
        "Slice by",
        "decade, year, all, 20y, 1810-1860,1861-1900 or column:NAME.",
        str,
    )
    slices: tuple[str, ...] = _setting(
        (), CORPUS, "Slices", "Only these slices, such as 1850s,1900s.", tuple
    )
    filters: tuple[str, ...] = _setting(
        (),
        CORPUS,
        "Filters",
        "Only documents with genre=fic, genre=fic|mag or genre!=news.",
        tuple,
        flag="filter",
    )
    keep_duplicates: bool = _setting(
        False, CORPUS, "Keep duplicates", "Keep exact copies of a document within a slice.", bool
    )

    tagger: str = _setting(
        "auto",
        WORDS,
        "Tagger",
        "auto takes the corpus's own tags, else Stanza if its model is "
        "here, else the built-in tagger.",
        str,
        ("auto", *TAGGERS),
    )
    tagger_model: str | None = _setting(
        None,
        WORDS,
        "Tagger's model",
        "A folder with Stanza's model, or spaCy's pipeline.",
        str,
        is_path=True,
    )
    tagging: str | None = _setting(
        None,
        WORDS,
        "Sentences to tag",
        "A sample that covers every word, or all.",
        str,
        ("sample", "all"),
    )
    min_count: int = _setting(
        5, WORDS, "Minimum count", "Rarer words get no vector. A change retrains.", int, low=1
    )
    cluster_min_count: int = _setting(
        1, WORDS, "Count to be clustered", "Rarer words are trained but not clustered.", int, low=1
    )
    min_documents: int = _setting(
        1,
        WORDS,
        "Documents to be clustered",
        "Words in fewer documents of a slice are not clustered.",
        int,
        low=1,
    )
    join_names: bool = _setting(
        False, WORDS, "Join names", "Make New York one word, new_york. A change retrains.", bool
    )

    preset: str = _setting(
        "recommended",
        TRAINING,
        "Preset",
        "recommended fits the epochs to each slice; paper uses "
        "the paper's rate and an assumed five epochs.",
        str,
        tuple(PRESETS),
    )
    models: tuple[str, ...] = _setting(
        tuple(MODELS), TRAINING, "Models", "The models to train.", tuple, tuple(MODELS)
    )
    engine: str = _setting(
        "gensim",
        TRAINING,
        "Engine",
        "gensim is the reference; fast trains the same word2vec and fastText models in less time.",
        str,
        ("gensim", "fast"),
    )
    epochs: int | None = _setting(
        None,
        TRAINING,
        "Epochs",
        "Passes over each slice, for every model.",
        int,
        low=1,
        high=10_000,
    )
    learning_rate: float | None = _setting(
        None,
        TRAINING,
        "Learning rate",
        "The first step size, for every model.",
        float,
        low=1e-6,
        high=100,
    )
    dim: int = _setting(
        100, TRAINING, "Dimensions", "The length of each word's vector.", int, low=2, high=2_000
    )
    window: int = _setting(
        5, TRAINING, "Window", "Words on each side that count as context.", int, low=1, high=100
    )
    buckets: int | None = _setting(
        None,
        TRAINING,
        "fastText buckets",
        "Rows for fastText's n-grams; 0 fits them to the slice.",
        int,
        high=10_000_000,
    )
    seed: int = _setting(
        0, TRAINING, "Seed", "The same seed gives the same results.", int, high=2_000_000_000
    )
    vectors: tuple[str, ...] = _setting(
        (),
        TRAINING,
        "Attached vectors",
        "Existing vectors as an extra model: [NAME=]FILE[@SLICE].",
        tuple,
        flag="vectors",
    )

    k: int = _setting(
        8,
        CLUSTERING,
        "Clusters (k)",
        "The number of clusters. A change retrains nothing.",
        int,
        low=2,
    )
    centre: bool = _setting(
        False,
        CLUSTERING,
        "Mixed clusters",
        "Centre names and adjectives separately, so that word class does not decide the clusters.",
        bool,
    )
    equal_tokens: bool = _setting(
        False, CLUSTERING, "Equal text", "Thin every slice to the size of the smallest.", bool
    )
    equal_words: bool = _setting(
        False,
        CLUSTERING,
        "Equal numbers of words",
        "Cluster as many words in every slice, the most frequent ones.",
        bool,
    )
    shared_vocabulary: bool = _setting(
        False, CLUSTERING, "Shared vocabulary", "Cluster only words that every slice selects.", bool
    )

    repeats: int = _setting(
        1,
        CHECKS,
        "Repeats",
        "Train each model with this many seeds, to see the noise.",
        int,
        low=1,
        high=1_000,
    )
    resample: bool = _setting(
        False,
        CHECKS,
        "Resample documents",
        "Each further repeat also draws the documents afresh, with replacement.",
        bool,
    )
    control: bool = _setting(
        False,
        CHECKS,
        "Shuffled control",
        "Run again with documents shuffled between slices, and test which words changed.",
        bool,
    )
    lexicon: str | None = _setting(
        None,
        CHECKS,
        "Lexicon",
        "A file of words and categories to look for in the clusters.",
        str,
        is_path=True,
    )

    epoch_schedule: Mapping[str, Any] | None = field(default=None, hash=False, repr=False)
    """For each model, pairs of words and epochs. Set from the preset when a run starts."""
    learning_rates: Mapping[str, float] | None = field(default=None, hash=False, repr=False)
    """For each model. Set from the preset when a run starts."""

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            object.__setattr__(self, name, _checked(name, option, getattr(self, name)))
        object.__setattr__(self, "models", tuple(m for m in MODELS if m in self.models))
        object.__setattr__(self, "language", self.language.lower())
        Slicing.parse(self.slice_by)
        for text in self.filters:
            Filter.parse(text)
        if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)?", self.language):
            raise ClusterLabError(
                f"--language takes a code such as en or de, not “{self.language}”."
            )
        if not (self.models or self.vectors):
            raise ClusterLabError(f"No model is chosen. Choose from: {listed(MODELS)}.")
        if self.resample and self.repeats < 2:
            raise ClusterLabError(
                "Resampling applies to further repeats. Set --repeats to 2 or more."
            )
        self._check_encoding()
        self._check_attachments()

    def _check_encoding(self) -> None:
        try:
            if self.encoding:
                codecs.getincrementaldecoder(self.encoding)
                b"    ".decode(self.encoding, "ignore")
        except LookupError:
            raise ClusterLabError(
                f"“{self.encoding}” is not an encoding. Try utf-8, cp1252, latin-1 or mac_roman."
            ) from None

    def _check_attachments(self) -> None:
        attached = self.attachments()
        for place, one in enumerate(attached):
            twin = any(
                other.name == one.name
                and (other.slice == one.slice or not other.slice or not one.slice)
                for other in attached[:place]
            )
            if twin or one.name in (*MODELS, "model"):
                raise ClusterLabError(
                    f"The name “{one.name}” is taken. Name the vectors in {one.path}: NAME=FILE."
                )

    def attachments(self) -> list[Attachment]:
        """The attached vector files."""
        return [Attachment.parse(text) for text in self.vectors]

    def resolved(self) -> Self:
        """With everything that the preset decides filled in, and with absolute paths."""
        preset = PRESETS[self.preset]
        paths: dict[str, Any] = {
            name: os.path.abspath(os.path.expanduser(value))
            for name, option in OPTIONS.items()
            if option.is_path and (value := getattr(self, name))
            if self.tagger != "spacy" or name != "tagger_model" or os.path.exists(value)
        }
        attached = [
            one._replace(path=os.path.abspath(os.path.expanduser(one.path)))
            for one in self.attachments()
        ]
        return replace(
            self,
            tagging=self.tagging or preset.tagging,
            buckets=preset.buckets if self.buckets is None else self.buckets,
            epoch_schedule=self.epoch_schedule or preset.epoch_schedule,
            learning_rates=self.learning_rates or preset.learning_rates,
            vectors=tuple(map(str, attached)),
            **paths,
        )

    def changed(self, **changes: Any) -> Self:
        """A copy with some settings changed. A new preset brings its own values."""
        if unknown := set(changes) - {item.name for item in fields(self)}:
            raise ClusterLabError(
                f"There is no setting {listed(unknown)}. See: {listed(OPTIONS, 50)}."
            )
        if changes.get("preset", self.preset) != self.preset:
            changes = dict.fromkeys(FROM_PRESET) | changes
        if changes.get("tagger", self.tagger) != self.tagger and self.tagger != "auto":
            changes = {"tagger_model": None} | changes
        return replace(self, **changes)

    def to_json(self) -> dict[str, Any]:
        """The settings as `project.json` holds them."""
        return asdict(self)


OPTIONS: dict[str, Option] = {
    item.name: item.metadata["option"] for item in fields(Settings) if item.metadata
}
READING = tuple(name for name, option in OPTIONS.items() if option.group == CORPUS)
FROM_PRESET = ("tagging", "buckets", "epoch_schedule", "learning_rates")
_OPTIONAL = {item.name for item in fields(Settings) if item.default is None}


def flag_of(name: str) -> str:
    """The flag of a setting."""
    return "--" + (OPTIONS[name].flag or name).replace("_", "-")


def _checked(name: str, option: Option, value: Any) -> Any:
    """The value in its proper type, or an error that says what is allowed."""
    if value is None and name in _OPTIONAL:
        return None
    if option.kind is tuple:
        if isinstance(value, str | os.PathLike):
            value = [value] if option.flag else str(value).split(",")
        if not hasattr(value, "__iter__"):
            raise ClusterLabError(f"{flag_of(name)} takes a list, not “{value}”.")
        value = tuple(dict.fromkeys(str(item).strip() for item in value if str(item).strip()))
    elif isinstance(value, os.PathLike):
        value = os.fspath(value)
    elif hasattr(value, "item"):
        value = value.item()
    if option.kind in (int, float):
        if type(value) not in (int, option.kind) or not option.low <= value <= option.high:
            most = f"to {option.high:,}" if option.high < math.inf else "up"
            number = "a whole number" if option.kind is int else "a number"
            raise ClusterLabError(
                f"{flag_of(name)} takes {number} from {option.low} {most}, not “{value}”."
            )
    elif not isinstance(value, option.kind):
        raise ClusterLabError(f"{flag_of(name)} takes a {option.kind.__name__}, not “{value}”.")
    for item in (value if isinstance(value, tuple) else [value]) if option.choices else ():
        if item not in option.choices:
            raise ClusterLabError(
                f"{flag_of(name)} does not know “{item}”. Choose from: {listed(option.choices)}."
            )
    return value
