"""Chooses whom *he*, *she*, *they* and *it* mean."""

import math
from collections.abc import Iterator
from itertools import islice

from clusterlab.analyses.events.discourse import Discourse, Turn
from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.gender import OPPOSITE, UNKNOWN
from clusterlab.analyses.events.mentions import PRONOUN, Phrase, is_person_noun
from clusterlab.bundled import word_list
from clusterlab.text.parsers.parse import ROOT

Cues = dict[str, float]

WEIGHTS: Cues = {
    "addressee": -2.0,
    "described once": 0.0,
    "distance": -0.0,
    "distance of the noun": -0.1,
    "doubtful person": -1.6,
    "first named ahead": -0.3,
    "gender opposed": -3.5,
    "gender stated": 1.2,
    "gender suggested": 1.2,
    "generic": -1.4,
    "in the same clause": -2.5,
    "in this quote": 0.4,
    "just introduced": -0.1,
    "last as owner": 0.0,
    "last as part of a phrase": -0.5,
    "last as pronoun": 0.5,
    "last as subject": 0.2,
    "listener": -1.0,
    "mentions": 0.1,
    "named ahead": 0.5,
    "namings": 0.0,
    "nobody": -3.1,
    "noun as subject": -0.1,
    "noun in this sentence": 0.9,
    "object again": 0.1,
    "only in speech": -0.5,
    "pronoun in this sentence": 0.2,
    "rank": -0.8,
    "right before a reflexive": 3.8,
    "salience": 0.6,
    "speaker": -2.3,
    "spoke last": -1.5,
    "spoken of": 0.9,
    "subject of the clause above": 0.5,
    "subject to this object": -2.9,
    "subject to this other": -1.3,
    "subject to this owner": 0.2,
    "subject to this reflexive": 1.6,
    "subject, then object": -0.2,
    "topic": 0.3,
    "was spoken to": 0.3,
}
"""What each cue adds to a candidate's score."""

_CANDIDATES = 8
_PLURAL_REACH = 150
_NEUTER_REACH = 50


def candidates(
    discourse: Discourse, phrase: Phrase, answered: Turn | None
) -> Iterator[tuple[Entity | None, Cues]]:
    """Those whom a *he* or *she* may mean, with the cues for each. None is someone new.

    `answered`: where the pronoun's verb gives a reply, the turn before it.
    """
    opposite = OPPOSITE[phrase.gender]
    possible = (e for e in discourse.recent() if not (e.plural or e.label or e.stated == opposite))
    placed = _places(discourse, phrase, answered)
    yield None, {"nobody": 1}
    ranked = list(islice(possible, _CANDIDATES))
    for rank, entity in enumerate(ranked):
        cues = _presence(discourse, phrase, entity, rank) | _nature(phrase, entity)
        yield entity, cues | {cue: 1 for bearer, cue in placed if bearer is entity}
    ahead = discourse.name_ahead(phrase.head)
    if ahead and ahead.stated != opposite and ahead not in ranked:
        yield ahead, _nature(phrase, ahead) | {"first named ahead": 1}


def _nature(phrase: Phrase, entity: Entity) -> Cues:
    """The cues in what the entity is."""
    same, other = entity.votes[phrase.gender], entity.votes[OPPOSITE[phrase.gender]]
    lead = (same - other) / (same + other + 1) if entity.stated == UNKNOWN else 0
    return {
        "gender stated": entity.stated != UNKNOWN,
        "gender suggested": max(lead, 0),
        "gender opposed": max(-lead, 0),
        "doubtful person": not entity.person and not same,
        "namings": math.log(min(entity.namings, 20) + 1),
        "generic": bool(entity.spelt_out and entity.spelt_out.generic),
        "described once": not entity.named and len(entity.phrases) == 1,
        "mentions": math.log(min(len(entity.phrases), 30) + 1),
    }


def _presence(discourse: Discourse, phrase: Phrase, entity: Entity, rank: int) -> Cues:
    """The cues in where and how the entity was last mentioned."""
    syntax, token, quote = discourse.syntax, phrase.head, discourse.around[phrase.head]
    last = entity.phrases[-1] if quote else entity.narrated or entity.phrases[-1]
    role, was = discourse.role(token), discourse.role(last.head)
    sentences = abs(syntax.sentence[token] - syntax.sentence[last.head])
    pronoun = last.kind == PRONOUN and last.gender == phrase.gender
    noun = entity.spelt_out or entity.phrases[0]
    return {
        "distance of the noun": math.log(abs(token - noun.head) + 3),
        "noun as subject": discourse.role(noun.head) == "subject",
        "right before a reflexive": last.end == token and syntax.words[token].endswith("self"),
        "salience": math.log(discourse.salience(entity, token) + 0.02),
        "distance": math.log(abs(token - last.head) + 3),
        "rank": math.log(rank + 1),
        "last as subject": was == "subject",
        "last as owner": was == "owner",
        "last as part of a phrase": syntax.relations[last.head] in ("nmod", "conj"),
        "last as pronoun": pronoun,
        "pronoun in this sentence": pronoun and not sentences,
        "noun in this sentence": last.kind != PRONOUN and not sentences,
        "object again": role in ("object", "other") and was in ("object", "other"),
        "subject, then object": role in ("object", "other") and was == "subject",
        "just introduced": last.kind != PRONOUN and len(entity.phrases) == 1 and was == "subject",
        "spoken of": bool(quote and discourse.around[last.head]),
        "in this quote": bool(quote) and discourse.around[last.head] is quote,
        "only in speech": not quote and not entity.narrated,
    }


def _places(
    discourse: Discourse, phrase: Phrase, answered: Turn | None
) -> list[tuple[Entity | None, str]]:
    """The entities that grammar or the conversation puts in a special place for this pronoun."""
    syntax, token = discourse.syntax, phrase.head
    role, verb, head = discourse.role(token), discourse.clause(token), syntax.heads[token]
    role = "reflexive" if syntax.words[token].endswith("self") else role
    placed: list[tuple[Entity | None, str]] = []
    if role != "subject":
        placed += [
            (entity, f"subject to this {role}") for entity in discourse.clause_subjects(token)
        ]
    if verb != ROOT:
        placed += [
            (entity, "subject of the clause above") for entity in discourse.clause_subjects(verb)
        ]
        if role in ("subject", "object"):
            fellows = syntax.children(verb, "obj", "iobj", "obl")
            placed += [(entity, "in the same clause") for entity in discourse.referents_of(fellows)]
        if role == "subject" and syntax.relations[verb] == "acl:relcl":
            placed.append((discourse.referent(syntax.heads[verb]), "in the same clause"))
    if role == "owner" and syntax.relations[head] == "appos":
        placed.append((discourse.referent(syntax.heads[head]), "in the same clause"))
    if not discourse.around[token]:
        placed += [(entity, "topic") for entity in discourse.topics(token)]
    placed.append((discourse.name_ahead(token), "named ahead"))
    if turn := discourse.turn(token):
        placed += [
            (turn.speaker, "speaker"),
            (turn.addressee, "addressee" if turn.addressed else "listener"),
        ]
    if answered:
        placed += [(answered.speaker, "spoke last"), (answered.addressee, "was spoken to")]
    return placed


def score(cues: Cues) -> float:
    """How well a candidate fits."""
    return sum(WEIGHTS.get(cue, 0) * value for cue, value in cues.items())


def gendered(discourse: Discourse, phrase: Phrase, answered: Turn | None) -> Entity | None:
    """Whom a *he* or *she* means. None for someone not yet mentioned."""
    return max(candidates(discourse, phrase, answered), key=lambda pair: score(pair[1]))[0]


def plural(discourse: Discourse, phrase: Phrase) -> Entity | None:
    """The group or the things that a *they* means, if any were mentioned lately."""
    token = phrase.head
    role, word = discourse.role(token), discourse.syntax.words[token]
    subjects = discourse.clause_subjects(token) if role != "subject" else []
    bound = role == "owner" or word == "themselves"

    def fit(entity: Entity) -> float:
        preference = (3 if entity.person else 1) if role != "object" else 1
        binding = (5 if bound else 0.01) if entity in subjects else 1
        return discourse.salience(entity, token) * preference * binding

    groups = [
        entity
        for entity in discourse.recent()
        if entity.plural
        and entity.phrases[-1].noun != "we"
        and token - entity.phrases[-1].head < (_PLURAL_REACH if entity.person else _NEUTER_REACH)
    ]
    return max(groups, key=fit, default=None)


def neuter(discourse: Discourse, phrase: Phrase) -> Entity | None:
    """The animal or thing that an *it* means, where the *it* speaks or carries on its deeds."""
    syntax, token = discourse.syntax, phrase.head
    role, verb = discourse.role(token), discourse.clause(token)
    if verb < 0 or syntax.lemmas[verb] in ("be", "seem", "happen", "appear", "become", "grow"):
        return None

    def is_neuter(entity: Entity) -> bool:
        human = any(is_person_noun(noun) and noun not in ("child", "baby") for noun in entity.nouns)
        return bool(entity.nouns) and not (human or entity.plural or entity.named)

    if role == "owner" or syntax.words[token] == "itself":
        return next(filter(is_neuter, discourse.clause_subjects(token)), None)
    if role != "subject":
        return None
    minded = syntax.lemmas[verb] in word_list("mind_verbs")
    for entity in islice(discourse.recent(), 4 if minded else 1):
        last = entity.phrases[-1].head
        carries_on = (
            discourse.role(last) == "subject" and discourse.around[last] is discourse.around[token]
        )
        if is_neuter(entity) and token - last < _NEUTER_REACH and (minded or carries_on):
            return entity
    return None
