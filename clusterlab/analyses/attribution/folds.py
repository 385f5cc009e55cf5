"""Which documents are held out together, and how well predictions for them score."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import norm
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedGroupKFold

from clusterlab.statistics.significance import sign_flip
from clusterlab.text.arrays import Array

UNLABELLED = -1
"""The label of a document that is neither A (0) nor B (1)."""

_VALIDATION_PARTS = 6
_MOST_TO_FLIP = 200


def assign_folds(labels: Array, groups: Array, folds: int, seed: int) -> Array:
    """Each document's fold. A group stays whole, and each fold has the labels in proportion.

    An unlabelled document goes to its group's fold, whose model has seen nothing of that group.
    """
    labelled = np.flatnonzero(labels != UNLABELLED)
    of_group = np.arange(groups.max() + 1) % folds
    splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # of a class that has few members
        splits = splitter.split(labelled, labels[labelled], groups[labelled])
        for fold, (_, held_out) in enumerate(splits):
            of_group[groups[labelled[held_out]]] = fold
    assigned: Array = of_group[groups]
    return assigned


def fewest_groups(labels: Array, groups: Array) -> int:
    """The number of groups that hold the label which is in fewer."""
    return min(len(set(groups[labels == label].tolist())) for label in (0, 1))


def validation_split(labels: Array, groups: Array, seed: int) -> Array:
    """True for the training documents that choose the checkpoint. All false if groups are few."""
    if fewest_groups(labels, groups) >= _VALIDATION_PARTS:
        held_out: Array = assign_folds(labels, groups, _VALIDATION_PARTS, seed) == 0
        if len(set(labels[held_out].tolist())) == len(set(labels[~held_out].tolist())) == 2:
            return held_out
    return np.zeros(len(labels), bool)


def tfidf_predictions(counts: csr_array, labels: Array, training: Array, held_out: Array) -> Array:
    """The baseline: logistic regression on tf-idf of a sparse matrix of documents by words."""
    weighting = TfidfTransformer(sublinear_tf=True).fit(counts[training])
    model = LogisticRegression(C=10, max_iter=1_000)
    model.fit(weighting.transform(counts[training]), labels[training])
    predicted: Array = model.predict(weighting.transform(counts[held_out]))
    return predicted


def scores(labels: Array, predicted: Array) -> dict[str, float]:
    """Accuracy, and the means over both labels of precision, recall and F1."""
    precision, recall, f1, _ = precision_recall_fscore_support(
        labels, predicted, average="macro", zero_division=0
    )
    recalls = [np.mean(predicted[labels == label] == label) for label in set(labels.tolist())]
    return {
        "accuracy": float(np.mean(labels == predicted)),
        "balanced_accuracy": float(np.mean(recalls)),
        "precision": float(precision),
        "recall": float(recall),
        "f1": float(f1),
    }


def chance_p(labels: Array, predicted: Array, groups: Sequence[int] | Array) -> float:
    """Two-sided: whether balanced accuracy differs from a half, with groups as the units.

    One author's documents are right or wrong together, so they are one piece of evidence.
    """
    gains = ((labels == predicted) - 0.5) / np.bincount(labels)[labels]
    by_group = np.bincount(np.unique(groups, return_inverse=True)[1], gains)
    if len(by_group) <= _MOST_TO_FLIP or not by_group.any():
        return sign_flip(by_group[:_MOST_TO_FLIP]).p
    return float(2 * norm.sf(abs(by_group.sum()) / np.linalg.norm(by_group)))
