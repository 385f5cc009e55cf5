"""Reads groups from a table: lines of `value,group` under a header such as `country,bloc`."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from clusterlab.corpus import columns
from clusterlab.corpus.groups import Grouping, GroupSources, value_key
from clusterlab.corpus.rows import Row, sheets
from clusterlab.corpus.sources import opened
from clusterlab.errors import ClusterLabError, listed

Files = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
"""One path, or several."""

_FORM = "Write a header such as country,bloc, and under it lines such as USA,west."
_UNNAMED = re.compile(r"column \d+")


class GroupFile(NamedTuple):
    """A table of groups as it was read, before it is known which column is a field of the corpus."""

    path: Path
    header: list[str]
    rows: list[tuple[int, Row]]
    notes: list[str]


class Recoding(NamedTuple):
    """New fields of groups by their names, and what must be said about them."""

    groups: dict[str, Grouping]
    notes: list[str]


def read_group_files(files: Files) -> list[GroupFile]:
    """Read tables of groups: CSV, TSV or XLSX."""
    paths = [files] if isinstance(files, str | os.PathLike) else files
    return [_read(Path(path).expanduser()) for path in paths]


def _read(path: Path) -> GroupFile:
    with opened(path, "file of groups") as source:
        tables = [(sheet.name, list(sheet.rows)) for sheet in sheets(source, of_words=True)]
    if lost := [one.problem for one in source.problems if one.lost]:
        raise ClusterLabError(f"The file of groups {path} cannot be read whole. {lost[0]}")
    tables = [(name, rows) for name, rows in tables if rows and len(rows[0][1]) > 1]
    if not tables:
        raise ClusterLabError(f"{path} has no groups. {_FORM}")
    notes, rows = [one.problem for one in source.problems], tables[0][1]
    if len(tables) > 1:
        notes.append(f"Only the sheet “{tables[0][0]}” was read.")
    filled = [name for name in rows[-1][1] if any(row.get(name) for _, row in rows)]
    header = [name for name in filled if not _UNNAMED.fullmatch(name)]
    if len(header) < 2:
        raise ClusterLabError(f"{path} needs two columns that have names and values. {_FORM}")
    if unnamed := [name for name in filled if name not in header]:
        notes.append(f"Left out for want of a name: {listed(unnamed)}.")
    return GroupFile(path, header, rows, [f"{path.name}: {note}" for note in notes])


def recoded(files: Iterable[GroupFile], sources: GroupSources) -> Recoding:
    """The fields that these tables make: one for each column beside that of the documents' field."""
    made = Recoding({}, [])
    for file in files:
        source = next((name for name in file.header if columns.find(sources.names, name)), None)
        if source is None:
            raise ClusterLabError(
                f"The header of {file.path} names no field of the documents: it reads "
                f"“{listed(file.header, 4)}”, and they have {listed(sources.names, 30)}. {_FORM}"
            )
        made.notes.extend(file.notes)
        for name in (name for name in file.header if name != source):
            if columns.find(made.groups, name):
                raise ClusterLabError(
                    f"{file.path} makes the field “{name}” a second time. Put all its groups into "
                    "one column of one file."
                )
            groups, without = _groups(file, source, name)
            made.groups[name] = Grouping(columns.find(sources.names, source) or source, groups)
            try:
                made.notes.extend(sources.checked(name, made.groups[name]))
            except ClusterLabError as error:
                raise ClusterLabError(f"{file.path}: ", *error.parts) from error
            if without:
                made.notes.append(f"{file.path.name} gives no {name} for {listed(without)}.")
    return made


def _groups(file: GroupFile, source: str, name: str) -> tuple[dict[str, str], list[str]]:
    """The group of each value in the column `source`, and the values that are given none."""
    groups: dict[str, str] = {}
    first: dict[str, tuple[int, str]] = {}
    spelt: dict[str, str] = {}
    without = []
    for number, row in file.rows:
        value, group = (" ".join(row.get(column, "").split()) for column in (source, name))
        if not group:
            without.append(value)
            continue
        if not value:
            raise ClusterLabError(f"Row {number} of {file.path} has “{group}” but no {source}.")
        group = spelt.setdefault(value_key(group), group)
        line, earlier = first.setdefault(value_key(value), (number, group))
        if earlier != group:
            raise ClusterLabError(
                f"Row {number} of {file.path} puts “{value}” into “{group}”, but row {line} has it "
                f"in “{earlier}”. Keep one of the two, or make a second field for the other."
            )
        if line == number:
            groups[value] = group
    return groups, [value for value in without if value and value_key(value) not in first]
