"""What a reader gives, and what is kept about each document."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clusterlab.corpus.dates import Dating
from clusterlab.errors import counted

FORMULA_WORDS = 40
"""Fewer words than this can be a formula, which two documents share without being copies."""
LONG_TEXT_WORDS = 500
"""So many words are neither a filled-in form nor a quotation."""


class Sentence(NamedTuple):
    """A sentence that the corpus gives already tokenised. No context window reaches beyond it."""

    forms: Sequence[str]
    tags: Sequence[str] | None = None
    """Universal part-of-speech tags, if the corpus has them."""
    rows: Sequence[Sequence[str]] | None = None
    """Its lines of CoNLL-U, if it came as that."""

    @property
    def has_heads(self) -> bool:
        """Whether the sentence came with a dependency parse."""
        return any(row[6].isdigit() for row in self.rows or ())


Content = Iterable[str | Sentence]
"""Running text in pieces of any length, with a blank line between paragraphs; or sentences."""

NEW_PAGE = "\f"
"""Stands in running text where a page ends and the next begins. It separates words, as a space does."""

UNDATED_DOWNLOAD = "not given"
"""The date of a downloaded text that gives none. Its path may name the day of download."""


@dataclass
class Text:
    """One document as its reader finds it. Read `content` before asking for the next one."""

    content: Content
    part: str = ""
    """The row or text id, where a file holds several documents."""
    fields: dict[str, str] = field(default_factory=dict)
    date: str | None = None
    """The date that the document gives itself. None if it has no place for one."""
    date_source: str = ""
    typeset: bool = False
    """Whether its lines are a printer's, who breaks any word."""
    pages: list[str] = field(default_factory=list)
    """The number of each page, as a citation gives it: one more than the text has `NEW_PAGE`s.

    A page whose number is not known has an empty one, and a text without pages has none.
    The list is complete once `content` has been read.
    """


@dataclass(frozen=True)
class Listing:
    """A table without running text, which may describe other files.

    Projects store a hash of its `repr`, so its name and fields are part of the stored format.
    """

    source: str
    columns: list[str]
    rows: list[list[str]]


class SharedText(NamedTuple):
    """What a document has in common with others of its corpus."""

    text: int = -1
    """A number that only its copies and near copies have too."""
    family: int = -1
    """A number that it shares with those that have most of its text, such as a revised edition."""
    part_of: int | None = None
    """The `text` of a longer document that holds it."""
    share_in_parts: float = 0.0
    """The share of its words that shorter documents repeat."""


@dataclass(frozen=True)
class DocumentInfo:
    """A document that has been read and tokenised, but not yet dated or named."""

    source: str
    part: str
    fields: dict[str, str]
    date: str | None
    date_source: str
    words: int
    tagged: bool
    digest: str
    """Equal for documents with equal text."""
    batch: str
    index: int
    """With `batch`, where its tokens are stored."""
    parsed: bool = False
    """Whether it came as CoNLL-U with heads."""
    shared: SharedText = field(default_factory=SharedText)
    mends: Mapping[str, str] = field(default_factory=dict)
    """Its broken words that needed the whole corpus's spellings to be joined, and how they are written."""


@dataclass
class Document:
    """A document that was read, with its name, metadata, date and slice."""

    found: DocumentInfo
    name: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    dating: Dating | None = None
    date_source: str = ""
    slice: str | None = None
    skipped: str = ""
    """Why it is not used; empty if it is."""
    disputed: bool = False
    """Whether its sources disagree on its date."""

    @property
    def identity(self) -> str:
        """The document's path, with its row or id. Unlike its name, this stays when files are added."""
        return f"{self.found.source} {self.found.part}".strip()

    @property
    def year(self) -> int | None:
        """The document's year, or the first of the years that it may be from. None if undated."""
        return self.dating.year if self.dating else None


class RepairCount(NamedTuple):
    """A number of like repairs. As a string it is the sentence that reports them."""

    sentence: str
    """With `{}` where the number and its noun go."""
    number: int
    noun: str
    examples: str = ""
    """The text that was concerned, or some of it."""

    def __str__(self) -> str:
        return f"{self.sentence.format(counted(self.number, self.noun))} {self.examples}".rstrip()


class Problem(NamedTuple):
    """Something that was skipped, guessed or repaired."""

    file: str
    problem: str
    tally: RepairCount | None = None
    """What it counts, so that those of many files can be summed."""
    lost: bool = False
    """Whether a reader had to pass over rows or text."""

    @classmethod
    def of(cls, file: str, report: str | RepairCount, lost: bool = False) -> "Problem":
        """A problem with a file, from a sentence or from a count of repairs."""
        return cls(file, str(report), report if isinstance(report, RepairCount) else None, lost)

    @classmethod
    def from_stored(cls, cells: Sequence[Any]) -> "Problem":
        """A problem from the JSON list that `Problem.stored` made."""
        return cls(cells[0], cells[1], RepairCount(*cells[2:]) if cells[2:] else None)

    def stored(self) -> list[str | int]:
        """The problem as a JSON list: its file, its sentence and the fields of any count of repairs."""
        return [self.file, self.problem, *(self.tally or ())]
