"""Which themes rose, fell or peaked."""

from functools import lru_cache

import numpy as np

from clusterlab.analyses.themes.passages import indicator
from clusterlab.analyses.themes.replies import Movement
from clusterlab.analyses.themes.stored import NO_THEME, themes_of
from clusterlab.errors import with_and
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.statistics.trends import Shape, shapes
from clusterlab.text.arrays import Array

LEVEL = 0.02
"""The chance of announcing anything at all in a corpus whose dates mean nothing."""
_FEWEST_DOCUMENTS, _MOST_PERIODS, _PEAK_RATIO = 8, 120, 2
_LONG_GAP, _MOST_SPANS = 15, 3
_STILL = "No theme rose, fell or peaked by more than chance would give among so many themes."


@lru_cache(maxsize=1)
def movements(results: Results) -> tuple[list[Movement], str]:
    """The themes that rose, fell or peaked, the largest change first; and what to say of none."""
    found, documents = themes_of(results), texts_of(results).documents
    words = found.document_words
    firsts = np.array([one["year"] or 0 for one in documents[: len(words)]])
    lasts = np.maximum(firsts, [one.get("last_year", 0) for one in documents[: len(words)]])
    dated = (firsts > 0) & words.any(axis=1)
    words, firsts, lasts = words[dated], firsts[dated], lasts[dated]
    periods = _periods(firsts, lasts)
    if not periods.any():
        return [], "No rise or fall can be seen, because the documents are not of several dates."
    if len(periods) < _FEWEST_DOCUMENTS:
        return (
            [],
            f"A rise or fall cannot be tested with under {_FEWEST_DOCUMENTS} dated documents.",
        )
    numbers = [number for number in found.labels if number != NO_THEME]
    # The root keeps a few documents that are full of one theme from deciding the test.
    tested = shapes(np.sqrt(words[:, numbers] / words.sum(axis=1, keepdims=True)), periods)
    curves = _Curves(indicator(periods) @ words, periods, firsts, lasts)
    made = [
        curves.movement(n, found.labels[n], one) for n, one in zip(numbers, tested, strict=True)
    ]
    return sorted(filter(None, made), key=lambda one: -one.size), _STILL


def were_tested(results: Results) -> bool:
    """Whether the documents have enough dates for the test of rises, falls and peaks."""
    return movements(results)[1] == _STILL


def _periods(firsts: Array, lasts: Array) -> Array:
    """Each document's period, counted from 0: its year, or a run of years if there are many.

    A document that is dated only to a range of years stands at the middle of that.
    """
    years, periods = np.unique((firsts + lasts) // 2, return_inverse=True)
    found: Array = periods // (1 + len(years) // (_MOST_PERIODS + 1))
    return found


def years_covered(firsts: Array, lasts: Array) -> str:
    """The years of some documents, without any long gaps: “1950–1959 and 1980–1989”."""
    order = np.argsort(firsts)
    firsts, lasts = firsts[order], np.maximum.accumulate(lasts[order])
    gaps = np.flatnonzero(firsts[1:] - lasts[:-1] > _LONG_GAP)
    if len(gaps) >= _MOST_SPANS:
        return f"the texts from {firsts[0]} to {lasts[-1]}"
    return with_and(
        f"{first}–{last}" if last > first else str(first)
        for first, last in zip(firsts[[0, *gaps + 1]], lasts[[*gaps, -1]], strict=True)
    )


class _Curves:
    """The words of each theme in each period, to be put into words."""

    def __init__(self, words: Array, periods: Array, firsts: Array, lasts: Array) -> None:
        self._words, self._periods, self._firsts, self._lasts = words, periods, firsts, lasts

    def _share(self, theme: int, start: int, end: int) -> float:
        return float(self._words[start:end, theme].sum() / self._words[start:end].sum())

    def _years(self, start: int, end: int) -> str:
        inside = (start <= self._periods) & (self._periods < end)
        return years_covered(self._firsts[inside], self._lasts[inside])

    def _level(self, theme: int, start: int, end: int) -> str:
        return f"{self._share(theme, start, end):.1%} in {self._years(start, end)}"

    def _highest(self, theme: int, start: int, end: int) -> int:
        """The period with the highest share. One with little text is drawn towards the mean."""
        own, totals = self._words[start:end, theme], self._words[start:end].sum(axis=1)
        prior = np.median(totals) / 4
        return start + int(np.argmax((own + prior * own.sum() / totals.sum()) / (totals + prior)))

    def movement(self, theme: int, label: str, shape: Shape) -> Movement | None:
        """A theme's peak, rise or fall, if the test bears it out and its share of words agrees."""
        number, (start, end) = len(self._words), shape.peak
        if shape.peak_p <= LEVEL:
            top = self._highest(theme, start, end)
            flanks = self._share(theme, 0, start), self._share(theme, end, number)
            height = self._share(theme, start, end)
            # A theme that rose and then sank only a little is better described by its rise.
            if height > max(flanks) * (_PEAK_RATIO if shape.step_p <= LEVEL else 1):
                run = f" It had {self._level(theme, start, end)}," if end > start + 1 else ""
                change = (
                    f"peaked at {self._level(theme, top, top + 1)}{'.' if run else ','}{run} "
                    f"against {self._level(theme, 0, start)}, and {self._level(theme, end, number)}"
                )
                return Movement(theme, label, "peaked", change, height - min(flanks), shape.peak_p)
        if shape.step_p > LEVEL:
            return None
        step = shape.step
        gain = self._share(theme, step, number) - self._share(theme, 0, step)
        if (gain > 0) != shape.rises:
            return None
        verb, higher = ("rose", (step, number)) if gain > 0 else ("fell", (0, step))
        change = f"{verb} from {self._level(theme, 0, step)} to {self._level(theme, step, number)}"
        if higher[1] - higher[0] > 2:
            top = self._highest(theme, *higher)
            change += f", and was highest at {self._level(theme, top, top + 1)}"
        return Movement(theme, label, verb, change, abs(gain), shape.step_p)
