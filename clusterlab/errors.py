"""The one error type that users see, and the wording of lists, counts and times in messages."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    """A setting that a message names: as its flag in a terminal, as its control in the window."""

    name: str

    def __str__(self) -> str:
        return "--" + self.name.replace("_", "-")


class ClusterLabError(Exception):
    """Bad input or usage. The message gives the cause and the remedy.

    It is made of parts, which are text and the settings that mend it:
    `ClusterLabError("Resampling needs repeats. Set ", Setting("repeats"), " to 2 or more.")`
    """

    def __init__(self, *parts: str | Setting) -> None:
        super().__init__("".join(map(str, parts)))
        self.parts = parts


def worded(parts: Iterable[str | Setting], controls: Mapping[str, str]) -> str:
    """A message for the window, where each setting is called by the label of its control."""
    return "".join(
        f"“{controls[part.name]}”"
        if isinstance(part, Setting) and part.name in controls
        else str(part)
        for part in parts
    )


class JobFailed(ClusterLabError):
    """A job broke down, through no fault of the input."""


def listed(names: Iterable[object], most: int = 12) -> str:
    """Names for a message: "a, b, c and 4 more"."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def counted(number: int, noun: str) -> str:
    """A number with its noun, for a message: "1 word", "1,200 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    """A rough time, for a message: "about 3 min"."""
    if seconds < 50:
        return "under a minute"
    minutes = max(1, round(seconds / 60))
    return f"about {minutes} min" if minutes < 100 else f"about {seconds / 3600:.0f} hours"
