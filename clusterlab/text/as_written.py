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
        """Return a normalised word with the capitals and spaces that the corpus gives it."""
        return self.forms.get(word) or (word.replace("_", " ").title() if "_" in word else word)

    def within(self, text: str) -> str:
        """Return the text with each normalised word in it as the corpus writes it."""
        return _WORD.sub(lambda match: self(match[0]), text)
