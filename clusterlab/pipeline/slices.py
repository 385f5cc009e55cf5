"""Slices on their way through the stages."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from clusterlab.corpus.documents import Document
from clusterlab.jobs.store import Entry
from clusterlab.project.record import Slice


class Part(NamedTuple):
    """A document, or a range of its words."""

    document: Document
    first_word: int = 0
    end_word: int | None = None

    @property
    def words(self) -> int:
        """About how many words it holds: a range is rounded to whole sentences."""
        end = self.document.found.words if self.end_word is None else self.end_word
        return end - self.first_word


class SlicePlan(Slice, kw_only=True):
    """A slice with its documents."""

    parts: Sequence[Part] = ()
    names: Sequence[str] = ()
    """The names of other slices that it holds too rarely to find them itself."""
    tags: list[Entry] | None = None
    """What the tagger made of it. None where the corpus has its own tags."""

    @classmethod
    def of(cls, name: str, documents: Iterable[Document]) -> Self:
        """A slice of whole documents."""
        return cls(name=name, parts=list(map(Part, documents)))

    def record(self) -> Slice:
        """The slice without its documents, as `project.json` keeps it."""
        return Slice(**{name: getattr(self, name) for name in Slice.__struct_fields__})

    @property
    def words(self) -> int:
        """The number of words in the slice's documents."""
        return sum(part.words for part in self.parts)

    @property
    def title(self) -> str:
        """The slice's name in messages, which marks a control."""
        return f"{self.name} (control)" if self.control else self.name


def shuffled_control(slices: Sequence[SlicePlan], seed: int) -> list[SlicePlan]:
    """Slices of the same sizes, filled with the documents in random order.

    A document is cut where a slice is full, since size has a strong effect on every measure.
    """
    documents = [part.document for plan in slices for part in plan.parts]
    queue = [documents[i] for i in np.random.default_rng(seed).permutation(len(documents))]
    controls, used = [], 0
    for plan in slices:
        parts, room = [], plan.words
        while room:
            left = queue[-1].found.words - used
            if left <= room:
                parts.append(Part(queue.pop(), used))
                room, used = room - left, 0
            else:
                parts.append(Part(queue[-1], used, used + room))
                room, used = 0, used + room
        controls.append(SlicePlan(name=plan.name, parts=parts, control=True))
    return controls
