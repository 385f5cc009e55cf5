"""Reads a project's results from its store. Nothing is trained, measured again or changed."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, NotRequired, TypedDict, TypeVar, cast

from clusterlab.corpus.groups import (
    Described,
    Grouping,
    GroupSources,
    decade_name,
    with_groupings,
    year_name,
)
from clusterlab.corpus.slicing import Slicing
from clusterlab.embeddings.models import label
from clusterlab.embeddings.vectors import Vectors
from clusterlab.errors import ClusterLabError, listed
from clusterlab.jobs.store import Entry
from clusterlab.project import migrations
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.record import Outcome, Record, Run, State, Study
from clusterlab.rows import Row
from clusterlab.text.arrays import Array, load_array, load_json
from clusterlab.text.as_written import AsWritten
from clusterlab.text.selection import Selection
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText

# An entry's path names its contents for good, so what was loaded from it never goes stale.
_text = lru_cache(maxsize=32)(TrainingText.load)
_vectors = lru_cache(maxsize=16)(Vectors.load)
_rows = lru_cache(maxsize=2)(load_json)
_MOST_KEPT = 5_000

AnOutcome = TypeVar("AnOutcome", bound=Outcome)


class DocumentRecord(TypedDict):
    """A document in use."""

    document: str
    source: str
    year: int | None
    last_year: NotRequired[int]
    """Only if it may be from any year between the two, as a document of the *1850s* may."""
    date: NotRequired[str]
    """The date as the document itself writes it, unless that is only the year."""
    date_source: str
    slice: str
    tokens: int
    fields: dict[str, str]


def years_of(document: DocumentRecord) -> str:
    """A document's year, or the range that it is from. Empty if it has no date."""
    return year_name(document["year"], document.get("last_year"))


def decade_of(document: DocumentRecord) -> str:
    """A document's decade, such as `1950s`. Empty if it has no date, or its range crosses decades."""
    return decade_name(document["year"], document.get("last_year"))


def group_sources(
    documents: Iterable[DocumentRecord], unused: Iterable[DocumentRecord] = ()
) -> GroupSources:
    """The fields of these stored documents from which groups can be made."""
    return GroupSources(list(map(_described, documents)), list(map(_described, unused)))


def _described(one: DocumentRecord) -> Described:
    return Described(one["document"], one["year"], one.get("last_year"), one["fields"])


class StoredCatalogue(TypedDict):
    """The documents that an analysis used, and the problems that it met."""

    documents: list[DocumentRecord]
    problems: list[list[str | int]]
    """As `Problem.stored` gives them."""
    left_out: NotRequired[dict[str, int]]
    """How many documents were read but not used, by a reason that can follow their number."""
    filtered: NotRequired[list[DocumentRecord]]
    """The documents that a filter or the want of a slice left out, which groups may yet take in."""


class Results:
    """One run of a project: that of the given record, or else of `project.json` as it is now.

    Its documents have the user's groups as fields: those that are saved, and `unsaved_groups`.
    """

    def __init__(
        self,
        folder: ProjectFolder,
        record: Record | None = None,
        unsaved_groups: Mapping[str, Grouping] | None = None,
    ) -> None:
        self.folder, self.unsaved_groups = folder, unsaved_groups or {}
        self.record = record = record or folder.read()
        if not (record.results or record.analyses):
            raise ClusterLabError(f"The project {folder.path} has no results yet. Run it first.")
        self.study = record.results or Study(complete=True, slices=[])
        self.settings, self.choices = record.settings, record.choices
        self.slices = {one.name: one for one in self.study.slices if not one.control}
        self.finished = [name for name, one in self.slices.items() if one.state is State.OK]
        self.models = list(
            dict.fromkeys([*self.settings.models, *(a.name for a in self.settings.attachments())])
        )
        self.trained = self.finished if self.models else []
        self.cite: str | None = None
        """A citation pattern to use in place of the saved one."""
        self._rows: dict[tuple[Entry, str], list[Row]] = {}
        self._outcomes: dict[type[Outcome], Outcome | None] = {}

    @classmethod
    def latest(cls, folder: ProjectFolder) -> "Results":
        """The latest run of a project, finished or not."""
        return cls(folder, folder.latest())

    def find(self, kind: type[AnOutcome]) -> AnOutcome | None:
        """The outcome of the analysis of this type, or None if it has not been run."""
        if kind not in self._outcomes:
            self._outcomes[kind] = kind.within(self.record)
        return cast(AnOutcome | None, self._outcomes[kind])

    def outcome(self, kind: type[AnOutcome]) -> AnOutcome:
        """The outcome of the analysis of this type. Raises if it has not been run."""
        if found := self.find(kind):
            return found
        raise ClusterLabError(f"The project has no {kind.NAME} yet. Run that analysis first.")

    @cached_property
    def groups(self) -> dict[str, Grouping]:
        """The user's fields of groups as they are now, which may not be as they were in the run."""
        return with_groupings(self.folder.corrections().groups, self.unsaved_groups)

    def unusable_groups(self) -> list[str]:
        """A sentence for each field of groups that does not fit the study's documents."""
        documents = self.stored_catalogue(self.study)["documents"] if self.groups else []
        return group_sources(documents).columns(self.groups)[1] if documents else []

    def catalogue(self, outcome: Outcome) -> StoredCatalogue:
        """The documents and problems of an analysis, with the user's groups among the fields."""
        stored = self.stored_catalogue(outcome)
        if self.groups:
            for name, values in group_sources(stored["documents"]).columns(self.groups)[0].items():
                for document, value in zip(stored["documents"], values, strict=True):
                    document["fields"][name] = value
        return stored

    def stored_catalogue(self, outcome: Outcome) -> StoredCatalogue:
        """The documents and problems of an analysis. They are empty if it read no corpus itself."""
        if not outcome.catalogue:
            return {"documents": [], "problems": []}
        return cast(
            StoredCatalogue, load_json(self.folder.store.path(outcome.catalogue), "catalogue")
        )

    @cached_property
    def documents(self) -> list[DocumentRecord]:
        """The documents that the study used, slice by slice."""
        return self.catalogue(self.study)["documents"]

    @cached_property
    def written(self) -> AsWritten:
        """How the corpus writes each word."""
        running = self.study.running
        return AsWritten(load_json(self.folder.store.path(running), "written") if running else {})

    def running_text_folder(self) -> Path:
        """The folder from which `RunningText.load` reads the whole text, for searching."""
        return migrations.running_text_folder(self.folder.store, self.study, self.settings.language)

    @cached_property
    def slicing(self) -> Slicing:
        """The rule by which the corpus was cut into slices."""
        return Slicing.parse(self.settings.slice_by)

    def stored_rows(self, entry: Entry, table: str) -> list[Row]:
        """Load the rows of a table from a store entry that has it. Small tables are kept in memory."""
        rows = self._rows.get((entry, table))
        if rows is None:
            rows = _rows(self.folder.store.path(entry), table)
            if len(rows) < _MOST_KEPT:
                self._rows[entry, table] = rows
        return rows

    def has_rows(self, entry: Entry, table: str) -> bool:
        """Whether an entry stores a table, even an empty one."""
        return (self.folder.store.path(entry) / f"{table}.json").exists()

    def rows_in(self, entries: Iterable[Entry], table: str) -> Iterator[list[Row]]:
        """The rows of a table in each of these entries that has it."""
        for entry in entries:
            if self.has_rows(entry, table):
                yield self.stored_rows(entry, table)

    def stored_text(self, entry: Entry) -> TrainingText:
        """Load the words that training saw from a store entry."""
        return _text(self.folder.store.path(entry))

    def stored_vectors(self, entry: Entry) -> Vectors:
        """Load the word vectors in a store entry."""
        return _vectors(self.folder.store.path(entry))

    def _entry(
        self, name: str, kind: Literal["tokens", "text", "tally", "selection", "rows"]
    ) -> Path:
        """The folder with one stage's result for a slice. Raises if the slice or the result is missing."""
        if name not in self.slices:
            raise ClusterLabError(
                f"There is no slice “{name}”. There are: {listed(self.slices, 40)}."
            )
        if kind not in self.slices[name].entries:
            raise ClusterLabError(f"{name} has no results ({self.slices[name].status}).")
        return self.folder.store.path(self.slices[name].entries[kind])

    @property
    def tagged(self) -> list[str]:
        """The names of the slices that have been tagged and have had their words selected."""
        return [name for name, one in self.slices.items() if "selection" in one.entries]

    def tokens(self, name: str) -> Tokens:
        """Load a slice's tokens, as the corpus writes them."""
        return Tokens.load(self._entry(name, "tokens"))

    def text(self, name: str) -> TrainingText:
        """Load a slice's words, as training saw them."""
        return _text(self._entry(name, "text"))

    def selection(self, name: str) -> tuple[Selection, Array]:
        """Load why each word of a slice is clustered or not, and its tag counts, shape (words, tags)."""
        tallies = load_array(self._entry(name, "tally"), "tally")
        return Selection.load(self._entry(name, "selection")), tallies

    def run(self, name: str, model: str, repeat: int = 0) -> Run[Entry]:
        """The record of one model's training in a slice. Raises if it is missing or failed."""
        self._entry(name, "rows")
        for run in self.slices[name].runs:
            if run["model"] == model and run["repeat"] == repeat:
                if "error" in run:
                    raise ClusterLabError(f"{label(model)} failed in {name}. {run['error']}")
                return run
        if model in self.models and repeat:
            raise ClusterLabError(f"{label(model)} has no repeat {repeat} in {name}.")
        present = dict.fromkeys(run["model"] for run in self.slices[name].runs)
        raise ClusterLabError(f"{name} has no model “{model}”. It has: {listed(present)}.")

    def vectors(self, name: str, model: str, repeat: int = 0) -> Vectors:
        """Load a model's word vectors for a slice."""
        return self.stored_vectors(self.run(name, model, repeat)["vectors"])
