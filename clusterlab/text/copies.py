"""Decides which documents are copies or parts of others, by comparing their words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clusterlab.corpus.documents import FORMULA_WORDS, LONG_TEXT_WORDS
from clusterlab.text.arrays import Array
from clusterlab.text.fingerprints import FINGERPRINTED_WORDS, SHINGLE, likely_sources, shingles

_OWN_WORDS_OF_LONG_TEXT, _OWN_LINES_OF_SHORT_TEXT = 0.1, 0.25
"""The largest share of a document that may be its own, if it is to count as repeated."""
_ALIKE = 0.7
_ROUNDS = 3


@dataclass(frozen=True)
class Wording:
    """A document's words, to be compared with another's."""

    words: Array
    """The hash of each."""
    lines: Array
    """For each, the number of its line or sentence, whichever is shorter."""

    @cached_property
    def shingles(self) -> Array:
        """The hash of each run of five words, in the order of the text."""
        return shingles(self.words)

    @cached_property
    def sorted_shingles(self) -> Array:
        """The same, to be searched."""
        return np.sort(self.shingles)

    def found_in(self, sorted_shingles: Array) -> Array:
        """Whether each word lies in a run of five that is among these."""
        places = np.searchsorted(sorted_shingles, self.shingles).clip(max=len(sorted_shingles) - 1)
        return np.convolve(sorted_shingles[places] == self.shingles, np.ones(SHINGLE, bool))

    def is_repeated(self, found: Array) -> bool:
        """Whether the words that are `found` elsewhere leave the document little of its own.

        A long text may differ anywhere, as two scans do. In a short one, a line that differs at
        all counts whole, since a form that is filled in with other names is another document.
        """
        if len(found) >= LONG_TEXT_WORDS:
            return bool(1 - found.mean() <= _OWN_WORDS_OF_LONG_TEXT)
        differs = np.zeros(self.lines[-1] + 1, bool)
        differs[self.lines[~found]] = True
        return bool(differs[self.lines].mean() <= _OWN_LINES_OF_SHORT_TEXT)


class Whole(NamedTuple):
    """The documents that a longer one holds, and the share of its words that they make up."""

    parts: list[int]
    share: float


@dataclass
class Overlaps:
    """What documents have in common. They are known by their numbers."""

    originals: dict[int, int] = field(default_factory=dict)
    """For each copy, a document that is no shorter and has the same text."""
    wholes: dict[int, Whole] = field(default_factory=dict)
    alike: list[tuple[int, int]] = field(default_factory=list)
    """The pairs in which most of each is in the other, whether or not they are copies."""

    def original_of(self, number: int) -> int:
        """The document that stands for this one and for all its copies."""
        while number in self.originals:
            number = self.originals[number]
        return number


def overlaps(
    fingerprints: Sequence[Array], lengths: Sequence[int], wording: Callable[[int], Wording]
) -> Overlaps:
    """Find the copies and the parts among documents, which are numbered in the order of reading.

    Each is compared with only a few longer ones. Those that found no copy there are tried among
    themselves, since two reprints may both have been compared with a book that holds them.
    """
    found = Overlaps()
    remaining = [number for number, own in enumerate(fingerprints) if len(own)]
    for _ in range(_ROUNDS):
        remaining.sort(key=lambda number: (-lengths[number], number))
        compared: set[int] = set()
        for source, later in likely_sources([fingerprints[n] for n in remaining]).items():
            shorter = [remaining[place] for place in later]
            # With the original, or a chain of small changes would make unlike texts copies.
            longer = found.original_of(remaining[source])
            _compare(
                longer, [n for n in shorter if n not in found.originals], lengths, wording, found
            )
            compared.update(shorter)
        remaining = list(compared - found.originals.keys())
    return found


def _compare(
    longer: int,
    shorter: list[int],
    lengths: Sequence[int],
    wording: Callable[[int], Wording],
    found: Overlaps,
) -> None:
    """Add to `found` what each of the shorter documents is to the longer one."""
    source = wording(longer)
    parts: dict[int, Array] = {}
    for number in shorter:
        text = wording(number)
        shared = text.found_in(source.sorted_shingles)
        repeated = text.is_repeated(shared)
        if shared.sum() >= _ALIKE * len(source.words):
            found.alike.append((longer, number))
            if repeated and source.is_repeated(source.found_in(text.sorted_shingles)):
                if shared.sum() >= FORMULA_WORDS:
                    found.originals[number] = longer
                continue
        if repeated:
            parts[number] = text.shingles
    if parts:
        known = found.wholes[longer].parts if longer in found.wholes else []
        parts |= {number: wording(number).shingles for number in known}
        covered = source.found_in(np.sort(np.concatenate(list(parts.values()))))
        if covered.sum() >= FORMULA_WORDS:
            short = _short_pages(source, list(parts), lengths, wording)
            found.wholes[longer] = Whole(sorted({*parts, *short}), float(covered.mean()))


def _short_pages(
    whole: Wording, parts: list[int], lengths: Sequence[int], wording: Callable[[int], Wording]
) -> list[int]:
    """The documents beside these parts that are in the whole too, but too short for a fingerprint."""
    text, pages = whole.words.tobytes(), []
    for part in parts:
        for step in (-1, 1):
            number = part + step
            while 0 <= number < len(lengths) and lengths[number] < FINGERPRINTED_WORDS:
                if wording(number).words.tobytes() not in text:
                    break
                pages.append(number)
                number += step
    return pages
