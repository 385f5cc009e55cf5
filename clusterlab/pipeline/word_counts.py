"""Looks at a corpus without a project: what would be read, and which words training would see."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from clusterlab.corpus.catalogue import Catalogue
from clusterlab.jobs.executors import LocalPool
from clusterlab.jobs.scheduler import Scheduler, just
from clusterlab.jobs.store import Store
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.pipeline.tokens import text_jobs
from clusterlab.progress import Listener
from clusterlab.project.choices import Choices
from clusterlab.project.settings import Settings
from clusterlab.text.arrays import load_array, load_json


@contextmanager
def scratch_scheduler(listener: Listener, folder: Path | None = None) -> Iterator[Scheduler]:
    """A scheduler on a store of its own: in `folder`, or in one that is removed afterwards."""
    with tempfile.TemporaryDirectory(
        prefix="clusterlab-", dir=folder, ignore_cleanup_errors=True
    ) as made:
        root = folder or Path(made)
        with closing(LocalPool(root, None, None)) as pool:
            yield Scheduler(Store(root), pool, listener)


def word_counts(
    catalogue: Catalogue, settings: Settings, choices: Choices, scheduler: Scheduler
) -> Iterator[tuple[str, str, int]]:
    """Slice, word and count of every word as training would see it."""
    plans = [SlicePlan.of(name, group) for name, group in catalogue.slices().items()]
    scheduler.run("Counting", [just(text_jobs(p, settings, choices.spellings)) for p in plans])
    for plan in plans:
        folder = scheduler.result(plan.entries["text"])
        words, counts = load_json(folder, "vocabulary"), load_array(folder, "counts").tolist()
        yield from ((plan.name, word, count) for word, count in zip(words, counts, strict=True))
