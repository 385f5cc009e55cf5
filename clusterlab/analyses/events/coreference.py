"""Reads a story once from start to end, and settles whom each phrase means."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from clusterlab.analyses.events import pronouns
from clusterlab.analyses.events.descriptions import Descriptions
from clusterlab.analyses.events.discourse import Discourse, Turn
from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.gender import CLOSE, IN_A_RUN, NOUN, OPPOSITE, UNKNOWN, likely
from clusterlab.analyses.events.mentions import (
    DESCRIPTION,
    NAME,
    POLITE,
    PRONOUN,
    Phrase,
    is_set_off,
    phrases_of,
)
from clusterlab.analyses.events.names import named_entities
from clusterlab.analyses.events.quotes import Quote, quotes_of
from clusterlab.analyses.events.speakers import is_reply, turn_of
from clusterlab.analyses.events.syntax import Syntax, word_set
from clusterlab.text.parsers.parse import ROOT

_NAMING = [
    tuple(f"{comma} {link}".split())
    for comma in ("", ",")
    for link in (
        *("named", "called", "whose name was", "who was called", "who was named", "by name"),
        *("by the name of", "of the name of", "known as", "whose name is"),
    )
]
_HONORIFICS = word_set("majesty highness lordship ladyship excellency")
_KIN = word_set("father mother papa mamma mama ma pa grandmother granny grandfather wife husband")
_LONGEST_TAG = 8
_ANSWERS = 4
"""How often someone with a name must answer to another one for the two to be joined."""
_SPOKEN = 8
"""A name is one that only speakers use if the narration has under one in this many of its uses."""


def resolved(syntax: Syntax) -> list[tuple[Phrase, Entity]]:
    """Resolve coreference: each mention of a character with its entity, in text order."""
    return _Resolver(syntax).read()


class _Resolver:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.quotes, around = quotes_of(syntax)
        self.phrases = phrases_of(syntax)
        self.named = named_entities(syntax, self.phrases)
        self.discourse = Discourse(syntax, self.phrases, around, self.named)
        self.descriptions = Descriptions(self.discourse, self.named.values())
        self.name_at = {phrase.first: phrase for phrase in self.named}
        self.narrator = Entity(label="the narrator")
        self.unattributed = Entity(label="unnamed speakers")
        self.they = Entity(plural=True, label="unnamed groups")
        self.groups: dict[tuple[Entity, ...], Entity] = {}
        self.listeners: list[tuple[Phrase, Turn]] = []
        self.done: set[Phrase] = set()
        self.answering_to: dict[Entity, Counter[Entity]] = {}

    def read(self) -> list[tuple[Phrase, Entity]]:
        """Resolve quotes and phrases in text order, and return each mention with its entity."""
        steps: list[tuple[int, int, Quote | Phrase]] = [(q.first, 0, q) for q in self.quotes]
        steps += [(phrase.head, 1, phrase) for phrase in self.phrases]
        previous: dict[bool, Quote] = {}
        for _, _, step in sorted(steps, key=lambda step: step[:2]):
            if isinstance(step, Quote):
                self._attribute_quote(step, previous.get(step.nested))
                previous[step.nested] = step
            else:
                self._resolve(step)
        self._merge_nicknames()
        self._infer_missing_genders()
        for phrase, turn in self.listeners:
            if turn.addressee:
                self.discourse.referents[phrase.head] = turn.addressee
        pairs = ((phrase, self.discourse.referent(phrase.head)) for phrase in self.phrases)
        return [(p, e) for p, e in pairs if e and (e.person or e.votes.total())]

    def _attribute_quote(self, quote: Quote, previous: Quote | None) -> None:
        """Find a quote's speaker and addressee, even where “said she” comes after the words."""
        syntax, discourse = self.syntax, self.discourse
        replies = previous is not None and is_reply(discourse, quote, previous)
        answered = discourse.turns[previous] if previous and replies else None
        if quote.verb is not None and quote.verb >= quote.end:
            for token in range(quote.end, min(quote.verb + _LONGEST_TAG, len(syntax))):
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
        replier = turn.speaker if quote.verb is not None else None
        if answered and answered.called and replier and replier is not answered.speaker:
            self.answering_to.setdefault(answered.called, Counter())[replier] += 1
        for token in range(quote.first, quote.end):
            phrase = self.name_at.get(token)
            if phrase and self._is_vocative(phrase) and discourse.around[token] is quote:
                called = self.named[phrase].final
                if called is turn.speaker and quote.verb is None:
                    turn.speaker = turn.addressee
                if called is not turn.speaker and called.person:
                    if turn.addressed and turn.addressee:
                        self.answering_to.setdefault(called, Counter())[turn.addressee] += 1
                    turn.addressee, turn.addressed, turn.called = called, True, called
                    break

    def _is_vocative(self, phrase: Phrase) -> bool:
        """Whether a phrase is a vocative in a quote. “Ann? Is that her name?” only echoes a
        name."""
        syntax = self.syntax
        echoed = (
            phrase.kind == NAME and syntax.word(phrase.end) == "?" and self._opens_quote(phrase)
        )
        spoken = self.discourse.around[phrase.head] is not None
        return spoken and not echoed and is_set_off(syntax, phrase)

    def _opens_quote(self, phrase: Phrase) -> bool:
        quote = self.discourse.around[phrase.head]
        return quote is not None and quote.first + 1 == phrase.first

    def _stands_alone(self, name: Phrase) -> bool:
        """Whether a name opens its sentence or quote, as a cry such as “Pooh!” also does."""
        return not (name.titles or self.syntax.word(name.first - 1) in (",", "is", "was", "dear"))

    def _merge_nicknames(self) -> None:
        """Merge a name that only speakers use with whoever most answers to it: Lizzy is
        Elizabeth."""
        claims: dict[Entity, list[tuple[int, Entity]]] = {}
        for called, hearers in self.answering_to.items():
            names = [phrase for phrase in called.phrases if phrase.kind == NAME]
            narrated = sum(self.discourse.around[phrase.head] is None for phrase in names)
            del hearers[called]
            spoken = _SPOKEN * narrated < len(names) and not all(map(self._stands_alone, names))
            if hearers and spoken:
                (hearer, count), *others = hearers.most_common(2)
                if all(count >= 2 * n for _, n in others) and 2 * _SPOKEN * count > len(names):
                    claims.setdefault(hearer, []).append((count, called))
        for hearer, rivals in claims.items():
            count, called = max(rivals, key=lambda claim: claim[0])
            if hearer.final is self.narrator:
                self.narrator.votes[called.gender] += NOUN * count
                self._merge(called.final, self.narrator)
            elif not hearer.final.named:
                self._merge(hearer.final, called.final)
            elif count >= _ANSWERS:
                self._merge(called.final, hearer.final)

    def _infer_missing_genders(self) -> None:
        """Infer the gender of named people with no pronoun from the pronouns that they nearly
        won."""
        for entity in dict.fromkeys(entity.final for entity in self.named.values()):
            ungendered = entity.person and not entity.votes.total()
            if ungendered and (gender := likely(entity.chances)) != UNKNOWN:
                entity.votes[gender] += IN_A_RUN

    def _resolve(self, phrase: Phrase, answered: Turn | None = None) -> None:
        """Find the entity that a phrase refers to and record it, once for each phrase."""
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
        """The entity that a pronoun refers to, if any. `answered` is the turn that it replies
        to."""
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
                meant = pronouns.plural(discourse, phrase)
                return self._group(meant) if len(meant) > 1 else meant[0] if meant else self.they
            case "it":
                return pronouns.neuter(discourse, phrase)
            case "he" | "she":
                entity = pronouns.gendered(discourse, phrase, answered) or Entity(phrase.gender)
                close = entity.phrases and entity.phrases[-1].kind != PRONOUN
                entity.votes[phrase.gender] += CLOSE if close else IN_A_RUN
                return entity
        return None

    def _name(self, phrase: Phrase) -> Entity:
        """The entity of a name, after merging into it any unnamed one that the text gives that
        name."""
        entity = self.named[phrase].final
        for bearer in self.discourse.referents_of(self._bearers(phrase)):
            if bearer is self.narrator:
                self.answering_to.setdefault(entity, Counter())[bearer] += 1
            elif not bearer.named:
                self._merge(bearer, entity)
        if not entity.phrases and entity.person and not self.discourse.around[phrase.head]:
            for bearer in islice(self.discourse.recent(), 3):
                unintroduced = (
                    not (bearer.nouns or bearer.label or bearer.named) and bearer.stated != UNKNOWN
                )
                if unintroduced and bearer.gender == entity.gender:
                    self._merge(bearer, entity)
        self.descriptions.index(entity)
        return entity

    def _bearers(self, name: Phrase) -> list[int]:
        """The head tokens of whoever gets a name in “her name was Ann” or “she was called Ann”."""
        syntax, first = self.syntax, name.first
        while syntax.word(first - 1) in ('"', "“", "‘", "'"):
            first -= 1
        before = [syntax.word(token) for token in range(first - 2, first)]
        if before[0] == "name" and before[1] in ("was", "is", "'s"):
            return [first - 3 - (syntax.word(first - 3) == "'s")]
        if before[1] in ("called", "named", "christened") and syntax.is_passive(first - 1):
            return syntax.subjects(first - 1)
        if before[0] in ("called", "named", "christened") and before[1] in ("him", "her"):
            return [first - 1]
        if before[1] in ("was", "is") and syntax.relations[name.head] == "pred":
            verb = syntax.heads[name.head]
            if "if" not in syntax.lemmas_under(verb, "mark"):
                subjects = map(self.discourse.phrase_at.get, syntax.subjects(verb))
                return [p.head for p in subjects if p and p.kind == DESCRIPTION and p.person]
        return []

    def _merge(self, other: Entity, named: Entity) -> None:
        """Make one entity part of another, unless their genders differ."""
        if other is named or other.plural or other.label:
            return
        if named.gender == OPPOSITE[other.gender]:
            return
        other.same_as = named
        named.votes += other.votes
        named.nouns |= other.nouns
        named.modifiers |= other.modifiers
        named.owner = named.owner or other.owner
        named.narrated = named.narrated or other.narrated
        named.person = True

    def _description(self, phrase: Phrase) -> Entity | None:
        """The entity that a noun phrase refers to. None for a predicate, as in “she was a
        widow”."""
        syntax, discourse = self.syntax, self.discourse
        if phrase.noun in _HONORIFICS and (owners := syntax.children(phrase.head, "nmod:poss")):
            return discourse.referent(owners[0])
        turn, polite = discourse.turn(phrase.head), phrase.noun in POLITE
        if polite or (phrase.person and self._is_vocative(phrase)):
            return self._addressed(phrase, turn) if turn else None
        if (verb := self._copula(phrase)) is not None:
            subjects = discourse.referents_of(syntax.subjects(verb))
            doubts = {"not", "never", "if"} & {*syntax.lemmas_under(verb, "advmod", "mark")}
            may_be = subjects and (subjects[0].person or not phrase.plural)
            if may_be and not doubts and phrase.person and self._agrees(phrase, subjects[0]):
                self.descriptions.learn(phrase, subjects[0])
            if subjects:
                return None
        if entity := self._apposed(phrase):
            self.descriptions.learn(phrase, entity)
            return entity
        return self.descriptions.resolve(phrase)

    def _copula(self, phrase: Phrase) -> int | None:
        """The verb that says this description of its subject: “was a widow”, “became king”."""
        syntax = self.syntax
        token = syntax.top(phrase.head, "conj", "appos", "dep")
        verb = syntax.heads[token]
        if syntax.relations[token] == "pred":
            return verb
        linking = verb != ROOT and syntax.lemmas[verb] in ("become", "seem", "remain")
        return verb if linking and syntax.relations[token] in ("xcomp", "obj") else None

    def _addressed(self, phrase: Phrase, turn: Turn) -> Entity | None:
        """The entity that a vocative refers to. It becomes the turn's addressee if none was
        named."""
        if not turn.addressed:
            kin = turn.speaker and phrase.noun in _KIN
            called = self.descriptions.relative(turn.speaker, phrase.noun) if turn.speaker else None
            called = called or self.descriptions.known(phrase)
            if kin and not called:
                called = Entity(phrase.gender, owner=turn.speaker)
                self.descriptions.learn(phrase, called)
            if called and called is not turn.speaker:
                turn.addressee, turn.addressed = called, True
        return turn.addressee if turn.addressee and self._agrees(phrase, turn.addressee) else None

    @staticmethod
    def _agrees(phrase: Phrase, entity: Entity) -> bool:
        """Whether a phrase agrees with an entity in number and gender."""
        return phrase.plural == entity.plural and entity.stated != OPPOSITE[phrase.gender]

    def _apposed(self, phrase: Phrase) -> Entity | None:
        """The bearer of the name in “a girl called Ann”, “his sister Ann” or “Ann, the cook”."""
        syntax, discourse = self.syntax, self.discourse
        entity = None
        for link in ((), (",",), *_NAMING):
            name = self.name_at.get(phrase.end + len(link))
            if name and tuple(syntax.words[phrase.end : name.first]) == link:
                relation = syntax.relations[name.head]
                apposed = relation == "appos" and not syntax.children(name.head, "conj")
                adjoining = not link and relation not in ("nsubj", "nmod:poss", "obj")
                if link in _NAMING or apposed or adjoining:
                    entity = self.named[name].final
        if syntax.relations[phrase.head] == "appos" and not entity:
            other = discourse.phrase_at.get(syntax.heads[phrase.head])
            if other and other.kind != DESCRIPTION and 0 <= phrase.first - other.end < 4:
                entity = discourse.referent(other.head)
        if entity and (phrase.person or entity.stated == UNKNOWN) and self._agrees(phrase, entity):
            return entity
        return None

    def _join(self, phrase: Phrase) -> None:
        """Make a group of coordinated people, so that *they* can refer to “Hansel and Gretel”."""
        syntax, token = self.syntax, phrase.head
        while syntax.relations[token] == "conj" and syntax.heads[token] in self.discourse.phrase_at:
            token = syntax.heads[token]
        if token == phrase.head:
            return
        members = [e for e in self.discourse.referents_of(syntax.conjuncts(token)) if e.person]
        if len(set(members)) > 1 and phrase.head == max(syntax.conjuncts(token)):
            self.discourse.recall(self.discourse.phrase_at[token], self._group(members))

    def _group(self, members: Sequence[Entity]) -> Entity:
        """The one plural entity with these members, which is made on first use."""
        key = tuple(dict.fromkeys(members))
        if key not in self.groups:
            self.groups[key] = self.groups.get(key[::-1]) or Entity(plural=True, members=key)
        return self.groups[key]
