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
from clusterlab.jobs.job import Job, RequiredModel, run_job
from clusterlab.jobs.store import Entry, Store
from clusterlab.jobs.worker import Failure
from clusterlab.progress import Event, Listener
from clusterlab.version import __version__

Files = dict[str, bytes]
RECONNECT_SECONDS = 60
"""The seconds that a run waits for a cluster which has lost its scheduler or its last worker."""
_ONE_JOB = threading.Lock()
"""Jobs in one process would share PyTorch's random state and the limit on threads."""


def _read_files(folder: Path) -> Files:
    """Read the files of a store entry into a map from name to bytes, to send to another machine."""
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "entry.json"}


def _file_writer(files: Files) -> Callable[[Path], None]:
    """Return a function that writes these files into the folder that it is given."""

    def write(folder: Path) -> None:
        for name, content in files.items():
            (folder / Path(name).name).write_bytes(content)

    return write


def _perform_remotely(job: Job, inputs: list[Files], version: str) -> Files | Failure:
    """Run a job on a Dask worker, in a temporary store, and return its files or its failure."""
    from threadpoolctl import threadpool_limits

    if version != __version__:
        return Failure(
            f"A worker has ClusterLab {__version__}, not {version}. Install one version."
        )
    try:
        if job.required_model:
            if (here := job.required_model.find(*job.required_model.given)) is None:
                return Failure(
                    f"The workers that have {job.required_model.name} are gone. Run it again."
                )
            job = replace(job, arguments={**job.arguments, **here})
        with (
            _ONE_JOB,
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root,
            threadpool_limits(1),
        ):
            store = Store(Path(root))
            for entry, files in zip(job.needs, inputs, strict=True):
                store.make(entry, _file_writer(files))
            run_job(job, store.root, lambda _: None)
            return _read_files(store.root / job.entry.name)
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
        self._fetch_timeout = RECONNECT_SECONDS
        """The seconds that fetching one result may take."""
        self._no_answer = f"The Dask scheduler at {address} has stopped answering."
        self._workers_by_model: dict[str, list[str]] = {}
        try:
            self._connect(30)
        except (OSError, ValueError) as error:
            raise ClusterLabError(
                f"No Dask scheduler with a worker answers at {address} ({error}). "
                "The manual's page on commands says how to start them."
            ) from error

    def _connect(self, seconds: float) -> None:
        """Connect to the Dask scheduler, and wait up to `seconds` for it to have a worker."""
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

    def _check_connection(self) -> None:
        """Count the cluster's workers, once a second. If it has none, wait for it to come back."""
        connected = self._client.status == "running"
        if connected and time.monotonic() - self._checked < 1:
            return
        trouble = self._no_answer
        if connected:
            # Which error a lost scheduler gives depends on the moment at which it stopped.
            with suppress(Exception):
                self._workers = len(self._client.nthreads())
                trouble = "" if self._workers else "The Dask cluster has lost its last worker."
        if trouble:
            self._reconnect(trouble)
        self._checked = time.monotonic()

    def _disconnect(self) -> None:
        """Close the connection to the Dask scheduler, ignoring errors."""
        # A client that has lost its scheduler may be closing itself at this very moment.
        with suppress(Exception, CancelledError):
            self._client.close()

    def _reconnect(self, trouble: str) -> None:
        """Warn of `trouble`, reconnect to the cluster and resend the running jobs, or fail in a
        minute.
        """
        self._notify(
            Event("warning", f"{trouble} Waiting up to {RECONNECT_SECONDS} seconds for it.")
        )
        deadline = time.monotonic() + RECONNECT_SECONDS
        self._disconnect()
        while (left := deadline - time.monotonic()) > 0:
            with suppress(OSError):
                self._connect(left)
                break
        else:
            raise JobFailed(
                f"{trouble} It was not back within {RECONNECT_SECONDS} seconds. All finished work is kept: "
                "start it again, or do without it, and the same run goes on from there."
            )
        self._notify(Event("note", "The Dask cluster is back."))
        self._workers_by_model.clear()
        for job, _ in list(self._running.values()):
            self.start(job)

    def _workers_with(self, required_model: RequiredModel) -> list[str]:
        """List the addresses of the Dask workers that have this very model. They are asked once."""
        if (key := repr(required_model)) not in self._workers_by_model:
            found = self._client.run(required_model.find, *required_model.given, on_error="ignore")
            self._workers_by_model[key] = [
                worker for worker, here in found.items() if here is not None
            ]
            if not self._workers_by_model[key]:
                self._notify(
                    Event(
                        "warning",
                        f"No worker has {required_model.name}, so it runs on this computer.",
                    )
                )
        return self._workers_by_model[key]

    def _runs_remotely(self, job: Job) -> bool:
        """Whether a job goes to the cluster: it is portable, and a worker has any model that it
        needs.
        """
        return job.portable and (
            not job.required_model or bool(self._workers_with(job.required_model))
        )

    def has_room(self, job: Job) -> bool:
        """Whether the job could start now, on the cluster or, if it stays here, in the local pool."""
        if job.portable:
            self._check_connection()
        if not self._runs_remotely(job):
            return self._local.has_room(job)
        return len(self._running) <= self._workers

    def start(self, job: Job) -> None:
        """Send a job and its inputs to the cluster, or start it here if it cannot be sent."""
        if not self._runs_remotely(job):
            self._running.pop(job.entry, None)
            return self._local.start(job)
        inputs = [_read_files(self._store.path(entry)) for entry in job.needs]
        with warnings.catch_warnings(action="ignore"):  # of large inputs, which are intended
            future = self._client.submit(
                partial(_perform_remotely, job, inputs, __version__),
                key=f"clusterlab-{uuid4()}",
                workers=self._workers_with(job.required_model) if job.required_model else None,
                allow_other_workers=bool(job.required_model),
            )
        self._running[job.entry] = job, future
        return None

    def wait(self) -> Update | None:
        """Return a job that the cluster has finished, or else the next local update, or None."""
        if self._running:
            self._check_connection()
        for job, future in self._running.values():
            if future.cancelled():
                self._reconnect(self._no_answer)
                return None
            if future.done():
                return self._collect(job, future)
        return self._local.wait()

    def _collect(self, job: Job, future: Any) -> Update | None:
        """Fetch a finished job's files from the cluster into the store, and return its update.

        None if the fetch timed out or the connection was lost, so that it has to be tried again.
        """
        try:
            result = future.result(timeout=self._fetch_timeout)
        except TimeoutError:
            if future.done():  # It is still there, so the network is only slow.
                self._fetch_timeout *= 2
            return None
        except (Exception, CancelledError) as error:
            if future.cancelled() or (future.status != "error" and isinstance(error, OSError)):
                self._reconnect(self._no_answer)
                return None
            result = Failure(f"The cluster could not run it ({type(error).__name__}: {error}).")
        del self._running[job.entry]
        if isinstance(result, Failure):
            return Update(job, 1, True, result)
        self._store.make(job.entry, _file_writer(result))
        return Update(job, 1, True)

    def close(self) -> None:
        """Leave the cluster, which drops our jobs, and stop the local workers."""
        self._running.clear()
        self._local.close()
        self._disconnect()
