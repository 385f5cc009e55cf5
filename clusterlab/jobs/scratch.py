"""Runs jobs without a project."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from clusterlab.jobs.executors import LocalPool
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.jobs.store import Store
from clusterlab.progress import Listener


@contextmanager
def scratch_scheduler(listener: Listener, folder: Path | None = None) -> Iterator[Scheduler]:
    """A scheduler on a store of its own: in `folder`, or in one that is removed afterwards."""
    with tempfile.TemporaryDirectory(
        prefix="clusterlab-", dir=folder, ignore_cleanup_errors=True
    ) as made:
        root = folder or Path(made)
        with closing(LocalPool(root, None, None)) as pool:
            yield Scheduler(Store(root), pool, listener)
