"""The words that training would see, counted without a project."""

from collections.abc import Iterator

from clusterlab.corpus.catalogue import Catalogue
from clusterlab.jobs.scheduler import Scheduler, one_step
from clusterlab.pipeline.names import share_names
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.pipeline.tokens import text_jobs
from clusterlab.project.choices import Choices
from clusterlab.project.settings import Settings
from clusterlab.text.arrays import load_array, load_json


def word_counts(
    catalogue: Catalogue, settings: Settings, choices: Choices, scheduler: Scheduler
) -> Iterator[tuple[str, str, int]]:
    """Slice, word and count of every word as training would see it."""
    plans = [SlicePlan.of(name, group) for name, group in catalogue.slices().items()]
    share_names(plans, settings, scheduler)
    scheduler.run("Counting", [one_step(text_jobs(p, settings, choices.spellings)) for p in plans])
    for plan in plans:
        folder = scheduler.result(plan.entries["text"])
        words, counts = load_json(folder, "vocabulary"), load_array(folder, "counts").tolist()
        yield from ((plan.name, word, count) for word, count in zip(words, counts, strict=True))
