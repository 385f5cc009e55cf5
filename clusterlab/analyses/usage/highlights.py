"""The parts of a contrast that are worth reading first."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from clusterlab.analyses.usage.columns import CONTRAST
from clusterlab.analyses.usage.comparison import Comparison, Conditions, Kind, Overview, Which
from clusterlab.analyses.usage.contrast import contrast, denominators, is_of_kind
from clusterlab.analyses.usage.imbalance import imbalances
from clusterlab.analyses.usage.sides import Compared, compared
from clusterlab.jobs.store import Entry
from clusterlab.output.grids import Grid
from clusterlab.project.cache import cached
from clusterlab.project.results import Results
from clusterlab.statistics.significance import ALPHA

_VERSION = 6
_COUNTS = ["count_a", "per_million_a", "count_b", "per_million_b"]
_ADJUSTED = ["adjusted_per_million_a", "adjusted_per_million_b"]
_USAGE = ["word", "context_a", "context_b", "usage_change", "usage_q", *_COUNTS]
_TIMES = "times_as_frequent"
_CONTENT = ("PROPN", "ADJ", "NOUN", "VERB")
_KIND_TITLES = {
    "": "names, adjectives, nouns and verbs",
    "names": "names",
    "adjectives": "adjectives",
    "other": "words other than names and adjectives",
}
_HEADINGS = {
    _TIMES: "times as\nfrequent",
    "context_{}": "near it:\n{}",
    "count_{}": "count:\n{}",
    "per_million_{}": "per million:\n{}",
    "adjusted_per_million_{}": "adjusted:\n{}",
    "documents_{}": "documents:\n{}",
}
_LONGEST_NAME = 16
_Lists = dict[str, dict[str, list[Any]]]


def overview(
    results: Results, a: Conditions, b: Conditions, within: Sequence[str] = ()
) -> Overview:
    """What a comparison rests on, and its warnings. After this, its `word_list`s take no time."""
    text = compared(results, a, b, within)
    return Overview(text.comparison, _lists(results, text)[1], imbalances(results, text))


def highlights(results: Results, a: Conditions, b: Conditions) -> tuple[dict[str, Grid], Overview]:
    """All three lists of a comparison, and its overview."""
    text = compared(results, a, b)
    grids = {which: listed_words(results, text, which) for which in get_args(Which)}
    return grids, overview(results, a, b)


def word_list(
    results: Results,
    a: Conditions,
    b: Conditions,
    within: Sequence[str],
    which: Which,
    kind: Kind = "",
) -> Grid:
    """The words that are used differently (`which` is `usage`), or the keywords of `a` or `b`."""
    return listed_words(results, compared(results, a, b, within), which, kind)


def listed_words(results: Results, text: Compared, which: Which, kind: Kind = "") -> Grid:
    """The `word_list` of text that is already selected."""
    columns, comparison = dict(_lists(results, text)[0][which]), text.comparison
    kept = [is_of_kind(tag, kind) if kind else tag in _CONTENT for tag in columns.pop("kind")]
    if not comparison.within:
        columns = {name: values for name, values in columns.items() if name not in _ADJUSTED}
    names = comparison.a.name, comparison.b.name
    grid = Grid(columns).where(kept).described(CONTRAST)
    meaning = "The words near them differ between the two sides." * (which == "usage")
    note = " ".join(filter(None, [meaning, selection_rule(grid), adjustment(comparison)]))
    scope = f"Only {kind_title(kind)} are listed."
    contexts = grid.meanings.keys() & {"context_a", "context_b"}
    hints = {name: f"{grid.meanings[name]} Click for their lines." for name in contexts}
    hints[_TIMES] = "The ratio of the two sides' rates, adjusted if like is compared with like."
    return replace(
        grid,
        note=note,
        meanings={
            name: _with_names(text, *names) for name, text in {**grid.meanings, **hints}.items()
        },
        caption=f"{scope} {comparison.description} {text.warning}".strip(),
        headings={
            **{name: _with_names(text, *names) for name, text in grid.headings.items()},
            **_headings(comparison),
        },
        constants=denominators(comparison),
    )


def _with_names(meaning: str, a: str, b: str) -> str:
    """A column's meaning, with the sides' names for A and B."""
    return re.sub(r"\b[AB]\b", lambda side: a if side[0] == "A" else b, meaning)


def kind_title(kind: Kind) -> str:
    """What a caption calls the words of a kind."""
    return _KIND_TITLES[kind]


def selection_rule(grid: Grid) -> str:
    """A sentence on whether the words of a list have passed a test."""
    if not len(grid):
        return "No such word differs by more than chance."
    q_values = grid.columns.get("usage_q") or grid.columns.get("frequency_q", [])
    if all(q is None for q in q_values):
        return "There are too few documents for a test."
    untested = " A word without q is in too few documents to test." * (None in q_values)
    return (
        f"Each difference is beyond chance (false discovery rate q < {ALPHA}, with documents as "
        f"the units).{untested}"
    )


def adjustment(comparison: Comparison) -> str:
    """A sentence on what is adjusted, if like is compared with like. Otherwise it is empty."""
    sentence = f"Both sides are adjusted to the same mix of {comparison.fields}."
    return sentence if comparison.within else ""


def _headings(comparison: Comparison) -> dict[str, str]:
    """Headings that name the sides. Names that are too long are cut, if they still differ then."""
    whole = comparison.a.name, comparison.b.name
    cut = [n if len(n) <= _LONGEST_NAME else f"{n[: _LONGEST_NAME - 1]}…" for n in whole]
    return {
        column.format(side): heading.format(name)
        for side, name in zip("ab", cut if cut[0] != cut[1] else whole, strict=True)
        for column, heading in _HEADINGS.items()
    }


def _lists(results: Results, text: Compared) -> tuple[_Lists, str]:
    """The columns of the three lists for words of all kinds, and any caveat. They are cached."""
    source = results.study.running, [one.entries.get("text") for one in results.slices.values()]
    name = Entry.of("contrast", _VERSION, source, text.digest, text.first, text.warning)
    return cached(results.folder, name, lambda: _chosen(results, text))


def _chosen(results: Results, text: Compared) -> tuple[_Lists, str]:
    table, note = contrast(results, text)
    many = table["kind"].isin(_CONTENT).sum() > 1_000
    common = table[["count_a", "count_b"]].min(axis=1) >= (25 if many else 5)
    changed = common & table["usage_change"].notna() & ~(table["usage_q"] > ALPHA)
    parts = {"usage": table[changed][["kind", *_USAGE]]}
    key = table[~(table["frequency_q"] > ALPHA)]
    gap = key[_ADJUSTED[0]] - key[_ADJUSTED[1]]
    for side, sign in (("a", 1), ("b", -1)):
        own = key[(sign * key["log_ratio"] > 0) & (sign * gap > 0)]
        own = own.assign(**{_TIMES: 2 ** own["log_ratio"].abs()})
        parts[side] = own.sort_values(_TIMES, ascending=False, kind="stable")[
            ["kind", "word", _TIMES, *_COUNTS, *_ADJUSTED, f"documents_{side}", "frequency_q"]
        ]
    return {name: Grid.of(part).columns for name, part in parts.items()}, note
