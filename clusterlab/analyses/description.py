"""What an analysis is. The command line, the exports and the window know each by this alone."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Concatenate, Generic, NamedTuple, TypeVar

from clusterlab.calls import Call, P, Reply
from clusterlab.output.section import Section
from clusterlab.output.tables import Rows, Table
from clusterlab.project.options import BaseSettings
from clusterlab.project.record import Outcome, Record
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from clusterlab.jobs.store import Entry
    from clusterlab.pipeline.context import RunContext
    from clusterlab.pipeline.stages import Pipeline, SliceTask
    from clusterlab.project.results import Results

OwnSettings = TypeVar("OwnSettings", bound=BaseSettings)


class Stage(Enum):
    """The last stage of the pipeline whose output an analysis needs."""

    FILES = auto()
    """It reads the corpus's files itself."""
    WORDS = auto()
    """The tokens, tags and selected words of each slice, and the running text."""
    VECTORS = auto()


@dataclass(frozen=True)
class ForecastInputs:
    """What is known before a run, for a forecast of its time."""

    earlier: Record | None
    language: str
    documents: int
    words: int
    parsed: bool
    """Whether every document brings its own parses."""
    cores: int


class Answer(NamedTuple):
    """A table in pieces for standard output, and sentences for standard error."""

    parts: "Iterable[pd.DataFrame]"
    notes: Sequence[str] = ()
    if_empty: str = ""
    outdates: Sequence[str] = ()
    """The tables of `results/` to write again, if the command saved corrections."""


def add_selection(command: ArgumentParser, flag: str, dest: str, required: bool = False) -> None:
    """Add a flag that selects text."""
    command.add_argument(
        flag,
        dest=dest,
        nargs="+",
        action="extend",
        default=[],
        required=required,
        metavar="SELECTION",
        help="conditions that must all hold: a slice, years such as 1946-1991, FIELD=A,B, "
        "theme=NAME, or the name of a saved selection",
    )


def add_cite(command: ArgumentParser, lasting: str = "for this command only") -> None:
    """Add the flag that sets the citation pattern."""
    command.add_argument(
        "--cite",
        metavar="PATTERN",
        help=f"how quotations are cited, such as '{{speaker}}, {{title}} ({{date}})'; {lasting}",
    )


class Question(NamedTuple):
    """A command that answers from a project's results, and runs no job."""

    command: str
    help: str
    add_arguments: Callable[[ArgumentParser], None]
    """Adds those that follow `PROJECT`."""
    answer: "Callable[[Results, Namespace], Answer]"


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[OwnSettings]):
    """Describing one must load no heavy library, so its functions come from `deferred` modules."""

    name: str
    """If it has an outcome, that outcome's `NAME`."""
    needs: Stage
    settings: type[OwnSettings]
    own_settings: Sequence[str] = ()
    """The fields of the main job's settings that shape it alone, and change when it is run alone."""
    outcome: type[Outcome] | None = None
    """What it leaves in `project.json`, unless it stores nothing."""
    command: str = ""
    """The command that runs it. Without one it is part of every `run`, with that run's settings."""
    help: str = ""
    run: "Callable[[RunContext, OwnSettings], Outcome] | None" = None
    """What its command does."""
    refresh: "Callable[[RunContext, Results], Outcome] | None" = None
    """Brings it up to date when a `run` has made the stage that it needs."""
    per_slice: "Callable[[Pipeline], SliceTask] | None" = None
    """Gives the jobs that follow a slice's vectors, so that slices finish one by one."""
    tables: Sequence[Table] = ()
    sources: "Mapping[str, Callable[[Results, str | None], Iterable[Rows]]]" = field(
        default_factory=dict
    )
    """For each table that is made as it is read: its pieces, for all slices or at least for one.
    The rows of the others are those that its jobs stored under the table's name."""
    model_warnings: "Callable[[Results], dict[tuple[str, str], str]]" = lambda results: {}
    """The codes of its warnings for each slice and model that it has finished."""
    questions: Sequence[Question] = ()
    sections: "Callable[[Results], list[Section]]" = lambda results: []
    item_methods: "Callable[[Results, Sequence[Call[Any]]], list[Section]]" = lambda *_: []
    """The methods of what it stores nowhere, from the calls that made the user's report items."""
    printed: "Callable[[Results], tuple[str, list[str]]] | None" = None
    """What `run` prints of it, and the warnings. A command of its own prints its last section."""
    defaults: Callable[[Settings, Collection[str]], OwnSettings] | None = None
    """Its default settings, if they depend on how the corpus is read and which of that was asked for."""
    forecast: Callable[[ForecastInputs, OwnSettings], str] | None = None
    """A sentence on what a run would use, and its time. An obstacle is an error."""

    @property
    def reads_corpus(self) -> bool:
        """Whether it starts from the files, and not from what a `run` has made of them."""
        return self.needs is Stage.FILES

    def default(self, reading: Settings, named: Collection[str] = ()) -> OwnSettings:
        """Its settings where none are given."""
        return self.defaults(reading, named) if self.defaults else self.settings()

    def outcome_in(self, record: Record) -> Outcome | None:
        """What it has left in a record, if anything."""
        return self.outcome.within(record) if self.outcome else None

    def has_table(self, results: "Results", table: Table) -> bool:
        """Whether a project that has run this analysis has one of its tables."""
        if table.retired:
            return any(results.has_rows(entry, table.name) for entry in self._entries(results))
        return not table.unmet_need(results.settings)

    def parts(
        self, results: "Results", table: Table, only: str | None = None
    ) -> "Iterator[pd.DataFrame]":
        """One of its tables in pieces, for all slices or at least for the slice `only`."""
        if source := self.sources.get(table.name):
            return table.frames(source(results, only))
        return table.frames(results.rows_in(self._entries(results, only), table.name))

    def _entries(self, results: "Results", only: str | None = None) -> "list[Entry]":
        return results.outcome(self.outcome).row_entries(only) if self.outcome else []


AnyAnalysis = Analysis[Any]


class Query(Call[Reply]):
    """A question of the window about a project's results."""


def query(
    function: "Callable[Concatenate[Results, P], Reply]", /, *args: P.args, **kwargs: P.kwargs
) -> Query[Reply]:
    """A function of the results, with its other arguments."""
    return Query(function, args, kwargs)
