"""The rows and columns of a table that go on paper. Light enough for the window."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from clusterlab.errors import counted
from clusterlab.output.grids import Grid, shown
from clusterlab.rows import Row
from clusterlab.text.as_written import AsWritten

USUAL_ROWS, MOST_PRINTED, _USUAL_COLUMNS = 20, 100, 8
_ALWAYS_PRINTED = ("warnings", "all_documents", "all_words", "per_million_low", "per_million_high")


class TableChoice(Struct, frozen=True, forbid_unknown_fields=True):
    """What the user saw of a table, and chose from it."""

    columns: list[str]
    offered: list[str]
    """All the columns that were on screen."""
    search: str = ""
    sorted_by: str = ""
    descending: bool = False
    rows: list[Row] = []
    """The selected rows, each by the cells that name it. If there are none, the first are taken."""
    most: int = USUAL_ROWS


class TableDesign(NamedTuple):
    """A choice that the user can change, with the heading of each column that it offers."""

    choice: TableChoice
    headings: dict[str, str]


class PrintedTable(NamedTuple):
    """A table for paper."""

    cells: dict[str, list[str]]
    extent: str
    """Sentences that say which rows these are, unless they are all."""
    missing: list[str]
    """The names of the selected rows that the table no longer has."""


def usual_columns(grid: Grid, offered: Sequence[str], sorted_by: str) -> list[str]:
    """The first columns that are not empty, as many as fit a page, and any that the reader needs."""
    filled = [name for name in offered if any(v not in (None, "") for v in grid.columns[name])]
    needed = {*filled[:_USUAL_COLUMNS], sorted_by, *_ALWAYS_PRINTED}
    return [name for name in filled if name in needed or name.endswith(("_q", "significant"))]


def row_names(grid: Grid, offered: Sequence[str], numbers: Sequence[int]) -> list[Row]:
    """The cells by which these rows are known in other results: the fewest that tell all apart.

    Text comes first, since a cluster's number or a word's rank can pass to another.
    """
    texts = [name for name in offered if any(isinstance(v, str) for v in grid.columns[name])]
    names: list[str] = []
    for name in dict.fromkeys([*texts, *offered]):
        names.append(name)
        if len(set(zip(*(grid.columns[one] for one in names), strict=True))) == len(grid):
            break
    return [{name: grid.columns[name][number] for name in names} for number in numbers]


def rows_named(grid: Grid, name: Row) -> list[int]:
    """The indices of the rows that have these cells."""
    found = zip(*(grid.columns[column] for column in name), strict=True)
    wanted = tuple(name.values())
    return [number for number, cells in enumerate(found) if cells == wanted]


def printed_table(grid: Grid, choice: TableChoice, written: AsWritten) -> PrintedTable:
    """The chosen part of a grid, with its cells as they are shown on screen."""
    shown_part = Grid({name: grid.columns[name] for name in choice.offered if name in grid.columns})
    order = shown_part.arranged(choice.search, choice.sorted_by, choice.descending)
    found = [rows_named(grid, name) for name in choice.rows]
    if choice.rows:
        selected = {number for own in found for number in own}
        numbers = [number for number in order if number in selected]
        extent = f"A selection of {len(numbers):,} from {counted(len(order), 'row')}"
    else:
        numbers = order[: min(choice.most, MOST_PRINTED)]
        extent = f"The first {len(numbers):,} of {counted(len(order), 'row')}"
    if len(numbers) == len(order):
        extent = "The rows" if choice.search else ""
    if choice.search:
        extent += f" that contain “{choice.search}”"
    sentences = [f"{extent}."] if extent else []
    if choice.sorted_by:
        direction = "descending" if choice.descending else "ascending"
        sentences.append(f"In {direction} order of {grid.heading(choice.sorted_by)}.")
    return PrintedTable(
        {
            grid.heading(name): [
                shown(name, grid.columns[name][number], written) for number in numbers
            ]
            for name in choice.columns
        },
        " ".join(sentences),
        [
            " ".join(filter(None, (shown(*cell, written) for cell in name.items())))
            for name, own in zip(choice.rows, found, strict=True)
            if not own
        ],
    )
