"""A selection of documents as a caption gives it."""

import re
from collections.abc import Mapping, Sequence

_OR = re.compile(r"\s*\|\s*|,(?!\s|\d{3}\b)")
"""A bar, or a comma unlike those inside a value, such as `debt, trade` or `1,000`."""


def in_words(conditions: Sequence[str], themes: Mapping[str, Sequence[str]]) -> str:
    """Conditions as a noun phrase: `1950s or 1980s where country is not USA`.

    `themes` has the labels that each condition on themes names.
    """
    names, clauses = [], []
    for condition in conditions:
        field, equals, values = (part.strip() for part in condition.partition("="))
        verb = "is not" if field.endswith("!") else "is"
        if condition in themes:
            labels = " or ".join(f"“{label}”" for label in themes[condition])
            clauses.append(f"the theme {verb} {labels}")
        elif equals:
            each = " or ".join(value or "blank" for value in _OR.split(values))
            clauses.append(f"{field.rstrip('! ')} {verb} {each}")
        else:
            names.append(_OR.sub(" or ", field))
    subject = _all_of(names) or "the text"
    return f"{subject} where {_all_of(clauses)}" if clauses else subject


def _all_of(parts: Sequence[str]) -> str:
    """Parts joined by "and", with a comma if an "or" would otherwise leave the grouping in doubt."""
    return (", and " if any(" or " in part for part in parts) else " and ").join(parts)
