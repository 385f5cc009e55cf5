"""Finds the year in a date as people write it, and in the names of files and folders."""

import re
import unicodedata
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

_YEAR = re.compile(r"(?<![\d:+])([12]\d{3})(?:(?<=0)(['’]?s|er)\b)?(?!\d)")
_NUMBER = re.compile(r"(\d{3,4}|[12][,.' ]\d{3})(?:[.,]0+)?")
_UNSURE_DIGIT = re.compile(r"\[?([12]\d\d)[-?xXu_]\??\]?")
_SHORT_RANGE = re.compile(r"\D*([12]\d)(\d\d) ?[-–/] ?(\d\d)\D*")
_COMPACT = re.compile(r"[12]\d{3}(0[1-9]|1[0-2])([0-3]\d)?(\d{6})?(\.0)?")
_BEFORE_CHRIST = re.compile(
    r"(?<![^\W\d_])(?:B\.? ?C\.?(?:E\.?)?|v\.? ?(?:Chr|C|u\.? ?Z|d\.? ?Z)|av\.? ?(?:J\.?[- ]?C|n\.? ?è)|"
    r"a\.? ?(?:de )?(?:J\.? ?)?C|a\.? ?e\.? ?[cv]|a\.? ?Chr|f\.? ?Kr|eKr|f\.? ?v\.? ?t|eaa|p\.? ?n\.? ?e|př\.? ?(?:n\.? ?l|Kr)|"
    r"pr\.? ?(?:n\.? ?[eš]|Kr)|Kr\.? ?e|i\.? ?e|î\.? ?(?:Hr|e\.? ?n)|[Mİ]\.? ?Ö|π\.? ?Χ|до (?:н\.? ?[эе]|Р\.? ?Х)|пр\.? ?Хр|"
    r"(?:before|vor|voor|avanti|avant|antes de) (?:Jésus-)?Ch?rist\w*|voor Chr)(?![^\W\d_])|^[-−–]\d|[公西]元前|紀元前|기원전|ق\.? ?م",
    re.I,
)
_CORRECTED = re.compile(r"(?<=\d)\W*i\. ?e\.,? ?(\d{4})\b")
"""A library catalogue's *1641 [i.e. 1652]*."""
_TIMESTAMP = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")
_MISSING = {
    "",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "nat",
    "null",
    "none",
    "unknown",
    "undated",
    "n.d.",
    "nd",
    "s.d.",
    "o.j.",
    "?",
    "-",
    "–",
    "#n/a",
    "0",
    "0000",
    "0000-00-00",
}
_FULL_IN_NAME = re.compile(
    r"(?<!\d)(\d{4})([-_./]?)(?:0[1-9]|1[0-2])\2(?:0[1-9]|[12]\d|3[01])(?:0\d)?(?!\d)"
)
_IN_NAME = re.compile(r"(?<!\d)(\d{4})(?:(?<=0)(s)(?![a-z])|[01]\d[0-3]\d(?:0\d)?)?(?!\d)", re.I)
_EARLIEST_IN_NAME = 1400
DATE_SOURCES = ("auto", "table", "document", "name", "folder", "none")


class Dating(NamedTuple):
    """When a document was written, as far as that is known."""

    year: int
    last: int
    """The end of a range of years; otherwise the year itself."""
    vague: bool = False
    """Whether it may be from anywhere in the range, as with *1850s*."""


def _dating(year: int, vague: bool = False) -> Dating:
    """One year as a `Dating` or, if `vague`, the decade that starts with it."""
    return Dating(year, year + 9 if vague else year, vague)


def _this_year() -> int:
    return date.today().year


@lru_cache(maxsize=4096)
def parse_date(text: str) -> Dating | None:
    """The year of *1851*, *1851.0*, *c. 1850*, *1850s*, *3 May 1851* and the like.

    None where there is no year, or where it would be a guess, as in *5/3/51*.
    """
    text = unicodedata.normalize("NFKC", text).strip().lstrip("'")
    found = None if len(text) > 200 or is_before_christ(text) else _parse(text)
    return found if found and 100 <= found.year <= _this_year() + 1 else None


def is_before_christ(text: str) -> bool:
    """Whether a written date is marked as BC, in any common language."""
    return bool(_BEFORE_CHRIST.search(_CORRECTED.sub("", text)) and re.search(r"\d", text))


def is_missing(cell: str) -> bool:
    """Whether a cell says that there is no date."""
    return cell.strip().lower() in _MISSING


def _parse(text: str) -> Dating | None:
    """Try each known way of writing a date on `text`. The year is not checked for plausibility."""
    if corrected := _CORRECTED.search(text):
        return _dating(int(corrected[1]))
    if number := _NUMBER.fullmatch(text):
        return _dating(int(re.sub(r"\D", "", number[1])))
    if unsure := _UNSURE_DIGIT.fullmatch(text):
        return _dating(int(unsure[1]) * 10, vague=True)
    if _COMPACT.fullmatch(text):
        return _dating(int(text[:4]))
    if stamp := _TIMESTAMP.fullmatch(text):
        year = (datetime(1970, 1, 1) + timedelta(seconds=int(stamp[1]))).year
        return _dating(
            int(text[:4]) if year > _this_year() + 1 and _FULL_IN_NAME.match(text) else year
        )
    if (short := _SHORT_RANGE.fullmatch(text)) and int(short[3]) > max(12, int(short[2])):
        return Dating(int(short[1] + short[2]), int(short[1] + short[3]))
    without_zone = re.sub(r"(\d:\d\d(?:[.,]\d+)?) ?[-+]\d{4}\b|(?<=:\d\d)[.,]\d+", r"\1", text)
    if years := _YEAR.findall(without_zone):
        year, suffix = years[0]
        if suffix:
            return _dating(int(year), vague=True)
        return Dating(int(year), max(int(other) for other, _ in years))
    from dateutil import parser

    try:
        # dateutil fills in what is missing and widens two digits: only a year as written counts.
        parsed = parser.parse(text, default=datetime(4, 1, 1), ignoretz=True).year
    except (ValueError, OverflowError, ArithmeticError):
        return None
    return _dating(parsed) if re.search(rf"(?<!\d)0?{parsed}(?!\d)", text) else None


def dates_in_name(name: str) -> list[Dating]:
    """The numbers in a name that could be years, in order."""
    return [
        _dating(int(match[1]), vague=bool(match[2]))
        for match in _IN_NAME.finditer(name)
        if _EARLIEST_IN_NAME <= int(match[1]) <= _this_year() + 1
        if not re.match(r"[ _]?(?:B\.?C\.?E?|v\.? ?Chr)(?![a-z])", name[match.end() :])
    ]


def full_date_in(path: str) -> Dating | None:
    """The year of the last date with a month and a day in a name or a path."""
    years = [int(match[1]) for match in _FULL_IN_NAME.finditer(path)]
    return next(
        (_dating(y) for y in years[::-1] if _EARLIEST_IN_NAME <= y <= _this_year() + 1), None
    )
