"""Chooses who says each quote, and to whom."""

from clusterlab.analyses.events.discourse import Discourse, Turn
from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.mentions import DESCRIPTION, is_person_noun
from clusterlab.analyses.events.quotes import Quote

_SPOKE_BEFORE = 5
_CONVERSATION = 80
"""The most tokens of narration that may part two turns of one conversation."""


def is_reply(discourse: Discourse, quote: Quote, previous: Quote) -> bool:
    """Whether a quote follows another so closely that it is another speaker's reply."""
    syntax = discourse.syntax
    if not previous.closed or previous.end > quote.first:
        return False
    if previous.end == quote.first:
        return True
    last = previous.end - 1 if previous.verb is None else max(previous.verb, previous.end - 1)
    if syntax.sentence[quote.first] != syntax.sentence[last] + 1:
        return False
    if syntax.paragraph[-1]:
        return syntax.paragraph[quote.first] != syntax.paragraph[last]
    # With no blank lines in the text, a line end may or may not end a paragraph.
    asked = syntax.words[previous.end - 2] == "?"
    return quote.verb is not None or ("\n" in syntax.gap(quote.first) and asked)


def turn_of(discourse: Discourse, quote: Quote, previous: Quote | None) -> Turn:
    """A quote's speaker and addressee: by its speech verb, else turn-taking, else who acted
    last."""
    syntax = discourse.syntax
    near = previous is not None and quote.first - previous.end < _CONVERSATION
    before = discourse.turns[previous] if previous and near else Turn()
    speaker = addressee = None
    if quote.verb is not None:
        speaker = next(iter(discourse.referents_of(syntax.subjects(quote.verb))), None)
        if speaker:
            speaker.speaks = True
        hearers = syntax.children(quote.verb, "obj", "iobj") + [
            token
            for token in syntax.children(quote.verb, "obl")
            if {"to", "unto", "of"} & {*syntax.lemmas_under(token, "case")}
        ]
        addressee = next((e for e in discourse.referents_of(hearers) if e is not speaker), None)
    if not speaker and previous and near:
        if is_reply(discourse, quote, previous):
            speaker = before.addressee or _most_salient(discourse, quote, before.speaker)
        elif not previous.closed or _continues(discourse, quote, previous):
            speaker = before.speaker
    speaker = speaker or _last_actor(discourse, quote) or _most_salient(discourse, quote, None)
    if addressee:
        return Turn(speaker, addressee, addressed=True)
    if before.speaker is speaker:
        hearer, addressed = before.addressee, before.addressed
    else:
        hearer, addressed = before.speaker, bool(before.speaker)
    return Turn(speaker, hearer or _most_salient(discourse, quote, speaker), addressed)


def _continues(discourse: Discourse, quote: Quote, previous: Quote) -> bool:
    """Whether a quote continues the previous one, with no more than “said he, rising.” between."""
    sentence = discourse.syntax.sentence
    if previous.verb is None or previous.verb < previous.end:
        return False
    return sentence[quote.first] <= sentence[previous.verb] + 1


def _is_human(entity: Entity) -> bool:
    """Whether an entity is human enough to be the speaker of a quote with no speech verb."""
    first = entity.phrases[0] if entity.phrases else None
    return entity.person and (
        first is None or first.kind != DESCRIPTION or is_person_noun(first.noun)
    )


def _last_actor(discourse: Discourse, quote: Quote) -> Entity | None:
    """The main subject of the sentence before the quote."""
    syntax = discourse.syntax
    if not quote.first:
        return None
    for token in range(syntax.bounds[syntax.sentence[quote.first - 1]], quote.first):
        if syntax.relations[token] == "root" and not discourse.around[token]:
            actors = discourse.referents_of(syntax.subjects(token))
            return next((entity for entity in actors if entity.speaks or _is_human(entity)), None)
    return None


def _most_salient(discourse: Discourse, quote: Quote, other: Entity | None) -> Entity | None:
    """The partner of `other` in conversation, or else the one whom the narration has most in view."""
    if other and (partner := discourse.partner(other, quote.first)):
        return partner
    present = (
        e for e in discourse.recent() if e.narrated and e.person and not e.plural and e is not other
    )

    def presence(entity: Entity) -> float:
        weight = _SPOKE_BEFORE if entity.speaks else 1 if _is_human(entity) else 0
        return discourse.salience(entity, quote.first) * weight

    return max(present, key=presence, default=None)
