"""Proper noun and adjective pairs that hold across seeds and models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.analyses.clusters.columns import PairRow
from clusterlab.statistics.cooccurrence import pair_counts
from clusterlab.text.arrays import Array
from clusterlab.text.training import TrainingText

NEAREST = 10
_BLOCK = 1024


@dataclass(frozen=True)
class Clustered:
    """One run's clustered words: their vocabulary indices, unit vectors and cluster labels."""

    rows: Array
    points: Array
    labels: Array


def robust_pairs(text: TrainingText, is_name: Array, runs: Sequence[Clustered]) -> list[PairRow]:
    """The pairs that are near in two runs or more, the most constant first.

    A pair is near in a run if the adjective is among the name's ten nearest adjectives. Pairs
    that share a sentence come first, and of those the ones that do so three times and in two
    documents. Then they rank by the runs in which they are near plus those in which they share a
    cluster, then by their mean cosine.
    """
    size = len(text.vocabulary)
    found = np.concatenate([_near(run, is_name, size) for run in runs])
    codes, near = np.unique(found, return_counts=True)
    constant = near >= min(2, len(runs))
    (names, adjectives), near = np.divmod(codes[constant], size), near[constant]
    present, together, cosines = np.zeros((3, len(near)))
    for run in runs:
        place = np.full(size, -1)
        place[run.rows] = np.arange(len(run.rows))
        a, b = place[names], place[adjectives]
        both = (a >= 0) & (b >= 0)
        present += both
        together += both & (run.labels[a] == run.labels[b])
        cosines += both * np.einsum("ij,ij->i", run.points[a], run.points[b])
    cosines /= np.maximum(present, 1)
    sentences, sentence_documents, documents = pair_counts(text, names, adjectives)
    support = (sentences > 0).astype(int) + ((sentences >= 3) & (sentence_documents >= 2))
    return [
        {
            "proper_noun": text.vocabulary[names[i]],
            "adjective": text.vocabulary[adjectives[i]],
            "runs": int(present[i]),
            "same_cluster": int(together[i]),
            "near": int(near[i]),
            "mean_cosine": float(cosines[i]),
            "proper_noun_count": int(text.counts[names[i]]),
            "proper_noun_documents": int(text.document_counts[names[i]]),
            "adjective_count": int(text.counts[adjectives[i]]),
            "adjective_documents": int(text.document_counts[adjectives[i]]),
            "shared_sentences": int(sentences[i]),
            "shared_documents": int(documents[i]),
            "meeting_documents": int(sentence_documents[i]),
        }
        for i in np.lexsort((-cosines, -(near + together), -support)).tolist()
    ]


def _near(run: Clustered, is_name: Array, size: int) -> Array:
    """Each name paired with its ten nearest adjectives in one run, as `name * size + adjective`.

    Both are indices into a vocabulary of `size` words, and `is_name` is a mask over it.
    """
    named = is_name[run.rows]
    names, adjectives = np.flatnonzero(named), np.flatnonzero(~named)
    number, others = min(NEAREST, len(adjectives)), run.points[adjectives].T
    found = [np.zeros(0, np.int64)]
    for start in range(0, len(names) if number else 0, _BLOCK):
        block = names[start : start + _BLOCK]
        best = np.argpartition(run.points[block] @ others, -number, axis=1)[:, -number:]
        found.append((run.rows[block, None] * size + run.rows[adjectives[best]]).ravel())
    return np.concatenate(found)
