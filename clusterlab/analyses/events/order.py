"""The order of events: that of the text, corrected for the past perfect, *before* and *after*."""

from collections.abc import Sequence

from clusterlab.analyses.events.syntax import Syntax
from clusterlab.text.parsers.parse import ROOT

_EARLIER, _LATER = -1, 1


def in_story_order(syntax: Syntax, verbs: Sequence[int]) -> list[int]:
    """The verbs, given in the order of the text, in the order of their events."""

    def moment(verb: int) -> tuple[int, int, int]:
        clause, shift = _timed_clause(syntax, verb)
        if shift and (main := syntax.heads[clause]) != ROOT:
            if (clause < main) == (shift == _LATER):
                return _moment_of(syntax, main), shift, verb
            return verb, 0, verb
        return _moment_of(syntax, verb), 0, verb

    return sorted(verbs, key=moment)


def _timed_clause(syntax: Syntax, verb: int) -> tuple[int, int]:
    """The head of the verb's clause, and how *before* or *after* places it against the main one."""
    while syntax.relations[verb] in ("conj", "xcomp") and syntax.heads[verb] != ROOT:
        verb = syntax.heads[verb]
    marks = syntax.lemmas_under(verb, "mark", "case")
    return verb, _EARLIER if "after" in marks else _LATER if {"before", "ere"} & {*marks} else 0


def _moment_of(syntax: Syntax, verb: int) -> int:
    """A past perfect goes ahead of its sentence or, as its main verb, ahead of the one before."""
    perfect = _past_perfect(syntax, verb)
    if perfect is None:
        return verb
    sentence = syntax.sentence[verb]
    first = syntax.bounds[sentence]
    continues = sentence > 0 and syntax.paragraph[first - 1] == syntax.paragraph[verb]
    if continues and syntax.relations[perfect] == "root":
        first = syntax.bounds[sentence - 1]
    return first - 1


def _past_perfect(syntax: Syntax, verb: int) -> int | None:
    """The verb, or the one that it shares a *had* with, if it is in the past perfect."""
    while not any(syntax.words[token] == "had" for token in syntax.children(verb, "aux")):
        joined = syntax.relations[verb] == "conj" and syntax.tags[verb] == "VBN"
        if not (joined or syntax.relations[verb] == "xcomp") or syntax.heads[verb] == ROOT:
            return None
        verb = syntax.heads[verb]
    return verb
