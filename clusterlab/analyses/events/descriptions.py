"""Chooses whom a description means: “the old king”, “the fox”, “her mother”."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from clusterlab.analyses.events.discourse import Discourse
from clusterlab.analyses.events.entities import Entity
from clusterlab.analyses.events.gender import NOUN, OPPOSITE, UNKNOWN, gender_of_noun
from clusterlab.analyses.events.mentions import Phrase, is_person_noun
from clusterlab.analyses.events.syntax import word_set

_DEFINITE = frozenset(("the", "this", "that", "these", "those", "yonder", "both"))
_ELDERS = word_set(
    "father mother stepmother stepfather grandmother grandfather king queen witch widow old"
)
_YOUNG = word_set("girl maiden damsel lass lassie boy lad youth child young little")
_GROWN = word_set("mr mrs madame sir doctor uncle aunt")
_GENERAL = (
    word_set("man woman lady gentleman fellow creature person personage individual dame") | _YOUNG
)
_EPITHETS = word_set("stranger visitor guest newcomer traveller traveler wretch companion comrade")
_BEASTS = frozenset(("animal", "beast", "bird", "fish", "creature"))
_SYNONYMS = {"mamma": "mother", "mama": "mother", "papa": "father", "granny": "grandmother"}
_SYNONYMS |= {"elder": "eldest", "oldest": "eldest", "older": "eldest", "younger": "youngest"}
_SYNONYMS |= {"elderly": "old", "aged": "old", "damsel": "girl", "maiden": "girl", "lassie": "girl"}
_SYNONYMS |= {"lass": "girl", "lad": "boy", "dame": "woman", "lady": "woman", "gentleman": "man"}
_SYNONYMS |= {"ma": "mother", "pa": "father"}
_CONTRASTS = [
    frozenset(words.split())
    for words in (
        "old young",
        "first second third fourth fifth sixth seventh",
        "eldest second middle youngest",
        "rich poor",
        "big little",
        "white black red green grey brown golden silver",
        "two three four five six seven twelve",
    )
]
_RECIPROCAL = [
    ({"father", "mother"}, {"son", "daughter", "child"}),
    ({"stepmother", "stepfather"}, {"stepson", "stepdaughter"}),
    ({"husband"}, {"wife", "bride"}),
    ({"brother", "sister"}, {"brother", "sister"}),
    ({"uncle", "aunt"}, {"nephew", "niece"}),
    ({"master", "mistress"}, {"servant", "maid", "slave", "dog", "cat", "horse"}),
]
_SIBLINGS = word_set("son daughter brother sister eldest youngest")
_ROYAL = {("king", "wife"): "queen", ("queen", "husband"): "king", ("princess", "father"): "king"}
_ROYAL |= {("king", "daughter"): "princess", ("queen", "daughter"): "princess"}
_ROYAL |= {("king", "son"): "prince", ("queen", "son"): "prince"}
_LOOK_BACK = 30
_FAMILIAR = 8
# In tokens: how long a description keeps its meaning, and how long “the man” may mean anyone male.
_REACH, _PASSING_REACH = 4000, 120


class Descriptions:
    """Remembers which nouns have been used of whom."""

    def __init__(self, discourse: Discourse, named: Iterable[Entity]) -> None:
        self._discourse = discourse
        self._families: dict[str, list[Entity]] = {}
        for entity in dict.fromkeys(named):
            self._families.setdefault(entity.surname, []).append(entity)
        self._namings = Counter(
            phrase.noun
            for phrase in discourse.phrase_at.values()
            if discourse.syntax.words[phrase.first] == "the"
            and discourse.role(phrase.head) in ("subject", "owner")
            and phrase.person
            and not phrase.plural
        )
        self._by_noun: dict[str, dict[Entity, None]] = {}
        self._uses: Counter[tuple[Entity, str]] = Counter()
        self._by_owner: dict[tuple[Entity, str, bool], Entity] = {}

    def resolve(self, phrase: Phrase) -> Entity:
        """The entity that a noun phrase refers to, which may be a new one."""
        entity = self.known(phrase) or Entity(phrase.gender, phrase.plural, phrase.person)
        self.learn(phrase, entity)
        if not (entity.named or phrase.generic or phrase.noun in _GENERAL):
            # “The giant” serves a tale as a name serves a novel.
            entity.namings = max(entity.namings, self._namings[phrase.noun])
        return entity

    def learn(self, phrase: Phrase, entity: Entity) -> None:
        """Take note that the description is true of this entity."""
        noun, owner = _canonical_noun(phrase.noun), self._owner(phrase)
        entity.nouns.add(noun)
        self._uses[entity, noun] += 1
        entity.modifiers |= self._modifiers(phrase)
        entity.person |= phrase.person
        if phrase.gender != UNKNOWN and not entity.plural:
            entity.votes[phrase.gender] += NOUN
        if owner and owner is not entity:
            entity.owner = entity.owner or owner
            self._by_owner[owner, noun, phrase.plural] = entity
            owner.relatives.add(noun)
            entity.nouns |= _ranks(owner, noun)
        self.index(entity)

    def index(self, entity: Entity) -> None:
        """Let an entity be found by its nouns and titles."""
        for noun in entity.nouns:
            bearers = self._by_noun.setdefault(noun, {})
            bearers.pop(entity, None)
            bearers[entity] = None

    def _modifiers(self, phrase: Phrase) -> set[str]:
        """A noun phrase's noun and modifiers, in their canonical forms."""
        syntax = self._discourse.syntax
        tokens = syntax.children(phrase.head, "amod", "compound", "nummod")
        words = (phrase.noun, *phrase.noun.split("-")[:-1], *map(syntax.word, tokens))
        return set(map(_canonical_noun, words))

    def _owner(self, phrase: Phrase) -> Entity | None:
        """The entity that owns a noun: the king in “the king's son” or “the king had a son”."""
        syntax = self._discourse.syntax
        owners = syntax.children(phrase.head, "nmod:poss")
        verb = syntax.heads[phrase.head]
        if not owners and syntax.relations[phrase.head] == "obj" and syntax.lemmas[verb] == "have":
            owners = syntax.subjects(verb)
        return next(iter(self._discourse.referents_of(owners)), None)

    def known(self, phrase: Phrase) -> Entity | None:
        """The entity already met that the description means."""
        discourse, syntax = self._discourse, self._discourse.syntax
        noun, modifiers = _canonical_noun(phrase.noun), self._modifiers(phrase)
        owned = syntax.children(phrase.head, "nmod:poss")
        articles = {syntax.words[token] for token in syntax.children(phrase.head, "det")}
        articles |= {syntax.words[phrase.first]} & _DEFINITE
        bare_title = (
            not articles and syntax.forms[phrase.end - 1][0].isupper() and not phrase.plural
        )
        if not (owned or articles & _DEFINITE or bare_title):
            return None
        owner = self._owner(phrase) if owned else None
        is_subject = discourse.role(phrase.head) in ("subject", "owner")
        others = [owner, *([] if is_subject else discourse.clause_subjects(phrase.head))]
        if (turn := discourse.turn(phrase.head)) and noun in _GENERAL:
            others += [turn.speaker, turn.addressee]

        def fits(entity: Entity) -> bool:
            return (
                entity.plural == phrase.plural
                and entity.gender != OPPOSITE[phrase.gender]
                and entity not in others
                and not _contrast(modifiers, entity.modifiers)
            )

        if noun == "other":
            narrated = (e for e in discourse.recent() if e.person and e.narrated)
            present = [e for e in narrated if not (e.plural or e.label)]
            return present[1] if len(present) > 1 else None
        if owner and (relative := self.relative(owner, noun, phrase.plural)) and fits(relative):
            return relative
        nouns = [noun, *sorted(_ranks(owner, noun) if owner else ())]
        bearers = [e for n in nouns for e in islice(reversed(self._by_noun.get(n, {})), _LOOK_BACK)]
        fitting = [
            e
            for e in (b.final for b in bearers)
            if e.phrases and not e.phrases[-1].generic and fits(e) and self._in_reach(phrase, e)
        ]
        if owner:
            fitting = [e for e in fitting if _may_share(e, owner, noun)]
        if "other" in modifiers:
            fitting = [e for e in fitting if "other" in e.modifiers]
        bearer = max(
            fitting,
            key=lambda e: (len(modifiers & e.modifiers), self._referent_score(phrase, e)),
            default=None,
        )
        if bearer and not self._is_distant_and_minor(phrase, bearer):
            return bearer
        qualified = syntax.children(phrase.head, "acl:relcl", "nmod", "acl")
        if qualified or (owned and noun not in _EPITHETS):
            return bearer
        paraphrased = [
            e for e in discourse.recent() if self._paraphrases(phrase, modifiers, e) and fits(e)
        ]
        return max(paraphrased, key=lambda e: discourse.salience(e, phrase.head), default=bearer)

    def _is_distant_and_minor(self, phrase: Phrase, entity: Entity) -> bool:
        """Whether an entity was mentioned too little and too long ago for “the man” to mean it."""
        gone = phrase.head - entity.phrases[-1].head > _PASSING_REACH
        return phrase.noun in _GENERAL and gone and len(entity.phrases) == 1

    def relative(self, owner: Entity, noun: str, plural: bool = False) -> Entity | None:
        """The owner's known son, say; or the father, if the owner came in as “his son”."""
        noun = _canonical_noun(noun)
        if relative := self._by_owner.get((owner, noun, plural)):
            return relative.final
        for one, other in _RECIPROCAL:
            answers = (noun in one and owner.nouns & other) or (noun in other and owner.nouns & one)
            if answers and owner.owner and owner.owner.gender != OPPOSITE[gender_of_noun(noun)]:
                return owner.owner.final
        return self._namesake(owner, noun) if owner.surname else None

    def _namesake(self, owner: Entity, noun: str) -> Entity | None:
        """The entity whose title and surname make it the owner's relative, as Mrs. Bennet is Mr.
        Bennet's wife, if there is just one."""
        family = self._families.get(owner.surname, [])
        wives = [entity for entity in family if "mrs" in entity.nouns]
        husbands = [entity for entity in family if entity.nouns & {"mr", "doctor"}]
        if len(wives) != 1 or len(husbands) > 1:
            return None
        if owner in husbands:
            return wives[0].final if noun == "wife" else None
        if owner in wives:
            return husbands[0].final if husbands and noun == "husband" else None
        parents = {"mother": wives, "father": husbands}.get(noun)
        return parents[0].final if parents else None

    def _referent_score(self, phrase: Phrase, entity: Entity) -> float:
        """A score for an entity as the referent of a description: higher if it was just a
        subject or object, or is often called so."""
        discourse, noun = self._discourse, _canonical_noun(phrase.noun)
        last = entity.spelt_out or entity.phrases[-1]
        distance = abs(phrase.head - entity.phrases[-1].head) / _PASSING_REACH
        on_stage = (
            discourse.role(last.head) in ("subject", "object") and not discourse.around[last.head]
        )
        fresh = on_stage and distance < 1 and noun in (_canonical_noun(last.noun), *last.titles)
        familiarity = _FAMILIAR if fresh else min(1 + self._uses[entity, noun], _FAMILIAR)
        return familiarity / (1 + distance)

    def _in_reach(self, phrase: Phrase, entity: Entity) -> bool:
        """Whether an entity was mentioned recently enough for this description to refer to it."""
        distance = phrase.head - entity.phrases[-1].head
        if entity.named and (phrase.noun in _GENERAL or not is_person_noun(phrase.noun)):
            return distance < 3 * _PASSING_REACH
        return distance < _REACH or self._discourse.syntax.forms[phrase.end - 1][0].isupper()

    def _paraphrases(self, phrase: Phrase, modifiers: set[str], entity: Entity) -> bool:
        """Whether “the girl” may be the princess just mentioned, or “the beast” the wolf."""
        if entity.label or entity.plural or phrase.head - entity.phrases[-1].head > _PASSING_REACH:
            return False
        if phrase.noun in _BEASTS and entity.nouns and not any(map(is_person_noun, entity.nouns)):
            return True
        if phrase.noun in _EPITHETS:
            return (
                entity.person and not entity.named and bool(entity.nouns & (_GENERAL | _EPITHETS))
            )
        if phrase.noun not in _GENERAL:
            return _canonical_noun(phrase.noun) in entity.modifiers
        theirs = entity.nouns | entity.modifiers
        if phrase.noun in _YOUNG and entity.nouns & _GROWN:
            return False
        if (modifiers & _YOUNG and theirs & _ELDERS) or (
            not modifiers & _YOUNG and entity.nouns & _YOUNG
        ):
            return False
        return (
            entity.person
            and entity.gender != UNKNOWN
            and phrase.gender in (entity.gender, UNKNOWN)
            and bool(entity.narrated)
        )


def _ranks(owner: Entity, noun: str) -> set[str]:
    """The nouns of rank that follow from being someone's relative: a king's wife is a queen."""
    return {_ROYAL[rank, noun] for rank in owner.nouns if (rank, noun) in _ROYAL}


def _canonical_noun(word: str) -> str:
    """One word for those that a story uses alike: *damsel* and *girl*, *fir-tree* and *tree*."""
    if word.startswith(("step-", "grand-", "god-")):
        word = word.replace("-", "")
    elif not word.endswith("-in-law"):
        word = word.rpartition("-")[2]
    return _SYNONYMS.get(word, word)


def _contrast(some: set[str], others: set[str]) -> bool:
    """Whether two sets of modifiers contradict each other."""
    return any(
        some & words and others & words and not some & others & words for words in _CONTRASTS
    )


def _may_share(entity: Entity, owner: Entity, noun: str) -> bool:
    """Whether “her mother” may be a mother who came in with another owner, or with none."""
    if entity.owner is None:
        return bool(entity.nouns & _ranks(owner, noun)) or not (entity.named or noun in _GENERAL)
    first = entity.owner.final
    if first is owner or first.plural or owner.plural:
        return True
    if noun in ("mother", "father", "stepmother"):
        siblings = [bool((one.nouns | one.modifiers) & _SIBLINGS) for one in (first, owner)]
        return all(siblings)
    spouses = any(
        a.owner is b and a.nouns & {"wife", "husband"} for a, b in ((first, owner), (owner, first))
    )
    royal = {"king", "queen"} <= first.nouns | owner.nouns
    return (spouses or royal) and noun in ("son", "daughter", "child")
