"""The Python API. Import its names from `clusterlab` itself."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from clusterlab.actions import preview
from clusterlab.actions.exports import export, write_results
from clusterlab.analyses.associations import jobs as associating
from clusterlab.analyses.clusters import tables
from clusterlab.analyses.clusters.jobs import Study
from clusterlab.corpus.catalogue import check_usable
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.executors import Executor, LocalPool, working_cores
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.pipeline.catalogue import Origin
from clusterlab.pipeline.reading import arrangement, locate, scan
from clusterlab.pipeline.word_counts import scratch_scheduler
from clusterlab.progress import Event, Listener, ignore
from clusterlab.project.choices import Choices
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.further.settings import (
    AssociationSettings,
    AttributionSettings,
    EventSettings,
)
from clusterlab.project.results import Results
from clusterlab.project.settings import READING, Settings

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Corpus:
    """What a run would read. `load_corpus` makes it, and `run` takes it."""

    path: str
    settings: Settings
    documents: pd.DataFrame
    slices: pd.DataFrame
    problems: pd.DataFrame


class Project:
    """A project's results. `run` and `open_project` make it."""

    def __init__(self, path: PathLike) -> None:
        self._results = Results(ProjectFolder(path))

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    @property
    def path(self) -> Path:
        """The project folder."""
        return self._results.folder.path

    @property
    def settings(self) -> Settings:
        """The settings of the results, with all that the preset decided filled in."""
        return self._results.settings

    @property
    def complete(self) -> bool:
        """Whether the run came to its end and no job failed."""
        return bool(self._results.record["complete"] and not self._results.failures)

    @property
    def table_names(self) -> list[str]:
        """The tables that this project has."""
        return tables.available(self._results)

    def table(self, name: str) -> pd.DataFrame:
        """A table by name, such as `metrics`. Words like *nan* and *null* are text."""
        return tables.table(self._results, name.removesuffix(".csv"))

    def vectors(self, slice: str, model: str, *, repeat: int = 0) -> "KeyedVectors":
        """One model's vectors in one slice."""
        from gensim.models import KeyedVectors

        stored = self._results.vectors(slice, model, repeat)
        keyed = KeyedVectors(stored.matrix.shape[1])
        keyed.add_vectors(stored.words, stored.matrix.copy())
        return keyed

    def export(self, to: PathLike, format: str = "csv") -> list[Path]:
        """Write `csv`, `xlsx`, `html`, `vectors`, `png`, `svg` or `pdf` into a folder."""
        return export(self._results, Path(to).expanduser(), format)


def open_project(path: PathLike) -> Project:
    """Open a project for reading. It needs no corpus, and nothing is computed again."""
    return Project(path)


def load_corpus(path: PathLike, settings: Settings | None = None, **changes: Any) -> Corpus:
    """Read a folder, a file or the sample (`"sotu"`) without tagging or training.

    Keywords are settings: `load_corpus("texts", slice_by="20y")`.
    """
    settings = (settings or Settings()).changed(**changes)
    located, choices = locate(path), Choices()
    with scratch_scheduler(ignore) as scheduler:
        catalogue = scan(located, settings.resolved(), scheduler).arranged(settings, choices)
    check_usable(catalogue, arrangement(settings, choices), located)
    documents = preview.documents(catalogue)
    documents = documents[documents["skipped"] == ""].drop(columns="skipped")
    return Corpus(
        located,
        settings,
        documents.reset_index(drop=True),
        preview.slices(catalogue),
        preview.problems(catalogue),
    )


def run(
    corpus: Corpus | PathLike,
    out: PathLike,
    settings: Settings | None = None,
    *,
    choices: Choices | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Event], None] | None = None,
    **changes: Any,
) -> Project:
    """Do the main job in the project folder `out`, reusing all that it already holds.

    Keywords are settings: `run("texts", "study", k=6)`. `choices` replaces the project's saved
    corrections. An exception raised by `progress` stops the run, and a later call resumes it.
    A job that fails does not raise: see `Project.complete` and the table `problems`.
    """
    origin, folder = _origin(corpus, out, settings, changes), ProjectFolder(out)
    listener = progress or ignore
    with _working(folder, origin, jobs, scheduler, listener) as running:
        if choices is not None:
            folder.annotate(lambda _: choices.to_json())
        Study(folder, origin.corpus, origin.settings, folder.choices(), running, listener).run()
        associating.renew(folder, running, listener)
        return _with_tables(folder, listener, "", "associations")


def associate(
    project: Project | PathLike,
    *,
    jobs: int | None = None,
    progress: Callable[[Event], None] | None = None,
    **options: Any,
) -> Project:
    """Measure how a project's adjectives lean towards two groups of words.

    Keywords are the flags of `clusterlab associate`: `associate("study", groups=("men", "women"))`.
    A group is a built-in name, a file, or a list of words. Each pair of groups adds rows.
    """
    settings, listener = AssociationSettings().changed(**options), progress or ignore
    folder = ProjectFolder(project.path if isinstance(project, Project) else project)
    folder.read()
    with _working(folder, None, jobs, None, listener) as running:
        associating.associate(folder, settings, running, listener)
        return _with_tables(folder, listener, "associations")


def events(
    corpus: Corpus | PathLike,
    out: PathLike,
    *,
    jobs: int | None = None,
    progress: Callable[[Event], None] | None = None,
    **options: Any,
) -> Project:
    """Find characters and their events, in the project folder `out`.

    Keywords are the flags of `clusterlab events`: `events("tales", "study", parser="spacy")`.
    """
    from clusterlab.analyses.events.jobs import narrate

    reading = {name: options.pop(name) for name in READING if name in options}
    origin, folder = _origin(corpus, out, None, reading), ProjectFolder(out)
    sliced = "slice_by" in reading or origin.settings.slices or origin.settings.slice_by != "decade"
    settings = EventSettings(by_slice=bool(sliced)).changed(**options)
    listener = progress or ignore
    with _working(folder, origin, jobs, None, listener) as running:
        narrate(folder, origin, settings, running, listener)
        return _with_tables(folder, listener, "events", origin=origin)


def attribute(
    corpus: Corpus | PathLike,
    out: PathLike,
    *,
    jobs: int | None = None,
    progress: Callable[[Event], None] | None = None,
    **options: Any,
) -> Project:
    """Fine-tune a model to predict a label, and rank the words that it relies on.

    Keywords are the flags of `clusterlab attribute`: `attribute("texts", "study", label="party")`.
    """
    from clusterlab.analyses.attribution import jobs as attributing

    reading = {name: options.pop(name) for name in READING if name in options}
    settings, listener = AttributionSettings().changed(**options), progress or ignore
    origin, folder = _origin(corpus, out, None, reading), ProjectFolder(out)
    attributing.check_installed()
    with _working(folder, origin, jobs, None, listener) as running:
        cores = working_cores(jobs)
        attributing.attribute(folder, origin, settings, running, listener, cores)
        return _with_tables(folder, listener, "attribution", origin=origin)


def _origin(
    corpus: Corpus | PathLike, out: PathLike, settings: Settings | None, changes: dict[str, Any]
) -> Origin:
    if isinstance(corpus, Corpus):
        settings = _with_reading(settings, corpus.settings)
        corpus = corpus.path
    settings = (settings or Settings()).changed(**changes)
    located, folder = locate(corpus), ProjectFolder(out)
    if folder.path == Path(located):
        raise ClusterLabError("The project cannot be the corpus's own folder. Choose a new one.")
    return Origin(located, settings, folder.choices())


@contextmanager
def _working(
    folder: ProjectFolder,
    origin: Origin | None,
    jobs: int | None,
    address: str | None,
    tell: Listener,
) -> Iterator[Scheduler]:
    """Be the project's one writer, with workers that end when the work does."""
    start = (origin.corpus, origin.settings) if origin else ("", None)
    with closing(_executor(folder, jobs, address)) as executor, folder.writing(*start):
        folder.store.sweep()
        try:
            yield Scheduler(folder.store, executor, tell)
        finally:
            executor.close()
            folder.store.sweep()


def _with_tables(
    folder: ProjectFolder, tell: Listener, *analyses: str, origin: Origin | None = None
) -> Project:
    """Write these analyses' tables. A project with no main job opens on its latest corpus."""
    if origin and not folder.read()["results"]:
        settings = Settings(**folder.read()["settings"]).changed(**origin.settings.reading())
        folder.write({"corpus": origin.corpus, "settings": settings.to_json()})
    tell(Event("progress", "Writing tables"))
    write_results(Results(folder), analyses)
    tell(Event("progress", "Writing tables", 1.0))
    return Project(folder.path)


def _with_reading(settings: Settings | None, loaded: Settings) -> Settings:
    """The given settings, with the way in which the corpus was loaded where they are silent."""
    if settings is None:
        return loaded
    default = Settings().to_json()
    silent = [name for name, value in settings.to_json().items() if value == default[name]]
    return settings.changed(**{name: getattr(loaded, name) for name in silent if name in READING})


def _executor(folder: ProjectFolder, jobs: int | None, scheduler: str | None) -> Executor:
    pool = LocalPool(folder.store.root, jobs, folder.log)
    if scheduler is None:
        return pool
    from clusterlab.jobs.dask_cluster import DaskCluster

    return DaskCluster(scheduler, folder.store, pool)
