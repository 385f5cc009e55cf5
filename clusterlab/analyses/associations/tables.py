"""The tables of group associations, and what each column means."""

from typing import Annotated, TypedDict

from clusterlab.output.tables import Table

Model = Annotated[str, "The model, or the pretrained vectors, that the row was measured with."]
Word = Annotated[str, "The word."]
Count = Annotated[int, "occurrences", "How often the word occurs."]
Documents = Annotated[int, "The number of documents in which the word occurs."]
Bias = Annotated[
    float,
    "Its closeness (cosine) to the first group less that to the second. Above 0 it leans to "
    "the first.",
]
Side = Annotated[str, "leans to", "The group that the word leans to."]
Rank = Annotated[int, "The word's rank on its side. 1 leans most."]
Category = Annotated[str, "A category of the lexicon."]
Ranked = Annotated[
    int, "ranked adjectives", "The number of adjectives that are frequent enough to be ranked."
]
NearA = Annotated[
    int,
    "sentences near first group",
    "Sentences in which it stands near the first group and not the second.",
]
NearB = Annotated[
    int,
    "sentences near second group",
    "Sentences in which it stands near the second group and not the first.",
]
PmiBias = Annotated[
    float | None,
    "bias in the counts",
    "The log of how much likelier it is near the first group than near the second.",
]
P = Annotated[
    float | None, "p-value", "The p-value of the counts near the two groups, over documents."
]
Significant = Annotated[
    bool | None,
    "Whether counts in the text lean the same way beyond chance, any interval leaves out 0, and "
    "the vectors are sound. It is empty for pretrained vectors, which have no text to count in.",
]
Missing = Annotated[str, "without a vector", "The listed words that have no vector here."]
Status = Annotated[str, "“ok”, or the reason why nothing could be measured."]
Warnings = Annotated[str, "The checks that the vectors fail, if any."]


class ScopeRow(TypedDict, total=False):
    """The columns that every table starts with."""

    group_a: Annotated[str, "first group", "The first group. A positive bias leans to it."]
    group_b: Annotated[str, "second group", "The second group. A negative bias leans to it."]
    slice: Annotated[str, "The slice, or else the whole corpus, a document or a vector file."]


class Uncertainty(TypedDict, total=False):
    """How far a bias depends on the groups' words, and on the random seed."""

    low: Annotated[
        float, "95% low", "The lower end of the 95% interval, from resampling the groups' words."
    ]
    high: Annotated[
        float, "95% high", "The upper end of the 95% interval, from resampling the groups' words."
    ]
    seeds_low: Annotated[
        float, "lowest of any seed", "The lowest bias under any of the random seeds."
    ]
    seeds_high: Annotated[
        float, "highest of any seed", "The highest bias under any of the random seeds."
    ]


class _WordBias(ScopeRow, total=False):
    model: Model
    word: Word
    kind: Annotated[str, "word class", "The word's part of speech."]
    count: Count
    cos_a: Annotated[
        float,
        "closeness to first group",
        "The word's cosine with the mean vector of the first group.",
    ]
    cos_b: Annotated[
        float,
        "closeness to second group",
        "The word's cosine with the mean vector of the second group.",
    ]
    bias: Bias


class BiasRow(_WordBias, Uncertainty, total=False):
    """A word under one model."""

    documents: Documents
    near_a: NearA
    near_b: NearB
    pmi_bias: PmiBias
    p: P
    q: Annotated[
        float | None,
        "false discovery rate",
        "The false discovery rate at which the counts would be significant.",
    ]
    significant: Significant
    in_group: Annotated[
        bool, "in a group", "Whether the word belongs to one of the groups, and is not ranked."
    ]
    warnings: Warnings


class RankedWord(ScopeRow, total=False):
    """An adjective at one end of a ranking by bias."""

    side: Side
    rank: Rank
    word: Word
    bias: Bias
    count: Count
    documents: Documents
    significant: Significant


class _ModelRow(ScopeRow, total=False):
    model: Model


class _CategoryRow(_ModelRow, total=False):
    category: Category


class TopRow(_ModelRow, RankedWord, total=False):
    """One of the adjectives that lean most to a group."""

    categories: Annotated[str, "The categories of the lexicon that hold the word."]
    warnings: Warnings


class CategoryTopRow(_CategoryRow, RankedWord, total=False):
    """One of a category's adjectives that lean most to a group."""

    warnings: Warnings


class CoverageRow(_ModelRow, total=False):
    """What one model has of the two groups."""

    status: Status
    words: Ranked
    found_a: Annotated[
        int, "found of first group", "How many of the first group's words have a vector."
    ]
    occurrences_a: Annotated[
        int | None,
        "occurrences of first group",
        "How often the first group's words with a vector occur.",
    ]
    missing_a: Annotated[
        str, "missing from first group", "The first group's words that have no vector."
    ]
    found_b: Annotated[
        int, "found of second group", "How many of the second group's words have a vector."
    ]
    occurrences_b: Annotated[
        int | None,
        "occurrences of second group",
        "How often the second group's words with a vector occur.",
    ]
    missing_b: Annotated[
        str, "missing from second group", "The second group's words that have no vector."
    ]
    pmi_correlation: Annotated[
        float | None,
        "agreement with the counts",
        "Spearman's correlation of the bias in the vectors with that in the counts.",
    ]
    frequency_correlation: Annotated[
        float | None,
        "dependence on frequency",
        "Spearman's correlation of the adjectives' bias with their frequency.",
    ]
    warnings: Warnings
    documents: Annotated[int | None, "The number of documents in the text."]


class StoredCoverage(CoverageRow, total=False):
    """A row of coverage with what is stored beside its columns."""

    unsound_seeds: list[int]


class AgreementRow(ScopeRow, total=False):
    """Two models' rankings by bias."""

    model_a: Annotated[str, "first model", "The first of the two models."]
    model_b: Annotated[str, "second model", "The second of the two models."]
    words: Annotated[int, "adjectives compared", "The number of adjectives that both models rank."]
    overlap_a: Annotated[
        float | None,
        "overlap for first group",
        "The share of the first group's top words that both list.",
    ]
    overlap_b: Annotated[
        float | None,
        "overlap for second group",
        "The share of the second group's top words that both list.",
    ]
    rank_correlation: Annotated[
        float | None, "agreement of rankings", "Spearman's correlation of the two models' biases."
    ]
    warnings: Warnings


class CategoryRow(_CategoryRow, total=False):
    """A category's share of the adjectives at the two ends of the ranking."""

    words: Annotated[int, "ranked adjectives", "The number of ranked adjectives in the category."]
    side_a: Annotated[
        int,
        "top of first group",
        "How many adjectives were taken as leaning most to the first group.",
    ]
    in_a: Annotated[
        int,
        "in first group's top",
        "How many of those that lean most to the first group are in the category.",
    ]
    a_share: Annotated[
        float | None,
        "share of first group's top",
        "The category's share of those leaning most to the first.",
    ]
    side_b: Annotated[
        int,
        "top of second group",
        "How many adjectives were taken as leaning most to the second group.",
    ]
    in_b: Annotated[
        int,
        "in second group's top",
        "How many of those leaning most to the second group are in the category.",
    ]
    b_share: Annotated[
        float | None,
        "share of second group's top",
        "The category's share of those leaning most to the second.",
    ]
    all_share: Annotated[
        float, "share of all adjectives", "The category's share of all ranked adjectives."
    ]
    mean_bias: Annotated[float, "The mean bias of the category's ranked adjectives."]
    warnings: Warnings


class SpreadRow(_ModelRow, total=False):
    """How widely the adjectives' biases scatter under one model."""

    tokens: Annotated[int | None, "words", "The number of words in the text."]
    words: Ranked
    sd: Annotated[float, "spread of bias", "The standard deviation of the adjectives' biases."]
    low: Annotated[float, "low end", "The bias below which 2.5% of the adjectives lie."]
    high: Annotated[float, "high end", "The bias above which 2.5% of the adjectives lie."]
    warnings: Warnings


class _ListBias(ScopeRow, total=False):
    list: Annotated[str, "The word or list that is followed."]
    model: Model
    words: Annotated[int, "found of the list", "How many of the list's words have a vector."]
    bias: Annotated[float, "The mean bias of the list's words. Above 0 leans to the first group."]


class TrendRow(_ListBias, Uncertainty, total=False):
    """A list of words under one model."""

    near_a: NearA
    near_b: NearB
    pmi_bias: PmiBias
    pmi_low: Annotated[
        float | None,
        "counts: 95% low",
        "The lower end of the 95% interval of the bias in the counts.",
    ]
    pmi_high: Annotated[
        float | None,
        "counts: 95% high",
        "The upper end of the 95% interval of the bias in the counts.",
    ]
    p: P
    significant: Significant
    missing: Missing
    status: Status
    warnings: Warnings


class WeatRow(_ModelRow, total=False):
    """A Word Embedding Association Test under one model."""

    target_x: Annotated[str, "list X", "X, the first list of target words."]
    target_y: Annotated[str, "list Y", "Y, the second list of target words."]
    attribute_a: Annotated[str, "list A", "A, the first list of attribute words."]
    attribute_b: Annotated[str, "list B", "B, the second list of attribute words."]
    effect_size: Annotated[float, "How much closer X is to A, and Y to B, in standard deviations."]
    p: Annotated[
        float,
        "one-sided p-value",
        "The share of the splits of the targets that give as large an effect.",
    ]
    p_two_sided: Annotated[
        float, "two-sided p-value", "The share of the splits with as large an effect either way."
    ]
    counts_p: Annotated[
        float | None,
        "p-value of the counts",
        "The p-value of the same question, asked of counts in the text.",
    ]
    significant: Annotated[
        bool | None,
        "Whether the two-sided p-value is at most 0.05, the vectors are sound, and counts in the "
        "text, if there is one, lean the same way beyond chance.",
    ]
    missing: Missing
    status: Status
    warnings: Warnings


TABLES = (
    Table("associations", "Each word's bias", BiasRow),
    Table("association_top", "The top adjectives of each group", TopRow),
    Table("association_coverage", "The groups' words in each slice", CoverageRow),
    Table("association_agreement", "Agreement of models on bias", AgreementRow),
    Table("association_categories", "Categories of each group's adjectives", CategoryRow),
    Table("association_category_top", "The top adjectives within each category", CategoryTopRow),
    Table("association_spread", "The spread of bias beside the size of the text", SpreadRow),
    Table("association_trends", "The bias of followed lists", TrendRow),
    Table("weat", "Word Embedding Association Tests", WeatRow),
)
