"""The text of two selections that are compared, limited to the documents that are alike."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from clusterlab.analyses.themes.selection import (
    Stretches,
    is_theme_field,
    named_themes,
    selected,
    selection_in_words,
)
from clusterlab.analyses.usage.comparison import Comparison, Conditions, Side
from clusterlab.errors import ClusterLabError, counted, listed
from clusterlab.project.results import Results
from clusterlab.project.texts import BLANK, Texts, texts_of
from clusterlab.text.arrays import Array

_OTHER_THEMES = (
    "The two sides are of different themes. Passages were sorted into themes by their words, so "
    "differences are to be expected, and the p-values are no evidence that the themes are distinct."
)
_MOST_NAMED = 3
_TELLS_NOTHING = re.compile(r"[\d\W]*|.|yes|no|true|false|\(blank\)", re.IGNORECASE)
"""Values that name a side only together with their field."""


@dataclass(frozen=True)
class Compared:
    """The text of two selections. Two are equal if they hold the same text, however it was named.

    A document that has passages on both sides is a document of each.
    """

    comparison: Comparison = field(compare=False)
    stretches: Stretches = field(compare=False)
    """Those of the first selection, and then those of the second."""
    documents: Array = field(compare=False)
    """Each stretch's document, counted through both selections."""
    strata: Array | None = field(compare=False)
    """Each stretch's stratum, counted from 0, if like is compared with like."""
    first: int
    """The number of documents of the first selection."""
    digest: str
    warning: str

    @property
    def in_first(self) -> Array:
        """A mask of the stretches of the first selection."""
        return self.documents < self.first


def compared(
    results: Results, a: Conditions, b: Conditions, within: Sequence[str] = ()
) -> Compared:
    """The text of selections `a` and `b`. It is an error if they overlap, or if one has no words.

    With the fields `within`, it has only documents whose values of them occur on both sides.
    """
    texts = texts_of(results)
    whole = [
        own.at((texts.running.sizes > 0)[own.documents] & (own.sizes > 0))
        for own in (selected(results, a).joined(), selected(results, b).joined())
    ]
    if not all(len(own.starts) for own in whole):
        raise ClusterLabError("One of the two selections has no words. Widen it.")
    themes = [named_themes(results, side) for side in (a, b)]
    _refuse_overlap(whole[0], whole[1], any(themes))

    fields = _fields(results, within)
    stratum_of = _strata(texts, fields)
    shared = np.intersect1d(stratum_of[whole[0].documents], stratum_of[whole[1].documents])
    if not len(shared := shared[shared >= 0]):
        raise ClusterLabError(
            f"No document of one side has the same {' and '.join(fields)} as one of the other, so "
            "there is nothing alike to compare. Compare within fewer fields, or within another."
        )
    kept = [own.at(np.isin(stratum_of[own.documents], shared)) for own in whole]
    sides = [
        Side(
            name,
            conditions,
            _spelt_out(texts, conditions),
            _phrase(results, conditions),
            _number(own),
            int(own.sizes.sum()),
            _number(every) - _number(own),
        )
        for name, conditions, own, every in zip(side_names(a, b), (a, b), kept, whole, strict=True)
    ]
    blank = sum(_number(own.at(stratum_of[own.documents] < 0)) for own in whole)

    both = Stretches(*map(np.concatenate, zip(*kept, strict=True)))
    opens = np.concatenate([np.diff(own.documents, prepend=-1) != 0 for own in kept])
    strata = np.searchsorted(shared, stratum_of[both.documents])
    digest = hashlib.sha256(np.array([both.starts, both.ends, strata], np.int64).tobytes())
    return Compared(
        Comparison(sides[0], sides[1], fields, blank),
        both,
        np.cumsum(opens) - 1,
        strata if len(shared) > 1 else None,
        sides[0].documents,
        digest.hexdigest(),
        "" if themes[0] == themes[1] else _OTHER_THEMES,
    )


def _spelt_out(texts: Texts, conditions: Conditions) -> str:
    """Conditions as text, in which each saved selection has its own conditions in brackets."""
    meanings = ("; ".join(texts.expanded([one])) for one in conditions)
    pairs = zip(conditions, meanings, strict=True)
    return "; ".join(one if one == own else f"{one} [{own}]" for one, own in pairs)


def _phrase(results: Results, conditions: Conditions) -> str:
    """Conditions in words. If they name a saved selection, what they stand for follows in brackets."""
    expanded = texts_of(results).expanded(conditions)
    given, meant = (selection_in_words(results, own) for own in (conditions, expanded))
    return given if given == meant else f"{given} [{meant}]"


def _number(stretches: Stretches) -> int:
    """The number of documents that some stretches are from."""
    return len(np.unique(stretches.documents))


def _refuse_overlap(first: Stretches, second: Stretches, of_passages: bool) -> None:
    begun = np.searchsorted(second.starts, first.ends)
    if shared := _number(first.at(begun > np.searchsorted(second.ends, first.starts, "right"))):
        what = "passages of " if of_passages else ""
        raise ClusterLabError(
            f"The two selections share {what}{counted(shared, 'document')}. Narrow one of them; "
            "FIELD!=VALUE leaves a group out."
        )


def _fields(results: Results, within: Sequence[str]) -> tuple[str, ...]:
    """The fields that are named, each once. Commas separate them, unless a field's name has one."""
    names = []
    for text in within:
        try:
            texts_of(results).values(text.strip())
            names.append(text.strip())
        except ClusterLabError:
            names += filter(None, map(str.strip, text.split(",")))
    if any(is_theme_field(results, name) for name in names):
        raise ClusterLabError(
            "A document has several themes, so documents cannot be matched by theme. To compare "
            "within one, add it to both selections, as in theme=3."
        )
    return tuple(dict.fromkeys(names))


def _strata(texts: Texts, fields: Sequence[str]) -> Array:
    """For each document, a number for its values of the fields, or -1 if one of them is blank."""
    every = np.ones(len(texts.documents), bool)
    strata, known = np.zeros(len(every), np.int64), every.copy()
    for name in fields:
        values, groups = texts.groups(name, every)
        known &= np.array([value != BLANK for value in values])[groups]
        strata = np.unique(strata * len(values) + groups, return_inverse=True)[1]
    return np.where(known, strata, -1)


def side_names(a: Conditions, b: Conditions) -> tuple[str, str]:
    """Names for two selections, from the conditions that they do not share: `female` and `male`."""
    first, second = (
        ", ".join(_in_words(one) for one in own if one not in other)
        for own, other in ((a, b), (b, a))
    )
    return (first, second) if first and second and first != second else ("; ".join(a), "; ".join(b))


def _in_words(condition: str) -> str:
    name, equals, values = (part.strip() for part in condition.partition("="))
    if not equals:
        return name
    each = [value.strip() or BLANK for value in re.split(r"[|,]", values)]
    values = listed(each, 1) if len(each) > _MOST_NAMED else values.replace("|", ", ") or BLANK
    if _TELLS_NOTHING.fullmatch(each[0]):
        values = f"{name.rstrip('! ')} {values}"
    return f"not {values}" if name.endswith("!") else values
