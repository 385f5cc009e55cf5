"""Chooses whom *he*, *she*, *they* and *it* mean."""

import math
from collections.abc import Iterator
from itertools import islice

from clusterlab.analyses.events.discourse import Discourse, Turn
from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.gender import OPPOSITE, UNKNOWN
from clusterlab.analyses.events.mentions import NAME, PRONOUN, Phrase, is_person_noun
from clusterlab.bundled import word_list
from clusterlab.text.parsers.parse import ROOT

Cues = dict[str, float]

WEIGHTS: Cues = {
    "addressee": -1.8,
    "described once": 0.3,
    "distance": -0.3,
    "distance of the noun": 0.0,
    "doubtful person": -1.4,
    "first named ahead": -0.2,
    "gender opposed": -3.6,
    "gender stated": 1.1,
    "gender suggested": 1.2,
    "generic": -1.5,
    "has such a relative": 1.8,
    "in the same clause": -2.6,
    "in this quote": -0.1,
    "is a relative already": -1.2,
    "just introduced": -0.1,
    "last as owner": 0.0,
    "last as part of a phrase": -0.4,
    "last as pronoun": 0.5,
    "last as subject": 0.2,
    "listener": -1.4,
    "mentions": 0.1,
    "named ahead": 0.5,
    "named in the words said": -3.0,
    "namings": 0.1,
    "nobody": -3.3,
    "noun as subject": -0.3,
    "noun in this sentence": 0.8,
    "object again": -0.2,
    "only in speech": -0.6,
    "pronoun in this sentence": 0.3,
    "rank": -0.7,
    "right before a reflexive": 4.1,
    "salience": 0.7,
    "speaker": -2.5,
    "spoke last": -1.3,
    "spoken of": 0.5,
    "subject of the clause above": 0.7,
    "subject to this object": -2.8,
    "subject to this other": -1.2,
    "subject to this owner": -0.4,
    "subject to this owner, as a noun": 0.5,
    "subject to this reflexive": 2.5,
    "subject, then object": -0.2,
    "topic": 0.1,
    "topic, as a noun": 0.6,
    "was spoken to": 0.3,
}
"""What each cue adds to a candidate's score."""

_CANDIDATES = 8
_PLURAL_REACH = 150
_NEUTER_REACH = 50
_PAIR = 0.7
_QUOTE_REACH = 100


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
    owned = syntax.words[syntax.heads[token]] if role == "owner" else ""
    return {
        "has such a relative": owned in entity.relatives,
        "is a relative already": is_person_noun(owned)
        and entity.owner is not None
        and not entity.named,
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
    if verb != ROOT:
        for subject in syntax.subjects(verb) if role != "subject" else ():
            cue = f"subject to this {role}"
            placed.append(
                (
                    discourse.referent(subject),
                    cue + _if_noun(discourse, subject) * (role == "owner"),
                )
            )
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
        placed += [
            (discourse.referent(t), "topic" + _if_noun(discourse, t))
            for t in discourse.topics(token)
        ]
    placed.append((discourse.name_ahead(token), "named ahead"))
    if turn := discourse.turn(token):
        placed += [
            (turn.speaker, "speaker"),
            (turn.addressee, "addressee" if turn.addressed else "listener"),
        ]
    if role == "subject" and (said := discourse.said_with.get(head)):
        tokens = range(said.first, min(said.end, said.first + _QUOTE_REACH))
        names = (discourse.phrase_at.get(token) for token in tokens)
        placed += [
            (discourse.named[name].final, "named in the words said")
            for name in names
            if name and name.kind == NAME
        ]
    if answered:
        placed += [(answered.speaker, "spoke last"), (answered.addressee, "was spoken to")]
    return placed


def _if_noun(discourse: Discourse, token: int) -> str:
    """A noun is surer ground than a pronoun, which may itself have been misread."""
    phrase = discourse.phrase_at.get(token)
    return ", as a noun" if phrase and phrase.kind != PRONOUN else ""


def score(cues: Cues) -> float:
    """How well a candidate fits."""
    return sum(WEIGHTS.get(cue, 0) * value for cue, value in cues.items())


def gendered(discourse: Discourse, phrase: Phrase, answered: Turn | None) -> Entity | None:
    """Whom a *he* or *she* means. None for someone not yet mentioned."""
    return max(candidates(discourse, phrase, answered), key=lambda pair: score(pair[1]))[0]


def plural(discourse: Discourse, phrase: Phrase) -> list[Entity]:
    """The group or things that a *they* means, or the two people; nothing if none is in view."""
    token = phrase.head
    role, word = discourse.role(token), discourse.syntax.words[token]
    subjects = discourse.clause_subjects(token) if role != "subject" else []
    bound = role == "owner" or word == "themselves"
    near = [
        e
        for e in islice(discourse.recent(), 2 * _CANDIDATES)
        if token - e.phrases[-1].head < _PLURAL_REACH
    ]
    fits: list[tuple[float, list[Entity]]] = [(0, [])]
    for entity in near:
        if entity.plural and entity.phrases[-1].noun != "we":
            preference = 3 if entity.person and role != "object" else 1
            binding = (5 if bound else 0.01) if entity in subjects else 1
            fits.append((discourse.salience(entity, token) * preference * binding, [entity]))
    singles = [e for e in near if e.person and not (e.plural or e.label) and e.narrated]
    pair = sorted(singles, key=lambda entity: -discourse.salience(entity, token))[:2]
    if len(pair) == 2 and role != "object" and not discourse.around[token]:
        fits.append((_PAIR * min(discourse.salience(pair[1], token), 1), pair))
    return max(fits, key=lambda fit: fit[0])[1]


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
    for rank, entity in enumerate(islice(discourse.recent(), _CANDIDATES // 2)):
        last = entity.phrases[-1].head
        carries_on = (
            rank == 0
            and discourse.role(last) == "subject"
            and discourse.around[last] is discourse.around[token]
        )
        leads = (
            entity.person and discourse.salience(entity, token) > 1 and not discourse.around[token]
        )
        ungendered = not entity.votes.total() and (carries_on or leads)
        if is_neuter(entity) and token - last < _NEUTER_REACH and (minded or ungendered):
            return entity
    return None
