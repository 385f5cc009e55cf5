"""Starts another Python that is as closed to the computer's settings as this one.

The installer starts Python with `-I`, so that another Python's variables and packages do no harm.
"""

import os
import sys


def python_command() -> list[str]:
    """This Python with its isolating flags, for a process that is started from elsewhere."""
    return [*_with_paths_as_here(), *(["-E"] if sys.flags.ignore_environment else [])]


def child_python() -> tuple[list[str], dict[str, str]]:
    """The command and the environment for a process that this one starts.

    Variables that this Python ignores are left out. `-E` or `-I` would also make the child ignore
    `PYTHONHASHSEED`, and would not protect the processes that it starts in turn.
    """
    environment = {
        name: value
        for name, value in os.environ.items()
        if not (sys.flags.ignore_environment and name.startswith("PYTHON"))
    }
    return _with_paths_as_here(), environment


def _with_paths_as_here() -> list[str]:
    flags = {"-s": sys.flags.no_user_site, "-P": sys.flags.safe_path}
    return [sys.executable, *(flag for flag, is_set in flags.items() if is_set)]
