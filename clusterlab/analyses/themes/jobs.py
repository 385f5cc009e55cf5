"""Plans the jobs that find themes, and gathers their outcome."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from clusterlab.analyses.themes.outcome import Themes
from clusterlab.calls import deferred
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.job import Job
from clusterlab.jobs.scheduler import one_step
from clusterlab.jobs.store import Entry
from clusterlab.pipeline.context import RunContext
from clusterlab.pipeline.stages import report_failure
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import load_json

if TYPE_CHECKING:
    from clusterlab.analyses.themes import finding, lessons
else:
    finding, lessons = deferred(__package__, "finding", "lessons")

_VERSION, _TITLE = 9, "Themes"
_DIMENSIONS = 110
"""Enough for teaching, and for any number of themes, so that a new number needs no new SVD."""


def refresh(context: RunContext, results: Results) -> Themes:
    """Find the themes of the whole corpus, unless the store holds them."""
    if not (running := results.study.running):
        raise ClusterLabError("The project has no stored text for themes. Run the main job again.")
    settings, words = results.settings, sum(one["tokens"] for one in results.documents)
    seconds, memory = 0.2 + words / 4e6, 30 * words

    def job(kind: str, function: Callable[..., None], **arguments: object) -> Job:
        entry = Entry.of(kind, _VERSION, arguments)
        return Job(entry, function, arguments, seconds, memory, portable=True)

    passages = job("passages", finding.make_passages, running=running)
    shared = {"running": running, "passages": passages.entry, "seed": settings.seed}
    space = job("passage-space", finding.make_space, **shared, dimensions=_DIMENSIONS)
    themes = job(
        "themes", finding.make_themes, **shared, coordinates=space.entry, k=settings.themes
    )
    jobs = [passages, space, themes]
    context.scheduler.run("Finding themes", [one_step(jobs)])

    if settings.theme_examples:
        lessons.example_values(texts_of(results), settings.theme_examples)

    made = Themes(entries=[one.entry for one in jobs])
    if failure := context.scheduler.failures.get(themes.entry):
        made.failures.append(report_failure(context, _TITLE, failure))
        return made
    stored = context.folder.store.path(themes.entry)
    made.remarks = [(_TITLE, remark) for remark in load_json(stored, "remarks")]
    if (stored / "labels.json").exists():
        made.passages, made.coordinates, made.found = made.entries
    return made
