"""The one stream of progress events that feeds the terminal's bar and the window."""

from collections.abc import Callable
from dataclasses import dataclass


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

    kind: str
    message: str = ""
    fraction: float = 0.0
    slice: str = ""
    model: str = ""


Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """A listener that does nothing."""
