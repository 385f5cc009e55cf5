"""`project.json` as typed records. What is handed to jobs is a TypedDict, and the rest a Struct."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import ClassVar, Generic, Required, Self, TypedDict, TypeVar

import msgspec
from msgspec import Struct, structs

from clusterlab.corpus import columns
from clusterlab.corpus.groups import Grouping
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.store import Entry
from clusterlab.progress import CellState
from clusterlab.project.choices import Choices, Corrections
from clusterlab.project.options import BaseSettings
from clusterlab.project.settings import Settings
from clusterlab.project.versions import library_versions
from clusterlab.rows import Row

FORMAT = 2
NOT_MODIFIED_AFTER = "not modified after "
"""Followed by a Unix time, this takes the place of a file's hash where that is not known."""
_OF_DOCUMENTS, _OF_WORDS = ("dates", "excluded_documents"), ("words", "spellings")

Decoded = TypeVar("Decoded")
Location = TypeVar("Location", Entry, Path)
"""How a stored result is held: as its entry, or inside a job as its folder."""


class State(StrEnum):
    """How far a slice has come."""

    PENDING = "not finished"
    OK = "ok"
    SKIPPED = "skipped"
    FAILED = "failed"


ENDED: dict[State, CellState] = {State.SKIPPED: "skipped", State.FAILED: "failed"}
"""The states in which a slice gets no results, as progress events call them."""


class Status:
    """A state, with its reason if it has one. The file and `slices.csv` hold it as one text."""

    def __init__(self, state: State, reason: str = "") -> None:
        self.state, self.reason = state, reason

    def __str__(self) -> str:
        return f"{self.state}: {self.reason}" if self.reason else str(self.state)


class SliceCounts(TypedDict, total=False):
    """A slice's row of `slices.csv`, as far as that is known."""

    documents: int
    tokens: int
    largest_document_share: float
    vocabulary: int
    proper_nouns: int
    adjectives: int


class SliceEntries(TypedDict, total=False):
    """What each stage that a slice has passed made of it."""

    tokens: Entry
    text: Entry
    tally: Entry
    selection: Entry
    clustered: Entry
    rows: Entry


class Run(TypedDict, Generic[Location], total=False):
    """One model and seed in one slice. Attached vectors lack the fields of training."""

    model: Required[str]
    engine: Required[str]
    repeat: Required[int]
    vectors: Required[Location]
    tree: Location
    cuts: Location
    error: str
    epochs: int
    rate: float
    seed: int
    dim: int
    window: int
    min_count: int
    buckets: int


class Slice(Struct, kw_only=True):
    """A slice of the main job, or its shuffled control."""

    name: str
    control: bool = False
    status: Status = Status(State.PENDING)
    facts: SliceCounts = msgspec.field(default_factory=SliceCounts)
    entries: SliceEntries = msgspec.field(default_factory=SliceEntries)
    runs: list[Run[Entry]] = []

    @property
    def state(self) -> State:
        """How far the slice has come, without the reason."""
        return self.status.state


@dataclass(frozen=True)
class Inputs:
    """What an analysis's results were made from."""

    settings: BaseSettings
    time: float | None = None
    corpus: str = ""
    reading: Settings | None = None
    corrections: Mapping[str, object] = field(default_factory=dict)
    """The fields of `Corrections` that shape the results, as they were."""
    corpus_hashes: Mapping[str, str] | None = None
    """The hash of each file of the corpus."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The hash of each other file that it read, by its path."""
    groups: Mapping[str, Grouping] = field(default_factory=dict)
    """The fields of groups by which it filtered, sliced or labelled the documents."""

    def corrections_differ(self, now: Corrections) -> bool:
        """Whether any correction that shapes the results has changed since."""
        return any(getattr(now, name) != then for name, then in self.corrections.items())

    def groups_differ(self, now: Mapping[str, Grouping]) -> bool:
        """Whether any groups that shape the results have changed since."""
        return any(now.get(name) != then for name, then in self.groups.items())


def groups_used(choices: Choices, *settings: BaseSettings) -> dict[str, Grouping]:
    """The fields of groups that these settings name."""
    names = (columns.find(choices.groups, name) for one in settings for name in one.fields_used())
    return {name: choices.groups[name] for name in names if name}


class Outcome(Struct, kw_only=True):
    """What an analysis leaves in `project.json`. Each has its own subclass."""

    NAME: ClassVar[str]

    entries: list[Entry] = []
    """All that it uses in the store."""
    catalogue: Entry | None = None
    failures: list[tuple[str, str]] = []
    remarks: list[tuple[str, str]] = []
    """What it could not give, and why, though nothing failed."""
    versions: dict[str, str] = {}
    files: dict[str, str] = {}
    kept_tables: dict[str, dict[str, str]] | None = None
    """Only if an earlier release made the results, with code that is gone. Its tables are then
    these files in `results/` and no others, each with the pandas types of its columns."""

    @classmethod
    def within(cls, record: "Record") -> Self | None:
        """This analysis's outcome in a project's record, or None if it has not been run."""
        return decoded(record.analyses[cls.NAME], cls) if cls.NAME in record.analyses else None

    def put_into(self, record: "Record") -> "Record":
        """The record with this outcome in place of the analysis's earlier one."""
        own = encoded(structs.replace(self, versions=library_versions()))
        return structs.replace(record, analyses=record.analyses | {self.NAME: own})

    def made_from(self, record: "Record") -> Inputs:
        """The settings, corrections and files from which the analysis's results were made."""
        raise NotImplementedError

    def row_entries(self, only: str | None = None) -> list[Entry]:
        """The store entries with the analysis's table rows: all, or at least those of the slice `only`."""
        raise NotImplementedError

    def has_results(self) -> bool:
        """Whether the analysis has any results to show."""
        return bool(self.row_entries())

    def failed(self) -> list[tuple[str, str]]:
        """The name and the reason of each part of the analysis that failed."""
        return self.failures

    def outdated(self) -> Self:
        """This outcome without the results that become invalid when the pipeline is run again."""
        raise NotImplementedError


class Study(Outcome, kw_only=True):
    """What a `run` made of each slice, from its tokens to its clusters. Other outcomes build on it."""

    NAME = "clusters"

    complete: bool
    slices: list[Slice]
    overall: list[Entry] = []
    tagger_version: str = ""
    running: Entry | None = None
    """The whole text, for searching."""

    @classmethod
    def within(cls, record: "Record") -> "Study | None":
        """The study in a project's record, or None if there has been no run."""
        return record.results

    def put_into(self, record: "Record") -> "Record":
        """A copy of `record` with this study and the present versions of the libraries."""
        return structs.replace(record, results=self, versions=library_versions())

    def made_from(self, record: "Record") -> Inputs:
        """The corpus, settings, corrections and files from which the study was made."""
        corrections = {name: getattr(record.choices, name) for name in (*_OF_DOCUMENTS, *_OF_WORDS)}
        return Inputs(
            record.settings,
            None,
            record.corpus,
            record.settings,
            corrections,
            record.inputs,
            self.files,
            groups_used(record.choices, record.settings),
        )

    def row_entries(self, only: str | None = None, control: bool = False) -> list[Entry]:
        """The store entries with table rows: of each finished slice, and then those across slices.

        `only` keeps just that slice's, and `control` gives those of the shuffled control instead.
        """
        slices = [one for one in self.slices if one.state is State.OK and one.control == control]
        own = [one.entries["rows"] for one in slices if only in (None, one.name)]
        return own if only or control else own + self.overall

    def has_results(self) -> bool:
        """Always True, since a study's words can be shown before any slice is finished."""
        return True


class Record(Struct, kw_only=True):
    """The contents of `project.json`."""

    clusterlab_format: int = FORMAT
    corpus: str = ""
    settings: Settings
    choices: Choices = Choices()
    inputs: dict[str, str] = {}
    versions: dict[str, str] = {}
    results: Study | None = None
    analyses: dict[str, Row] = {}
    """The other outcomes by name. Each is decoded by its own type, with `Outcome.within`."""

    def entries(self) -> set[Entry]:
        """All store entries that the results of any analysis use."""
        outcomes = [self.results, *(decoded(one, Outcome) for one in self.analyses.values())]
        return {entry for one in outcomes if one for entry in one.entries}

    def kept_tables(self) -> dict[str, dict[str, str]]:
        """The `kept_tables` of all analyses: those whose only copy is in `results/`."""
        outcomes = (decoded(one, Outcome) for one in self.analyses.values())
        return {name: own for one in outcomes for name, own in (one.kept_tables or {}).items()}


def _from_text(kind: type, text: object) -> object:
    """Decode an `Entry` or a `Status` from its text, as msgspec's hook."""
    if not isinstance(text, str):
        raise TypeError("Expected `str`")
    state, _, reason = text.partition(": ")
    return Entry(text) if kind is Entry else Status(State(state), reason)


def decoded(stored: object, kind: type[Decoded], file: Path | str = "project.json") -> Decoded:
    """Convert JSON values from a project's `file` to the type `kind`. Raises if they do not fit."""
    try:
        return msgspec.convert(stored, kind, dec_hook=_from_text)
    except msgspec.ValidationError as error:
        raise ClusterLabError(
            f"{file} is damaged ({error}). It is left as it is. Mend it, or restore it from a copy."
        ) from error


def encoded(value: object) -> dict[str, object]:
    """Convert a record to the dicts, lists and strings that JSON can hold."""
    made: dict[str, object] = msgspec.to_builtins(value, enc_hook=str)
    return made


class CorpusOutcome(Outcome, kw_only=True):
    """The outcome of an analysis that reads the corpus itself."""

    settings: BaseSettings
    corpus: str
    reading: Settings
    choices: Choices
    inputs: dict[str, str]
    time: float

    def made_from(self, record: Record) -> Inputs:
        """The corpus, settings, corrections and files from which the analysis's results were made."""
        corrections = {name: getattr(self.choices, name) for name in _OF_DOCUMENTS}
        return Inputs(
            self.settings,
            self.time,
            self.corpus,
            self.reading,
            corrections,
            self.inputs,
            self.files,
            groups_used(self.choices, self.reading, self.settings),
        )
