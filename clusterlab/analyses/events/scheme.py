"""The verb scheme: each verb's class and sub-class, and the stereotyped ones."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from clusterlab.analyses.events.gender import FEMALE, MALE
from clusterlab.bundled import resource
from clusterlab.corpus.rows import Row, sheets
from clusterlab.corpus.sources import opened
from clusterlab.errors import ClusterLabError, listed
from clusterlab.text.lists import category_key


class Scheme(NamedTuple):
    """The type of each verb. A sub-class is named with its class, as in “domestic, cook”.

    Verbs that the file gives no sub-class have their class as theirs.
    """

    types: Mapping[str, tuple[str, str]]
    """A verb's class and sub-class."""
    stereotypes: Mapping[str, str]
    """The gender that a sub-class is traditionally tied to."""


def read_scheme(path: Path | None = None) -> Scheme:
    """The bundled scheme, or a table with the columns verb, class, sub-class and stereotype."""
    path = path or resource("verbs.csv")
    types: dict[str, tuple[str, str]] = {}
    stereotypes: dict[str, str] = {}
    lines: dict[tuple[str, str], int] = {}
    for number, row in _rows(path):
        verb, verb_class, stereotype = row["verb"], row["class"], row.get("stereotype", "")
        sub_class = f"{verb_class}, {row['subclass']}" if row.get("subclass") else verb_class
        problem = ""
        if not verb or not verb_class:
            problem = f"has no {'class' if verb else 'verb'}. Fill it in, or delete the line"
        elif not verb.replace("-", "").replace("'", "").isalpha():
            problem = f"has “{verb}” as its verb. Give one word a line, in its dictionary form"
        elif stereotype not in ("", FEMALE, MALE):
            problem = f"has the stereotype “{stereotype}”. Write female or male, or leave it empty"
        elif types.setdefault(verb, (verb_class, sub_class)) != (verb_class, sub_class):
            problem = (
                f"gives “{verb}” another type than line {lines['verb', verb]}. Keep one of them"
            )
        elif stereotype and stereotypes.setdefault(sub_class, stereotype) != stereotype:
            problem = (
                f"gives “{sub_class}” another stereotype than line "
                f"{lines['stereotype', sub_class]}. Make them agree"
            )
        if problem:
            raise ClusterLabError(f"Line {number} of the verb scheme {path} {problem}.")
        lines.setdefault(("verb", verb), number)
        if stereotype:
            lines.setdefault(("stereotype", sub_class), number)
    return Scheme(types, stereotypes)


def _rows(path: Path) -> list[tuple[int, Row]]:
    """The tidied rows of a verb scheme's file, each with its line number."""
    with opened(path, "verb scheme") as source:
        rows = [row for sheet in sheets(source) for row in sheet.rows]
    for problem in source.problems:
        if problem.lost or (problem.tally and problem.tally.noun == "row"):
            raise ClusterLabError(f"The verb scheme {path} cannot be read whole. {problem.problem}")
    tidied = [(number, _tidied(row)) for number, row in rows]
    if not tidied or any(not {"verb", "class"} <= row.keys() for _, row in tidied):
        found = f"its columns are {listed(rows[-1][1])}" if rows else "it has no verbs"
        raise ClusterLabError(
            f"Line 1 of the verb scheme {path} must name the columns verb, class, sub-class and "
            f"stereotype, with a verb on each line below, but {found}. "
            f"Start from a copy of {resource('verbs.csv')}."
        )
    return tidied


def _tidied(row: Row) -> Row:
    """A row with its cells in lower case, under column names that have only letters."""
    return {
        "".join(filter(str.isalpha, name.lower())): category_key(cell) for name, cell in row.items()
    }
