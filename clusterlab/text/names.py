"""Finds names of several words, such as *New York*, from capital letters alone.

No tagger is asked, so that the choice of tagger never changes the vectors.
"""

from collections import Counter

import numpy as np

from clusterlab.bundled import word_list
from clusterlab.text.arrays import Array
from clusterlab.text.tokeniser import words_of
from clusterlab.text.tokens import Tokens

_LONGEST = 4


def find_names(tokens: Tokens, least: int) -> dict[tuple[int, ...], Array]:
    """Each name, as form ids, with the places where it starts. The places never overlap.

    A name is a whole run of two to four capitalised words, without titles, that stands `least`
    times in mid-sentence. It is then recognised anywhere, the longest name first.
    """
    capitalised = np.array([_is_name_part(form) for form in tokens.forms], bool)[tokens.ids]
    continues = np.zeros(len(capitalised) + 1, bool)
    continues[1:-1] = capitalised[1:] & capitalised[:-1]
    continues[tokens.sentences] = False
    starts = np.flatnonzero(~continues[:-1] & continues[1:]).tolist()
    ends = (np.flatnonzero(continues[:-1] & ~continues[1:]) + 1).tolist()
    runs = [(s, tuple(tokens.ids[s:e].tolist())) for s, e in zip(starts, ends, strict=True)]

    inside = tokens.follows_a_word()
    seen = Counter(run for start, run in runs if inside[start] and len(run) <= _LONGEST)
    places: dict[tuple[int, ...], list[int]] = {}
    for start, run in runs:
        at = 0
        while at < len(run) - 1:
            options = (run[at : at + size] for size in range(_LONGEST, 1, -1))
            name = next((option for option in options if seen[option] >= least), ())
            if name:
                places.setdefault(name, []).append(start + at)
            at += len(name) or 1
    return {name: np.array(found) for name, found in places.items()}


def _is_name_part(form: str) -> bool:
    if not form[:1].isupper() or form.isupper():
        return False
    words = words_of(form)
    return len(words) == 1 and words[0] not in word_list("titles")
