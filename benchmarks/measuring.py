"""Time and peak memory of a command with all its processes."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    total_gb: float
    """The peak of all processes together."""
    largest_gb: float
    """The peak of any one process."""


def measured(*arguments: object) -> Cost:
    """Run Python with these arguments."""
    with tempfile.TemporaryFile() as output:
        started, total, largest = time.perf_counter(), 0, 0
        command = [sys.executable, *map(str, arguments)]
        process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [one.memory_info().rss for one in (process, *process.children(True))]
                total, largest = max(total, sum(sizes)), max(largest, *sizes)
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        if process.returncode:
            output.seek(0)
            sys.exit(output.read().decode(errors="replace")[-3000:])
    return Cost(seconds, total / 1e9, largest / 1e9)
