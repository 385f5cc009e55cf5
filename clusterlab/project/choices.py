"""The user's own work: corrections that shape the results, and names for clusters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self, TypedDict

from msgspec import Struct

from clusterlab.corpus.groups import Grouping, with_groupings
from clusterlab.corpus.tagsets import WORD_CHOICES
from clusterlab.errors import ClusterLabError, listed
from clusterlab.project.clippings import Clipping
from clusterlab.rows import Row


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Corrections to the corpus and to the choice of words."""

    dates: Mapping[str, int] = field(default_factory=dict)
    """A year for a document, by its path in the corpus (with its row or id, if it has one)."""
    excluded_documents: Sequence[str] | str = ()
    words: Mapping[str, str] = field(default_factory=dict)
    """For a word in lower case: `exclude`, `include`, `PROPN` or `ADJ`."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """For a word in lower case, the form that replaces it before training."""
    theme_seeds: Mapping[str, str] = field(default_factory=dict)
    """For a word in lower case or any query, the name of the theme that it teaches."""
    groups: Mapping[str, Grouping] = field(default_factory=dict)
    """For the name of a new field, the groups into which it puts another field's values."""
    selections: Mapping[str, list[str]] = field(default_factory=dict)
    """For the name of a saved selection, its conditions."""

    def __post_init__(self) -> None:
        names = self.excluded_documents
        names = [names] if isinstance(names, str) else names
        object.__setattr__(self, "excluded_documents", tuple(sorted(set(names))))
        for word, choice in self.words.items():
            if choice not in WORD_CHOICES:
                raise ClusterLabError(
                    f"“{choice}” is no choice for the word “{word}”. Use {listed(WORD_CHOICES)}."
                )
        for document, year in self.dates.items():
            if type(year) is not int:
                raise ClusterLabError(f"The date of {document} must be a year, not “{year}”.")

    def merged_with(self, later: "Choices") -> "Choices":
        """These choices merged with `later`, which wins where the two differ."""
        return Choices(
            dates={**self.dates, **later.dates},
            excluded_documents=(*self.excluded_documents, *later.excluded_documents),
            words={**self.words, **later.words},
            spellings={**self.spellings, **later.spellings},
            theme_seeds={**self.theme_seeds, **later.theme_seeds},
            groups=with_groupings(self.groups, later.groups),
            selections={**self.selections, **later.selections},
        )

    def with_edits(self, before: "Choices", after: "Choices") -> "Choices":
        """A copy of these choices with the differences between `before` and `after` applied."""

        def edited(name: str) -> Row:
            old, new = getattr(before, name), getattr(after, name)
            kept = {k: v for k, v in getattr(self, name).items() if k in new or k not in old}
            return kept | {key: value for key, value in new.items() if old.get(key) != value}

        old, new = set(before.excluded_documents), set(after.excluded_documents)
        return Choices(
            dates=edited("dates"),
            excluded_documents=list(set(self.excluded_documents) - (old - new) | (new - old)),
            words=edited("words"),
            spellings=edited("spellings"),
            theme_seeds=edited("theme_seeds"),
            groups=edited("groups"),
            selections=edited("selections"),
        )

    def __len__(self) -> int:
        return sum(len(getattr(self, item.name)) for item in fields(Choices))


class ClusterName(Struct, frozen=True):
    """The user's name for a cluster. It belongs to the cluster's words, not to its number."""

    slice: str
    model: str
    name: str
    words: list[str]


class CharacterCorrections(TypedDict, total=False):
    """The user's merges and genders for one document's characters, by their names."""

    merges: dict[str, str]
    genders: dict[str, str]


class ThemeMark(Struct, frozen=True):
    """The user's judgment of whether a passage belongs to a theme."""

    theme: str
    document: str
    passage: int
    """Its number in the document when it was marked, from 1."""
    text: str
    """By this the passage is found again if its document changes."""
    belongs: bool
    check: bool = False
    """Whether it was drawn to check the theme, and so must not teach it."""


class ThemeEdit(Struct, frozen=True):
    """The user's name for found themes, and whether a theme is hidden."""

    name: str
    found: list[list[str]] = []
    """The characteristic words of each found theme that it takes in."""
    hidden: bool = False


@dataclass(frozen=True, kw_only=True)
class Corrections(Choices):
    """The contents of `annotations.json`."""

    cluster_names: Sequence[ClusterName] = ()
    characters: Mapping[str, CharacterCorrections] = field(default_factory=dict)
    clippings: Sequence[Clipping] = ()
    report_title: str = ""
    """The user's title for the report, if they gave one."""
    theme_marks: Sequence[ThemeMark] = ()
    theme_edits: Sequence[ThemeEdit] = ()
    citation: str = ""
    """The pattern by which quotations are cited. Empty for the default."""

    @property
    def choices(self) -> Choices:
        """Only the corrections to the corpus and the words, without names and clippings."""
        return Choices(**{item.name: getattr(self, item.name) for item in fields(Choices)})

    def with_choices(self, choices: Choices) -> Self:
        """A copy with other corrections to the corpus and the words."""
        return replace(self, **{item.name: getattr(choices, item.name) for item in fields(Choices)})

    def with_all_edits(self, before: "Corrections", after: "Corrections") -> Self:
        """A copy with the differences between `before` and `after` applied, for undo and redo."""

        def edited(name: str) -> list[Any]:
            old, new, own = (list(getattr(one, name)) for one in (before, after, self))
            if own == old:
                return new
            kept = [item for item in own if item in new or item not in old]
            return kept + [item for item in new if item not in old + own]

        touched = {
            name
            for name in (*before.characters, *after.characters)
            if before.characters.get(name) != after.characters.get(name)
        }
        characters = {name: own for name, own in self.characters.items() if name not in touched}
        return replace(
            self.with_choices(self.with_edits(before, after)),
            cluster_names=edited("cluster_names"),
            characters=characters | {n: own for n, own in after.characters.items() if n in touched},
            clippings=edited("clippings"),
            report_title=(
                self if before.report_title == after.report_title else after
            ).report_title,
            theme_marks=edited("theme_marks"),
            theme_edits=edited("theme_edits"),
            citation=(self if before.citation == after.citation else after).citation,
        )


class Edit(NamedTuple):
    """The corrections before and after a change, for `with_all_edits`, and a sentence about it."""

    before: Corrections
    after: Corrections
    said: str
