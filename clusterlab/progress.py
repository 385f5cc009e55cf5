"""The one stream of progress events that feeds the terminal's bar and the window."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

CellState = Literal["waiting", "running", "done", "failed", "skipped"]


@dataclass(frozen=True)
class Event:
    """Something that happened during a run.

    | `kind` | Means |
    |---|---|
    | `progress` | The stage named by `message` is `fraction` done |
    | `note`, `warning` | `message` is for the user |
    | `waiting`, `running`, `done`, `failed`, `skipped` | The state of `model` in `slice` |
    | `results` | More results can be opened |
    """

    kind: Literal["progress", "note", "warning", "results"] | CellState
    message: str = ""
    fraction: float = 0.0
    slice: str = ""
    model: str = ""


Listener = Callable[[Event], None]
Progress = Callable[[float], None]
"""Is told the share of a piece of work that is done."""


def ignore(event: Event) -> None:
    """A listener that does nothing."""
