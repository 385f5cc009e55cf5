"""The tables that `search`, `describe` and `contrast` print, with each column's meaning."""

from typing import Annotated, TypedDict

from clusterlab.output import columns
from clusterlab.output.tables import Table

Hits = Annotated[int, "The number of hits."]
HitDocuments = Annotated[int, "The number of documents with such a hit."]


class HitRow(TypedDict):
    """A line of the concordance. The fields of its document follow in further columns."""

    slice: columns.SliceName
    document: columns.DocumentName
    year: columns.Year
    left: Annotated[str, "before", "The text before the hit."]
    match: Annotated[str, "hit", "The hit, as it is written."]
    right: Annotated[str, "after", "The text after the hit."]
    citation: Annotated[str, "How the hit is cited, with its page if the source has pages."]


class FormRow(TypedDict):
    """One way in which a query's hits are written."""

    form: Annotated[str, "The form that was found, with its commonest capitals."]
    hits: Hits
    documents: HitDocuments


class RateRow(TypedDict):
    """The hits in one group of documents. The column `group` is named after the field."""

    query: Annotated[str, "What was searched for."]
    group: Annotated[str, "The slice, year, theme or other value by which the hits are counted."]
    hits: Hits
    documents: HitDocuments
    words: Annotated[int, "The number of words in the group's documents or passages."]
    per_million: Annotated[float | None, "per million words", "The hits in a million words."]


class BreakdownRow(TypedDict):
    """The hits for a value of each of two fields, after which the two `group` columns are named."""

    query: Annotated[str, "What was searched for."]
    group: Annotated[str, "The slice, year, theme or other value by which the hits are counted."]
    second_group: Annotated[str, "The value of the second field."]
    hits: Hits
    documents: HitDocuments
    all_documents: Annotated[
        int, "of all documents", "The number of documents in the group, with hits or without."
    ]
    words: Annotated[int, "The number of words in the group's documents or passages."]
    per_million: Annotated[float | None, "per million words", "The hits in a million words."]
    per_million_low: Annotated[
        float | None,
        "95% low",
        "The lower end of the rate's 95% interval. A single document gives none.",
    ]
    per_million_high: Annotated[
        float | None,
        "95% high",
        "The upper end of the rate's 95% interval. A single document gives none.",
    ]


class DocumentCountRow(TypedDict):
    """A document. Its fields, each query's hits and its share of each theme follow."""

    document: columns.DocumentName
    year: columns.Year
    slice: columns.SliceName
    words: Annotated[
        int, "Its length in words or, in a selection of themes, that of those passages."
    ]


class CollocateRow(TypedDict):
    """A word that describes the hits or stands near them. A first column names the group."""

    word: columns.Word
    kind: columns.Kind
    relation: Annotated[
        str,
        "Whether it describes the hit, describes a noun that belongs to it (indirect), or is near "
        "it, in the same sentence.",
    ]
    count: Annotated[int, "hits", "The number of hits that have it in this relation."]
    documents: HitDocuments
    log_dice: Annotated[
        float | None,
        "strength of the tie",
        "How closely the two go together, as logDice: 14 if they always do, and 1 less for "
        "each halving.",
    ]
    written: Annotated[str, "as written", "The word as the corpus usually writes it."]
    noun: Annotated[str, "In an indirect description, the noun that has the adjective."]


class ContrastRow(TypedDict):
    """A word in two selections of documents, A and B."""

    word: columns.Word
    kind: columns.Kind
    count_a: Annotated[int, "occurrences in A", "How often the word occurs in A."]
    count_b: Annotated[int, "occurrences in B", "How often the word occurs in B."]
    per_million_a: Annotated[
        float, "per million words of A", "Its occurrences in a million words of A."
    ]
    per_million_b: Annotated[
        float, "per million words of B", "Its occurrences in a million words of B."
    ]
    log_ratio: Annotated[
        float,
        "doublings in A",
        "How much commoner the word is in A, the first side, by the adjusted rates. Each step of 1 "
        "is a doubling.",
    ]
    frequency_p: Annotated[
        float, "frequency: p-value", "The p-value of the difference in frequency."
    ]
    frequency_q: Annotated[
        float,
        "frequency: false discovery rate",
        "The false discovery rate at which the difference in frequency is significant.",
    ]
    usage_distance: Annotated[
        float,
        "distance of contexts",
        "The cosine distance of its contexts, high for any rare word.",
    ]
    usage_excess: Annotated[
        float, "distance beyond chance", "The distance of its contexts, less what chance gives."
    ]
    usage_p: Annotated[float, "use: p-value", "The p-value of the change of usage."]
    usage_q: Annotated[
        float,
        "use: false discovery rate",
        "The false discovery rate at which the change of usage is significant.",
    ]
    documents_a: Annotated[
        int, "documents in A", "The number of A's documents in which the word occurs."
    ]
    documents_b: Annotated[
        int, "documents in B", "The number of B's documents in which the word occurs."
    ]
    context_a: Annotated[str, "near it in A", "Words that stand near it more in A."]
    context_b: Annotated[str, "near it in B", "Words that stand near it more in B."]
    usage_change: Annotated[
        float,
        "difference in use",
        "How far its contexts differ in A and B: about 0 by chance, near 1 if unrelated.",
    ]
    adjusted_per_million_a: Annotated[
        float,
        "adjusted rate in A",
        "Its rate in A if both sides had the same mix of the fields that they are compared within. "
        "Without such fields it is the plain rate.",
    ]
    adjusted_per_million_b: Annotated[
        float, "adjusted rate in B", "Its rate in B at that same mix."
    ]
    selection_a: Annotated[str, "selection A", "The conditions that select A."]
    selection_b: Annotated[str, "selection B", "The conditions that select B."]
    within: Annotated[
        str, "compared within", "The fields within whose values the sides are compared, if any."
    ]
    total_documents_a: Annotated[
        int, "all documents of A", "The number of A's documents that are compared."
    ]
    total_documents_b: Annotated[
        int, "all documents of B", "The number of B's documents that are compared."
    ]
    total_words_a: Annotated[int, "all words of A", "The number of words of A that are compared."]
    total_words_b: Annotated[int, "all words of B", "The number of words of B that are compared."]
    left_out_a: Annotated[
        int, "left out of A", "A's documents that are left out, having no like in B."
    ]
    left_out_b: Annotated[
        int, "left out of B", "B's documents that are left out, having no like in A."
    ]


HITS = Table("search", "The hits of a search", HitRow)
FORMS = Table("search_forms", "The hits by the form found", FormRow)
RATES = Table("search_rates", "The hits by slice, year or field", RateRow)
BREAKDOWN = Table("search_breakdown", "The hits by two fields", BreakdownRow)
DOCUMENT_COUNTS = Table(
    "document_counts",
    "What `clusterlab documents` prints. The fields follow, then a column such as "
    "`hits_free_trade` for each query, and one such as `theme_3_trade_share` for each theme",
    DocumentCountRow,
)
COLLOCATES = Table("describe", "The words that describe a name or stand near it", CollocateRow)
CONTRAST = Table("contrast", "How two sets of documents differ", ContrastRow)
TABLES = (HITS, FORMS, RATES, BREAKDOWN, DOCUMENT_COUNTS, COLLOCATES, CONTRAST)
