"""Checks that say when a result does not mean what it seems to."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from clusterlab.errors import counted
from clusterlab.rows import Row


class Check(NamedTuple):
    """A warning's wording, and the test for whether a row of measures gets it."""

    title: str
    rule: str
    meaning: str
    remedy: str
    applies: Callable[[Row], bool]


def _over(name: str, limit: float) -> Callable[[Row], bool]:
    """Return a test of whether a row has the measure `name`, and it is over `limit`."""
    return lambda figures: figures.get(name) is not None and figures[name] > limit


def _under(name: str, limit: float) -> Callable[[Row], bool]:
    """Return a test of whether a row has the measure `name`, and it is under `limit`."""
    return lambda figures: figures.get(name) is not None and figures[name] < limit


CHECKS = {
    "nonfinite": Check(
        "Training broke down",
        "a vector holds an infinite or undefined value",
        "Nothing can be clustered.",
        "Lower the learning rate.",
        lambda figures: not figures.get("finite", True),
    ),
    "exploded": Check(
        "Exploded vectors",
        "median length over 100",
        "Training overshot, so the vectors record its last steps and not the text.",
        "Lower the learning rate.",
        _over("length", 100),
    ),
    "identical": Check(
        "Identical vectors",
        "fewer different vectors than clusters",
        "Words with one and the same vector are split among clusters at random.",
        "Check the attached vectors, or lower k.",
        lambda figures: figures.get("distinct", figures["k"]) < figures["k"],
    ),
    "collapsed": Check(
        "Collapsed vectors",
        "mean cosine over 0.9",
        "All words point the same way, so the clusters and the Dunn index are mostly noise.",
        "Train for more epochs (the recommended settings do), or use larger slices.",
        _over("mean_cosine", 0.9),
    ),
    "untrained": Check(
        "Untrained vectors",
        "median length under twice that at the random start",
        "The vectors are still nearly random. Random points get a high Dunn index.",
        "Train for more epochs or at a higher rate (the recommended settings do).",
        _under("growth", 2),
    ),
    "few_words": Check(
        "Few words",
        "fewer than 10 words for each cluster",
        "A single word can change the clusters and every measure.",
        "Lower the minimum count or k, or use larger slices.",
        lambda figures: figures["words"] < 10 * figures["k"],
    ),
    "dominant": Check(
        "One dominant cluster",
        "the largest cluster holds over half of the words, and k is 3 or more",
        "Most words are lumped together, and the other clusters may be only outliers.",
        "Raise the count that a word needs to be clustered, or try a larger k.",
        lambda figures: figures["k"] > 2 and _over("max_share", 0.5)(figures),
    ),
    "frequency": Check(
        "Clusters follow frequency",
        "clusters explain over half of the variance in log frequency",
        "Words are grouped more by how common they are than by how they are used.",
        "Train for more epochs (passes over the text), or raise the count that a word needs to be clustered.",
        _over("frequency_share", 0.5),
    ),
    "word_class": Check(
        "Clusters follow word class",
        "mixing under 0.25",
        "The clusters mostly separate names from adjectives, which shows no association.",
        "Turn on mixed clusters (centre), or read the steady pairs on the Word page.",
        _under("mixing", 0.25),
    ),
    "one_document": Check(
        "Mostly one document",
        "one document holds over half of the slice's words",
        "The result describes that document more than its period.",
        "Add documents, or use longer slices.",
        _over("largest_document_share", 0.5),
    ),
}

MEANINGLESS = frozenset({"nonfinite", "exploded", "identical", "collapsed", "untrained"})
"""The warnings with which a result is unsound: it enters no mean, test, verdict or comparison."""


def warnings_of(figures: Row) -> str:
    """The codes of the checks that a row of `metrics.csv` fails, joined by semicolons."""
    return ";".join(code for code, check in CHECKS.items() if check.applies(figures))


def codes(warnings: str) -> list[str]:
    """Split a `warnings` cell, such as "collapsed;few_words", into its codes."""
    return [code for code in warnings.split(";") if code]


def in_words(warnings: str) -> str:
    """A `warnings` cell for readers: each code's title, followed by any remark that it has."""
    parts = (code.partition(" ") for code in codes(warnings))
    return ", ".join(
        (CHECKS[code].title.lower() if code in CHECKS else code)
        + space
        + re.sub(r"^(\d+)/(\d+)$", r"in \1 of \2", remark)
        for code, space, remark in parts
    )


def joined(*cells: str) -> str:
    """Merge several `warnings` cells into one, with each code once."""
    return ";".join(dict.fromkeys(code for cell in cells for code in codes(cell)))


def is_sound(warnings: str) -> bool:
    """Whether a `warnings` cell is free of the warnings that make a result meaningless."""
    return not MEANINGLESS.intersection(codes(warnings))


AnyRow = TypeVar("AnyRow", bound=Mapping[str, Any])


def sound_rows(rows: Iterable[AnyRow]) -> list[AnyRow]:
    """Keep the rows that have none of the warnings that make a result meaningless."""
    return [row for row in rows if is_sound(row["warnings"])]


def left_out_note(rows: Iterable[Mapping[str, Any]], unit: str = "clustering") -> str:
    """A sentence on how many of these rows are unsound, and why. Empty if all are sound."""
    cells = [row["warnings"] for row in rows]
    unsound = [cell for cell in cells if not is_sound(cell)]
    reasons = ", ".join(code for code in codes(joined(*unsound)) if code in MEANINGLESS)
    share = f"{len(unsound):,} of {counted(len(cells), unit)}"
    return f"Left out as unsound: {share} ({reasons})." if unsound else ""


def explained(code: str) -> str:
    """Explain a warning code in sentences: its rule, its meaning and its remedy."""
    check = CHECKS[code]
    return f"{check.title} ({check.rule}). {check.meaning} {check.remedy}"
