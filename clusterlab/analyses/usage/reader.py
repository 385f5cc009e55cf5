"""A document at one of its places, as written."""

from itertools import pairwise

import numpy as np

from clusterlab.analyses.usage.replies import Excerpt, Search, Span
from clusterlab.analyses.usage.search import found
from clusterlab.project.citations import citer
from clusterlab.project.results import Results, years_of
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import Array, offsets
from clusterlab.text.matching import Spans
from clusterlab.text.running_text import RunningText
from clusterlab.text.tokens import LINE, PARAGRAPH

_REACH = 3_000
"""The tokens that are shown on each side."""
_LONG_LINE = 25


def _paragraphs(running: RunningText, start: int, end: int) -> Array:
    """The token positions between `start` and `end` at which paragraphs begin.

    One begins after a blank line, or with a sentence on a line too long to have been wrapped.
    """
    lines = start + np.flatnonzero(running.spacing[start:end] >= LINE)
    lengths = np.diff([start, *lines.tolist(), end])
    long = np.maximum(lengths[:-1], lengths[1:]) > _LONG_LINE
    opens_sentence = running.sentence_at(lines)[0] == lines
    found: Array = lines[(running.spacing[lines] == PARAGRAPH) | (long & opens_sentence)]
    return found


def excerpt(results: Results, place: int, search: Search | None = None) -> Excerpt:
    """The whole paragraphs around a token position, with the hits of a search marked."""
    texts = texts_of(results)
    running = texts.running
    number = int(running.document_at(np.array(place)))
    document, (low, high) = texts.documents[number], running.starts[number : number + 2].tolist()
    paragraphs = _paragraphs(running, low, high)
    sentences = running.sentences[slice(*np.searchsorted(running.sentences, [low, high]))]

    def cut(at: int, side: int) -> int:
        """The paragraph or else sentence boundary next to `at`, before it (-1) or after (1)."""
        for starts in (paragraphs, sentences):
            bounds = np.concatenate([[low], starts, [high]])
            found = int(
                bounds[np.searchsorted(bounds, at, "left" if side > 0 else "right") - (side < 0)]
            )
            if abs(found - at) < _REACH:
                return found
        return at

    start, end = cut(max(low, place - _REACH), -1), cut(min(high, place + _REACH), 1)
    pieces = running.pieces(start, end)
    pieces[0] = pieces[0].lstrip()
    for at in paragraphs[(start < paragraphs) & (paragraphs < end)].tolist():
        pieces[at - start] = "\n\n" + pieces[at - start].lstrip()
    # Qt counts a character outside the basic plane twice.
    ends = offsets([len(piece.encode("utf-16-le", "replace")) // 2 for piece in pieces]).tolist()

    def span(first: int, last: int) -> tuple[int, int]:
        """The character offsets, in the excerpt, of the tokens from `first` up to `last`."""
        piece = pieces[first - start]
        return ends[first - start] + len(piece) - len(piece.lstrip()), ends[min(last, end) - start]

    def stretches(starts: Array) -> dict[Span, Span]:
        """The stretches that begin at these token positions: their tokens by their characters."""
        inner = starts[(start < starts) & (starts < end)].tolist()
        return {span(*pair): pair for pair in pairwise([start, *inner, end])}

    hits = Spans(sentences[:0], sentences[:0])
    if search:
        hits = found(results, Search(search.query, exact=search.exact, word=search.word))
    hits = hits.at(np.arange(*np.searchsorted(hits.starts, [start, end])))
    marked = dict(zip(hits.starts.tolist(), hits.ends.tolist(), strict=True))
    fields = {"year": years_of(document), "slice": document["slice"]} | document["fields"]
    by_sentence, by_paragraph = stretches(sentences), stretches(paragraphs)
    cite, tokens = citer(results), by_sentence | by_paragraph
    return Excerpt(
        document["document"],
        {name: value for name, value in fields.items() if value},
        {characters: cite(*own) for characters, own in tokens.items()},
        "".join(pieces),
        [span(*pair) for pair in marked.items()],
        span(place, marked.get(place, place + 1)),
        list(by_sentence),
        list(by_paragraph),
        start - 1 if start > low else None,
        end if end < high else None,
        [first for first, _ in by_sentence.values()],
        tokens,
    )
