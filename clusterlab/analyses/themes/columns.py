"""The tables of the themes, with each column's type and meaning."""

from typing import Annotated, TypedDict

from clusterlab.output import columns
from clusterlab.output.tables import Table

Theme = Annotated[int, "The theme's number."]
Label = Annotated[str, "Your name for the theme, or else a few of its words."]
Note = Annotated[str, "What to bear in mind in reading this row."]


class ThemeRow(TypedDict):
    """A theme of one slice, or of the whole corpus."""

    slice: columns.SliceName
    theme: Theme
    label: Label
    words: Annotated[int, "The number of the theme's words."]
    core_words: Annotated[int, "How many of its words are sure enough to quote."]
    stability: Annotated[float, "The mean confidence of the theme's words, without any seeds."]
    models_agreeing: Annotated[int, "How many models also keep the theme's core in one cluster."]
    models: Annotated[int, "The number of trained models that it was compared with."]
    seeded_words: Annotated[int, "How many of its words you put into it."]
    next_slice: Annotated[str, "The slice that follows in time."]
    next_theme: Annotated[int, "The theme of the next slice that is most like this one."]
    next_overlap: Annotated[float, "How far its words overlap with those of that theme."]
    note: Note


class ThemeWordRow(TypedDict):
    """A word in its theme."""

    slice: columns.SliceName
    theme: Theme
    word: columns.Word
    kind: columns.Kind
    count: columns.Count
    documents: columns.DocumentCount
    confidence: Annotated[float, "The share of samples in which it is with the rest of its theme."]
    core: Annotated[bool, "Whether the word is sure enough to quote as part of its theme."]
    seeded: Annotated[bool, "Whether you put the word into this theme."]


class ThemeTrendRow(TypedDict):
    """How common a theme of the whole corpus is in one slice."""

    theme: Theme
    slice: columns.SliceName
    per_million: Annotated[float, "How often the theme's words occur in a million words."]
    low: columns.Low
    high: columns.High
    label: Label
    count: Annotated[int, "How often the theme's words occur."]
    documents: Annotated[int, "The number of documents in which they occur."]
    rising_words: Annotated[str, "The theme's words that have risen most."]
    falling_words: Annotated[str, "The theme's words that have fallen most."]
    note: Note


THEME_LIST = Table("themes", "Themes", ThemeRow)
THEME_WORDS = Table("theme_words", "The words of each theme", ThemeWordRow)
THEME_TRENDS = Table("theme_trends", "The rise and fall of themes", ThemeTrendRow)
