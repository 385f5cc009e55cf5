"""A selection of documents as a caption gives it. Light enough for the window."""

import re

_OR = re.compile(r"\s*\|\s*|,(?!\s|\d{3}\b)")
"""A bar, or a comma unlike those inside a value, such as `debt, trade` or `1,000`."""


def in_words(selection: str) -> str:
    """Conditions with words for their signs: `1950s or 1980s; country is not USA`."""
    return re.sub(r"\s*!=\s*", " is not ", _OR.sub(" or ", selection))
