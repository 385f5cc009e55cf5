"""Chooses whom *he*, *she*, *they* and *it* mean."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from clusterlab.analyses.events.discourse import Discourse, Turn
from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.gender import CLOSE, OPPOSITE, UNKNOWN, is_certain
from clusterlab.analyses.events.mentions import NAME, PRONOUN, Phrase, is_person_noun
from clusterlab.analyses.events.syntax import SUBJECTS
from clusterlab.bundled import word_list
from clusterlab.text.parsers.parse import ROOT

Cues = dict[str, float]

WEIGHTS: Cues = {
    "addressee": -1.8,
    "described by this phrase": 0.9,
    "described once": 0.1,
    "distance": -0.3,
    "doubtful person": -1.0,
    "first named ahead": -0.2,
    "followed by who": 0.6,
    "gender opposed": -3.2,
    "gender stated": 1.3,
    "gender suggested": 1.1,
    "generic": -1.0,
    "has such a relative": 1.8,
    "in the same clause": -2.8,
    "is a relative already": -1.3,
    "last as I or you": -0.9,
    "last as part of a phrase": -0.6,
    "last as pronoun": 0.7,
    "listener": -0.3,
    "mentions": 0.3,
    "named ahead": 0.5,
    "named in the verb's complement": -3.0,
    "named in the words said": -3.0,
    "named later in the sentence": -0.7,
    "named, or as good as": 0.4,
    "namings": -0.2,
    "namings, before a run": 0.5,
    "nobody": -2.4,
    "noun in this sentence": 1.1,
    "noun subject of the last sentence": 0.5,
    "only in speech": -0.6,
    "opens its sentence": 0.7,
    "pronoun in this sentence": 0.9,
    "rank": -0.9,
    "right before a reflexive": 4.2,
    "right before and his": 2.0,
    "salience": 0.9,
    "salience, by nouns": -0.4,
    "speaker": -3.1,
    "spoke last": -1.8,
    "spoken of": 0.7,
    "subject of a lesser clause": -0.2,
    "subject of the clause above": 0.6,
    "subject to this object": -5.8,
    "subject to this other": -1.0,
    "subject to this owner": 0.4,
    "subject to this owner, as a noun": 0.2,
    "subject to this owner, as who": 1.7,
    "subject to this reflexive": 5.1,
    "topic": 0.5,
    "topic, as a noun": 0.6,
    "was spoken to": 0.3,
}
"""What each cue adds to a candidate's score, from `benchmarks/pronoun_rankers.py --fit`."""

_CANDIDATES = 8
_PLURAL_REACH = 150
_NEUTER_REACH = 50
_PAIR = 0.7
_QUOTE_REACH = 100
_LONG_RUN = 10
_STANDING = 3
"""A description that acts this often in a story does the work of a name."""


def candidates(
    discourse: Discourse, phrase: Phrase, answered: Turn | None
) -> Iterator[tuple[Entity | None, Cues]]:
    """Those whom a *he* or *she* may mean, with the cues for each. None is someone new.

    `answered`: where the pronoun's verb gives a reply, the turn before it.
    """
    opposite = OPPOSITE[phrase.gender]
    placed = [
        *_syntax_features(discourse, phrase),
        *_dialogue_features(discourse, phrase, answered),
    ]
    placed += _named_later(discourse, phrase)
    run = math.log(min(_run_ahead(discourse, phrase), _LONG_RUN) + 1)
    # “The king struck him” never means that he struck himself.
    direct = discourse.syntax.relations[phrase.head] == "obj"
    barred = [entity for entity, cue in placed if direct and cue == "subject to this object"]
    possible = (
        e
        for e in discourse.recent()
        if not (e.plural or e.label or e.stated == opposite or e in barred)
        and not (e.stated == UNKNOWN and is_certain(e.votes, opposite))
    )
    yield None, {"nobody": 1}
    ranked = list(islice(possible, _CANDIDATES))
    for rank, entity in enumerate(ranked):
        cues = _recency_features(discourse, phrase, entity, rank) | _entity_features(phrase, entity)
        # A story stays long only with those whom it often names.
        cues["namings, before a run"] = run * cues["namings"] / 3
        yield entity, cues | {cue: 1 for bearer, cue in placed if bearer is entity}
    ahead = discourse.name_ahead(phrase.head)
    if ahead and ahead.stated != opposite and ahead not in ranked:
        yield ahead, _entity_features(phrase, ahead) | {"first named ahead": 1}


def _entity_features(phrase: Phrase, entity: Entity) -> Cues:
    """The features of a pronoun's candidate that come from what kind of entity it is."""
    same, other = entity.votes[phrase.gender], entity.votes[OPPOSITE[phrase.gender]]
    lead = (same - other) / (same + other + CLOSE) if entity.stated == UNKNOWN else 0
    return {
        "gender stated": entity.stated != UNKNOWN,
        "gender suggested": max(lead, 0),
        "gender opposed": max(-lead, 0),
        "doubtful person": not entity.person and not same,
        "namings": math.log(min(entity.namings, 20) + 1),
        "named, or as good as": entity.person and (entity.named or entity.namings >= _STANDING),
        "generic": bool(entity.spelt_out and entity.spelt_out.generic),
        "described once": not entity.named and len(entity.phrases) == 1,
        "mentions": math.log(min(len(entity.phrases), 30) + 1),
    }


def _recency_features(discourse: Discourse, phrase: Phrase, entity: Entity, rank: int) -> Cues:
    """The features of a pronoun's candidate that come from where and how it was last mentioned."""
    syntax, token, quote = discourse.syntax, phrase.head, discourse.around[phrase.head]
    last = entity.phrases[-1] if quote else entity.narrated or entity.phrases[-1]
    role, was = discourse.role(token), discourse.role(last.head)
    sentences = abs(syntax.sentence[token] - syntax.sentence[last.head])
    pronoun = last.kind == PRONOUN and last.gender == phrase.gender
    relative = entity.owner is not None and not entity.named
    earlier_subject = was == "subject" and sentences > 0
    lesser = syntax.relations[syntax.heads[last.head]] in ("advcl", "acl:relcl", "ccomp")
    owned = syntax.words[syntax.heads[token]] if role == "owner" else ""
    return {
        "has such a relative": owned in entity.relatives,
        "is a relative already": is_person_noun(owned) and relative,
        "right before a reflexive": last.end == token and syntax.words[token].endswith("self"),
        "salience": math.log(discourse.salience(entity, token) + 0.02),
        "salience, by nouns": math.log(discourse.noun_salience(entity, token) + 0.02),
        "distance": math.log(abs(token - last.head) + 3),
        "rank": math.log(rank + 1),
        "subject of a lesser clause": earlier_subject and lesser,
        "noun subject of the last sentence": earlier_subject and sentences == 1 and not pronoun,
        "last as part of a phrase": syntax.relations[last.head] in ("nmod", "conj"),
        "last as pronoun": pronoun,
        "pronoun in this sentence": pronoun and not sentences,
        "noun in this sentence": last.kind != PRONOUN and not sentences,
        "described by this phrase": last.kind != PRONOUN and syntax.is_under(token, last.head),
        "followed by who": sentences < 2 and "who" in syntax.words[last.end : last.end + 2],
        "opens its sentence": sentences < 2
        and last.first - syntax.bounds[syntax.sentence[last.head]] < 2,
        "last as I or you": bool(quote) and last.noun in ("i", "you"),
        "spoken of": bool(quote and discourse.around[last.head]),
        "only in speech": not quote and not entity.narrated,
    }


def _syntax_features(discourse: Discourse, phrase: Phrase) -> Iterator[tuple[Entity | None, str]]:
    """Yield the entities that syntax favours or rules out for a pronoun, each with its feature."""
    syntax, token, referent = discourse.syntax, phrase.head, discourse.referent
    verb, head = discourse.clause(token), syntax.heads[token]
    role = "reflexive" if syntax.words[token].endswith("self") else discourse.role(token)
    if verb != ROOT:
        for subject in syntax.subjects(verb) if role != "subject" else ():
            kind = _if_noun(discourse, subject) if role == "owner" else ""
            yield referent(subject), f"subject to this {role}{kind}"
        if role == "owner" and "who" in syntax.lemmas_under(verb, *SUBJECTS):
            for entity in discourse.referents_of(syntax.subjects(verb)):
                yield entity, "subject to this owner, as who"
        for entity in discourse.clause_subjects(verb):
            yield entity, "subject of the clause above"
        if role in ("subject", "object"):
            for fellow in syntax.children(verb, "obj", "iobj", "obl"):
                yield referent(fellow), "in the same clause"
        if role == "subject" and syntax.relations[verb] == "acl:relcl":
            yield referent(syntax.heads[verb]), "in the same clause"
    if role == "owner" and syntax.relations[head] == "appos":
        yield referent(syntax.heads[head]), "in the same clause"
    if role == "owner" and syntax.word(token - 1) == "and" and is_person_noun(syntax.words[head]):
        yield referent(token - 2), "right before and his"
    if not discourse.around[token] and (topic := discourse.topic(token)) is not None:
        yield referent(topic), "topic" + _if_noun(discourse, topic)
    yield discourse.name_ahead(token), "named ahead"


def _dialogue_features(
    discourse: Discourse, phrase: Phrase, answered: Turn | None
) -> Iterator[tuple[Entity | None, str]]:
    """People seldom call themselves or their hearers *he*, or speak their own names."""
    if turn := discourse.turn(phrase.head):
        yield turn.speaker, "speaker"
        yield turn.addressee, "addressee" if turn.addressed else "listener"
    said = discourse.said_with.get(discourse.syntax.heads[phrase.head])
    if said and discourse.role(phrase.head) == "subject":
        for token in range(said.first, min(said.end, said.first + _QUOTE_REACH)):
            if (name := discourse.phrase_at.get(token)) and name.kind == NAME:
                yield discourse.named[name].final, "named in the words said"
    if answered:
        yield answered.speaker, "spoke last"
        yield answered.addressee, "was spoken to"


def _named_later(discourse: Discourse, phrase: Phrase) -> Iterator[tuple[Entity | None, str]]:
    """Yield each entity that is named later in a pronoun's sentence, with a feature that says
    how. In “he learnt that Tom had left”, he is not Tom."""
    syntax, token = discourse.syntax, phrase.head
    governs = discourse.role(token) == "subject"
    told = syntax.children(syntax.heads[token], "ccomp", "xcomp", "obj") if governs else []
    for name in discourse.coming(token):
        if syntax.sentence[name.head] != syntax.sentence[token]:
            break
        if name.kind == NAME and discourse.around[name.head] is discourse.around[token]:
            entity = discourse.named[name].final
            if entity is not discourse.name_ahead(token):
                yield entity, "named later in the sentence"
            if any(top > token and syntax.is_under(name.head, top) for top in told):
                yield entity, "named in the verb's complement"


def _run_ahead(discourse: Discourse, phrase: Phrase) -> int:
    """How often the pronoun recurs before a noun that it could stand for becomes a subject."""
    count = 0
    for other in discourse.coming(phrase.head):
        if discourse.around[other.head] is not discourse.around[phrase.head] or other.plural:
            continue
        fits = other.person and other.gender != OPPOSITE[phrase.gender]
        if other.kind == PRONOUN:
            count += other.noun == phrase.noun
        elif fits and discourse.role(other.head) == "subject":
            break
    return count


def _if_noun(discourse: Discourse, token: int) -> str:
    """A noun is surer ground than a pronoun, which may itself have been misread."""
    phrase = discourse.phrase_at.get(token)
    return ", as a noun" if phrase and phrase.kind != PRONOUN else ""


def scores(options: Sequence[Cues]) -> Sequence[float]:
    """A score for each candidate antecedent, from the weights of its features."""
    return [sum(WEIGHTS.get(cue, 0) * value for cue, value in cues.items()) for cues in options]


def gendered(discourse: Discourse, phrase: Phrase, answered: Turn | None) -> Entity | None:
    """Whom a *he* or *she* means. None for someone not yet mentioned."""
    entities, cues = zip(*candidates(discourse, phrase, answered), strict=True)
    odds: dict[Entity | None, float] = dict(zip(entities, map(math.exp, scores(cues)), strict=True))
    total = sum(odds.values())
    for entity, own in odds.items():
        if entity:
            entity.chances[phrase.gender] = entity.chances.get(phrase.gender, 0) + own / total
    return max(odds, key=odds.__getitem__)


def plural(discourse: Discourse, phrase: Phrase) -> list[Entity]:
    """The group or things that a *they* means, or the two people; nothing if none is in view."""
    token = phrase.head
    role, word = discourse.role(token), discourse.syntax.words[token]
    subjects = discourse.clause_subjects(token) if role != "subject" else []
    bound = role == "owner" or word == "themselves"
    recent = islice(discourse.recent(), 2 * _CANDIDATES)
    near = [e for e in recent if token - e.phrases[-1].head < _PLURAL_REACH]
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
    animate = syntax.lemmas[verb] in word_list("mind_verbs")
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
        if is_neuter(entity) and token - last < _NEUTER_REACH and (animate or ungendered):
            return entity
    return None
