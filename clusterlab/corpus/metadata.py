"""Joins metadata tables to the documents that they describe."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from clusterlab.corpus import columns
from clusterlab.corpus.dates import is_missing, parse_date
from clusterlab.corpus.documents import DocumentInfo, Listing, Problem
from clusterlab.corpus.formats import READERS, TABLES
from clusterlab.corpus.formats.table import METADATA_NAME, listing
from clusterlab.corpus.limits import MB
from clusterlab.corpus.rows import Row, sheets
from clusterlab.corpus.sources import Reading, Source, is_housekeeping
from clusterlab.errors import ClusterLabError, counted, listed

_SHORTEST_ID = 5
"""A shorter number is as likely a year, a page or a count."""
_DAY = re.compile(r"[12]\d{3}([-/.]?)[01]\d\1[0-3]\d")


@dataclass
class Metadata:
    """What the metadata tables say about one document, and which table dates it."""

    fields: Row = field(default_factory=dict)
    date: str = ""
    table: str = ""


def disagreement(used: str, used_origin: str, other: str, other_origin: str) -> str:
    """The warning that two sources give a document different dates, and which is used."""
    return f"Its dates disagree: “{used}” in {used_origin}, which is used, and “{other}” in {other_origin}."


def read_listings(path: Path, reading: Reading, problems: list[Problem]) -> list[Listing]:
    """Read a metadata table's file into a `Listing` for each sheet that has rows."""
    try:
        with path.open("rb") as file:
            source = Source(path.name, file, reading, problems=problems)
            tables = [listing(path.name, (row for _, row in s.rows)) for s in sheets(source)]
    except FileNotFoundError:
        raise ClusterLabError(
            f"The metadata table {path} does not exist. Check the path."
        ) from None
    except Exception as error:
        cause = error.parts if isinstance(error, ClusterLabError) else [str(error)]
        raise ClusterLabError(
            f"The metadata table {path} cannot be read: ", *cause, " Save it as CSV or XLSX."
        ) from error
    return [table for table in tables if table.rows]


def listings_nearby(root: Path, reading: Reading, problems: list[Problem]) -> list[Listing]:
    """Tables beside or above the corpus that, by their name or a column's, describe files."""
    found = []
    for folder in list(root.parents)[: 1 if root.is_dir() else 2]:
        try:
            paths = sorted(p for p in folder.iterdir() if p.suffix.lower() in TABLES and p != root)
        except OSError:
            continue
        for path in paths:
            named = METADATA_NAME.search(path.stem)
            if is_housekeeping(path.name) or not (named or len(paths) <= 3):
                continue
            try:
                small = path.stat().st_size < (200 if named else 5) * MB
                tables = read_listings(path, reading, []) if small else []
            except (ClusterLabError, OSError) as error:
                if named and path.stem.lower().startswith("meta"):
                    cause = error.note if isinstance(error, ClusterLabError) else str(error)
                    problems.append(Problem(path.name, cause))
                continue
            found += [
                table
                for table in tables
                if named or (columns.file_column(table.columns) and not _is_own_output(table))
            ]
    return found


def _is_own_output(table: Listing) -> bool:
    """Whether a table is ClusterLab's list of documents, of marks or of a theme's passages."""
    signs = {"date_source"}, {"theme", "belongs"}, {"passage", "confidence"}
    return any(sign <= set(table.columns) for sign in signs)


def _key(name: str) -> str:
    """A file's name without differences of case, accents' encoding, slashes or extension."""
    key = unicodedata.normalize("NFC", name).casefold().replace("\\", "/").strip(" /'")
    key = re.sub(r"\.(gz|bz2|xz)$", "", key)
    stem, dot, suffix = key.rpartition(".")
    if dot and (dot + suffix in READERS or suffix in ("doc", "0")):
        key = stem
    return key.lstrip("0") if key.isdigit() else key


def _parts(name: str) -> list[str]:
    """A name's runs of letters and digits, which stay when a DOI is made into a file's name."""
    return re.findall(r"[^\W_]+", unquote(name))


class _Index:
    """Finds documents by the ways in which a table may name them."""

    def __init__(self, documents: Sequence[DocumentInfo]) -> None:
        self._by_name: dict[str, list[int]] = {}
        self._by_id: dict[str, list[int]] = {}
        self._paths = [_key(document.source) for document in documents]
        for number, document in enumerate(documents):
            name = _key(self._paths[number].rpartition("/")[2])
            self._by_name.setdefault(name, []).append(number)
            own = document.fields.get("textID") or document.fields.get("id") or document.part
            if own and not own.startswith("row "):
                self._by_id.setdefault(_key(own), []).append(number)
        self._names = sorted(self._by_name)
        self._sources = sorted((one.source, number) for number, one in enumerate(documents))

    def exact(self, cell: str) -> list[int]:
        """The numbers of the documents that a cell names. Folders count only where files share a name."""
        key = _key(cell)
        found = self._by_name.get(key.rpartition("/")[2]) or self._by_id.get(key, [])
        if "/" in key and len({self._paths[number] for number in found}) > 1:
            shared = {n: _shared_tail(self._paths[n], key) for n in found}
            return [n for n in found if shared[n] == max(shared.values())]
        return found

    def prefixed(self, cell: str) -> list[int]:
        """The numbers of the documents whose file name starts with a cell's text and a separator."""
        key = _key(cell).rpartition("/")[2]
        found: list[int] = []
        first, end = (bisect_left(self._names, key + last) for last in ("", "\U0010ffff"))
        for name in self._names[first : min(end, first + 200)] if key else ():
            if not name[len(key) : len(key) + 1].isalnum():
                found += self._by_name[name]
        return found

    @cached_property
    def _by_identifier(self) -> dict[str, list[int]]:
        """Documents by what may be an id in their path: a folder, or a part or the end of the name."""
        index: dict[str, list[int]] = {}
        for number, path in enumerate(self._paths):
            *folders, name = path.split("/")
            parts = _parts(name)
            ends = [" ".join(parts[first:]) for first in range(len(parts))]
            for key in {*parts, *ends, *(" ".join(_parts(one)) for one in folders[-1:])}:
                if len(key) >= _SHORTEST_ID and re.search(r"\d", key):
                    index.setdefault(key, []).append(number)
        return index

    def identified(self, cell: str) -> list[int]:
        """The numbers of the documents whose path holds a cell's id, or that of its DOI or URL."""
        if " " in cell.strip() or _DAY.fullmatch(cell):
            return []
        key = _key(unquote(cell))
        forms = [key, *re.findall(r"\b10\.\d{4,}/[^?#]+", key)]
        if "://" in key:
            address = re.sub(r"[?#].*", "", key).rstrip("/")
            forms += [_key(address.rpartition("/")[2]), *re.findall(r"(?<!\d)\d{6,}$", address)]
            forms += re.findall(r"id=([^&#]+)", key)
        found = (self._by_identifier.get(" ".join(_parts(form))) for form in forms)
        return next(filter(None, found), [])

    def in_folder(self, folder: str) -> set[int]:
        """The numbers of the documents at or below a folder of the corpus."""
        first, end = (bisect_left(self._sources, (folder + last,)) for last in "/0")
        return {number for _, number in self._sources[first:end]}

    def files(self, numbers: list[int]) -> int:
        """How many different files the documents with these numbers come from."""
        return len({self._paths[number] for number in numbers})


def _shared_tail(first: str, second: str) -> int:
    """How many names two paths share, counted from their ends."""
    pairs = list(zip(reversed(first.split("/")), reversed(second.split("/")), strict=False))
    return next((n for n, (a, b) in enumerate(pairs) if a != b), len(pairs))


class Join:
    """The tables' rows, attached to documents. The first table to date a document wins."""

    def __init__(
        self,
        documents: Sequence[DocumentInfo],
        named: Sequence[Row],
        date_column: str | None,
        problems: list[Problem],
    ) -> None:
        self._named = named
        self._documents = documents
        self._index = _Index(documents)
        self._date_column = date_column
        self._problems = problems
        self.described: dict[int, Metadata] = {}

    def add(self, table: Listing) -> bool:
        """Attach a metadata table's rows to the documents that they name. False if they name none."""
        rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
        dates = self._date_columns(table, rows[:1000])
        if not columns.file_column(table.columns) and self._add_by_fields(table, rows):
            return True
        column, matched, by_prefix = self._best_key(table, rows, dates[:1])
        if not matched:
            return False

        def note(problem: str) -> None:
            self._problems.append(Problem(table.source, problem))

        if by_prefix:
            example = f"“{by_prefix[0][0]}” is {by_prefix[0][1]}"
            note(
                f"{counted(len(by_prefix), 'row')} joined by the start of a file's name: {example}."
            )
        used = {place for places in matched.values() for place in places}
        if unused := [row[column] for place, row in enumerate(rows) if place not in used]:
            names = listed((name or "(empty)" for name in unused), 5)
            note(f"{counted(len(unused), 'row')} matched no single document: {names}.")
        if not self._date_column and (doubt := columns.date_column_warning(dates, rows[:1000])):
            note(doubt)
        for number, places in matched.items():
            self._attach(number, [rows[place] for place in places], table.source, dates)
        return True

    def naming_column(self, table: Listing) -> str | None:
        """The column that names most documents, of those that cannot do so by accident.

        A row's number can match `1.txt`, its year `1851.txt` and its author `dickens_1851.txt`.
        """
        counts = {column: len(self.named_by(table, column)) for column in table.columns}
        best = max(counts, key=counts.__getitem__, default=None)
        return best if best is not None and counts[best] else None

    def named_by(self, table: Listing, column: str) -> dict[int, int]:
        """For each row whose cell in `column` surely names a document, that document's number."""
        at, says_so = table.columns.index(column), columns.file_column([column])
        cells = [row[at] for row in table.rows]
        doubtful = re.compile(rf"\d{{1,{_SHORTEST_ID - 1}}}|{_DAY.pattern}")
        rows = [{column: "" if doubtful.fullmatch(c) and not says_so else c} for c in cells]
        matched, by_prefix = self._match(table, rows, column)
        words = {cell for cell, _ in by_prefix if not says_so and not re.search(r"\d", cell)}
        return {
            place: number
            for number, places in matched.items()
            for place in places
            if cells[place] not in words
        }

    def _add_by_fields(self, table: Listing, rows: list[Row]) -> bool:
        """Join a table to documents on the fields of their file names. False if no row matches."""
        fields = next(filter(None, self._named), {})
        shared = {name: found for name in fields if (found := columns.find(table.columns, name))}
        by_key: dict[tuple[str, ...], list[Row]] = {}
        for row in rows if shared else ():
            by_key.setdefault(tuple(_key(row[column]) for column in shared.values()), []).append(
                row
            )
        keys = [tuple(_key(own.get(name, "")) for name in shared) for own in self._named]
        if not by_key.keys() & keys:
            return False

        # A table of countries may hold any years, so only a column that says so dates documents.
        date = columns.find(table.columns, *filter(None, [self._date_column]), "year", "date")
        for number, key in enumerate(keys):
            if key in by_key:
                own = [
                    {c: v for c, v in r.items() if c not in shared.values()} for r in by_key[key]
                ]
                self._attach(number, own, table.source, [date] if date in own[0] and date else [])
        for what, odd in (
            ("It has no row for", [key for key in keys if key not in by_key and any(key)]),
            ("The first of several rows is used for", [k for k in keys if by_key.get(k, [])[1:]]),
        ):
            if names := dict.fromkeys(map(" ".join, odd)):
                remark = f"Joined by {listed(shared)}. {what}: {listed(names, 5)}."
                self._problems.append(Problem(table.source, remark))
        return True

    def _best_key(
        self, table: Listing, rows: list[Row], date: list[str]
    ) -> tuple[str, dict[int, list[int]], list[tuple[str, str]]]:
        """The column that names the documents, with what `_match` finds for it.

        Row numbers can match `1.txt` by accident, so a column called *file* or *id* wins even
        with some misses.
        """
        named = [c for c in table.columns if not re.fullmatch(r"column \d+|Unnamed: \d+", c)]
        keys = [column for column in named if column not in date] or table.columns
        matches = {column: self._match(table, rows, column) for column in keys}
        column = max(keys, key=lambda name: (len(matches[name][0]), not rows[0][name].isdigit()))
        hinted = columns.file_column(keys) or columns.find(keys, "id")
        if hinted and 2 * len(matches[hinted][0]) >= len(matches[column][0]):
            # An `id` that counts the rows is the accident, if another column spells out names.
            spelled = not rows[0][column].isdigit() and rows[0][hinted].isdigit()
            column = column if spelled else hinted
        return column, *matches[column]

    def _date_columns(self, table: Listing, rows: list[Row]) -> list[str]:
        if not self._date_column:
            return columns.date_columns(table.columns, rows)
        return [found] if (found := columns.find(table.columns, self._date_column)) else []

    def _match(
        self, table: Listing, rows: list[Row], column: str
    ) -> tuple[dict[int, list[int]], list[tuple[str, str]]]:
        """Match a column's cells to documents.

        Returns the row indices for each document's number, and each (cell, file) that matched
        only as a prefix.
        """
        matched: dict[int, list[int]] = {}
        rest = []
        folder = table.source.rpartition("/")[0]
        # A table in a subfolder with texts speaks of those alone.
        own = self._index.in_folder(folder)

        def within(numbers: list[int]) -> list[int]:
            return [number for number in numbers if not own or number in own]

        for place, row in enumerate(rows):
            # Zotero lists all of an item's attachments in one cell.
            attached = re.split(r"(?<=\.\w{3}); ?|(?<=\.\w{4}); ?", row[column])
            each = [within(self._index.exact(name)) for name in attached if name]
            found = list(dict.fromkeys(number for numbers in each for number in numbers))
            ids = {self._documents[number].fields.get("textID") for number in found}
            single = found and all(self._index.files(numbers) <= 1 for numbers in each)
            if single or (len(ids) == 1 and None not in ids):
                for number in found:
                    matched.setdefault(number, []).append(place)
            elif not found:
                rest.append(place)
        by_prefix = []
        exact = set(matched)
        cells = [rows[place][column] for place in rest]
        keys = sorted(map(_key, cells))
        # A column that repeats itself, such as the genre, names no files.
        filled = list(filter(None, cells))
        for place in rest if len(set(filled)) > 0.9 * len(filled) else ():
            found = [n for n in within(self._index.prefixed(rows[place][column])) if n not in exact]
            if self._index.files(found) > 1:
                # Of `snow-man-story` and `snow-man-and-dog-story`, `snow-man` is neither for sure,
                # unless another row claims the longer one.
                key = _key(rows[place][column])
                longer = keys[bisect_right(keys, key) : bisect_left(keys, key + "\U0010ffff")]
                claimed = {n for other in longer for n in self._index.prefixed(other)}
                found = [n for n in found if n not in claimed]
            if self._index.files(found) == 1:
                by_prefix.append((rows[place][column], self._documents[found[0]].source))
            else:
                found = within(self._index.identified(rows[place][column]))
                found = [number for number in found if number not in exact]
            for number in found if self._index.files(found) == 1 else ():
                matched.setdefault(number, []).append(place)
        return matched, by_prefix

    def _attach(self, number: int, rows: list[Row], table: str, dates: list[str]) -> None:
        """Give a document the fields and date of its rows, and note any dates that conflict."""
        described = self.described.setdefault(number, Metadata())
        described.fields = rows[0] | described.fields
        if not dates:
            return
        given = list(dict.fromkeys(columns.date_in(row, dates[0]) for row in rows))
        given = [text for text in given if not is_missing(text)]
        if not given:
            described.table = described.table or table
            return
        if described.date:
            used, other = parse_date(described.date), parse_date(given[0])
            if other and not (used and used.year <= other.last and other.year <= used.last):
                remark = disagreement(described.date, described.table, given[0], table)
                self._problems.append(Problem(self._documents[number].source, remark))
            return
        described.date, described.table = given[0], table
        if len(given) > 1:
            remark = f"{table} gives it several dates ({listed(given)}); the first is used."
            self._problems.append(Problem(self._documents[number].source, remark))
