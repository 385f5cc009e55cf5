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
    """Wrap a list of jobs as a task that yields them all at once."""
    yield jobs


@dataclass
class _TaskState:
    """A task, and what it is waiting for."""

    task: Task
    unstarted: deque[Job] = field(default_factory=deque)
    unfinished: set[Entry] = field(default_factory=set)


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
        self._finished: set[Entry] = set()
        self._cells: dict[tuple[str, str], dict[Entry, float]] = {}
        self._cell_seconds: dict[tuple[str, str], float] = {}
        self._cells_of: dict[Entry, set[tuple[str, str]]] = {}
        self._total = self._done = self._shown = 0.0
        self._queued: list[Job] = []

    def with_next_stage(self, jobs: Sequence[Job]) -> None:
        """Queue jobs to run at the start of the next call of `run`, which fails if one of them does."""
        self._queued += jobs

    def run(self, stage: str, tasks: Iterable[Task]) -> None:
        """Run the tasks' jobs that are not yet in the store, reporting progress under `stage`.

        A failed job is recorded in `failures`, and stops only the jobs that need it.
        """
        self._total = self._done = self._shown = 0.0
        queued, self._queued = self._queued, []
        steps = [_TaskState(task) for task in (one_step(queued), *tasks)]
        while steps := [step for step in steps if self._advance(step)]:
            self._start_what_fits(steps)
            if self._running and (update := self._executor.wait()):
                self._record(update)
            partly_done = sum(job.seconds * fraction for job, fraction in self._running.values())
            self._shown = max(
                self._shown, min(1, (self._done + partly_done) / max(self._total, 1e-9))
            )
            self._notify(Event("progress", stage, self._shown))
        if self._total:
            self._notify(Event("progress", stage, 1.0))
        for job in queued:
            self.result(job.entry)

    @property
    def asked_for(self) -> list[Entry]:
        """The entries of all jobs so far, with those that wait for the next stage."""
        return list(dict.fromkeys([*self.used, *(job.entry for job in self._queued)]))

    def result(self, entry: Entry) -> Path:
        """Return the folder of a finished job's entry. If the job failed, raise its error."""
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
        """Have `write` fill a small entry in this process, unless it is stored, and mark it as used."""
        if not self.store.has(entry):
            self.store.make(entry, write)
        self.used[entry] = None
        self._finished.add(entry)

    def forget(self, entries: Iterable[Entry]) -> None:
        """Take jobs as never asked for, so that those that failed can be tried again."""
        for entry in entries:
            self.used.pop(entry, None)
            self.failures.pop(entry, None)
            self._finished.discard(entry)

    def _advance(self, step: _TaskState) -> bool:
        """Take a task's next jobs if its earlier ones have finished. False once the task has ended."""
        while step.unfinished <= self._finished:
            jobs = next(step.task, None)
            if jobs is None:
                return False
            step.unstarted = deque(job for job in jobs if self._is_new(job))
            step.unfinished = {job.entry for job in jobs} - self._finished
            self._total += sum(job.seconds for job in step.unstarted)
            self._add_to_cells(jobs)
        return True

    def _is_new(self, job: Job) -> bool:
        """Mark a job as used, and return whether it must run: it is neither stored nor asked for
        before.
        """
        if job.entry in self.used:
            return False
        self.used[job.entry] = None
        if self.store.has(job.entry):
            self._finished.add(job.entry)
            return False
        if self.store.is_damaged(job.entry):
            self._notify(Event("warning", f"store/{job.entry.name} is damaged, and is made again."))
        return True

    def _start_what_fits(self, steps: list[_TaskState]) -> None:
        """Start waiting jobs whose inputs are ready, in order, until the executor is full."""
        for step in steps:
            waiting: list[Job] = []
            while step.unstarted:
                job = step.unstarted[0]
                if failed := next((need for need in job.needs if need in self.failures), None):
                    self._record(Update(job, 1, True, self.failures[failed]))
                elif any(need in self.used and need not in self._finished for need in job.needs):
                    waiting.append(job)
                elif self._executor.has_room(job):
                    self._executor.start(job)
                    self._record(Update(job, 0))
                else:
                    step.unstarted.extendleft(reversed(waiting))
                    return
                step.unstarted.popleft()
            step.unstarted.extend(waiting)

    def _record(self, update: Update) -> None:
        """Record a job's progress, end or failure, and tell the listener."""
        job = update.job
        if update.finished:
            self._running.pop(job.entry, None)
            self._finished.add(job.entry)
            self._done += job.seconds
            if update.failure:
                self.failures[job.entry] = update.failure
        else:
            self._running[job.entry] = job, update.fraction
        for cell in self._cells_of.get(job.entry, ()):
            self._cells[cell][job.entry] = job.seconds * update.fraction
            self._report_cell(cell, "running")

    def _add_to_cells(self, jobs: Sequence[Job]) -> None:
        """Add jobs to the progress of their cells (a slice and a model), and report those as
        waiting.
        """
        for job in jobs:
            if job.cell:
                self._cells_of.setdefault(job.entry, set()).add(job.cell)
                done = job.seconds if job.entry in self._finished else 0
                self._cells.setdefault(job.cell, {})[job.entry] = done
                self._cell_seconds[job.cell] = self._cell_seconds.get(job.cell, 0) + job.seconds
        for cell in dict.fromkeys(job.cell for job in jobs if job.cell):
            self._report_cell(cell, "waiting")

    def _report_cell(self, cell: tuple[str, str], state: CellState) -> None:
        """Report the progress of one slice and model: as done or failed if it is, or else as
        `state`.
        """
        entries = self._cells[cell]
        failure = next((self.failures[entry] for entry in entries if entry in self.failures), None)
        if failure or self._finished.issuperset(entries):
            state = "failed" if failure else "done"
        fraction = sum(entries.values()) / self._cell_seconds[cell]
        self._notify(Event(state, failure.message if failure else "", fraction, *cell))
