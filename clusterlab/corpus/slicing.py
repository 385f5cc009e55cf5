"""The ways of cutting a corpus into slices, and of filtering it by metadata."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import NamedTuple

from clusterlab.corpus import columns
from clusterlab.corpus.dates import Dating
from clusterlab.errors import ClusterLabError

BLANK = "(blank)"
"""Stands for the value of a document that has none."""
_MOST_GROUPS_PAIRED = 8


@dataclass(frozen=True)
class Slicing:
    """A parsed `--slice-by`. With nothing set, the whole corpus is one slice."""

    years: int = 0
    decades: bool = False
    periods: tuple[tuple[int, int], ...] = ()
    column: str = ""

    @classmethod
    def parse(cls, text: str) -> "Slicing":
        """Read *decade*, *year*, *all*, *20y*, *1810-1860,1861-1900* or *column:NAME*."""
        text = text.strip()
        fixed = {"decade": cls(10, decades=True), "year": cls(1), "all": cls()}
        if text.lower() in fixed:
            return fixed[text.lower()]
        if width := re.fullmatch(r"([1-9]\d{0,3})y", text):
            return cls(int(width[1]))
        if both := re.fullmatch(r"([^:]+?)\s*\+\s*column:\s*(\S.*)", text):
            return replace(cls.parse(both[1]), column=both[2])
        if text.startswith("column:") and text[7:].strip():
            return cls(column=text[7:].strip())
        spans = [re.fullmatch(r"\s*(\d{1,4})\s*[-–]\s*(\d{1,4})\s*", p) for p in text.split(",")]
        if not all(spans):
            raise ClusterLabError(
                f"“{text}” is no way to slice. Use decade, year, all, a number of years such as "
                "20y, periods such as 1810-1860,1861-1900, column:NAME, or decade+column:NAME."
            )
        periods = sorted((int(span[1]), int(span[2])) for span in spans if span)
        ends = [-1, *(last for _, last in periods)]
        if any(not end < first <= last for end, (first, last) in zip(ends, periods, strict=False)):
            raise ClusterLabError(f"The periods “{text}” must run forwards and must not overlap.")
        return cls(periods=tuple(periods))

    @property
    def needs_dates(self) -> bool:
        """Whether a document must be dated to have a slice."""
        return bool(self.years or self.periods)

    def of_year(self, year: int) -> str | None:
        """The slice that a year falls into."""
        if self.periods:
            return next((f"{a}-{b}" for a, b in self.periods if a <= year <= b), None)
        first = year - year % self.years
        if self.decades or self.years == 1:
            return f"{first}{'s' if self.decades else ''}"
        return f"{first}-{first + self.years - 1}"

    def value_in(self, fields: Mapping[str, str]) -> str:
        """A document's value in the metadata column by which the corpus is sliced."""
        return " ".join(field_value(fields, self.column).split())

    def of(self, dating: Dating | None, fields: Mapping[str, str]) -> str:
        """The name of the slice for a document's date and metadata. Raises with the reason if it has none."""
        group = self.value_in(fields) if self.column else ""
        if self.column and not group:
            raise ClusterLabError(f"it has no value in the column “{self.column}”")
        if dating is None or not self.needs_dates:
            return group or "all"
        name = self.of_year(dating.year)
        if dating.vague and name != self.of_year(dating.last):
            raise ClusterLabError(
                f"it is dated only to {dating.year}-{dating.last}, which these slices divide. Give its "
                "year in a metadata table, or use longer slices"
            )
        if name is None:
            raise ClusterLabError(f"{dating.year} lies in none of the chosen periods")
        return f"{name} {group}".strip()

    def parts(self, name: str) -> tuple[str, str]:
        """Split a slice's name into its period and its metadata value. Either may be empty."""
        if not self.needs_dates:
            return "", name
        period, _, group = name.partition(" ")
        return period, group

    def timelines(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Group slices' names by their metadata value, so that each list differs only in time."""
        lines: dict[str, list[str]] = {}
        for name in names:
            lines.setdefault(self.parts(name)[1], []).append(name)
        return lines

    def pairs(self, names: Sequence[str]) -> list[tuple[str, str]]:
        """The pairs of slices compared by default: neighbours in time, first and last, and a period's groups."""
        found: list[tuple[str, str]] = []
        for line in self.timelines(names).values():
            found += [*pairwise(line), *([(line[0], line[-1])] if len(line) > 2 else [])]
        for period in dict.fromkeys(self.parts(name)[0] for name in names):
            groups = [name for name in names if self.parts(name)[0] == period]
            few = len(groups) <= _MOST_GROUPS_PAIRED
            found += (
                combinations(groups, 2) if few else [*pairwise(groups), (groups[0], groups[-1])]
            )
        return found


def field_value(fields: Mapping[str, str], column: str) -> str:
    """A document's value in a column that the user named."""
    name = columns.find(fields, column)
    return fields[name] if name else ""


def named_slices(asked: Sequence[str], present: Collection[str]) -> list[str]:
    """The slice names in `asked`, rejoining any that were split at a comma (*Dickens, Charles*)."""
    if all(name in present for name in asked):
        return list(asked)
    whole = {tuple(part.strip() for part in name.split(",")): name for name in present}
    names, at = [], 0
    while at < len(asked):
        ends = range(len(asked), at, -1)
        end = next((end for end in ends if tuple(asked[at:end]) in whole), at + 1)
        names.append(whole.get(tuple(asked[at:end]), asked[at]))
        at = end
    return names


def listed_values(text: str, known: Collection[str]) -> list[str]:
    """The values in a list with commas or `|` between them.

    A `known` value that holds a comma (*Dickens, Charles*) stays whole, whatever its case.
    """
    if text.strip().casefold() in {value.casefold() for value in known}:
        return [text.strip()]
    whole = {_comma_parts(value): value for value in known if "," in value}
    longest, values = max(map(len, whole), default=1), []
    for alternative in text.split("|"):
        parts = [part.strip() for part in alternative.split(",") if part.strip()] or [""]
        while parts:
            runs = (_comma_parts(",".join(parts[:size])) for size in range(longest, 0, -1))
            run = next((run for run in runs if run in whole), None)
            values.append(whole[run] if run else parts[0])
            del parts[: len(run) if run else 1]
    return values


def _comma_parts(value: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in value.casefold().split(",") if part.strip())


@dataclass(frozen=True)
class Filter:
    """A parsed `--filter`: *genre=fic*, *genre=fic,mag*, *genre=fic|mag* or *genre!=news*."""

    column: str
    text: str
    """The list of values as it was typed. Only the documents' own values say where it divides."""
    negated: bool

    @classmethod
    def parse(cls, text: str) -> "Filter":
        """Read a filter such as *genre=fic*."""
        match = re.fullmatch(r"\s*([^=]+?)\s*(!?)=(.*)", text, re.S)
        if not match:
            raise ClusterLabError(f"The filter “{text}” needs a column and a value: genre=fic")
        return cls(match[1], match[3].strip(), bool(match[2]))

    def applied(self, values: Sequence[str]) -> tuple[list[bool], list[str]]:
        """Whether each document passes, given its value; and the listed values that none has."""
        folded = [value.strip().casefold() or BLANK for value in values]
        present = set(folded)
        wanted = {one.casefold() or BLANK: one for one in listed_values(self.text, present)}
        passes = [(value in wanted) != self.negated for value in folded]
        return passes, [typed or BLANK for key, typed in wanted.items() if key not in present]


def natural_order(name: str) -> list[tuple[int, int, str]]:
    """A sort key under which *row 9* stands before *row 10*."""
    parts = re.split(r"([0-9]{1,18})", name)
    return [
        (0, int(p), p) if i % 2 else (1, 0, p.casefold() + "\0" + p) for i, p in enumerate(parts)
    ]


class SliceSize(NamedTuple):
    """How much text a slice has, and whether it is among those to analyse."""

    slice: str
    documents: int
    tokens: int
    chosen: bool
