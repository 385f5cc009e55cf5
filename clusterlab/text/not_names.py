"""Words that a tagger calls proper nouns, and that a reader does not take for names."""

import re

from clusterlab.bundled import word_list

KINDS = ("titles", "institutions", "dates", "numerals")
_ROMAN = re.compile(r"(xl|lx{1,3}|x{0,3})(ix|iv|v?i{0,3})")
_ENDS_A_COUNTRY = {"state", "states", "republic", "republics", "kingdom", "union"}
_ENDS_A_TITLE = {"minister", "ministers", "secretary", "excellency", "majesty", "highness"}


def kind_of(word: str) -> str:
    """Say whether a word in lower case is one of the titles, institutions, dates or numerals.

    Returns that kind's name, or an empty string. The lists are English.
    """
    if "_" in word:
        return _kind_of_name(word.split("_"))
    bare = word.removesuffix(".")
    if bare in word_list("titles") or bare in word_list("offices"):
        return "titles"
    if bare in word_list("institutions"):
        return "institutions"
    if bare in word_list("calendar"):
        return "dates"
    return "numerals" if bare and _ROMAN.fullmatch(bare) else ""


def _kind_of_name(words: list[str]) -> str:
    """Return "titles" or "institutions" for a name of several words that is one, or else "".

    *Security Council* and *Prime Minister* have a kind; *Soviet Union* and *Jo March* have none.
    """
    if words[-1] in _ENDS_A_TITLE:
        return "titles"
    deciding = words if words[-1] in _ENDS_A_COUNTRY else words[-1:]
    return "institutions" if all(word in word_list("institutions") for word in deciding) else ""


def is_uninformative(word: str) -> bool:
    """Whether a word says too little for a cluster's label, as a title or vague adjective does."""
    is_common_noun = "_" not in word and bool(kind_of(word))
    return len(word) < 2 or is_common_noun or word in word_list("vague_adjectives")
