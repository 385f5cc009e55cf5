"""The one way in which a cluster or a theme is called by its words."""

from collections.abc import Sequence

import numpy as np

from clusterlab.text.arrays import Array
from clusterlab.text.as_written import AsWritten
from clusterlab.text.not_names import is_uninformative

_LENGTH = 4


def characteristic_order(words: Sequence[str], counts: Array, typical: Array) -> Array:
    """The typical words first, and the commonest of those. Titles and the like come last."""
    order: Array = np.lexsort(
        (-counts, ~typical, np.array(list(map(is_uninformative, words)), bool))
    )
    return order


def label_of(ordered: Sequence[str], written: AsWritten) -> str:
    """The first few of words that are in telling order."""
    return ", ".join(map(written, ordered[:_LENGTH]))
