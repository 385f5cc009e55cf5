"""Finds the verbs that are events, and who does and undergoes each."""

from collections.abc import Iterator

from clusterlab.analyses.events.syntax import OBJECTS, SUBJECTS, Syntax, word_set

AGENT, PATIENT = "agent", "patient"

_NOT_EVENTS = ("aux", "aux:pass", "cop", "amod", "compound", "case", "mark", "fixed")
_AUXILIARIES = word_set("be will shall would should can could may might must ought")
_NEGATIONS = frozenset(("not", "n't", "never", "neither", "nor", "without", "nowhere"))
_NONE = frozenset(("nothing", "nobody", "none", "naught", "nought"))
# After “did not fail to” or “could not help”, the deed is done.
_REVERSING = word_set("help fail cease hesitate forget neglect refuse scruple stop")
# “Was gone” and “is come” are perfects, not passives.
_INTRANSITIVE = word_set("go come arrive fall rise become die flee")


def is_event(syntax: Syntax, verb: int) -> bool:
    """Whether a token is a full verb: no auxiliary, copula, or participle before a noun."""
    lemma = syntax.lemmas[verb]
    if not syntax.is_verb(verb) or syntax.relations[verb] in _NOT_EVENTS or lemma in _AUXILIARIES:
        return False
    if syntax.word(verb + 1) == "to" and syntax.children(verb, "xcomp"):
        return lemma != "have" and syntax.words[verb] not in ("used", "going")
    if lemma in ("have", "do"):
        return (
            bool(syntax.children(verb, "obj", "xcomp", "ccomp"))
            or syntax.word(verb + 1) == "so"
            or syntax.is_passive(verb)
        )
    return lemma[:1].isalpha() and lemma != "dear"


def participants(syntax: Syntax, verb: int) -> Iterator[tuple[int, str]]:
    """The head of each agent and patient of a verb, with its role."""
    subjects, objects = syntax.subjects(verb), syntax.arguments(verb, *OBJECTS)
    if syntax.is_passive(verb) and syntax.lemmas[verb] not in _INTRANSITIVE:
        agents, patients = syntax.arguments(verb, "obl:agent"), subjects + objects
    else:
        agents, patients = subjects, objects or _unmarked_object(syntax, verb)
    yield from ((token, AGENT) for token in agents if not _is_nobody(syntax, token))
    yield from ((token, PATIENT) for token in patients if not _is_nobody(syntax, token))


def _unmarked_object(syntax: Syntax, verb: int) -> list[int]:
    """The noun that is a relative clause's object with no pronoun, as in “the girl he loved”."""
    if syntax.relations[verb] != "acl:relcl" or syntax.children(verb, "obl", "xcomp", "ccomp"):
        return []
    noun, subjects = syntax.heads[verb], syntax.children(verb, *SUBJECTS)
    return [noun] if subjects[:1] == [noun + 1] and noun not in syntax.subjects(verb) else []


def _is_nobody(syntax: Syntax, noun: int) -> bool:
    """Whether a noun has the determiner *no*."""
    return "no" in syntax.lemmas_under(noun, "det")


def is_negated(syntax: Syntax, verb: int) -> bool:
    """Whether the text denies the event."""
    if any(_denies(syntax, t, verb) for t in syntax.children(verb, "advmod", "mark", "cc", "aux")):
        return True
    for noun in syntax.children(verb, *SUBJECTS, "obj"):
        if syntax.words[noun] in _NONE or _is_nobody(syntax, noun):
            return True
    head, relation = syntax.heads[verb], syntax.relations[verb]
    if not syntax.is_verb(head):
        return False
    joins = {syntax.words[t] for t in syntax.children(head, "cc") + syntax.children(verb, "cc")}
    if relation == "conj" and "nor" in joins:
        return True
    if syntax.children(verb, *SUBJECTS, "aux"):
        return False
    if relation == "xcomp":
        return syntax.lemmas[head] not in _REVERSING and is_negated(syntax, head)
    shares_auxiliary = syntax.tags[verb] == syntax.tags[head] == "VB" and "but" not in joins
    return relation == "conj" and (shares_auxiliary or "or" in joins) and is_negated(syntax, head)


def _denies(syntax: Syntax, token: int, verb: int) -> bool:
    """Whether a dependent token, such as *not* or *no longer*, negates the verb."""
    word = syntax.words[token]
    if word in ("longer", "more"):
        return syntax.word(token - 1) == "no"
    reach = verb if word == "nor" else verb + 2
    return word in _NEGATIONS and token <= reach and syntax.word(token + 1) != "only"
