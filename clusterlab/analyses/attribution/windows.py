"""Documents as word pieces, in windows that a model can read."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from clusterlab.text.arrays import Array, Stored, offsets, ranges
from clusterlab.text.tokens import Tokens

_SLACK = 8


@dataclass(frozen=True)
class Windows(Stored):
    """Documents as word pieces, cut into windows. Every piece lies in exactly one window."""

    pieces: Array
    tokens: Array
    """The token that each piece belongs to."""
    bounds: Array
    """Each window's offset into `pieces`."""
    documents: Array
    """Each document's offset into `bounds`."""

    @classmethod
    def of(cls, text: Tokens, pieces_of_form: Sequence[Sequence[int]], room: int) -> Self:
        """Cut each document into windows of about equal length, between words where possible."""
        table = np.array([piece for pieces in pieces_of_form for piece in pieces], np.int32)
        starts = offsets([len(pieces) for pieces in pieces_of_form])
        first, end = starts[text.ids], starts[text.ids + 1]
        tokens = np.repeat(np.arange(len(text.ids), dtype=np.int32), end - first)
        token_starts = offsets(end - first)
        cuts = []
        for start, stop in pairwise(token_starts[text.sentences[text.documents]].tolist()):
            number = 1 if stop - start <= room else -(-(stop - start) // (room - _SLACK))
            even = start + np.arange(number) * (stop - start) // number
            between_words = token_starts[tokens[even]]
            inside = even - between_words <= min(_SLACK, (stop - start) // number - 1)
            cuts.append(np.where(inside, between_words, even))
        bounds = np.append(np.concatenate(cuts), len(tokens))
        return cls(table[ranges(first, end)], tokens, bounds, offsets(list(map(len, cuts))))

    def __getitem__(self, window: int) -> Array:
        return self.pieces[self.bounds[window] : self.bounds[window + 1]]

    def sizes(self, windows: Array) -> Array:
        """The number of word pieces in each of these windows."""
        sizes: Array = self.bounds[windows + 1] - self.bounds[windows]
        return sizes

    def documents_of(self, windows: Array) -> Array:
        """The document of each of these windows."""
        return np.searchsorted(self.documents, windows, "right") - 1

    def sample(self, documents: Array, most: int, random: np.random.Generator) -> Array:
        """The indices of these documents' windows, in order: all, or a random `most` that are
        shared equally among the documents. 0 takes all."""
        first, end = self.documents[documents], self.documents[documents + 1]
        windows = ranges(first, end)
        if not most or len(windows) <= most:
            return windows
        turns = np.concatenate([random.permutation(number) for number in (end - first).tolist()])
        return np.sort(windows[np.argsort(turns + random.random(len(turns)))[:most]])
