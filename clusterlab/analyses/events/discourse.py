"""The reader's memory: who has been mentioned, how lately and how prominently, and who is speaking."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.mentions import PRONOUN, Phrase
from clusterlab.analyses.events.quotes import Quote
from clusterlab.analyses.events.syntax import OBJECTS, SUBJECTS, Syntax
from clusterlab.text.parsers.parse import ROOT

# Subjects are the most prominent and salience fades, as in Lappin and Leass (1994).
_PROMINENCE = {"subject": 1.0, "object": 0.5, "owner": 0.4, "other": 0.3}
_HALF_LIFE, _NOUN_HALF_LIFE = 40, 80
_HISTORY = 30
_MEMORY = 60
_FORESIGHT = 40
_SCENE = 200


@dataclass
class Turn:
    """Who says a quote, and to whom."""

    speaker: Entity | None = None
    addressee: Entity | None = None
    addressed: bool = False
    """Whether the addressee is more than a guess: named by the text, or the last to speak."""
    called: Entity | None = None
    """Whose name the words call the hearer by."""


class Discourse:
    """The story so far. It recalls a fixed number of entities, so a novel's time is linear."""

    def __init__(
        self,
        syntax: Syntax,
        phrases: Sequence[Phrase],
        around: Sequence[Quote | None],
        named: Mapping[Phrase, Entity],
    ) -> None:
        self.syntax = syntax
        self.around = around
        self.named = named
        self.said_with = {quote.verb: quote for quote in around if quote}
        self.phrase_at = {phrase.head: phrase for phrase in phrases}
        self.turns: dict[Quote, Turn] = {}
        self.referents: dict[int, Entity] = {}
        self._phrases = phrases
        self._heads = [phrase.head for phrase in phrases]
        self._recent: dict[Entity, None] = {}
        self._main_subjects = [
            head
            for head in self.phrase_at
            if self.role(head) == "subject"
            and not around[head]
            and syntax.relations[syntax.heads[head]] in ("root", "conj", "parataxis")
        ]

    def referent(self, token: int) -> Entity | None:
        """Whom the phrase with this head has been found to mean."""
        entity = self.referents.get(token)
        return entity.final if entity else None

    def referents_of(self, tokens: Sequence[int]) -> list[Entity]:
        """The entities that the phrases with these head tokens have been resolved to."""
        return [entity for entity in map(self.referent, tokens) if entity]

    def turn(self, token: int) -> Turn | None:
        """The turn that a token is spoken in."""
        quote = self.around[token]
        return self.turns.get(quote) if quote else None

    def partner(self, speaker: Entity | None, token: int) -> Entity | None:
        """The last one but `speaker` to have spoken in this scene."""
        for quote in islice(reversed(self.turns), _MEMORY):
            other = self.turns[quote].speaker
            if token - quote.end > _SCENE:
                break
            if other and other is not speaker and not quote.nested:
                return other.final
        return None

    def role(self, token: int) -> str:
        """A token's role in its clause: subject, object, owner or other."""
        relation = self.syntax.relations[token]
        if relation in SUBJECTS:
            return "subject"
        return "object" if relation in OBJECTS else "owner" if relation == "nmod:poss" else "other"

    def recent(self) -> Iterator[Entity]:
        """The entities last mentioned, the latest first."""
        return (e for e in islice(reversed(self._recent), _MEMORY) if not e.same_as)

    def coming(self, token: int) -> Sequence[Phrase]:
        """The next phrases after a token."""
        place = bisect_left(self._heads, token + 1)
        return self._phrases[place : place + _FORESIGHT]

    def salience(self, entity: Entity, token: int) -> float:
        """An entity's salience at a token: higher the more, and more recently, it was mentioned."""
        if not entity.phrases:
            return 0
        return float(entity.salience * 0.5 ** (abs(token - entity.phrases[-1].head) / _HALF_LIFE))

    def noun_salience(self, entity: Entity, token: int) -> float:
        """Salience from names and descriptions alone, which a misread pronoun cannot inflate."""
        return float(
            sum(
                _PROMINENCE[self.role(p.head)] * 0.5 ** (abs(token - p.head) / _NOUN_HALF_LIFE)
                for p in entity.phrases[-_HISTORY:]
                if p.kind != PRONOUN
            )
        )

    def record(self, phrase: Phrase, entity: Entity) -> None:
        """Take note that a phrase means this entity."""
        self.referents[phrase.head] = entity
        self.recall(phrase, entity)

    def recall(self, phrase: Phrase, entity: Entity) -> None:
        """Make an entity the most recently mentioned, and raise its salience."""
        entity.salience = self.salience(entity, phrase.head) + _PROMINENCE[self.role(phrase.head)]
        entity.phrases.append(phrase)
        if not self.around[phrase.head]:
            entity.narrated = phrase
        if phrase.kind != PRONOUN:
            entity.spelt_out = phrase
        self._recent.pop(entity, None)
        self._recent[entity] = None

    def clause(self, token: int) -> int:
        """The nearest verb above a token."""
        head = self.syntax.heads[token]
        while head != ROOT and not self.syntax.is_verb(head):
            head = self.syntax.heads[head]
        return head

    def clause_subjects(self, token: int) -> list[Entity]:
        """The subjects of the clause that a token stands in."""
        verb = self.clause(token)
        return [] if verb == ROOT else self.referents_of(self.syntax.subjects(verb))

    def topic(self, token: int) -> int | None:
        """The subject of the last main clause of the narration before a token."""
        place = bisect_left(self._main_subjects, token)
        return self._main_subjects[place - 1] if place else None

    def name_ahead(self, token: int) -> Entity | None:
        """Ann, for the *she* of “When she woke, Ann rose”."""
        place, sentence = bisect_left(self._main_subjects, token), self.syntax.sentence
        beside = self._main_subjects[max(place - 1, 0) : place + 1]
        near = [t for t in beside if sentence[t] == sentence[token]]
        if not near or near[0] <= token or self.around[token]:
            return None
        entity = self.named.get(self.phrase_at[near[0]])
        return entity.final if entity else None
