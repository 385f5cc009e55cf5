"""The Python API. Import its names from `clusterlab` itself."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from clusterlab.corpus.catalogue import check_usable
from clusterlab.errors import ClusterLabError
from clusterlab.project.choices import Choices
from clusterlab.project.events import Event, ignore
from clusterlab.project.executors import Executor, LocalPool
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.inspecting import scratch_scheduler
from clusterlab.project.reading import arrangement, locate, scan
from clusterlab.project.results import Results
from clusterlab.project.scheduler import Scheduler
from clusterlab.project.settings import READING, Settings
from clusterlab.project.study import Study
from clusterlab.reports import preview, tables
from clusterlab.reports.exports import export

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
        return bool(self._results.record["complete"] and not self._results.record["failures"])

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
    if isinstance(corpus, Corpus):
        settings = _with_reading(settings, corpus.settings)
        corpus = corpus.path
    settings = (settings or Settings()).changed(**changes)
    located, folder, listener = locate(corpus), ProjectFolder(out), progress or ignore
    if folder.path == Path(located):
        raise ClusterLabError("The project cannot be the corpus's own folder. Choose a new one.")
    with closing(_executor(folder, jobs, scheduler)) as executor, folder.writing(located, settings):
        folder.store.sweep()
        if choices is not None:
            folder.annotate(lambda _: choices.to_json())
        running = Scheduler(folder.store, executor, listener)
        try:
            Study(folder, located, settings, folder.choices(), running, listener).run()
        finally:
            executor.close()
            folder.store.sweep()
        listener(Event("progress", "Writing tables"))
        project = Project(folder.path)
        project.export(folder.results)
        listener(Event("progress", "Writing tables", 1.0))
    return project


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
    from clusterlab.project.dask_cluster import DaskCluster

    return DaskCluster(scheduler, folder.store, pool)
