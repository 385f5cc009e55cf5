"""Rich Text Format, with tracked changes accepted.

striprtf gives the characters but ignores their formatting. So a sign is put wherever that changes.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement

from striprtf.striprtf import rtf_to_text

from clusterlab.corpus import markup
from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.articles import documents_in
from clusterlab.corpus.markup import ElementRoles, Marking
from clusterlab.corpus.sources import Source

# Where several hold, the first decides.
_MARKINGS = {
    "head": Marking("running head"),
    "note": Marking("note"),
    "deleted": markup.DELETED,
    "hidden": markup.HIDDEN,
    "initial": markup.INITIAL,
    "raised": markup.RAISED,
    "plain": markup.PLAIN,
}
_SIGNS = {kind: chr(0xFDD0 + number) for number, kind in enumerate(_MARKINGS)}  # non-characters
_KINDS = {sign: kind for kind, sign in _SIGNS.items()}
_RUN = re.compile("([{0}])([^{0}]*)".format("".join(_KINDS)))
_GROUPS = {
    "footnote": "note",
    **{part + side: "head" for part in ("header", "footer") for side in ("", "l", "r", "f")},
}
_SWITCHES = {
    **dict.fromkeys(("deleted", "mvf"), "deleted"),
    **dict.fromkeys(("super", "up"), "raised"),
    "v": "hidden",
    "dropcapli": "initial",
}
_RESETS = {
    "plain": {"deleted", "hidden", "raised"},
    "nosupersub": {"raised"},
    "sub": {"raised"},
    "pard": {"initial"},
}
_SHAPES = {"shp": "", "shpgrp": "", "shpinst": "", "shptxt": r"\par "}
"""The groups around a text box's words, which striprtf would pass over with its measurements."""
_TOKEN = re.compile(
    r"(?:\\\*(?=\\shp(?:inst|grp)))?\\([a-zA-Z]+)(-?\d+)? ?|\\.|[{}]|[^\\{}]+", re.S
)


def read(source: Source) -> Iterator[Text]:
    """Yield the text of an RTF file's paragraphs and tables."""
    signed = "".join(_with_signs("".join(source.text())))
    text: str = rtf_to_text(signed, errors="replace")  # type: ignore[no-untyped-call]
    runs = [one for one in _RUN.findall(_SIGNS["plain"] + text) if one[1]]
    root = Element("rtf")
    for sign, group in groupby(runs, lambda one: one[0]):
        # RTF writes an emoji as two halves.
        halves = "".join(one[1] for one in group).encode("utf-16", "surrogatepass")
        run = halves.decode("utf-16", "replace").replace("|", " ")
        first, *others = (run.rstrip("\n") if sign == _SIGNS["initial"] else run).split("\n")
        element = SubElement(root, _KINDS[sign])
        element.text = first
        for paragraph in others:
            SubElement(element, "par").tail = paragraph
    roles = ElementRoles(blocks={"par"})
    found = markup.running_text(
        root, roles, lambda one: _MARKINGS.get(one.tag, markup.PLAIN), source
    )
    yield from documents_in(found.text, source)


def _with_signs(rtf: str) -> Iterator[str]:
    """Yield RTF in pieces, with the sign of the kind of text that follows each change of format."""
    groups: list[set[str]] = [{"plain"}]
    place = 0
    while token := _TOKEN.match(rtf, place):
        piece, word, place = token[0], token[1], token.end()
        before = groups[-1]
        if piece == "{":
            groups.append(before)
        elif piece == "}" and len(groups) > 1:
            groups.pop()
        elif word == "bin":
            piece, place = "", place + max(0, int(token[2] or 0))
        elif word == "fldinst":
            piece = r"\*\code "  # under its own name, striprtf adds a link's target to the text
        elif word in _SHAPES:
            piece = _SHAPES[word]
        elif word in _GROUPS:
            piece, groups[-1] = "", before | {_GROUPS[word]}
        elif word in _SWITCHES:
            kind = {_SWITCHES[word]}
            groups[-1] = before - kind if token[2] == "0" else before | kind
        elif word in _RESETS:
            groups[-1] = before - _RESETS[word]
        yield piece
        if groups[-1] != before:
            yield next(sign for kind, sign in _SIGNS.items() if kind in groups[-1])
