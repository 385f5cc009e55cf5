"""Finds the year in a date as people write it. Where it can be read in two ways, its column decides."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache

from clusterlab.corpus.date_numbers import (
    LAST_YEAR,
    SERIAL,
    TIMESTAMPS,
    WRITTEN,
    YEAR,
    Interpretation,
    Likelihood,
    interpret_number,
)
from clusterlab.corpus.date_numbers import Dating as Dating

NUMBER_LABEL = (
    r"(?:(?<![^\W\d_])(?:mss?|hs|nr|n[°º]|id|ref|inv|fol|pg|seq|img|dsc|shelfmark)[ ._-]{0,2}|"
    r"(?<![^\W\d_])(?:no|n[uú]m|add|acc|cat|pp?|page|box|item|scan)(?:\.[ _]?)?|"
    r"^(?:no|page|box|item|folder|reel)[ _-]|# ?)"
)
"""A pattern for what stands before a shelfmark, a catalogue number or a page number.

A label that is also a word counts only where it cannot end a title, as in `black_cat_1843`.
"""

_YEAR = re.compile(r"(?<![\d+])(?<!\d:)(1\d{3}|20\d\d)(?:(?<=0)(['’]?s|er)\b)?(?!\d)")
_EARLY_YEAR = re.compile(
    r"0(\d{3})-\d\d(?:-\d\d.*)?|[0-3]?\d[./-][0-3]?\d[./-]0?(\d{3})|"
    r"(?:\d\d?\w{0,2}\.? )?(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? "
    r"(?:\d\d?\w{0,2},? )?0?(\d{3})|"
    r"(?:ca?\.?|A\.?D\.?) ?(\d{3})|(\d{3}) ?(?:A\.?D|C\.?E)\.?"
)
_OTHER_NUMBER = re.compile(
    rf"{NUMBER_LABEL}\d+|\d[\d,.]* (?:words|mots|wörter|palabras|woorden|parole)\b"
    r"|\b(?:vol|volume|issue|number|numéro|heft|nummer)\.? ?\d+(?=\D.*\d{4})"
    r"|(?<=\d)T\d{4,6}|\b\d{4} ?(?:hrs|hours|Uhr|(?-i:A\.? ?H))\b|\b(?-i:A\.? ?H)\.? ?\d{3,4}",
    re.I,
)
"""A shelfmark, a length, an issue's number, a time of day or a year of the Hijra."""
_DAY_WITHOUT_DASHES = re.compile(r"^(\d{4})(0[1-9]|1[0-2])([0-3]\d)(?=[T _-]\d)")
_REPRINT = re.compile(r"(\d{4}) ?\[(\d{4})\]")
"""A citation's *1970 [1851]*, with the year of the first edition in brackets."""
_ZONE_OR_FRACTION = re.compile(r"(\d:\d\d(?:[.,]\d+)?) ?[-+]\d{4}\b|(?<=:\d\d)[.,]\d+")
_GROUPED_YEAR = re.compile(r"^([12])[,.' ](\d{3})(?:[.,]0+)?$|(?<=\bde )([12])\.(\d{3})\b")
_NUMBER = re.compile(r"(\d{1,4})[.,]0+|(-?\d{5,20})[.,]\d+|(-?\d{1,20})")
_EXPONENT = re.compile(r"-?\d[.,]\d+e\+?[01]?\d", re.I)
_UNSURE_DIGIT = re.compile(r"\[?([12]\d\d)[-?xXu_]\??\]?")
_SHORT_RANGE = re.compile(r"\D*([12]\d)(\d\d) ?[-–/] ?(\d\d)\D*")
_DATE_OR_YEAR = re.compile(r"(\d{4})-\d\d-\d\d or the year (\d{4})")
_BEFORE_CHRIST = re.compile(
    r"(?<![^\W\d_])(?:B\.? ?C(?! cycle)\.?(?:E\.?)?|v\.? ?(?:Chr|C|u\.? ?Z|d\.? ?Z)|av\.? ?(?:J\.?[- ]?C|n\.? ?è)|"
    r"a\.? ?(?:de )?(?:J\.? ?)?C|a\.? ?e\.? ?[cv]|a\.? ?Chr|f\.? ?Kr|eKr|f\.? ?v\.? ?t|eaa|p\.? ?n\.? ?e|př\.? ?(?:n\.? ?l|Kr)|"
    r"pr\.? ?(?:n\.? ?[eš]|Kr)|Kr\.? ?e|i\.? ?e|î\.? ?(?:Hr|e\.? ?n)|[Mİ]\.? ?Ö|π\.? ?Χ|до (?:н\.? ?[эе]|Р\.? ?Х)|пр\.? ?Хр|"
    r"(?:before|vor|voor|avanti|avant|antes de) (?:Jésus-)?Ch?rist\w*|voor Chr)(?![^\W\d_])|^[-−–]\d|[公西]元前|紀元前|기원전|ق\.? ?م",
    re.I,
)
_CORRECTED = re.compile(r"(?<=\d)\W*i\. ?e\.,? ?(\d{4})\b")
"""A library catalogue's *1641 [i.e. 1652]*."""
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
_NEAR = 10
"""A year fits a column if it is within so many years of the column's range."""
DATE_SOURCES = ("auto", "table", "document", "name", "folder", "none")


@lru_cache(maxsize=4096)
def interpretations(text: str) -> Sequence[Interpretation]:
    """Every date that a value can stand for, the likeliest first."""
    text = unicodedata.normalize("NFKC", text).strip().lstrip("'")
    if len(text) > 200:
        return ()
    text = _GROUPED_YEAR.sub(r"\1\2\3\4", text)
    if _EXPONENT.fullmatch(text):
        text = str(int(Decimal(text.replace(",", "."))))
    if number := _NUMBER.fullmatch(text):
        return interpret_number(number[1] or number[2] or number[3])
    if both := _DATE_OR_YEAR.fullmatch(text):
        return Interpretation.of(WRITTEN, int(both[1])), Interpretation.of(YEAR, int(both[2]))
    found = None if is_before_christ(text) else _written(text)
    if found and 100 <= found.year <= LAST_YEAR:
        return (Interpretation(WRITTEN, found, Likelihood.CLEAR),)
    return ()


def parse_date(text: str) -> Dating | None:
    """The year of *1851*, *1851.0*, *c. 1850*, *1850s*, *3 mai 1851* and the like, taken alone.

    None where there is no year, or where it would be a guess, as in *5/3/51*.
    """
    found = interpretations(text)
    return found[0].dating if found and found[0].likelihood == Likelihood.CLEAR else None


class DateColumn:
    """What the values of a column show about each other: their usual form, and their years."""

    def __init__(self, values: Iterable[str]) -> None:
        votes: Counter[str] = Counter()
        values_of: Counter[str] = Counter()
        years: dict[str, set[int]] = {}
        for value in set(values):
            for first in interpretations(value)[:1]:
                values_of[first.form] += 1
                if first.likelihood > Likelihood.POSSIBLE:
                    votes[first.form] += 3 if first.likelihood == Likelihood.CLEAR else 1
                    years.setdefault(first.form, set()).add(first.dating.year)
        self._forms = {form for form in votes if votes[form] > 1 or values_of[form] > 1}
        # A timestamp may spell a day by chance, but a day never fails to. So timestamps win a tie.
        self._usual = max(self._forms, key=lambda f: (votes[f], f in TIMESTAMPS, f), default="")
        known = years.get(self._usual)
        self._years = range(min(known) - _NEAR, max(known) + _NEAR + 1) if known else range(0)

    def read(self, value: str) -> tuple[Dating | None, Sequence[Interpretation]]:
        """A value's date, or else None and the interpretations between which nothing decides."""
        found = interpretations(value)
        if self._usual in TIMESTAMPS and found and found[0].likelihood < Likelihood.CLEAR:
            found = [one for one in found if one.form in TIMESTAMPS] or found
        if not found:
            return None, ()
        first = found[0]
        usual = next((one for one in found if one.form == self._usual), None)
        if usual and (usual.dating == first.dating or usual.dating.year in self._years):
            return usual.dating, ()
        # Too fine a unit gives a year near 1970, which is no rival in a column of other years.
        rival = usual and not {first.form, usual.form} <= TIMESTAMPS
        if usual and rival and first.dating.year not in self._years:
            return None, (first, usual)
        if first.likelihood == Likelihood.CLEAR or first.form in self._forms:
            return first.dating, ()
        # Among written dates, a serial day is a cell that lost its format.
        if first.form == SERIAL and self._usual == WRITTEN and first.dating.year in self._years:
            return first.dating, ()
        return None, found[:2]


def is_before_christ(text: str) -> bool:
    """Whether a written date is marked as BC, in any common language."""
    if re.fullmatch(r"-\d{5,}(\.\d+)?", text):
        return False
    return bool(_BEFORE_CHRIST.search(_CORRECTED.sub("", text)) and re.search(r"\d", text))


def is_missing(cell: str) -> bool:
    """Whether a cell says that there is no date."""
    return cell.strip().lower() in _MISSING


def _written(text: str) -> Dating | None:
    """The year of a date that is more than a number. The months' names, in any language, play no part."""
    if corrected := _CORRECTED.search(text):
        return Dating(int(corrected[1]), int(corrected[1]))
    if reprint := _REPRINT.fullmatch(text):
        text = min(reprint.groups())
    text = _DAY_WITHOUT_DASHES.sub(r"\1-\2-\3", text)
    if unsure := _UNSURE_DIGIT.fullmatch(text):
        return decade(int(unsure[1]) * 10)
    if (short := _SHORT_RANGE.fullmatch(text)) and int(short[3]) > max(12, int(short[2])):
        return Dating(int(short[1] + short[2]), int(short[1] + short[3]))
    text = _OTHER_NUMBER.sub(" ", _ZONE_OR_FRACTION.sub(r"\1", text))
    if years := [(int(y), suffix) for y, suffix in _YEAR.findall(text) if int(y) <= LAST_YEAR]:
        year, suffix = years[0]
        return decade(year) if suffix else Dating(year, max(years)[0])
    if early := _EARLY_YEAR.fullmatch(text):
        year = int("".join(early.groups("")))
        return Dating(year, year)
    return None


def decade(first: int) -> Dating:
    """Some time in the ten years from `first`."""
    return Dating(first, first + 9, vague=True)
