"""The ways in which a bare number can be a date: a year, a day, a timestamp or a count of days."""

import re
from datetime import date
from enum import IntEnum
from typing import NamedTuple

LAST_YEAR = 2040
"""No higher number is taken for a year. It is fixed, so that a corpus reads the same on any day."""

YEAR = "a year"
WRITTEN = "a date"
SERIAL = "a spreadsheet's serial day"
_DAY = "a year, month and day"
_DAY_AND_MORE = "a day with an edition or a time"
_DAY_FIRST = "a day, month and year"
_DAYS = "days since 1970"
_UNITS = {
    "seconds since 1970": 1,
    "milliseconds since 1970": 10**3,
    "microseconds since 1970": 10**6,
    "nanoseconds since 1970": 10**9,
}
TIMESTAMPS = frozenset(_UNITS)

_UNIX_EPOCH, _SPREADSHEET_EPOCH = date(1970, 1, 1).toordinal(), date(1899, 12, 30).toordinal()
_COUNTED_DAYS = range(date(1000, 1, 1).toordinal(), date(LAST_YEAR + 1, 1, 1).toordinal())
_SECONDS_A_DAY = 86_400
_YEAR_FIRST = re.compile(
    r"\d{4}(?:0\d|1[0-2])00|\d{4}(?:0[1-9]|1[0-2])"
    r"(?:(?:0[1-9]|[12]\d|3[01])(?:(?:[01]\d|2[0-3])(?:[0-5]\d(?:[0-5]\d(?:\d{3})?)?)?)?)?"
)
"""A year and month, then perhaps a day, an hour or edition, minutes, seconds and milliseconds."""
_YEAR_LAST = re.compile(r"(?:[0-2]?\d|3[01])(?:[0-2]\d|3[01])(1[4-9]\d\d|20[0-3]\d)")


class Dating(NamedTuple):
    """When a document was written, as far as that is known."""

    year: int
    last: int
    """The end of a range of years; otherwise the year itself."""
    vague: bool = False
    """Whether it may be from anywhere in the range, as with *1850s*."""


class Likelihood(IntEnum):
    """How much support from the rest of its column an interpretation needs."""

    POSSIBLE = 0
    """It counts only if other values show that the column has this form."""
    LIKELY = 1
    """It counts if a second value is like it."""
    CLEAR = 2
    """It counts unless the column speaks against it."""


class Interpretation(NamedTuple):
    """One way to read a value as a date."""

    form: str
    """What the value is taken for, in words for the user."""
    dating: Dating
    likelihood: Likelihood = Likelihood.POSSIBLE

    @classmethod
    def of(
        cls, form: str, year: int, likelihood: Likelihood = Likelihood.POSSIBLE
    ) -> "Interpretation":
        """An interpretation that gives a single year."""
        return cls(form, Dating(year, year), likelihood)


def interpret_number(digits: str) -> list[Interpretation]:
    """Every date that a whole number, perhaps negative, can stand for. The likeliest is first."""
    number, length = int(digits), len(digits.lstrip("-"))
    found = _spelled(digits) if number > 0 else []
    if length == 5 or (number > 0 and length in (3, 4)):
        found += _day_counts(number)
    if length >= 5:
        found += _timestamps(number)
    # By chance, one timestamp in a hundred spells a day. So a day goes first, even if not clear.
    return sorted(found, key=lambda one: one.likelihood == Likelihood.POSSIBLE)


def _spelled(digits: str) -> list[Interpretation]:
    """The interpretations in which the year stands among the digits."""
    year = int(digits[:4])
    if len(digits) <= 4:
        return [Interpretation.of(YEAR, year, Likelihood.CLEAR)] if 100 <= year <= LAST_YEAR else []
    form = _DAY if len(digits) <= 8 else _DAY_AND_MORE
    starts_with_year = 1000 <= year <= LAST_YEAR
    if starts_with_year and _YEAR_FIRST.fullmatch(digits):
        # Numbers that start with 1000 to 1799 are also the timestamps of the web's own years.
        first_edition = year >= 1600 and digits[8:] == "01"
        clear = len(digits) not in (10, 12) or year >= 1800 or first_edition
        return [Interpretation.of(form, year, Likelihood.CLEAR if clear else Likelihood.LIKELY)]
    if (last := _YEAR_LAST.fullmatch(digits)) and min(int(digits[:-6]), int(digits[-6:-4])) <= 12:
        return [Interpretation.of(_DAY_FIRST, int(last[1]), Likelihood.LIKELY)]
    # A slip in the month or day leaves the year.
    return [Interpretation.of(form, year)] if starts_with_year and len(digits) in (8, 10) else []


def _year_of(ordinal: int) -> int | None:
    """The year of a day, counted as `date.toordinal` does. None if no text can be from then."""
    return date.fromordinal(ordinal).year if ordinal in _COUNTED_DAYS else None


def _day_counts(number: int) -> list[Interpretation]:
    """The number as a spreadsheet counts days, and as R and databases do."""
    serial, unix = _year_of(_SPREADSHEET_EPOCH + number), _year_of(_UNIX_EPOCH + number)
    likelihood = Likelihood.POSSIBLE if unix else Likelihood.LIKELY
    found = [Interpretation.of(SERIAL, serial, likelihood)] if serial else []
    return found + ([Interpretation.of(_DAYS, unix)] if unix else [])


def _timestamps(number: int) -> list[Interpretation]:
    """The number as a timestamp, in each unit that gives a possible year.

    A unit that is too fine puts any number close to 1970. So the coarsest is the likeliest,
    unless a finer one gives exactly a midnight.
    """
    years = {
        form: year
        for form, unit in _UNITS.items()
        if (year := _year_of(_UNIX_EPOCH + number // (unit * _SECONDS_A_DAY)))
    }
    if not years:
        return []
    midnights = [form for form in years if number and not number % (_UNITS[form] * _SECONDS_A_DAY)]
    best = midnights[-1] if midnights else next(iter(years))
    if abs(number) < 10**7 or (years[best] < 1800 and not midnights):
        likelihood = Likelihood.POSSIBLE
    else:
        likelihood = Likelihood.CLEAR if abs(number) >= 10**8 else Likelihood.LIKELY
    first = Interpretation.of(best, years.pop(best), likelihood)
    return [first, *(Interpretation.of(form, year) for form, year in years.items())]
