"""Counts broken down by one field or by two: the cells of such a table, and its words."""

from collections.abc import Sequence

import numpy as np

from clusterlab.analyses.themes.selection import selected, selection_in_words
from clusterlab.corpus import columns
from clusterlab.errors import ClusterLabError, counted, listed
from clusterlab.project.results import Results
from clusterlab.text.arrays import Array

Grouping = tuple[list[str], Array]
"""A field's values, and each item's place among them, or -1."""


def two_fields(results: Results, named: str | Sequence[str]) -> tuple[str, str]:
    """The field that a user has named and the second one, which may be empty.

    They may be a list, or one text such as `year,bloc`.
    """
    present = {name for one in results.documents for name in one["fields"]}
    fields = [
        part.strip()
        for text in ([named] if isinstance(named, str) else named)
        for part in ([text] if columns.find(present, text) else text.split(","))
    ]
    if not (0 < len(fields) <= 2 and all(fields)):
        given = listed(f"“{name}”" for name in fields) or "none"
        raise ClusterLabError(f"Name one field or two, such as year,country. You gave: {given}.")
    if len({columns.find(present, name) or name for name in fields}) < len(fields):
        raise ClusterLabError(f"The field “{fields[0]}” is named twice. Name two different ones.")
    return fields[0], "".join(fields[1:])


def crossed(first: Grouping, second: Grouping | None) -> tuple[list[tuple[str, str]], Array]:
    """The pairs of two fields' values that occur, in order, and each item's place in those, or -1.

    Without a second field, the second value of each pair is empty.
    """
    (names, places), (others, inner) = first, second or ([""], np.zeros_like(first[1]))
    codes = np.where(places >= 0, places * len(others) + inner, -1)
    present = np.unique(codes[codes >= 0])
    pairs = [(names[n // len(others)], others[n % len(others)]) for n in present.tolist()]
    return pairs, np.where(codes >= 0, np.searchsorted(present, codes), -1)


def is_time(results: Results, field: str) -> bool:
    """Whether a field's values are years or periods."""
    return field in ("year", "decade") or (field == "slice" and results.slicing.needs_dates)


def by_words(*fields: str) -> str:
    """How a count is broken down, to follow its name: ` by year and bloc`, or nothing."""
    named = " and ".join(name for name in fields if name not in ("", "all"))
    return f" by {named}" if named else ""


def basis(results: Results, within: Sequence[str]) -> str:
    """The text that a count rests on, such as `3,400 words of 12 documents (1950s)`."""
    stretches = selected(results, within)
    number, words = len(np.unique(stretches.documents)), int(stretches.sizes.sum())
    selection = f" ({selection_in_words(results, within)})" if within else ""
    return f"{counted(words, 'word')} of {counted(number, 'document')}{selection}"
