"""The one error type that users see, and the wording of lists, counts and times in messages."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    """A setting that a message names: as its flag in a terminal, as its control in the window."""

    name: str

    def __str__(self) -> str:
        return "--" + self.name.replace("_", "-")

    def in_note(self) -> str:
        """The setting's name in quoted words, for text that terminal and window both show."""
        return f"“{self.name.replace('_', ' ')}”"

    def in_window(self, labels: Mapping[str, str]) -> str:
        """The quoted label of this setting's control, or its name if `labels` has none."""
        return f"“{labels[self.name]}”" if self.name in labels else self.in_note()


@dataclass(frozen=True)
class Download(Setting):
    """A download that a message names: as its command in a terminal, as its button in the window."""

    command: str

    def __str__(self) -> str:
        return f"`{self.command}`"

    def in_note(self) -> str:
        """The download's button and its command, for text that terminal and window both show."""
        return f"{self.name} (in a terminal, {self})"

    def in_window(self, labels: Mapping[str, str]) -> str:
        """The words that point to this download's button, which are its `name`."""
        return self.name


class ClusterLabError(Exception):
    """Bad input or usage. The message gives the cause and the remedy.

    It is made of parts, which are text and the settings that remedy it:
    `ClusterLabError("Resampling needs repeats. Set ", Setting("repeats"), " to 2 or more.")`
    """

    def __init__(self, *parts: str | Setting) -> None:
        super().__init__("".join(map(str, parts)))
        self.parts = parts

    @property
    def note(self) -> str:
        """The error's message as text to store or pass on, which suits terminal and window alike."""
        return "".join(part if isinstance(part, str) else part.in_note() for part in self.parts)


def worded(parts: Iterable[str | Setting], labels: Mapping[str, str]) -> str:
    """Join a message's parts for the window, calling each setting by the label of its control."""
    return "".join(part if isinstance(part, str) else part.in_window(labels) for part in parts)


class JobFailed(ClusterLabError):
    """A job broke down, through no fault of the input."""


def listed(names: Iterable[object], most: int = 12) -> str:
    """Join the first `most` names for a message, and count the rest: "a, b, c and 4 more"."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def with_and(names: Iterable[str]) -> str:
    """Join all of some names for a sentence: "a, b and c"."""
    *earlier, last = names
    return f"{', '.join(earlier)} and {last}" if earlier else last


def counted(number: int, noun: str) -> str:
    """A number with its noun, for a message: "1 word", "1,200 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    """A number of seconds as a rough time, for a message: "about 3 min"."""
    if seconds < 50:
        return "under a minute"
    minutes = max(1, round(seconds / 60))
    return f"about {minutes} min" if minutes < 100 else f"about {seconds / 3600:.0f} hours"
