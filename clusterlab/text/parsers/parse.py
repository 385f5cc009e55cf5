"""One document's dependency parse."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clusterlab.text.arrays import Array, load_json, offsets, save_arrays, save_json

ROOT = -1
"""The head of a token that has none."""


class Word(NamedTuple):
    """What a parser says of one token. `head` counts from 0 within the sentence."""

    lemma: str
    tag: str
    head: int
    relation: str


Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Parse:
    """Tokens as places in the unchanged text, labelled alike whichever parser made them.

    Tags are the Penn Treebank's. Relations are those of Universal Dependencies, except that a
    copula heads its clause and has its predicate as `pred`.
    """

    text: str
    starts: Array
    ends: Array
    sentences: Array
    """The first token of each sentence, and the number of tokens."""
    lemmas: Sequence[str]
    tags: Sequence[str]
    heads: Array
    """Each token's head as a place in the document, or ROOT."""
    relations: Sequence[str]

    @classmethod
    def of(cls, text: str, sentences: Iterable[tuple[Sequence[Span], Sequence[Word]]]) -> "Parse":
        """Join sentences, each given as its tokens' places in the text and their labels."""
        places: list[int] = []
        lengths: list[int] = []
        heads: list[int] = []
        lemmas, tags, relations = [], [], []
        for spans, words in sentences:
            first = len(heads)
            lengths.append(len(words))
            for span, word in zip(spans, words, strict=True):
                places += span
                heads.append(ROOT if word.head == ROOT else first + word.head)
                lemmas.append(sys.intern(word.lemma))
                tags.append(sys.intern(word.tag))
                relations.append(sys.intern(word.relation))
        starts, ends = np.array(places, np.int64).reshape(-1, 2).T
        return cls(
            text, starts, ends, offsets(lengths), lemmas, tags, np.array(heads, np.int64), relations
        )

    def save(self, folder: Path, name: str) -> None:
        """Write the parse to a folder, as three files whose names begin with `name`."""
        tokens = np.stack([self.starts, self.ends, self.heads])
        save_arrays(folder, **{f"{name}-tokens": tokens, f"{name}-sentences": self.sentences})
        labels = {"lemmas": self.lemmas, "tags": self.tags, "relations": self.relations}
        save_json(folder, name, {"text": self.text, **labels})

    @classmethod
    def load(cls, folder: Path, name: str) -> "Parse":
        """Read the parse saved under `name`. Nothing is memory-mapped, as a corpus has thousands."""
        (starts, ends, heads), sentences = (
            np.load(folder / f"{name}-{part}.npy", allow_pickle=False)
            for part in ("tokens", "sentences")
        )
        stored = load_json(folder, name)
        return cls(starts=starts, ends=ends, sentences=sentences, heads=heads, **stored)
