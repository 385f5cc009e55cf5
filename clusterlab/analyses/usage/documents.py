"""A row for each document, with its fields, counts of queries and its themes, for R or Excel."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clusterlab.analyses.themes.breakdown import basis
from clusterlab.analyses.themes.selection import selected, selected_passages
from clusterlab.analyses.usage.columns import DOCUMENT_COUNTS
from clusterlab.analyses.usage.replies import Search
from clusterlab.analyses.usage.search import found
from clusterlab.errors import counted
from clusterlab.output.field_columns import identifier, variable_names
from clusterlab.output.grids import MOST_ROWS, Grid
from clusterlab.project.results import DocumentRecord, Results
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import Array

_LONGEST_PART = 30
"""The most characters of a theme's label or of a query that go into a column's name."""


class DocumentTable(NamedTuple):
    """The table, what each of its columns means, and what its reader must be told."""

    frame: pd.DataFrame
    meanings: dict[str, str]
    notes: list[str]


class _Column(NamedTuple):
    name: str
    meaning: str
    values: Any


def document_table(
    results: Results, searches: Sequence[Search], within: Sequence[str] = ()
) -> DocumentTable:
    """A row for each document of a selection.

    If the selection names themes, the words, shares and hits are those of their passages alone.
    """
    texts, stretches = texts_of(results), selected(results, within)
    numbers, rows = np.unique(stretches.documents, return_inverse=True)
    documents = [texts.documents[number] for number in numbers.tolist()]
    words = np.bincount(rows, stretches.sizes).astype(np.int64)
    own = list(_own_columns(documents, words))

    hits = []
    for search in searches:
        first, end = stretches.bounds_in(found(results, search).starts)
        name = _part(search.query.replace("|", " or ").replace("*", " any "))
        counts = np.bincount(rows, end - first).astype(np.int64)
        hits.append(_Column(f"hits_{name}", f"The number of hits of “{search.query}”.", counts))
    shares = list(_theme_columns(results, within, numbers))

    # The program's columns are named first, so that no field can take the name of one of them.
    taken = {name.casefold() for name in variable_names(one.name for one in own + hits + shares)}
    fields = [
        _Column(
            f"metadata_{name}" if identifier(name).casefold() in taken else name,
            f"The field “{name}”.",
            [one["fields"].get(name, "") for one in documents],
        )
        for name in dict.fromkeys(name for one in texts.documents for name in one["fields"])
    ]
    every = own + hits + shares + fields
    named = list(zip(variable_names(one.name for one in every), every, strict=True))
    counts_end = len(every) - len(fields)
    named = named[: len(own)] + named[counts_end:] + named[len(own) : counts_end]

    notes = [
        f"The column {name} would have had the name of another. {one.meaning}"
        for name, one in named
        if re.fullmatch(rf"{re.escape(identifier(one.name))}_\d+", name)
    ]
    if skipped := len(results.documents) - len(texts.documents):
        notes.append(f"Left out: {counted(skipped, 'document')} of slices that were not analysed.")
    frame = pd.DataFrame({name: one.values for name, one in named})
    return DocumentTable(frame, {name: one.meaning for name, one in named}, notes)


def _part(text: str) -> str:
    """A label or a query as a part of a column's name, cut after a word if it is long."""
    name = identifier(text).lower()
    if len(name) <= _LONGEST_PART:
        return name
    return name[: _LONGEST_PART + 1].rpartition("_")[0] or name[:_LONGEST_PART]


def _own_columns(documents: list[DocumentRecord], words: Array) -> Iterator[_Column]:
    """The columns that every such table has, and `last_year` if any date is a range."""
    rows = [{**one, "words": size} for one, size in zip(documents, words.tolist(), strict=True)]
    frame = DOCUMENT_COUNTS.frame(rows)
    for name, column in DOCUMENT_COUNTS.columns.items():
        yield _Column(name, column.meaning, frame[name])
        if name == "year" and any("last_year" in one for one in documents):
            last = pd.Series(
                [one.get("last_year", one["year"]) for one in documents], dtype="Int64"
            )
            yield _Column("last_year", "The last year that the document may be from.", last)


def _theme_columns(results: Results, within: Sequence[str], numbers: Array) -> Iterator[_Column]:
    """Each theme's share of the selected words of the documents with these numbers."""
    from clusterlab.analyses.themes.stored import has_themes, themes_of

    if not has_themes(results):
        return
    themes, chosen = themes_of(results), selected_passages(results, within)
    passages, words = themes.passages, np.zeros((len(numbers), themes.size))
    rows = np.searchsorted(numbers, passages.documents[chosen])
    np.add.at(words, (rows, themes.themes[chosen]), passages.sizes[chosen])
    with np.errstate(invalid="ignore"):
        shares = words / words.sum(axis=1, keepdims=True)
    for number, label in themes.labels.items():
        meaning = f"The estimated share of its words that stand in passages of “{label}”."
        yield _Column(f"theme_{number}_{_part(label)}_share", meaning, shares[:, number])


def document_grid(results: Results, queries: Sequence[str], within: Sequence[str] = ()) -> Grid:
    """The table for the window, with as many rows as that can show."""
    searches = [Search(one, tuple(within)) for one in dict.fromkeys(queries)]
    frame, meanings, notes = document_table(results, searches, within)
    if len(frame) > MOST_ROWS:
        notes.append(f"Only the first {MOST_ROWS:,} rows are shown. Save the whole table for all.")
    note = " ".join([f"In {basis(results, within)}.", *notes])
    return Grid(Grid.of(frame.head(MOST_ROWS)).columns, note, meanings)
