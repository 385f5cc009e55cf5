"""Group associations in `project.json`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, NotRequired, Self, TypedDict

from msgspec import Struct, structs

from clusterlab.analyses.associations.settings import AssociationSettings
from clusterlab.jobs.store import Entry
from clusterlab.project.record import Inputs, Location, Outcome, Record

if TYPE_CHECKING:
    from clusterlab.embeddings.vectors import Vectors

VERSION = 4
"""Of the job that answers a request."""

Pair = tuple[str, str]
"""The names of two groups."""


class WordList(NamedTuple):
    """Words under a name."""

    name: str
    words: Sequence[str]

    def respelled(self, spellings: Mapping[str, str]) -> "WordList":
        """The list with the user's spellings applied. Words that become one count once."""
        return self._replace(words=list(dict.fromkeys(spellings.get(w, w) for w in self.words)))

    def found_in(self, vectors: "Vectors") -> list[str]:
        """The list's words that have a vector of their own, in a fixed order."""
        return sorted(word for word in self.words if word in vectors.rows)

    def missing_from(self, vectors: "Vectors") -> list[str]:
        """The list's words that have no vector."""
        return [word for word in self.words if word not in vectors.rows]


class ModelRun(TypedDict, Generic[Location]):
    """One model's vectors under one seed."""

    model: str
    vectors: Location


class Scope(TypedDict, Generic[Location]):
    """A slice, a book or a vector file in which groups are measured."""

    slice: str
    texts: list[list[Location]]
    """Each a text and its selection."""
    runs: list[ModelRun[Location]]
    foreign: NotRequired[bool]
    """Whether the vectors were trained elsewhere."""


class MeasuredScope(Scope[Entry]):
    """A scope, with the store entry that holds its rows."""

    entry: Entry


class Request(Struct, kw_only=True):
    """A question about two groups. It holds its words, its lexicon and its pretrained vectors,
    so that it can be answered again for new vectors without the user's files.
    """

    groups: list[WordList]
    followed: list[WordList]
    weat: list[WordList]
    settings: AssociationSettings
    documents: list[str]
    lexicon: Entry
    time: float
    files: dict[str, str] = {}
    """The hash of each file that its settings name."""
    pretrained: dict[str, Entry] = {}
    texts: list[Entry] = []
    """The texts whose words were taken from the pretrained vectors."""
    parts: list[MeasuredScope] = []
    error: str = ""
    entries: list[Entry] = []
    version: int = 0
    """The `VERSION` that made its parts."""
    caveat: str = ""
    """Why its stored tests cannot be trusted, if they cannot."""

    @property
    def pair(self) -> Pair:
        """The names of the request's two groups."""
        return self.groups[0].name, self.groups[1].name


class Associations(Outcome, kw_only=True):
    """Each pair of groups that was asked about, the latest last."""

    NAME = "associations"
    requests: list[Request]

    @property
    def answered(self) -> list[Request]:
        """The requests that have results."""
        return [request for request in self.requests if request.parts]

    def made_from(self, record: Record) -> Inputs:
        """The settings of the latest request, and the files of all."""
        latest = (self.answered or self.requests)[-1]
        files: dict[str, str] = {}
        for request in self.requests:
            files = request.files | files
        return Inputs(latest.settings, latest.time, files=files)

    def row_entries(self, only: str | None = None) -> list[Entry]:
        """The store entries with table rows: one for each request and scope, or the slice
        `only`."""
        return [
            part["entry"]
            for one in self.requests
            for part in one.parts
            if only in (None, part["slice"])
        ]

    def failed(self) -> list[tuple[str, str]]:
        """A title and a message for each request that the present vectors cannot answer."""
        return [("Associations", f"Failed. {one.error}") for one in self.requests if one.error]

    def outdated(self) -> Self:
        """A copy that keeps the requests and drops their results, for when the vectors change."""
        return structs.replace(
            self, requests=[structs.replace(one, parts=[]) for one in self.requests]
        )
