"""Writes files whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from clusterlab.errors import ClusterLabError
from clusterlab.locked_files import retry_if_locked


@contextmanager
def atomic_write(
    path: Path, mode: str = "w", encoding: str | None = "utf-8", timeout: float = 20
) -> Iterator[IO[Any]]:
    """Open a temporary file that atomically replaces `path` when the block ends without an error.

    If another program has locked `path`, this waits up to `timeout` seconds.
    """
    partial = path.with_name(f".{path.name[:100]}.{os.getpid()}.part")
    try:
        binary = "b" in mode
        with partial.open(
            mode,
            encoding=None if binary else encoding,
            errors=None if binary else "backslashreplace",  # for a path that is not Unicode
            newline=None if binary else "",
        ) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        retry_if_locked(lambda: partial.replace(path), timeout)
    finally:
        partial.unlink(missing_ok=True)


def cannot_write(error: OSError, where: Path) -> ClusterLabError:
    """An error for the user, with remedies, from a failure to write to `where`."""
    return ClusterLabError(
        f"Cannot write to {error.filename2 or error.filename or where} ({error.strerror or error}). "
        "Free some space, close programs that have the file open, or choose another folder."
    )
