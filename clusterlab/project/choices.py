"""The user's own work: corrections that shape the results, and names for clusters."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from clusterlab.errors import ClusterLabError, listed
from clusterlab.text.selection import WORD_CHOICES


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Corrections to the corpus and to the choice of words."""

    dates: Mapping[str, int] = field(default_factory=dict)
    """A year for a document, by its path in the corpus (with its row or id, if it has one)."""
    excluded_documents: Sequence[str] = ()
    words: Mapping[str, str] = field(default_factory=dict)
    """For a word in lower case: `exclude`, `include`, `PROPN` or `ADJ`."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """For a word in lower case, the form that replaces it before training."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "excluded_documents", tuple(sorted(set(self.excluded_documents))))
        for word, choice in self.words.items():
            if choice not in WORD_CHOICES:
                raise ClusterLabError(
                    f"“{choice}” is no choice for the word “{word}”. Use {listed(WORD_CHOICES)}."
                )
        for document, year in self.dates.items():
            if type(year) is not int:
                raise ClusterLabError(f"The date of {document} must be a year, not “{year}”.")

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Read the choices among the keys of a stored object."""
        return cls(**{item.name: stored[item.name] for item in fields(cls) if item.name in stored})

    def to_json(self) -> dict[str, Any]:
        """The choices as they are stored."""
        return asdict(self)

    def overlaid(self, later: "Choices") -> "Choices":
        """These and later choices together. Where they differ, the later ones hold."""
        return Choices(
            dates={**self.dates, **later.dates},
            excluded_documents=(*self.excluded_documents, *later.excluded_documents),
            words={**self.words, **later.words},
            spellings={**self.spellings, **later.spellings},
        )

    def __len__(self) -> int:
        return sum(len(getattr(self, item.name)) for item in fields(self))


def names_for(named: Sequence[Mapping[str, Any]], clusters: Sequence[set[str]]) -> dict[int, int]:
    """For each cluster that has a name, the name's place in `named`.

    A name belongs to its words, not to a number. It goes to the cluster that shares at least half
    of their joint words, so it survives a change of k or seed that leaves the cluster much as it
    was, and it comes back when the cluster does.
    """
    fits = sorted(
        (len(words & cluster) / len(words | cluster), place, number)
        for place, words in enumerate(set(name["words"]) for name in named)
        for number, cluster in enumerate(clusters)
    )
    given: dict[int, int] = {}
    for fit, place, number in reversed(fits):
        if fit >= 0.5 and number not in given and place not in given.values():
            given[number] = place
    return given
