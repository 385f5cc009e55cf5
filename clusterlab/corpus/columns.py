"""Guesses which column of a table holds the text, the date or the name of a file."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from clusterlab.corpus.dates import is_before_christ, is_missing, parse_date

_TEXT = ("text", "fulltext", "body", "content", "contents", "transcript", "texte", "texto", "tekst")
_DATE = (
    *(
        "year",
        "date",
        "written",
        "datewritten",
        "yearwritten",
        "composed",
        "firstedition",
        "publicationyear",
        "pubyear",
        "yearpublished",
        "publicationdate",
        "pubdate",
    ),
    *("published", "jahr", "datum", "annee", "anno", "ano", "fecha"),
    *("jaar", "decade"),
)
_DATE_WORD = re.compile(r"year|date(?!i|n)|jahr|datum|decade|created|time|epoch|utc")
_OTHER_DATES = re.compile(
    r"collect|crawl|harvest|reprint|(?<!first)edition|birth|born|death|died|access|download|scrap|retriev|updat|modif|candid|releas|added|author|digiti|upload"
)
_FILE = ("file", "filename", "filepath", "path", "fileid", "textid", "document", "datei")


def normalised(name: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", name).casefold() if c.isalnum())


def find(columns: Iterable[str], *names: str) -> str | None:
    """The column that matches the first matching name: exactly, or ignoring case and punctuation."""
    columns = list(columns)
    for name in names:
        if name in columns:
            return name
        for nested in (False, True):
            for column in columns:
                if normalised(column.rsplit(".", 1)[-1] if nested else column) == normalised(name):
                    return column
    return None


def text_column(columns: Iterable[str]) -> str | None:
    """The column whose name says that it is the text."""
    return find(columns, *_TEXT)


def file_column(columns: Iterable[str]) -> str | None:
    """The column whose name says that it names files."""
    return find(columns, *_FILE)


def mean_words(rows: Sequence[dict[str, str]], column: str) -> float:
    """The mean number of words in a column's cells, counting no further than 1,000."""
    cells = [row[column] for row in rows if row.get(column)]
    return sum(len(cell.split(None, 999)) for cell in cells) / len(cells) if cells else 0


def date_columns(columns: Sequence[str], rows: Sequence[dict[str, str]]) -> list[str]:
    """The columns that could hold the rows' dates, the likeliest first."""

    def share(column: str, number_ok: bool = True) -> float:
        cells = [row[column] for row in rows if not is_missing(row.get(column, ""))]
        dated = [
            c
            for c in cells
            if len(c) < 40 and parse_date(c) and (number_ok or not _looks_like_id(c))
        ]
        return len(dated) / len(cells) if cells else 0

    by_name = [column for name in _DATE if (column := find(columns, name))]
    files = file_column(columns)
    others = [c for c in columns if c != files and not _OTHER_DATES.search(normalised(c))]
    hinted = [column for column in others if _DATE_WORD.search(normalised(column))]
    hinted.sort(key=lambda column: not re.search("creat|writ|orig|first", normalised(column)))
    # A bare number in a column of another name is as likely an id or a word count.
    by_cells = [column for column in others if share(column, number_ok=False) > 0.9]
    ranked = list(dict.fromkeys([*by_name, *hinted, *by_cells]))
    return [column for column in ranked if share(column) > 0] or by_name[:1]


def _looks_like_id(cell: str) -> bool:
    """Whether a cell looks like a count, an id or a file name, and so is probably no date."""
    return bool(
        re.fullmatch(
            r"[\d.,]{1,7}|-\d+|\d{9,13}|\d{15,}|\D*[a-z_]\d+.*|.*_.*|.*\.\w{2,4}", cell, re.I
        )
    )


def date_in(row: dict[str, str], column: str) -> str:
    """The text of a row's date cell. In a column of decades, *1850* is returned as *1850s*."""
    cell = row.get(column, "")
    era = row.get("era") or row.get("Era") or ""
    if era and not is_missing(cell) and is_before_christ(f"{cell} {era}"):
        return f"{cell} {era}"
    return f"{cell}s" if normalised(column) == "decade" and re.fullmatch(r"\d{3}0", cell) else cell


def date_column_warning(candidates: Sequence[str], rows: Sequence[dict[str, str]]) -> str | None:
    """A warning if the first candidate date column is a guess, or another gives other decades."""
    for other in candidates[1:]:
        for row in rows:
            first, second = (parse_date(row.get(name, "")) for name in (candidates[0], other))
            if first and second and first.year // 10 != second.year // 10:
                return (
                    f"Dated by the column “{candidates[0]}”; “{other}” gives other dates. "
                    "Set the date column to choose."
                )
    if candidates and not find(candidates[:1], *_DATE):
        return f"Dated by the column “{candidates[0]}”, a guess. Set the date column to choose."
    return None


def date_field(fields: dict[str, str], wanted: str | None) -> str | None:
    """The name of the field that holds a document's date: `wanted`, or else the likeliest one."""
    if wanted:
        return find(fields, wanted)
    hinted = [name for name in fields if _DATE_WORD.search(normalised(name))]
    names = [name for name in (find(fields, *_DATE), *hinted) if name]
    return next(iter(date_columns(names, [fields])), None)
