"""The words that set a theme's passages apart, and the label that they make."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from clusterlab.analyses.themes.passages import Passages, indicator
from clusterlab.analyses.themes.space import sampling_units, spread, stem
from clusterlab.corpus.tagsets import TAG_CODES
from clusterlab.text.arrays import Array, ranges
from clusterlab.text.not_names import is_uninformative
from clusterlab.text.running_text import RunningText

_CANDIDATES, _LABEL_PARTS, _MOST_READ = 20, 3, 1_500
_PHRASE_SHARE = 0.4
"""Two words are named as a phrase if it has this share of the better word's occurrences."""


def keyness(counts: csr_array, themes: Array, number: int, scales: Array) -> Array:
    """(themes, words): p log(p / q) × the word's scale, or 0 where that is not positive.

    p is the share of a theme's passages that hold the word, and q that of the other passages.
    `counts` is (passages, words), and `themes` has each passage's theme from 0, or -1.
    """
    holds = csr_array((np.ones_like(counts.data), counts.indices, counts.indptr), counts.shape)
    inside, everywhere = (indicator(themes, number) @ holds).tocoo(), holds.sum(axis=0)
    (theme, word), sizes = inside.coords, np.bincount(themes + 1, minlength=number + 1)[1:]
    p = inside.data / sizes[theme]
    q = (everywhere[word] - inside.data + 0.5) / (len(themes) - sizes[theme] + 1)
    scores = np.zeros(inside.shape, np.float32)
    scores[theme, word] = np.maximum(0, p * np.log(p / q)) * scales[word] * (inside.data > 1)
    return scores


def word_scales(passages: Passages) -> Array:
    """Each word's spread over the documents, or 0 if over half of the passages have it."""
    holding = np.bincount(passages.counts.indices, minlength=passages.vocabulary)
    rare_enough = holding <= max(len(passages.sizes) / 2, 2)
    scales: Array = spread(passages.counts, sampling_units(passages)) * rare_enough
    return scales


def best(scores: Array, most: int) -> Array:
    """The indices of at most `most` positive scores, the highest first."""
    positive = np.flatnonzero(scores > 0)
    found: Array = positive[np.argsort(-scores[positive], kind="stable")[:most]]
    return found


def label(
    running: RunningText,
    passages: Passages,
    members: Array,
    scores: Array,
    written: Callable[[str], str],
) -> str:
    """A theme's three most characteristic words or two-word phrases, as the corpus writes them.

    `members` are its passages, and `scores` its row of `keyness`. Verbs come last, and no stem
    stands twice.
    """
    members = members[:: 1 + len(members) // _MOST_READ]
    positions = ranges(passages.bounds[members], passages.bounds[members + 1])
    forms = running.ids[positions]
    text = running.word_of[forms]
    rows = best(scores, _CANDIDATES).tolist()
    vague = {
        row
        for row in rows
        if running.kinds[row] == TAG_CODES["VERB"] or is_uninformative(running.words[row])
    }
    parts: list[str] = []
    stems: set[str] = set()
    for row in sorted(rows, key=vague.__contains__):
        phrase = _phrase(text, row, scores)
        words = [running.words[one] for one in phrase]
        own = {stem(part).removesuffix("s") for word in words for part in word.split("_")}
        if not own & stems and len(parts) < _LABEL_PARTS:
            shown = list(map(written, words))
            if len(phrase) > 1:  # *Security Council* has capitals that *security* lacks
                at = np.flatnonzero((text[:-1] == phrase[0]) & (text[1:] == phrase[1]))
                for place, word in enumerate(words):
                    usual = running.forms[np.bincount(forms[at + place]).argmax()]
                    shown[place] = usual if usual.lower() == word else shown[place]
            parts.append(" ".join(shown))
            stems |= own
    return ", ".join(parts)


def _phrase(text: Array, row: int, scores: Array) -> list[int]:
    """A word with the characteristic word that usually follows or precedes it in `text`, if any."""
    at = np.flatnonzero(text[1:-1] == row) + 1
    for step in (1, -1):
        neighbours = text[at + step]
        seen = np.bincount(neighbours[neighbours >= 0], minlength=1)
        other = int(seen.argmax())
        if seen[other] >= max(3, _PHRASE_SHARE * len(at)) and scores[other] > 0 and other != row:
            return [row, other][::step]
    return [row]
