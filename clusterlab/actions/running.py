"""Runs any analysis in a project folder. The finished results stay whole until the next are."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from clusterlab.actions.transaction import Transaction, without_derived_results
from clusterlab.analyses.description import Analysis, OwnSettings, Stage
from clusterlab.analyses.registry import AFTER_PIPELINE
from clusterlab.corpus.catalogue import Catalogue
from clusterlab.corpus.group_files import Files, read_group_files
from clusterlab.corpus.groups import with_groupings
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.executors import Executor, LocalPool, working_cores
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.pipeline.catalogue import CorpusSource
from clusterlab.pipeline.context import RunContext
from clusterlab.pipeline.inputs import settings_file_hashes
from clusterlab.pipeline.reading import locate, scan
from clusterlab.pipeline.stages import Pipeline
from clusterlab.progress import Event, Listener
from clusterlab.project.choices import Choices
from clusterlab.project.citations import check_form, save_pattern
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.record import Record
from clusterlab.project.results import Results
from clusterlab.project.settings import Settings


def source_of(
    corpus: str | os.PathLike[str], folder: ProjectFolder, settings: Settings, recode: Files = ()
) -> CorpusSource:
    """A corpus as a project would read it, with that project's saved corrections.

    `recode` names files of groups, which a run saves.
    """
    located = locate(corpus)
    if folder.path == Path(located):
        raise ClusterLabError("The project cannot be the corpus's own folder. Choose a new one.")
    choices = folder.corrections().choices
    return CorpusSource(located, settings, choices, recode=read_group_files(recode))


def _with_new_groups(context: RunContext) -> RunContext:
    """Check the source's files of groups against the corpus, and only then save their groups."""
    if not (source := context.source).recode:
        return context
    settings = source.settings.resolved()
    found = scan(source.corpus, settings, context.scheduler)
    groups, notes = found.recoded(source.recode, settings, source.choices)
    for note in notes:
        context.notify(Event("note", note))
    saved = context.folder.update_corrections(
        lambda old: replace(old, groups=with_groupings(old.groups, groups))
    )
    return replace(context, source=replace(source, choices=saved.choices))


def run_study(
    folder: ProjectFolder,
    source: CorpusSource,
    notify: Listener,
    jobs: int | None = None,
    address: str | None = None,
    correct: Callable[[Choices], Choices] | None = None,
    cite: str | None = None,
) -> None:
    """Take a corpus through the pipeline, and refresh each analysis when its stage is made.

    `jobs` is the number of processes, and `address` that of a Dask scheduler. `correct` changes
    the saved corrections first. `cite` is a citation pattern, which is saved once the fields are known.
    """
    if cite:
        check_form(cite)

    def on_read(catalogue: Catalogue) -> None:
        if cite is not None:
            save_pattern(folder, cite, catalogue.fields())

    with _writing(folder, source, notify, jobs, address) as started:
        context = started
        if correct:
            saved = folder.update_corrections(lambda old: old.with_choices(correct(old.choices)))
            context = replace(context, source=replace(source, choices=saved.choices))
        context = _with_new_groups(context)
        files = settings_file_hashes(source.settings.resolved(), source.corpus, source.settings)
        pipeline, transaction = Pipeline(context), Transaction(AFTER_PIPELINE, folder, notify)
        tasks = [one.per_slice(pipeline) for one in AFTER_PIPELINE if one.per_slice]
        pipeline.find_words(on_read)
        record = pipeline.put_into(without_derived_results(folder.read()), files)
        record = _refreshed(record, Stage.WORDS, context)
        transaction.publish(record)
        pipeline.train(tasks, lambda: transaction.publish(pipeline.put_into(record, files)))
        transaction.finish_run(_refreshed(pipeline.put_into(record, files), Stage.VECTORS, context))


def _refreshed(record: Record, stage: Stage, context: RunContext) -> Record:
    """The record with new outcomes of the analyses that need this stage, and that are wanted."""
    for analysis in AFTER_PIPELINE:
        wanted = not analysis.command or analysis.outcome_in(record)
        if analysis.refresh and analysis.needs is stage and wanted:
            record = analysis.refresh(context, Results(context.folder, record)).put_into(record)
    return record


def run_analysis(
    analysis: Analysis[OwnSettings],
    settings: OwnSettings,
    folder: ProjectFolder,
    source: CorpusSource | None,
    notify: Listener,
    jobs: int | None = None,
    address: str | None = None,
) -> None:
    """Run one analysis alone. Only one that reads the corpus has a `source`."""
    if source is None:
        record = folder.read()
        source = CorpusSource(record.corpus, record.settings, record.choices)
    with _writing(folder, source, notify, jobs, address) as started:
        context = _with_new_groups(started)
        reading = source.settings if analysis.reads_corpus else None
        files = settings_file_hashes(
            settings.resolved(source.settings.language), source.corpus, reading
        )
        record = folder.read()
        if analysis.run:
            outcome = analysis.run(context, settings)
        else:
            assert analysis.refresh
            changes = {name: getattr(settings, name) for name in analysis.own_settings}
            record = structs.replace(record, settings=record.settings.changed(**changes))
            outcome = analysis.refresh(context, Results(folder, record))
        record = structs.replace(outcome, files=files).put_into(record)
        if not record.results:  # a project with no main job opens on its latest corpus
            latest = record.settings.with_reading(source.settings.reading())
            record = structs.replace(record, corpus=source.corpus, settings=latest)
        Transaction([analysis], folder, notify).commit(record)


@contextmanager
def _writing(
    folder: ProjectFolder,
    source: CorpusSource,
    notify: Listener,
    jobs: int | None,
    address: str | None,
) -> Iterator[RunContext]:
    """Lock the project and start the workers. What they leave half made is swept away."""
    with (
        closing(_executor(folder, jobs, address, notify)) as executor,
        folder.writing(source.corpus, source.settings),
    ):
        scheduler = Scheduler(folder.store, executor, notify)
        folder.store.sweep()
        try:
            yield RunContext(folder, source, scheduler, notify, working_cores(jobs))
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
    folder: ProjectFolder, jobs: int | None, scheduler: str | None, notify: Listener
) -> Executor:
    pool = LocalPool(folder.store.root, jobs, folder.log)
    if scheduler is None:
        return pool
    from clusterlab.jobs.dask_cluster import DaskCluster

    return DaskCluster(scheduler, folder.store, pool, notify)
