"""Gender as the text presents it: through gendered words and pronouns, never through first names."""

from collections import Counter

from clusterlab.analyses.events.syntax import word_set
from clusterlab.bundled import word_list

FEMALE, MALE, UNKNOWN = GENDERS = ("female", "male", "unknown")
OPPOSITE = {FEMALE: MALE, MALE: FEMALE, UNKNOWN: ""}

# Votes for a gender. In a run of pronouns each repeats the last one's mistake, so it counts less.
IN_A_RUN, CLOSE, NOUN = 1, 3, 9

_MAJORITY = 2 / 3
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


def prevailing(votes: Counter[str]) -> str:
    """The gender that has two thirds of the evidence, if either has."""
    total = votes[FEMALE] + votes[MALE]
    return next((g for g in (FEMALE, MALE) if total and votes[g] >= _MAJORITY * total), UNKNOWN)
