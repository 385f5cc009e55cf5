"""Columns that are named after the user's fields, themes or queries, with no name twice."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import pandas as pd

_RESERVED_IN_R = frozenset(
    [
        "if",
        "else",
        "repeat",
        "while",
        "function",
        "for",
        "in",
        "next",
        "break",
        "TRUE",
        "FALSE",
        "NULL",
        "Inf",
        "NaN",
        "NA",
    ]
)


def _unused(field: str, taken: set[str]) -> str:
    """A field's name, with `metadata_` in front if it is taken. It is taken from then on."""
    while field in taken:
        field = f"metadata_{field}"
    taken.add(field)
    return field


def field_columns(fields: Sequence[Mapping[str, str]], taken: Iterable[str]) -> pd.DataFrame:
    """Documents' fields as a table with a row for each, to stand beside the columns `taken`."""
    used = set(taken)
    made = {
        _unused(name, used): [own.get(name, "") for own in fields]
        for name in dict.fromkeys(chain(*fields))
    }
    return pd.DataFrame(made, range(len(fields)))


def named_after(fields: Mapping[str, str], columns: Iterable[str]) -> dict[str, str]:
    """New names for those of a table's columns that hold a field's values: the fields' own."""
    used = set(columns) - set(fields)
    return {column: _unused(field, used) for column, field in fields.items() if field}


def identifier(text: str) -> str:
    """The letters and digits of a text, with one underscore for each run of other characters."""
    kept = (
        c if unicodedata.category(c)[0] in "LM" or c.isdecimal() else " "
        for c in unicodedata.normalize("NFC", text)
    )
    return "_".join("".join(kept).split())


def variable_names(wanted: Iterable[str]) -> list[str]:
    """Names that R reads unchanged, and that differ in more than case, as Excel's tables need.

    A name that would repeat an earlier one gets `_2`, `_3` and so on.
    """
    made: dict[str, str] = {}
    for text in wanted:
        name = stem = identifier(text)
        if not name[:1].isalpha() or name in _RESERVED_IN_R:
            name = stem = f"field_{name}".rstrip("_")
        number = 1
        while name.casefold() in made:
            name = f"{stem}_{(number := number + 1)}"
        made[name.casefold()] = name
    return list(made.values())
