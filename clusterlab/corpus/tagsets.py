"""Part-of-speech tags of other schemes, as Universal Dependencies tags."""

from functools import lru_cache

UPOS = (
    *("_", "PROPN", "ADJ", "NOUN", "VERB", "AUX", "ADV", "PRON", "DET", "ADP"),
    *("NUM", "CCONJ", "SCONJ", "PART", "INTJ", "PUNCT", "SYM", "X"),
)
"""A stored tag is an index into this. 0 stands for a token that was not tagged."""

TAG_CODES = {tag: code for code, tag in enumerate(UPOS)}
PROPN, ADJ = TAG_CODES["PROPN"], TAG_CODES["ADJ"]

_PROPER = {"NNP", "NNPS", "NP", "NPS", "NP0", "NP1", "NP2", "NE"}
_ADJECTIVE = {"JJ", "JJR", "JJS", "JJT", "JK", "AJ0", "AJC", "AJS", "ADJA", "ADJD"}


@lru_cache(maxsize=4096)
def universal(tag: str) -> str:
    """Map a Penn, CLAWS, STTS or universal tag. Other schemes' other classes become X.

    Of an ambiguous tag such as `jj_nn1` or `AJ0-NN1` the first part counts.
    """
    if tag in ("", "_"):
        return "_"
    first = tag.strip().upper().replace("-", "_").split("_")[0].rstrip("@%")
    if first in _PROPER:
        return "PROPN"
    if first in _ADJECTIVE:
        return "ADJ"
    return first if first in TAG_CODES else "X"


EXCLUDE = "exclude"
INCLUDE = "include"
WORD_CHOICES = (EXCLUDE, INCLUDE, "PROPN", "ADJ")
"""What a user may say of a word, in place of its tags."""
