"""A project's themes as they are read: those that were found, with what the user has taught."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from clusterlab.analyses.themes import space, words
from clusterlab.analyses.themes.finding import FoundThemes
from clusterlab.analyses.themes.lessons import gather
from clusterlab.analyses.themes.outcome import Themes
from clusterlab.analyses.themes.passages import Passages, indicator
from clusterlab.analyses.themes.teaching import Lesson, covers_corpus, teach
from clusterlab.errors import ClusterLabError, listed
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import Array, load_array

NO_THEME, NO_THEME_LABEL = 0, "No theme"
_ALL_DIVIDED = (
    "The examples are so varied that the whole corpus was divided among the taught themes. If it "
    "has other subjects too, these shares are too high: set the number of themes to leave them room."
)


@dataclass(frozen=True, eq=False)
class ThemeSet:
    """The themes of a corpus, counted from 1. The passages that fit none are in `NO_THEME`."""

    passages: Passages
    points: Array
    """(passages, dimensions), of unit length."""
    labels: dict[int, str]
    """By number. `NO_THEME` is last, and is there only if it has passages."""
    themes: Array
    confidence: Array
    scales: Array
    """Each word's weight in the choice of characteristic words."""
    found_words: Sequence[list[str]]
    """The first words of each theme as it was found, from theme 1 on."""
    lessons: Mapping[int, Lesson] = field(default_factory=dict)
    """What the user has said about themes, by their numbers."""
    taught_odds: Mapping[int, Array] = field(default_factory=dict)
    hidden: Sequence[str] = ()

    @property
    def size(self) -> int:
        """The length of an array with a place for each theme's number."""
        return max(self.labels) + 1

    @cached_property
    def keyness(self) -> Array:
        """(theme numbers, words): how characteristic each word is, in the whole corpus."""
        return words.keyness(self.passages.counts, self.themes, self.size, self.scales)

    @cached_property
    def document_words(self) -> Array:
        """(documents, theme numbers): the words that each document has of each theme."""
        passages = self.passages
        by_document = indicator(passages.documents, weights=passages.sizes.astype(float))
        found: Array = (by_document @ indicator(self.themes, self.size).T).toarray()
        return found

    def typical(self, theme: int) -> Array:
        """A theme's passages by confidence, and then by nearness to its centre."""
        members = np.flatnonzero(self.themes == theme)
        nearness = self.points[members] @ self.points[members].sum(axis=0)
        found: Array = members[
            np.lexsort((-nearness, -np.nan_to_num(self.confidence[members]).round(2)))
        ]
        return found

    def stability(self, theme: int) -> float | None:
        """The mean confidence of a found theme's passages. A taught theme has none."""
        own = self.confidence[(self.themes == theme) & np.isfinite(self.confidence)]
        taught = theme in self.lessons and self.lessons[theme].is_taught
        return float(own.mean(dtype=float)) if len(own) and theme and not taught else None

    def note(self, theme: int) -> str:
        """What must be said about a theme, such as that seeds are missing."""
        if theme == NO_THEME and self.hidden:
            return f"It includes the passages of the hidden themes: {'; '.join(self.hidden)}."
        return " ".join(dict.fromkeys(self.lessons[theme].notes)) if theme in self.lessons else ""

    def log_odds(self, theme: int) -> Array:
        """For each passage, a score that is above 0 inside a theme, and near 0 at its border."""
        if theme in self.taught_odds:
            return self.taught_odds[theme]
        scores = self.points @ space.unit(indicator(self.themes, self.size) @ self.points).T
        margins = scores[:, theme] - np.delete(scores, theme, axis=1).max(axis=1)
        return np.asarray(np.where(self.themes == theme, margins.clip(0), margins.clip(max=0)))

    def number_of(self, name: str | int) -> int:
        """The theme with this number or label, or the only one whose label has these words."""
        text = " ".join(str(name).split()).casefold()
        folded = {number: label.casefold() for number, label in self.labels.items()}
        exact = [n for n, label in folded.items() if label == text]
        exact = exact or [n for n in folded if str(n) == text]
        partly = [n for n, label in folded.items() if f" {text} " in f" {label} ".replace(",", "")]
        if len(fitting := exact or partly) == 1:
            return fitting[0]
        known = listed((f"{n} “{self.labels[n]}”" for n in fitting or self.labels), 100)
        problem = "Several themes have" if fitting else "No theme has"
        raise ClusterLabError(f"{problem} “{name}” as a number or in the label. Choose: {known}.")


def has_themes(results: Results) -> bool:
    """Whether a project has themes of passages."""
    return bool((outcome := results.find(Themes)) and outcome.found)


@lru_cache(maxsize=1)
def themes_of(results: Results) -> ThemeSet:
    """A project's themes. It is an error, with the reason, if it has none."""
    outcome = results.find(Themes)
    if not (outcome and outcome.found and outcome.passages and outcome.coordinates):
        reason = " ".join(outcome.notes()) if outcome else ""
        raise ClusterLabError(
            reason or "This project has no themes yet. Run it again to find them."
        )
    path = results.folder.store.path
    passages, points, scales = _space(path(outcome.passages), path(outcome.coordinates))
    found, settings = FoundThemes.load(path(outcome.found)), results.settings
    labels, themes, confidence = (
        dict(enumerate(found.labels, 1)),
        found.themes + 1,
        found.confidence,
    )
    saved = results.folder.corrections()
    lessons = gather(
        texts_of(results), passages, points, found.words, saved, settings.theme_examples
    )
    claims = Counter(theme for lesson in lessons for theme in lesson.found)
    # A found theme that is only named, hidden or checked changes no passage's theme.
    numbered = {
        one.found[0] + 1: one for one in lessons if not one.is_taught and claims[one.found[0]] == 1
    }
    named, odds = [number - 1 for number in numbered], {}
    if taught := [one for one in lessons if all(one is not other for other in numbered.values())]:
        weights = (1 / np.bincount(passages.documents)[passages.documents]).astype(np.float32)
        placed, fixed = points, settings.themes is not None
        if classifying := covers_corpus(taught, found.themes, weights):
            means = space.unit(indicator(passages.documents) @ points)[passages.documents]
            placed = space.unit(points + means * points.any(axis=1, keepdims=True))
        fitted = teach(placed, weights, found.themes, found.confidence, taught, fixed, named)
        themes, confidence = fitted.themes.astype(np.int32) + 1, fitted.confidence
        if not (fitted.kept or fixed or named) and classifying:
            next(one for one in taught if one.examples).notes.append(_ALL_DIVIDED)
        labels = {number: label for number, label in labels.items() if number - 1 in fitted.kept}
        for number, lesson, own in zip(fitted.numbers, taught, fitted.log_odds.T, strict=True):
            numbered[number + 1], odds[number + 1] = lesson, own
    shown = {number: lesson for number, lesson in numbered.items() if not lesson.hidden}
    themes[np.isin(themes, list(numbered.keys() - shown.keys()))] = NO_THEME
    labels = {number: label for number, label in labels.items() if number not in numbered}
    labels |= {number: lesson.name for number, lesson in shown.items()}
    hidden = [lesson.name for lesson in lessons if lesson.hidden]
    labels = dict(sorted(labels.items()))
    labels |= {NO_THEME: NO_THEME_LABEL} if hidden or not themes.all() else {}
    fields = themes.astype(np.int32), confidence, scales, found.words, dict(sorted(shown.items()))
    return ThemeSet(passages, points, labels, *fields, odds, hidden)


@lru_cache(maxsize=1)
def _space(passages: Path, coordinates: Path) -> tuple[Passages, Array, Array]:
    """Load the passages, their points of unit length, and the words' scales."""
    own = Passages.load(passages)
    points = space.in_context(load_array(coordinates, "coordinates"), own.documents)
    return own, points, words.word_scales(own)
