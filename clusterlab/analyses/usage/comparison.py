"""What a comparison of two selections rests on, in words. Light enough for the window."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from clusterlab.errors import counted

Conditions = tuple[str, ...]
KINDS = ("names", "adjectives", "other")
"""The kinds of word to which a comparison can be limited."""
Kind = Literal["", "names", "adjectives", "other"]
"""One of the `KINDS`, or empty for names, adjectives, nouns and verbs."""
Which = Literal["usage", "a", "b"]
"""A list of words: those that are used differently, or the keywords of one side."""


class Side(NamedTuple):
    """One of two selections that are compared. The documents and words are those that count."""

    name: str
    """What sets it apart from the other side, such as `female` or `1950s`."""
    conditions: Conditions
    selection: str
    """The conditions as text, with what any saved selection among them stands for."""
    phrase: str
    """The same in words, for a sentence."""
    documents: int
    words: int
    left_out: int = 0
    """Its other documents, which have nothing like them on the other side."""

    @property
    def size(self) -> str:
        """Its documents and words, for a sentence or a legend."""
        return f"{counted(self.documents, 'document')}, {counted(self.words, 'word')}"


@dataclass(frozen=True)
class Comparison:
    """Two sides, and the fields within whose values they are compared."""

    a: Side
    b: Side
    within: tuple[str, ...] = ()
    blank: int = 0
    """How many of the documents left out have no value in one of those fields."""

    @property
    def fields(self) -> str:
        """The fields of `within`, for a sentence."""
        return " and ".join(self.within)

    @property
    def basis(self) -> str:
        """A sentence with each side's selection, documents and words."""
        a, b = (f"{side.phrase} ({side.size})" for side in (self.a, self.b))
        return f"Compared{f' within {self.fields}' if self.within else ''}: {a} with {b}."

    @property
    def omissions(self) -> str:
        """A sentence on the documents that are left out. Empty if there are none."""
        if not (total := self.a.left_out + self.b.left_out):
            return ""
        sides = " and ".join(
            f"{side.left_out:,} of {side.name}" if side.left_out < total else side.name
            for side in (self.a, self.b)
            if side.left_out
        )
        reasons = (
            (total - self.blank, f"the other side has none with the same {self.fields}"),
            (self.blank, f"{' or '.join(self.within)} is blank"),
        )
        why = ", and ".join(
            f"because {reason}" if number == total else f"{number:,} because {reason}"
            for number, reason in reasons
            if number
        )
        return f"Left out: {counted(total, 'document')} ({sides}), {why}."

    @property
    def description(self) -> str:
        """The basis and the omissions, as a caption gives them."""
        return f"{self.basis} {self.omissions}".strip()


class Imbalance(NamedTuple):
    """A field, or the decade or year, in which two sides differ greatly."""

    field: str
    sentence: str
    can_match: bool
    """Whether the sides share values of it, so that they can be compared within it."""


class Overview(NamedTuple):
    """A comparison, with what a reader should be warned of."""

    comparison: Comparison
    caveat: str
    """Why its p-values are missing or mean little. Empty if they are sound."""
    imbalances: list[Imbalance]

    @property
    def warning(self) -> str:
        """The caveat and the imbalances, as sentences."""
        sentences = [self.caveat, *(one.sentence for one in self.imbalances)]
        if self.imbalances:
            sentences.append("The words may show that more than anything else.")
        return " ".join(filter(None, sentences))

    @property
    def remedy(self) -> tuple[str, ...]:
        """The fields to compare within, if more of them would remove an imbalance."""
        more = [one.field for one in self.imbalances if one.can_match]
        return (*self.comparison.within, *more) if more else ()
