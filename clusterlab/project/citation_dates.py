"""The fullest date that is known of a document, as a citation gives it."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from clusterlab.corpus import columns
from clusterlab.corpus.dates import parse_date
from clusterlab.project.results import DocumentRecord, years_of

# Not the calendar module's, which follow the computer's language.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_FIELDS = ("date", "datum", "fecha", "publicationdate", "pubdate", "published", "datewritten")
_DAY = re.compile(r"(?<!\d)(\d{4})([-_./]?)(\d\d)\2(\d\d)(?!\d)")
_TIME = re.compile(r"[ ,T]+(?:at )?\d\d?:\d\d.*")
_LONGEST = 40

field_named = lru_cache(maxsize=4096)(columns.find)
"""`columns.find` for a tuple of names. Most documents of a corpus have the same fields."""


def fullest_date(document: DocumentRecord) -> str:
    """A date such as *6 November 1792* if one agrees with the document's year, or else that year.

    One that does not start with its year stays as it is written, since *5/3/1851* has two readings.
    """
    year = document["year"]
    if not year or "last_year" in document:
        return years_of(document)
    for text in _written(document):
        if fuller := _fuller(_TIME.sub("", " ".join(text.split())), year):
            return fuller
    if document["date_source"] in ("file name", "folder name"):
        for day in _DAY.finditer(document["source"]):
            if fuller := _fuller(day[0], year):
                return fuller
    return str(year)


def _written(document: DocumentRecord) -> Iterator[str]:
    """The dates that a document and its fields give."""
    fields, names = document["fields"], tuple(document["fields"])
    yield document.get("date", "")
    yield from (fields[found] for name in _FIELDS if (found := field_named(names, name)))
    month, day = (fields.get(field_named(names, name) or "", "") for name in ("month", "day"))
    if month.isdecimal():
        yield f"{document['year']}-{month:0>2}-{day:0>2}"
    elif month.isalpha():
        yield f"{day if day.isdecimal() else ''} {month} {document['year']}"


def _fuller(text: str, year: int) -> str:
    """A written date as it is cited, if it says more than `year` and agrees with it."""
    # 1804-05 may be two years.
    if re.fullmatch(r"\d{4}-\d\d", text) and int(text[-2:]) != (year + 1) % 100:
        text += "-00"
    if numbers := _DAY.fullmatch(text):
        own, month, day = map(int, numbers.group(1, 3, 4))
        try:
            date(own, month, day or 1)
        except ValueError:
            return ""
        return f"{day or ''} {_MONTHS[month - 1]} {year}".strip() if own == year else ""
    if len(text) > _LONGEST or str(year) not in text or re.fullmatch(r"\d+(?:[.,]0+)?", text):
        return ""
    return text if (dating := parse_date(text)) and dating.year == year else ""
