"""Runs the jobs whose entries are missing, in a good order, and reports progress."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clusterlab.errors import ClusterLabError, JobFailed
from clusterlab.jobs.executors import Executor, Update
from clusterlab.jobs.job import Job
from clusterlab.jobs.store import Entry, Store
from clusterlab.jobs.worker import Failure
from clusterlab.progress import CellState, Event, Listener

Task = Generator[Sequence[Job], None, None]
"""Yields jobs, each after those that it needs, and goes on once all have succeeded or failed."""


def one_step(jobs: Sequence[Job]) -> Task:
    """A task of one step."""
    yield jobs


@dataclass
class _Step:
    """A task, and what it is waiting for."""

    task: Task
    unstarted: deque[Job] = field(default_factory=deque)
    unsettled: set[Entry] = field(default_factory=set)


class Scheduler:
    """Earlier tasks go first, so that slices finish one by one. A failure stops only what needs it."""

    def __init__(self, store: Store, executor: Executor, listener: Listener) -> None:
        self.store = store
        self.failures: dict[Entry, Failure] = {}
        self.used: dict[Entry, None] = {}
        """Every entry that was asked for, in order."""
        self._executor = executor
        self._notify = listener
        self._running: dict[Entry, tuple[Job, float]] = {}
        self._settled: set[Entry] = set()
        self._cells: dict[tuple[str, str], dict[Entry, float]] = {}
        self._cell_seconds: dict[tuple[str, str], float] = {}
        self._cells_of: dict[Entry, set[tuple[str, str]]] = {}
        self._total = self._done = self._shown = 0.0
        self._carried: list[Job] = []

    def with_next_stage(self, jobs: Sequence[Job]) -> None:
        """Have jobs that must all succeed share the cores with the next stage, and go first."""
        self._carried += jobs

    def run(self, stage: str, tasks: Iterable[Task]) -> None:
        """Run tasks to their end."""
        self._total = self._done = self._shown = 0.0
        carried, self._carried = self._carried, []
        steps = [_Step(task) for task in (one_step(carried), *tasks)]
        while steps := [step for step in steps if self._advance(step)]:
            self._start_what_fits(steps)
            if self._running and (update := self._executor.wait()):
                self._take(update)
            going = sum(job.seconds * fraction for job, fraction in self._running.values())
            self._shown = max(self._shown, min(1, (self._done + going) / max(self._total, 1e-9)))
            self._notify(Event("progress", stage, self._shown))
        if self._total:
            self._notify(Event("progress", stage, 1.0))
        for job in carried:
            self.result(job.entry)

    @property
    def asked_for(self) -> list[Entry]:
        """The entries of all jobs so far, with those that wait for the next stage."""
        return list(dict.fromkeys([*self.used, *(job.entry for job in self._carried)]))

    def result(self, entry: Entry) -> Path:
        """The folder of a job that has run. If it failed, that is now an error."""
        if failure := self.failures.get(entry):
            kind = ClusterLabError if failure.bad_input else JobFailed
            log = self.store.root.with_name("log.txt")
            details = f" Details are in {log}." if failure.trace and log.exists() else ""
            raise kind(*(failure.parts or [failure.message]), details)
        return self.store.path(entry)

    def finish(self, stage: str, jobs: Sequence[Job]) -> list[Path]:
        """Run jobs that must all succeed, and return their folders."""
        self.run(stage, [one_step(jobs)])
        return [self.result(job.entry) for job in jobs]

    def keep(self, entry: Entry, write: Callable[[Path], None]) -> None:
        """Make a small entry here and now, unless it is there."""
        if not self.store.has(entry):
            self.store.make(entry, write)
        self.used[entry] = None
        self._settled.add(entry)

    def forget(self, entries: Iterable[Entry]) -> None:
        """Take jobs as never asked for, so that those that failed can be tried again."""
        for entry in entries:
            self.used.pop(entry, None)
            self.failures.pop(entry, None)
            self._settled.discard(entry)

    def _advance(self, step: _Step) -> bool:
        """Move a task on while it waits for nothing. False once it has ended."""
        while step.unsettled <= self._settled:
            jobs = next(step.task, None)
            if jobs is None:
                return False
            step.unstarted = deque(job for job in jobs if self._is_new(job))
            step.unsettled = {job.entry for job in jobs} - self._settled
            self._total += sum(job.seconds for job in step.unstarted)
            self._open_cells(jobs)
        return True

    def _is_new(self, job: Job) -> bool:
        if job.entry in self.used:
            return False
        self.used[job.entry] = None
        if self.store.has(job.entry):
            self._settled.add(job.entry)
            return False
        if self.store.is_damaged(job.entry):
            self._notify(Event("warning", f"store/{job.entry.name} is damaged, and is made again."))
        return True

    def _start_what_fits(self, steps: list[_Step]) -> None:
        for step in steps:
            waiting: list[Job] = []
            while step.unstarted:
                job = step.unstarted[0]
                if failed := next((need for need in job.needs if need in self.failures), None):
                    self._take(Update(job, 1, True, self.failures[failed]))
                elif any(need in self.used and need not in self._settled for need in job.needs):
                    waiting.append(job)
                elif self._executor.has_room(job):
                    self._executor.start(job)
                    self._take(Update(job, 0))
                else:
                    step.unstarted.extendleft(reversed(waiting))
                    return
                step.unstarted.popleft()
            step.unstarted.extend(waiting)

    def _take(self, update: Update) -> None:
        job = update.job
        if update.finished:
            self._running.pop(job.entry, None)
            self._settled.add(job.entry)
            self._done += job.seconds
            if update.failure:
                self.failures[job.entry] = update.failure
        else:
            self._running[job.entry] = job, update.fraction
        for cell in self._cells_of.get(job.entry, ()):
            self._cells[cell][job.entry] = job.seconds * update.fraction
            self._tell_cell(cell, "running")

    def _open_cells(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            if job.cell:
                self._cells_of.setdefault(job.entry, set()).add(job.cell)
                done = job.seconds if job.entry in self._settled else 0
                self._cells.setdefault(job.cell, {})[job.entry] = done
                self._cell_seconds[job.cell] = self._cell_seconds.get(job.cell, 0) + job.seconds
        for cell in dict.fromkeys(job.cell for job in jobs if job.cell):
            self._tell_cell(cell, "waiting")

    def _tell_cell(self, cell: tuple[str, str], state: CellState) -> None:
        entries = self._cells[cell]
        failure = next((self.failures[entry] for entry in entries if entry in self.failures), None)
        if failure or self._settled.issuperset(entries):
            state = "failed" if failure else "done"
        fraction = sum(entries.values()) / self._cell_seconds[cell]
        self._notify(Event(state, failure.message if failure else "", fraction, *cell))
