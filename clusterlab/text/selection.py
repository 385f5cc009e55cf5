"""Chooses the proper nouns and adjectives that all models of a slice cluster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from clusterlab.corpus.tagsets import ADJ, EXCLUDE, PROPN, TAG_CODES
from clusterlab.text.arrays import Array, Stored
from clusterlab.text.not_names import kind_of
from clusterlab.text.training import TrainingText

REASONS = (
    "tagged so in most occurrences",
    "chosen by you",
    "not mostly a proper noun or an adjective",
    "too rare",
    "in too few documents",
    "excluded by you",
    "not selected in every slice",
    "not among the most frequent",
    "not a real name",
)
"""Stored as indices, so new ones go at the end. The first two select a word."""
_TAGGED, _CHOSEN, _OTHER, _RARE, _LOCAL, _EXCLUDED, _UNSHARED, _SURPLUS, _NO_NAME = range(
    len(REASONS)
)


def tally(text: TrainingText, tags: Array) -> Array:
    """Count each word's tagged occurrences, and those as a proper noun and as an adjective.

    `tags` has a tag code for each token, 0 if it is untagged. Returns (vocabulary, 3).
    """
    of_word, size = tags[text.positions], len(text.vocabulary)
    masks = (of_word > 0, of_word == PROPN, of_word == ADJ)
    return np.stack([np.bincount(text.ids[mask], minlength=size) for mask in masks], axis=1)


@dataclass(frozen=True)
class Criteria:
    """What a word needs in order to be clustered."""

    min_count: int
    """Below this a word has no vector, so not even the user can include it."""
    cluster_min_count: int = 1
    min_documents: int = 1
    choices: Mapping[str, str] = field(default_factory=dict)
    skipped: tuple[str, ...] = ()
    """The kinds of `not_names` that are left out."""


@dataclass(frozen=True)
class Selection(Stored):
    """For each word of a slice's vocabulary, its kind and why it is clustered or not."""

    kinds: Array
    reasons: Array

    @property
    def selected(self) -> Array:
        """True for each word that is clustered."""
        chosen: Array = self.reasons <= _CHOSEN
        return chosen

    @property
    def rows(self) -> Array:
        """The vocabulary indices of the words that are clustered, the most frequent first."""
        return np.flatnonzero(self.selected)

    def without(self, rows: Array, reason: int) -> Self:
        """A copy of the selection in which the words at `rows` are left out for `reason`."""
        reasons = self.reasons.copy()
        reasons[rows] = reason
        return replace(self, reasons=reasons)


def select(text: TrainingText, tallies: Array, criteria: Criteria) -> Selection:
    """Decide for each word of a slice whether it is clustered, and record the reason.

    A word that meets the criteria is selected when it is a proper noun, or an adjective, in over
    half of its tagged occurrences. `tallies` is (vocabulary, 3), from `tally`.
    """
    tagged, proper, adjective = tallies.T
    kinds = np.select([2 * proper > tagged, 2 * adjective > tagged], [PROPN, ADJ]).astype(np.uint8)
    rare = text.counts < criteria.min_count
    reasons = np.select(
        [
            rare,
            kinds == 0,
            text.counts < criteria.cluster_min_count,
            text.document_counts < criteria.min_documents,
        ],
        [_RARE, _OTHER, _RARE, _LOCAL],
        _TAGGED,
    ).astype(np.uint8)
    for row in np.flatnonzero(reasons == _TAGGED).tolist() if criteria.skipped else ():
        kind = kind_of(text.vocabulary[row])
        if kind in criteria.skipped and (kinds[row] == PROPN or kind == "numerals"):
            reasons[row] = _NO_NAME
    for row, word in enumerate(text.vocabulary if criteria.choices else ()):
        choice = criteria.choices.get(word)
        if choice == EXCLUDE:
            reasons[row] = _EXCLUDED
        elif choice and not rare[row]:
            likelier = PROPN if proper[row] > adjective[row] else ADJ
            kinds[row], reasons[row] = TAG_CODES.get(choice, likelier), _CHOSEN
    return Selection(kinds, reasons)


def shared_only(vocabularies: Sequence[list[str]], chosen: Sequence[Selection]) -> list[Selection]:
    """Narrow each slice's selection to the words that every slice selects."""
    pairs = list(zip(vocabularies, chosen, strict=True))
    shared = set.intersection(*({words[row] for row in one.rows} for words, one in pairs))
    return [
        one.without(np.array([r for r in one.rows if words[r] not in shared], int), _UNSHARED)
        for words, one in pairs
    ]


def equal_numbers(chosen: Sequence[Selection]) -> list[Selection]:
    """Cut each slice's selection to its most frequent words, as many as the smallest has."""
    number = min(len(one.rows) for one in chosen)
    return [one.without(one.rows[number:], _SURPLUS) for one in chosen]
