"""Waits for files that another program holds.

On Windows an open file cannot be replaced, moved or deleted. Virus scanners, OneDrive and
ClusterLab's own helpers all hold files for a moment.
"""

import gc
import sys
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def retry_if_locked(action: Callable[[], Result], seconds: float = 20) -> Result:
    """Do something to a file, and on Windows keep trying for so long while that is refused."""
    deadline, pause = time.monotonic() + seconds, 0.02
    while True:
        try:
            return action()
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
        gc.collect()  # an array that nothing uses any more may still map the file
        time.sleep(pause)
        pause = min(2 * pause, 0.5)
