"""Word documents, with tracked changes accepted."""

from collections.abc import Iterator
from functools import partial

import docx
from lxml import etree

from clusterlab.corpus import limits, markup
from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.nexis import documents_in
from clusterlab.corpus.markup import ElementRoles, Marking, attribute, local_name, parse_xml
from clusterlab.corpus.sources import Source

_WORD = ElementRoles(
    blocks={"p"},
    spaces={"tab", "ptab"},
    lines={"br", "cr"},
    hidden={"moveFrom", "Fallback", "pPr", "rPr", "rt"},
    left_out={"del": markup.DELETED.left_out},
    texts={"t", "noBreakHyphen"},
)
_PARTS_BESIDE = {
    "footnotes": "note",
    "endnotes": "note",
    "comments": "comment",
    "header": "running head",
    "footer": "running head",
}
_OFF = ("0", "false", "off")
Styles = dict[str, etree._Element]


def read(source: Source) -> Iterator[Text]:
    """Yield the text of a Word file's paragraphs, tables and text boxes, without headers and footers."""
    source.as_zip(limits.PARSED_FILE)
    # python-docx's own elements give their children's text as theirs; plain ones do not.
    main = docx.Document(source.file).part
    body = parse_xml(main.blob).find("{*}body")
    styles: Styles = {}
    for relation in main.rels.values():
        kind = "" if relation.is_external else relation.reltype.rpartition("/")[2]
        if kind == "styles":
            found = parse_xml(relation.target_part.blob).iter("{*}style")
            styles = {attribute(style, "styleId"): style for style in found}
        elif kind in _PARTS_BESIDE:
            texts = (
                "".join(one.text or "" for one in item.iter("{*}t"))
                for item in parse_xml(relation.target_part.blob)
            )
            source.left_out(_PARTS_BESIDE[kind], texts)
    for hyphen in body.iter("{*}noBreakHyphen"):
        hyphen.text = "-"
    _empty_field_codes(body)
    text = markup.running_text(body, _WORD, partial(_marking, styles=styles), source).text
    yield from documents_in(text, source)


def _empty_field_codes(body: etree._Element) -> None:
    """Empty the text inside a field's code, where the results of fields within it stand."""
    # For each open field, the texts of its code so far; None once its result has begun.
    codes: list[list[etree._Element] | None] = []
    for element in body.iter("{*}fldChar", "{*}t"):
        kind = attribute(element, "fldCharType")
        if kind == "begin":
            codes.append([])
        elif kind and codes:
            for text in codes.pop() or ():
                text.text = ""
            if kind == "separate":
                codes.append(None)
        elif open_codes := [code for code in codes if code is not None]:
            open_codes[-1].append(element)


def _marking(element: etree._Element, styles: Styles) -> Marking:
    """What a paragraph or a run means for the text, by its own formatting or its style's."""
    name = local_name(element)
    if name == "p":
        frame = _setting(element, "{*}pPr/{*}framePr", _styles_of(element, "p", styles))
        is_drop_cap = frame is not None and attribute(frame, "dropCap") in ("drop", "margin")
        return markup.INITIAL if is_drop_cap else markup.PLAIN
    if name != "r":
        return markup.PLAIN
    if any(attribute(child, "customMarkFollows") not in ("", *_OFF) for child in element):
        return markup.NOTE_MARK
    paragraph = next(element.iterancestors("{*}p"), element)
    inherited = _styles_of(element, "r", styles) + _styles_of(paragraph, "p", styles)
    hidden = _setting(element, "{*}rPr/{*}vanish", inherited)
    if hidden is not None and attribute(hidden, "val") not in _OFF:
        return markup.HIDDEN
    position = _setting(element, "{*}rPr/{*}vertAlign", inherited)
    is_raised = position is not None and attribute(position, "val") == "superscript"
    return markup.RAISED if is_raised else markup.PLAIN


def _styles_of(element: etree._Element, kind: str, styles: Styles) -> list[etree._Element]:
    """The style of a paragraph (`kind` "p") or a run ("r"), then those that it is based on."""
    chain: list[etree._Element] = []
    link = element.find(f"{{*}}{kind}Pr/{{*}}{kind}Style")
    while link is not None:
        style = styles.get(attribute(link, "val"))
        if style is None or style in chain:
            break
        chain.append(style)
        link = style.find("{*}basedOn")
    return chain


def _setting(element: etree._Element, path: str, styles: list[etree._Element]) -> etree._Element:
    """The setting at `path` in an element or else in the first style that has it; or None."""
    found = (one.find(path) for one in (element, *styles))
    return next((one for one in found if one is not None), None)
