"""Notices text that the tagger is not made for: another language, or no capital letters."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from clusterlab.bundled import word_list
from clusterlab.text.tokens import Tokens

_LEAST_TOKENS, _EXCERPT, _MOST_DOCUMENTS = 25, 150, 500
_ENGLISH_SHARE = 0.1
_SAME = {"nb": "no", "nn": "no", "zh-hans": "zh", "zh-hant": "zh"}


@cache
def _identifier() -> Any:
    """Load py3langid's language identifier, once."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def unsuitable_documents(
    tokens: Tokens, language: str, untagged: list[bool]
) -> Iterator[tuple[int, str]]:
    """Yield the number of each untagged document that seems to be in another language or has no
    capitals, with a warning. Of very many documents, 500 are looked at, evenly spread.
    """
    bounds = tokens.sentences[tokens.documents]
    long_enough = np.flatnonzero((np.diff(bounds) >= _LEAST_TOKENS) & np.array(untagged, bool))
    has_capital = np.array([form != form.lower() for form in tokens.forms], bool)
    has_case = has_capital | np.array([form != form.upper() for form in tokens.forms], bool)
    common = word_list("english")
    is_english = np.array([form.lower() in common for form in tokens.forms], bool)
    for number in long_enough[:: -(-len(long_enough) // _MOST_DOCUMENTS) or 1].tolist():
        first, end = bounds[number : number + 2].tolist()
        ids = tokens.ids[first : min(end, first + 100_000)]
        # The identifier takes a second to load, and most English needs no second opinion.
        plain = language == "en" and is_english[ids].mean() > _ENGLISH_SHARE
        if not plain and (other := _other_language(tokens, first, end, language)):
            doubt = f"It looks like the language “{other}”, not “{language}”."
            yield number, f"{doubt} Set the language to {other}, or leave it out."
        elif len(ids) > 4 * _EXCERPT and has_case[ids].mean() > 0.5 and not has_capital[ids].any():
            yield number, "It has no capital letters, so a tagger will miss most of its names."


def _other_language(tokens: Tokens, first: int, end: int, language: str) -> str | None:
    """Return the code of the language that three excerpts of tokens `first` to `end` all surely
    read as, or None if there is none or it is the expected `language`.
    """
    expected = _SAME.get(language, language)
    if expected not in _identifier().nb_classes:
        return None
    guesses = set()
    for start in {first + max(0, end - first - _EXCERPT) * step // 4 for step in (1, 2, 3)}:
        excerpt = tokens.text(start, min(end, start + _EXCERPT)).lower()[:2000]
        guess, confidence = _identifier().classify(excerpt)
        guesses.add(_SAME.get(guess, guess) if confidence > 0.98 and len(guess) == 2 else expected)
    return guesses.pop() if len(guesses) == 1 and expected not in guesses else None
