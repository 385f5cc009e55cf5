"""Reads a query into the phrases that it stands for. Light enough for the window."""

import re
from itertools import product

from clusterlab.errors import ClusterLabError

ANY = "ǂ"  # a letter without case, so that the tokeniser keeps a wildcard inside its word
SYNTAX = (
    "Write a word or a phrase, with * for any letters, | or OR between alternatives, and round "
    "brackets around them: the (old|young) mill*"
)
_MOST_PHRASES, _DEEPEST = 1_000, 20
_QUOTED = r'["“„][^"“”„]*["”“]'
_PIECES = re.compile(rf"({_QUOTED}|[()|]|(?<![^\s)\"”])OR(?![^\s(\"“]))")
_NEARBY = "For two words in one sentence, search for one and give the other as the word near it."
_UNSUPPORTED = (
    (r"\b(?:NEAR|ADJ|WITHIN)\b(?:/\d+)?|\b(?i:near|pre|[wn])/\d+", "a distance", _NEARBY),
    (r"\bAND\b|&&|(?<=[a-z])&(?=[a-z])", "an operator", _NEARBY),
    (r"\b(?:NOT|XOR)\b|(?<![^\s(|])[-!](?=[^\W\d])", "an exclusion", "Narrow the documents."),
    (r"~\d*", "a search for similar spellings", "List the spellings: colour|color."),
    (r"\?|(?<=[^\W\d])(?:[#%]|[$!](?=\w))", "a wildcard", "Write * for any letters."),
    (r"[][{}\\^+]|(?<!\w\.\w)\.\*|(?<!\S)/\S+/(?!\S)", "a regular expression", SYNTAX + "."),
    (r"[^\W\d]+(?::(?=\w)|!?=)|=", "a field", "Give fields as the selection of documents."),
    (r"(?<=[a-z*])[_/][A-Z]{2,}\b|[<>]", "a tag", "Search for the word alone."),
    (r"\w\([^(|)]*\)|\([^(|)]*\)\w", "optional letters", "Write both forms: mill|mills."),
)
"""The syntax of other search engines: its pattern, its name, and what to do instead."""


def phrases(query: str) -> list[str]:
    """Every word or phrase that a query stands for, with `ANY` for each wildcard.

    `the (old|young) miller` gives two. Between quotation marks, only `*` has a meaning.
    """
    query = query.strip()
    if not query:
        raise ClusterLabError(f"The query is empty. {SYNTAX}")
    if query.isalpha():
        return [query]
    _refuse_unsupported(re.sub(_QUOTED, "x", query))
    pieces = [piece for piece in reversed(_PIECES.split(query)) if piece]
    found = _alternatives(pieces, query, 0)
    if not all(any(map(str.isalnum, phrase)) for phrase in found):
        raise ClusterLabError(f"The query “{query}” has only wildcards or signs. {SYNTAX}")
    return list(dict.fromkeys(re.sub(r"\*+", ANY, " ".join(one.split())) for one in found))


def _refuse_unsupported(unquoted: str) -> None:
    """Raise an error, with a remedy, if a query uses another search engine's syntax."""
    for pattern, name, remedy in _UNSUPPORTED:
        if odd := re.search(pattern, unquoted):
            raise ClusterLabError(
                f"“{odd[0]}” has no meaning in a query: {name} cannot be written in one. {remedy} "
                "To find it as text, put the phrase in quotation marks."
            )
    if re.search('["“”„]', unquoted):
        raise ClusterLabError("The query has a quotation mark without its partner. Remove it.")


def _alternatives(pieces: list[str], query: str, depth: int) -> list[str]:
    """The phrases up to the end of the bracket that is open. Pieces are taken off the list's end."""
    done: list[str] = []
    current = [""]
    while True:
        piece = pieces.pop() if pieces else ""
        if piece == ("" if depth else ")"):
            raise ClusterLabError(f"The query “{query}” has a bracket without its partner.")
        if piece in ("|", "OR", ")", ""):
            if not current[0].strip():
                raise ClusterLabError(f"The query “{query}” has an empty alternative. {SYNTAX}")
            done, current = done + current, [""]
            if piece in (")", ""):
                return done
            continue
        if depth > _DEEPEST:
            raise ClusterLabError("The query has too many brackets within brackets. Simplify it.")
        if piece == "(":
            endings = _alternatives(pieces, query, depth + 1)
        else:
            endings = [piece[1:-1] if re.fullmatch(_QUOTED, piece) else piece]
        if len(current) * len(endings) > _MOST_PHRASES:
            raise ClusterLabError(
                f"The query's brackets stand for over {_MOST_PHRASES:,} phrases. Split the query."
            )
        current = ["".join(pair) for pair in product(current, endings)]
