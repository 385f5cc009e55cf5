"""The settings of a run. The flags, the window's form and `project.json` all come from here."""

import codecs
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple, Self

import msgspec
from msgspec import Meta

from clusterlab.bundled import PLUTCHIK
from clusterlab.corpus.dates import DATE_SOURCES
from clusterlab.corpus.name_fields import NamePattern
from clusterlab.corpus.slicing import Filter, Slicing
from clusterlab.corpus.sources import printable
from clusterlab.embeddings.models import MODELS, PAPER_MODELS
from clusterlab.errors import ClusterLabError, Setting
from clusterlab.project.options import SEED_HELP, BaseSettings, setting
from clusterlab.project.presets import PRESETS
from clusterlab.text.taggers import TAGGERS

CORPUS, WORDS, TRAINING, CLUSTERING, CHECKS = "Corpus", "Words", "Training", "Clustering", "Checks"


_Count = Annotated[int, Meta(ge=1)]
_Schedule = dict[str, Annotated[list[tuple[_Count, _Count]], Meta(min_length=1)]]
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")


def _implied(preset: object) -> Mapping[str, object]:
    """The settings that a preset changes unless they are given. Empty for an unknown preset."""
    return PRESETS[str(preset)].implies if str(preset) in PRESETS else {}


class Attachment(NamedTuple):
    """A parsed `--vectors [NAME=]FILE[@SLICE]`."""

    name: str
    path: str
    slice: str | None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Split `[NAME=]FILE[@SLICE]` into its three parts. A path that exists is never split."""
        name, path, where = "", text, None
        if not os.path.exists(path) and (named := re.fullmatch(r"([^=/\\]+)=(.+)", path)):
            name, path = named.groups()
        if not os.path.exists(path) and (placed := re.fullmatch(r"(.+)@([^@/\\]+)", path)):
            path, where = placed.groups()
        stem = re.split(r"[/\\]", path)[-1].split(".")[0]
        return cls(printable(name.strip() or ("attached" if where else stem)), path, where)

    def __str__(self) -> str:
        return f"{self.name}={self.path}{f'@{self.slice}' if self.slice else ''}"


@dataclass(frozen=True, kw_only=True)
class Settings(BaseSettings):
    """Everything that decides the results, besides the corpus and the user's corrections.

    Each field is the flag of the same name. One that is None follows the preset, or is guessed.
    """

    TOOL = "tagger"

    metadata: str | None = setting(
        None,
        CORPUS,
        "Metadata table",
        "A spreadsheet with a row for each file, which gives its date and other fields.",
        str,
        is_path=True,
    )
    name_fields: str | None = setting(
        None,
        CORPUS,
        "Fields in file names",
        "Take fields from the files' names, by a pattern such as {country}_{session}_{year}.",
        str,
    )
    text_column: str | None = setting(
        None, CORPUS, "Text column", "The column of a table that holds the text.", str
    )
    date_column: str | None = setting(
        None, CORPUS, "Date column", "The column that holds the date.", str
    )
    date_from: str = setting(
        "auto",
        CORPUS,
        "Dates from",
        "By default, a date in a table comes first, then one in the document, then one in the "
        "file's name, and last one in the folder's name.",
        str,
        DATE_SOURCES,
        choice_labels={
            "auto": "wherever one is found",
            "table": "the table",
            "document": "the document itself",
            "name": "the file's name",
            "folder": "the folder's name",
            "none": "nowhere",
        },
    )
    document_per: str = setting(
        "row",
        CORPUS,
        "A document is a",
        "Whether a table holds a document in each row, or one in all.",
        str,
        ("row", "file"),
        choice_labels={"row": "row of a table", "file": "whole file"},
    )
    encoding: str | None = setting(
        None,
        CORPUS,
        "Encoding",
        "How the files store their letters. Set it only if accents come out wrong: older Windows "
        "files use cp1252.",
        str,
    )
    language: str = setting(
        "en",
        CORPUS,
        "Language",
        "The language of the texts. Its code will do: en for English, de for German.",
        str,
    )
    slice_by: str = setting(
        "decade",
        CORPUS,
        "Slice by",
        "Which documents are analysed together: decade, year, 20y for twenty years, periods such "
        "as 1810-1860,1861-1900, column:NAME for a field, decade+column:NAME for both, or all.",
        str,
    )
    slices: tuple[str, ...] = setting(
        (), CORPUS, "Slices", "Only these slices, such as 1850s,1900s.", tuple
    )
    filters: tuple[str, ...] = setting(
        (),
        CORPUS,
        "Filters",
        "Keep only some documents, by a field: genre=fiction, genre=fiction,drama for either, or "
        "genre!=news for all but news.",
        tuple,
        flag="filter",
    )
    keep_duplicates: bool = setting(
        False,
        CORPUS,
        "Keep duplicates",
        "Count a text again each time that it is copied or reprinted, or given page by page too.",
        bool,
    )

    tagger: str = setting(
        "auto",
        WORDS,
        "Tagger",
        "The program that finds the names and adjectives. By default, the corpus's own word "
        "classes are used, or else Stanza if its model is here, or else the built-in tagger.",
        str,
        ("auto", *TAGGERS),
        choice_labels={
            "auto": "the best that is here",
            "stanza": "Stanza (accurate, slow)",
            "builtin": "built-in (quick)",
            "spacy": "spaCy (if you installed it)",
            "corpus": "the corpus's own word classes",
        },
    )
    tagger_model: str | None = setting(
        None,
        WORDS,
        "Tagger's model",
        "The folder of a model for Stanza or spaCy. In its place, the word nocharlm stands for "
        "Stanza's quicker model, which is a little less accurate.",
        str,
        is_path=True,
    )
    tagging: str | None = setting(
        None,
        WORDS,
        "Sentences to tag",
        "The tagger can read a sample of sentences that covers every word, which is quicker, or all.",
        str,
        ("sample", "all"),
        choice_labels={"sample": "a sample"},
    )
    min_count: int = setting(
        5,
        WORDS,
        "Minimum count",
        "The models ignore words that occur less often in a slice. A change retrains them.",
        int,
        low=1,
    )
    cluster_min_count: int = setting(
        1,
        WORDS,
        "Count to be clustered",
        "Words that occur less often in a slice are not clustered.",
        int,
        low=1,
    )
    min_documents: int = setting(
        1,
        WORDS,
        "Documents to be clustered",
        "Words in fewer documents of a slice are not clustered.",
        int,
        low=1,
    )
    join_names: bool = setting(
        True,
        WORDS,
        "Join names",
        "Count a name such as New York as one word. The settings of the two published studies turn "
        "this off. A change retrains the models.",
        bool,
    )

    skip_titles: bool = setting(
        False, WORDS, "Leave out titles", "Mr, Lady, President and the like.", bool
    )
    skip_institutions: bool = setting(
        False, WORDS, "Leave out institutions", "Government, Council, Charter and the like.", bool
    )
    skip_dates: bool = setting(False, WORDS, "Leave out days and months", "Tuesday, March.", bool)
    skip_numerals: bool = setting(False, WORDS, "Leave out Roman numerals", "II, XIV.", bool)
    preset: str = setting(
        "recommended",
        TRAINING,
        "Training settings",
        "The recommended ones fit the training to each slice's size. The thorough ones add repeats "
        "and the shuffled control, on the fast engine. The other two copy published studies, and "
        "suit only millions of words a slice. Bihani and Rayz (2020) is the paper that compared "
        "these five models: its learning rate is used, with an assumed five epochs. Mohan (2020) "
        "studied what groups of people are associated with, and kept even the rarest words.",
        str,
        tuple(PRESETS),
        choice_labels={"paper": "as in Bihani and Rayz (2020)", "mohan": "as in Mohan (2020)"},
    )
    models: tuple[str, ...] = setting(
        PAPER_MODELS,
        TRAINING,
        "Models",
        "The models to train, or none. Each learns in its own way which words are used alike.",
        tuple,
        tuple(MODELS),
    )
    engine: str = setting(
        "gensim",
        TRAINING,
        "Engine",
        "The program that trains the word2vec and fastText models. The fast one trains the same "
        "models in less time, and gensim is the one that most studies cite.",
        str,
        ("gensim", "fast"),
        choice_labels={"gensim": "gensim (the standard)", "fast": "fast (ClusterLab's own)"},
    )
    epochs: int | None = setting(
        None,
        TRAINING,
        "Epochs",
        "How many times every model reads each slice.",
        int,
        low=1,
        high=10_000,
    )
    learning_rate: float | None = setting(
        None,
        TRAINING,
        "Learning rate",
        "How far every model moves at each step of learning.",
        float,
        low=1e-6,
        high=100,
    )
    dim: int = setting(
        100,
        TRAINING,
        "Dimensions",
        "How many numbers are in a vector, the list by which a model describes a word.",
        int,
        low=2,
        high=2_000,
    )
    window: int = setting(
        5, TRAINING, "Window", "Words on each side that count as context.", int, low=1, high=100
    )
    buckets: int | None = setting(
        None,
        TRAINING,
        "fastText buckets",
        "How many parts of words fastText can tell apart; 0 fits that to the slice.",
        int,
        high=10_000_000,
    )
    seed: int = setting(0, TRAINING, "Seed", SEED_HELP, int, high=2_000_000_000)
    vectors: tuple[str, ...] = setting(
        (),
        TRAINING,
        "Attached vectors",
        "A file of word vectors made elsewhere, as an extra model. Write NAME=FILE to name it, and "
        "FILE@SLICE to use it for one slice only.",
        tuple,
        flag="vectors",
    )

    k: int = setting(
        8,
        CLUSTERING,
        "Clusters (k)",
        "Ward's method joins the most alike names and adjectives of a slice, step by step, until "
        "this many clusters are left. A change retrains nothing.",
        int,
        low=2,
    )
    themes: int | None = setting(
        None,
        CLUSTERING,
        "Themes",
        "How many themes in all, taught ones included. By default it follows the corpus's size.",
        int,
        low=2,
        high=100,
    )
    theme_examples: str | None = setting(
        None,
        CLUSTERING,
        "Examples of themes",
        "A field of the documents. Each that has a value there is an example of the theme of that "
        "name.",
        str,
    )
    centre: bool = setting(
        False,
        CLUSTERING,
        "Mixed clusters",
        "Take away what all names share, and what all adjectives share, so that word class does "
        "not decide the clusters.",
        bool,
    )
    equal_tokens: bool = setting(
        False,
        CLUSTERING,
        "Equal text",
        "Cut every slice down to as many words as the smallest has.",
        bool,
    )
    equal_words: bool = setting(
        False,
        CLUSTERING,
        "Equal numbers of clustered words",
        "Cluster as many words in every slice, the most frequent ones.",
        bool,
    )
    shared_vocabulary: bool = setting(
        False,
        CLUSTERING,
        "Shared vocabulary",
        "Cluster only words that qualify in every slice.",
        bool,
    )

    repeats: int = setting(
        1,
        CHECKS,
        "Repeats",
        "Train each model this many times from different random starts, to see how much is chance.",
        int,
        low=1,
        high=1_000,
    )
    resample: bool = setting(
        False,
        CHECKS,
        "Resample documents",
        "Each further repeat also draws the documents at random, some twice and some not at all, "
        "to see how much depends on a few of them.",
        bool,
    )
    control: bool = setting(
        False,
        CHECKS,
        "Shuffled control",
        "Run again with documents shuffled between slices, and test which words changed.",
        bool,
    )
    lexicon: str | None = setting(
        None,
        CHECKS,
        "Lexicon",
        "A file of words and their categories, to look for in the clusters. In its place, the word "
        "plutchik stands for a built-in list of Plutchik's eight emotions.",
        str,
        is_path=True,
    )

    epoch_schedule: Mapping[str, Sequence[Sequence[int]]] | None = field(
        default=None, hash=False, repr=False
    )
    """For each model, pairs of words and epochs. Set from the preset when a run starts."""
    learning_rates: Mapping[str, float] | None = field(default=None, hash=False, repr=False)
    """For each model. Set from the preset when a run starts."""

    narrow_below: float | None = field(default=None, repr=False)
    """As in `Preset`. Set with the schedule, so that an earlier project keeps its own."""

    def __new__(cls, **given: object) -> Self:
        """Note which settings were given, since a preset fills in only the others."""
        made = super().__new__(cls)
        object.__setattr__(made, "_given", set(given))
        return made

    def __post_init__(self) -> None:
        given = self.__dict__.pop("_given", None)
        for name, value in _implied(self.preset).items():
            if given is not None and name not in given:
                object.__setattr__(self, name, value)
        if self.models in ("none", ("none",), ["none"]):
            object.__setattr__(self, "models", ())
        super().__post_init__()
        object.__setattr__(self, "models", tuple(m for m in MODELS if m in self.models))
        object.__setattr__(self, "language", self.language.lower())
        Slicing.parse(self.slice_by)
        for text in self.filters:
            Filter.parse(text)
        if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)?", self.language):
            raise ClusterLabError(
                Setting("language"), f" takes a code such as en or de, not “{self.language}”."
            )
        if self.name_fields:
            NamePattern.parse(self.name_fields)
        if self.resample and self.repeats < 2:
            raise ClusterLabError(
                "Resampling applies to further repeats. Set ", Setting("repeats"), " to 2 or more."
            )
        self._check_encoding()
        self._check_attachments()
        self._check_schedule()

    def _check_schedule(self) -> None:
        """Raise if the epoch schedule or the learning rates are malformed."""
        try:
            msgspec.convert(self.epoch_schedule or {}, _Schedule)
            msgspec.convert(self.learning_rates or {}, dict[str, Annotated[float, Meta(gt=0)]])
        except msgspec.ValidationError as error:
            raise ClusterLabError(
                "epoch_schedule takes pairs of words and epochs for each model, and learning_rates "
                f"a number for each ({error}). Remove them to use the preset's."
            ) from None

    def _check_encoding(self) -> None:
        """Raise if the chosen encoding is not one that files can have."""
        try:
            if self.encoding:
                if codecs.lookup(self.encoding).name in _NOT_FOR_FILES:
                    raise LookupError
                codecs.getincrementaldecoder(self.encoding)
                b"    ".decode(self.encoding, "ignore")
        except (LookupError, ValueError):
            raise ClusterLabError(
                f"“{self.encoding}” is not an encoding of files. Try utf-8, cp1252, latin-1 or mac_roman."
            ) from None

    def _check_attachments(self) -> None:
        """Raise if attached vectors have a model's name, or share a name within a slice."""
        attached = self.attachments()
        for place, one in enumerate(attached):
            clashes = any(
                other.name == one.name
                and (other.slice == one.slice or not other.slice or not one.slice)
                for other in attached[:place]
            )
            if clashes or one.name in (*MODELS, "model"):
                raise ClusterLabError(
                    f"The name “{one.name}” is taken. Name the vectors in {one.path}: NAME=FILE."
                )

    def fields_used(self) -> list[str]:
        """The fields by which the corpus is filtered or sliced."""
        filtered = [Filter.parse(text).column for text in self.filters]
        return list(filter(None, [*filtered, Slicing.parse(self.slice_by).column]))

    def attachments(self) -> list[Attachment]:
        """The name, path and slice of each attached file of vectors."""
        return [Attachment.parse(text) for text in self.vectors]

    def resolved(self, language: str = "en") -> Self:
        """A copy of the settings with absolute paths, and with all that the preset decides filled in."""
        preset = PRESETS[self.preset]
        paths = {
            name: os.path.abspath(os.path.expanduser(value))
            for name, option in OPTIONS.items()
            if option.is_path and (value := getattr(self, name))
            if self.tagger != "spacy" or name != "tagger_model" or os.path.exists(value)
            if (name, value) not in (("lexicon", PLUTCHIK), ("tagger_model", "nocharlm"))
        }
        attached = [
            one._replace(path=os.path.abspath(os.path.expanduser(one.path)))
            for one in self.attachments()
        ]
        return self.changed(
            tagging=self.tagging or preset.tagging,
            buckets=preset.buckets if self.buckets is None else self.buckets,
            epoch_schedule={**preset.epoch_schedule, **(self.epoch_schedule or {})},
            learning_rates={**preset.learning_rates, **(self.learning_rates or {})},
            narrow_below=self.narrow_below if self.epoch_schedule else preset.narrow_below,
            vectors=tuple(map(str, attached)),
            **paths,
        )

    def changed(self, **changes: object) -> Self:
        """A copy with some settings changed. A new preset brings its own values."""
        if changes.get("preset", self.preset) != self.preset:
            plain = {name: getattr(Settings, name) for name in _implied(self.preset)}
            changes = {
                **dict.fromkeys(FROM_PRESET),
                **plain,
                **_implied(changes["preset"]),
                **changes,
            }
        return super().changed(**changes)

    def reading(self) -> "Settings":
        """A copy with only the settings that decide which documents are read, and their slices."""
        resolved = self.resolved()
        return Settings(**{name: getattr(resolved, name) for name in READING})

    def with_reading(self, other: "Settings") -> Self:
        """A copy that reads the corpus as the other settings do."""
        return self.changed(**{name: getattr(other, name) for name in READING})


OPTIONS = Settings.options()
READING = tuple(name for name, option in OPTIONS.items() if option.group == CORPUS)
FROM_PRESET = ("tagging", "buckets", "epoch_schedule", "learning_rates", "narrow_below")
