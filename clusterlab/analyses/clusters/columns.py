"""The tables of the clusters, with each column's type and meaning.

A table's columns are those of its row type's bases, in order, and then the type's own.
"""

from typing import Annotated, TypedDict

from clusterlab.output import columns
from clusterlab.output.tables import Need, Table

_Value = float | None

Warnings = Annotated[str, "The checks that the results fail. Read them before the numbers."]
LeftOut = Annotated[
    int, "results left out", "Results left out as unsound, such as collapsed or untrained runs."
]
SliceCount = Annotated[int, "The number of slices with sound results that enter the row."]
K = Annotated[int, "clusters (k)", "The number of clusters."]
Cluster = Annotated[int, "The cluster's number. The largest is 1."]
SharedWords = Annotated[
    int, "shared clustered words", "The number of words that both clusterings have."
]
Tokens = Annotated[int, "words", "The length of the slice, in words."]
Dunn = Annotated[
    _Value,
    "Dunn index",
    "The smallest distance between two words of different clusters, over the largest distance "
    "between two words of one cluster. Higher means tighter, better separated clusters. Just "
    "two pairs of words set it, and it moves with the amount of text and the number of words, "
    "so read it beside the silhouette.",
]
DunnMean = Annotated[_Value, "mean Dunn index", "The mean Dunn index over the sound seeds."]
DunnSd = Annotated[
    _Value, "spread of Dunn index", "The standard deviation of the Dunn index over the sound seeds."
]
Silhouette = Annotated[
    _Value,
    "How much closer words are to their own cluster than to the next one, on average, from −1 "
    "to 1. Every word counts. Under 0.25, clusters are regions of one cloud, not separate groups.",
]
MinShare = Annotated[_Value, "smallest cluster", "The smallest cluster's share of the words."]
MaxShare = Annotated[
    _Value,
    "largest cluster",
    "The largest cluster's share of the words. With eight equal clusters every share is 12.5%. "
    "One very large cluster means that the model tells most words apart poorly.",
]
MeanShare = Annotated[
    _Value, "average cluster", "The clusters' mean share of the words, which is 1/k."
]
Mixing = Annotated[
    _Value,
    "names mixed with adjectives",
    "How often a name and an adjective share a cluster, over how often they would by chance. "
    "0 means that the clusters only separate names from adjectives; 1 that they ignore word class.",
]
GapWords = Annotated[
    str, "closest across clusters", "The two closest words that are in different clusters."
]
DiameterWords = Annotated[
    str, "farthest within a cluster", "The two most distant words that share a cluster."
]


class _SliceAndModel(TypedDict, total=False):
    slice: columns.SliceName
    model: columns.ModelName


class _Slice(TypedDict, total=False):
    slice: columns.SliceName


class _Measure(TypedDict, total=False):
    measure: Annotated[str, "The measure in which the two models are compared."]


class _ModelPair(TypedDict, total=False):
    model_a: Annotated[str, "first model", "The first of the two models."]
    model_b: Annotated[str, "second model", "The second of the two models."]


class _ModelPairOverSlices(_ModelPair, total=False):
    slices: SliceCount


class _SlicePair(TypedDict):
    model: columns.ModelName
    slice_a: Annotated[str, "first slice", "The first of the two slices."]
    slice_b: Annotated[str, "second slice", "The second of the two slices."]


class _Agreement(TypedDict, total=False):
    jaccard: Annotated[
        _Value,
        "Jaccard overlap",
        "The overlaps of all pairs of clusters of two clusterings, summed and divided by k. Equal "
        "clusterings score 1, but unrelated ones score 0.3 to 0.5: only the excess over chance "
        "is agreement. Bihani and Rayz (2020) use this scale in their Table IV.",
    ]
    jaccard_all_pairs: Annotated[
        _Value,
        "Jaccard, all pairs",
        "The mean overlap of all k × k pairs of clusters, at most 1/k: equation 6 of Bihani and "
        "Rayz (2020) as printed.",
    ]
    jaccard_matched: Annotated[
        _Value,
        "Jaccard, best matches",
        "Each cluster is paired with its best counterpart, and their overlaps are averaged.",
    ]
    jaccard_chance: Annotated[
        _Value,
        "Jaccard by chance",
        "What Jaccard would be if clusters of the same sizes were filled at random.",
    ]
    ari: Annotated[
        _Value,
        "agreement beyond chance",
        "The adjusted Rand index (ARI): agreement on which pairs of words share a cluster. "
        "0 is chance and 1 is identical.",
    ]


class DunnSummaryRow(TypedDict):
    """A model's Dunn index over all slices."""

    model: columns.ModelName
    slices: SliceCount
    mean: Annotated[_Value, "mean Dunn index", "The mean Dunn index over slices."]
    sd: Annotated[_Value, "spread over slices", "The standard deviation over slices."]
    seed_sd: Annotated[
        _Value, "spread over seeds", "The typical standard deviation over seeds within one slice."
    ]
    warnings: Warnings
    left_out: LeftOut


class BalanceSummaryRow(TypedDict):
    """The sizes of a model's clusters, as means over slices."""

    model: columns.ModelName
    slices: SliceCount
    min_share: MinShare
    mean_share: MeanShare
    max_share: MaxShare
    warnings: Warnings
    left_out: LeftOut


class JaccardMatrixRow(TypedDict):
    """A model's mean Jaccard with each model, in a column of that name."""

    model: columns.ModelName
    warnings: Warnings


class JaccardSummaryRow(_ModelPairOverSlices, _Agreement, total=False):
    """Two models' mean agreement over slices or, with repeats, a model's with itself."""

    warnings: Warnings
    left_out: LeftOut


class FindingRow(TypedDict):
    """A claim of Bihani and Rayz (2020), tested on this corpus."""

    claim: Annotated[str, "What Bihani and Rayz (2020) claim."]
    verdict: Annotated[str, "Whether the claim holds here, fails, or cannot be told."]
    evidence: Annotated[str, "The comparisons that decide the verdict."]
    warnings: Warnings
    direction: Annotated[str, "Whether the figures point for or against it, significant or not."]
    would_settle: Annotated[str, "what would settle it", "What it would take to reach a verdict."]
    left_out: LeftOut


class DifferenceRow(_Measure, _ModelPairOverSlices, total=False):
    """A paired test over slices of the difference between two models."""

    difference: Annotated[float, "The first model's value less the second's, on average."]
    low: columns.Low
    high: columns.High
    p: columns.P
    p_holm: Annotated[
        float, "corrected p-value", "The p-value, corrected for comparing all pairs of models."
    ]
    result: Annotated[str, "Whether the first model is clearly higher or lower than the second."]
    left_out: LeftOut


class RunRow(_SliceAndModel):
    """The measures of one model's clusters in one slice, under one random seed."""

    seed: Annotated[int | None, "random seed", "The random seed of the training."]
    tokens: Tokens
    words: Annotated[int, "clustered words", "The number of words that were clustered."]
    k: K
    epochs: Annotated[
        int | None, "training passes", "How many times the training went through the text."
    ]
    dunn: Dunn
    silhouette: Silhouette
    min_share: MinShare
    mean_share: MeanShare
    max_share: MaxShare
    mean_cosine: Annotated[
        _Value,
        "mean similarity",
        "The mean similarity of all pairs of clustered words. Near 1, all vectors point one way "
        "and the model has learnt little.",
    ]
    mixing: Mixing
    warnings: Warnings
    frequency_share: Annotated[
        _Value,
        "explained by frequency",
        "The share of the variance in log frequency that the clusters explain.",
    ]
    growth: Annotated[
        _Value, "growth of vectors", "The vectors' median length over that at the random start."
    ]
    coverage: Annotated[
        float, "have a vector", "The share of the selected words that have a vector in this model."
    ]
    engine: Annotated[str, "The implementation that trained the vectors."]
    gap: Annotated[
        _Value, "smallest gap", "The smallest cosine distance between words of different clusters."
    ]
    gap_words: GapWords
    diameter: Annotated[
        _Value, "widest cluster", "The largest cosine distance between words of one cluster."
    ]
    diameter_words: DiameterWords


class MetricsRow(RunRow):
    """The measures of one model's clusters in one slice, under the first random seed."""

    dunn_mean: DunnMean
    dunn_sd: DunnSd


class JaccardRow(_Slice, _ModelPair, _Agreement):
    """The agreement of two models' clusters in one slice."""

    words: SharedWords
    warnings: Warnings


class SliceJaccardRow(_SlicePair, _Agreement):
    """The agreement of one model's clusters in two slices."""

    words: SharedWords
    warnings: Warnings


class SweepRow(_SliceAndModel):
    """The measures of one model's tree in one slice, cut into k clusters."""

    k: K
    dunn: Dunn
    silhouette: Silhouette
    min_share: MinShare
    max_share: MaxShare
    mixing: Mixing
    gap_words: GapWords
    diameter_words: DiameterWords
    dunn_low: Annotated[_Value, "lowest Dunn index", "The lowest Dunn index among the sound seeds."]
    dunn_high: Annotated[
        _Value, "highest Dunn index", "The highest Dunn index among the sound seeds."
    ]
    silhouette_low: Annotated[
        _Value, "lowest silhouette", "The lowest silhouette among the sound seeds."
    ]
    silhouette_high: Annotated[
        _Value, "highest silhouette", "The highest silhouette among the sound seeds."
    ]
    warnings: Warnings


class MemberRow(_SliceAndModel):
    """A word in its cluster."""

    word: columns.Word
    kind: columns.Kind
    count: columns.Count
    documents: columns.DocumentCount
    cluster: Cluster
    cluster_name: Annotated[str, "your name for it", "The name that you gave the cluster."]
    centrality: Annotated[
        float,
        "closeness to the centre",
        "The cosine between the word and the centre of its cluster.",
    ]
    cluster_label: Annotated[
        str, "typical words", "A few of the cluster's common and central words."
    ]


class ClusterNameRow(_SliceAndModel, total=False):
    """A name that you gave to a cluster."""

    name: Annotated[str, "Your name for the cluster."]
    cluster: Annotated[int | None, "The cluster that has the name. Empty if none matches it now."]
    nearest_cluster: Annotated[int, "The cluster that is most like the one that you named."]
    overlap: Annotated[float, "The share of their joint words that those two clusters both have."]
    words: Annotated[
        str, "its words when named", "The words that the cluster had when you named it."
    ]


class PairRow(_Slice, total=False):
    """A name and an adjective that are near one another under several models or seeds."""

    proper_noun: Annotated[str, "name", "The name."]
    adjective: Annotated[str, "The adjective."]
    runs: Annotated[int, "The sound runs (models × seeds) in which both words were clustered."]
    same_cluster: Annotated[
        int, "runs in one cluster", "In how many runs the two words share a cluster."
    ]
    near: Annotated[
        int, "runs as neighbours", "In how many runs it is among the name's ten nearest adjectives."
    ]
    mean_cosine: Annotated[
        float, "mean similarity", "The similarity of the two words' vectors, averaged over runs."
    ]
    shared_sentences: Annotated[int, "Sentences with both words. Near vectors may have none."]
    shared_documents: Annotated[int, "Documents that hold both words anywhere."]
    proper_noun_count: Annotated[int, "occurrences of the name", "How often the name occurs."]
    proper_noun_documents: Annotated[
        int, "documents with the name", "The number of documents in which the name occurs."
    ]
    adjective_count: Annotated[
        int, "occurrences of the adjective", "How often the adjective occurs."
    ]
    adjective_documents: Annotated[
        int,
        "documents with the adjective",
        "The number of documents in which the adjective occurs.",
    ]
    unsound_runs: Annotated[
        int, "runs left out", "Runs that were left out, because their vectors show nothing."
    ]
    meeting_documents: Annotated[
        int,
        "documents with a shared sentence",
        "Documents in which the two words share a sentence.",
    ]


class StabilityRow(_SliceAndModel):
    """How far one model's clusters in one slice depend on the random seed."""

    repeats: Annotated[int, "seeds", "The number of seeds with sound results."]
    dunn_mean: DunnMean
    dunn_sd: DunnSd
    self_jaccard: Annotated[
        _Value, "Jaccard between seeds", "The mean Jaccard between the clusters of two seeds."
    ]
    self_ari: Annotated[
        _Value, "agreement beyond chance", "The mean adjusted Rand index between two seeds."
    ]
    self_jaccard_chance: Annotated[
        _Value, "Jaccard by chance", "The Jaccard between two seeds that chance would give."
    ]
    self_jaccard_all_pairs: Annotated[
        _Value, "Jaccard, all pairs", "The Jaccard over all pairs, between two seeds."
    ]
    self_jaccard_matched: Annotated[
        _Value, "Jaccard, best matches", "The Jaccard of matched clusters, between two seeds."
    ]
    silhouette_mean: Annotated[_Value, "mean silhouette", "The mean silhouette over seeds."]
    silhouette_sd: Annotated[
        _Value, "spread of silhouette", "The standard deviation of the silhouette over seeds."
    ]
    min_share_mean: Annotated[
        _Value, "smallest cluster", "The smallest cluster's mean share over seeds."
    ]
    min_share_sd: Annotated[
        _Value,
        "spread of smallest cluster",
        "The standard deviation of the smallest share over seeds.",
    ]
    max_share_mean: Annotated[
        _Value, "largest cluster", "The largest cluster's mean share over seeds."
    ]
    max_share_sd: Annotated[
        _Value,
        "spread of largest cluster",
        "The standard deviation of the largest share over seeds.",
    ]
    mixing_mean: Annotated[
        _Value, "names mixed with adjectives", "The mean mixing of names and adjectives over seeds."
    ]
    mixing_sd: Annotated[
        _Value, "spread of mixing", "The standard deviation of the mixing over seeds."
    ]
    warnings: Warnings
    left_out: LeftOut


class WordChangeRow(_SlicePair):
    """A word's movement between the models of two slices. Only old projects have this table."""

    word: columns.Word
    count_a: Annotated[
        int, "occurrences in the first", "How often the word occurs in the first slice."
    ]
    count_b: Annotated[
        int, "occurrences in the second", "How often the word occurs in the second slice."
    ]
    distance: Annotated[float, "How far the word moved between the slices, as a cosine distance."]
    control_distance: Annotated[
        float, "distance when shuffled", "How far it moved when the documents were shuffled."
    ]
    score: Annotated[float, "Its movement, measured against that in the shuffled control."]
    p: columns.P
    q: columns.Q
    significant: columns.Significant
    warnings: Warnings


class EnrichmentRow(_SliceAndModel, total=False):
    """A test of whether a cluster gathers the words of one of a lexicon's categories."""

    cluster: Cluster
    category: Annotated[str, "The lexicon's category."]
    listed_words: Annotated[
        int, "listed in the lexicon", "How many of the cluster's words the lexicon lists."
    ]
    in_category: Annotated[
        int, "in the category", "How many of the cluster's words are in the category."
    ]
    expected: Annotated[float, "expected by chance", "How many would be in the category by chance."]
    ratio: Annotated[
        float, "times the expected", "The number in the category, over that expected by chance."
    ]
    p: columns.P
    q: columns.Q
    significant: columns.Significant
    warnings: Warnings


class WordRow(_Slice):
    """A word of a slice, with why it is clustered or not."""

    word: columns.Word
    count: columns.Count
    documents: columns.DocumentCount
    propn_share: Annotated[
        _Value, "used as a name", "The share of its tagged occurrences that are proper nouns."
    ]
    adj_share: Annotated[
        _Value, "used as an adjective", "The share of its tagged occurrences that are adjectives."
    ]
    selected: Annotated[bool, "clustered", "Whether the word is clustered."]
    kind: columns.Kind
    reason: Annotated[str, "Why the word is clustered or not."]
    tagged: Annotated[int, "occurrences tagged", "How many of its occurrences the tagger saw."]


class SliceRow(_Slice, total=False):
    """The size and the state of a slice."""

    documents: Annotated[int, "The number of its documents."]
    tokens: Tokens
    largest_document_share: Annotated[
        float, "share of longest document", "The share of its words in its longest document."
    ]
    vocabulary: Annotated[
        int, "different words", "The number of different words that reach the minimum count."
    ]
    proper_nouns: Annotated[int, "The number of proper nouns selected for clustering."]
    adjectives: Annotated[int, "The number of adjectives selected for clustering."]
    tagger: Annotated[str, "The tagger that gave the word classes."]
    status: Annotated[str, "Whether the slice is finished and, if it is not, why."]


class ListedWord(TypedDict):
    """What the window adds to a `WordRow`."""

    your_choice: Annotated[str, "Whether you have excluded the word, included it or set its class."]
    slices_selected: Annotated[int, "clustered in slices", "In how many slices it is clustered."]


class ListedCluster(TypedDict):
    """A cluster, as the window and the report list it."""

    cluster: Cluster
    name: Annotated[str, "your name for it", "The name that you gave the cluster."]
    proper_nouns: Annotated[int, "names", "How many of its clustered words are proper nouns."]
    adjectives: Annotated[int, "How many of its clustered words are adjectives."]
    label: Annotated[str, "typical words", "A few of the cluster's common and central words."]
    size: Annotated[int, "clustered words", "The number of different words in the cluster."]
    words: Annotated[str, "its words", "The first of the cluster's words."]


# `from` is a keyword, so only the functional syntax can declare it.
FateRow = TypedDict(
    "FateRow",
    {
        "word": columns.Word,
        "fate": Annotated[
            str, "Whether it stayed in the matching cluster, moved, arrived or left."
        ],
        "from": Annotated[int | None, "from cluster", "Its cluster in the first of the two panes."],
        "to": Annotated[int | None, "to cluster", "Its cluster in the second of the two panes."],
    },
)

_MODEL = Need("a model", lambda settings: settings.models or settings.vectors)
_REPEATS = Need("two or more repeats", lambda settings: settings.repeats > 1)
_CONTROL = Need("the shuffled control", lambda settings: settings.control)
_LEXICON = Need("a lexicon", lambda settings: settings.lexicon)

_PAPER = "Bihani and Rayz (2020)"
_TABLES = (
    Table(
        "dunn_summary",
        "Dunn index by model",
        DunnSummaryRow,
        [_MODEL],
        in_paper=f"Table II of {_PAPER}",
    ),
    Table(
        "balance_summary",
        "Cluster balance by model",
        BalanceSummaryRow,
        [_MODEL],
        in_paper=f"Table III of {_PAPER}",
    ),
    Table(
        "jaccard_matrix",
        "Jaccard matrix",
        JaccardMatrixRow,
        [_MODEL],
        in_paper=f"Table IV of {_PAPER}",
        further_columns="The Jaccard overlap with this model, as a mean over slices.",
    ),
    Table("jaccard_summary", "Agreement between models, with chance", JaccardSummaryRow, [_MODEL]),
    Table("findings", "The claims of Bihani and Rayz (2020) in this corpus", FindingRow, [_MODEL]),
    Table("model_differences", "Tests of differences between models", DifferenceRow, [_MODEL]),
    Table("metrics", "Measures of each slice and model", MetricsRow, [_MODEL]),
    Table("jaccard", "Agreement in each slice", JaccardRow, [_MODEL]),
    Table("slice_jaccard", "Agreement between slices", SliceJaccardRow, [_MODEL]),
    Table("k_sweep", "Measures at each k", SweepRow, [_MODEL]),
    Table("clusters", "The words of each cluster", MemberRow, [_MODEL]),
    Table("cluster_names", "Your names for clusters", ClusterNameRow, [_MODEL]),
    Table("robust_pairs", "Steady pairs of a name and an adjective", PairRow, [_MODEL]),
    Table("repeats", "Measures of each seed", RunRow, [_MODEL, _REPEATS]),
    Table("stability", "Each model's agreement with itself", StabilityRow, [_MODEL, _REPEATS]),
    Table("control_metrics", "Measures of the shuffled control", RunRow, [_MODEL, _CONTROL]),
    Table(
        "word_change",
        "Words that moved in the models, from an earlier release",
        WordChangeRow,
        retired=True,
    ),
    Table("enrichment", "Lexicon categories in clusters", EnrichmentRow, [_MODEL, _LEXICON]),
    Table("words", "Why each word is clustered or not", WordRow),
    Table("slices", "Slices", SliceRow),
)
TABLES = {table.name: table for table in _TABLES}

MEASURES = TABLES["metrics"].glossary(
    dunn="Dunn index",
    silhouette="Silhouette",
    max_share="Largest cluster",
    mixing="Mixing",
    mean_cosine="Mean similarity",
)
AGREEMENTS = TABLES["jaccard"].glossary(
    jaccard="Jaccard",
    ari="Adjusted Rand index",
    jaccard_matched="Jaccard of matched clusters",
    jaccard_all_pairs="Jaccard over all pairs",
    jaccard_chance="Jaccard by chance",
)
