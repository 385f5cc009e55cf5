"""Decides the date of each document, and where it came from."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from clusterlab.corpus import columns
from clusterlab.corpus.date_names import Names, candidates, full_date_in, has_earlier_year
from clusterlab.corpus.date_numbers import Dating, Interpretation
from clusterlab.corpus.dates import DateColumn, is_before_christ, is_missing
from clusterlab.corpus.documents import UNDATED_DOWNLOAD, DocumentInfo
from clusterlab.corpus.metadata import Metadata
from clusterlab.errors import ClusterLabError

_PAGE = re.compile(r"(seq|page|p|img|image)?[-_ ]?\d+", re.I)
_FIRST_DOWNLOADS = 1995
"""An earlier year in a path is not when its file was downloaded."""


class DateSource(NamedTuple):
    """A possible date of a document: where it stands, how it is written and what it was read as."""

    kind: str
    """One of `DATE_SOURCES`."""
    origin: str
    text: str
    dating: Dating | None
    remark: str = ""
    undecided: Sequence[Interpretation] = ()
    """If it has no `dating`, what it might mean."""


class Dater:
    """Dates the documents of a corpus, each in the light of the others.

    `described` and `named` hold what tables and the pattern for names say, by a document's
    index. `only` is one of `DATE_SOURCES`.
    """

    def __init__(
        self,
        documents: Sequence[DocumentInfo],
        described: Mapping[int, Metadata],
        named: Sequence[Mapping[str, str]],
        root_name: str,
        only: str,
    ) -> None:
        self._documents, self._described, self._named = documents, described, named
        self._root_name, self._only = root_name, only
        self._field = columns.find(next(filter(None, named), {}), "year", "date") or ""
        self._names = Names(document.source for document in documents)
        self._in_path = lru_cache(maxsize=16)(self._dates_in_path)
        self._columns = self._date_columns()

    def date_of(self, number: int) -> tuple[DateSource, list[DateSource]]:
        """The source that dates a document, and those that disagree with it.

        The first that says anything counts, unless it gives a range and another a year within that.
        """
        path, described = self._documents[number].source, self._described.get(number)
        sources = []
        for kind, origin, text in self._written(number):
            column = self._columns.get((origin, path)) or self._columns[origin, ""]
            dating, undecided = column.read(text)
            sources.append(DateSource(kind, origin, text, dating, "", undecided))
        sources += self._in_path(path, self._field in self._named[number])
        if self._documents[number].date == UNDATED_DOWNLOAD and self._only == "auto":
            sources = _without_day_of_download(sources)
        offered = [one for one in sources if self._only in ("auto", one.kind)]
        if not offered:
            raise ClusterLabError(self._why_undated(PurePosixPath(path)))
        span = offered[0].dating or _confirmed(offered[0], offered[1:])
        within = range(span.year, span.last + 1)
        exact = (o for o in offered if o.dating and o.dating.year == o.dating.last in within)
        used = next(exact, offered[0]._replace(dating=span))
        if self._only != "auto":
            return used, []
        if described and described.table and is_missing(described.date):
            remark = f"Dated by its {used.origin}, since {described.table} gives no year."
            if used.kind in ("name", "folder"):
                used = used._replace(remark=used.remark or remark)
        return used, [one for one in sources if one.dating and not _overlap(one.dating, span)]

    def _written(self, number: int) -> Iterator[tuple[str, str, str]]:
        """Yield the kind, origin and text of each date that is given for a document, by precedence."""
        document, described = self._documents[number], self._described.get(number)
        column = document.date_source.startswith("column")
        for kind, origin, text in (
            ("name", "file name", self._named[number].get(self._field)),
            ("table", document.date_source, document.date if column else None),
            ("table", described.table, described.date) if described else ("", "", None),
            ("document", document.date_source, None if column else document.date),
        ):
            if text and not is_missing(text):
                yield kind, origin, text

    def _date_columns(self) -> dict[tuple[str, str], DateColumn]:
        """The dates of each origin in each file. Files with only one are pooled, under an empty path."""
        in_file: dict[tuple[str, str], set[str]] = defaultdict(set)
        for number, document in enumerate(self._documents):
            for _, origin, text in self._written(number):
                in_file[origin, document.source].add(text)
        pooled: dict[tuple[str, str], set[str]] = defaultdict(set)
        for (origin, path), texts in in_file.items():
            pooled[origin, path if len(texts) > 1 else ""] |= texts
        return {key: DateColumn(texts) for key, texts in pooled.items()}

    def _why_undated(self, path: PurePosixPath) -> str:
        """The reason, for the user, why a document got no date, with the remedy."""
        if self._only == "none":
            return "dates are switched off"
        if self._only != "auto":
            return f"only its {self._only} may date it, and that gives no year"
        if found := candidates(path.stem):
            return (
                f"the number in its name looks like a catalogue number, not the year "
                f"{found[0].dating.year}. Add a metadata table with the columns file and year"
            )
        return "no year in a table, its name or its folder. Put one there, as in 1851_title.txt"

    def _dates_in_path(self, source: str, name_is_dated: bool) -> list[DateSource]:
        """The dates in a file's name and in its folders' names. A full date beats a bare number.

        The name is passed over if the user's pattern for names has already found its date.
        """
        path = PurePosixPath(source)
        folders = [name for name in self._names.folders(path) if name != self._root_name]
        day = full_date_in("/".join(folders))
        made = self._date_of_folder(folders, day)
        stem = self._names.stem(path)
        own_day = full_date_in(stem)
        # Beside a folder of one day, a name that is only a number counts pages.
        if name_is_dated or (day and not own_day and _PAGE.fullmatch(stem)):
            return made
        decade = made[0].dating.year // 10 if made and made[0].dating else None
        # A recent day beside an earlier year may be when the text was scanned or saved.
        if own_day and own_day.year >= _FIRST_DOWNLOADS and has_earlier_year(stem, own_day):
            own_day = None
        found = [own_day] if own_day else self._names.years(path, decade)
        return [_from_name("name", "file name", path.stem, found), *made] if found else made

    def _date_of_folder(self, folders: Sequence[str], day: Dating | None) -> list[DateSource]:
        """The date of the innermost folder that has one, if any has."""
        for name in reversed(folders):
            if spans := self._names.folder_years(name):
                made = _from_name("folder", "folder name", name, [day] if day else spans)
                if made.dating and made.dating.year >= 1995 and not re.fullmatch(r"[\d-]+s?", name):
                    remark = f"Dated by the folder “{name}”. Check that this is not when it was collected."
                    made = made._replace(remark=remark)
                return [made]
        # The corpus's own name often holds the year in which it was collected.
        root = self._root_name
        found = [one.dating for one in candidates(root) if one.dating.vague or root.isdigit()]
        return [DateSource("folder", "folder name", root, found[0])] if found else []


def _from_name(kind: str, origin: str, name: str, found: Sequence[Dating]) -> DateSource:
    """A name as a source of dates. Several years date it only if they share a decade."""
    first, last = min(one.year for one in found), max(one.last for one in found)
    if len(found) == 1:
        return DateSource(kind, origin, name, found[0])
    if first // 10 == last // 10:
        return DateSource(kind, origin, name, Dating(first, last, vague=True))
    return DateSource(kind, origin, name, None, "", [Interpretation("", one) for one in found])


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


def _overlap(first: Dating, second: Dating) -> bool:
    return first.year <= second.last and second.year <= first.last


def _confirmed(source: DateSource, others: Sequence[DateSource]) -> Dating:
    """The one meaning of an unclear date that another source bears out. Raises if there is none."""
    known = [other.dating for other in others if other.dating]
    fitting = {
        one.dating for one in source.undecided if any(_overlap(one.dating, k) for k in known)
    }
    if len(fitting) == 1:
        return fitting.pop()
    where = f"“{source.text[:60]}” in {source.origin}"
    if is_before_christ(source.text):
        raise ClusterLabError(
            f"{where} is before Christ, which no slice can hold. Slice by a column instead"
        )
    if not source.undecided:
        raise ClusterLabError(f"{where} has no clear year. Write the year with four digits")
    meanings = [
        f"{one.dating.year} (as {one.form})" if one.form else str(one.dating.year)
        for one in source.undecided
    ]
    remedy = (
        "Add a metadata table with the columns file and year"
        if source.kind in ("name", "folder")
        else "Give the year in a column named year, as a plain number of four digits"
    )
    either = " or ".join(meanings if meanings[1:] else [*meanings, "no date at all"])
    raise ClusterLabError(f"{where} may mean {either}, and nothing beside it decides. {remedy}")
