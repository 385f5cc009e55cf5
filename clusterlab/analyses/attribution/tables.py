"""The tables of attribution, and what each column means."""

from typing import Annotated, TypedDict

from clusterlab.output.tables import Table

RANKING_NAMES = {
    "count": "Occurrences",
    "tfidf": "Distinctive",
    "mean": "Mean influence",
    "mean_sum": "Influence per document",
    "sum": "Total influence",
    "sum_mean": "Summed means",
    "tfidf_attribution": "Distinctive influence",
}
"""What readers see in place of the code of each ranking."""

Fold = Annotated[
    int, "test part", "The fold: one of the parts of the corpus that are held out in turn."
]
Scored = Annotated[int, "The number of labelled, held-out documents that were scored."]
Accuracy = Annotated[
    float,
    "labelled rightly",
    "The accuracy: the share of unseen documents that the model labels rightly.",
]
F1 = Annotated[
    float, "F1 score", "The harmonic mean of precision and recall, averaged over both labels."
]
Precision = Annotated[
    float, "The share of a label's predictions that are right, averaged over both."
]
Recall = Annotated[float, "The share of a label's documents that are found, averaged over both."]
Baseline = Annotated[
    float, "right by guessing", "The accuracy of always answering with the commoner label."
]
TfidfAccuracy = Annotated[
    float,
    "right by word counts",
    "The accuracy of a simple classifier of word frequencies (tf-idf).",
]
TfidfF1 = Annotated[
    float, "F1 by word counts", "The F1 of a simple classifier of word frequencies (tf-idf)."
]
ExplainedShare = Annotated[float, "share explained", "The share of the text that has attributions."]
ExplainedWindows = Annotated[
    int, "stretches explained", "The number of windows of text that have attributions."
]
Unconverged = Annotated[
    int, "stretches left out", "Windows that were left out, as their attributions did not converge."
]
Ranking = Annotated[str, "The score by which words are ranked."]
Label = Annotated[str, "The label that the ranked words point to."]
Persistence = Annotated[
    float,
    "depth of comparison",
    "The overlap looks at about the first 1 / (1 − persistence) words.",
]


class FoldRow(TypedDict):
    """The scores on one held-out fold."""

    fold: Fold
    accuracy: Accuracy
    f1: F1
    baseline_accuracy: Baseline
    tfidf_accuracy: TfidfAccuracy
    tfidf_f1: TfidfF1
    documents: Scored
    training_documents: Annotated[
        int, "documents learnt from", "The number of documents that the model learnt from."
    ]
    validation_documents: Annotated[
        int, "documents set aside", "The documents set aside to choose the best epoch."
    ]
    epochs: Annotated[int, "training passes", "The number of passes over the training text."]
    best_epoch: Annotated[int, "pass kept", "The epoch whose model was kept."]
    precision: Precision
    recall: Recall


class CurveRow(TypedDict, total=False):
    """One epoch of one fold. With too few groups it has no validation."""

    fold: Fold
    epoch: Annotated[int, "training pass", "The pass over the training text, from 1."]
    training_loss: Annotated[
        float, "error in training", "The cross-entropy on the training windows. Lower is better."
    ]
    training_accuracy: Annotated[
        float, "right in training", "The share of training windows that were labelled rightly."
    ]
    validation_loss: Annotated[
        float, "error on set-aside text", "The cross-entropy on the documents that were set aside."
    ]
    validation_accuracy: Annotated[
        float, "right on set-aside text", "The accuracy on the documents that were set aside."
    ]
    kept: Annotated[bool, "Whether this epoch's model was kept."]


class SummaryRow(TypedDict, total=False):
    """The scores over all folds."""

    label_a: Annotated[str, "first label", "The first label. Positive attributions point to it."]
    label_b: Annotated[str, "second label", "The second label. Negative attributions point to it."]
    documents: Scored
    accuracy: Accuracy
    balanced_accuracy: Annotated[
        float,
        "right, labels weighted alike",
        "The mean of the two labels' accuracies. Chance is 0.5.",
    ]
    f1: F1
    baseline_accuracy: Baseline
    tfidf_accuracy: TfidfAccuracy
    tfidf_balanced_accuracy: Annotated[
        float, "the same by word counts", "The balanced accuracy of the word counts alone."
    ]
    tfidf_f1: TfidfF1
    p: Annotated[
        float, "p-value", "The p-value of balanced accuracy against 0.5, with groups as the units."
    ]
    better_than_chance: Annotated[
        bool, "Whether it beats the commoner label, and chance at p ≤ 0.01."
    ]
    explained_share: ExplainedShare
    median_delta: Annotated[
        float, "median error", "The median error of a window's summed attributions, in log odds."
    ]
    largest_delta: Annotated[
        float, "largest error", "The largest error of a window's summed attributions."
    ]
    relative_delta: Annotated[
        float, "relative error", "All windows' errors, as a share of their changes in output."
    ]
    verdict: Annotated[str, "What the scores show, in words."]
    precision: Precision
    recall: Recall
    grouped_by: Annotated[str, "The column, such as the author, whose documents share a fold."]
    groups: Annotated[int, "The number of groups, each of which is one piece of evidence."]
    explained_windows: ExplainedWindows
    unconverged_windows: Unconverged


class PredictionRow(TypedDict, total=False):
    """A document, as classified by the model that did not learn from it."""

    document: Annotated[str, "The document."]
    group: Annotated[str, "The document's value in the column by which folds are grouped."]
    fold: Fold
    label: Annotated[str, "The document's own label, if it has one."]
    predicted: Annotated[str, "The label that the model gives it."]
    probability_a: Annotated[
        float, "probability of first label", "The model's probability for the first label."
    ]
    tfidf_predicted: Annotated[
        str, "predicted by word counts", "The label that word counts alone give it."
    ]
    windows: Annotated[
        int, "stretches of text", "The number of windows that the document was cut into."
    ]
    explained_windows: ExplainedWindows
    explained_share: ExplainedShare
    output_change: Annotated[
        float,
        "change in the prediction",
        "How far the explained text moves the log odds from blank text.",
    ]
    attribution_sum: Annotated[
        float, "sum of attributions", "The sum of the attributions, in log odds."
    ]
    delta: Annotated[
        float,
        "error of attributions",
        "How far the attributions' sum is from the change in the model's output.",
    ]
    unconverged_windows: Unconverged


class WordRow(TypedDict):
    """A word in one ranking."""

    ranking: Ranking
    label: Label
    rank: Annotated[int, "The word's rank. 1 is the strongest."]
    word: Annotated[str, "The word, or its lemma if lemmas were asked for."]
    score: Annotated[float, "The word's score. Scores of different rankings cannot be compared."]
    kind: Annotated[str, "word class", "The word's part of speech, if it is known."]
    count: Annotated[int, "occurrences", "How often the word occurs in all documents."]
    documents: Annotated[int, "The number of documents in which the word occurs."]
    explained: Annotated[
        int, "occurrences explained", "The word's occurrences in the text that was explained."
    ]


class OverlapRow(TypedDict):
    """Two rankings."""

    ranking_a: Annotated[str, "first ranking", "The first ranking."]
    label_a: Annotated[str, "first label", "The label that the first ranking's words point to."]
    ranking_b: Annotated[str, "second ranking", "The second ranking."]
    label_b: Annotated[str, "second label", "The label that the second ranking's words point to."]
    rbo: Annotated[
        float | None,
        "overlap of lists",
        "Rank-biased overlap: 0 for disjoint lists, 1 for identical ones.",
    ]
    persistence: Persistence


class StabilityRow(TypedDict, total=False):
    """One ranking, made in each fold by itself."""

    ranking: Ranking
    label: Label
    folds: Annotated[int, "test parts", "The number of folds in which the ranking has words."]
    rbo: Annotated[
        float, "overlap of lists", "The mean rank-biased overlap between two folds, from 0 to 1."
    ]
    rbo_low: Annotated[float, "lowest overlap", "The lowest overlap between two folds."]
    rbo_high: Annotated[float, "highest overlap", "The highest overlap between two folds."]
    persistence: Persistence


TABLES = (
    Table("folds", "Scores of each fold", FoldRow),
    Table("learning_curves", "Training and validation, epoch by epoch", CurveRow),
    Table("attribution_summary", "The classifier against its baselines", SummaryRow),
    Table("predictions", "Each document's prediction", PredictionRow),
    Table("word_rankings", "Words by each ranking", WordRow),
    Table("ranking_overlap", "Overlap between rankings", OverlapRow),
    Table("ranking_stability", "Stability of rankings over folds", StabilityRow),
)
