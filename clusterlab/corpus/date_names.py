"""Finds the years in the names of files and folders. The names beside one tell years from other numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from clusterlab.corpus.date_numbers import LAST_YEAR, Dating
from clusterlab.corpus.dates import NUMBER_LABEL, decade

_FULL_DATE = re.compile(
    r"(?<!\d)(\d{4})([-_./]?)(?:0[1-9]|1[0-2])\2(?:0[1-9]|[12]\d|3[01])(?:0\d)?(?!\d)"
)
_YEAR = re.compile(r"(?<!\d)(\d{4})(?:(?<=0)(s)(?![a-z])|[01]\d[0-3]\d(?:0\d)?)?(?!\d)", re.I)
_BEFORE_CHRIST = re.compile(r"[ _]?(?:B\.?C\.?E?|v\.? ?Chr)(?![a-z])")
_LABEL_OR_COHA_YEAR = re.compile(rf"(?:{NUMBER_LABEL}|^(?:fic|mag|news|nf)_\d{{4}}_)$", re.I)
_DASH = re.compile(r"[ _]?(?:[-–—]|to|bis)[ _]?")
_NUMBER = re.compile(r"([^\W\d_]*)(\d+)")
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")
_YEARS = range(1400, LAST_YEAR + 1)


class Candidate(NamedTuple):
    """A number in a name that could be a year, or two that could be a range."""

    dating: Dating
    places: tuple[int, int]
    """Its index among the name's words and numbers: from the start, and (negative) from the end."""
    labelled: bool
    """Whether it follows a label such as *MS* or *no.*"""
    lead: str
    """What stands before it, with *a* for each letter."""


@lru_cache(maxsize=8192)
def candidates(name: str, of_folder: bool = False) -> Sequence[Candidate]:
    """The numbers in a file's or a folder's name that could be years, in order."""
    found: list[Candidate] = []
    end = 0
    for match in _YEAR.finditer(name):
        year, before = int(match[1]), name[: match.start()]
        if year not in _YEARS or _BEFORE_CHRIST.match(name, match.end()):
            continue
        dating = decade(year) if match[2] else Dating(year, year)
        from_end = -1 - len(_WORD_OR_NUMBER.findall(name, match.end()))
        labelled = bool(_LABEL_OR_COHA_YEAR.search(before))
        if found and not labelled and _is_range(found[-1], before[end:], year, of_folder):
            start = found.pop()
            span = Dating(start.dating.year, dating.last, start.dating.vague)
            found.append(Candidate(span, (start.places[0], from_end), False, start.lead))
        else:
            places = len(_WORD_OR_NUMBER.findall(before)), from_end
            found.append(Candidate(dating, places, labelled, re.sub(r"[^\W\d_]", "a", before)))
        end = match.end()
    return found


def _is_range(start: Candidate, between: str, year: int, of_folder: bool) -> bool:
    """Whether two years are the ends of a range: *1800-1849*, or *1851_1853* if close or a folder's."""
    length = year - start.dating.year
    joined = _DASH.fullmatch(between) or (between in ("_", " ") and (of_folder or length < 10))
    return bool(joined) and length >= 0 and not start.labelled


def full_date_in(path: str) -> Dating | None:
    """The year of the last date with a month and a day in a name or a path."""
    years = [int(match[1]) for match in _FULL_DATE.finditer(path)]
    return next((Dating(year, year) for year in reversed(years) if year in _YEARS), None)


def has_earlier_year(name: str, day: Dating) -> bool:
    """Whether a name has an earlier year than its full date's, other than a time or number after that."""
    rest = re.sub(rf"{_FULL_DATE.pattern}(?:[-_ T.]+\d+)*", " ", name)
    return any(one.dating.last < day.year and not one.labelled for one in candidates(rest))


class Names:
    """The paths of a corpus, and what they show about where its names have their years."""

    def __init__(self, sources: Iterable[str]) -> None:
        paths = [PurePosixPath(source) for source in set(sources)]
        self._numbered = _numbered_prefixes(path.stem for path in paths)
        self._serials = _serial_numbers(paths)
        self._places: dict[str | None, Counter[int]] = defaultdict(Counter)
        folders = {name for path in paths for name in path.parts[:-1]}
        self._leads = {one.lead for name in folders for one in candidates(name) if not one.labelled}
        for path in paths:
            found = [one for one in candidates(self.stem(path)) if not one.labelled]
            if len(found) == 1:
                self._places[str(path.parent)].update(found[0].places)
                self._places[None].update(found[0].places)
                self._leads.add(found[0].lead)

    def stem(self, path: PurePosixPath) -> str:
        """A file's stem, with 0 for each number that its neighbours show to be a catalogue number."""
        stem = self._without_serials(path.stem, None)
        if self._numbered and _prefix(stem) in self._numbered and not full_date_in(stem):
            return re.sub(r"\d+", "0", stem, count=1)
        return stem

    def folders(self, path: PurePosixPath) -> list[str]:
        """The names of a file's folders, outermost first, likewise without catalogue numbers."""
        return [self._without_serials(name, depth) for depth, name in enumerate(path.parts[:-1])]

    def years(self, path: PurePosixPath, decade_of_folder: int | None) -> Sequence[Dating]:
        """The dates in a file's stem that remain when labels, its folder and its neighbours have spoken."""
        plain = self._unlabelled(candidates(self.stem(path)))
        found = [one for one in plain if one.dating.year // 10 == decade_of_folder] or plain
        for scope in (str(path.parent), None) if found[1:] else ():
            support = [max(self._places[scope][at] for at in one.places) for one in found]
            found = [one for one, n in zip(found, support, strict=True) if 3 * n >= max(support)]
        return list(dict.fromkeys(one.dating for one in found))

    def folder_years(self, name: str) -> Sequence[Dating]:
        """The dates in a folder's name. A range there holds files from anywhere within it."""
        found = dict.fromkeys(one.dating for one in self._unlabelled(candidates(name, True)))
        return [one._replace(vague=one.last > one.year) for one in found]

    def _unlabelled(self, found: Sequence[Candidate]) -> list[Candidate]:
        """Those that have no label. But beside `AL_1850`, `MS_1851` is from Mississippi."""
        plain = [one for one in found if not one.labelled]
        return plain or [one for one in found if one.lead in self._leads]

    def _without_serials(self, name: str, depth: int | None) -> str:
        def kept(match: re.Match[str]) -> str:
            return f"{match[1]}0" if _series(match, depth) in self._serials else match[0]

        return _NUMBER.sub(kept, name) if self._serials else name


def _prefix(stem: str) -> str:
    """The part of a file's stem before its first digit, in lower case."""
    return re.split(r"\d", stem, maxsplit=1)[0].lower()


def _numbered_prefixes(stems: Iterable[str]) -> set[str]:
    """The beginnings of file names after which stands a catalogue number, not a year.

    In a set such as `105_persuasion`, `1661_sherlock` and `11231_bartleby`, 1661 is no year,
    because a fifth or more of the numbers in that place cannot be one.
    """
    total: Counter[str] = Counter()
    not_years: Counter[str] = Counter()
    for stem in stems:
        first = re.search(r"\d+", stem)
        # Where a later number is the only year, as in `12_moby_1851`, the first is beside the point.
        if first and ((is_year := bool(candidates(first[0]))) or not candidates(stem)):
            total[_prefix(stem)] += 1
            not_years[_prefix(stem)] += not is_year
    return {prefix for prefix, count in not_years.items() if count >= max(2, total[prefix] / 5)}


_Series = tuple[int | None, int, str, int]


def _series(number: re.Match[str], depth: int | None) -> _Series:
    """What like numbers share: the folder's depth (None for a file), their place, letters and length."""
    place = len(_WORD_OR_NUMBER.findall(number.string, 0, number.start()))
    return depth, place, number[1], len(number[2])


def _serial_numbers(paths: Sequence[PurePosixPath]) -> set[_Series]:
    """The series of numbers of which most are no dates, so that the rest only look like them."""
    balance: Counter[_Series] = Counter()
    for depth, name in set(_names(paths)):
        for number in _NUMBER.finditer(name):
            digits = number[2]
            if len(digits) in (8, 10):
                balance[_series(number, depth)] += -1 if candidates(digits) else 1
            elif len(digits) == 4 and depth is not None:
                balance[_series(number, depth)] += -1 if 1000 <= int(digits) <= LAST_YEAR else 1
    return {series for series, excess in balance.items() if excess > 0}


def _names(paths: Iterable[PurePosixPath]) -> Iterator[tuple[int | None, str]]:
    """Yield each folder's depth and name, and None with each file's stem."""
    for path in paths:
        yield from enumerate(path.parts[:-1])
        yield None, path.stem
