"""From a parse to a story's characters and their chains of events."""

from collections import Counter
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple

from clusterlab.analyses.events.characters import Character, characters_of
from clusterlab.analyses.events.coreference import resolved
from clusterlab.analyses.events.events import is_event, is_negated, participants
from clusterlab.analyses.events.order import in_story_order
from clusterlab.analyses.events.scheme import Scheme
from clusterlab.analyses.events.syntax import Syntax
from clusterlab.text.parsers.parse import Parse

RULES = 3
"""The version of the rules and word lists. Raise it when a parse would give another story."""

_NONE: Mapping[str, str] = MappingProxyType({})


class Mention(NamedTuple):
    """A name, description or pronoun. `start` and `end` are offsets into the parse's text."""

    character: int
    start: int
    end: int
    text: str


class Event(NamedTuple):
    """One character's part in what one verb tells."""

    character: int
    order: int
    start: int
    end: int
    verb: str
    verb_class: str
    type: str
    role: str
    negated: bool
    sentence_start: int
    sentence_end: int


class Story(NamedTuple):
    """Characters by number, mentions in the order of the text, events by character and order."""

    characters: list[Character]
    mentions: list[Mention]
    events: list[Event]


def story_of(
    parse: Parse,
    scheme: Scheme,
    merges: Mapping[str, str] = _NONE,
    genders: Mapping[str, str] = _NONE,
) -> Story:
    """The characters, mentions and events of a parse.

    `merges` maps a character's name to that of the one it joins; `genders`, to a corrected gender.
    """
    syntax = Syntax(parse)
    found = resolved(syntax)
    characters, numbers = characters_of(syntax, found, merges, genders)
    mentions, character_at = [], {}
    for phrase, entity in found:
        start, end = syntax.starts[phrase.first], syntax.ends[phrase.end - 1]
        mentions.append(Mention(numbers[entity], start, end, parse.text[start:end]))
        character_at[phrase.head] = numbers[entity]
    mentions.sort(key=lambda mention: (mention.start, mention.end))
    return Story(characters, mentions, _events(syntax, scheme, character_at))


def without_minor_characters(story: Story, kept: Collection[str] = ()) -> Story:
    """The story without its unnamed, rarely mentioned characters, except those named in `kept`."""
    characters = [one for one in story.characters if not one.passing or one.name in kept]
    numbers = {one.number for one in characters}
    return Story(
        characters,
        [mention for mention in story.mentions if mention.character in numbers],
        [event for event in story.events if event.character in numbers],
    )


def _events(syntax: Syntax, scheme: Scheme, character_at: Mapping[int, int]) -> list[Event]:
    """An event for each role that a character has in a verb, sorted by character and order.
    `character_at` maps the head token of each mention to its character's number."""
    events = []
    lengths: Counter[int] = Counter()
    for verb in in_story_order(syntax, [t for t in range(len(syntax)) if is_event(syntax, t)]):
        parts = [
            (character_at[t], role) for t, role in participants(syntax, verb) if t in character_at
        ]
        lemma, sentence = syntax.lemmas[verb], syntax.sentence[verb]
        verb_class, sub_class = scheme.types.get(lemma, ("", ""))
        for character, role in dict.fromkeys(parts):
            lengths[character] += 1
            events.append(
                Event(
                    character=character,
                    order=lengths[character],
                    start=syntax.starts[verb],
                    end=syntax.ends[verb],
                    verb=lemma,
                    verb_class=verb_class,
                    type=sub_class,
                    role=role,
                    negated=is_negated(syntax, verb),
                    sentence_start=syntax.starts[syntax.bounds[sentence]],
                    sentence_end=syntax.ends[syntax.bounds[sentence + 1] - 1],
                )
            )
    return sorted(events)
