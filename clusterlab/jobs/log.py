"""The log for errors that happen outside a project."""

import tempfile
from datetime import datetime
from pathlib import Path

from platformdirs import user_log_path

from clusterlab.jobs.worker import Failure


def log_path() -> Path:
    """The user's log file, or a temporary one where that cannot be written."""
    try:
        path = user_log_path("ClusterLab", appauthor=False, ensure_exists=True) / "log.txt"
        path.touch()
    except OSError:
        path = Path(tempfile.mkdtemp(prefix="clusterlab-")) / "log.txt"
    return path


def log_error(error: BaseException) -> str:
    """Write an unexpected error to the log, and return a short message with the log's path."""
    failure, path = Failure.of(error), log_path()
    if not failure.trace:
        return failure.message
    with path.open("a", encoding="utf-8") as log:
        log.write(f"\n{datetime.now().astimezone():%Y-%m-%d %H:%M:%S}\n{failure.trace}")
    return f"{failure.message} Details are in {path}."
