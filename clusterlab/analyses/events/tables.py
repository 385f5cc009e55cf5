"""The tables of event chains, and what each column means."""

from typing import Annotated, TypedDict

from clusterlab.output.tables import Table

Gender = Annotated[str, "The character's gender in the text: female, male or unknown."]
Start = Annotated[int, "Where the words start, in characters from the beginning of the text."]
End = Annotated[int, "Where the words end, in characters from the beginning of the text."]
Type = Annotated[
    str, "type of event", "The type of event in the verb scheme. It is empty for an unlisted verb."
]
Role = Annotated[str, "Whether the character does it (agent) or undergoes it (patient)."]
Slice = Annotated[str, "The slice, or “all” for the whole corpus."]
Analysis = Annotated[
    str,
    "events compared",
    "Which events are compared: single ones (unigram), those just before or after another, or "
    "those in one section of a character's chain.",
]
Section = Annotated[
    str, "part of the chain", "The third of a character's chain: beginning, middle or end."
]


class _OfCharacter(TypedDict):
    document: Annotated[str, "The story."]
    character: Annotated[int, "The character's number within the story."]


class CharacterRow(_OfCharacter):
    """A character of one story."""

    name: Annotated[str, "The name or description by which the character is known."]
    gender: Gender
    mentions: Annotated[int, "How often a name, description or pronoun refers to the character."]
    main: Annotated[
        bool, "main character", "Whether it has at least 67% of the top character's mentions."
    ]
    events: Annotated[int, "The number of events in the character's chain."]
    corrected: Annotated[bool, "Whether you merged this character or set the gender."]


class MentionRow(_OfCharacter):
    """A name, description or pronoun that refers to a character."""

    start: Start
    end: End
    text: Annotated[str, "The name, description or pronoun as written."]


# `class` is a keyword, so only the functional syntax can declare it.
_VerbClass = TypedDict("_VerbClass", {"class": Annotated[str, "The verb's class in the scheme."]})


class _Verb(_OfCharacter):
    order: Annotated[
        int, "place in the chain", "The event's position in the character's chain, from 1."
    ]
    start: Start
    end: End
    verb: Annotated[str, "The verb's dictionary form."]


class EventRow(_Verb, _VerbClass):
    """One character's part in one event."""

    type: Type
    role: Role
    salient: Annotated[
        bool, "typical of the story", "Whether the verb is unusually frequent in this story."
    ]
    negated: Annotated[bool, "denied", "Whether the text says that it did not happen."]
    gender: Gender
    counted: Annotated[bool, "Whether the event enters the odds ratios."]


class StoredEvent(EventRow):
    """An event with what is stored beside its columns."""

    main: bool
    sentence_start: int
    sentence_end: int


class OddsRow(TypedDict, total=False):
    """A type of event in one role. With too few stories it has no interval and no test."""

    slice: Slice
    analysis: Analysis
    anchor: Annotated[
        str, "next to event", "The type of the event that this one comes just before or after."
    ]
    anchor_role: Annotated[str, "role in that event", "The character's role in the anchor event."]
    section: Section
    type: Type
    role: Role
    male: Annotated[int, "male events", "How often male characters have this event."]
    female: Annotated[int, "female events", "How often female characters have this event."]
    odds_ratio: Annotated[
        float,
        "odds, male to female",
        "The odds of this event among male characters' events, over female characters'. Over 1 "
        "it is likelier for male characters, and under 1 for female ones.",
    ]
    low: Annotated[
        float, "95% low", "The lower end of the 95% interval, from resampling whole stories."
    ]
    high: Annotated[
        float, "95% high", "The upper end of the 95% interval, from resampling whole stories."
    ]
    leans: Annotated[
        str, "The gender that it leans to, if the 95% interval leaves out 1. Some do so by chance."
    ]
    p: Annotated[float, "p-value", "The p-value of the difference, with stories as the units."]
    q: Annotated[
        float,
        "false discovery rate",
        "The false discovery rate at which this row would be called significant.",
    ]
    significant: Annotated[bool | None, "Whether it leans, at a false discovery rate of 5%."]
    stories: Annotated[int, "The number of stories that have this event."]
    male_total: Annotated[
        int, "all male events", "All events of male characters among which the odds are taken."
    ]
    female_total: Annotated[
        int, "all female events", "All events of female characters among which the odds are taken."
    ]
    stereotype: Annotated[
        str, "stereotype of", "The gender that the scheme takes this type to be a stereotype of."
    ]
    verbs: Annotated[str, "The three commonest verbs behind the row."]


class NamedOdds(OddsRow, total=False):
    """A row of odds, with its event in words."""

    event: Annotated[str, "The type of event, and whether the character does it or undergoes it."]


class LeaningRow(TypedDict):
    """How many types of event lean to a gender in one analysis."""

    slice: Slice
    analysis: Analysis
    section: Section
    units: Annotated[int, "types tested", "The number of odds ratios that were tested."]
    male: Annotated[int, "lean male", "How many of the odds ratios lean to male characters."]
    female: Annotated[int, "lean female", "How many of the odds ratios lean to female characters."]
    significant: Annotated[int, "How many are significant at a false discovery rate of 5%."]
    male_share: Annotated[
        float, "share leaning male", "The share that lean male. By chance it is about 2.5%."
    ]
    female_share: Annotated[
        float, "share leaning female", "The share that lean female. By chance it is about 2.5%."
    ]
    significant_share: Annotated[
        float, "share significant", "The share of the odds ratios that are significant."
    ]


class SummaryRow(TypedDict, total=False):
    """The characters and events of the corpus or of one slice."""

    slice: Slice
    stories: Annotated[int, "The number of stories."]
    female_characters: Annotated[int, "The number of female characters."]
    male_characters: Annotated[int, "The number of male characters."]
    unknown_characters: Annotated[
        int, "characters of unknown gender", "The number of characters of unknown gender."
    ]
    events: Annotated[int, "The number of events of all characters."]
    untyped_share: Annotated[
        float, "share of no type", "The share of events whose verb is not in the scheme."
    ]
    negated_share: Annotated[float, "share denied", "The share of events that the text denies."]
    unknown_share: Annotated[
        float, "share of unknown gender", "The share of events whose character's gender is unknown."
    ]
    female_events: Annotated[int, "The events of female characters that are counted."]
    male_events: Annotated[int, "The events of male characters that are counted."]
    male_share: Annotated[
        float | None,
        "male share of events",
        "Male characters' share of the events that are counted.",
    ]
    status: Annotated[str, "“ok”, or the reason why there are no odds ratios or no tests."]
    passing: Annotated[
        int, "passing figures", "Unnamed people who were left out for having only a few mentions."
    ]


TABLES = (
    Table("characters", "Characters", CharacterRow),
    Table("mentions", "Mentions of characters", MentionRow),
    Table("events", "Events", EventRow),
    Table("event_odds", "Odds ratios of events, male to female", OddsRow),
    Table("event_leaning", "The share of event types that lean to a gender", LeaningRow),
    Table("event_summary", "Characters and events by gender", SummaryRow),
)
