"""Fits taught themes among the found ones.

Seeded k-means (Basu, Banerjee and Mooney 2002) places a theme, and a logistic regression on the
user's marks then moves its border.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from clusterlab.analyses.themes.passages import indicator
from clusterlab.analyses.themes.space import unit
from clusterlab.text.arrays import Array

_FEWEST_SEEDED, _LEAST_COHERENCE = 5, 0.025
"""Seeds place a theme only if so many passages hold them, and have this mean cosine."""
_MOST_GROWTH, _SEED_BONUS = 3, 0.1
"""A seeded theme has at most so many passages for each that holds a seed. Those count as nearer."""
_SAME_SUBJECT, _MOSTLY_SEEDED = 0.7, 0.6
"""A found theme is taken in from this cosine, or if this share of its passages hold a seed."""
_STEPS, _SEEDS_WEIGHT, _EXAMPLES_WEIGHT = 6, 1.0, 0.3
_ENOUGH_CATEGORIES, _COVERED = 0.7, 0.8
_SHARPNESS, _RIDGE, _EXAMPLE_COUNTS_FOR = 9, 3, 3
_SLOPE, _PENALTY, _NEWTON_STEPS = 10, 0.05, 8
"""Log odds are `_SLOPE` times the margin between two cosines, until marks correct them."""


@dataclass
class Lesson:
    """All that the user has said about one theme. Passages are given by their indices."""

    name: str
    found: list[int] = field(default_factory=list)
    """The found themes that it takes in, counted from 0."""
    seeds: list[str] = field(default_factory=list)
    evidence: Array | None = None
    """For each passage, how far it holds the seeds."""
    examples: list[int] = field(default_factory=list)
    """Those of the documents that have the theme's name in the user's table."""
    marks: dict[int, bool] = field(default_factory=dict)
    checks: dict[int, bool] = field(default_factory=dict)
    hidden: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def members(self) -> list[int]:
        """The passages that the user has put into the theme."""
        marked = [passage for passage, belongs in self.marks.items() if belongs]
        return [one for one in self.examples if one not in self.marks] + marked

    @property
    def is_taught(self) -> bool:
        """Whether it is more than a found theme under another name."""
        return bool(self.seeds or self.examples or self.marks or len(self.found) != 1)


class Assignment(NamedTuple):
    """Each passage's theme, counted from 0 or -1 for none, and its confidence or NaN."""

    themes: Array
    confidence: Array
    numbers: list[int]
    """The number of each lesson's theme."""
    kept: list[int]
    """The found themes that no lesson takes in or replaces."""
    log_odds: Array
    """(passages, lessons): above 0 where a passage is more likely in the theme than not."""


def teach(
    points: Array,
    weights: Array,
    found: Array,
    confidence: Array,
    lessons: list[Lesson],
    fixed: bool,
    named: Sequence[int] = (),
) -> Assignment:
    """Let taught themes take the passages that are nearer to them than to any found theme.

    `weights` keep a long document from counting for many examples.
    A taught theme takes the place and number of a found one on the same subject. If the number of
    themes is `fixed`, it otherwise takes that of the smallest. The other found themes keep their
    numbers, and all passages that no taught theme takes. Examples of everything leave none.
    The found themes that the user has `named` are never replaced.
    """
    free = unit(indicator(found) @ points)
    priors = np.array([_prior(lesson, points, weights, found) for lesson in lessons])
    likeness, free_scores = priors @ free.T, points @ free.T
    floors = np.full((len(points), len(lessons)), -1, np.float32)
    for place, lesson in enumerate(lessons):
        if lesson.evidence is not None and priors[place].any() and not lesson.found:
            seeded = np.bincount(found + 1, lesson.evidence > 0)[1:] / np.bincount(found + 1)[1:]
            seeded[list(named)] = 0
            # A subject may be spoken of in several ways, each of which was found as a theme.
            likeness[place, seeded >= _MOSTLY_SEEDED] += _SAME_SUBJECT
            floors[:, place] = free_scores[:, seeded >= _MOSTLY_SEEDED].max(axis=1, initial=-1)
    numbers, absorbed = _numbers(lessons, likeness, fixed, named)
    kept = np.setdiff1d(np.arange(len(free)), [*numbers, *absorbed])
    if not (fixed or named) and covers_corpus(lessons, found, weights):
        numbers, kept = list(range(len(lessons))), kept[:0]
    rivalling = np.setdiff1d(np.arange(len(free)), absorbed) if len(kept) else kept
    rivals = free_scores[:, rivalling].max(axis=1, initial=0 if len(kept) else -1)
    margins = _margins(lessons, points, weights, priors, floors, rivals, found)
    log_odds = np.column_stack(
        [_corrected(one, points, _SLOPE * own) for one, own in zip(lessons, margins.T, strict=True)]
    )
    allowed = log_odds.copy()
    for place, lesson in enumerate(lessons):
        allowed[[one for one, belongs in lesson.marks.items() if not belongs], place] = -np.inf
        allowed[lesson.members, place] = np.inf
    winners, best = allowed.argmax(axis=1), allowed.max(axis=1)

    themes, sure = np.where(np.isin(found, kept), found, -1), confidence.astype(np.float32)
    homeless = (themes < 0) & (found >= 0)
    sure[homeless] = np.nan
    if len(kept):
        themes[homeless] = kept[free_scores[homeless][:, kept].argmax(axis=1)]
    taken = best > 0
    themes[taken] = np.array(numbers)[winners[taken]]
    sure[taken] = expit(best[taken])
    return Assignment(themes, sure, numbers, kept.tolist(), log_odds)


def covers_corpus(lessons: list[Lesson], found: Array, weights: Array) -> bool:
    """Whether the table's examples classify the whole corpus, and leave no room for other themes.

    They must name about as many themes as were found, and be spread over nearly all of those.
    """
    examples, number = [lesson.examples for lesson in lessons if lesson.examples], found.max() + 1
    if len(examples) < max(2, _ENOUGH_CATEGORIES * number):
        return False
    every = np.concatenate(examples)
    given = np.bincount(found[every] + 1, weights[every], number + 1)
    due = np.bincount(found + 1, weights) * given.sum() / weights.sum()
    return bool((given >= due / 4)[found + 1].mean() >= _COVERED)


def is_supported(evidence: Array, points: Array) -> bool:
    """Whether the passages that hold a theme's seeds are enough, and are alike, to make a subject."""
    holding = np.flatnonzero(evidence)
    if len(holding) < _FEWEST_SEEDED:
        return False
    weights, own = np.sqrt(evidence[holding]), points[holding]
    itself = weights**2 @ np.sum(own**2, axis=1)
    pairs = weights.sum() ** 2 - weights @ weights
    return bool((np.sum((weights @ own) ** 2) - itself) / pairs >= _LEAST_COHERENCE)


def _prior(lesson: Lesson, points: Array, weights: Array, found: Array) -> Array:
    """Where a theme starts: between its found themes, its seeds and its examples. 0 if nowhere."""
    parts = [np.isin(found, lesson.found).astype(np.float32) @ points] if lesson.found else []
    if lesson.evidence is not None and is_supported(lesson.evidence, points):
        parts.append(lesson.evidence @ points)
    # Marks mostly lie at a theme's border, so they place only one that has nothing else.
    examples = lesson.examples if parts else lesson.members
    parts.append(
        weights[examples] @ points[examples] if lesson.examples else points[examples].sum(axis=0)
    )
    prior: Array = unit(unit(np.array(parts)).sum(axis=0, keepdims=True))[0]
    return prior


def _numbers(
    lessons: list[Lesson], likeness: Array, fixed: bool, named: Sequence[int]
) -> tuple[list[int], list[int]]:
    """Each lesson's theme number, and the found themes that lessons take in.

    `likeness` is (lessons, found themes), in cosines. Earlier lessons choose first, so that a new
    one changes no other's number.
    """
    absorbed = [theme for lesson in lessons for theme in lesson.found]
    numbers: dict[int, int] = {}
    for place, lesson in enumerate(lessons):
        own = [theme for theme in lesson.found if theme not in numbers.values()]
        if not lesson.found:
            alike = np.flatnonzero(likeness[place] >= _SAME_SUBJECT)
            own = [
                int(n)
                for n in alike[np.argsort(-likeness[place, alike])]
                if n not in (*absorbed, *named)
            ]
            absorbed += own
        if own:
            numbers[place] = own[0]
    found = likeness.shape[1]
    spare = [
        theme for theme in reversed(range(found)) if fixed and theme not in (*absorbed, *named)
    ]
    unused, new = sorted(set(absorbed) - set(numbers.values())), iter(range(found, 10**6))
    for place, lesson in enumerate(lessons):
        if place not in numbers:
            offered = [] if lesson.found or not fixed else unused or spare
            numbers[place] = offered.pop(0) if offered else next(new)
    return [numbers[place] for place in range(len(lessons))], absorbed


def _margins(
    lessons: list[Lesson],
    points: Array,
    weights: Array,
    priors: Array,
    floors: Array,
    rivals: Array,
    found: Array,
) -> Array:
    """(passages, lessons): a passage's cosine with the theme, less that with the nearest other.

    `floors` has the least that each such cosine can be, and `rivals` each passage's highest with
    a found theme that is left.
    """
    placed, means = priors.any(axis=1), priors
    inherited = np.column_stack([np.isin(found, lesson.found) for lesson in lessons])
    closed = [place for place, one in enumerate(lessons) if one.found and not one.seeds]
    anchors = priors * np.array(
        [[_SEEDS_WEIGHT if one.seeds else _EXAMPLES_WEIGHT] for one in lessons], np.float32
    )
    bonus, most = np.zeros(inherited.shape, np.float32), {}
    for place, lesson in enumerate(lessons):
        if lesson.evidence is not None and (holding := lesson.evidence[lesson.evidence > 0]).size:
            bonus[:, place] = _SEED_BONUS * np.sqrt(lesson.evidence / np.median(holding)).clip(
                max=2
            )
            if not (lesson.found or lesson.examples) and _MOST_GROWTH * len(holding) < len(points):
                most[place] = _MOST_GROWTH * len(holding)
    examples = np.array([one for lesson in lessons for one in lesson.examples], int)
    owners = np.repeat(np.arange(len(lessons)), [len(lesson.examples) for lesson in lessons])
    by_document = weights if len(examples) else np.ones_like(weights)
    for _ in range(_STEPS):
        scores = np.maximum(points @ unit(anchors + means).T, floors) + bonus
        scores[:, ~placed] = -1
        margins = _over_the_rest(scores, rivals)
        for place, size in most.items():
            margins[:, place] -= max(0, np.partition(margins[:, place], -size - 1)[-size - 1])
        # A found theme that is corrected starts from just the passages that it had.
        was_open = margins.argmax(axis=1), margins.max(axis=1) > 0
        free_of_others = ~(was_open[1] & ~np.isin(was_open[0], closed))[:, None]
        keeps = inherited[:, closed] & free_of_others
        own = margins[:, closed]
        margins[:, closed] = np.where(keeps, np.maximum(own, 0.01), np.minimum(own, -0.01))
        margins[~points.any(axis=1)] = -1
        # A passage near a border counts in part for each side.
        shares = softmax(
            _SHARPNESS * np.column_stack([margins, np.zeros(len(points), np.float32)]), axis=1
        )
        shares = shares[:, :-1] if rivals.max() > -1 else softmax(2 * _SHARPNESS * scores, axis=1)
        shares[examples] = np.eye(len(lessons))[owners]
        means = unit(shares.T * by_document @ points)
    if rivals.max() == -1 and len(examples):
        margins = _over_the_rest(_regressed(points, weights, shares, examples), rivals)
        margins[~points.any(axis=1)] = -1
    for place in np.flatnonzero(~placed).tolist():
        if (evidence := lessons[place].evidence) is not None:
            margins[:, place] = np.where(evidence > 0, 1, -1)
    return margins


def _regressed(points: Array, weights: Array, shares: Array, examples: Array) -> Array:
    """(passages, themes): a ridge regression's fit to the passages' shares in the themes.

    It tells apart themes that have much in common better than their centroids do.
    """
    from sklearn.linear_model import Ridge

    weights = weights / weights.mean()
    weights[examples] *= _EXAMPLE_COUNTS_FOR
    model = Ridge(_RIDGE, fit_intercept=False).fit(points, shares, weights)
    return np.asarray(model.predict(points)).reshape(shares.shape)


def _over_the_rest(scores: Array, rivals: Array) -> Array:
    """Each score less the highest other in its row, or less that row's rival if that is higher."""
    every = np.column_stack([scores, rivals])
    second, first = np.partition(every, -2, axis=1)[:, -2:].T
    margins: Array = scores - np.where(scores == first[:, None], second[:, None], first[:, None])
    return margins


def _corrected(lesson: Lesson, points: Array, log_odds: Array) -> Array:
    """The log odds plus a linear function of the points, fitted to the marks with a penalty."""
    marked = list(lesson.marks)
    if not marked:
        return log_odds
    features = np.column_stack([points[marked], np.full(len(marked), 0.5)]).astype(float)
    wanted, weights = np.array(list(lesson.marks.values())), np.zeros(features.shape[1])
    # Without a mark against, a theme would grow with every example, however well it was placed.
    pull = np.where(wanted & (log_odds[marked] > 0) & wanted.all(), 0, 1)
    for _ in range(_NEWTON_STEPS):
        chances = expit(log_odds[marked] + features @ weights)
        gradient = features.T @ (pull * (chances - wanted)) + _PENALTY * weights
        curvature = features.T * (pull * np.maximum(chances * (1 - chances), 0.1)) @ features
        weights -= np.linalg.solve(curvature + _PENALTY * np.eye(len(weights)), gradient)
    corrected: Array = (
        log_odds + points @ weights[:-1].astype(np.float32) + 0.5 * float(weights[-1])
    )
    return corrected
