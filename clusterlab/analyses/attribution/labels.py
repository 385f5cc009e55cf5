"""Which documents a classifier is to tell apart. What cannot work is refused before any training."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from clusterlab.analyses.attribution.settings import AttributionSettings
from clusterlab.corpus import columns
from clusterlab.corpus.catalogue import Catalogue, Document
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
    group_names: list[str]
    groups: Array
    folds: Array
    notes: list[str]


def _column(catalogue: Catalogue, documents: list[Document], name: str, setting: str) -> list[str]:
    present = list(dict.fromkeys(column for one in documents for column in one.fields))
    if name == SLICE and not columns.named(catalogue.columns, name):
        return [one.slice or "" for one in documents]
    if not (name and columns.named(present, name)):
        known = f"It has: {listed(present, 30)}" if present else "Give it a table with --metadata"
        trouble = f"The corpus has no metadata column “{name}”" if name else "No column is chosen"
        raise ClusterLabError(f"{trouble} for ", Setting(setting), f". {known}.")
    return [" ".join(field_value(one.fields, name).split()) for one in documents]


def _two_values(cells: list[str], settings: AttributionSettings) -> tuple[str, str]:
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


def _groups(names: list[str], digests: list[str]) -> Array:
    """Copies of one text share a group too, or one copy would give the other away."""
    from scipy.cluster.hierarchy import DisjointSet

    keys = [name.casefold() or digest for name, digest in zip(names, digests, strict=True)]
    joined = DisjointSet([*keys, *digests])
    for key, digest in zip(keys, digests, strict=True):
        joined.merge(key, digest)
    first: dict[str, str] = {}
    for key in sorted(keys):
        first.setdefault(joined[key], key)
    return np.unique([first[joined[key]] for key in keys], return_inverse=True)[1]


def label_documents(catalogue: Catalogue, settings: AttributionSettings) -> Labelling:
    """Label, group and fold the documents under resolved settings."""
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
            f"Left out {counted(sum(empty), 'document')} with no label; --unlabelled explains them too."
        )
    documents = [everything[n] for n in kept]
    labels = np.array([codes.get(cells[n], UNLABELLED) for n in kept])

    names = (
        _column(catalogue, documents, settings.group, "group")
        if settings.group
        else [""] * len(kept)
    )
    if settings.group and (ungrouped := names.count("")):
        notes.append(
            f"Each of {counted(ungrouped, 'document')} with no {settings.group} is a group of its own."
        )
    groups = _groups(names, [one.found.digest for one in documents])
    for code, value in enumerate(values):
        if (number := len(set(groups[labels == code].tolist()))) < settings.folds:
            what = (
                counted(number, "group") + f" by {settings.group}"
                if settings.group
                else counted(number, "document")
            )
            remedy = f"Use --folds {number}, or add" if number > 1 else "Add"
            raise ClusterLabError(
                f"“{value}” has {what}, too few for {settings.folds} folds. {remedy} documents."
            )
    folds = assign_folds(labels, groups, settings.folds, settings.seed)
    for fold in range(settings.folds):
        if not (labels[folds == fold] >= 0).any() or not {0, 1} <= set(
            labels[folds != fold].tolist()
        ):
            raise ClusterLabError(
                f"The groups are too uneven for {settings.folds} folds. Use fewer folds."
            )
    return Labelling(documents, values, labels, names, groups, folds, notes)
