"""A word in its sentences."""

from typing import NamedTuple

import numpy as np

from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText

_CONTEXT = 14


class Line(NamedTuple):
    """One occurrence of a word with its context, as written."""

    document: int
    left: str
    word: str
    right: str


def concordance(tokens: Tokens, text: TrainingText, word: int, most: int) -> tuple[list[Line], int]:
    """Up to `most` evenly spread occurrences in context of the word with this vocabulary index,
    and the number of all its occurrences."""
    found = np.flatnonzero(text.ids == word)
    shown = found[np.linspace(0, len(found) - 1, min(most, len(found))).astype(int)]
    bounds = tokens.sentences[tokens.documents]
    length = text.vocabulary[word].count("_") + 1

    lines = []
    for position in text.positions[shown].tolist():
        document = int(np.searchsorted(bounds, position, "right")) - 1
        first, end = bounds[document : document + 2].tolist()
        start = max(first, position + 1 - length)
        left = tokens.text(max(first, start - _CONTEXT), start)
        right = tokens.text(position + 1, min(end, position + 1 + _CONTEXT))
        lines.append(Line(document, left, tokens.text(start, position + 1), right))
    return lines, len(found)
