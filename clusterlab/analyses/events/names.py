"""Clusters the forms of a name: Elizabeth, Elizabeth Bennet and Miss Elizabeth are one."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.evidence import gender_evidence
from clusterlab.analyses.events.gender import CLOSE, FEMALE, MALE, OPPOSITE, UNKNOWN, prevailing
from clusterlab.analyses.events.mentions import NAME, Phrase
from clusterlab.analyses.events.syntax import SUBJECTS, Syntax

_SPELT_OUT = {"dr": "doctor", "capt": "captain", "col": "colonel", "prof": "professor"}
_SPELT_OUT |= {"mister": "mr", "mme": "madame", "mlle": "mademoiselle", "gen": "general"}
_MARRIED = frozenset(("mrs", "madame", "lady", "frau"))
_UNMARRIED = frozenset(("miss", "mademoiselle"))
_ROYAL = frozenset(("king", "queen", "prince", "princess"))
_EXCLUSIVE = (_MARRIED, _UNMARRIED, _ROYAL | {"sir", "lord"})
_KIN = frozenset(("aunt", "uncle", "cousin"))
_DOMINANT = 3
_EVIDENCE = 4 * CLOSE


class _Form(NamedTuple):
    titles: tuple[str, ...]
    words: tuple[str, ...]
    gender: str


def _form(phrase: Phrase) -> _Form:
    """A name's titles, words and gender, with the titles in one spelling."""
    titles = tuple(_SPELT_OUT.get(title, title) for title in phrase.titles)
    return _Form(titles, tuple(phrase.noun.split()), phrase.gender)


def named_entities(syntax: Syntax, phrases: Sequence[Phrase]) -> dict[Phrase, Entity]:
    """Whom each name stands for. A short form that fits several people stays on its own."""
    names = {phrase: _form(phrase) for phrase in phrases if phrase.kind == NAME}
    counts = Counter(names.values())
    cues: dict[_Form, Counter[str]] = {}
    for name, gender, count in gender_evidence(syntax, phrases):
        cues.setdefault(names[name], Counter())[gender] += count
    together = Counter(
        frozenset((names[one], names[other]))
        for one, other in pairwise(names)
        if syntax.sentence[one.head] == syntax.sentence[other.head]
    )
    first_names = {form.words[0] for form in counts if len(form.words) > 1}
    first_names -= {form.words[-1] for form in counts if "mr" in form.titles}

    def precedence(form: _Form) -> tuple[int, bool, int, int]:
        # First names bring the evidence that tells Mr. Hilbery from Katharine Hilbery.
        return -len(form.words), form.words[0] not in first_names, -len(form.titles), -counts[form]

    entities: dict[_Form, Entity] = {}
    forms: dict[Entity, list[_Form]] = {}
    by_word: dict[str, dict[Entity, None]] = {}
    for form in sorted(counts, key=precedence):
        votes = cues.get(form, Counter())
        fitting = {
            entity: sum(counts[other] for other in forms[entity])
            for entity in by_word.get(form.words[0], ())
            if _agrees(form, votes, entity)
            and _fits(form, forms[entity], entity)
            and not (
                "miss" in form.titles
                and sum(together[frozenset((form, other))] for other in forms[entity]) > 1
            )
        }
        entity = _likeliest(form, fitting, forms) or Entity(named=True, person=False)
        entities[form] = entity
        forms.setdefault(entity, []).append(form)
        entity.votes += votes
        entity.nouns.update(form.titles)
        if len(form.words) > 1 or {*form.titles} & {"mr", "mrs", "miss", "doctor"}:
            entity.surname = entity.surname or form.words[-1]
        if form.gender != UNKNOWN:
            entity.stated = form.gender
        for word in form.words:
            by_word.setdefault(word, {})[entity] = None
    for phrase, form in names.items():
        entities[form].person |= phrase.person
        entities[form].namings += syntax.relations[phrase.head] in (*SUBJECTS, "nmod:poss")
    return {phrase: entities[form] for phrase, form in names.items()}


def _agrees(form: _Form, votes: Counter[str], entity: Entity) -> bool:
    """Whether a form of a name, with its votes for a gender, can be this entity's by gender."""
    if form.gender != UNKNOWN:
        return entity.gender != OPPOSITE[form.gender]
    gender = entity.stated if entity.stated != UNKNOWN else _clear_gender(entity.votes)
    return gender != OPPOSITE[_clear_gender(votes)]


def _clear_gender(votes: Counter[str]) -> str:
    """The gender that prevails among the votes, or unknown if they are few."""
    return prevailing(votes) if votes.total() >= _EVIDENCE else UNKNOWN


def _fits(form: _Form, others: Sequence[_Form], entity: Entity) -> bool:
    """Whether the form could shorten the fullest of the others, and no title says otherwise."""
    fullest = others[0].words
    rest = iter(fullest)
    if not all(word in rest for word in form.words):
        return False
    own, theirs = set(form.titles), {title for other in others for title in other.titles}
    if own and theirs and not own & theirs and any(group & (own | theirs) for group in _EXCLUSIVE):
        kin = bool((own | theirs) & _KIN)
        return kin or any(own & group and theirs & group for group in _EXCLUSIVE[:2])
    surname = len(form.words) == 1 < len(fullest) and form.words[0] == fullest[-1]
    if surname and own & _MARRIED and not theirs & _MARRIED:
        return entity.gender == FEMALE and len(fullest) > 2
    if own or len(form.words) > 1:
        return True
    # Alone, Bennet is not Miss Elizabeth Bennet, nor is John Mrs. John Dashwood.
    return not (surname and entity.stated == FEMALE) and "mrs" not in theirs


def _likeliest(
    form: _Form, fitting: dict[Entity, int], forms: dict[Entity, list[_Form]]
) -> Entity | None:
    """Which of the entities that a short name fits it stands for, if one is likeliest."""
    if len(fitting) > 1 and not form.titles:
        # Alone, a first name means its bearer, and a surname a man.
        first = {
            e: n
            for e, n in fitting.items()
            if len(forms[e][0].words) > 1 and forms[e][0].words[0] == form.words[0]
        }
        fitting = first or {e: n for e, n in fitting.items() if e.gender == MALE} or fitting
    elif len(fitting) > 1:
        fitting = {e: n for e, n in fitting.items() if e.nouns & {*form.titles}} or fitting
    ranked = sorted(fitting, key=fitting.__getitem__, reverse=True)
    if len(ranked) == 1 or (ranked and fitting[ranked[0]] >= _DOMINANT * fitting[ranked[1]]):
        return ranked[0]
    return None
