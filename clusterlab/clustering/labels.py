"""The one way in which a cluster or a theme is called by its words."""

from collections.abc import Sequence

import numpy as np

from clusterlab.text.arrays import Array
from clusterlab.text.as_written import AsWritten
from clusterlab.text.not_names import is_uninformative

_LENGTH = 4


def characteristic_order(words: Sequence[str], counts: Array, typical: Array) -> Array:
    """Return the indices that sort a cluster's words for its label.

    The `typical` words come first, and the commonest of those. Titles and the like come last.
    """
    order: Array = np.lexsort(
        (-counts, ~typical, np.array(list(map(is_uninformative, words)), bool))
    )
    return order


def label_of(ordered: Sequence[str], written: AsWritten) -> str:
    """Return a cluster's label: the first four of its ordered words, as the corpus writes them."""
    return ", ".join(map(written, ordered[:_LENGTH]))
