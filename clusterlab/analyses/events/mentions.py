"""Finds the pronouns, names and descriptions that may stand for a character."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from clusterlab.analyses.events.gender import FEMALE, MALE, UNKNOWN, gender_of_noun
from clusterlab.analyses.events.syntax import OBJECTS, SUBJECTS, Syntax, word_set
from clusterlab.bundled import word_list
from clusterlab.text.parsers.parse import ROOT

PRONOUN, NAME, DESCRIPTION = "pronoun", "name", "description"
POLITE = ("sir", "madam", "ma'am")
"""Forms of address that always mean whoever is spoken to."""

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
_PARTICLES = word_set("de du la le van von der di da")
_LOCATIVES = word_set("in at from into near through across round about towards toward")
_COMPARING = word_set("like as than such though for what quite being")
_AGENT_ENDINGS = ("tor", "eer", "ist", "ian", "tress")
_PLURAL_ENDING = re.compile("(?<=ss|ch|ro)es$")
_QUOTE_MARKS = frozenset("\"'“”‘’")
_TOKENS_A_SLIP, _RARELY = 50_000, 20
_ABSTRACT = ("ness", "tion", "ity", "ment")
_LOOKING = word_set("look looks looked looking glanced stared smiled laughed letter")
_STANDING_ALONE = word_set("eldest elder oldest youngest younger second third other")
_EPITHETS = word_set("old young little poor dear dearest good honest")
_MINDLESS = word_set(
    "day morning evening night time moment while one voice voices eye eyes face heart lips nothing something thing"
)
_INDEFINITES = word_set("nothing something anything everything nobody anybody everybody none")
_BEFORE_SURNAMES = word_set("mr mrs miss dr doctor judge captain colonel major general professor")
_BEFORE_ADDRESS = frozenset(",\"'“‘.!?;") | {"oh", "o", "dear", "--", "—"}
_AFTER_ADDRESS = frozenset(",.!?;:") | {"--", "—"}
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
    generic: bool = False
    """Whether it stands for a kind, as in “like a king” and “every child”."""


def phrases_of(syntax: Syntax) -> list[Phrase]:
    """Every possible mention, in the order of their heads."""
    runs = dict(_capitalised_runs(syntax))
    animate = _animate_nouns(syntax)
    # A story that mostly writes “the Fox” describes him; one that mostly writes “Fox” names him.
    articles: Counter[str] = Counter()
    for first, end in runs.items():
        articles[syntax.words[end - 1]] += 1 if _has_article(syntax, first, end) else -1
    # Where there is a Mr. Mason, Mason is no trade.
    surnames = {
        syntax.words[end - 1]
        for first, end in runs.items()
        if end - first > 1 and syntax.words[first].rstrip(".") in _BEFORE_SURNAMES
    }
    found: list[Phrase] = []
    token = 0
    while token < len(syntax):
        end, word, tag = token + 1, syntax.words[token], syntax.tags[token]
        phrase = None
        if token in runs:
            end = runs[token]
            last = syntax.words[end - 1]
            phrase = _capitalised(syntax, token, end, animate, articles[last] > 0, last in surnames)
        elif word in _PRONOUNS:
            phrase = _pronoun(syntax, token)
        elif (
            tag.startswith("NN")
            or word in _STANDING_ALONE
            or word in ("one", "someone", "somebody")
        ):
            phrase = _description(syntax, token, token, end, animate)
        if phrase:
            found.append(phrase)
        token = end
    return _without_places(syntax, found, animate)


def is_set_off(syntax: Syntax, phrase: Phrase) -> bool:
    """Whether a phrase stands between pauses, as a vocative does."""
    return (
        syntax.word(phrase.first - 1) in _BEFORE_ADDRESS
        and syntax.word(phrase.end) in _AFTER_ADDRESS
        and syntax.words[phrase.first] not in ("the", "a", "an", "his", "her", "their")
        and not (
            syntax.relations[phrase.head] == "conj" and syntax.word(phrase.end + 1) in ("and", "or")
        )
    )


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
    return word in (*_EPITHETS, "st") or any(word in word_list(name) for name in listed)


def _pronoun(syntax: Syntax, token: int) -> Phrase | None:
    """A pronoun token as a phrase. None if it only looks like one, as in “Chapter I”."""
    word, noun = syntax.words[token], _PRONOUNS[syntax.words[token]]
    if word == "mine" and syntax.children(token, "det"):
        return None
    numbered = syntax.word(token - 1) in ("chapter", "book", "part", "volume")
    if word == "i" and (numbered or syntax.relations[token] in ("compound", "nummod", "flat")):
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
        if word in _PRONOUNS or word in word_list("never_names") or word.startswith("good-"):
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


def _animate_nouns(syntax: Syntax) -> set[str]:
    """The words that, in this story, speak, think, or act on *himself* or *herself*."""
    names: set[str] = set()
    things: Counter[str] = Counter()
    for token, relation in enumerate(syntax.relations):
        verb, word = syntax.heads[token], syntax.words[token]
        if relation != "nsubj" or verb == ROOT or not syntax.tags[token].startswith("NN"):
            continue
        objects = {syntax.words[t] for t in syntax.children(verb, *OBJECTS)}
        quoted = not _QUOTE_MARKS.isdisjoint(syntax.forms[max(verb - 3, 0) : verb + 3])
        speaks = quoted and syntax.lemmas[verb] in word_list("speech_verbs")
        plain = speaks or not objects.isdisjoint(("himself", "herself"))
        if syntax.tags[token].startswith("NNP") or _is_creature(syntax.lemmas[token]):
            if plain or syntax.lemmas[verb] in word_list("mind_verbs"):
                names.add(word)
        elif plain and not word.endswith(_ABSTRACT):
            things[word] += 1
    # In a long book the parser will make almost any noun speak once.
    counts = Counter(syntax.words)
    least = 1 + len(syntax) // _TOKENS_A_SLIP
    speaking = {w for w, n in things.items() if n >= least and _RARELY * n >= counts[w]}
    return (names | speaking) - _MINDLESS


def _head(syntax: Syntax, first: int, end: int) -> int:
    """The last token of a span whose own head lies outside the span."""
    return max(token for token in range(first, end) if not first <= syntax.heads[token] < end)


def _has_article(syntax: Syntax, first: int, end: int) -> bool:
    """Whether a span has a determiner or a possessor."""
    own = syntax.children(_head(syntax, first, end), "det", "nmod:poss")
    return bool(own) or syntax.word(first - 1) in ("the", "a", "an")


def _capitalised(
    syntax: Syntax, first: int, end: int, animate: set[str], described: bool, surname: bool
) -> Phrase | None:
    """A name, or a description in capitals such as “the White Rabbit”."""
    head = _head(syntax, first, end)
    words = [word.rstrip(".") for word in syntax.words[first:end]]
    count = 0
    while count < len(words) - 1 and _is_title(words[count]):
        count += 1
    titles, name = [word for word in words[:count] if word not in _EPITHETS], words[count:]
    if name[-1] in ("mr", "mrs", "messrs", "esq"):
        return None
    common = _is_title(name[-1]) or is_person_noun(_singular(syntax, end - 1)[0])
    article = _has_article(syntax, first, end)
    if titles:
        # “Judge Miller” is a name, but “the Queen Mother” and “King Father” are not.
        polite = any(word in word_list("titles") for word in titles)
        trade = gender_of_noun(name[-1]) == UNKNOWN
        describes = common and len(name) == 1 and (article or not (polite or trade))
    else:
        describes = described or (common and (article or (len(name) == 1 and not surname)))
    if describes:
        return _description(syntax, head, first, end, animate)
    modifies = syntax.relations[head] in ("compound", "amod")
    if modifies and syntax.tags[syntax.heads[head]] in ("NN", "NNS") and not titles:
        return None
    if all(tag.startswith("JJ") for tag in syntax.tags[first:end]) and name[-1] not in animate:
        return None
    gender = next((gender for gender in map(gender_of_noun, titles) if gender != UNKNOWN), UNKNOWN)
    return Phrase(
        NAME, head, first, end, " ".join(name).replace("-", " "), gender, titles=tuple(titles)
    )


def _singular(syntax: Syntax, token: int) -> tuple[str, bool]:
    """A noun in the singular, and whether it stood in the plural."""
    word = syntax.words[token]
    if word in _PLURALS:
        return _PLURALS[word], True
    if word.endswith("men") and word not in ("omen", "specimen", "abdomen", "amen"):
        return word[:-3] + "man", True
    if syntax.tags[token] in ("NNS", "NNPS") and not is_person_noun(word):
        stems = (word.removesuffix("s"), _PLURAL_ENDING.sub("", word), word.replace("ies", "y"))
        return next(filter(is_person_noun, stems), syntax.lemmas[token]), True
    return word, word in ("family", "couple", "crowd", "mob", "crew", "audience")


def _description(
    syntax: Syntax, head: int, first: int, end: int, animate: set[str]
) -> Phrase | None:
    """A noun phrase as a possible mention of a character, or None if it cannot be one."""
    relation = syntax.relations[head]
    if relation in ("compound", "amod", "nummod", "det", "flat"):
        return None
    noun, plural = _singular(syntax, end - 1)
    modifiers = syntax.children(head, "det", "amod", "compound", "nummod", "nmod:poss")
    gender = gender_of_noun(noun)
    person = is_person_noun(noun) or syntax.words[end - 1] in animate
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
    elif _is_other_sense(syntax, head, noun, bool(modifiers)):
        return None
    elif not person:
        # Things in the plural are kept so that *they* can mean them.
        marked = syntax.forms[end - 1][0].isupper() or noun.endswith(_AGENT_ENDINGS)
        acts = relation in SUBJECTS or (end - first > 1 and relation in (*OBJECTS, "nmod:poss"))
        named = marked and acts and not (noun.endswith(_ABSTRACT) or noun in _INDEFINITES)
        if not (_is_creature(noun) or named or (plural and relation in SUBJECTS + OBJECTS)):
            return None
    for token in modifiers:
        if head - 6 <= token < first:
            first = min(
                [token, *(t for t in syntax.children(token, "det", "nmod:poss") if t >= token - 3)]
            )
    article = syntax.words[first]
    compared = article in ("a", "an") and _follows_comparison(syntax, first)
    generic = compared or article in ("every", "any", "no", "each", "such", "which", "what")
    return Phrase(DESCRIPTION, head, first, end, noun, gender, plural, person, generic=generic)


def _follows_comparison(syntax: Syntax, article: int) -> bool:
    """Whether a noun names a kind: “like a king”, “being a widow”, “too busy a man”."""
    graded = syntax.word(article - 2) in ("too", "so", "as", "how")
    return syntax.word(article - 1) in _COMPARING or (graded and syntax.tags[article - 1] == "JJ")


def _is_other_sense(syntax: Syntax, head: int, noun: str, modified: bool) -> bool:
    """Whether a noun for a person has another sense here, as in “on guard” or “in his youth”."""
    if noun in ("youth", "spirit"):
        return not syntax.children(head, "det")
    return (noun in _NOT_ALONE and not modified) or (
        noun == "couple" and syntax.word(head + 1) == "of"
    )


def _is_shown_human(syntax: Syntax, name: Phrase) -> bool:
    """Whether a name is a person's: “Ann, who”, “Ann, the cook”, not “the king of Spain, who”."""
    after = name.end + (syntax.word(name.end) == ",")
    if syntax.word(name.first - 1) in (*_LOCATIVES, "of", "on", "off"):
        return False
    nouns = syntax.children(name.head, "appos")
    if syntax.relations[name.head] == "appos":
        nouns.append(syntax.heads[name.head])
    return syntax.word(after) in ("who", "whom") or any(
        is_person_noun(syntax.words[noun]) for noun in nouns
    )


def _without_places(syntax: Syntax, phrases: list[Phrase], animate: set[str]) -> list[Phrase]:
    """Drop the names that behave as places do, and doubt those that never act as people do."""
    acting: Counter[str] = Counter()
    placed: Counter[str] = Counter()
    known = set(animate)
    embedded: set[str] = set()
    for phrase in (phrase for phrase in phrases if phrase.kind == NAME):
        words, before = phrase.noun.split(), syntax.word(phrase.first - 1)
        if phrase.titles and phrase.titles != ("st",):
            known.update((phrase.noun, words[0]))
        if syntax.words[phrase.head] in animate:
            known.add(phrase.noun)
        if _is_shown_human(syntax, phrase):
            acting[phrase.noun] += 1
            embedded.add(phrase.noun)
        head = syntax.top(phrase.head, "conj")
        acts = syntax.relations[head] in (*SUBJECTS, *OBJECTS, "nmod:poss", "obl:agent")
        called = (
            before == "," and syntax.word(phrase.end + 1) in "\"”’'" and is_set_off(syntax, phrase)
        )
        verb = syntax.heads[head]
        told = before == "to" and verb != ROOT and syntax.lemmas[verb] in word_list("speech_verbs")
        watched = before == "at" and syntax.word(phrase.first - 2) in _LOOKING
        if acts or called or told or watched or before in ("named", "called", "with", "dear"):
            acting[phrase.noun] += 1
        elif before in _LOCATIVES and syntax.word(phrase.first - 2) not in _LOOKING:
            placed[phrase.noun] += 1
        elif len(words) > 1 and before not in ("of", "to", "on"):
            acting[phrase.noun] += 1
        if before not in _OPENERS or syntax.word(phrase.end) not in _AFTER_ADDRESS:
            embedded.add(phrase.noun)
        if words[-1] in word_list("place_names"):
            placed[phrase.noun] += 2
    kept = []
    for phrase in phrases:
        if phrase.kind == NAME and phrase.noun not in known:
            first = phrase.noun.split()[0]
            # What is only ever cried out by itself, as “Gee-up!” is, may be no name at all.
            if placed[phrase.noun] > acting[phrase.noun] or phrase.noun not in embedded:
                continue
            phrase.person = acting[phrase.noun] > 2 * placed[phrase.noun] or first in known
        kept.append(phrase)
    return kept
