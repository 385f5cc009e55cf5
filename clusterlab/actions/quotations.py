"""Finds a quotation in the corpus again, and cites it."""

from bisect import bisect_left
from itertools import accumulate

from clusterlab.errors import ClusterLabError
from clusterlab.project.citations import citation_of
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of


def quotation(results: Results, document: str, text: str, token: int) -> str:
    """The citation of `text`, which was at about this token of a document. An error if it is gone."""
    texts = texts_of(results)
    number = next((n for n, one in enumerate(texts.documents) if one["document"] == document), None)
    if number is None:
        raise ClusterLabError(f"Its document, {document}, is no longer in the corpus.")
    start, end = texts.running.starts[number : number + 2].tolist()
    pieces = ["".join(piece.split()) for piece in texts.running.pieces(start, end)]
    offsets, whole = [0, *accumulate(map(len, pieces))], "".join(pieces)
    wanted, near = "".join(text.split()), offsets[max(0, min(token, len(pieces)))]
    found = whole.find(wanted, near), whole.rfind(wanted, 0, near + len(wanted))
    if max(found) < 0:
        raise ClusterLabError(f"Its document, {document}, no longer has these words.")
    first = min((at for at in found if at >= 0), key=lambda at: abs(at - near))
    place = start + bisect_left(offsets, first)
    return citation_of(texts.documents[number])
