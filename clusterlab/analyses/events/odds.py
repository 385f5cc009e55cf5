"""Odds ratios of event types, male to female, with intervals from resampling whole stories."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csc_array
from scipy.stats import false_discovery_control, norm, t

from clusterlab.analyses.events.tables import OddsRow
from clusterlab.statistics.rate_ratio import rate_ratio_test
from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array

FEWEST_EVENTS, FEWEST_STORIES, RESAMPLES = 5, 5, 1_000
SECTIONS = ("beginning", "middle", "end")
MINOR_CLASSES = frozenset({"communication", "travel", "motion", ""})
"""Verb classes so frequent that they would stand before and after everything."""

Unit = tuple[str, str]
"""A type and a role. An event that the scheme does not know has the empty type."""


class Chain(NamedTuple):
    """The events of one female or male character, in order."""

    story: int
    male: bool
    events: Sequence[Unit]
    verbs: Sequence[str] = ()
    """The verb of each event."""


class Context(NamedTuple):
    """The events among which a type's odds are taken."""

    analysis: str
    anchor: str = ""
    anchor_role: str = ""
    section: str = ""


def observations(events: Sequence[Unit]) -> Iterator[tuple[Context, int]]:
    """Yield each context in which an event of a chain counts, with the event's index."""
    for index in range(len(events)):
        yield Context("unigram"), index
        if len(events) >= len(SECTIONS):
            yield Context("section", section=SECTIONS[(6 * index + 3) // (2 * len(events))]), index
    major = [n for n, (type, _) in enumerate(events) if type.split(",")[0] not in MINOR_CLASSES]
    for first, second in pairwise(major):
        yield Context("before", *events[second]), first
        yield Context("after", *events[first]), second


def log_odds_ratio(male: Array, female: Array, all_male: Array, all_female: Array) -> Array:
    """Log odds, male over female, with a half added to each cell (Haldane 1956; Anscombe 1956)."""
    odds = np.log(male + 0.5) - np.log(all_male - male + 0.5)
    ratio: Array = odds - (np.log(female + 0.5) - np.log(all_female - female + 0.5))
    return ratio


def event_odds(chains: Iterable[Chain], seed: int = 0) -> list[OddsRow]:
    """The male-to-female odds ratio of each type and role that is seen five times or more in a
    context with both genders. With five stories or more, each has an interval and a test."""
    seen: Counter[tuple[int, bool, Context, Unit | None]] = Counter()
    verbs: dict[tuple[Context, Unit], Counter[str]] = defaultdict(Counter)
    for story, male, events, own_verbs in chains:
        for context, index in observations(events):
            seen[story, male, context, events[index]] += 1
            seen[story, male, context, None] += 1
            verbs[context, events[index]].update(own_verbs[index : index + 1])
    stories = {story: row for row, story in enumerate(sorted({key[0] for key in seen}))}
    columns = {key: index for index, key in enumerate(dict.fromkeys(key[2:] for key in seen))}
    if not seen:
        return []
    cells = [(stories[key[0]], 2 * columns[key[2:]] + (not key[1])) for key in seen]
    shape = len(stories), 2 * len(columns)
    counts = coo_array((list(seen.values()), np.array(cells).T), shape, float).tocsc()
    sums = counts.sum(axis=0).reshape(-1, 2)

    def is_measurable(context: Context, unit: Unit) -> bool:
        own, among = sums[columns[context, unit]], sums[columns[context, None]]
        return bool(unit[0] and FEWEST_EVENTS <= own.sum() < among.sum() and among.all())

    kept = sorted((c, unit) for c, unit in columns if unit and is_measurable(c, unit))
    if not kept:
        return []
    own, among = np.array([(columns[c, unit], columns[c, None]) for c, unit in kept]).T
    table_cells = [counts[:, 2 * indices + gender] for indices in (own, among) for gender in (0, 1)]
    totals = [by_story.sum(axis=0) for by_story in table_cells]
    spread, ratios = (
        ((table_cells[0] + table_cells[1]) > 0).sum(axis=0),
        np.exp(log_odds_ratio(*totals)),
    )
    rows: list[OddsRow] = [
        {
            "analysis": context.analysis,
            "anchor": context.anchor,
            "anchor_role": context.anchor_role,
            "section": context.section,
            "type": unit[0],
            "role": unit[1],
            "male": int(totals[0][index]),
            "female": int(totals[1][index]),
            "male_total": int(totals[2][index]),
            "female_total": int(totals[3][index]),
            "odds_ratio": float(ratios[index]),
            "stories": int(spread[index]),
            "verbs": ", ".join(verb for verb, _ in verbs[context, unit].most_common(3)),
        }
        for index, (context, unit) in enumerate(kept)
    ]
    if len(stories) >= FEWEST_STORIES:
        _add_tests(rows, _intervals(table_cells, totals, seed), _p_values(counts, own, among))
    return rows


def _intervals(table_cells: Sequence[csc_array], totals: Sequence[Array], seed: int) -> Array:
    """95% bootstrap intervals of odds ratios, (types, 2), from resampling whole stories.

    `table_cells` holds the male and female counts of each type, then those of its context, each (stories,
    types). `totals` holds their sums over stories.
    """
    stories, random = table_cells[0].shape[0], np.random.default_rng(seed)
    ratios = []
    for _ in range(RESAMPLES // 100):
        times = random.multinomial(stories, np.full(stories, 1 / stories), 100)
        cells = [times @ by_story for by_story in table_cells]
        # A resample with no such event, or with one gender only, leans neither way.
        informative = (cells[0] + cells[1] > 0) & (cells[2] > 0) & (cells[3] > 0)
        ratios.append(np.where(informative, log_odds_ratio(*cells), 0))
    low, high = np.quantile(np.vstack(ratios), (ALPHA / 2, 1 - ALPHA / 2), axis=0)
    # Percentiles are too narrow where few stories hold most of a type's events, so they are
    # stretched as Student's t stretches the normal, for Kish's effective number of stories.
    seen, own = log_odds_ratio(*totals), table_cells[0] + table_cells[1]
    effective = np.maximum(2, own.sum(axis=0) ** 2 / (own * own).sum(axis=0))
    stretch = t.isf(ALPHA / 2, effective - 1) / norm.isf(ALPHA / 2)
    low, high = seen - stretch * np.abs(seen - low), seen + stretch * np.abs(high - seen)
    # An empty cell is empty in every resample, so there the interval also covers Woolf's.
    table = np.array([*totals[:2], totals[2] - totals[0], totals[3] - totals[1]])
    reach = norm.isf(ALPHA / 2) * np.sqrt((1 / (table + 0.5)).sum(axis=0))
    empty = (table == 0).any(axis=0)
    low[empty] = np.minimum(low, seen - reach)[empty]
    high[empty] = np.maximum(high, seen + reach)[empty]
    bounds: Array = np.exp(np.column_stack([low, high]))
    return bounds


def _p_values(counts: csc_array, own: Array, among: Array) -> Array:
    """Test each type within its context, with stories as the units. 1 where there is no test.

    `counts` has a row for each story, and a male and a female column for each type and context.
    `own` and `among` give the pair of columns of each tested type, and that of its context.
    """
    male, female = counts.T.tocsr()[::2], counts.T.tocsr()[1::2]
    p_values = np.ones(len(own))
    for context in np.unique(among):
        inside = among == context
        totals = (gender[[context]].toarray()[0] for gender in (male, female))
        p_values[inside] = rate_ratio_test(male[own[inside]], female[own[inside]], *totals).p
    return np.nan_to_num(p_values, nan=1.0)


def _add_tests(rows: list[OddsRow], intervals: Array, p_values: Array) -> None:
    """Add `leans`, the paper's flag, and `significant`, at 5% false discovery in each analysis."""
    analyses, q_values = np.array([row["analysis"] for row in rows]), np.ones(len(rows))
    for analysis in set(analyses):
        q_values[analyses == analysis] = false_discovery_control(p_values[analyses == analysis])
    for row, (low, high), p, q in zip(rows, intervals.tolist(), p_values, q_values, strict=True):
        leans = "male" if low > 1 else "female" if high < 1 else ""
        row |= {"low": low, "high": high, "leans": leans, "p": float(p), "q": float(q)}
        row["significant"] = bool(leans and q <= ALPHA)
