"""Checks a theme against the user's judgments of passages that are drawn at random."""

import zlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from clusterlab.analyses.themes.columns import CHECKED, ESTIMATE, CheckRow
from clusterlab.analyses.themes.stored import NO_THEME, themes_of
from clusterlab.analyses.themes.teaching import Lesson
from clusterlab.errors import counted, listed
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.statistics.validation import Estimate, validate
from clusterlab.text.arrays import Array

JUDGMENTS = 50
_SHARES_OF_DRAWS = np.array([0.4, 0.24, 0.2, 0.16])
"""Of the strata: the theme, the passages that are nearest to it, the next ones, and all others."""
_NEAR, _NEXT, _FEWEST_NEAR = 1, 4, 30


class Sample(NamedTuple):
    """A theme's strata, each in the order in which its passages are drawn."""

    strata: list[Array]
    judged: list[int]
    """For each stratum, how many of its first passages have all been judged."""
    lesson: Lesson

    def wanted(self, total: int) -> list[int]:
        """How many passages of each stratum a check of `total` judgments has."""
        quotas = np.rint(_SHARES_OF_DRAWS * total).astype(int).tolist()
        return [min(quota, len(own)) for quota, own in zip(quotas, self.strata, strict=True)]

    def due(self, total: int) -> list[int]:
        """The passages that are still to be judged for a check of `total`."""
        drawn = (own[:n] for own, n in zip(self.strata, self.wanted(total), strict=True))
        return [one for own in drawn for one in own.tolist() if one not in self.lesson.checks]


@lru_cache(maxsize=1)
def _random_keys(results: Results) -> Array:
    """A random number for each passage, which stays with it when the corpus or a theme changes.

    So after more teaching the sample is again a random one, and has most of the same passages.
    """
    passages = themes_of(results).passages
    names = [
        zlib.crc32(name.encode(errors="replace")) for name in texts_of(results).values("document")
    ]
    keys = np.array(names, np.uint64)[passages.documents] << np.uint64(32)
    keys += passages.numbers.astype(np.uint64)
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0x9E3779B97F4A7C15):  # SplitMix64
        keys = (keys ^ (keys >> np.uint64(31))) * np.uint64(factor)
    return keys


def stratified(inside: Array, log_odds: Array, free: Array, keys: Array) -> list[Array]:
    """The `free` passages in four strata, each in the order of its `keys`."""
    outside = np.flatnonzero(free & ~inside)
    outside = outside[np.argsort(-log_odds[outside], kind="stable")]
    size = max(_FEWEST_NEAR, int(inside.sum()))
    edges = [min(_NEAR * size, len(outside) // 4), min(_NEXT * size, len(outside) * 3 // 5)]
    strata = np.flatnonzero(free & inside), *np.split(outside, edges)
    return [own[np.argsort(keys[own])] for own in strata]


def sample(results: Results, theme: int) -> Sample:
    """The passages that check a theme. None of those that taught it is among them."""
    found = themes_of(results)
    lesson, free = found.lessons.get(theme, Lesson("")), found.passages.sizes > 0
    free[[*lesson.marks, *lesson.examples]] = False
    strata = stratified(found.themes == theme, found.log_odds(theme), free, _random_keys(results))
    seen = (np.isin(own[: len(lesson.checks) + 1], list(lesson.checks)) for own in strata)
    return Sample(strata, [int(np.append(own, False).argmin()) for own in seen], lesson)


def to_judge(results: Results, theme: int, total: int = JUDGMENTS) -> Array:
    """The passages that a check of `total` judgments lacks, in an order that hides their strata."""
    due = np.array(sample(results, theme).due(total), int)
    shuffled: Array = due[np.argsort(_random_keys(results)[due] % np.uint64(1_000_003))]
    return shuffled


def estimates(drawn: Sample, sizes: Array) -> tuple[Estimate, Estimate, Estimate]:
    """A theme's precision, recall and true share, from its judged sample and the passages' words."""
    lesson = drawn.lesson
    pairs = zip(drawn.strata, drawn.judged, strict=True)
    belonging = [sum(lesson.checks[one] for one in own[:n].tolist()) for own, n in pairs]
    shares = np.array([sizes[own].sum() for own in drawn.strata]) / sizes.sum()
    known = float(sizes[lesson.members].sum() / sizes.sum()), 0.0
    return validate(shares, np.array(drawn.judged), np.array(belonging), known)


@lru_cache(maxsize=128)
def check_row(results: Results, theme: int) -> CheckRow:
    """How a theme was taught and, if its check is complete and current, what that found."""
    found = themes_of(results)
    lesson, sizes = found.lessons.get(theme, Lesson("")), found.passages.sizes
    row = CheckRow(
        theme=theme,
        label=found.labels[theme],
        status=ESTIMATE,
        share=float(sizes[found.themes == theme].sum() / sizes.sum()),
        seeds=", ".join(seed.replace("_", " ") for seed in lesson.seeds),
        examples=len(lesson.members),
        counterexamples=list(lesson.marks.values()).count(False),
        judged=0,
        to_judge=JUDGMENTS,
    )
    if not lesson.checks:
        return row
    drawn = sample(results, theme)
    row["judged"], row["to_judge"] = sum(drawn.judged), len(drawn.due(JUDGMENTS))
    if row["to_judge"]:
        return row
    figures = estimates(drawn, sizes)
    precision, recall, share = ([x if x == x else None for x in one] for one in figures)
    row["status"] = CHECKED
    row["precision"], row["precision_low"], row["precision_high"] = precision
    row["recall"], row["recall_low"], row["recall_high"] = recall
    row["corrected_share"], row["corrected_share_low"], row["corrected_share_high"] = share
    return row


def status(results: Results, theme: int) -> str:
    """Whether a theme's share is an estimate, or has a check beside it."""
    lesson = themes_of(results).lessons.get(theme)
    return check_row(results, theme)["status"] if lesson and lesson.checks else ESTIMATE


def paragraph(results: Results, theme: int) -> str:
    """How a theme was taught and checked, in sentences that could go into an article."""
    if theme == NO_THEME:
        return ""
    row, lesson = check_row(results, theme), themes_of(results).lessons.get(theme, Lesson(""))
    sources = [
        f"the seeds {listed((f'“{s}”'.replace('_', ' ') for s in lesson.seeds), 100)}"
    ] * bool(lesson.seeds)
    sources += [f"{counted(row['examples'], 'passage')} given as belonging"] * bool(row["examples"])
    sources += [f"{counted(row['counterexamples'], 'passage')} marked as not belonging"] * bool(
        row["counterexamples"]
    )
    origin = "was found without supervision" if lesson.found or not sources else "was defined"
    origin += " and then corrected" * bool(lesson.found and sources)
    text = f"The theme “{row['label']}” {origin}{' by ' * bool(sources)}{' and '.join(sources)}. "
    if row["status"] != CHECKED:
        state = "It has not been checked."
        if lesson.checks:
            due = counted(row["to_judge"], "more passage")
            state = f"Its check is unfinished or out of date: {due} must be judged."
        return f"{text}It has an estimated {row['share']:.1%} of the whole corpus. {state}"

    def figure(name: str, form: str) -> str:
        value, low, high = (dict(row)[name + end] for end in ("", "_low", "_high"))
        return "undefined" if value is None else f"{value:{form}} ({low:{form}} to {high:{form}})"

    return (
        f"{text}It has {row['share']:.1%} of the whole corpus. We judged a stratified random sample of "
        f"{row['judged']} passages from inside and outside it, without seeing which was which. With "
        f"95% intervals, its precision is {figure('precision', '.2f')}, its recall "
        f"{figure('recall', '.2f')}, and its share, corrected for these errors, "
        f"{figure('corrected_share', '.1%')}."
    )
