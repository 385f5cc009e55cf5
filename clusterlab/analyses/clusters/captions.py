"""What the captions of the clusters' figures share."""

from collections.abc import Iterable

from clusterlab.errors import counted
from clusterlab.project.results import Results


def documents_in(results: Results, slices: Iterable[str]) -> str:
    """How many documents these slices have, in words: “120 documents”."""
    names = set(slices)
    return counted(sum(one["slice"] in names for one in results.documents), "document")
