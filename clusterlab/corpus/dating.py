"""Decides the date of each document, and where it came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from clusterlab.corpus.dates import Dating, dates_in_name, parse_date
from clusterlab.corpus.documents import Found
from clusterlab.corpus.metadata import Described, disagreement
from clusterlab.errors import ClusterLabError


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
            total[_lead(stem)] += 1
            not_years[_lead(stem)] += not dates_in_name(numbers[0])
    return {lead for lead, count in not_years.items() if count >= max(2, total[lead] / 5)}


def _lead(stem: str) -> str:
    return re.split(r"\d", stem, maxsplit=1)[0].lower()


def date_of(
    document: Found,
    described: Described | None,
    in_name: str | None,
    root_name: str,
    numbered: set[str],
    note: Callable[[str], None],
) -> tuple[Dating, str]:
    """The date and its source: a metadata table, the document, its file name, or its folder."""
    given = [(document.date, document.date_source)]
    if described and described.table and (described.date or not document.date):
        # A row's own date is more exact than what a table says of the whole file.
        place = 1 if document.date and document.date_source.startswith("column") else 0
        given.insert(place, (described.date, described.table))
        own = document.date or "", document.date_source
        if place and (remark := disagreement(own, (described.date, described.table))):
            note(remark)
    if in_name:  # The user said where in the name the date is.
        for text, origin in given:
            if remark := disagreement((in_name, "its name"), (text or "", origin)):
                note(remark)
        given.insert(0, (in_name, "file name"))
    for text, origin in given:
        if text is None:
            continue
        if dating := parse_date(text):
            named = {one.year // 10 for one in dates_in_name(PurePosixPath(document.source).stem)}
            if origin.startswith(("TEI", "front")) and named and dating.year // 10 not in named:
                note(f"Dated {dating.year} by its {origin}, although its name suggests otherwise.")
            return dating, origin
        shown = f"“{text[:60]}” in {origin} has no clear year" if text else f"{origin} gives none"
        raise ClusterLabError(f"{shown}. Write the year with four digits")
    return _from_path(document.source, root_name, numbered, note)


def _from_path(
    source: str, root_name: str, numbered: set[str], note: Callable[[str], None]
) -> tuple[Dating, str]:
    path = PurePosixPath(source)
    catalogued = _lead(path.stem) in numbered
    stem = re.sub(r"\d+", " ", path.stem, count=1) if catalogued else path.stem
    folders = [name for name in reversed(path.parts[:-1]) if name != root_name]
    dated = [(name, found) for name in folders if (found := dates_in_name(name))]
    in_folders = [
        Dating(found[0].year, found[-1].last, vague=True) if len(found) > 1 else found[0]
        for _, found in dated
    ]
    # The corpus's own name often holds the year in which it was collected.
    in_folders += [
        dating for dating in dates_in_name(root_name) if dating.vague or root_name.isdigit()
    ]
    if in_name := dates_in_name(stem):
        fitting = [d for d in in_name if in_folders and d.year // 10 == in_folders[0].year // 10]
        dating = (fitting or in_name)[0]
        outside = [d for d in in_folders[:1] if not d.year <= dating.year <= d.last]
        if others := {d.year // 10 for d in in_name + outside} - {dating.year // 10}:
            note(
                f"Dated {dating.year} by its name, but its path also points to the "
                f"{min(others)}0s. A metadata table would settle it."
            )
        return dating, "file name"
    if in_folders:
        if dated and in_folders[0].year >= 1995 and not re.fullmatch(r"[\d-]+s?", dated[0][0]):
            note(
                f"Dated by the folder “{dated[0][0]}”. Check that this is not when it was collected."
            )
        return in_folders[0], "folder name"
    if catalogued and dates_in_name(path.stem):
        raise ClusterLabError(
            "the number in its name looks like a catalogue number, as in the files beside it. "
            "Add a metadata table with the columns file and year"
        )
    raise ClusterLabError(
        "no year in a table, its name or its folder. Put one there, as in 1851_title.txt"
    )
