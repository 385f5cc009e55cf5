"""Gives each character a name of its own, and applies the user's corrections."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.gender import GENDERS, UNKNOWN
from clusterlab.analyses.events.mentions import DESCRIPTION, NAME, POLITE, Phrase, is_set_off
from clusterlab.analyses.events.syntax import Syntax, word_set
from clusterlab.errors import ClusterLabError, listed

MAIN_PERCENT = 67
_NEVER_ENOUGH, _ALWAYS_ENOUGH = 2, 10

_DETERMINERS = word_set(
    "a an the this that these those another some any every each no all both such enough many one"
)


class Character(NamedTuple):
    """A person, a group, or an animal or thing that the story treats as a person."""

    number: int
    name: str
    gender: str
    mentions: int
    main: bool
    passing: bool = False
    """Whether it is a description that the story does not stay with: *a porter*, *some ladies*."""


def characters_of(
    syntax: Syntax,
    mentions: Sequence[tuple[Phrase, Entity]],
    merges: Mapping[str, str],
    genders: Mapping[str, str],
) -> tuple[list[Character], dict[Entity, int]]:
    """The characters by falling mentions, and the number that each entity has among them."""
    phrases: dict[Entity, list[Phrase]] = {}
    for phrase, entity in mentions:
        phrases.setdefault(entity, []).append(phrase)
    entities = _by_name(syntax, phrases)
    merged: dict[str, list[str]] = {}
    for name in entities:
        merged.setdefault(_target(name, merges, entities), []).append(name)
    counts = {name: sum(len(phrases[entities[n]]) for n in names) for name, names in merged.items()}
    top = max(counts.values(), default=0)
    characters = []
    numbers: dict[Entity, int] = {}
    for number, name in enumerate(sorted(merged, key=lambda name: -counts[name]), 1):
        gender = _gender(name, merged[name], entities, genders)
        main = 100 * counts[name] >= MAIN_PERCENT * top
        own = [phrase for part in merged[name] for phrase in phrases[entities[part]]]
        passing = not main and _is_passing(entities[name], own, top)
        characters.append(Character(number, name, gender, counts[name], main, passing))
        numbers |= {entities[part]: number for part in merged[name]}
    return characters, numbers


def _is_passing(entity: Entity, phrases: Sequence[Phrase], top: int) -> bool:
    """Whether an unnamed entity has too few mentions to be a character. `top` is the number of
    mentions of the story's most mentioned character."""
    if entity.label or any(phrase.kind == NAME and phrase.person for phrase in phrases):
        return False
    return len(phrases) < min(_ALWAYS_ENOUGH, max(_NEVER_ENOUGH + 1, top / 20))


def _target(name: str, merges: Mapping[str, str], entities: Mapping[str, Entity]) -> str:
    """The name at the end of a chain of merges. In a cycle, the name that sorts first."""
    path = [name]
    while (onward := merges.get(path[-1], "")) in entities:
        if onward in path:
            return min(path[path.index(onward) :])
        path.append(onward)
    return path[-1]


def _gender(
    name: str, parts: Sequence[str], entities: Mapping[str, Entity], corrected: Mapping[str, str]
) -> str:
    """A character's own gender or, if the text gives none, the one that its merged parts agree on."""
    found = {part: corrected.get(part, entities[part].gender) for part in parts}
    for part, gender in found.items():
        if gender not in GENDERS:
            raise ClusterLabError(
                f"The gender of {part} cannot be “{gender}”. Choose {listed(GENDERS)}."
            )
    known = set(found.values()) - {UNKNOWN}
    return known.pop() if len(known) == 1 and name not in corrected else found[name]


def _by_name(syntax: Syntax, phrases: Mapping[Entity, Sequence[Phrase]]) -> dict[str, Entity]:
    """Each entity under a unique name. Names are given before merging, so corrections stay
    valid."""
    entities: dict[str, Entity] = {}
    seen: Counter[str] = Counter()
    for entity in sorted(phrases, key=lambda entity: -len(phrases[entity])):
        name = _name(syntax, entity, phrases)
        seen[name] += 1
        entities[name if seen[name] == 1 else f"{name} ({seen[name]})"] = entity
    return entities


def _name(
    syntax: Syntax,
    entity: Entity,
    phrases: Mapping[Entity, Sequence[Phrase]],
    as_owner: bool = False,
) -> str:
    """What to call an entity: its commonest name, or else description, or else a pronoun."""
    if entity.label:
        return entity.label
    if entity.members:
        names = [_name(syntax, member.final, phrases, True) for member in entity.members]
        return " and ".join(names if len(names) > 1 else [*names, "others"])
    own = phrases.get(entity, ())
    if forms := Counter(_as_name(syntax, p) for p in own if p.kind == NAME):
        return forms.most_common(1)[0][0]
    described = [
        phrase for phrase in own if phrase.kind == DESCRIPTION and phrase.noun not in POLITE
    ]
    described = [phrase for phrase in described if not is_set_off(syntax, phrase)] or described
    if not described:
        return {"female": "she", "male": "he"}.get(entity.gender, "someone")
    if all(p.end - p.first == 1 and syntax.forms[p.first].istitle() for p in described):
        return _as_name(syntax, described[0])
    wordings = Counter(_as_description(syntax, phrase) for phrase in described)
    words, owned = wordings.most_common(1)[0][0]
    if owned and entity.owner and not as_owner and not entity.owner.plural:
        owner = _name(syntax, entity.owner.final, phrases, True)
        return {"he": "his", "she": "her"}.get(owner, f"{owner}’s") + f" {words}"
    return words if words in ("someone", "somebody") else f"the {words}"


def _as_name(syntax: Syntax, phrase: Phrase) -> str:
    """A phrase as written, with words in capitals put into title case."""
    forms = syntax.forms[phrase.first : phrase.end]
    return " ".join(form.title() if form.isupper() else form for form in forms)


def _as_description(syntax: Syntax, phrase: Phrase) -> tuple[str, bool]:
    """A description without its article or owner, and whether it has an owner."""
    owners = [t for t in syntax.children(phrase.head, "nmod:poss") if t < phrase.head]
    first = max([phrase.first, *(owner + 1 for owner in owners)])
    words = [
        w for w in syntax.words[first : phrase.end] if w[0].isalnum() and w not in _DETERMINERS
    ]
    return " ".join(words) or phrase.noun, bool(owners)
