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
    left: Annotated[str, "The text before the hit."]
    match: Annotated[str, "The hit, as it is written."]
    right: Annotated[str, "The text after the hit."]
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
    per_million: Annotated[float | None, "The hits in a million words."]


class BreakdownRow(TypedDict):
    """The hits for a value of each of two fields, after which the two `group` columns are named."""

    query: Annotated[str, "What was searched for."]
    group: Annotated[str, "The slice, year, theme or other value by which the hits are counted."]
    second_group: Annotated[str, "The value of the second field."]
    hits: Hits
    documents: HitDocuments
    all_documents: Annotated[int, "The number of documents in the group, with hits or without."]
    words: Annotated[int, "The number of words in the group's documents or passages."]
    per_million: Annotated[float | None, "The hits in a million words."]
    per_million_low: Annotated[
        float | None, "The lower end of the rate's 95% interval. A single document gives none."
    ]
    per_million_high: Annotated[
        float | None, "The upper end of the rate's 95% interval. A single document gives none."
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
    count: Annotated[int, "The number of hits that have it in this relation."]
    documents: HitDocuments
    log_dice: Annotated[float | None, "How closely the two go together: 14 if they always do."]
    written: Annotated[str, "The word as the corpus usually writes it."]
    noun: Annotated[str, "In an indirect description, the noun that has the adjective."]


class ContrastRow(TypedDict):
    """A word in two selections of documents, A and B."""

    word: columns.Word
    kind: columns.Kind
    count_a: Annotated[int, "How often the word occurs in A."]
    count_b: Annotated[int, "How often the word occurs in B."]
    per_million_a: Annotated[float, "Its occurrences in a million words of A."]
    per_million_b: Annotated[float, "Its occurrences in a million words of B."]
    log_ratio: Annotated[
        float,
        "How much commoner the word is in A, the first side, by the adjusted rates. Each step of 1 "
        "is a doubling.",
    ]
    frequency_p: Annotated[float, "The p-value of the difference in frequency."]
    frequency_q: Annotated[
        float, "The false discovery rate at which the difference in frequency is significant."
    ]
    usage_distance: Annotated[float, "The cosine distance of its contexts, high for any rare word."]
    usage_excess: Annotated[float, "The distance of its contexts, less what chance gives."]
    usage_p: Annotated[float, "The p-value of the change of usage."]
    usage_q: Annotated[
        float, "The false discovery rate at which the change of usage is significant."
    ]
    documents_a: Annotated[int, "The number of A's documents in which the word occurs."]
    documents_b: Annotated[int, "The number of B's documents in which the word occurs."]
    context_a: Annotated[str, "Words that stand near it more in A."]
    context_b: Annotated[str, "Words that stand near it more in B."]
    usage_change: Annotated[
        float, "How far its contexts differ in A and B: about 0 by chance, near 1 if unrelated."
    ]
    adjusted_per_million_a: Annotated[
        float,
        "Its rate in A if both sides had the same mix of the fields that they are compared within. "
        "Without such fields it is the plain rate.",
    ]
    adjusted_per_million_b: Annotated[float, "Its rate in B at that same mix."]
    selection_a: Annotated[str, "The conditions that select A."]
    selection_b: Annotated[str, "The conditions that select B."]
    within: Annotated[str, "The fields within whose values the sides are compared, if any."]
    total_documents_a: Annotated[int, "The number of A's documents that are compared."]
    total_documents_b: Annotated[int, "The number of B's documents that are compared."]
    total_words_a: Annotated[int, "The number of words of A that are compared."]
    total_words_b: Annotated[int, "The number of words of B that are compared."]
    left_out_a: Annotated[int, "A's documents that are left out, having no like in B."]
    left_out_b: Annotated[int, "B's documents that are left out, having no like in A."]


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
