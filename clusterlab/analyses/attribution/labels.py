"""Which documents a classifier is to tell apart. What cannot work is refused before any training."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from clusterlab.analyses.attribution.groups import (
    Grouping,
    by_column,
    by_default,
    numbered,
    ungrouped,
)
from clusterlab.analyses.attribution.settings import NO_GROUP, AttributionSettings
from clusterlab.corpus import columns
from clusterlab.corpus.catalogue import Catalogue
from clusterlab.corpus.documents import Document
from clusterlab.corpus.slicing import field_value, natural_order
from clusterlab.errors import ClusterLabError, Setting, counted, listed
from clusterlab.text.arrays import Array

SLICE = "slice"
"""As a label, the slice that a document is in."""

_EMPTY = {"", "nan", "na", "n/a", "null"}


@dataclass(frozen=True)
class Labelling:
    """The documents in use, each with its label (0, 1, or −1 for none), group and fold."""

    documents: list[Document]
    values: tuple[str, str]
    labels: Array
    grouping: Grouping
    groups: Array
    folds: Array
    notes: list[str]


def _column(catalogue: Catalogue, documents: list[Document], name: str, setting: str) -> list[str]:
    """Each document's value in the metadata column that a setting names."""
    present = list(dict.fromkeys(column for one in documents for column in one.fields))
    if name == SLICE and not columns.find(catalogue.columns, name):
        return [one.slice or "" for one in documents]
    if not (name and columns.find(present, name)):
        known = f"It has: {listed(present, 30)}" if present else "Give it a metadata table"
        trouble = f"The corpus has no metadata column “{name}”" if name else "No column is chosen"
        raise ClusterLabError(f"{trouble} for ", Setting(setting), f". {known}.")
    return [" ".join(field_value(one.fields, name).split()) for one in documents]


def _two_values(cells: list[str], settings: AttributionSettings) -> tuple[str, str]:
    """The two labels to tell apart, out of the values in the label's column."""
    counts = Counter(cell for cell in cells if cell)
    offered = listed((f"{value} ({count:,})" for value, count in counts.most_common()), 15)
    if settings.values:
        spelled = {value.casefold(): value for value in counts}
        a, b = (v if v in counts else spelled.get(v.casefold(), v) for v in settings.values)
        for value in (a, b):
            if value not in counts:
                raise ClusterLabError(
                    f"No document has {settings.label} “{value}”. There are: {offered}."
                )
        if a == b:
            raise ClusterLabError(
                Setting("values"), f" needs two different values, not “{a}” twice."
            )
        return a, b
    values = sorted((v for v in counts if v.lower() not in _EMPTY), key=natural_order)
    if len(values) != 2:
        cause = f"The label “{settings.label}” has {counted(len(values), 'value')}{f': {offered}' if offered else ''}."
        if len(values) > 2:
            raise ClusterLabError(f"{cause} Pick two with ", Setting("values"), " A B.")
        raise ClusterLabError(f"{cause} Choose a column with two.")
    return values[0], values[1]


def _grouping(
    catalogue: Catalogue, documents: list[Document], labels: Array, settings: AttributionSettings
) -> Grouping:
    """Which documents must share a fold: by the column that is set, or else by a default one."""
    present = list(dict.fromkeys(column for one in documents for column in one.fields))
    if not settings.group:
        own = [name for name in present if name not in catalogue.grouped]
        cells = {name: _column(catalogue, documents, name, "group") for name in own}
        return by_default(cells, labels, settings)
    if settings.group.lower() == NO_GROUP and not columns.find(present, NO_GROUP):
        return ungrouped(len(documents), "That was asked for")
    return by_column(settings.group, _column(catalogue, documents, settings.group, "group"))


def _fold_count(
    values: tuple[str, str],
    labels: Array,
    groups: Array,
    column: str,
    settings: AttributionSettings,
) -> int:
    """The number of folds to use. It is an error if a label has too few groups for them."""
    assert settings.folds
    count = settings.folds
    for code, value in enumerate(values):
        documents, number = int(np.sum(labels == code)), len(np.unique(groups[labels == code]))
        if column and not settings.group and documents >= settings.folds:
            if number < 2:
                raise ClusterLabError(
                    f"All documents of “{value}” have the same {column}, so a model could pass by "
                    f"recognising that {column}. Add documents, or accept that with ",
                    Setting("group"),
                    f" {NO_GROUP}.",
                )
            count = min(count, number)
        elif number < settings.folds:
            what = (
                f"{counted(number, 'group')} by {column}"
                if column and settings.group
                else counted(documents if column else number, "document")
            )
            remedy = f"Use {number} folds, or add" if number > 1 else "Add"
            raise ClusterLabError(
                f"“{value}” has {what}, too few for {settings.folds} folds. {remedy} documents."
            )
    return count


def label_documents(catalogue: Catalogue, settings: AttributionSettings) -> Labelling:
    """Give each document its label, group and fold. What cannot work is refused here."""
    from clusterlab.analyses.attribution.folds import UNLABELLED, assign_folds

    assert settings.folds
    everything = [document for group in catalogue.slices().values() for document in group]
    cells = _column(catalogue, everything, settings.label, "label")
    values, notes = _two_values(cells, settings), []
    codes = {value: code for code, value in enumerate(values)}
    empty = [cell not in codes and cell.lower() in _EMPTY for cell in cells]
    kept = [
        n for n, cell in enumerate(cells) if cell in codes or (settings.unlabelled and empty[n])
    ]
    if others := [
        cell for cell, none in zip(cells, empty, strict=True) if not none and cell not in codes
    ]:
        notes.append(
            f"Left out {counted(len(others), 'document')} of {listed(dict.fromkeys(others))}."
        )
    if any(empty) and not settings.unlabelled:
        notes.append(
            f"Left out {counted(sum(empty), 'document')} with no label; the setting “unlabelled” explains them too."
        )
    documents = [everything[n] for n in kept]
    labels = np.array([codes.get(cells[n], UNLABELLED) for n in kept])

    grouping = _grouping(catalogue, documents, labels, settings)
    groups = numbered(grouping.names, [one.found for one in documents])
    count = _fold_count(values, labels, groups, grouping.column, settings)
    if count < settings.folds:
        notes.append(f"The groups by {grouping.column} allow {count} folds, not {settings.folds}.")
    folds = assign_folds(labels, groups, count, settings.seed)
    for fold in range(count):
        if not (labels[folds == fold] >= 0).any() or not {0, 1} <= set(
            labels[folds != fold].tolist()
        ):
            raise ClusterLabError(f"The groups are too uneven for {count} folds. Use fewer folds.")
    return Labelling(documents, values, labels, grouping, groups, folds, notes)
