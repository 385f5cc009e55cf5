"""Finds names of several words, such as *New York*, from capital letters alone.

No tagger is asked, so that the choice of tagger never changes the vectors.
"""

from collections import Counter
from collections.abc import Collection

import numpy as np

from clusterlab.bundled import word_list
from clusterlab.text.arrays import Array
from clusterlab.text.tokeniser import words_of
from clusterlab.text.tokens import Tokens

_LONGEST = 4
_LEAST_INSIDE = 0.2  # *The United Nations* stands in mid-sentence only by a slip of punctuation

Run = tuple[int, ...]
"""Capitalised words that follow each other, as form ids."""


def _capitalised_runs(tokens: Tokens) -> list[tuple[int, Run]]:
    """List each run of two or more capitalised words as its start and its form ids.

    Titles such as *Mr* are no part of a run.
    """
    capitalised = np.array([_is_name_part(form) for form in tokens.forms], bool)[tokens.ids]
    continues = np.zeros(len(capitalised) + 1, bool)
    continues[1:-1] = capitalised[1:] & capitalised[:-1]
    continues[tokens.sentences] = False
    starts = np.flatnonzero(~continues[:-1] & continues[1:]).tolist()
    ends = (np.flatnonzero(continues[:-1] & ~continues[1:]) + 1).tolist()
    return [(s, tuple(tokens.ids[s:e].tolist())) for s, e in zip(starts, ends, strict=True)]


def _recurring(tokens: Tokens, runs: list[tuple[int, Run]], least: int) -> set[Run]:
    """Return the runs of capitalised words that count as names.

    They have at most four words, and stand in mid-sentence `least` times and in a fifth of their
    occurrences.
    """
    inside = tokens.follows_a_word()
    seen = Counter(run for start, run in runs if inside[start] and len(run) <= _LONGEST)
    anywhere = Counter(run for _, run in runs)
    return {
        run for run, count in seen.items() if count >= max(least, _LEAST_INSIDE * anywhere[run])
    }


def names_and_candidates(tokens: Tokens, least: int) -> tuple[list[str], list[str]]:
    """Return a slice's names of several words, and its other capitalised phrases.

    The second list holds what may be a name in another slice. Words have spaces between them.
    """
    runs = _capitalised_runs(tokens)
    names = _recurring(tokens, runs, least)
    stretches = {
        run[at : at + size]
        for run in {run for _, run in runs}
        for size in range(2, _LONGEST + 1)
        for at in range(len(run) - size + 1)
    }
    own, others = (
        sorted(" ".join(tokens.forms[form] for form in run) for run in group)
        for group in (names, stretches - names)
    )
    return own, others


def find_names(tokens: Tokens, least: int, known: Collection[str] = ()) -> dict[Run, Array]:
    """Each name, as form ids, with the places where it starts. The places never overlap.

    A name is a whole run of two to four capitalised words, without titles, that stands `least`
    times in mid-sentence, and in a fifth of its occurrences. So is each of those `known`, whose
    words have spaces between them. It is then recognised anywhere, the longest name first.
    """
    runs, numbers = (
        _capitalised_runs(tokens),
        {form: number for number, form in enumerate(tokens.forms)},
    )
    names = _recurring(tokens, runs, least)
    names |= {tuple(numbers.get(form, -1) for form in name.split(" ")) for name in known}
    places: dict[tuple[int, ...], list[int]] = {}
    for start, run in runs:
        at = 0
        while at < len(run) - 1:
            options = (run[at : at + size] for size in range(_LONGEST, 1, -1))
            name = next((option for option in options if option in names), ())
            if name:
                places.setdefault(name, []).append(start + at)
            at += len(name) or 1
    return {name: np.array(found) for name, found in places.items()}


def _is_name_part(form: str) -> bool:
    """Whether a token is one capitalised word that is neither a title nor in block capitals."""
    if not form[:1].isupper() or form.isupper():
        return False
    words = words_of(form)
    return len(words) == 1 and words[0] not in word_list("titles")
