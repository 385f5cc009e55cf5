"""Runs jobs on a Dask cluster. No disk is shared: inputs and results travel as bytes."""

import logging
import tempfile
import threading
import time
import warnings
from asyncio import CancelledError
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from uuid import uuid4

from clusterlab.errors import ClusterLabError, JobFailed
from clusterlab.jobs.executors import LocalPool, Update
from clusterlab.jobs.job import Job, Tool, perform
from clusterlab.jobs.store import Entry, Store
from clusterlab.jobs.worker import Failure
from clusterlab.progress import Event, Listener
from clusterlab.version import __version__

Files = dict[str, bytes]
PATIENCE = 60
"""The seconds that a run waits for a cluster which has lost its scheduler or its last worker."""
_ONE_JOB = threading.Lock()
"""Jobs in one process would share PyTorch's random state and the limit on threads."""


def _packed(folder: Path) -> Files:
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "entry.json"}


def _unpacker(files: Files) -> Callable[[Path], None]:
    def write(folder: Path) -> None:
        for name, content in files.items():
            (folder / Path(name).name).write_bytes(content)

    return write


def _perform_remotely(job: Job, inputs: list[Files], version: str) -> Files | Failure:
    from threadpoolctl import threadpool_limits

    if version != __version__:
        return Failure(
            f"A worker has ClusterLab {__version__}, not {version}. Install one version."
        )
    try:
        if job.tool:
            if (here := job.tool.find(*job.tool.given)) is None:
                return Failure(f"The workers that have {job.tool.name} are gone. Run it again.")
            job = replace(job, arguments={**job.arguments, **here})
        with (
            _ONE_JOB,
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root,
            threadpool_limits(1),
        ):
            store = Store(Path(root))
            for entry, files in zip(job.needs, inputs, strict=True):
                store.make(entry, _unpacker(files))
            perform(job, store.root, lambda _: None)
            return _packed(store.root / job.entry.name)
    except Exception as error:
        return Failure.of(error)


class DaskCluster:
    """Jobs that read the user's files, and those that cost less than sending them, stay here."""

    def __init__(self, address: str, store: Store, local: LocalPool, notify: Listener) -> None:
        if not find_spec("distributed"):
            raise ClusterLabError(
                'Dask is not installed. Install it with: pip install "dask[distributed]"'
            )
        self._address, self._store, self._local, self._notify = address, store, local, notify
        self._running: dict[Entry, tuple[Job, Any]] = {}
        self._workers, self._checked = 1, 0.0
        self._fetching = PATIENCE
        """The seconds that fetching one result may take."""
        self._silence = f"The Dask scheduler at {address} has stopped answering."
        self._having: dict[str, list[str]] = {}
        try:
            self._connect(30)
        except (OSError, ValueError) as error:
            raise ClusterLabError(
                f"No Dask scheduler with a worker answers at {address} ({error}). "
                "The manual's page on commands says how to start them."
            ) from error

    def _connect(self, seconds: float) -> None:
        from distributed import Client

        # Its log would put tracebacks among our messages.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        client = Client(self._address, timeout=min(10, seconds), set_as_default=False)
        try:
            client.wait_for_workers(1, timeout=seconds)
        except BaseException:
            client.close()
            raise
        self._client = client

    def _check(self) -> None:
        """Count the cluster's workers, once a second. If it has none, wait for it to come back."""
        connected = self._client.status == "running"
        if connected and time.monotonic() - self._checked < 1:
            return
        trouble = self._silence
        if connected:
            # Which error a lost scheduler gives depends on the moment at which it stopped.
            with suppress(Exception):
                self._workers = len(self._client.nthreads())
                trouble = "" if self._workers else "The Dask cluster has lost its last worker."
        if trouble:
            self._recover(trouble)
        self._checked = time.monotonic()

    def _leave(self) -> None:
        # A client that has lost its scheduler may be closing itself at this very moment.
        with suppress(Exception, CancelledError):
            self._client.close()

    def _recover(self, trouble: str) -> None:
        self._notify(Event("warning", f"{trouble} Waiting up to {PATIENCE} seconds for it."))
        deadline = time.monotonic() + PATIENCE
        self._leave()
        while (left := deadline - time.monotonic()) > 0:
            with suppress(OSError):
                self._connect(left)
                break
        else:
            raise JobFailed(
                f"{trouble} It was not back within {PATIENCE} seconds. All finished work is kept: "
                "start it again, or do without it, and the same run goes on from there."
            )
        self._notify(Event("note", "The Dask cluster is back."))
        self._having.clear()
        for job, _ in list(self._running.values()):
            self.start(job)

    def _workers_with(self, tool: Tool) -> list[str]:
        """The workers that have the very same model. They are asked once."""
        if (key := repr(tool)) not in self._having:
            found = self._client.run(tool.find, *tool.given, on_error="ignore")
            self._having[key] = [worker for worker, here in found.items() if here is not None]
            if not self._having[key]:
                self._notify(
                    Event("warning", f"No worker has {tool.name}, so it runs on this computer.")
                )
        return self._having[key]

    def _travels(self, job: Job) -> bool:
        return job.portable and (not job.tool or bool(self._workers_with(job.tool)))

    def has_room(self, job: Job) -> bool:
        """Whether the cluster has a free worker; one more job may queue behind them."""
        if job.portable:
            self._check()
        if not self._travels(job):
            return self._local.has_room(job)
        return len(self._running) <= self._workers

    def start(self, job: Job) -> None:
        """Send a job with its inputs. The scheduler keeps both, and reruns it if a worker dies."""
        if not self._travels(job):
            self._running.pop(job.entry, None)
            return self._local.start(job)
        inputs = [_packed(self._store.path(entry)) for entry in job.needs]
        with warnings.catch_warnings(action="ignore"):  # of large inputs, which are intended
            future = self._client.submit(
                partial(_perform_remotely, job, inputs, __version__),
                key=f"clusterlab-{uuid4()}",
                workers=self._workers_with(job.tool) if job.tool else None,
                allow_other_workers=bool(job.tool),
            )
        self._running[job.entry] = job, future
        return None

    def wait(self) -> Update | None:
        """The next finished job from the cluster, or else news from this machine."""
        if self._running:
            self._check()
        for job, future in self._running.values():
            if future.cancelled():
                self._recover(self._silence)
                return None
            if future.done():
                return self._collect(job, future)
        return self._local.wait()

    def _collect(self, job: Job, future: Any) -> Update | None:
        """A result lies on its worker until it is fetched, and is lost if that dies meanwhile."""
        try:
            result = future.result(timeout=self._fetching)
        except TimeoutError:
            if future.done():  # It is still there, so the network is only slow.
                self._fetching *= 2
            return None
        except (Exception, CancelledError) as error:
            if future.cancelled() or (future.status != "error" and isinstance(error, OSError)):
                self._recover(self._silence)
                return None
            result = Failure(f"The cluster could not run it ({type(error).__name__}: {error}).")
        del self._running[job.entry]
        if isinstance(result, Failure):
            return Update(job, 1, True, result)
        self._store.make(job.entry, _unpacker(result))
        return Update(job, 1, True)

    def close(self) -> None:
        """Leave the cluster, which drops our jobs, and stop the local workers."""
        self._running.clear()
        self._local.close()
        self._leave()
