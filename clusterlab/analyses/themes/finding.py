"""The jobs that find themes: passages, their space, and the consensus."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clusterlab.analyses.themes import space, words
from clusterlab.analyses.themes.consensus import consensus, dimensions_for, sampled_runs
from clusterlab.analyses.themes.passages import PASSAGE_WORDS, Passages, split
from clusterlab.errors import counted
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array, Stored, load_array, load_json, save_arrays, save_json
from clusterlab.text.as_written import AsWritten
from clusterlab.text.running_text import RunningText

_FEWEST_PASSAGES, _FEWEST_TERMS, _PASSAGES_A_THEME, _MOST_BY_DEFAULT = 20, 10, 5, 50
_KEPT_WORDS = 15
_ABOVE_CHANCE = 0.05
"""A passage whose confidence is not this far above 1 / k fits no theme."""


@dataclass(frozen=True)
class FoundThemes(Stored):
    """The themes that the consensus found, counted from 0 with the largest first."""

    labels: list[str]
    words: list[list[str]]
    """Each theme's most characteristic words, by which it is recognised after another run."""
    themes: Array
    """Each passage's theme, or -1 if it fits none."""
    confidence: Array


def default_number(passages: int) -> int:
    """How many themes to look for: 4 in 100 passages, 11 in 2,000, and 33 in 60,000."""
    return min(_MOST_BY_DEFAULT, max(2, round(0.85 * float(passages ** (1 / 3)))))


def make_passages(folder: Path, progress: Progress, running: Path) -> None:
    """Job: cut the running text into passages."""
    split(RunningText.load(running)).save(folder)


def make_space(
    folder: Path, progress: Progress, running: Path, passages: Path, dimensions: int, seed: int
) -> None:
    """Job: the passages' coordinates. They have no dimensions if too few words recur."""
    own = Passages.load(passages)
    weights = space.term_weights(own, load_json(running, "words"))
    usable = weights.shape[1] >= _FEWEST_TERMS
    found = (
        space.coordinates(weights, dimensions, seed) if usable else np.zeros((len(own.sizes), 0))
    )
    save_arrays(folder, coordinates=found.astype(np.float32))


def make_themes(
    folder: Path,
    progress: Progress,
    running: Path,
    passages: Path,
    coordinates: Path,
    k: int | None,
    seed: int,
) -> None:
    """Job: find `k` themes, or the default number, and store any remarks on them."""
    text, own = RunningText.load(running), Passages.load(passages)
    vectors = load_array(coordinates, "coordinates")
    usable = int(np.count_nonzero(vectors.any(axis=1)))
    if reason := _obstacle(len(own.sizes), usable):
        return save_json(folder, "remarks", [reason])
    number = min(k or default_number(usable), usable // _PASSAGES_A_THEME)
    points = space.in_context(vectors, own.documents, dimensions_for(number))
    placed, random = points.any(axis=1), np.random.default_rng(seed)
    runs = sampled_runs(points[placed], space.sampling_units(own)[placed], number, random, progress)
    themes, confidence = np.full(len(points), -1), np.zeros(len(points))
    # Short documents fall into kinds of any size, while the passages of long ones shade into
    # one another, and are divided alike in two samples only if the parts are even.
    even = not space.has_short_documents(own)
    themes[placed], confidence[placed] = consensus(runs, number, even)
    themes[confidence < 1 / number + _ABOVE_CHANCE] = -1
    themes = _largest_first(themes, own.sizes)
    if not (found := int(themes.max()) + 1):
        reason = "Samples of the passages agree on no themes: they do not differ in their subjects."
        return save_json(folder, "remarks", [reason])

    scores = words.keyness(own.counts, themes, found, words.word_scales(own))
    written = AsWritten(load_json(running, "written"))
    labels: list[str] = []
    for theme, row in enumerate(scores):
        label = words.label(text, own, np.flatnonzero(themes == theme), row, written)
        labels.append(label if label and label not in labels else f"{label} ({theme + 1})".strip())
    first = [[text.words[n] for n in words.best(row, _KEPT_WORDS)] for row in scores]
    FoundThemes(labels, first, themes.astype(np.int16), confidence.astype(np.float32)).save(folder)
    remarks = []
    if k and found < k:
        remarks.append(f"The corpus supports only {counted(found, 'theme')}, not {k}.")
    if not space.has_many_documents(own):
        remarks.append("A few documents hold most of the text, so the themes are theirs alone.")
    return save_json(folder, "remarks", remarks)


def _obstacle(passages: int, usable: int) -> str:
    """Why no themes can be found, if `usable` of so many passages have words that recur."""
    if passages < _FEWEST_PASSAGES:
        return (
            f"The corpus is too small for themes. It has {counted(passages, 'passage')} of up to "
            f"about {PASSAGE_WORDS} words, and needs {_FEWEST_PASSAGES}."
        )
    if usable < _FEWEST_PASSAGES:
        return (
            "There are no themes, because too few words set some passages apart from the others. "
            "Such a word must be in several documents, and in at most half of the passages."
        )
    return ""


def _largest_first(themes: Array, sizes: Array) -> Array:
    """The themes numbered anew by their words, without the empty ones. -1 stays as it is."""
    order = words.best(np.bincount(themes + 1, sizes)[1:], len(themes))
    renumbered = np.full(themes.max() + 2, -1)
    renumbered[order] = np.arange(len(order))
    found: Array = renumbered[themes]
    return found
