"""What each tagger's module returns from `locate` and from `load`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

Capitals = Mapping[str, tuple[int, int]]
"""For a word in lower case: how often it is capitalised in mid-sentence, and how often not."""

Tagger = Callable[[Sequence[Sequence[str]], Capitals], list[list[str]]]
"""Takes tokenised sentences, and returns a universal part-of-speech tag for each token."""


@dataclass(frozen=True)
class TaggerChoice:
    """A tagger that is known to be on this machine. A module gives it from `locate`."""

    name: str
    language: str
    model: str = ""
    version: str = ""
    """Changes whenever the tags might."""
