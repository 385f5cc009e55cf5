"""Decides the date of each document, and where it came from."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from clusterlab.corpus.dates import (
    Dating,
    dates_in_name,
    full_date_in,
    is_before_christ,
    is_missing,
    parse_date,
)
from clusterlab.corpus.documents import UNDATED_DOWNLOAD, DocumentInfo
from clusterlab.corpus.metadata import Metadata
from clusterlab.errors import ClusterLabError

_FIRST_DOWNLOADS = 1995
"""An earlier year in a path is not when its file was downloaded."""


def numbered_patterns(sources: Iterable[str]) -> set[str]:
    """The beginnings of file names after which stands a catalogue number, not a year.

    In a set such as `105_persuasion`, `1661_sherlock` and `11231_bartleby`, 1661 is no year,
    because a fifth or more of the numbers in that place cannot be one.
    """
    total: Counter[str] = Counter()
    not_years: Counter[str] = Counter()
    for source in set(sources):
        stem = PurePosixPath(source).stem
        numbers = re.findall(r"\d+", stem)
        # Where a later number is the only year, as in `12_moby_1851`, the first is beside the point.
        if numbers and (dates_in_name(numbers[0]) or not dates_in_name(stem)):
            total[_prefix(stem)] += 1
            not_years[_prefix(stem)] += not dates_in_name(numbers[0])
    return {prefix for prefix, count in not_years.items() if count >= max(2, total[prefix] / 5)}


def _prefix(stem: str) -> str:
    """The part of a file's stem before its first digit, in lower case."""
    return re.split(r"\d", stem, maxsplit=1)[0].lower()


class DateSource(NamedTuple):
    """A possible date of a document: where it stands, how it is written and what it was read as."""

    kind: str
    """One of `DATE_SOURCES`."""
    origin: str
    text: str
    dating: Dating | None
    remark: str = ""


def date_of(
    document: DocumentInfo,
    described: Metadata | None,
    in_name: str | None,
    root_name: str,
    numbered: set[str],
    only: str,
) -> tuple[DateSource, list[DateSource]]:
    """The source that dates a document, and those that disagree with it.

    The first that says anything counts, unless it gives a range and another a year within that.
    """
    column = document.date_source.startswith("column")
    written = [
        ("name", "file name", in_name),  # the user said where in the name the date is
        ("table", document.date_source, document.date if column else None),
        ("table", described.table, described.date) if described else ("", "", None),
        ("document", document.date_source, None if column else document.date),
    ]
    sources = [
        DateSource(k, o, text, parse_date(text))
        for k, o, text in written
        if text and not is_missing(text)
    ]
    sources += _dates_in_path(document.source, root_name, numbered, bool(in_name))
    if document.date == UNDATED_DOWNLOAD and only == "auto":
        sources = _without_day_of_download(sources)
    offered = [one for one in sources if only in ("auto", one.kind)]
    if not offered:
        raise ClusterLabError(_why_undated(document, only, numbered))
    used = offered[0]
    if not (span := used.dating):
        if is_before_christ(used.text):
            raise ClusterLabError(
                f"“{used.text[:60]}” in {used.origin} is before Christ, which no slice can hold. Slice by a column instead"
            )
        raise ClusterLabError(
            f"“{used.text[:60]}” in {used.origin} has no clear year. Write the year with four digits"
        )
    exact = (
        o for o in offered if o.dating and span.year <= o.dating.year == o.dating.last <= span.last
    )
    used = next(exact, used)
    if described and described.table and used.kind in ("name", "folder") and only == "auto":
        remark = f"Dated by its {used.origin}, since {described.table} gives no year."
        used = used._replace(remark=used.remark or remark) if is_missing(described.date) else used
    apart = [
        o for o in sources if o.dating and (o.dating.last < span.year or span.last < o.dating.year)
    ]
    return used, apart if only == "auto" else []


def _why_undated(document: DocumentInfo, only: str, numbered: set[str]) -> str:
    """The reason, for the user, why a document got no date, with the remedy."""
    stem = PurePosixPath(document.source).stem
    if only != "auto":
        return (
            "dates are switched off"
            if only == "none"
            else f"only its {only} may date it, and that gives no year"
        )
    if _prefix(stem) in numbered and dates_in_name(stem):
        return (
            "the number in its name looks like a catalogue number, as in the files beside it. "
            "Add a metadata table with the columns file and year"
        )
    return "no year in a table, its name or its folder. Put one there, as in 1851_title.txt"


def _dates_in_path(
    source: str, root_name: str, numbered: set[str], name_is_dated: bool
) -> list[DateSource]:
    """The dates in a file's name and in its folders' names. A full date beats a bare number.

    The name is passed over if the user's pattern for names has already found its date.
    """
    path, made = PurePosixPath(source), []
    stem = re.sub(r"\d+", " ", path.stem, count=1) if _prefix(path.stem) in numbered else path.stem
    folders = [name for name in reversed(path.parts[:-1]) if name != root_name]
    # The corpus's own name often holds the year in which it was collected.
    dated = [(name, found) for name in folders if (found := dates_in_name(name))]
    dated += [
        (root_name, [one]) for one in dates_in_name(root_name) if one.vague or root_name.isdigit()
    ]
    full = full_date_in("/".join(reversed(folders)))
    if dated:
        name, found = dated[0]
        dating = full or (
            Dating(found[0].year, found[-1].last, vague=True) if found[1:] else found[0]
        )
        doubtful = dating.year >= 1995 and name != root_name and not re.fullmatch(r"[\d-]+s?", name)
        remark = f"Dated by the folder “{name}”. Check that this is not when it was collected."
        made.append(DateSource("folder", "folder name", name, dating, remark if doubtful else ""))
    in_name = [own] if (own := full_date_in(path.stem)) else dates_in_name(stem)
    # Beside a folder of one day, a name that is only a number counts pages.
    if (
        in_name
        and not name_is_dated
        and not (full and not own and re.fullmatch(r"(seq|page|p|img|image)?[-_ ]?\d+", stem, re.I))
    ):
        decades = [one.dating.year // 10 for one in made if one.dating]
        dating = next((one for one in in_name if one.year // 10 in decades), in_name[0])
        others = {one.year // 10 for one in in_name} - {dating.year // 10}
        remark = f"Dated {dating.year} by its name, but its path also points to the {min(others, default=0)}0s. A metadata table would settle it."
        made.insert(0, DateSource("name", "file name", path.stem, dating, remark if others else ""))
    return made


def _without_day_of_download(sources: list[DateSource]) -> list[DateSource]:
    """The sources that may date a download without a date of its own. Raises if there is none."""
    kept = [
        one
        for one in sources
        if one.kind == "table" or (one.dating and one.dating.year < _FIRST_DOWNLOADS)
    ]
    if not kept:
        raise ClusterLabError(
            "it is from a download of articles, whose name or folder may give only the day of "
            "download. Split it into dated files, or add a metadata table with the columns file and year"
        )
    return kept
