"""The one error type that users see."""

from collections.abc import Iterable


class ClusterLabError(Exception):
    """Bad input or usage. The message gives the cause and the remedy."""


def listed(names: Iterable[object], most: int = 12) -> str:
    """Names for a message: "a, b, c and 4 more"."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def counted(number: int, noun: str) -> str:
    """A number with its noun, for a message: "1 word", "1,200 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
