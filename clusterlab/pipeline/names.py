"""Decides which names of several words are joined, alike for all slices of a project."""

from collections.abc import Sequence
from pathlib import Path

from clusterlab.jobs.scheduler import Scheduler, one_step
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.pipeline.tokens import slice_job, text_jobs
from clusterlab.progress import Progress
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.settings import Settings
from clusterlab.text.arrays import load_json, save_json
from clusterlab.text.names import names_and_candidates
from clusterlab.text.tokens import Tokens

_VERSION = 2


def with_earlier_name_joining(settings: Settings, folder: ProjectFolder) -> Settings:
    """Join names or not as the project's last run did, unless that had another preset."""
    earlier = folder.latest() if folder.exists() else None
    if earlier and earlier.results and earlier.settings.preset == settings.preset:
        return settings.changed(join_names=earlier.settings.join_names)
    return settings


def share_names(plans: Sequence[SlicePlan], settings: Settings, scheduler: Scheduler) -> None:
    """Note in each plan the names of other slices that it holds.

    A name would otherwise count as absent from each slice in which it is rare. A slice is told
    only of names that it holds, so that a new document seldom changes another slice.
    """
    if not settings.join_names or len(plans) < 2:
        return
    tasks, entries = [], []
    for plan in plans:
        tokens = text_jobs(SlicePlan(name=plan.name, parts=plan.parts), settings, {})[0]
        arguments = {"tokens": tokens.entry, "least": settings.min_count}
        job = slice_job("names", make_names, _VERSION, plan.words, **arguments)
        tasks.append(one_step([tokens, job]))
        entries.append(job.entry)
    scheduler.run("Finding names", tasks)
    # A slice that fails here fails again when it is tagged, and is reported then.
    found = [
        (plan, scheduler.store.path(entry))
        for plan, entry in zip(plans, entries, strict=True)
        if entry not in scheduler.failures
    ]
    names = {name for plan, path in found if not plan.control for name in load_json(path, "names")}
    for plan, path in found:
        plan.names = [name for name in load_json(path, "candidates") if name in names]


def make_names(folder: Path, progress: Progress, tokens: Path, least: int) -> None:
    """Job: list a slice's names, and the stretches that may be names in another slice."""
    names, candidates = names_and_candidates(Tokens.load(tokens), least)
    save_json(folder, "names", names)
    save_json(folder, "candidates", candidates)
