"""Years typed into cells that are formatted as dates. A spreadsheet shows 1851 as 24 January 1905."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time

from clusterlab.corpus import columns
from clusterlab.corpus.date_numbers import LAST_YEAR
from clusterlab.corpus.dates import parse_date

_YEAR_HEADING = re.compile(r"\w{0,12}(year|jahr|jaar|annee|decade)\w{0,12}|anno|ano|yr")
_HEADING_ROWS = 20
_NEAR = 5


@dataclass
class _Column:
    """What a column holds besides the cells in doubt."""

    headed_year: bool = False
    has_years: bool = False
    years_of_dates: set[int] = field(default_factory=set)

    def value(self, shown: date, typed: int) -> object:
        """The date or the year, whichever the column speaks for; or else a text that names both."""
        near = any(abs(year - shown.year) <= _NEAR for year in self.years_of_dates)
        if near and not self.has_years:
            return shown
        if not near and (self.headed_year or self.has_years):
            return typed
        years = self.years_of_dates
        if years and not self.has_years:
            fits_shown, fits_typed = (
                min(years) - _NEAR <= year <= max(years) + _NEAR for year in (shown.year, typed)
            )
            if fits_shown != fits_typed:
                return shown if fits_shown else typed
        return f"{shown:%Y-%m-%d} or the year {typed}"


def with_years_restored(
    rows: Callable[[], Iterable[Sequence[object]]], epoch: datetime
) -> Iterator[Sequence[object]]:
    """Yield a sheet's rows, with each date that may be a typed year decided by its column.

    `rows` starts a pass over the sheet. Only a sheet with such a date needs a second one.
    """
    surveyed: dict[int, _Column] | None = None
    for row in rows():
        cells = list(row)
        for place, cell in enumerate(row):
            if isinstance(cell, datetime) and (typed := _typed_year(cell, epoch)):
                surveyed = _survey(rows(), epoch) if surveyed is None else surveyed
                cells[place] = surveyed[place].value(cell, typed)
        yield cells


def _typed_year(cell: datetime, epoch: datetime) -> int | None:
    """The number that the workbook stores for a date, if that could be a year."""
    serial = (cell - epoch).days
    return serial if 1000 <= serial <= LAST_YEAR and cell.time() == time() else None


def _survey(rows: Iterable[Sequence[object]], epoch: datetime) -> dict[int, _Column]:
    """What each column of a sheet holds, by its place."""
    found: dict[int, _Column] = defaultdict(_Column)
    for number, row in enumerate(rows):
        for place, cell in enumerate(row):
            column = found[place]
            if isinstance(cell, datetime):
                if not _typed_year(cell, epoch):
                    column.years_of_dates.add(cell.year)
            elif cell is not None and len(text := str(cell)) < 40:
                if dating := parse_date(text):
                    if len(re.sub(r"\D", "", text.removesuffix(".0"))) == 4:
                        column.has_years = True
                    else:
                        column.years_of_dates.add(dating.year)
                elif number < _HEADING_ROWS and _YEAR_HEADING.fullmatch(columns.normalised(text)):
                    column.headed_year = True
    return found
