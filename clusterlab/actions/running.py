"""Runs any analysis in a project folder, and brings the folder up to date with it."""

import os
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs

from clusterlab.actions.exports import write_results
from clusterlab.actions.tables import SHARED_TABLES
from clusterlab.analyses.description import Analysis, AnyAnalysis, Own, Work
from clusterlab.analyses.registry import ANALYSES
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.executors import Executor, LocalPool, working_cores
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.pipeline.catalogue import Origin
from clusterlab.pipeline.reading import locate
from clusterlab.progress import Event, Listener
from clusterlab.project.choices import Choices
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.record import Record
from clusterlab.project.results import Results
from clusterlab.project.settings import Settings


def origin_of(corpus: str | os.PathLike[str], folder: ProjectFolder, settings: Settings) -> Origin:
    """A corpus as a project would read it, with that project's saved corrections."""
    located = locate(corpus)
    if folder.path == Path(located):
        raise ClusterLabError("The project cannot be the corpus's own folder. Choose a new one.")
    return Origin(located, settings, folder.annotations().choices)


def perform(
    analysis: Analysis[Own],
    settings: Own,
    folder: ProjectFolder,
    origin: Origin | None,
    tell: Listener,
    jobs: int | None = None,
    address: str | None = None,
    choices: Choices | None = None,
) -> None:
    """Run an analysis, and then renew those that rest on it.

    One that rests on another has no `origin`. `choices` replaces the saved corrections.
    """
    if origin is None:
        record = folder.read()
        origin = Origin(record.corpus, record.settings, record.choices)
    with (
        closing(_executor(folder, jobs, address)) as executor,
        folder.writing(origin.corpus, origin.settings),
    ):
        if choices is not None:
            folder.annotate(lambda saved: saved.with_choices(choices))
            origin = replace(origin, choices=choices)
        scheduler = Scheduler(folder.store, executor, tell)
        publish = partial(_publish, analysis, folder, tell)
        work = Work(folder, origin, scheduler, tell, working_cores(jobs), publish)
        folder.store.sweep()
        try:
            _run(analysis, settings, work)
        finally:
            executor.close()
            folder.store.sweep()


def _run(analysis: Analysis[Own], settings: Own, work: Work) -> None:
    folder, origin = work.folder, work.origin
    record = analysis.run(work, settings).put_into(folder.read())
    if not record.results:  # a project with no main job opens on its latest corpus
        reading = record.settings.with_reading(origin.settings.reading())
        record = structs.replace(record, corpus=origin.corpus, settings=reading)
    work.publish(record)
    for other in _resting_on(analysis):
        if other.renew and other.outcome.within(record):
            folder.write(other.renew(work).put_into(folder.read()))
    work.tell(Event("progress", "Writing tables"))
    write_results(Results(folder), [analysis, *_resting_on(analysis)])
    work.tell(Event("progress", "Writing tables", 1.0))


def _resting_on(analysis: AnyAnalysis) -> list[AnyAnalysis]:
    return [other for other in ANALYSES if other.rests_on is analysis]


def _publish(analysis: AnyAnalysis, folder: ProjectFolder, tell: Listener, record: Record) -> None:
    """Store an analysis's new outcome. Nothing that was made from its earlier one outlives that."""
    for other in _resting_on(analysis):
        if outcome := other.outcome.within(record):
            record = outcome.outdated().put_into(record)
    outdated = (table.name for one in (analysis, *_resting_on(analysis)) for table in one.tables)
    folder.write(record, [*outdated, *SHARED_TABLES])
    tell(Event("results"))


def _executor(folder: ProjectFolder, jobs: int | None, scheduler: str | None) -> Executor:
    pool = LocalPool(folder.store.root, jobs, folder.log)
    if scheduler is None:
        return pool
    from clusterlab.jobs.dask_cluster import DaskCluster

    return DaskCluster(scheduler, folder.store, pool)
