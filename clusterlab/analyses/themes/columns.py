"""The tables of the themes, with each column's type and meaning."""

from typing import Annotated, TypedDict

from clusterlab.output import columns
from clusterlab.output.tables import Table

Theme = Annotated[int, "The theme's number. 0 stands for the passages that fit no theme."]
Label = Annotated[str, "Your name for the theme, or else its most characteristic words."]
SliceOrAll = Annotated[str, "The period or group of documents, or all for the whole corpus."]
Share = Annotated[float, "The share of the words that stand in the theme's passages."]
Documents = Annotated[int, "The number of documents that have a passage of the theme."]
Confidence = Annotated[
    float, "How often the passage was with the rest of its theme in samples of the corpus, 0 to 1."
]
PassageNumber = Annotated[int, "The passage's number in its document, from 1."]


class ThemeRow(TypedDict):
    """A theme in one slice, or in the whole corpus."""

    slice: SliceOrAll
    theme: Theme
    label: Label
    share: Share
    passages: Annotated[int, "The number of the theme's passages."]
    documents: Documents
    stability: Annotated[float | None, "The mean confidence of the theme's passages, from 0 to 1."]
    verdict: Annotated[
        str, "The stability in words. Another sample may divide or merge an unstable theme."
    ]
    taught: Annotated[bool, "Whether you taught the theme."]
    note: Annotated[str, "What to bear in mind in reading this row."]


class ThemeWordRow(TypedDict):
    """A word that is characteristic of a theme, in one slice or in the whole corpus."""

    slice: SliceOrAll
    theme: Theme
    word: columns.Word
    kind: columns.Kind
    count: Annotated[int, "How often the word occurs in the theme's passages."]
    documents: Annotated[int, "The number of documents in which it occurs in those passages."]
    rank: Annotated[
        int, "1 for the word that most sets the theme apart from the rest of the slice."
    ]


class ThemeTrendRow(TypedDict):
    """How common a theme is in one slice."""

    theme: Theme
    slice: columns.SliceName
    per_million: Annotated[float, "The words of the theme's passages, per million of the slice."]
    low: columns.Low
    high: columns.High
    label: Label
    count: Annotated[int, "The words of the theme's passages."]
    documents: Documents
    note: Annotated[str, "The theme's rise, fall or peak, if a test over all themes bears it out."]


class ThemeDocumentRow(TypedDict):
    """A theme that a document has."""

    document: columns.DocumentName
    theme: Theme
    share: Annotated[float, "The share of the document's words that stand in the theme's passages."]


class ThemePassageRow(TypedDict):
    """A passage and its theme."""

    document: columns.DocumentName
    passage: PassageNumber
    theme: Theme
    confidence: Confidence
    words: Annotated[int, "Its length in words."]


class ShareRow(TypedDict):
    """A theme's share of the documents that have one value of a field."""

    theme: Theme
    label: Label
    value: Annotated[str, "The slice, the year, or the value of the field."]
    share: Share
    low: columns.Low
    high: columns.High
    documents: Documents
    all_documents: Annotated[int, "The number of documents with this value."]
    all_words: Annotated[int, "The number of words in those documents."]


class PassageRow(TypedDict):
    """A passage of a theme."""

    document: columns.DocumentName
    year: columns.Year
    confidence: Confidence
    text: Annotated[str, "The passage as it is written."]
    citation: Annotated[str, "The document's author, title and year."]
    passage: PassageNumber


THEME_LIST = Table("themes", "Themes", ThemeRow)
THEME_WORDS = Table("theme_words", "The words of each theme", ThemeWordRow)
THEME_TRENDS = Table("theme_trends", "The rise and fall of themes", ThemeTrendRow)
THEME_DOCUMENTS = Table("theme_documents", "The themes of each document", ThemeDocumentRow)
THEME_PASSAGES = Table("theme_passages", "The theme of each passage", ThemePassageRow)
TABLES = (THEME_LIST, THEME_WORDS, THEME_TRENDS, THEME_DOCUMENTS, THEME_PASSAGES)
SHARES = Table("theme_shares", "Each theme's share, by slice, year or field", ShareRow)
PASSAGES = Table("passages", "The passages of a theme", PassageRow)
