"""The command line. Results go to standard output; progress and warnings to standard error."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from clusterlab.errors import ClusterLabError, JobFailed


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 when done, 1 if a job failed, 2 for bad input."""
    from clusterlab.cli.parser import parser

    # Or Python would end each command by searching all the libraries' objects for garbage.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe or a file gets UTF-8 on every system; a console keeps what it can show.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    options = parser().parse_args(arguments)
    try:
        from clusterlab.cli import commands

        status: int = getattr(commands, options.action)(options)
        if sys.stdout:
            sys.stdout.flush()
    except ClusterLabError as error:
        print(f"clusterlab: {error}", file=sys.stderr)
        return 1 if isinstance(error, JobFailed) else 2
    except KeyboardInterrupt:
        print("\nStopped. Finished work is kept: the same command resumes.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        from clusterlab.jobs.log import log_error

        print(f"clusterlab: {log_error(error)}", file=sys.stderr)
        return 1
    return status
