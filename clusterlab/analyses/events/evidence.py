"""Gathers what the whole story shows of each name's gender, before any pronoun is resolved.

That keeps one early mistake from fixing a gender, and a newcomer from losing pronouns to others.
"""

from collections.abc import Iterator, Sequence

from clusterlab.analyses.events.gender import CLOSE, NOUN, OPPOSITE, UNKNOWN
from clusterlab.analyses.events.mentions import DESCRIPTION, NAME, PRONOUN, Phrase
from clusterlab.analyses.events.syntax import SUBJECTS, Syntax

_NEAR = 30
_QUOTE_MARKS = frozenset('"“”‘')


def gender_evidence(syntax: Syntax, phrases: Sequence[Phrase]) -> Iterator[tuple[Phrase, str, int]]:
    """Names, each with a gender and the votes for it."""
    singular = [p for p in phrases if not p.plural and p.noun not in ("it", "i", "you")]
    for index, name in enumerate(singular):
        if name.kind != NAME:
            continue
        rivals: set[str] = set()
        for phrase in singular[index + 1 : index + _NEAR]:
            if phrase.head - name.end > _NEAR:
                break
            if not _QUOTE_MARKS.isdisjoint(syntax.forms[name.end : phrase.head]):
                break
            if phrase.kind == PRONOUN:
                if not rivals - {OPPOSITE[phrase.gender]}:
                    yield name, phrase.gender, _votes(syntax, name, phrase)
                break
            if _is_said_of(syntax, phrase, name):
                if phrase.gender != UNKNOWN:
                    yield name, phrase.gender, NOUN
            elif phrase.person and not phrase.generic:
                rivals.add(phrase.gender)


def _is_said_of(syntax: Syntax, phrase: Phrase, name: Phrase) -> bool:
    """Whether a description is of a name's bearer, as in “Ann, a widow” and “Ann was a widow”."""
    head, relation = syntax.heads[phrase.head], syntax.relations[phrase.head]
    if phrase.kind != DESCRIPTION:
        return False
    if relation == "appos":
        return head == name.head and not syntax.children(phrase.head, "conj")
    denied = {"not", "never", "if"} & {*syntax.lemmas_under(head, "advmod", "mark")}
    return relation == "pred" and not denied and syntax.subjects(head) == [name.head]


def _votes(syntax: Syntax, name: Phrase, pronoun: Phrase) -> int:
    """How surely the first pronoun after a name means its bearer."""
    word = syntax.words[pronoun.head]
    same = syntax.sentence[name.head] == syntax.sentence[pronoun.head]
    owns = syntax.relations[pronoun.head] == "nmod:poss" or word.endswith("self")
    relative = "who" in syntax.words[name.end : min(name.end + 2, pronoun.head)]
    if syntax.relations[name.head] not in SUBJECTS and not (relative and same):
        return 0
    verb = syntax.heads[name.head]
    # The sentence goes back to the woman after “the woman whom Tom had married”.
    if syntax.relations[verb] == "acl:relcl" and not syntax.is_under(pronoun.head, verb):
        return 0
    return 2 * CLOSE if same and owns else CLOSE if owns or word in ("he", "she") else 0
