"""Brings the labels of Universal Dependencies and of spaCy's English pipelines into one scheme."""

import re
from collections.abc import Sequence

from clusterlab.text.parsers.parse import ROOT, Word

_PENN = re.compile(
    r"NNP?S?|VB[DGNPZ]?|(JJ|RB)[RS]?|(PRP|WP)\$?|[PW]?DT|CC|CD|EX|IN|MD|POS|RP|TO|UH|WRB"
)
_UNIVERSAL = {"NOUN": "NN", "PROPN": "NNP", "ADJ": "JJ", "ADV": "RB", "PRON": "PRP", "DET": "DT"}
_UNIVERSAL |= {"ADP": "IN", "SCONJ": "IN", "CCONJ": "CC", "NUM": "CD", "INTJ": "UH", "PART": "RP"}
_UNIVERSAL |= {"PUNCT": "."}
_RENAMED = {
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj",
    "auxpass": "aux:pass",
    "dobj": "obj",
    "dative": "iobj",
    "poss": "nmod:poss",
    "relcl": "acl:relcl",
    "neg": "advmod",
    "prt": "compound:prt",
    "npadvmod": "obl",
    "oprd": "xcomp",
    "attr": "pred",
    "acomp": "pred",
    "intj": "discourse",
    "predet": "det",
    "preconj": "cc",
    "quantmod": "advmod",
    "name": "flat",
    "nmod:agent": "obl:agent",
    "nmod:desc": "compound",
}
_SUBTYPES = ("nsubj:pass", "aux:pass", "nmod:poss", "acl:relcl", "compound:prt", "obl:agent")
_OF_THE_CLAUSE = (
    "nsubj", "csubj", "aux", "mark", "advcl", "cc", "punct", "expl", "parataxis",
    "obl", "discourse", "vocative",
)  # fmt: skip
_SMALL_CLAUSE_VERBS = (
    "let", "make", "see", "hear", "bid", "help", "watch", "feel", "find", "have", "leave", "keep",
)  # fmt: skip


def penn_tag(form: str, universal: str, own: str, features: str) -> str:
    """A token's Penn tag, or the nearest that its universal tag, features and ending give."""
    if _PENN.fullmatch(own):
        return own
    if universal in ("VERB", "AUX"):
        if form.lower().endswith("ing") and "VerbForm=Inf" not in features:
            return "VBG"
        if "VerbForm=Part" in features:
            return "VBN"
        if "Tense=Pres" in features:
            return "VBP"
        return "VB" if "VerbForm=Inf" in features or "Mood=Imp" in features else "VBD"
    tag = _UNIVERSAL.get(universal, "FW" if form[:1].isalnum() else ".")
    return tag + "S" if tag.startswith("NN") and "Number=Plur" in features else tag


def harmonised(words: Sequence[Word]) -> list[Word]:
    """Convert a parsed sentence to Universal Dependencies, but with copulas as heads."""
    tree = _Tree(words)
    tree.lower_prepositions()
    tree.raise_copulas()
    tree.relabel_clauses()
    return [
        Word(word.lemma, word.tag, head, relation)
        for word, head, relation in zip(words, tree.heads, tree.relations, strict=True)
    ]


def _renamed(relation: str) -> str:
    """Translate a dependency label to Universal Dependencies, dropping subtypes that are not used."""
    relation = _RENAMED.get(relation.lower(), relation.lower())
    return relation if relation in _SUBTYPES else relation.partition(":")[0]


class _Tree:
    """A sentence whose arcs are being moved."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.heads = [word.head for word in words]
        self.relations = [_renamed(word.relation) for word in words]

    def children(self, head: int, *relations: str) -> list[int]:
        """List the dependents of `head`; only those with one of `relations`, if any are given."""
        return [
            token
            for token, parent in enumerate(self.heads)
            if parent == head and (not relations or self.relations[token] in relations)
        ]

    def attach(self, token: int, head: int, relation: str) -> None:
        """Make `token` a dependent of `head`, with this relation."""
        self.heads[token], self.relations[token] = head, relation

    def lower_prepositions(self) -> None:
        """Make each preposition a dependent of its noun, where spaCy made it the head."""
        for token, relation in enumerate(self.relations):
            marker = self.heads[token]
            if relation not in ("pobj", "pcomp") or marker == ROOT:
                continue
            head, was = self.heads[marker], self.relations[marker]
            if was in ("case", "mark"):
                self.attach(token, head, "conj")
                continue
            nominal = head != ROOT and self.words[head].tag.startswith("NN")
            clause = relation == "pcomp" and self.words[token].tag.startswith("V")
            if clause:
                new = "acl" if nominal else "advcl"
            else:
                new = "obl:agent" if was == "agent" else "nmod" if nominal else "obl"
            for child in self.children(marker):
                if self.relations[child] not in ("pobj", "pcomp"):
                    self.heads[child] = token
            self.attach(token, head, "root" if head == ROOT else new)
            self.attach(marker, token, "mark" if clause else "case")
        self.relations = [
            "obl" if relation in ("prep", "agent", "pobj", "pcomp") else relation
            for relation in self.relations
        ]

    def raise_copulas(self) -> None:
        """Make each copula the head of its clause, so “was poor and lived alone” joins two verbs."""
        for copula, relation in enumerate(self.relations):
            predicate = self.heads[copula]
            if relation != "cop" or predicate == ROOT:
                continue
            for child in self.children(predicate):
                kind = self.relations[child]
                clause = kind == "conj" and (
                    self.words[child].tag.startswith("V") or self.children(child, "cop")
                )
                if clause or kind in _OF_THE_CLAUSE or self.words[child].lemma in ("not", "never"):
                    self.heads[child] = copula
            self.attach(copula, self.heads[predicate], self.relations[predicate])
            self.attach(predicate, copula, "pred")

    def relabel_clauses(self) -> None:
        """Relabel infinitival *to*, predicates, passive agents and small clauses in one way."""
        for token, word in enumerate(self.words):
            head, relation = self.heads[token], self.relations[token]
            if head == ROOT:
                continue
            governor = self.words[head]
            if relation == "aux" and word.lemma == "to":
                self.relations[token] = "mark"
            elif relation == "pred" and governor.lemma != "be":
                self.relations[token] = "xcomp"
            elif relation == "pred" and self.children(head, "expl"):
                self.relations[token] = "nsubj"
            elif relation == "case" and word.lemma == "by" and self.relations[head] == "obl":
                if self.heads[head] != ROOT and self.words[self.heads[head]].tag == "VBN":
                    self._mark_agent(head)
            elif relation == "ccomp" and head < token and word.tag in ("VB", "VBG", "VBN"):
                self._split_small_clause(head, token)

    def _mark_agent(self, noun: int) -> None:
        """Relabel the noun of a *by* phrase as the agent, if its verb is passive."""
        verb = self.heads[noun]
        if self.children(verb, "aux:pass") or not self.children(verb, "aux", "nsubj"):
            self.relations[noun] = "obl:agent"

    def _split_small_clause(self, head: int, verb: int) -> None:
        """Make a small clause's subject the object of the verb above, as *her* in “made her cry”."""
        helpers = [self.words[token].lemma for token in self.children(verb, "aux", "mark")]
        subjects = self.children(verb, "nsubj", "nsubj:pass")
        bare = not helpers and self.words[head].lemma in _SMALL_CLAUSE_VERBS
        if subjects and (bare or helpers == ["to"]) and not self.children(head, "obj"):
            self.attach(subjects[0], head, "obj")
            self.relations[verb] = "xcomp"
