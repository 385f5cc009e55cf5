"""Cuts the running text into passages, and counts their content words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from clusterlab.text.arrays import Array, Stored, offsets
from clusterlab.text.running_text import RunningText
from clusterlab.text.tokeniser import words_of

PASSAGE_WORDS = 150
_BLOCK = 10_000


@dataclass(frozen=True)
class Passages(Stored):
    """The passages of a corpus, in the order of its running text, which they cover."""

    bounds: Array
    """The token position at which each passage starts, and at which the last one ends."""
    documents: Array
    """Each passage's document."""
    sizes: Array
    """Each passage's length in words."""
    count_data: Array
    count_indices: Array
    count_indptr: Array
    vocabulary: int

    @cached_property
    def counts(self) -> csr_array:
        """(passages, words of the running text): the counts of the content words."""
        parts = self.count_data, self.count_indices, self.count_indptr
        return csr_array(parts, (len(self.sizes), self.vocabulary))

    @cached_property
    def numbers(self) -> Array:
        """Each passage's number in its document, from 1."""
        firsts = np.searchsorted(self.documents, self.documents)
        return np.arange(len(firsts)) - firsts + 1

    def at(self, positions: Array) -> Array:
        """The passage that each token position is in."""
        return np.searchsorted(self.bounds, positions, "right") - 1


def split(running: RunningText) -> Passages:
    """Cut each document into runs of whole sentences that just reach `PASSAGE_WORDS` words.

    A remainder of under half that length joins the passage before it.
    """
    words_in_form = np.array([len(words_of(form)) for form in running.forms], np.uint8)
    bounds, documents, sizes = [], [], []
    for document, (start, end) in enumerate(zip(running.starts, running.starts[1:], strict=False)):
        first, last = np.searchsorted(running.sentences, [start, end])
        sentences = np.append(running.sentences[first:last], end)
        before = offsets(words_in_form[running.ids[start:end]])[sentences - start]
        at = 0
        while at < len(sentences) - 1:
            following = int(np.searchsorted(before, before[at] + PASSAGE_WORDS))
            if following >= len(before) or before[-1] - before[following] < PASSAGE_WORDS / 2:
                following = len(before) - 1
            bounds.append(sentences[at])
            documents.append(document)
            sizes.append(before[following] - before[at])
            at = following
    edges = np.array([*bounds, len(running.ids)], np.int64)
    counts = _content_counts(running, edges)
    arrays = np.array(documents, np.int32), np.array(sizes, np.int32)
    return Passages(edges, *arrays, counts.data, counts.indices, counts.indptr, counts.shape[1])


def _content_counts(running: RunningText, bounds: Array) -> csr_array:
    """(passages, words): how often each name, adjective, noun and verb occurs in each passage."""
    is_content = np.append(running.is_content, False)[running.word_of]
    blocks = []
    for first in range(0, len(bounds) - 1, _BLOCK):
        own = bounds[first : first + _BLOCK + 1]
        forms = running.ids[own[0] : own[-1]]
        kept = np.flatnonzero(is_content[forms])
        pointers = np.searchsorted(kept, own - own[0]).astype(np.int32)
        parts = np.ones(len(kept), np.float32), running.word_of[forms[kept]], pointers
        blocks.append(csr_array(parts, (len(own) - 1, len(running.words))))
        blocks[-1].sum_duplicates()
    return vstack(blocks, format="csr")


def indicator(groups: Array, number: int | None = None, weights: Array | None = None) -> csr_array:
    """(groups, items): 1, or the item's weight, where an item is in a group. Group -1 is none."""
    items = np.flatnonzero(groups >= 0)
    values = np.ones(len(items), np.float32) if weights is None else weights[items]
    shape = (int(groups.max(initial=-1)) + 1 if number is None else number, len(groups))
    return csr_array((values, (groups[items], items)), shape)
