"""Runs jobs on a Dask cluster. No disk is shared: inputs and results travel as bytes."""

import tempfile
import warnings
from asyncio import CancelledError
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from clusterlab import __version__
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.executors import LocalPool, Update
from clusterlab.jobs.job import Job, perform
from clusterlab.jobs.store import Entry, Store
from clusterlab.jobs.worker import Failure

Files = dict[str, bytes]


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
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root, threadpool_limits(1):
            store = Store(Path(root))
            for entry, files in zip(job.needs, inputs, strict=True):
                store.make(entry, _unpacker(files))
            perform(job, store.root, lambda _: None)
            return _packed(store.root / job.entry.name)
    except Exception as error:
        return Failure.of(error)


class DaskCluster:
    """Jobs that read the user's files, and those that cost less than sending them, stay here."""

    def __init__(self, address: str, store: Store, local: LocalPool) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ClusterLabError(
                'Dask is not installed. Install it with: pip install "dask[distributed]"'
            ) from None
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
            self._client.wait_for_workers(1, timeout=30)
        except (OSError, ValueError) as error:
            raise ClusterLabError(
                f"No Dask scheduler with a worker answers at {address} ({error}). "
                "Start them with `dask scheduler` and `dask worker ADDRESS`."
            ) from error
        self._store, self._local = store, local
        self._running: dict[Entry, tuple[Job, Any]] = {}
        self._threads = 1

    def has_room(self, job: Job) -> bool:
        """Whether the cluster has a free thread; one more job may queue behind them."""
        if not job.portable:
            return self._local.has_room(job)
        with suppress(OSError):
            self._threads = sum(self._client.nthreads().values())
        return len(self._running) <= self._threads

    def start(self, job: Job) -> None:
        """Send a job with its inputs. The scheduler keeps both, and reruns it if a worker dies."""
        if not job.portable:
            return self._local.start(job)
        inputs = [_packed(self._store.path(entry)) for entry in job.needs]
        with warnings.catch_warnings(action="ignore"):  # of large inputs, which are intended
            future = self._client.submit(
                partial(_perform_remotely, job, inputs, __version__), key=f"clusterlab-{uuid4()}"
            )
        self._running[job.entry] = job, future
        return None

    def wait(self) -> Update | None:
        """The next finished job from the cluster, or else news from this machine."""
        for job, future in self._running.values():
            if future.done():
                del self._running[job.entry]
                return Update(job, 1, True, self._collect(job, future))
        return self._local.wait()

    def _collect(self, job: Job, future: Any) -> Failure | None:
        try:
            result = future.result()
        except (Exception, CancelledError) as error:
            return Failure(f"The cluster could not run it ({type(error).__name__}: {error}).")
        if isinstance(result, Failure):
            return result
        self._store.make(job.entry, _unpacker(result))
        return None

    def close(self) -> None:
        """Leave the cluster, which drops our jobs, and stop the local workers."""
        self._running.clear()
        self._local.close()
        self._client.close()
