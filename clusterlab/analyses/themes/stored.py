"""A project's themes as they are read: those that were found, with what the user has taught."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from clusterlab.analyses.themes import space, words
from clusterlab.analyses.themes.finding import FoundThemes
from clusterlab.analyses.themes.outcome import Themes
from clusterlab.analyses.themes.passages import Passages, indicator
from clusterlab.analyses.themes.teaching import FEWEST_SEEDED, teach
from clusterlab.errors import ClusterLabError, counted, listed
from clusterlab.project.results import Results
from clusterlab.project.texts import Texts, texts_of
from clusterlab.text.arrays import Array, load_array
from clusterlab.text.matching import matches, occurrences

NO_THEME, NO_THEME_LABEL = 0, "No theme"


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
    taught: frozenset[int] = frozenset()
    notes: Mapping[int, str] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """The length of an array with a place for each theme's number."""
        return max(self.labels) + 1

    @cached_property
    def scales(self) -> Array:
        """Each word's weight in the choice of characteristic words."""
        return words.word_scales(self.passages)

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
        found: Array = members[np.lexsort((-nearness, -self.confidence[members].round(2)))]
        return found

    def stability(self, theme: int) -> float | None:
        """The mean confidence of a theme's passages."""
        own = self.confidence[self.themes == theme]
        return float(own.mean(dtype=float)) if len(own) and theme != NO_THEME else None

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
    passages, points = _space(path(outcome.passages), path(outcome.coordinates))
    found = FoundThemes.load(path(outcome.found))
    labels, themes, confidence = dict(enumerate(found.labels, 1)), found.themes, found.confidence
    seeds: dict[str, list[str]] = {}
    for seed, name in results.folder.corrections().theme_seeds.items():
        seeds.setdefault(name, []).append(seed)
    notes = {}
    if seeds:
        hits = [
            {s: _holding(texts_of(results), passages, s) for s in own} for own in seeds.values()
        ]
        evidence = np.array([_evidence(list(own.values())) for own in hits])
        fixed = results.settings.themes is not None
        themes, confidence, taught = teach(points, themes, confidence, evidence, fixed)
        labels |= {number + 1: name for number, name in zip(taught, seeds, strict=True)}
        notes = {number + 1: _seed_note(own) for number, own in zip(taught, hits, strict=True)}
    labels = dict(sorted(labels.items())) | ({NO_THEME: NO_THEME_LABEL} if -1 in themes else {})
    numbers = themes.astype(np.int32) + 1
    return ThemeSet(passages, points, labels, numbers, confidence, frozenset(notes), notes)


@lru_cache(maxsize=1)
def _space(passages: Path, coordinates: Path) -> tuple[Passages, Array]:
    """Load the passages, and their points of unit length."""
    own = Passages.load(passages)
    return own, space.in_context(load_array(coordinates, "coordinates"), own.documents)


def _holding(texts: Texts, passages: Passages, seed: str) -> Array:
    """How often each passage holds a seed, which is a word of the tables or any query."""
    running, word = texts.running, texts.spellings.get(seed, seed)
    if word in running.rows and (word != seed or word in texts.spellings.values()):
        spans = occurrences(running, word)
    else:
        spans = matches(running, seed.replace("_", " "), texts.language)
    return np.bincount(passages.at(spans.starts), minlength=len(passages.sizes))


def _evidence(counts: list[Array]) -> Array:
    """Each passage's weight as an instance of a theme, from its counts of the theme's seeds."""
    total = sum(
        np.log1p(own) * np.log(1 + len(own) / max(1, np.count_nonzero(own))) for own in counts
    )
    return np.asarray(total, np.float32) ** 2


def _seed_note(counts: Mapping[str, Array]) -> str:
    """Which of a theme's seeds are not in the corpus, and whether the rest are too rare."""
    missing = [seed.replace("_", " ") for seed, own in counts.items() if not own.any()]
    sentences = [f"These seeds are not in the corpus: {listed(missing)}."] if missing else []
    if (holding := int(np.count_nonzero(np.any(list(counts.values()), axis=0)))) < FEWEST_SEEDED:
        sentences.append(
            f"The corpus hardly supports this theme: its seeds are in {counted(holding, 'passage')}"
            ", and it has no others."
        )
    return " ".join(sentences)
