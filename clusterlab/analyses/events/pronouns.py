"""Chooses whom *he*, *she*, *they* and *it* mean."""

import math
from collections.abc import Iterator
from itertools import islice

from clusterlab.analyses.events.discourse import Discourse, Turn
from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.gender import OPPOSITE, UNKNOWN
from clusterlab.analyses.events.mentions import DESCRIPTION, PRONOUN, Phrase, is_person_noun
from clusterlab.bundled import word_list

Cues = dict[str, float]

WEIGHTS: Cues = {
    "nobody": -5.0,
    "salience": 1.0,
    "distance": -0.6,
    "rank": -0.5,
    "mentions": 0.2,
    "gender stated": 1.0,
    "gender suggested": 2.5,
    "gender opposed": -4.0,
    "doubtful person": -2.0,
    "last as subject": 0.5,
    "last as pronoun": 0.5,
    "subject of a reflexive": 5.0,
    "subject of an owner": 2.0,
    "subject of an object": -5.0,
    "speaker or addressee": -4.0,
    "only in speech": -2.0,
    "spoke last": -2.0,
    "was spoken to": 1.0,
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
    syntax, token = discourse.syntax, phrase.head
    role, turn, quote = discourse.role(token), discourse.turn(token), discourse.around[token]
    opposite = OPPOSITE[phrase.gender]
    subjects = discourse.clause_subjects(token) if role != "subject" else []
    reflexive = syntax.words[token].endswith("self")
    binding = (
        "a reflexive"
        if reflexive
        else "an owner"
        if role == "owner"
        else "an object"
        if role == "object"
        else "another"
    )
    verb = discourse.clause(token)
    above = discourse.clause_subjects(verb) if verb >= 0 else []
    possible = (e for e in discourse.recent() if not (e.plural or e.label or e.stated == opposite))
    yield None, {"nobody": 1}
    for rank, entity in enumerate(islice(possible, _CANDIDATES)):
        last = entity.phrases[-1] if quote else entity.narrated or entity.phrases[-1]
        cues: Cues = {
            "salience": math.log(discourse.salience(entity, token) + 0.02),
            "distance": math.log(abs(token - last.head) + 3),
            "rank": math.log(rank + 1),
            "mentions": math.log(min(len(entity.phrases), 30)),
            f"last as {discourse.role(last.head)}": 1,
        }
        same, other = entity.votes[phrase.gender], entity.votes[opposite]
        if entity.stated != UNKNOWN:
            cues["gender stated"] = 1
        else:
            cue = "gender suggested" if same > other else "gender opposed"
            cues[cue] = abs(same - other) / (same + other + 1)
        if not entity.person and not same:
            cues["doubtful person"] = 1
        if entity.named:
            cues["named"] = 1
        if last.kind == PRONOUN and last.gender == phrase.gender:
            cues["last as pronoun"] = 1
        if syntax.sentence[last.head] == syntax.sentence[token]:
            cues["same sentence"] = 1
        elif role == "subject" == discourse.role(last.head) and syntax.relations[
            syntax.heads[last.head]
        ] in ("root", "conj"):
            cues["main subject before"] = 1
        if last.kind == DESCRIPTION and len(entity.phrases) == 1 and not entity.owner:
            cues["passing description"] = 1
        if entity in subjects:
            cues[f"subject of {binding}"] = 1
        elif entity in above:
            cues[f"subject above {'a subject' if role == 'subject' else 'another'}"] = 1
        if role == "subject" and discourse.clause(last.head) == verb and last.head < token:
            cues["same clause"] = 1
        if turn and entity in (turn.speaker, turn.addressee):
            cues["speaker" if entity is turn.speaker else "addressee"] = 1
        if quote and discourse.around[last.head]:
            cues["spoken of"] = 1
        if not quote and not entity.narrated:
            cues["only in speech"] = 1
        if answered and entity in (answered.speaker, answered.addressee):
            cues["spoke last" if entity is answered.speaker else "was spoken to"] = 1
        yield entity, cues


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
