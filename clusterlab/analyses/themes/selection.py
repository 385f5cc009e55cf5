"""Selections of text by the fields of documents and by theme, as in `1980s; theme=Disarmament`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clusterlab.analyses.themes.stored import themes_of
from clusterlab.corpus import columns
from clusterlab.corpus.slicing import Filter
from clusterlab.errors import ClusterLabError
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import Array

THEME_FIELDS = ("theme", "about")
"""The second name serves a corpus whose documents have a field of the first."""


class Stretches(NamedTuple):
    """Parts of the running text, in order: whole documents, or passages."""

    starts: Array
    ends: Array
    """Token positions. An end is exclusive."""
    documents: Array
    sizes: Array
    """In words."""

    def at(self, which: Array) -> "Stretches":
        """The stretches that an array of indices or a mask selects."""
        return Stretches(*(own[which] for own in self))

    def holding(self, positions: Array) -> Array:
        """The stretch that each token position is in, or -1."""
        places = np.searchsorted(self.starts, positions, "right") - 1
        return np.where((places >= 0) & (positions < self.ends[places]), places, -1)


def is_theme_field(results: Results, name: str) -> bool:
    """Whether a field's name means the theme of passages. A field of the documents comes first."""
    if name.strip().casefold() not in THEME_FIELDS:
        return False
    own = {field for document in results.documents for field in document["fields"]}
    return not columns.find(own, name.strip())


def _is_on_theme(results: Results, condition: str) -> bool:
    return "=" in condition and is_theme_field(results, condition.partition("=")[0].rstrip("! "))


def selected_passages(results: Results, conditions: Sequence[str]) -> Array:
    """A mask of the passages of which all conditions hold."""
    found = themes_of(results)
    others = [one for one in conditions if not _is_on_theme(results, one)]
    chosen: Array = texts_of(results).selected(others)[found.passages.documents]
    for condition in (one for one in conditions if one not in others):
        whole, test = condition.partition("=")[2].strip(), Filter.parse(condition)
        names = [whole] if whole in found.labels.values() else test.values
        chosen &= np.isin(found.themes, [found.number_of(name) for name in names]) != test.negated
    if not chosen.any():
        raise ClusterLabError(f"No passage is in {' and '.join(conditions)} at once.")
    return chosen


def selected(results: Results, conditions: Sequence[str], by_passage: bool = False) -> Stretches:
    """The text of which all conditions hold: its documents, or passages if a theme is named."""
    if by_passage or any(_is_on_theme(results, one) for one in conditions):
        passages = themes_of(results).passages
        every = Stretches(
            passages.bounds[:-1], passages.bounds[1:], passages.documents, passages.sizes
        )
        return every.at(selected_passages(results, conditions))
    texts = texts_of(results)
    starts = texts.running.starts
    every = Stretches(starts[:-1], starts[1:], np.arange(len(texts.sizes)), texts.sizes)
    return every.at(texts.selected(conditions))


def grouped(
    results: Results, conditions: Sequence[str], by: str
) -> tuple[Stretches, list[str], Array]:
    """A selection, the values that the field `by` has in it, and each stretch's place in those."""
    stretches = selected(results, conditions, by_passage=is_theme_field(results, by))
    if is_theme_field(results, by):
        found = themes_of(results)
        themes = found.themes[found.passages.at(stretches.starts)]
        numbers = [number for number in found.labels if number in themes]
        places = np.zeros(found.size, int)
        places[numbers] = np.arange(len(numbers))
        return stretches, [found.labels[number] for number in numbers], places[themes]
    texts = texts_of(results)
    names, groups = texts.groups(by, np.isin(np.arange(len(texts.sizes)), stretches.documents))
    return stretches, names, groups[stretches.documents]
