"""Progress bars and messages on standard error."""

import sys
from typing import NoReturn, Self

from tqdm import tqdm

from clusterlab.progress import Event


class Terminal:
    """A listener with a bar for each stage."""

    def __init__(self, bars_in_logs: bool = True) -> None:
        self._bar: tqdm[NoReturn] | None = None
        self._stage = ""
        self._live = sys.stderr.isatty()
        self._bars = self._live or bars_in_logs

    def __call__(self, event: Event) -> None:
        """Show an event."""
        if event.kind in ("note", "warning"):
            prefix = "Warning: " if event.kind == "warning" else ""
            if not self._live:
                self._close()
            tqdm.write(prefix + event.message, file=sys.stderr)
        elif event.kind == "progress" and self._bars:
            if event.message != self._stage:
                self._close()
                self._stage = event.message
                self._bar = tqdm(
                    desc=f"{event.message:<15}",
                    total=1000,
                    bar_format="{desc}{percentage:4.0f}%|{bar}| {elapsed}<{remaining}",
                    mininterval=0.2 if self._live else 15,
                    maxinterval=60,
                    miniters=0,
                    smoothing=0,
                )
            assert self._bar is not None
            self._bar.update(int(1000 * event.fraction) - self._bar.n)
            if self._bar.n == self._bar.total:
                self._bar.close()

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._stage = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()
