"""Where jobs run: the interface, and the pool of processes on this machine."""

import os
import queue
from pathlib import Path
from typing import NamedTuple, Protocol

import psutil

from clusterlab.errors import ClusterLabError, Setting
from clusterlab.jobs.job import Job, run_job
from clusterlab.jobs.worker import Failure, Message, Worker, report

_IDLE_WORKER = 400 << 20


class Update(NamedTuple):
    """The progress or the end of a running job."""

    job: Job
    fraction: float
    finished: bool = False
    failure: Failure | None = None


class Executor(Protocol):
    """Runs jobs and puts their entries into the store."""

    def has_room(self, job: Job) -> bool:
        """Whether the job could start now. Always true when nothing is running."""

    def start(self, job: Job) -> None:
        """Start a job, without waiting for it."""

    def wait(self) -> Update | None:
        """Return the next update on a running job, or None after a moment without any."""

    def close(self) -> None:
        """Stop whatever is running."""


def usable_cores() -> int:
    """The number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def working_cores(jobs: int | None) -> int:
    """How many jobs really run at once under `--jobs`, for estimates of time."""
    return min(jobs or usable_cores(), usable_cores())


class LocalPool:
    """Workers of one thread each, started as they are needed and kept within the free memory."""

    def __init__(
        self, root: Path, jobs: int | None, log: Path | None, memory: int | None = None
    ) -> None:
        if jobs is not None and jobs < 1:
            raise ClusterLabError(
                Setting("jobs"), f" takes a whole number from 1 up, not “{jobs}”."
            )
        self._root, self._log = root, log
        self._size = jobs or usable_cores()
        self._memory = memory or int(0.8 * psutil.virtual_memory().available)
        self._idle: list[Worker] = []
        self._busy: dict[Worker, Job] = {}
        self._inbox: queue.SimpleQueue[tuple[Worker, Message]] = queue.SimpleQueue()

    def has_room(self, job: Job) -> bool:
        """Whether a core and enough memory are free for the job. True if nothing is running."""
        needed = sum(other.memory + _IDLE_WORKER for other in (job, *self._busy.values()))
        return not self._busy or (len(self._busy) < self._size and needed <= self._memory)

    def start(self, job: Job) -> None:
        """Give the job to an idle worker, or to a new one."""
        if not self._idle:
            self._idle.append(Worker(lambda *news: self._inbox.put(news), self._log))
        worker = self._idle.pop()
        self._busy[worker] = job
        worker.call(run_job, job, self._root, report)

    def wait(self) -> Update | None:
        """Return the next update on a running job, or None after 0.2 seconds without any."""
        try:
            worker, (kind, value) = self._inbox.get(timeout=0.2)
        except queue.Empty:
            return None
        if kind == "event":
            return Update(self._busy[worker], value)
        job = self._busy.pop(worker, None)
        if kind == "died":
            worker.stop()
            self._idle = [other for other in self._idle if other is not worker]
        else:
            self._idle.append(worker)
        return Update(job, 1, True, None if kind == "done" else value) if job else None

    def close(self) -> None:
        """End all workers."""
        for worker in (*self._idle, *self._busy):
            worker.stop()
        self._idle, self._busy = [], {}
