"""HanTa's two hidden Markov models as arrays, so that compiled code can search them.

One model splits an unknown word into morphemes, and the other tags a sentence. The tags are the
ones that HanTa's own `tag_sent` gives.
"""

from array import array
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from HanTa import HanoverTagger

from clusterlab.text.arrays import Array, offsets
from clusterlab.text.memo import Memo
from clusterlab.text.taggers.beam_search import (
    LONGEST_ENDING,
    Morphology,
    States,
    best_tags,
    word_scores,
)

_UNKNOWN = 3  # HanTa's tag for a word that it cannot split


def _states(
    transitions: dict[tuple[int, int], dict[int, float]], size: int, sign: int = 1
) -> States:
    """Turn HanTa's dictionary of transition scores into arrays, for `size` tags.

    Only next tags of the given `sign` are kept: HanTa makes those that end a word negative.
    """
    rows = np.full((size, size), len(transitions), np.int32)
    onward = np.full((len(transitions) + 1, size), -np.inf)
    for row, (state, followers) in enumerate(transitions.items()):
        rows[state] = row
        kept = {sign * tag: score for tag, score in followers.items() if sign * tag > 0}
        onward[row, list(kept)] = list(kept.values())
    return States(rows, onward)


class Hanta:
    """One language's model."""

    def __init__(self, file: str) -> None:
        # Given a bare name, HanTa would unpickle a file of that name in the working folder.
        self.model = model = HanoverTagger.HanoverTagger(
            str(Path(HanoverTagger.__file__).with_name(file))
        )
        model.analyze_forward = self._analysed
        self.names: dict[int, str] = {n: name for n, name in model.int2tag.items() if n >= 0}
        size = max(self.names) + 1
        self._sentence = _states(model.LP_trans_word, size)

        known: dict[str, list[tuple[int, float]]] = {}
        for tag, morphemes in model.LP_m_t.items():
            for morpheme, score in morphemes.items():
                known.setdefault(morpheme, []).append((tag, score))
        self._morphemes = {morpheme: number for number, morpheme in enumerate(known)}
        pairs = np.array(list(chain(*known.values())))
        open_tags = [tag for tag in model.LP_s_t if tag in model.LP_hapax_t]
        endings = dict.fromkeys(chain([""], *(model.LP_s_t[tag] for tag in open_tags)))
        self._endings = {ending: number for number, ending in enumerate(endings)}
        lengths = [
            [model.Int_t + model.LP_hapax_t[tag] + score for score in model.LP_len_t[tag]]
            for tag in open_tags
        ]
        self._morphology = Morphology(
            _states(model.LP_trans, size),
            _states(model.LP_trans, size, -1).onward,
            offsets(list(map(len, known.values()))),
            pairs[:, 0].astype(np.int64),
            pairs[:, 1].copy(),
            np.array(open_tags),
            np.array(
                [[model.LP_s_t[tag].get(one, np.nan) for tag in open_tags] for one in endings]
            ),
            np.array([row[:25] for row in lengths]),
        )
        # At the start of a sentence a capital letter says nothing.
        self._inside: Memo[str, int] = Memo(lambda form: self._add_form(form, True))
        self._opening: Memo[str, int] = Memo(lambda form: self._add_form(form, False))
        self._bounds, self._tags, self._fits = array("q", [0]), array("q"), array("d")

    def _analysed(self, word: str) -> list[tuple[int, float]]:
        """List the tags that a word could have by its morphemes, each with its log probability."""
        size, morpheme, ending = len(word), self._morphemes.get, self._endings.get
        pieces = [
            morpheme(word[start:end], -1)
            for start in range(size)
            for end in range(start + 1, size + 1)
        ]
        endings = [
            ending(word[max(0, end - n) : end], -1)
            for end in range(1, size + 1)
            for n in range(1, LONGEST_ENDING + 1)
        ]
        scores = word_scores(
            self._morphology, np.array(pieces, np.int64), np.array(endings, np.int64), size
        )
        tags = np.flatnonzero(scores > -np.inf)
        return list(zip(tags.tolist(), scores[tags].tolist(), strict=True)) or [(_UNKNOWN, 0)]

    def _add_form(self, form: str, cased: bool) -> int:
        """Add a form's possible tags and their scores to the tables, and return its index there."""
        options = self.model._tag_word(form, casesensitive=cased, conditional=True)
        known = [(tag, fit) for tag, fit in options if tag in self.model.LP_wtag]
        for tag, fit in known or [(tag, 0.0) for tag in self.model.LP_wtag]:
            self._tags.append(tag)
            self._fits.append(fit)
        self._bounds.append(len(self._tags))
        return len(self._bounds) - 2

    def tags(self, forms: Sequence[str], sentences: Array) -> Array:
        """Tag tokens, and return HanTa's tag number for each. `sentences` are offsets into `forms`."""
        numbers = np.fromiter(map(self._inside.__getitem__, forms), np.int64)
        firsts = sentences[:-1][np.diff(sentences) > 0]
        numbers[firsts] = [self._opening[forms[first]] for first in firsts.tolist()]
        tables = (np.asarray(table) for table in (self._bounds, self._tags, self._fits))
        found: Array = best_tags(self._sentence, *tables, numbers, sentences)
        return found
