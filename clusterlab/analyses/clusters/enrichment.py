"""Whether clusters gather the words of a lexicon's categories, such as emotions."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.stats import false_discovery_control, hypergeom

from clusterlab.analyses.clusters.columns import EnrichmentRow
from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array


def enrichment(
    words: Sequence[str], labels: Array, lexicon: Mapping[str, Sequence[str]]
) -> list[EnrichmentRow]:
    """A one-sided Fisher test of each cluster for each lexicon category, the lowest p first.

    `labels` (words,) has each word's cluster. False discovery is held to 5%. Only words that the
    lexicon lists are counted, since lexicons leave out names and any cluster of adjectives would
    otherwise look emotional.
    """
    members = {name: np.isin(words, list(listed)) for name, listed in lexicon.items()}
    known = np.any(list(members.values()), axis=0)
    total, k = int(known.sum()), int(labels.max()) + 1
    sizes = np.bincount(labels[known], minlength=k)
    rows: list[EnrichmentRow] = []
    for category, inside in members.items():
        if not category or not inside.any():
            continue
        counts = np.bincount(labels[inside], minlength=k)
        p_values = hypergeom.sf(counts - 1, total, inside.sum(), sizes)
        for cluster in np.flatnonzero(sizes).tolist():
            expected = float(sizes[cluster] * inside.sum() / total)
            rows.append(
                {
                    "cluster": cluster + 1,
                    "category": category,
                    "listed_words": int(sizes[cluster]),
                    "in_category": int(counts[cluster]),
                    "expected": expected,
                    "ratio": int(counts[cluster]) / expected,
                    "p": min(1.0, float(p_values[cluster])),
                }
            )
    for row, q in zip(rows, false_discovery_control([row["p"] for row in rows]), strict=True):
        row |= {"q": float(q), "significant": bool(q <= ALPHA)}
    return sorted(rows, key=lambda row: row["p"])
