"""Finds the pronouns, names and descriptions that may stand for a character."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from clusterlab.analyses.events.gender import FEMALE, MALE, UNKNOWN, gender_of_noun
from clusterlab.analyses.events.syntax import OBJECTS, SUBJECTS, Syntax
from clusterlab.bundled import word_list
from clusterlab.text.parsers.parse import ROOT

PRONOUN, NAME, DESCRIPTION = "pronoun", "name", "description"

_PRONOUNS = {
    form: forms.split()[0]
    for forms in (
        "i me my mine myself",
        "we us our ours ourselves",
        "you your yours yourself yourselves thou thee thy thine thyself ye",
        "he him his himself",
        "she her hers herself",
        "they them their theirs themselves",
        "it its itself",
    )
    for form in forms.split()
}
_PLURALS = {"people": "people", "folk": "folk", "children": "child", "wives": "wife"}
_PLURALS |= {"thieves": "thief", "elves": "elf", "dwarves": "dwarf", "wolves": "wolf"}
_PLURALS |= {"mice": "mouse", "geese": "goose", "oxen": "ox"}
_PARTICLES = frozenset("de du la le van von der di da".split())
_LOCATIVES = frozenset("in at from into near through across round about towards toward".split())
_STANDING_ALONE = frozenset("eldest elder oldest youngest younger second third other".split())
_OPENERS = frozenset("\"'“‘:([—") | {"--"}
_NOT_ALONE = frozenset(("mr", "mrs", "ms", "don", "ma", "pa", "count", "general", "major", "page"))
_NOT_ALONE |= {"herd", "male", "female", "patient", "native", "noble", "mortal", "ward", "guard"}


@dataclass(slots=True, eq=False)
class Phrase:
    """The tokens from `first` up to `end`, which may mention a character."""

    kind: str
    head: int
    first: int
    end: int
    noun: str
    """A pronoun's nominative, a description's noun in the singular, or a name without titles."""
    gender: str = UNKNOWN
    plural: bool = False
    person: bool = True
    """False for an animal, thing or name that only a *he* or *she* would show to be a character."""
    titles: tuple[str, ...] = ()


def phrases_of(syntax: Syntax) -> list[Phrase]:
    """Every possible mention, in the order of their heads."""
    runs = dict(_capitalised_runs(syntax))
    minded = _minded_nouns(syntax)
    found: list[Phrase] = []
    token = 0
    while token < len(syntax):
        end, word, tag = token + 1, syntax.words[token], syntax.tags[token]
        phrase = None
        if token in runs:
            end = runs[token]
            phrase = _capitalised(syntax, token, end, minded)
        elif word in _PRONOUNS:
            phrase = _pronoun(syntax, token)
        elif (
            tag.startswith("NN")
            or word in _STANDING_ALONE
            or word in ("one", "someone", "somebody")
        ):
            phrase = _description(syntax, token, token, end, minded)
        if phrase:
            found.append(phrase)
        token = end
    return _without_places(syntax, found, minded)


@lru_cache(maxsize=1 << 14)
def is_person_noun(noun: str) -> bool:
    """Whether the noun, in the singular, names a human or a being like one."""
    last = noun.rpartition("-")[2]
    return last in word_list("person_nouns") or gender_of_noun(noun) != UNKNOWN


def _is_creature(noun: str) -> bool:
    return noun.rpartition("-")[2] in word_list("creature_nouns")


def _is_title(word: str) -> bool:
    word = word.rstrip(".")
    listed = ("titles", "female_nouns", "male_nouns", "person_nouns")
    return word in ("old", "young", "little", "poor", "dear", "st") or any(
        word in word_list(name) for name in listed
    )


def _pronoun(syntax: Syntax, token: int) -> Phrase | None:
    word, noun = syntax.words[token], _PRONOUNS[syntax.words[token]]
    if word == "mine" and syntax.children(token, "det"):
        return None
    if word == "i" and syntax.word(token - 1) in ("chapter", "book", "part", "volume"):
        return None
    gender = {"he": MALE, "she": FEMALE}.get(noun, UNKNOWN)
    return Phrase(PRONOUN, token, token, token + 1, noun, gender, noun in ("we", "they"))


def _capitalised_runs(syntax: Syntax) -> Iterator[tuple[int, int]]:
    """Stretches of words that are capitalised for their own sake, and not for their place."""
    capitals = [t for t, form in enumerate(syntax.forms) if form[0].isupper()]
    opening = {
        t
        for t in capitals
        if t == syntax.bounds[syntax.sentence[t]]
        or syntax.forms[t - 1] in _OPENERS
        or (syntax.forms[t].isupper() and len(syntax.forms[t]) > 2)
    }
    inside = Counter(syntax.words[t] for t in capitals if t not in opening)
    lower = Counter(form for form in syntax.forms if form[0].islower())

    def is_name(token: int) -> bool:
        word, tag = syntax.words[token], syntax.tags[token]
        if word in _PRONOUNS or word in word_list("never_names"):
            return False
        if token not in opening:
            return tag.startswith(("NN", "JJ")) or inside[word] > 2 * lower[word] + 1
        if _is_title(word) and syntax.word(token + 1) in inside:
            return tag.startswith("NN")
        return inside[word] > lower[word] or (tag.startswith("NNP") and not lower[word])

    first = end = -1
    for token in filter(is_name, capitals):
        joined = token == end or (token == end + 1 and syntax.word(end) in _PARTICLES)
        if not (joined and first >= 0 and syntax.sentence[token] == syntax.sentence[first]):
            if first >= 0:
                yield first, end
            first = token
        end = token + 1
    if first >= 0:
        yield first, end


def _minded_nouns(syntax: Syntax) -> set[str]:
    """The words that, somewhere in this story, speak, think, or act on *himself* or *herself*."""
    found = set()
    minds = word_list("mind_verbs")
    for token, relation in enumerate(syntax.relations):
        verb = syntax.heads[token]
        if relation != "nsubj" or verb == ROOT or not syntax.tags[token].startswith("NN"):
            continue
        objects = [syntax.words[t] for t in syntax.children(verb, *OBJECTS)]
        quoted = syntax.forms[verb - 1] in "\"”’'" and syntax.word(verb - 2) in (",", "!", "?")
        speaks = quoted and syntax.lemmas[verb] in word_list("speech_verbs")
        animate = syntax.tags[token].startswith("NNP") or _is_creature(syntax.lemmas[token])
        if (
            speaks
            or (animate and syntax.lemmas[verb] in minds)
            or {"himself", "herself"} & {*objects}
        ):
            found.add(syntax.words[token])
    return found - {"one"}


def _capitalised(syntax: Syntax, first: int, end: int, minded: set[str]) -> Phrase | None:
    """A name, or a description in capitals such as “the White Rabbit”."""
    head = max(t for t in range(first, end) if not first <= syntax.heads[t] < end)
    words = [word.rstrip(".") for word in syntax.words[first:end]]
    count = 0
    while count < len(words) - 1 and _is_title(words[count]):
        count += 1
    titles, name = words[:count], words[count:]
    titled = any(word in word_list("titles") for word in titles)
    article = syntax.tags[first - 1] in ("DT", "PRP$", "POS") and first > 0
    article = article or bool(syntax.children(head, "det", "nmod:poss"))
    common = _is_title(name[-1]) or is_person_noun(_singular(syntax, end - 1)[0])
    if (article and (common or not titles)) or (common and len(name) == 1 and not titled):
        return _description(syntax, head, first, end, minded)
    if syntax.relations[head] in ("compound", "amod") and syntax.tags[syntax.heads[head]] in (
        "NN",
        "NNS",
    ):
        return None
    if all(tag.startswith("JJ") for tag in syntax.tags[first:end]) and name[-1] not in minded:
        return None
    genders = [gender for gender in map(gender_of_noun, titles) if gender != UNKNOWN]
    titles = [word for word in titles if word not in ("old", "young", "little", "poor", "dear")]
    gender = genders[0] if genders else UNKNOWN
    return Phrase(NAME, head, first, end, " ".join(name), gender, titles=tuple(titles))


def _singular(syntax: Syntax, token: int) -> tuple[str, bool]:
    """A noun in the singular, and whether it stood in the plural."""
    word = syntax.words[token]
    if word in _PLURALS:
        return _PLURALS[word], True
    if word.endswith("men") and word not in ("omen", "specimen", "abdomen", "amen"):
        return word[:-3] + "man", True
    if syntax.tags[token] in ("NNS", "NNPS") and not is_person_noun(word):
        stems = (word[:-1], word[:-2], word[:-3] + "y") if word.endswith("s") else ()
        return next(filter(is_person_noun, stems), syntax.lemmas[token]), True
    return word, word in ("family", "couple", "crowd", "mob", "crew", "audience")


def _description(
    syntax: Syntax, head: int, first: int, end: int, minded: set[str]
) -> Phrase | None:
    relation = syntax.relations[head]
    if relation in ("compound", "amod", "nummod", "det", "flat"):
        return None
    noun, plural = _singular(syntax, end - 1)
    modifiers = syntax.children(head, "det", "amod", "compound", "nummod", "nmod:poss")
    gender = gender_of_noun(noun)
    person = is_person_noun(noun) or syntax.words[end - 1] in minded
    if noun == "one":
        wholes = [_singular(syntax, t)[0] for t in syntax.children(head, "nmod", "obl")]
        if not (wholes and is_person_noun(wholes[0]) and syntax.word(head + 1) == "of"):
            return None
        gender, person = gender_of_noun(wholes[0]), True
    elif noun in _STANDING_ALONE:
        verb = syntax.heads[head]
        speaks = relation == "nsubj" and syntax.lemmas[verb] in word_list("speech_verbs")
        if not (speaks or noun.startswith(("eld", "young"))) or syntax.word(head - 1) != "the":
            return None
        person = True
    elif noun in _NOT_ALONE and not modifiers:
        return None
    elif not person:
        # Things in the plural are kept so that *they* can mean them.
        named = syntax.forms[end - 1][0].isupper() and relation in SUBJECTS
        if not (_is_creature(noun) or named or (plural and relation in SUBJECTS + OBJECTS)):
            return None
    for token in modifiers:
        if head - 6 <= token < first:
            first = min(
                [token, *(t for t in syntax.children(token, "det", "nmod:poss") if t >= token - 3)]
            )
    return Phrase(DESCRIPTION, head, first, end, noun, gender, plural, person)


def _without_places(syntax: Syntax, phrases: list[Phrase], minded: set[str]) -> list[Phrase]:
    """Drop the names that behave as places do, and doubt those that never act as people do."""
    acting: Counter[str] = Counter()
    placed: Counter[str] = Counter()
    known = set(minded)
    names = [phrase for phrase in phrases if phrase.kind == NAME]
    for phrase in names:
        last = phrase.noun.rpartition(" ")[2]
        if phrase.titles and phrase.titles != ("st",):
            known.update((phrase.noun, *phrase.noun.split()[:1]))
        if syntax.words[phrase.head] in minded:
            known.add(phrase.noun)
        before = syntax.word(phrase.first - 1)
        if syntax.relations[phrase.head] in (*SUBJECTS, *OBJECTS, "nmod:poss", "vocative"):
            acting[phrase.noun] += 1
        elif before in ("named", "called", "with", "dear"):
            acting[phrase.noun] += 1
        elif before in _LOCATIVES:
            placed[phrase.noun] += 1
        if last in word_list("place_names"):
            placed[phrase.noun] += 2
    kept = []
    for phrase in phrases:
        if phrase.kind == NAME and phrase.noun not in known:
            if placed[phrase.noun] > acting[phrase.noun]:
                continue
            phrase.person = (
                acting[phrase.noun] > 2 * placed[phrase.noun] or phrase.noun.split()[0] in known
            )
        kept.append(phrase)
    return kept
