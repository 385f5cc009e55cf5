"""Part-of-speech tags of other schemes, as Universal Dependencies tags."""

import re
from functools import lru_cache

UPOS = (
    *("_", "PROPN", "ADJ", "NOUN", "VERB", "AUX", "ADV", "PRON", "DET", "ADP"),
    *("NUM", "CCONJ", "SCONJ", "PART", "INTJ", "PUNCT", "SYM", "X"),
)
"""A stored tag is an index into this. 0 stands for a token that was not tagged."""

TAG_CODES = {tag: code for code, tag in enumerate(UPOS)}
PROPN, ADJ = TAG_CODES["PROPN"], TAG_CODES["ADJ"]

# Penn, CLAWS, Brown, STTS, TreeTagger's French and Italian, and EAGLES as FreeLing and MULTEXT have it.
_PROPER = re.compile(r"NNPS?|NPS?\$?|NP[012]|NE|NAM|NPRS?|NP[0MFCN][0-9A-Z]{2,}")
_ADJECTIVE = re.compile(r"JJ[RST]?|JK|AJ[0CS]|ADJ[ADRS]?|A[QO][0-9A-Z]{3,}|A[FG]P[A-Z]{2,}")
_TAG = re.compile(
    r"[A-Z][A-Z0-9$]{0,9}([-_:+][\w$]+)*|(nn|np|jj|v[vbdhm]|i[ino]|at|ap|p[pn]|r[rbp]|c[csd]|be|hv|"
    r"d[tdo]|md|to|w[dpr]|ql|ex|mc|xx)[a-z0-9$*@%]{0,4}([-_+][a-z0-9$]+)*"
)


@lru_cache(maxsize=4096)
def universal(tag: str) -> str:
    """Map a tag of a known scheme. Classes other than names and adjectives mostly become X.

    Of an ambiguous tag such as `jj_nn1` or `AJ0-NN1` the first part counts.
    """
    if tag in ("", "_"):
        return "_"
    first = re.split(r"[-_:+]", tag.strip().upper())[0].rstrip("@%")
    if _PROPER.fullmatch(first):
        return "PROPN"
    if _ADJECTIVE.fullmatch(first):
        return "ADJ"
    return first if first in TAG_CODES else "X"


def looks_like_tag(text: str) -> bool:
    """Whether this could be a part of speech in any scheme."""
    return bool(_TAG.fullmatch(text))


EXCLUDE = "exclude"
INCLUDE = "include"
WORD_CHOICES = (EXCLUDE, INCLUDE, "PROPN", "ADJ")
"""What a user may say of a word, in place of its tags."""
