"""How far two clusterings of the same words agree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import gammaln
from sklearn.metrics import adjusted_rand_score

from clusterlab.text.arrays import Array

LEAST_JACCARD = 0.2
"""The least Jaccard at which two clusters are shown as the same. Unrelated eighths have 0.07."""


class Agreement(NamedTuple):
    """How alike two clusterings are. S is the sum of |A ∩ B| / |A ∪ B| over all cluster pairs."""

    jaccard: float
    """S / k: 1 for equal clusterings, and the scale of the paper's Table IV."""
    jaccard_all_pairs: float
    """S / k²: the paper's equation 6."""
    jaccard_matched: float
    """The mean over the best one-to-one matching of clusters."""
    jaccard_chance: float
    """The expected `jaccard` with one side's labels shuffled."""
    ari: float
    """The adjusted Rand index: 0 is chance."""


def contingency_table(first: Array, second: Array) -> Array:
    """Return the contingency table of two labellings: the words that each two clusters share."""
    table = np.zeros((first.max(initial=0) + 1, second.max(initial=0) + 1), np.int64)
    np.add.at(table, (first, second), 1)
    return table


def jaccards(table: Array) -> Array:
    """|A ∩ B| / |A ∪ B| for each cell of a table of overlaps."""
    unions = table.sum(axis=1, keepdims=True) + table.sum(axis=0, keepdims=True) - table
    shares: Array = table / np.maximum(unions, 1)
    return shares


def matching(scores: Array) -> list[tuple[int, int]]:
    """The one-to-one pairs of rows and columns with the greatest total score."""
    rows, columns = linear_sum_assignment(scores, maximize=True)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def best_matches(
    words: Sequence[str], labels: Array, other_words: Sequence[str], other_labels: Array
) -> dict[int, tuple[int, float]]:
    """Map each cluster to its match in another clustering, and their Jaccard index.

    Clusters are matched one to one, on the words that both clusterings have. A match under `LEAST_JACCARD`,
    or on fewer than three words, is left out.
    """
    theirs = dict(zip(other_words, other_labels.tolist(), strict=True))
    pairs = [(a, theirs[w]) for w, a in zip(words, labels.tolist(), strict=True) if w in theirs]
    if not pairs:
        return {}
    table = contingency_table(*np.array(pairs).T)
    scores = jaccards(table) * (table >= 3)
    scores[scores < LEAST_JACCARD] = 0
    return {a: (b, float(scores[a, b])) for a, b in matching(scores) if scores[a, b]}


def agreement(first: Array, second: Array) -> Agreement:
    """Measure how alike two clusterings of the same words are, each given as a label for each word.

    Where they have different numbers of clusters, k is the greater.
    """
    table = contingency_table(
        *(np.unique(labels, return_inverse=True)[1] for labels in (first, second))
    )
    scores, k = jaccards(table), max(table.shape)
    total = float(scores.sum())
    return Agreement(
        total / k,
        total / k**2,
        float(sum(scores[pair] for pair in matching(scores))) / k,
        _expected_jaccard_sum(table.sum(axis=1), table.sum(axis=0)) / k,
        float(adjusted_rand_score(first, second)),
    )


def _expected_jaccard_sum(first_sizes: Array, second_sizes: Array) -> float:
    """Return the expected sum of Jaccard indices over all pairs of clusters of these sizes.

    With the labels shuffled, each overlap is hypergeometric.
    """
    n = int(first_sizes.sum())
    log_factorial = gammaln(np.arange(n + 1) + 1)

    def log_choose(top: int, bottom: Array | int) -> Array:
        result: Array = log_factorial[top] - log_factorial[bottom] - log_factorial[top - bottom]
        return result

    expected = 0.0
    for a in first_sizes.tolist():
        for b in second_sizes.tolist():
            shared = np.arange(max(0, a + b - n), min(a, b) + 1)
            chance = np.exp(
                log_choose(a, shared) + log_choose(n - a, b - shared) - log_choose(n, b)
            )
            expected += float(chance @ (shared / (a + b - shared)))
    return expected
