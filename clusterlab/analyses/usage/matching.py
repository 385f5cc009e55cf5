"""Finds a query's hits: words and phrases, with `*` for any letters and `|` between alternatives."""

import re
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from clusterlab.errors import ClusterLabError
from clusterlab.text.arrays import Array
from clusterlab.text.running_text import RunningText, search_key
from clusterlab.text.tokeniser import cleaned, split

_ANY = "ǂ"  # a letter without case, so that the tokeniser keeps a wildcard inside its word
_SYNTAX = "Write a word or a phrase, with * for any letters and | between alternatives."


class Spans(NamedTuple):
    """Stretches of the running text, in order."""

    starts: Array
    ends: Array

    def at(self, which: Array) -> "Spans":
        """Some of them."""
        return Spans(self.starts[which], self.ends[which])


def alternatives(query: str, language: str) -> list[list[str]]:
    """Each alternative as the keys of its tokens."""
    if not query.strip():
        raise ClusterLabError(f"The query is empty. {_SYNTAX}")
    if odd := re.search(r"[][{}\\^?+]", query):
        raise ClusterLabError(f"“{odd[0]}” has no meaning in a query. {_SYNTAX}")
    parsed = []
    for part in query.split("|"):
        part = re.sub(r'^\s*["“](.*)["”]\s*$', r"\1", part)  # noqa: PLW2901
        if not any(map(str.isalnum, part)):
            what = "only wildcards or signs" if part.strip() else "an empty alternative"
            raise ClusterLabError(f"The query “{query.strip()}” has {what}. {_SYNTAX}")
        runs = re.sub(r"\*+", _ANY, cleaned(part)).split()
        parsed.append(
            [search_key(token, language) for run in runs for token in split(run, language)]
        )
    return parsed


def _forms(running: RunningText, key: str) -> Array:
    """True for each form that fits one token of a query."""
    keys, lead = running.keys, key.partition(_ANY)[0]
    first = bisect_left(keys, lead)
    fits = np.zeros(len(keys), bool)
    if _ANY in key:
        # Each gap is atomic, so that many wildcards take no longer than one.
        *parts, last = map(re.escape, key.split(_ANY))
        pattern = re.compile(parts[0] + "".join(f"(?>.*?{p})" for p in parts[1:]) + f".*{last}")
        end = bisect_left(keys, lead + "\U0010ffff")
        fits[first:end] = list(map(bool, map(pattern.fullmatch, keys[first:end])))
        forms: Array = fits[running.key_of] & running.is_word
        return forms
    fits[first : first + 1] = keys[first : first + 1] == [key]
    return fits.take(running.key_of)


def _starts(running: RunningText, keys: list[str]) -> Array:
    forms = [_forms(running, key) for key in keys]
    rarest = int(np.argmin([running.form_counts[one].sum() for one in forms]))
    starts = running.places_of(forms[rarest])
    if len(keys) > 1:
        starts = (
            starts[(starts >= rarest) & (starts - rarest + len(keys) <= len(running.ids))] - rarest
        )
        for step, fits in enumerate(forms):
            if step != rarest:
                starts = starts[fits[running.ids[starts + step]]]
        starts = starts[running.document_at(starts) == running.document_at(starts + len(keys) - 1)]
    # No reader finds *do* in *don't*, or *ca* in *can't*.
    cut = running.negations - len(keys)
    at = np.searchsorted(starts, cut).clip(max=max(0, len(starts) - 1))
    return np.delete(starts, at[starts[at] == cut]) if len(starts) and len(cut) else starts


def matches(running: RunningText, query: str, language: str = "en") -> Spans:
    """Every hit. Where two overlap, the earlier counts, and of two at one place the longer."""
    parsed = sorted(alternatives(query, language), key=len, reverse=True)
    found = [_starts(running, keys) for keys in parsed]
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
