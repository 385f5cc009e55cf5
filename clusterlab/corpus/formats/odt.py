"""OpenDocument text, with tracked changes accepted."""

import re
from collections.abc import Iterator
from functools import partial

from lxml import etree

from clusterlab.corpus import limits, markup
from clusterlab.corpus.documents import Text
from clusterlab.corpus.markup import ElementRoles, Marking, attribute, local_name, parse_xml
from clusterlab.corpus.sources import Source

_OPEN_DOCUMENT = ElementRoles(
    blocks={"p", "h"},
    spaces={"s", "tab"},
    lines={"line-break"},
    hidden={"tracked-changes", "binary-data", "title", "desc", "scripts", "script", "ruby-text"},
    left_out={"note": "note", "annotation": "comment"},
)
_RAISED = re.compile(r"super|[1-9]")
Styles = dict[str, etree._Element]


def read(source: Source) -> Iterator[Text]:
    """Yield an OpenDocument file's text as one document, without headers and footers."""
    archive = source.as_zip(limits.PARSED_FILE)
    content = parse_xml(archive.read("content.xml"))
    trees = [parse_xml(archive.read("styles.xml"))] if "styles.xml" in archive.namelist() else []
    styles = {
        attribute(one, "name"): one for tree in (*trees, content) for one in tree.iter("{*}style")
    }
    heads = (one for tree in trees for one in tree.iter("{*}header", "{*}footer"))
    source.left_out("running head", map(markup.all_text, heads))
    deleted = (
        " ".join(map(markup.all_text, one.findall("{*}p"))) for one in content.iter("{*}deletion")
    )
    source.left_out(markup.DELETED.left_out, deleted)
    marker = partial(_marking, styles=styles)
    yield Text([markup.running_text(content.find("{*}body"), _OPEN_DOCUMENT, marker, source).text])


def _marking(element: etree._Element, styles: Styles) -> Marking:
    """What an element means for the text, by its own attributes and its style."""
    name = local_name(element)
    hider = element.find("{*}hidden-paragraph") if name in ("p", "h") else element
    if (
        (hider is not None and attribute(hider, "is-hidden") == "true")
        or (name == "section" and attribute(element, "display") == "none")
        or _text_property(element, "display", styles) == "none"
    ):
        return markup.HIDDEN
    if name == "note-ref":
        return markup.REFERENCE
    is_raised = _RAISED.match(_text_property(element, "text-position", styles))
    return markup.RAISED if is_raised else markup.PLAIN


def _text_property(element: etree._Element, key: str, styles: Styles) -> str:
    """A property of text in an element's style or in the nearest parent style that has it."""
    name, seen = attribute(element, "style-name"), set()
    while name in styles and name not in seen:
        seen.add(name)
        for properties in styles[name].iterfind("{*}text-properties"):
            if value := attribute(properties, key):
                return value
        name = attribute(styles[name], "parent-style-name")
    return ""
