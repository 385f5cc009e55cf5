"""The columns that several analyses have, and the two tables that every project has."""

from typing import Annotated, TypedDict

from clusterlab.output.tables import Table

SliceName = Annotated[str, "The period or group of documents."]
ModelName = Annotated[str, "The model that made the word vectors."]
Word = Annotated[str, "The word in lower case. A name of several words is joined by underscores."]
Kind = Annotated[
    str,
    "word class",
    "The part of speech. Files have PROPN for a proper noun, ADJ for an adjective, and so on.",
]
Count = Annotated[int, "occurrences", "How often the word occurs."]
DocumentCount = Annotated[int, "The number of documents in which the word occurs."]
DocumentName = Annotated[str, "The document's name."]
Year = Annotated[int | None, "The document's year, if it has one."]
Low = Annotated[float | None, "95% low", "The lower end of the 95% interval."]
High = Annotated[float | None, "95% high", "The upper end of the 95% interval."]
P = Annotated[
    float, "p-value", "The p-value: how often chance alone would give a result as extreme."
]
Q = Annotated[
    float,
    "false discovery rate",
    "The q-value: of the rows with evidence this strong, the share that chance alone would give. "
    "Under 0.05 is usually called significant.",
]
Significant = Annotated[bool, "Whether it is significant at a false discovery rate of 5%."]


class DocumentRow(TypedDict):
    """A document in use. Its metadata follows in further columns."""

    document: DocumentName
    source: Annotated[str, "The file, or the part of a file, that it was read from."]
    year: Year
    date_source: Annotated[str, "date found in", "Where its date was found."]
    slice: SliceName
    tokens: Annotated[int, "words", "Its length in words."]


class ListedDocument(DocumentRow):
    """A document as the window lists it, whether or not it is in use."""

    skipped: Annotated[str, "Why the document is not analysed. It is empty if it is."]


class ProblemRow(TypedDict):
    """Something that was skipped, guessed or repaired, or that failed."""

    file: Annotated[str, "The file, slice or step concerned."]
    problem: Annotated[str, "What was wrong, and what was done about it."]


class LineRow(TypedDict):
    """A word in its sentence, as the window lists it."""

    left: Annotated[str, "before", "The text before the word."]
    keyword: Annotated[str, "word", "The word, as it is written."]
    right: Annotated[str, "after", "The text after the word."]


DOCUMENTS = Table(
    "documents", "Documents", DocumentRow, further_columns="A field of the documents."
)
PROBLEMS = Table("problems", "What was skipped or repaired", ProblemRow)
