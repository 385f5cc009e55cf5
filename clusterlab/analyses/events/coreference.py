"""Reads a story once from start to end, and settles whom each phrase means."""

from collections.abc import Sequence

from clusterlab.analyses.events import pronouns
from clusterlab.analyses.events.descriptions import Descriptions
from clusterlab.analyses.events.discourse import Discourse, Turn
from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.gender import OPPOSITE, UNKNOWN
from clusterlab.analyses.events.mentions import DESCRIPTION, NAME, PRONOUN, Phrase, phrases_of
from clusterlab.analyses.events.names import named_entities
from clusterlab.analyses.events.quotes import Quote, quotes_of
from clusterlab.analyses.events.speakers import is_reply, turn_of
from clusterlab.analyses.events.syntax import Syntax

_NAMING = (("named",), ("called",), (",", "named"), (",", "called"), ("whose", "name", "was"))
_NAMING += ((",", "whose", "name", "was"), ("who", "was", "called"), (",", "who", "was", "called"))  # type: ignore[assignment]
_BEFORE_ADDRESS = frozenset(",\"'“‘.!?;") | {"oh", "o", "dear", "--", "—"}
_AFTER_ADDRESS = frozenset(",.!?;:") | {"--", "—"}


def resolved(syntax: Syntax) -> list[tuple[Phrase, Entity]]:
    """Each mention of a character with whom it means, in the order of the text."""
    return _Reader(syntax).read()


class _Reader:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.quotes, around = quotes_of(syntax)
        self.phrases = phrases_of(syntax)
        self.named = named_entities(syntax, self.phrases)
        self.discourse = Discourse(syntax, self.phrases, around)
        self.descriptions = Descriptions(self.discourse)
        self.name_at = {phrase.first: phrase for phrase in self.named}
        self.narrator = Entity(label="the narrator")
        self.unattributed = Entity(label="unnamed speakers")
        self.they = Entity(plural=True, label="unnamed groups")
        self.groups: dict[tuple[Entity, ...], Entity] = {}
        self.listeners: list[tuple[Phrase, Turn]] = []
        self.done: set[Phrase] = set()

    def read(self) -> list[tuple[Phrase, Entity]]:
        steps: list[tuple[int, int, Quote | Phrase]] = [(q.first, 0, q) for q in self.quotes]
        steps += [(phrase.head, 1, phrase) for phrase in self.phrases]
        previous: dict[bool, Quote] = {}
        for _, _, step in sorted(steps, key=lambda step: step[:2]):
            if isinstance(step, Quote):
                self._begin(step, previous.get(step.nested))
                previous[step.nested] = step
            else:
                self._resolve(step)
        for phrase, turn in self.listeners:
            if turn.addressee:
                self.discourse.referents[phrase.head] = turn.addressee
        pairs = ((phrase, self.discourse.referent(phrase.head)) for phrase in self.phrases)
        return [(p, e) for p, e in pairs if e and (e.person or e.votes.total())]

    def _begin(self, quote: Quote, previous: Quote | None) -> None:
        """Settle the speaker first, even where “said she” comes after the words."""
        syntax, discourse = self.syntax, self.discourse
        replies = previous is not None and is_reply(discourse, quote, previous)
        answered = discourse.turns[previous] if previous and replies else None
        if quote.verb is not None and quote.verb >= quote.end:
            for token in range(quote.end, min(quote.verb + 8, len(syntax))):
                if discourse.around[token] is not discourse.around[quote.verb]:
                    break
                if syntax.sentence[token] > syntax.sentence[quote.verb]:
                    break
                if phrase := discourse.phrase_at.get(token):
                    speaks = token in syntax.subjects(quote.verb)
                    self._resolve(phrase, answered if speaks else None)
        turn = discourse.turns[quote] = turn_of(discourse, quote, previous)
        if answered and not answered.addressed and turn.speaker is not answered.speaker:
            answered.addressee = turn.speaker
        for token in range(quote.first, quote.end):
            phrase = self.name_at.get(token)
            if phrase and self._is_address(phrase) and discourse.around[token] is quote:
                called = self.named[phrase].final
                if called is turn.speaker and quote.verb is None:
                    turn.speaker = turn.addressee
                if called is not turn.speaker and called.person:
                    turn.addressee, turn.addressed = called, True
                    break

    def _is_address(self, phrase: Phrase) -> bool:
        """Whether a phrase in speech is set off as a vocative is."""
        syntax = self.syntax
        return (
            syntax.word(phrase.first - 1) in _BEFORE_ADDRESS
            and syntax.word(phrase.end) in _AFTER_ADDRESS
            and syntax.words[phrase.first] not in ("the", "a", "an", "his", "her", "their")
            and syntax.relations[phrase.head] != "conj"
            and self.discourse.around[phrase.head] is not None
        )

    def _resolve(self, phrase: Phrase, answered: Turn | None = None) -> None:
        if phrase in self.done:
            return
        self.done.add(phrase)
        if phrase.kind == PRONOUN:
            entity = self._pronoun(phrase, answered)
        else:
            entity = self._name(phrase) if phrase.kind == NAME else self._description(phrase)
        if entity:
            self.discourse.record(phrase, entity.final)
            self._join(phrase)

    def _pronoun(self, phrase: Phrase, answered: Turn | None) -> Entity | None:
        discourse = self.discourse
        turn = discourse.turn(phrase.head)
        speaker = (turn.speaker or self.unattributed).final if turn else self.narrator
        match phrase.noun:
            case "i":
                return speaker
            case "we":
                return speaker if speaker.plural else self._group((speaker,))
            case "you" if turn:
                self.listeners.append((phrase, turn))
                return turn.addressee
            case "they":
                return pronouns.plural(discourse, phrase) or self.they
            case "it":
                return pronouns.neuter(discourse, phrase)
            case "he" | "she":
                entity = pronouns.gendered(discourse, phrase, answered) or Entity(phrase.gender)
                entity.votes[phrase.gender] += 1
                return entity
        return None

    def _name(self, phrase: Phrase) -> Entity:
        syntax, entity = self.syntax, self.named[phrase].final
        before = syntax.words[max(phrase.first - 3, 0) : phrase.first]
        if before[1:] in (["name", "was"], ["name", "is"], ["was", "called"], ["was", "named"]):
            bearer = self.discourse.referent(phrase.first - 3)
            if (
                bearer
                and bearer is not entity
                and not (bearer.named or bearer.plural or bearer is self.unattributed)
            ):
                self._identify(bearer, entity)
        self.descriptions.index(entity)
        return entity

    def _identify(self, unnamed: Entity, named: Entity) -> None:
        if named.stated == OPPOSITE[unnamed.gender]:
            return
        unnamed.same_as = named
        named.votes += unnamed.votes
        named.nouns |= unnamed.nouns
        named.owner = named.owner or unnamed.owner
        named.person = True

    def _description(self, phrase: Phrase) -> Entity | None:
        syntax, discourse = self.syntax, self.discourse
        if turn := discourse.turn(phrase.head):
            honorific = syntax.words[phrase.first] == "your" and phrase.noun in (
                "majesty",
                "highness",
                "lordship",
                "ladyship",
                "excellency",
            )
            if honorific or (phrase.person and self._is_address(phrase)):
                return self._addressed(phrase, turn)
        if syntax.relations[phrase.head] == "pred":
            verb = syntax.heads[phrase.head]
            subjects = discourse.referents_of(syntax.subjects(verb))
            asserted = not {"not", "never", "if"} & {*syntax.lemmas_under(verb, "advmod", "mark")}
            if subjects and asserted and self._agrees(phrase, subjects[0]) and phrase.person:
                self.descriptions.learn(phrase, subjects[0])
            if subjects:
                return None
        if entity := self._apposed(phrase):
            self.descriptions.learn(phrase, entity)
            return entity
        return self.descriptions.resolve(phrase)

    def _addressed(self, phrase: Phrase, turn: Turn) -> Entity | None:
        """A vocative means the addressee, and may show who that is."""
        if not turn.addressed and (called := self.descriptions.known(phrase)):
            if called is not turn.speaker:
                turn.addressee, turn.addressed = called, True
        return turn.addressee if turn.addressee and self._agrees(phrase, turn.addressee) else None

    @staticmethod
    def _agrees(phrase: Phrase, entity: Entity) -> bool:
        return phrase.plural == entity.plural and entity.stated != OPPOSITE[phrase.gender]

    def _apposed(self, phrase: Phrase) -> Entity | None:
        """The bearer of the name in “a girl called Ann”, “his sister Ann” or “Ann, the cook”."""
        syntax, discourse = self.syntax, self.discourse
        entity = None
        for link in ((), (",",), *_NAMING):
            name = self.name_at.get(phrase.end + len(link))
            if name and tuple(syntax.words[phrase.end : name.first]) == link:
                apposed = syntax.relations[name.head] == "appos" and not syntax.children(
                    name.head, "conj"
                )
                if (
                    len(link) > 1
                    or link in _NAMING
                    or apposed
                    or (not link and syntax.relations[name.head] not in ("nsubj", "nmod:poss"))
                ):
                    entity = self.named[name].final
        if syntax.relations[phrase.head] == "appos" and syntax.word(phrase.first - 1) not in (
            ";",
            "and",
        ):
            other = discourse.phrase_at.get(syntax.heads[phrase.head])
            if other and other.kind != DESCRIPTION and phrase.first - other.end < 4:
                entity = entity or discourse.referent(other.head)
        return (
            entity
            if entity
            and phrase.person | (entity.stated == UNKNOWN)
            and self._agrees(phrase, entity)
            else None
        )

    def _join(self, phrase: Phrase) -> None:
        """After “Hansel and Gretel”, *they* may mean the two."""
        syntax, token = self.syntax, phrase.head
        while syntax.relations[token] == "conj" and syntax.heads[token] in self.discourse.phrase_at:
            token = syntax.heads[token]
        if token == phrase.head:
            return
        members = [e for e in self.discourse.referents_of(syntax.conjuncts(token)) if e.person]
        if len(set(members)) > 1 and phrase.head == max(syntax.conjuncts(token)):
            self.discourse.recall(self.discourse.phrase_at[token], self._group(members))

    def _group(self, members: Sequence[Entity]) -> Entity:
        key = tuple(dict.fromkeys(members))
        if key not in self.groups:
            self.groups[key] = self.groups.get(key[::-1]) or Entity(plural=True, members=key)
        return self.groups[key]
