"""What an analysis is. The command line, the exports and the window know each by this alone."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Concatenate, Generic, TypeVar

from clusterlab.calls import Call, P, Reply
from clusterlab.output.section import Section
from clusterlab.output.tables import Table
from clusterlab.progress import Listener
from clusterlab.project.options import Described
from clusterlab.project.record import Outcome, Record
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from clusterlab.jobs.scheduler import Scheduler
    from clusterlab.pipeline.catalogue import Origin
    from clusterlab.project.choices import Annotations
    from clusterlab.project.folder import ProjectFolder
    from clusterlab.project.results import Results

Own = TypeVar("Own", bound=Described)


@dataclass(frozen=True)
class Work:
    """What a run of an analysis has to work with."""

    folder: "ProjectFolder"
    origin: "Origin"
    scheduler: "Scheduler"
    tell: Listener
    cores: int
    publish: Callable[[Record], None]
    """Lets the user open the main job's results before it has ended."""


@dataclass(frozen=True)
class Prospect:
    """What is known before a run, for a forecast of its time."""

    earlier: Record | None
    language: str
    documents: int
    words: int
    parsed: bool
    """Whether every document brings its own parses."""
    cores: int


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[Own]):
    """Describing one must load no heavy library, so its functions come from `deferred` modules."""

    command: str
    help: str
    settings: type[Own]
    outcome: type[Outcome]
    tables: Sequence[Table]
    run: Callable[[Work, Own], Outcome]
    sections: "Callable[[Results], list[Section]]"
    printed: "Callable[[Results], tuple[str, list[str]]] | None" = None
    """What its command prints, and the warnings. Without it, the text of its last section."""
    rests_on: "AnyAnalysis | None" = None
    """The analysis whose results it starts from. Without one, it reads the corpus."""
    renew: "Callable[[Work, Results], Outcome] | None" = None
    """Brings it up to date after the analysis that it rests on has run again."""
    alongside: bool = False
    """Whether it is part of every run of the main job, with that job's settings and no command. It
    is renewed as soon as the words are chosen."""
    corrections: tuple[str, ...] = ()
    """The fields of `Annotations` that shape its results."""
    defaults: Callable[[Settings, Collection[str]], Own] | None = None
    """Its default settings, if they depend on how the corpus is read and which of that was asked for."""
    forecast: Callable[[Prospect, Own], str] | None = None
    """A sentence on what a run would use, and its time. An obstacle is an error."""

    @property
    def name(self) -> str:
        """Its key in `project.json`."""
        return self.outcome.NAME

    def default(self, reading: Settings, named: Collection[str] = ()) -> Own:
        """Its settings where none are given."""
        return self.defaults(reading, named) if self.defaults else self.settings()

    def corrections_differ(self, now: "Annotations", then: "Annotations") -> bool:
        """Whether any correction that shapes its results has changed."""
        return any(getattr(now, name) != getattr(then, name) for name in self.corrections)

    def has_table(self, results: "Results", table: Table) -> bool:
        """Whether a project that has run this analysis has one of its tables."""
        if table.retired:
            entries = results.outcome(self.outcome).row_entries()
            return any(results.has_rows(entry, table.name) for entry in entries)
        return table.is_given_by(results.settings)

    def parts(
        self, results: "Results", table: Table, only: str | None = None
    ) -> "Iterator[pd.DataFrame]":
        """One of its tables in pieces, for all slices or at least for one."""
        if table.source:
            return table.frames(table.source(results, only))
        return table.frames(
            results.rows_in(results.outcome(self.outcome).row_entries(only), table.name)
        )


AnyAnalysis = Analysis[Any]


class Query(Call[Reply]):
    """A question of the window about a project's results."""


def query(
    function: "Callable[Concatenate[Results, P], Reply]", /, *args: P.args, **kwargs: P.kwargs
) -> Query[Reply]:
    """A function of the results, with its other arguments."""
    return Query(function, args, kwargs)
