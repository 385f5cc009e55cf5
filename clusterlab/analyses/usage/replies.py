"""What the window asks about usage, and the shapes of the answers. It loads no heavy library."""

from dataclasses import dataclass, field
from typing import NamedTuple

ORDERS = {
    "date": "By date",
    "document": "By document",
    "match": "By match",
    **{
        f"{side[0]}{number}": f"{nth} word to the {side}"
        for side in ("left", "right")
        for number, nth in enumerate(("1st", "2nd", "3rd"), 1)
    },
}
DESCRIBES, INDIRECT, NEAR = "describes", "indirect", "near"
NEVER, RARE, FLAGGED = "never in a sentence with it", "rests on few occurrences", "flagged vectors"
"""The doubts about a model's neighbour."""

PAGE = 200
"""The lines that the window fetches at a time."""
Span = tuple[int, int]


@dataclass(frozen=True)
class Search:
    """A query, with the conditions that its hits must meet and their order."""

    query: str
    within: tuple[str, ...] = ()
    """A selection: conditions that must all hold."""
    near: str = ""
    """A second query, which must be in the same sentence."""
    reach: int = 0
    """If not 0, the most words between the hit and a hit of `near`."""
    related: tuple[str, str] | None = None
    """A relation and a word of the query's profile."""
    order: str = "date"
    exact: bool = False
    """Only whole words with the accents as typed: no *Indo-China* for `china`."""
    form: str = ""
    """Only the hits of this one of the query's forms."""
    word: str = ""
    """A word of the tables. If they have it, the hits are the very places that they count."""


class Form(NamedTuple):
    """One way in which a query's hits are written, whatever its case."""

    form: str
    hits: int
    documents: int


class Hit(NamedTuple):
    """A line of a concordance, and where its match is."""

    slice: str
    document: str
    year: int | None
    left: str
    match: str
    right: str
    place: int
    short_name: str
    """What the window calls its document."""


@dataclass(frozen=True)
class Hits:
    """Some of the lines of a search, and the counts of all."""

    lines: list[Hit]
    total: int
    documents: int
    forms: list[Form] = field(default_factory=list)
    """The commonest forms, before the search is narrowed to one."""
    note: str = ""
    """Which forms were found or, if there are no hits, what comes nearest."""


@dataclass(frozen=True)
class Excerpt:
    """A stretch of a document as written. Spans count its characters."""

    title: str
    fields: dict[str, str]
    citations: dict[Span, str]
    """Of each of the sentences and paragraphs."""
    text: str
    hits: list[Span]
    current: Span
    sentences: list[Span]
    paragraphs: list[Span]
    earlier: int | None
    later: int | None
    """The places at which the document goes on, if it does."""
    places: list[int]
    """The token position at which each of the sentences starts."""
    tokens: dict[Span, Span]
    """The token positions at which each of the sentences and paragraphs starts and ends."""


class Cell(NamedTuple):
    """A word of a profile, with the search that gives the lines behind it."""

    text: str
    lines: int
    documents: int
    search: Search
    doubts: tuple[str, ...] = ()
    models: int = 0


@dataclass(frozen=True)
class ProfileRow:
    """One query in one slice or group."""

    title: str
    whole: Cell
    describes: list[Cell]
    indirect: list[Cell]
    near: list[Cell]
    alike: dict[str, list[Cell]] = field(default_factory=dict)
    """The query's nearest words in the vectors, under each model's name."""
    lacking: str = ""
    """Why `alike` is empty, if it is."""
