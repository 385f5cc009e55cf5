"""A job: a pure function that fills one entry of the store."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from clusterlab.jobs.store import Entry, Store, entries_in, replace_entries


class RequiredModel(NamedTuple):
    """A model on disk that a job needs besides its inputs."""

    name: str
    find: Callable[..., Mapping[str, object] | None]
    """Run on another machine: the arguments that differ there, or None if it lacks the model."""
    given: tuple[object, ...]


@dataclass(frozen=True)
class Job:
    """`function(folder, progress, **arguments)` gets a path for each `Entry` in its arguments."""

    entry: Entry
    function: Callable[..., None]
    arguments: Mapping[str, object]
    seconds: float = 0.2
    """A rough cost, for ordering jobs and weighing progress."""
    memory: int = 0
    """Rough bytes at the peak, beyond an idle worker's."""
    cell: tuple[str, str] | None = None
    """The slice and model that it belongs to."""
    portable: bool = False
    """Whether it is worth sending to another machine."""
    required_model: RequiredModel | None = None
    needs: list[Entry] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self.needs.extend(entries_in(self.arguments))


def run_job(job: Job, root: Path, report: Callable[[float], None]) -> None:
    """Run a job whose inputs are in the store at `root`, and put its result there.

    `report` is told the share done, at most five times a second.
    """
    last = 0.0

    def progress(fraction: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.2:
            last = time.monotonic()
            report(fraction)

    arguments = replace_entries(job.arguments, lambda entry: root / entry.name)
    Store(root).make(job.entry, lambda folder: job.function(folder, progress, **arguments))
