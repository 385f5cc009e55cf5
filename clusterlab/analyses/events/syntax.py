"""A parse as plain lists, and the questions that the rules ask of its trees."""

import numpy as np

from clusterlab.bundled import word_list
from clusterlab.text.parsers.parse import ROOT, Parse
from clusterlab.text.parsers.pieces import PARAGRAPH_BREAK
from clusterlab.text.tokeniser import folded

SUBJECTS = ("nsubj", "nsubj:pass")
OBJECTS = ("obj", "iobj")

_RELATIVES = frozenset(("who", "whom", "which", "that"))
_NOMINATIVES = frozenset(("i", "he", "she", "we", "they", "thou"))
_SUBJECT_CONTROL = frozenset(("promise", "swear", "vow", "take", "spend", "use"))
_SENDING = frozenset(("send", "call", "summon", "hire", "invite", "beg", "ask", "tell", "order"))
_CLAUSES = ("conj", "advcl", "xcomp", "parataxis", "dep", "ccomp")


def word_set(words: str) -> frozenset[str]:
    """The set of the words in a string, split at white space."""
    return frozenset(words.split())


class Syntax:
    """A document's dependency parse. A token is its index in the document."""

    def __init__(self, parse: Parse) -> None:
        self.text = parse.text
        self.starts: list[int] = parse.starts.tolist()
        self.ends: list[int] = parse.ends.tolist()
        self.forms = [self.text[a:b] for a, b in zip(self.starts, self.ends, strict=True)]
        lowered = {form: folded(form).lower() for form in set(self.forms)}
        self.words = [lowered[form] for form in self.forms]
        self.tags = list(parse.tags)
        self.lemmas = list(parse.lemmas)
        self.heads: list[int] = parse.heads.tolist()
        self.relations = list(parse.relations)
        self.bounds: list[int] = parse.sentences.tolist()
        lengths = np.diff(parse.sentences)
        self.sentence: list[int] = np.repeat(np.arange(len(lengths)), lengths).tolist()
        breaks = [0] + [bool(PARAGRAPH_BREAK.search(self.gap(t))) for t in self.bounds[1:-1]]
        self.paragraph: list[int] = np.repeat(np.cumsum(breaks[: len(lengths)]), lengths).tolist()
        self._children: dict[int, list[int]] = {}
        self._subjects: dict[int, list[int]] = {}
        for token, head in enumerate(self.heads):
            self._children.setdefault(head, []).append(token)
        self._correct_parse()

    def _correct_parse(self) -> None:
        """Correct the parser's known errors on old English, such as *quoth* and *lay*."""
        verbs = dict(pair.split("=") for pair in word_list("verb_forms"))
        for token, word in enumerate(self.words):
            if word == "quoth" or (word in verbs and self.is_verb(token)):
                self.lemmas[token] = verbs[word]
                self.tags[token] = "VBD" if word == "quoth" else self.tags[token]
            elif word == "lay" and self.tags[token] in ("VBD", "VBP"):
                self.lemmas[token] = "lay" if self.children(token, "obj") else "lie"
            elif word in _NOMINATIVES and self.relations[token] in OBJECTS:
                self.relations[token] = "nsubj"

    def __len__(self) -> int:
        return len(self.words)

    def word(self, token: int) -> str:
        """A token in lower case; nothing beyond the text's ends."""
        return self.words[token] if 0 <= token < len(self.words) else ""

    def gap(self, token: int) -> str:
        """What stands between a token and the one before. The text's ends count as line ends."""
        return (
            self.text[self.ends[token - 1] : self.starts[token]] if 0 < token < len(self) else "\n"
        )

    def is_verb(self, token: int) -> bool:
        """Whether the token is a verb, and not a modal."""
        return token != ROOT and self.tags[token].startswith("VB")

    def children(self, head: int, *relations: str) -> list[int]:
        """A token's dependents with any of these relations."""
        if head == ROOT:
            return []
        return [t for t in self._children.get(head, ()) if self.relations[t] in relations]

    def lemmas_under(self, head: int, *relations: str) -> list[str]:
        """The lemmas of a token's dependents with any of these relations."""
        return [self.lemmas[token] for token in self.children(head, *relations)]

    def is_under(self, token: int, ancestor: int) -> bool:
        """Whether a token is the ancestor or hangs from it, however indirectly."""
        while token not in (ROOT, ancestor):
            token = self.heads[token]
        return token == ancestor

    def top(self, token: int, *relations: str) -> int:
        """The token that is reached by climbing for as long as the relation is one of these."""
        while self.relations[token] in relations and self.heads[token] != ROOT:
            token = self.heads[token]
        return token

    def make_subject(self, noun: int, verb: int) -> None:
        """Attach a noun to a verb as its subject. Parsers often misread “said the king”."""
        for other in self.children(verb, *SUBJECTS):
            self.relations[other] = "dep"
        if self.is_under(verb, noun):
            self.make_root(verb)
        self._attach(noun, verb, "nsubj")
        self.tags[verb] = self.tags[verb] if self.tags[verb] in ("VBZ", "VBP") else "VBD"
        self.relations[verb] = "parataxis" if self.heads[verb] != ROOT else "root"

    def make_root(self, verb: int) -> None:
        """Cut a clause loose, so that it borrows no subject from the one above."""
        self._attach(verb, ROOT, "root")

    def _attach(self, token: int, head: int, relation: str) -> None:
        """Give a token a new head and relation."""
        if self.heads[token] != ROOT:
            self._children[self.heads[token]].remove(token)
        self._children.setdefault(head, []).append(token)
        self.heads[token], self.relations[token] = head, relation

    def conjuncts(self, token: int) -> list[int]:
        """A noun and those joined to it."""
        found = [token]
        for member in found:
            found += (t for t in self.children(member, "conj") if not self.is_verb(t))
        return found

    def arguments(self, verb: int, *relations: str) -> list[int]:
        """The nouns in these relations to a verb. A relative pronoun gives way to its noun."""
        found = []
        for token in self.children(verb, *relations):
            noun = self.modified_noun(verb) if self.words[token] in _RELATIVES else None
            found += self.conjuncts(token) if noun is None else [noun]
        return found

    def modified_noun(self, verb: int) -> int | None:
        """The noun that the verb's relative clause describes."""
        verb = self.top(verb, "conj", "xcomp")
        if self.relations[verb] in ("acl:relcl", "acl"):
            return self.heads[verb]
        for token in self.children(verb, *SUBJECTS):
            noun = token - 1 - (self.word(token - 1) == ",")
            if self.words[token] == "who" and noun >= 0 and self.tags[noun].startswith("NN"):
                return noun
        return None

    def subjects(self, verb: int) -> list[int]:
        """A verb's grammatical subjects, whether its own or understood from another clause."""
        if verb not in self._subjects:
            self._subjects[verb] = self.arguments(verb, *SUBJECTS) or self._implicit_subjects(verb)
        return self._subjects[verb]

    def _implicit_subjects(self, verb: int) -> list[int]:
        """The subjects that a verb with none of its own takes from another clause."""
        head, relation, tag = self.heads[verb], self.relations[verb], self.tags[verb]
        if tag == "VBG" and (owners := self.children(verb, "nmod:poss")):
            return owners
        if head == ROOT or self.children(verb, "expl", "csubj"):
            return []
        marks = self.lemmas_under(verb, "mark")
        if relation in ("acl", "acl:relcl"):
            return self.children(head, "nmod:poss") if marks else [head]
        if relation in ("pred", "obl") or (relation in _CLAUSES and not self.is_verb(head)):
            return self.subjects(head) if relation != "pred" or not marks else []
        if relation not in _CLAUSES or (relation == "ccomp" and tag in ("VB", "VBP") and not marks):
            return []
        lemma = self.lemmas[head]
        controlled = relation == "xcomp" and lemma not in _SUBJECT_CONTROL
        if controlled or (relation == "advcl" and "to" in marks and lemma in _SENDING):
            return (
                self.arguments(head, "iobj") or self.arguments(head, "obj") or self.subjects(head)
            )
        return self.subjects(head)

    def is_passive(self, verb: int) -> bool:
        """Whether the verb's subject undergoes it."""
        if self.tags[verb] not in ("VBN", "VBD"):
            return False
        if self.children(verb, "aux:pass", "nsubj:pass", "obl:agent"):
            return True
        if self.tags[verb] == "VBD" or self.children(verb, "aux", "nsubj", "obj"):
            return False
        if self.relations[verb] == "conj" and self.heads[verb] != ROOT:
            return self.is_passive(self.heads[verb])
        return self.relations[verb] in ("acl", "advcl", "xcomp", "pred")
