"""Gender as the text presents it: through gendered words and pronouns, never through first names."""

from collections import Counter
from collections.abc import Mapping

from clusterlab.analyses.events.syntax import word_set
from clusterlab.bundled import word_list

FEMALE, MALE, UNKNOWN = GENDERS = ("female", "male", "unknown")
OPPOSITE = {FEMALE: MALE, MALE: FEMALE, UNKNOWN: ""}

# Votes for a gender. In a run of pronouns each repeats the last one's mistake, so it counts less.
IN_A_RUN, CLOSE, NOUN = 1, 3, 9

_MAJORITY = 2 / 3
# No single pronoun that went to another reaches a half, so it takes two or more.
_NARROWLY = 0.5
_CLEARLY = 4
_SETTLED = 2 * NOUN
_NOT_COMPOUNDS = word_set("human german roman ottoman talisman shaman norman caiman")


def gender_of_noun(noun: str) -> str:
    """The gender that a noun or title in the singular names: *queen*, *fisherman*, *sister-in-law*."""
    parts = noun.removesuffix("-in-law").split("-")
    for word in (noun, parts[-1]):
        if word in word_list("female_nouns") or word.endswith(("woman", "maid")):
            return FEMALE
        if word in word_list("male_nouns") or (word.endswith("man") and word not in _NOT_COMPOUNDS):
            return MALE
    return {"she": FEMALE, "he": MALE}.get(parts[0], UNKNOWN) if len(parts) > 1 else UNKNOWN


def likely(chances: Mapping[str, float]) -> str:
    """The gender of the pronouns that someone narrowly lost to others, if they nearly all agree."""
    for gender in (FEMALE, MALE):
        if chances.get(gender, 0) >= max(_NARROWLY, _CLEARLY * chances.get(OPPOSITE[gender], 0)):
            return gender
    return UNKNOWN


def is_certain(votes: Counter[str], gender: str) -> bool:
    """Whether the evidence for a gender is too much and too one-sided to be a misreading."""
    return votes[gender] >= max(_SETTLED, _CLEARLY * votes[OPPOSITE[gender]])


def prevailing(votes: Counter[str]) -> str:
    """The gender that has two thirds of the evidence, if either has."""
    total = votes[FEMALE] + votes[MALE]
    return next((g for g in (FEMALE, MALE) if total and votes[g] >= _MAJORITY * total), UNKNOWN)
