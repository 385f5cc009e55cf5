"""Words that a tagger calls proper nouns, and that a reader does not take for names."""

import re

from clusterlab.bundled import word_list

KINDS = ("titles", "institutions", "dates", "numerals")
_ROMAN = re.compile(r"(xl|lx{1,3}|x{0,3})(ix|iv|v?i{0,3})")


def kind_of(word: str) -> str:
    """Which of `KINDS` a word in lower case is, if any. The lists are English."""
    bare = word.removesuffix(".")
    if bare in word_list("titles") or bare in word_list("offices"):
        return "titles"
    if bare in word_list("institutions"):
        return "institutions"
    if bare in word_list("calendar"):
        return "dates"
    return "numerals" if bare and _ROMAN.fullmatch(bare) else ""


def says_little(word: str) -> bool:
    """Whether a label should pass over this word."""
    return len(word) < 2 or bool(kind_of(word)) or word in word_list("vague_adjectives")
