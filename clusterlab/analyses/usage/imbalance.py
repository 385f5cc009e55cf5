"""Finds what else two compared sides differ in, since their words may show only that."""

import re

import numpy as np
from scipy.stats import chi2

from clusterlab.analyses.usage.comparison import Comparison, Imbalance
from clusterlab.analyses.usage.sides import Compared
from clusterlab.corpus import columns
from clusterlab.errors import listed
from clusterlab.project.results import Results
from clusterlab.project.texts import BLANK, Texts, texts_of
from clusterlab.statistics.strata import balancing_weights
from clusterlab.text.arrays import Array

_GREAT, _SIGNIFICANT = 0.15, 0.01
"""The share of a side's documents that would have to change their value, beyond what chance gives,
and the p-value under which that is believed."""
_FEWEST_PER_VALUE = 3
"""A field with fewer documents for each value is taken for an id or a title."""
_MOST_WARNINGS = 3
_TIME = ("decade", "year")


def imbalances(results: Results, text: Compared) -> list[Imbalance]:
    """The fields in which the sides differ greatly, the greatest first, with time as one of them.

    What the sides are already compared within is balanced first. A field in which they share no
    value, as two blocs share no country, is taken for part of what defines them.
    """
    texts, firsts = texts_of(results), np.unique(text.documents, return_index=True)[1]
    documents, in_first = text.stretches.documents[firsts], text.in_first[firsts]
    weights = np.ones(len(documents))
    if text.strata is not None:
        weights = balancing_weights(weights, in_first, text.strata[firsts])

    def measured(name: str) -> tuple[float, Imbalance] | None:
        values, groups = texts.groups(name, np.isin(np.arange(len(texts.sizes)), documents))
        if len(values) * _FEWEST_PER_VALUE > len(documents):
            return None
        sides = (in_first, ~in_first)
        counts = np.array([np.bincount(groups[documents], weights * s, len(values)) for s in sides])
        if (excess := _excess_distance(counts)) < _GREAT:
            return None
        shared = any(values[n] != BLANK for n in np.flatnonzero(counts.all(axis=0)))
        if not shared and name not in _TIME:
            return None
        return excess, Imbalance(name, _sentence(text.comparison, name, values, counts), shared)

    fields = dict.fromkeys(
        name for number in documents for name in texts.documents[number]["fields"]
    )
    of_time = {name for name in fields if name in _TIME or _is_the_year(texts, name)}
    defining = {columns.find(fields, name) or name for name in _defining(texts, text.comparison)}
    found = [measured(name) for name in fields if name not in defining | of_time]
    if not defining & {*_TIME, *of_time}:
        found.append(measured("decade") or measured("year"))
    ranked = sorted(filter(None, found), key=lambda pair: -pair[0])
    return [imbalance for _, imbalance in ranked[:_MOST_WARNINGS]]


def _defining(texts: Texts, comparison: Comparison) -> set[str]:
    """The fields in the conditions that only one side has. Years and dated slices count as `year`."""
    names = set()
    first, second = (texts.expanded(side.conditions) for side in (comparison.a, comparison.b))
    for condition in set(first) ^ set(second):
        name = condition.partition("=")[0].rstrip("! ").strip() if "=" in condition else "slice"
        dated = name == "date" or (name == "slice" and re.search(r"\d{3}", condition))
        names.add("year" if dated else name)
    return names


def _is_the_year(texts: Texts, name: str) -> bool:
    """Whether a field only repeats the year, as the number of a yearly session does."""
    values, years = texts.values(name), texts.values("year")
    pairs = set(zip(values, years, strict=True))
    return len(pairs) == len(set(values)) == len(set(years)) > 2


def _excess_distance(counts: Array) -> float:
    """The total variation distance of the two rows of `counts`, less its expectation by chance.

    It is 0 unless Pearson's chi-squared test finds the difference too.
    """
    totals, pooled = counts.sum(axis=1), counts.sum(axis=0) / counts.sum()
    gaps, noise = counts[0] / totals[0] - counts[1] / totals[1], (1 / totals).sum()
    if len(pooled) < 2 or chi2.sf((gaps**2 / pooled).sum() / noise, len(pooled) - 1) > _SIGNIFICANT:
        return 0.0
    return float((np.abs(gaps) - np.sqrt(2 / np.pi * pooled * (1 - pooled) * noise)).sum() / 2)


def _sentence(comparison: Comparison, name: str, values: list[str], counts: Array) -> str:
    """Say how the sides differ, by the values or the stretch of time with the widest gap."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    gaps = shares[0] - shares[1]
    if in_time := name in _TIME:
        last = int(np.abs(gaps.cumsum()).argmax())
        chosen = list(range(last + 1))
        what = f"the years up to {'the ' * (name == 'decade')}{values[last]} account"
    else:
        gaps *= np.sign(gaps[np.abs(gaps).argmax()])
        order = np.argsort(-gaps, kind="stable")[: np.count_nonzero(gaps > 0)]
        chosen = order[: 1 + np.searchsorted(gaps[order].cumsum(), _GREAT)].tolist()
        what = listed((f"“{values[n]}”" for n in chosen), 3)
        what += " accounts" if len(chosen) == 1 else " account"
    first, second = shares[:, chosen].sum(axis=1)
    return (
        f"The sides differ in {'time' if in_time else name}: {what} for {first:.0%} of the "
        f"documents in {comparison.a.name}, and {second:.0%} in {comparison.b.name}."
    )
