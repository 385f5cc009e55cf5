"""Runs any analysis in a project folder. The finished results stay whole until the next are."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from clusterlab.actions.transaction import Transaction
from clusterlab.analyses.description import Analysis, Own, Work
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.executors import Executor, LocalPool, working_cores
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.pipeline.catalogue import Origin
from clusterlab.pipeline.inputs import other_hashes
from clusterlab.pipeline.reading import locate
from clusterlab.progress import Listener
from clusterlab.project.choices import Choices
from clusterlab.project.folder import ProjectFolder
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
    correct: Callable[[Choices], Choices] | None = None,
) -> None:
    """Run an analysis, and then renew those that rest on it.

    One that rests on another has no `origin`. `correct` changes the saved corrections first.
    """
    if origin is None:
        record = folder.read()
        origin = Origin(record.corpus, record.settings, record.choices)
    with (
        closing(_executor(folder, jobs, address, tell)) as executor,
        folder.writing(origin.corpus, origin.settings),
    ):
        if correct:
            saved = folder.annotate(lambda saved: saved.with_choices(correct(saved.choices)))
            origin = replace(origin, choices=saved.choices)
        reading = None if analysis.rests_on else origin.settings
        files = other_hashes(settings.resolved(origin.settings.language), origin.corpus, reading)
        scheduler = Scheduler(folder.store, executor, tell)
        transaction = Transaction(analysis, folder, files, tell)
        work: Work = Work(
            folder,
            origin,
            scheduler,
            tell,
            working_cores(jobs),
            lambda so_far: transaction.publish(so_far, work),
        )
        folder.store.sweep()
        try:
            transaction.finish(analysis.run(work, settings), work)
        finally:
            executor.close()
            folder.store.sweep()


def revert(project: str) -> str:
    """Drop an unfinished run, and say so."""
    folder = ProjectFolder(project)
    folder.read()
    with folder.writing():
        if not folder.has_unfinished():
            raise ClusterLabError(
                f"{folder.path} has no unfinished run with finished results from before it, so "
                "there is nothing to go back to."
            )
        folder.drop_unfinished()
    return "The project is back at its last finished results. Your corrections are kept."


def _executor(
    folder: ProjectFolder, jobs: int | None, scheduler: str | None, tell: Listener
) -> Executor:
    pool = LocalPool(folder.store.root, jobs, folder.log)
    if scheduler is None:
        return pool
    from clusterlab.jobs.dask_cluster import DaskCluster

    return DaskCluster(scheduler, folder.store, pool, tell)
