"""Finds quoted speech, and the verb of saying that goes with it."""

from collections.abc import Iterator
from dataclasses import dataclass

from clusterlab.analyses.events.syntax import SUBJECTS, Syntax, word_set
from clusterlab.bundled import word_list
from clusterlab.text.parsers.parse import ROOT

_DOUBLE = frozenset(('"', "“", "”", "„", "«", "»", "``", "''"))
_SINGLE = frozenset(("'", "‘", "’", "`"))
_OPENING = frozenset(("“", "„", "«", "‘", "`", "``"))
_CLOSING = frozenset(("”", "»", "’", "''"))
_ELIDED = word_set("em tis twas twill twould twere un im er ee ere ave cause bout n t")
_PAUSES = frozenset(",.!?;:—–…") | {"--", "...", "-"}
_IN_NOUN_PHRASE = ("DT", "JJ", "NN", "PRP$", "POS", "CD")
_LONGEST_TAG = 8
_LONGEST_SCARE_QUOTE = 5


@dataclass(eq=False)
class Quote:
    """The tokens from `first` up to `end`, with the quotation marks."""

    first: int
    end: int
    closed: bool = True
    nested: bool = False
    verb: int | None = None
    """The verb that says whose words these are."""


def quotes_of(syntax: Syntax) -> tuple[list[Quote], list[Quote | None]]:
    """The quotes in order, and the innermost one around each token.

    Mends the parse on the way: inverted subjects, and clauses that hang across a quotation mark.
    """
    found = [
        q for marks in (_DOUBLE, _SINGLE) for q in _paired(syntax, marks) if _is_speech(syntax, q)
    ]
    found.sort(key=lambda quote: quote.first)
    around: list[Quote | None] = [None] * len(syntax)
    for quote in found:
        quote.nested = around[quote.first] is not None
        around[quote.first : quote.end] = [quote] * (quote.end - quote.first)
    for quote in found:
        quote.verb = _verb_after(syntax, quote, around)
    for quote in found:
        if quote.verb is None:
            quote.verb = _verb_before(syntax, quote, around)
    for token, head in enumerate(syntax.heads):
        crosses = head != ROOT and (around[token] is None) != (around[head] is None)
        if crosses and syntax.is_verb(token):
            syntax.make_root(token)
    return found, around


def _opens(syntax: Syntax, token: int, is_open: bool) -> bool | None:
    """Whether a quotation mark opens a quote (True) or closes one. None for an apostrophe."""
    form, previous = syntax.forms[token], syntax.word(token - 1)
    before, after = syntax.gap(token).strip("_"), syntax.gap(token + 1).strip("_")
    if form in _SINGLE:
        elides = not after and syntax.word(token + 1) in _ELIDED
        if elides and (syntax.forms[token + 1].islower() or form == "’"):
            return None
        if form not in _OPENING and previous.endswith(("s", "in", "o")) and (after or not before):
            return None
    if form in _OPENING or form in _CLOSING:
        return form in _OPENING
    if bool(before) != bool(after):
        return bool(before)
    return not is_open or ("\n" in before and "\n" not in after)


def _paired(syntax: Syntax, marks: frozenset[str]) -> Iterator[Quote]:
    """The quotes of one kind of mark. Tales also use it for a quote within a quote."""
    opened: list[int] = []
    interrupted = None
    for token in [*(t for t, form in enumerate(syntax.forms) if form in marks), len(syntax)]:
        opens = token == len(syntax) or _opens(syntax, token, bool(opened))
        if opens is False and opened:
            yield Quote(opened.pop(), token + 1)
        elif opens:
            if len(opened) > 1 or "\n" in syntax.gap(token):
                ends = [interrupted or token, token]
                yield from (
                    q for pair in zip(opened, ends, strict=False) if (q := _unclosed(syntax, *pair))
                )
                opened = []
            interrupted = (interrupted or token) if opened else None
            opened.append(token)


def _unclosed(syntax: Syntax, first: int, limit: int) -> Quote | None:
    """A speech of several paragraphs closes only its last one. The mark of 'prentice opens none."""
    if syntax.forms[first] in _SINGLE and syntax.word(first - 1).isalpha():
        return None
    end = first + 1
    while end < limit and syntax.paragraph[end] == syntax.paragraph[first]:
        end += 1
    return Quote(first, end, closed=False)


def _is_speech(syntax: Syntax, quote: Quote) -> bool:
    """Whether a quote is direct speech, and not scare quotes or a title."""
    return (
        quote.end - quote.first - 2 > _LONGEST_SCARE_QUOTE
        or syntax.word(quote.end - 2) in _PAUSES
        or syntax.word(quote.first - 1) in (",", ":")
        or any(tag.startswith("PRP") for tag in syntax.tags[quote.first : quote.end])
    )


def _noun_from(syntax: Syntax, start: int, end: int) -> int | None:
    """The head of the noun phrase that begins at `start`."""
    noun = adjective = None
    for token in range(start, end):
        tag = "NNP" if syntax.forms[token].istitle() and token > start else syntax.tags[token]
        if tag == "PRP" or syntax.words[token] == "i":
            return token if token == start else noun
        if noun is not None and not tag.startswith(("NN", "POS")):
            break
        if tag.startswith("NN") or (syntax.forms[token].istitle() and tag not in ("DT", "PRP$")):
            noun = token
        elif tag.startswith(_IN_NOUN_PHRASE):
            noun, adjective = None, token if tag.startswith("JJ") else adjective
        else:
            break
    return adjective if noun is None else noun


def _verb_after(syntax: Syntax, quote: Quote, around: list[Quote | None]) -> int | None:
    """The speech verb that follows a quote, as in “…,” said she, if there is one."""
    start = quote.end + (syntax.word(quote.end) in (",", ";", "--", "—"))
    if not quote.closed or start >= len(syntax) or syntax.word(quote.end - 2) == ".":
        return None
    runs_on = (
        syntax.sentence[start] == syntax.sentence[quote.end - 1] or syntax.forms[start].islower()
    )
    if not runs_on and syntax.paragraph[start] != syntax.paragraph[quote.end - 1]:
        return None
    outer = around[quote.first - 1] if quote.nested else None
    limit = min(start + _LONGEST_TAG, syntax.bounds[syntax.sentence[start] + 1])
    end = next((token for token in range(start, limit) if around[token] is not outer), limit)
    for verb in range(start, end):
        speaks = syntax.lemmas[verb] in word_list("speech_verbs")
        if syntax.words[verb] in ("and", "but", "so", "then", "when", ";"):
            return None
        if syntax.relations[verb].startswith("aux") or not (
            syntax.is_verb(verb) or (speaks and verb == start)
        ):
            continue
        if not speaks and not (runs_on and syntax.tags[verb] in ("VBD", "VBN")):
            return None
        if not runs_on and syntax.word(verb + 1) in (",", ":"):
            return None
        noun = _noun_from(syntax, *((verb + 1, end) if verb == start else (start, verb)))
        if noun is not None and noun not in syntax.children(verb, *SUBJECTS):
            syntax.make_subject(noun, verb)
        return verb
    return None


def _verb_before(syntax: Syntax, quote: Quote, around: list[Quote | None]) -> int | None:
    """The speech verb that precedes a quote, as in She said, “…”, if there is one."""
    last = quote.first - 1
    if last < 0 or syntax.words[last] in (".", "!", "?") or syntax.forms[last] in _DOUBLE | _SINGLE:
        return None
    verbs = []
    for token in range(last, syntax.bounds[syntax.sentence[last]] - 1, -1):
        if around[token] is not around[last]:
            break
        if syntax.is_verb(token) and not syntax.relations[token].startswith("aux"):
            verbs.append(token)
    speaking = [verb for verb in verbs if syntax.lemmas[verb] in word_list("speech_verbs")]
    if not speaking:
        main = [verb for verb in verbs if syntax.relations[verb] in ("root", "conj")]
        return main[0] if main else None
    verb = speaking[0]
    fronted = verb == syntax.bounds[syntax.sentence[verb]] + (syntax.tags[verb - 1] == "RB")
    if fronted and syntax.tags[verb] == "VBD":
        noun = _noun_from(syntax, verb + 1, quote.first)
        if noun is not None:
            syntax.make_subject(noun, verb)
    return verb
