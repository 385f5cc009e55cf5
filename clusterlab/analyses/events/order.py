"""The order of events: that of the text, corrected for the past perfect, *before* and *after*."""

from collections.abc import Sequence

from clusterlab.analyses.events.syntax import Syntax
from clusterlab.text.parsers.parse import ROOT

_EARLIER, _LATER = -1, 1


def in_story_order(syntax: Syntax, verbs: Sequence[int]) -> list[int]:
    """The verbs, given in the order of the text, in the order of their events."""
    moments = _moments(syntax, verbs)

    def key(verb: int) -> tuple[int, int, int]:
        clause, shift = _timed_clause(syntax, verb)
        main = syntax.heads[clause]
        if not shift or main == ROOT:
            return moments[verb], 0, verb
        if (clause < main) == (shift == _LATER):
            return moments.get(main, main), shift, verb
        return verb, 0, verb

    return sorted(verbs, key=key)


def _timed_clause(syntax: Syntax, verb: int) -> tuple[int, int]:
    """The head of the verb's clause, and how *before* or *after* places it against the main one."""
    verb = syntax.top(verb, "conj", "xcomp")
    marks = syntax.lemmas_under(verb, "mark", "case")
    return verb, _EARLIER if "after" in marks else _LATER if {"before", "ere"} & {*marks} else 0


def _moments(syntax: Syntax, verbs: Sequence[int]) -> dict[int, int]:
    """The token at which each verb's event belongs.

    A past perfect goes ahead of its sentence. As the main verb, it goes ahead of the paragraph's
    last sentence that is not itself such a look back.
    """
    moments = {}
    looks_back_to: dict[int, int] = {}
    for verb in verbs:
        perfect, sentence = _past_perfect(syntax, verb), syntax.sentence[verb]
        first = syntax.bounds[sentence]
        continues = sentence > 0 and syntax.paragraph[first - 1] == syntax.paragraph[verb]
        if perfect is not None and continues and syntax.relations[perfect] == "root":
            first = looks_back_to.get(sentence - 1, syntax.bounds[sentence - 1])
            looks_back_to[sentence] = first
        moments[verb] = verb if perfect is None else first - 1
    return moments


def _past_perfect(syntax: Syntax, verb: int) -> int | None:
    """The verb, or the one that it shares a *had* with, if it is in the past perfect."""
    while not any(syntax.words[token] == "had" for token in syntax.children(verb, "aux")):
        joined = syntax.relations[verb] == "conj" and syntax.tags[verb] == "VBN"
        if not (joined or syntax.relations[verb] == "xcomp") or syntax.heads[verb] == ROOT:
            return None
        verb = syntax.heads[verb]
    return verb
