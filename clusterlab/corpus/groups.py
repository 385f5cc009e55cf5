"""Fields that the user makes by putting another field's values into groups: bloc from country."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clusterlab.corpus import columns
from clusterlab.corpus.slicing import BLANK, natural_order
from clusterlab.errors import ClusterLabError, counted, listed

_BUILT_IN_SOURCES = ("year", "decade", "document")
_RESERVED = (*_BUILT_IN_SOURCES, "slice", "all")


def value_key(value: str) -> str:
    """A value without differences of case, spaces, apostrophes or Unicode form; `BLANK` if empty."""
    plain = " ".join(value.split()).replace("’", "'")
    return unicodedata.normalize("NFC", plain).casefold() or BLANK


@dataclass(frozen=True)
class Grouping:
    """The groups into which the values of the field `source` are put."""

    source: str
    groups: Mapping[str, str]
    """For a value, the name of its group. Any other value is in none."""

    def of(self, values: Sequence[str]) -> list[str]:
        """The group of each value, or an empty string."""
        keyed = {value_key(value): group for value, group in self.groups.items()}
        found = {value: keyed.get(value_key(value), "") for value in set(values)}
        return [found[value] for value in values]


class Described(NamedTuple):
    """All by which a document can be grouped."""

    name: str
    year: int | None
    last_year: int | None
    """Only if it may be from any year between the two."""
    fields: Mapping[str, str]
    """Its own, without those of groups."""


def year_name(year: int | None, last_year: int | None) -> str:
    """A year, or a range such as `1850-1859`. Empty if there is no date."""
    return f"{year}-{last_year}" if last_year else str(year or "")


def decade_name(year: int | None, last_year: int | None) -> str:
    """A date's decade, such as `1950s`. Empty if there is no date, or it crosses decades."""
    return f"{year - year % 10}s" if year and (last_year or year) // 10 == year // 10 else ""


class GroupSources:
    """The fields of some documents from which groups can be made.

    The values of the `unused` documents can be put into groups too, but they are not counted.
    """

    def __init__(self, documents: Sequence[Described], unused: Sequence[Described] = ()) -> None:
        self._documents, self._unused = documents, unused
        self._own = list(dict.fromkeys(name for one in documents for name in one.fields))
        self.names = [*self._own, *(n for n in _BUILT_IN_SOURCES if not columns.find(self._own, n))]

    def values(self, source: str) -> list[str]:
        """Each document's value of a field. It is an error if there is no such field."""
        return self._values(source, self._documents)

    def _values(self, source: str, documents: Sequence[Described]) -> list[str]:
        if not (name := columns.find(self.names, source)):
            raise ClusterLabError(
                f"The documents have no field “{source}” to make groups from. They have: "
                f"{listed(self.names, 30)}."
            )
        if columns.normalised(name) == "year":  # the user's corrections count, as in selections
            return [year_name(one.year, one.last_year) for one in documents]
        if name in self._own:
            return [one.fields.get(name, "") for one in documents]
        if name == "document":
            return [one.name for one in documents]
        return [decade_name(one.year, one.last_year) for one in documents]

    def counts(self, source: str) -> dict[str, int]:
        """The number of documents with each value of a field, in the order of the values."""
        spelt: dict[str, str] = {BLANK: BLANK}
        counts = Counter[str]()
        for documents, each in ((self._documents, 1), (self._unused, 0)):
            for value in self._values(source, documents):
                counts[spelt.setdefault(value_key(value), " ".join(value.split()))] += each
        return {value: counts[value] for value in sorted(counts, key=natural_order)}

    def column(self, name: str, grouping: Grouping) -> list[str]:
        """Each document's group. It is an error if the name is taken, or the source is missing."""
        if taken := columns.find([*self._own, *_RESERVED], name):
            raise ClusterLabError(
                f"The documents already have a field “{taken}”. Give the field of groups another "
                "name."
            )
        return grouping.of(self.values(grouping.source))

    def columns(self, groups: Mapping[str, Grouping]) -> tuple[dict[str, list[str]], list[str]]:
        """Each document's group in each field that can be made, and why any other cannot."""
        made, obstacles = {}, []
        for name, grouping in groups.items():
            try:
                made[name] = self.column(name, grouping)
            except ClusterLabError as error:
                obstacles.append(f"Your groups in “{name}” are not used. {error}")
        return made, obstacles

    def checked(self, name: str, grouping: Grouping) -> list[str]:
        """Sentences on what a new field of groups holds. It is an error if it cannot be used."""
        _check_names(name, grouping)
        sizes, source = Counter(self.column(name, grouping)), grouping.source
        present, outside = self.counts(source), sizes.pop("", 0)
        if not sizes:
            raise ClusterLabError(
                f"No document in use has the {source} {listed(grouping.groups, 4)}, so every group in "
                f"“{name}” would be empty. The documents have: {listed(present, 8)}."
            )
        groups = listed(f"{one} ({counted(size, 'document')})" for one, size in sizes.most_common())
        notes = [f"The field “{name}” has the groups {groups}."]
        if outside:
            notes[0] += f" It is blank for {counted(outside, 'document')}."
        keys = set(map(value_key, present))
        if unmatched := [value for value in grouping.groups if value_key(value) not in keys]:
            notes.append(f"No document has the {source} {listed(unmatched, 30)}.")
        return notes


def _check_names(name: str, grouping: Grouping) -> None:
    """Raise if there are no groups, or a selection could not name the field or one of them."""
    if not columns.normalised(name) or {*name} & {*"=!;|"}:
        raise ClusterLabError(
            f"“{name}” cannot name a field. Use a word such as bloc, without = ! ; or |."
        )
    if not grouping.groups:
        raise ClusterLabError(f"No {grouping.source} is in any group of “{name}”.")
    for group in grouping.groups.values():
        if {*group} & {*";|"}:
            raise ClusterLabError(
                f"“{group}” cannot name a group, since ; and | divide a selection. A value can be "
                "in only one group of a field."
            )


def with_groupings(
    earlier: Mapping[str, Grouping], later: Mapping[str, Grouping]
) -> dict[str, Grouping]:
    """Both sets of fields. A later one replaces an earlier one, however its name is spelt."""
    return {name: one for name, one in earlier.items() if not columns.find(later, name)} | {**later}
