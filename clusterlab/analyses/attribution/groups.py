"""Which documents belong together, so that they share a fold and count as one piece of evidence."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from clusterlab.analyses.attribution.settings import AttributionSettings
from clusterlab.corpus import columns
from clusterlab.corpus.documents import DocumentInfo
from clusterlab.errors import counted
from clusterlab.text.arrays import Array

_AUTHORS = (
    *("author", "writer", "creator", "speaker", "orator", "president", "sender", "byline", "poet"),
    *("interviewee", "user", "autor", "auteur", "autore", "verfasser", "redner", "spreker"),
)
_SOURCES = ("newspaper", "periodical", "journal", "publication", "country")
_NAMING = "{}s?(?:id|full|fullname|name|names|surname|lastname|code)?"
_UNNAMED = {"", "?", "-", "nan", "n/a", "null", "none", "unknown", "anon", "anon.", "anonymous"}


class Grouping(NamedTuple):
    """The column, if any; each document's value in it, if any; and a sentence on what was done."""

    column: str
    names: list[str]
    statement: str


def by_column(column: str, cells: Sequence[str]) -> Grouping:
    """Group by a column. An unknown or anonymous author is no reason to join documents."""
    names = ["" if cell.casefold() in _UNNAMED else cell for cell in cells]
    statement = f"Folds are grouped by {column}, so no {column} is both learnt from and tested on."
    if blank := names.count(""):
        statement += (
            f" Each of {counted(blank, 'document')} with no {column} is a group of its own."
        )
    return Grouping(column, names, statement)


def ungrouped(documents: int, reason: str) -> Grouping:
    """A grouping in which each document stands alone, with a warning that gives the reason."""
    doubt = "Folds are not grouped, so the accuracy may only be that of recognising authors."
    return Grouping("", [""] * documents, f"{doubt} {reason}.")


def _of_kind(names: Sequence[str], kind: str) -> list[str]:
    """The column names that name this kind of thing. For `author` they are such as `Author name`
    and `dc:creator`, but not `author_gender`."""
    pattern = re.compile(f"(?:dc|dcterms|nameof|first)?{_NAMING.format(kind)}")
    return [
        name
        for name in names
        if any(
            pattern.fullmatch(columns.normalised(part)) for part in (name, name.rsplit(".", 1)[-1])
        )
    ]


def by_default(
    cells: Mapping[str, Sequence[str]], labels: Array, settings: AttributionSettings
) -> Grouping:
    """Group by the column that names authors, or else by one that names enough sources.

    `cells` has each column's value for each document, and `labels` each document's 0, 1 or −1.
    """
    assert settings.folds
    label = columns.find(cells, settings.label)
    if label and any(_of_kind([label], kind) for kind in _AUTHORS):
        statement = f"The label is the {label}, so folds are not grouped by it."
        return Grouping("", [""] * len(labels), statement)
    for kind in (*_AUTHORS, *_SOURCES):
        found = [by_column(name, cells[name]) for name in _of_kind(list(cells), kind)]
        if not (found := [one for one in found if any(one.names)]):
            continue
        # The fullest column, and then the finest: two presidents may share a surname.
        best = max(found, key=lambda one: (-one.names.count(""), len(set(one.names))))
        keys = [name.casefold() or index for index, name in enumerate(best.names)]
        sizes = [len({keys[n] for n in np.flatnonzero(labels == code)}) for code in (0, 1)]
        if kind in _AUTHORS and sizes == [1, 1]:
            return ungrouped(len(labels), f"Each label has only one {best.column}")
        if kind in _AUTHORS or min(sizes) >= settings.folds:
            return best
    return ungrouped(len(labels), "No column was found that names them")


def numbered(names: Sequence[str], texts: Sequence[DocumentInfo]) -> Array:
    """A group number for each document. Those with one name share it, as do copies and near
    copies."""
    from scipy.cluster.hierarchy import DisjointSet

    keys = [name.casefold() or text.digest for name, text in zip(names, texts, strict=True)]
    joined = DisjointSet([*keys, *(text.shared.family for text in texts)])
    for key, text in zip(keys, texts, strict=True):
        joined.merge(key, text.shared.family)
    first: dict[str | int, str] = {}
    for key in sorted(keys):
        first.setdefault(joined[key], key)
    return np.unique([first[joined[key]] for key in keys], return_inverse=True)[1]
