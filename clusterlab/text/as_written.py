"""Shows words as the corpus writes them. Light enough for the window."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_WORD = re.compile(r"[^\W\d][\w'.-]*")


@dataclass(frozen=True)
class AsWritten:
    """`written("south_africa")` is *South Africa*."""

    forms: Mapping[str, str] = field(default_factory=dict)
    """Only of the words that the corpus writes otherwise."""

    def __call__(self, word: str) -> str:
        """One word."""
        return self.forms.get(word) or (word.replace("_", " ").title() if "_" in word else word)

    def within(self, text: str) -> str:
        """A list of words, with whatever stands between them."""
        return _WORD.sub(lambda match: self(match[0]), text)
