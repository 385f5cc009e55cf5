"""The running text of an XML or HTML tree."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from lxml import etree

from clusterlab.corpus.documents import RepairCount
from clusterlab.corpus.sources import Source

_DECLARED = re.compile(rb"""(?:encoding|charset)\s*=\s*["']?([\w-]+)""", re.I)

# Marks in collected text: a line's end, a break inside a word, lost letters, a gap of unknown size.
_LINE, _NO_BREAK, _LETTERS, _GAP = "\1", "\2", "\3", "\4"


@dataclass(frozen=True)
class ElementRoles:
    """What the elements of a format mean for its text. Every other element runs on in the line."""

    blocks: Collection[str]
    spaces: Collection[str] = ()
    hidden: Collection[str] = ()
    """No text of the document: scripts, deletions, running heads."""
    notes: Collection[str] = ()
    """Text beside the running text. It is left out, and that is reported."""
    lines: Collection[str] = ()
    """What ends a line, where a word may be broken."""


def local_name(element: etree._Element) -> str:
    """An element's name without its namespace; empty for a comment or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


class TextCollector:
    """Collects text from a parser's events, so that no depth of nesting is too much."""

    def __init__(self, roles: ElementRoles, source: Source) -> None:
        self._roles, self._source = roles, source
        self._parts: list[str] = []
        self._edges: list[str] = []
        self._hidden = self._notes = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Handle an opening tag: add the break that it stands for, and hide its text if it is no prose."""
        name, roles = tag.rpartition("}")[2], self._roles
        edge = "\0" if name in roles.blocks else " " if name in roles.spaces else ""
        edge = _LINE if name in roles.lines else edge
        if attributes.get("break") == "no" or "EOL" in attributes.get("ref", ""):
            edge = _NO_BREAK
        elif name == "gap":
            size = attributes.get("extent", "") + attributes.get("unit", "")
            edge = (
                _LETTERS
                if re.search("letter|char", size)
                else " "
                if size.strip("0123456789")
                else _GAP
            )
        self.data(edge)
        self._notes += name in roles.notes and not self._hidden
        self._hidden += (
            bool(self._hidden) or name in roles.hidden or name in roles.notes or name == "gap"
        )
        self._edges.append(edge)

    def end(self, tag: str) -> None:
        """Handle a closing tag: add the break that it stands for, and leave any hidden element."""
        self._hidden -= bool(self._hidden)
        self.data(self._edges.pop())

    def data(self, text: str) -> None:
        """Collect text between tags, unless it is inside a hidden element."""
        if not self._hidden:
            self._parts.append(text)

    def close(self) -> str:
        """Return the collected text, with a blank line between blocks, and report what was left out."""
        text, lost = "".join(self._parts), 0
        if _NO_BREAK in text:
            text = re.sub(rf"[-¬⸗\s{_LINE}]*{_NO_BREAK}[\s{_NO_BREAK}{_LINE}]*", "", text)
        if _LETTERS in text or _GAP in text:
            text = re.sub(rf"(?<=\w){_GAP}+(?=\w)", _LETTERS, text).replace(_GAP, " ")
            text, lost = re.subn(rf"(?<!\w)\w*{_LETTERS}[\w{_LETTERS}]*", " … ", text)
        if lost:
            self._source.note(RepairCount("{} with illegible letters left out.", lost, "word"))
        if self._notes:
            self._source.note(
                RepairCount("{} beside the running text left out.", self._notes, "note")
            )
        text = re.sub(r"\xad[ \t]*\n\s*", "", re.sub(r"([-¬⸗])[ \t]*\n", rf"\1{_LINE}", text))
        blocks = (
            (" ".join(line.split()) for line in block.split(_LINE)) for block in text.split("\0")
        )
        return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in blocks)))


def running_text(root: etree._Element, roles: ElementRoles, source: Source) -> str:
    """The running text below an XML element, with a blank line between its blocks."""
    collector = TextCollector(roles, source)
    for event, element in etree.iterwalk(root, ("start", "end", "comment", "pi")):
        named = isinstance(element.tag, str)
        if event == "start" and named:
            collector.start(element.tag, element.attrib)
            collector.data(element.text or "")
        elif event != "start":
            if named:
                collector.end(element.tag)
            collector.data(element.tail or "" if element is not root else "")
    return collector.close()


def decoded_markup(source: Source) -> str:
    """The file's text, honouring a declared encoding, without its XML declaration."""
    declared = _DECLARED.search(source.head()[:2048])
    name = declared[1].decode().lower() if declared else None
    if name in ("iso-8859-1", "latin1", "latin-1"):
        name = "cp1252"  # as browsers read it
    try:
        b"a".decode(name or "ascii")
    except (LookupError, UnicodeError):
        name = None
    text = "".join(source.text(None if name in ("utf-8", "utf8", "us-ascii") else name))
    return re.sub(r"\A\s*<\?xml[^>]*>", "", text)


def parse_xml(text: str | bytes) -> etree._Element:
    """Parse XML and return its root, without reading any other file or address."""
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        collect_ids=False,
        huge_tree=True,
    )
    return etree.fromstring(text, parser)
