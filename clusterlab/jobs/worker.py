"""A fresh Python process that runs the functions it is sent, and can be stopped at any moment.

`multiprocessing` would import the user's script again in each worker, and its pools can neither
stop one task nor outlive a worker's crash.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

import psutil

from clusterlab.errors import ClusterLabError, JobFailed, Setting
from clusterlab.interpreter import child_python

_ONE_THREAD = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"),
)
_PYTHON_ERROR = 1
"""The exit status of a Python that met an error, as opposed to one that was killed."""


class Failure(NamedTuple):
    """Why a call gave no result."""

    message: str
    trace: str = ""
    """Empty where the error was foreseen, and the message says it all."""
    bad_input: bool = False
    parts: tuple[str | Setting, ...] = ()
    """The message as its error had it, if that may name settings."""

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        """Describe an exception for the user."""
        if isinstance(error, ClusterLabError):
            return cls(error.note, "", not isinstance(error, JobFailed), error.parts)
        if isinstance(error, MemoryError):
            return cls(
                "It ran out of memory. Run fewer jobs (processes) at once, or use smaller slices."
            )
        trace = "".join(traceback.format_exception(error))
        if isinstance(error, OSError) and error.strerror:
            where = f" ({error.filename})" if error.filename else ""
            return cls(f"{error.strerror}{where}. Check the disk's space and permissions.", trace)
        return cls(f"Unexpected error: {type(error).__name__}: {str(error)[:300]}", trace)


DIED = Failure(
    "The worker process stopped unexpectedly, perhaps for lack of memory. "
    "Run again to resume, with fewer jobs at once if it recurs."
)
NOT_STARTED = Failure(
    "A worker process could not start. The log says why. If the variable PYTHONHOME or PYTHONPATH "
    "is set, unset it; otherwise install ClusterLab again."
)

Message = tuple[Literal["event", "done", "failed", "died"], Any]
"""`event` and what the function reported, `done` and its result, or `failed` or `died` and why."""

_channel: IO[bytes] | None = None
_channel_lock = threading.Lock()


def report(value: object) -> None:
    """From inside a worker, send a progress value to the process that started it."""
    _reply("event", value)


def _reply(kind: str, value: object) -> None:
    """Send a message from this worker to its parent process. Outside a worker, do nothing."""
    if _channel:
        data = pickle.dumps((kind, value))
        with _channel_lock:
            _channel.write(data)
            _channel.flush()


class Worker:
    """A worker process, as its parent sees it. `deliver` is called on a thread of its own, with each message."""

    def __init__(self, deliver: Callable[["Worker", Message], None], log: Path | None) -> None:
        python, environment = child_python()
        environment |= dict.fromkeys(_ONE_THREAD, "1") | {"PYTHONHASHSEED": "0"}
        # This package may be run from a checkout that is not installed.
        start = (
            f"import sys; sys.path[:] = {[os.path.abspath(entry) for entry in sys.path]!r}; "
            "from clusterlab.jobs.worker import serve; serve()"
        )
        # Ctrl+C is for the parent alone, which then stops its workers.
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        with open(log or os.devnull, "ab") as errors:
            self._process = subprocess.Popen(
                [*python, "-c", start],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment,
                start_new_session=True,
                creationflags=flags,
            )
        self._stopped = False
        self._listener = threading.Thread(target=self._listen, args=[deliver], daemon=True)
        self._listener.start()

    def call(self, function: Callable[..., object], /, *args: object) -> None:
        """Have the worker run `function(*args)`, without waiting. Calls run one after another."""
        assert self._process.stdin
        # If the process is dead, the listener says so.
        with suppress(OSError):
            self._process.stdin.write(pickle.dumps(pickle.dumps((function, args))))
            self._process.stdin.flush()

    def _listen(self, deliver: Callable[["Worker", Message], None]) -> None:
        """Pass each message from the worker to `deliver`, and a last one if it dies unexpectedly."""
        assert self._process.stdout
        started = False
        with self._process.stdout as replies, suppress(EOFError, OSError, pickle.UnpicklingError):
            started = bool(pickle.load(replies))
            while True:
                deliver(self, pickle.load(replies))
        if not self._stopped:
            with suppress(subprocess.TimeoutExpired):
                started = started or self._process.wait(1) != _PYTHON_ERROR
            deliver(self, ("died", DIED if started else NOT_STARTED))

    def stop(self) -> None:
        """End the process and any that it started, at once."""
        self._stopped = True
        children = []
        if self._process.poll() is None:
            with suppress(psutil.Error):
                children = psutil.Process(self._process.pid).children(recursive=True)
        self._process.kill()
        for child in children:
            with suppress(psutil.Error):
                child.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()


def serve() -> None:
    """Run a worker's main loop: take calls from standard input, and send back their results.

    It exits as soon as its parent process is gone, even in the middle of a call.
    """
    global _channel
    # Libraries may print or read; the pipes to the parent are moved out of their way.
    requests, _channel = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _reply("started", None)
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def receive() -> None:
        try:
            while True:
                calls.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=receive, daemon=True).start()
    sys.unraisablehook = _unless_gensim
    while True:
        try:
            function, args = pickle.loads(calls.get())
            _reply("done", function(*args))
        except Exception as error:
            failure = Failure.of(error)
            print(failure.trace, file=sys.stderr, end="", flush=True)
            _reply("failed", failure)


def _unless_gensim(unraisable: "sys.UnraisableHookArgs") -> None:
    """Print an exception that cannot be raised, unless it is gensim's harmless one."""
    # gensim 4.4 takes a dot product of exactly -1 for an error code. It is harmless.
    if "our_dot" not in str(unraisable.object):
        sys.__unraisablehook__(unraisable)
