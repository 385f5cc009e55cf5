"""The tagger that needs no download: HanTa (Wartena 2019), helped by the slice's capitals."""

import math
from collections.abc import Sequence
from importlib.metadata import version
from itertools import chain, compress, count, pairwise

from clusterlab.bundled import word_list
from clusterlab.errors import ClusterLabError, Setting
from clusterlab.text import stanza_models
from clusterlab.text.arrays import Array, offsets
from clusterlab.text.memo import Memo
from clusterlab.text.taggers.interface import Capitals, Tagger, TaggerChoice

_RULES = 1
_MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}

# The first beginning that fits decides.
_TAGSETS = {
    "en": "NP0=PROPN AJ=ADJ NN=NOUN VV=VERB V=AUX AVP=ADP AV=ADV PN=PRON DPS=PRON EX=PRON AT=DET "
    "DT=DET PR=ADP CRD=NUM ORD=ADV CJC=CCONJ CJ=SCONJ TO=PART XX=PART POS=PART ITJ=INTJ PU=PUNCT",
    "de": "NE=PROPN ADJ=ADJ NN=NOUN VV=VERB V=AUX ADV=ADV ART=DET AP=ADP CARD=NUM KON=CCONJ "
    "KO=SCONJ PTK=PART PROAV=ADV P=PRON ITJ=INTJ $=PUNCT",
    "nl": "N(eigen=PROPN N=NOUN ADJ=ADJ WW=VERB BW=ADV VNW=PRON LID=DET VZ=ADP TW=NUM "
    "VG(neven=CCONJ VG=SCONJ TSW=INTJ LET=PUNCT",
}
_PUNCTUATION = {"“": '"', "”": '"', "‘": '"', "—": "-", "–": "-", "--": "-", "…": "..."}
_LONGEST_WORD = 30  # HanTa's time grows with the square of a word's length
_NATIONALITIES = ("ian", "can", "ean", "man", "ish", "ese", "ic", "ench", "utch", "elsh", "qi")
_DEGREE = ("more", "most", "much", "less", "least", "enough", "first", "last", "next")
_PARTICIPLE = 0.5
_EVIDENCE = 2


def locate(language: str, model: str | None) -> TaggerChoice:
    """Describe the built-in tagger for a language. An unknown language or a model is an error."""
    if model:
        raise ClusterLabError(
            "The built-in tagger takes no model. Leave out ", Setting("tagger_model"), "."
        )
    if language not in _MODELS:
        raise ClusterLabError(
            f"The built-in tagger knows English (en), German (de) and Dutch (nl), not "
            f"“{language}”. Get Stanza's model for it with ",
            stanza_models.download_of(language),
            ".",
        )
    return TaggerChoice("builtin", language, version=f"HanTa {version('HanTa')}, rules {_RULES}")


def load(choice: TaggerChoice) -> Tagger:
    """Load the built-in tagger for the chosen language, from HanTa's own package."""
    return EnglishTagger() if choice.language == "en" else _HanTa(choice.language)


class _HanTa:
    """HanTa's tags, as universal ones."""

    def __init__(self, language: str) -> None:
        from clusterlab.text.taggers.hanta import Hanta

        self.hanta = Hanta(_MODELS[language])
        tagset = [pair.split("=") for pair in _TAGSETS[language].split()]
        self._universal = {
            number: next((upos for start, upos in tagset if tag.startswith(start)), "X")
            for number, tag in self.hanta.names.items()
        }
        self._spelt: Memo[str, str] = Memo(lambda form: _shortened(_PUNCTUATION.get(form, form)))

    def __call__(self, sentences: Sequence[Sequence[str]], capitals: Capitals) -> list[list[str]]:
        """Return a universal part-of-speech tag for each token of each sentence."""
        bounds = offsets([len(sentence) for sentence in sentences])
        tags = self._tags(list(chain.from_iterable(sentences)), bounds, capitals)
        return [tags[start:end] for start, end in pairwise(bounds.tolist())]

    def _tags(self, forms: list[str], sentences: Array, capitals: Capitals) -> list[str]:
        """Return a universal tag for each form. `sentences` are offsets into `forms`."""
        numbers = self.hanta.tags(list(map(self._spelt.__getitem__, forms)), sentences)
        return list(map(self._universal.__getitem__, numbers.tolist()))


class EnglishTagger(_HanTa):
    """Brings HanTa's tags into line with Universal Dependencies and with the slice's capitals."""

    def __init__(self) -> None:
        super().__init__("en")
        self._shares = Memo(self.lexicon_shares)
        self._use_capitals({})

    def _use_capitals(self, capitals: Capitals) -> None:
        """Switch to another slice's counts of capitals, and empty the caches that depend on them."""
        self._capitals = capitals
        self._cased: Memo[str, str] = Memo(lambda form: _usual_case(form, capitals))
        self._corrections: Memo[tuple[str, str, str], str] = Memo(
            lambda seen: self._corrected(*seen, *capitals.get(seen[0].lower(), (0, 0)))
        )

    def _tags(self, forms: list[str], sentences: Array, capitals: Capitals) -> list[str]:
        """Return a universal tag for each form: HanTa's, corrected by rules for English."""
        if capitals is not self._capitals:
            self._use_capitals(capitals)
        forms = list(map(self._cased.__getitem__, forms))
        tags = super()._tags(forms, sentences, capitals)
        # Only a word of degree looks at the tag after it.
        following, ends = [""] * len(tags), set(sentences.tolist())
        degrees = {form for form in set(forms) if form.lower() in _DEGREE}
        for place in compress(count(), map(degrees.__contains__, forms)):
            following[place] = "" if place + 1 in ends else tags[place + 1]
        return list(map(self._corrections.__getitem__, zip(forms, tags, following, strict=True)))

    def lexicon_shares(self, word: str) -> dict[str, float]:
        """Return each tag's share of a word in HanTa's training text. Empty if it is unknown."""
        shares: dict[str, float] = {}
        for number, log_chance in self.hanta.model.cache.get(word, ()):
            tag = self._universal[number]
            shares[tag] = shares.get(tag, 0) + math.exp(log_chance)
        return {tag: chance / sum(shares.values()) for tag, chance in shares.items()}

    def _corrected(self, form: str, tag: str, following: str, upper: int, lower: int) -> str:
        """Return a form's tag after correcting HanTa's `tag` by word lists and capitals.

        `following` is the next token's tag. `upper` and `lower` count how often the word is and is
        not capitalised in mid-sentence.
        """
        word = form.lower()
        if not any(map(str.isalpha, form)):
            return "NUM" if any(map(str.isdigit, form)) else "PART" if tag == "PART" else "PUNCT"
        if word in word_list("never_names") or (len(word) == 1 and tag in ("PROPN", "NOUN")):
            return tag if tag not in ("PROPN", "ADJ") else "X"
        if word in word_list("adjectives"):
            degree = word in _DEGREE and (following in ("ADJ", "ADV") or tag == "ADV")
            return "ADV" if degree and following != "NOUN" else "ADJ"
        shares = self._shares[word]
        if not form.islower() and upper >= 2 * lower and (upper or (tag == "ADJ" and not shares)):
            return _capitalised(word, tag, shares, upper)
        if tag == "PROPN" and form.islower() and lower > upper and shares.get("PROPN", 1) < 0.5:
            return "NOUN"
        if word.endswith(("ed", "ing")) and tag in ("ADJ", "VERB") and shares:
            # A participle is an adjective only where it mostly is one: *tired*, not *rising*.
            return tag if shares.get("ADJ", 0) > _PARTICIPLE else "VERB"
        return tag


def _capitalised(word: str, tag: str, shares: dict[str, float], upper: int) -> str:
    """The tag of a word that the slice capitalises even in mid-sentence."""
    if word.endswith(_NATIONALITIES) and shares.get("ADJ", 0) > 0.6:
        return "ADJ"
    if tag == "ADJ":
        return "ADJ" if word.endswith(_NATIONALITIES) or shares.get("ADJ", 0) > 0.6 else "PROPN"
    if tag in ("NOUN", "VERB", "X", "ADV", "INTJ"):
        common = shares and shares.get("PROPN", 0) < 0.1
        return tag if common and (upper < _EVIDENCE or tag != "NOUN") else "PROPN"
    return tag


def _shortened(form: str) -> str:
    """Cut the middle out of a form of over 30 characters."""
    return form if len(form) <= _LONGEST_WORD else form[:10] + form[10 - _LONGEST_WORD :]


def _usual_case(form: str, capitals: Capitals) -> str:
    """Lower a word in block capitals that is usually in lower case, as in a heading."""
    if form.isupper() and len(form) > 1:
        upper, lower = capitals.get(form.lower(), (0, 0))
        if lower > upper:
            return form.lower()
    return form
