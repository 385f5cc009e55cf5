"""Selections of text by the fields of documents and by theme, as in `1980s; theme=Disarmament`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from clusterlab.corpus import columns
from clusterlab.corpus.slicing import Filter, listed_values
from clusterlab.errors import ClusterLabError
from clusterlab.output.selections import in_words
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import Array

if TYPE_CHECKING:
    from clusterlab.analyses.themes.stored import ThemeSet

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

    def bounds_in(self, positions: Array) -> tuple[Array, Array]:
        """Where each stretch's share of some sorted token positions starts and ends among them."""
        return np.searchsorted(positions, self.starts), np.searchsorted(positions, self.ends)

    def joined(self) -> "Stretches":
        """The same text, with the stretches of a document that touch each other made one."""
        opens = np.diff(self.documents, prepend=-1) != 0
        opens[1:] |= self.starts[1:] != self.ends[:-1]
        sizes = np.add.reduceat(self.sizes, np.flatnonzero(opens))
        ends = self.ends[np.roll(opens, -1)]
        return Stretches(self.starts[opens], ends, self.documents[opens], sizes)


def _themes(results: Results) -> "ThemeSet":
    """A project's themes. Their code is loaded only now, since most selections name no theme."""
    from clusterlab.analyses.themes.stored import themes_of

    return themes_of(results)


def is_theme_field(results: Results, name: str) -> bool:
    """Whether a field's name means the theme of passages. A field of the documents comes first."""
    if name.strip().casefold() not in THEME_FIELDS:
        return False
    own = {field for document in results.documents for field in document["fields"]}
    return not columns.find(own, name.strip())


def _is_on_theme(results: Results, condition: str) -> bool:
    return "=" in condition and is_theme_field(results, condition.partition("=")[0].rstrip("! "))


def _divided(results: Results, conditions: Sequence[str]) -> tuple[list[str], list[str]]:
    """The conditions on themes, those of saved selections included, and the other conditions."""
    texts, on_themes, others = texts_of(results), [], []
    for condition in conditions:
        own = texts.expanded([condition])
        themed = [one for one in own if _is_on_theme(results, one)]
        if not themed and any(_is_on_theme(results, c) for c in texts.saved_in(condition)):
            raise ClusterLabError(
                f"“{condition}” lists a saved selection that names a theme. Such a one must stand "
                "alone, or be written out."
            )
        on_themes += themed
        # A name is kept where it can be, so that an error can say which selection is at fault.
        others += [one for one in own if one not in themed] if themed else [condition]
    return on_themes, others


def named_themes(results: Results, conditions: Sequence[str]) -> set[int] | None:
    """The numbers of the themes that the conditions allow, or None if they name no theme."""
    if not (own := _divided(results, conditions)[0]):
        return None
    found = _themes(results)
    allowed = set(found.labels)
    for condition in own:
        numbers = set(_listed_themes(found, condition))
        allowed = allowed - numbers if Filter.parse(condition).negated else allowed & numbers
    return allowed


def _listed_themes(found: "ThemeSet", condition: str) -> list[int]:
    """The numbers of the themes that one condition lists."""
    names = listed_values(Filter.parse(condition).text, found.labels.values())
    return [found.number_of(name) for name in names]


def selection_in_words(results: Results, conditions: Sequence[str]) -> str:
    """A selection as a noun phrase for a caption, with its themes by their labels."""
    themes = {}
    for condition in conditions:
        if _is_on_theme(results, condition):
            found = _themes(results)
            themes[condition] = [found.labels[n] for n in _listed_themes(found, condition)]
    return in_words(conditions, themes)


def selected_passages(results: Results, conditions: Sequence[str]) -> Array:
    """A mask of the passages of which all conditions hold."""
    found = _themes(results)
    others = _divided(results, conditions)[1]
    chosen: Array = texts_of(results).selected(others)[found.passages.documents]
    if (allowed := named_themes(results, conditions)) is not None:
        chosen &= np.isin(found.themes, list(allowed))
    if not chosen.any():
        raise ClusterLabError(f"No passage is in {' and '.join(conditions)} at once.")
    return chosen


def selected(results: Results, conditions: Sequence[str], by_passage: bool = False) -> Stretches:
    """The text of which all conditions hold: its documents, or passages if a theme is named."""
    if by_passage or _divided(results, conditions)[0]:
        passages = _themes(results).passages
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
        found = _themes(results)
        themes = found.themes[selected_passages(results, conditions)]
        numbers = [number for number in found.labels if number in themes]
        places = np.zeros(found.size, np.int64)
        places[numbers] = np.arange(len(numbers))
        return stretches, [found.labels[number] for number in numbers], places[themes]
    texts = texts_of(results)
    names, groups = texts.groups(by, np.isin(np.arange(len(texts.sizes)), stretches.documents))
    return stretches, names, groups[stretches.documents]
