"""How the window names a clustering, and the shapes of answers. It loads no heavy library."""

from typing import NamedTuple

Pane = tuple[str, str]
"""A slice and a model."""

SHARED = "=shared"
"""In place of a model: what several have in common. No attached vectors can have this name."""

DUNN, BALANCE, JACCARD = "Dunn index", "Balance", "Jaccard"
METRIC_TABLES = ("dunn_summary", "balance_summary", "jaccard_matrix", "jaccard_summary")
"""The tables of the three measures. The last has the chance levels that the matrix lacks."""


class Reading(NamedTuple):
    """What one measure says of a project's results."""

    measure: str
    sentence: str
    more: str
    """What the measure is, and what else bears on the sentence."""


class Partner(NamedTuple):
    """The other word of a robust pair, and in how many of the sound runs the two are near."""

    word: str
    near: int
    runs: int
    shared_sentences: int
