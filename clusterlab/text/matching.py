"""Finds a query's hits, and the occurrences of a word of the tables."""

import re
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from clusterlab.text.arrays import Array
from clusterlab.text.query_syntax import ANY, phrases
from clusterlab.text.running_text import RunningText, search_key, without_accents
from clusterlab.text.tokeniser import cleaned, split


class Spans(NamedTuple):
    """Stretches of the running text, in order, by token position. An end is exclusive."""

    starts: Array
    ends: Array

    def at(self, which: Array) -> "Spans":
        """The spans that an array of indices or a mask selects."""
        return Spans(self.starts[which], self.ends[which])


def alternatives(query: str, language: str) -> list[list[str]]:
    """The phrases that a query stands for, each as the search keys of its tokens."""
    return [
        [
            search_key(token, language)
            for run in cleaned(phrase).split()
            for token in split(run, language)
        ]
        for phrase in phrases(query)
    ]


def fitting_forms(
    running: RunningText, key: str, exact: bool = False, first: bool = True, last: bool = True
) -> Array:
    """True for each form that fits one token of a query.

    Unless it is `exact`, accents do not count, and a hyphen may join more to the front of a
    phrase's `first` token and to the end of its `last`.
    """
    keys = running.keys if exact else running.plain_keys
    parts = (key if exact else without_accents(key)).split(ANY)
    inner = re.escape(parts[0])
    if len(parts) > 1:
        # Each gap is atomic, so that many wildcards take no longer than one.
        inner += "".join(f"(?>.*?{re.escape(part)})" for part in parts[1:-1])
        inner += f".*{re.escape(parts[-1])}"
    before, after = ("(?:.*-)?" * (first and not exact), "(?:-.*)?" * (last and not exact))
    fits, longest = re.compile(before + inner + after).fullmatch, max(parts, key=len)
    fitting = np.zeros(len(keys), bool)
    fitting[[row for row, one in enumerate(keys) if longest in one and fits(one)]] = True
    forms: Array = fitting[running.key_of] & (running.is_word | (len(parts) == 1))
    return forms


def _starts(running: RunningText, forms: list[Array]) -> Array:
    """The token positions at which a phrase starts, given a mask of forms for each of its
    tokens."""
    rarest = int(np.argmin([running.form_counts[one].sum() for one in forms]))
    starts = running.positions_of(forms[rarest])
    if len(forms) > 1:
        starts = (
            starts[(starts >= rarest) & (starts - rarest + len(forms) <= len(running.ids))] - rarest
        )
        for step, fits in enumerate(forms):
            if step != rarest:
                starts = starts[fits[running.ids[starts + step]]]
        starts = starts[running.document_at(starts) == running.document_at(starts + len(forms) - 1)]
    # No reader finds *do* in *don't*, or *ca* in *can't*.
    cut = running.negations - len(forms)
    at = np.searchsorted(starts, cut).clip(max=max(0, len(starts) - 1))
    return np.delete(starts, at[starts[at] == cut]) if len(starts) and len(cut) else starts


def matches(
    running: RunningText, query: str, language: str = "en", *, exact: bool = False
) -> Spans:
    """Every hit of a query. Of two that overlap, the earlier counts, or else the longer.

    `china` finds *Indo-China* and `regime` finds *régime*, unless the search is `exact`.
    """
    parsed = sorted(alternatives(query, language), key=len, reverse=True)
    fitting = cache(partial(fitting_forms, running))
    found = [
        _starts(
            running, [fitting(key, exact, n == 0, n == len(keys) - 1) for n, key in enumerate(keys)]
        )
        for keys in parsed
    ]
    if len(parsed) == 1 == len(parsed[0]):
        return Spans(found[0], found[0] + 1)
    starts = np.concatenate(found)
    ends = starts + np.repeat([len(keys) for keys in parsed], [len(one) for one in found])
    spans = Spans(starts, ends)
    if len(parsed) > 1:
        spans = spans.at(np.argsort(starts, kind="stable"))

    kept, reached = np.ones(len(starts), bool), 0
    touches = spans.starts[1:] < np.maximum.accumulate(spans.ends)[:-1]
    crowded = np.flatnonzero(np.append(touches, False) | np.append(False, touches))
    for number, start, end in zip(
        crowded.tolist(), *map(np.ndarray.tolist, spans.at(crowded)), strict=True
    ):
        kept[number] = start >= reached
        reached = end if start >= reached else reached
    return spans.at(kept) if len(crowded) else spans


def occurrences(running: RunningText, word: str) -> Spans:
    """The spans of a vocabulary word as the tables count it. A name's has all its tokens."""
    ends = running.positions_of(running.word_of == running.rows[word]) + 1
    starts, moving = ends - 1, np.arange(len(ends))
    while len(moving):
        before = starts[moving] - 1
        # An *'s* may stand inside a merged name.
        before -= ~running.is_word[running.ids[before]]
        inside = (before >= 0) & running.opens_name[running.ids[before.clip(0)]]
        moving = moving[inside]
        starts[moving] = before[inside]
    return Spans(starts, ends)
