"""How a corpus writes its words: *South Africa* for `south_africa`."""

from collections.abc import Iterator

import numpy as np

from clusterlab.text.tokeniser import folded, with_case_of, words_of
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText

_SAMPLES = 20


def written_forms(
    tokens: Tokens, text: TrainingText, language: str
) -> Iterator[tuple[str, str, float]]:
    """Yield (normalised word, a way in which the corpus writes it, weight of the evidence).

    The start of a sentence says little about capitals, and so counts for little.
    """
    weights = np.bincount(tokens.ids, tokens.follows_a_word() + 0.001, len(tokens.forms))
    for form, weight in zip(tokens.forms, weights.tolist(), strict=True):
        if len(words := words_of(with_case_of(form, language))) == 1:
            yield words[0], folded(form), weight

    joined = np.flatnonzero(np.array(["_" in word for word in text.vocabulary], bool)[text.ids])
    joined = joined[np.argsort(text.ids[joined], kind="stable")]
    rows = text.ids[joined]
    first = np.arange(len(rows)) - np.searchsorted(rows, rows) < _SAMPLES
    for row, last in zip(rows[first].tolist(), text.positions[joined[first]].tolist(), strict=True):
        word, start, found = text.vocabulary[row], last + 1, list[str]()
        while start and len(found) <= word.count("_"):
            start -= 1
            found[:0] = words_of(with_case_of(tokens.forms[tokens.ids[start]], language))
        if "_".join(found) == word:
            yield word, tokens.text(start, last + 1), 1
