"""The tables of the themes, with each column's type and meaning."""

from typing import Annotated, TypedDict

from clusterlab.output import columns
from clusterlab.output.tables import Table

ESTIMATE, CHECKED = "estimate", "checked"

Status = Annotated[
    str,
    "“estimate” until you have judged a random sample of the theme's passages. Then “checked”, "
    "and its error rates are known.",
]
_Figure = float | None
Theme = Annotated[int, "The theme's number. 0 stands for the passages that fit no theme."]
Label = Annotated[str, "Your name for the theme, or else its most characteristic words."]
SliceOrAll = Annotated[str, "The period or group of documents, or all for the whole corpus."]
Share = Annotated[
    float, "share of words", "The estimated share of the words that stand in the theme's passages."
]
Documents = Annotated[int, "The number of documents that have a passage of the theme."]
Confidence = Annotated[
    float | None,
    "From 0 to 1: how often the passage was with the rest of its theme in samples of the corpus "
    "or, in a taught theme, how clearly it is nearer to that than to any other.",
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
    stability: Annotated[
        float | None, "stability score", "The mean confidence of a found theme's passages, 0 to 1."
    ]
    verdict: Annotated[
        str,
        "stability",
        "The stability in words. Another sample may divide or merge an unstable theme.",
    ]
    taught: Annotated[bool, "Whether you taught the theme."]
    status: Status
    note: Annotated[str, "What to bear in mind in reading this row."]


class ThemeWordRow(TypedDict):
    """A word that is characteristic of a theme, in one slice or in the whole corpus."""

    slice: SliceOrAll
    theme: Theme
    word: columns.Word
    kind: columns.Kind
    count: Annotated[int, "occurrences", "How often the word occurs in the theme's passages."]
    documents: Annotated[int, "The number of documents in which it occurs in those passages."]
    rank: Annotated[
        int, "1 for the word that most sets the theme apart from the rest of the slice."
    ]


class ThemeTrendRow(TypedDict):
    """How common a theme is in one slice."""

    theme: Theme
    slice: columns.SliceName
    per_million: Annotated[
        float, "per million words", "The words of the theme's passages, per million of the slice."
    ]
    low: columns.Low
    high: columns.High
    label: Label
    count: Annotated[int, "words", "The words of the theme's passages."]
    documents: Documents
    status: Status
    note: Annotated[str, "The theme's rise, fall or peak, if a test over all themes bears it out."]


class ThemeDocumentRow(TypedDict):
    """A theme that a document has."""

    document: columns.DocumentName
    theme: Theme
    share: Annotated[
        float,
        "share of its words",
        "The share of the document's words that stand in the theme's passages.",
    ]


class ThemeInDocument(ThemeDocumentRow):
    """A theme that a document has, as the window lists it."""

    year: columns.Year
    words_of_theme: Annotated[
        int, "words in the theme", "The length of its passages of this theme."
    ]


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
    second_value: Annotated[str, "The value of the second field. With one field it is left out."]
    share: Share
    low: columns.Low
    high: columns.High
    documents: Documents
    all_documents: Annotated[int, "of all documents", "The number of documents with this value."]
    all_words: Annotated[int, "of all words", "The number of words in those documents."]
    status: Status


class PassageRow(TypedDict):
    """A passage of a theme."""

    document: columns.DocumentName
    year: columns.Year
    confidence: Confidence
    text: Annotated[str, "The passage as it is written."]
    citation: Annotated[str, "How the passage is cited, with its page if the source has pages."]
    passage: PassageNumber


class CheckRow(TypedDict, total=False):
    """How a theme was taught, and what its check found."""

    theme: Theme
    label: Label
    status: Status
    share: Share
    seeds: Annotated[str, "seed words", "The words and queries that teach it."]
    examples: Annotated[int, "The passages that you gave as belonging to it."]
    counterexamples: Annotated[int, "The passages that you marked as not belonging to it."]
    judged: Annotated[int, "The passages of its present random sample that you have judged."]
    to_judge: Annotated[
        int, "still to judge", "How many more you must judge for a complete and current check."
    ]
    precision: Annotated[
        _Figure,
        "rightly included (precision)",
        "The share of the theme's passages that truly belong to it.",
    ]
    precision_low: Annotated[_Figure, "precision: 95% low", "The lower end of its 95% interval."]
    precision_high: Annotated[_Figure, "precision: 95% high", "The upper end of its 95% interval."]
    recall: Annotated[
        _Figure, "found (recall)", "The share of all passages on the subject that the theme has."
    ]
    recall_low: Annotated[_Figure, "recall: 95% low", "The lower end of its 95% interval."]
    recall_high: Annotated[_Figure, "recall: 95% high", "The upper end of its 95% interval."]
    corrected_share: Annotated[_Figure, "The subject's share of the corpus, by your judgments."]
    corrected_share_low: Annotated[
        _Figure, "corrected share: 95% low", "The lower end of its 95% interval."
    ]
    corrected_share_high: Annotated[
        _Figure, "corrected share: 95% high", "The upper end of its 95% interval."
    ]


class MarkRow(TypedDict):
    """A judgment of one passage for one theme."""

    theme: Annotated[str, "The theme's name."]
    document: columns.DocumentName
    passage: PassageNumber
    belongs: Annotated[str, "yes or no. It is empty where the passage is still to be judged."]
    use: Annotated[str, "teach if the judgment shapes the theme, or check if it measures it."]
    text: Annotated[str, "The passage as it is written."]
    note: Annotated[str, "Whether the passage has been lost."]


class AgreementRow(TypedDict):
    """How far two coders agree on one theme."""

    label: Label
    passages: Annotated[int, "The number of passages that both have judged."]
    agreement: Annotated[float, "judged alike", "The share of those that they judged alike."]
    kappa: Annotated[
        _Figure,
        "agreement beyond chance (kappa)",
        "Cohen's kappa: 1 is full agreement, and 0 is that of chance.",
    ]
    only_first: Annotated[
        int, "only the first coder", "The passages that only the first coder says belong."
    ]
    only_second: Annotated[
        int, "only the second coder", "The passages that only the second coder says belong."
    ]


THEME_LIST = Table("themes", "Themes", ThemeRow)
THEME_WORDS = Table("theme_words", "The words of each theme", ThemeWordRow)
THEME_TRENDS = Table("theme_trends", "The rise and fall of themes", ThemeTrendRow)
THEME_DOCUMENTS = Table("theme_documents", "The themes of each document", ThemeDocumentRow)
THEME_PASSAGES = Table("theme_passages", "The theme of each passage", ThemePassageRow)
THEME_CHECKS = Table("theme_checks", "How themes were taught and checked", CheckRow)
TABLES = (THEME_LIST, THEME_WORDS, THEME_TRENDS, THEME_DOCUMENTS, THEME_PASSAGES, THEME_CHECKS)
MARKS = Table("marks", "Your judgments of passages", MarkRow)
AGREEMENT = Table("agreement", "The agreement of two coders", AgreementRow)
SHARES = Table("theme_shares", "Each theme's share, by slice, year or field", ShareRow)
PASSAGES = Table("passages", "The passages of a theme", PassageRow)
