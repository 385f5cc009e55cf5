"""The running text of an XML or HTML tree."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from lxml import etree

from clusterlab.corpus.sources import Source
from clusterlab.errors import counted

_DECLARED = re.compile(rb"""(?:encoding|charset)\s*=\s*["']?([\w-]+)""", re.I)


@dataclass(frozen=True)
class Vocabulary:
    """What the elements of a format mean for its text. Every other element runs on in the line."""

    blocks: Collection[str]
    spaces: Collection[str] = ()
    hidden: Collection[str] = ()
    """No text of the document: scripts, deletions, running heads."""
    notes: Collection[str] = ()
    """Text beside the running text. It is left out, and that is reported."""


def local_name(element: etree._Element) -> str:
    """An element's name without its namespace; empty for a comment or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def running_text(root: etree._Element, vocabulary: Vocabulary, source: Source) -> str:
    """The text below `root`, with a blank line around each block."""
    notes = 0

    def walk(element: etree._Element) -> Iterator[str]:
        nonlocal notes
        name = local_name(element)
        notes += name in vocabulary.notes
        if not name or name in vocabulary.hidden or name in vocabulary.notes:
            return
        if element.get("break") == "no":
            yield "\xad\n"
            return
        edge = "\0" if name in vocabulary.blocks else " " if name in vocabulary.spaces else ""
        yield edge
        yield element.text or ""
        for child in element:
            yield from walk(child)
            yield child.tail or ""
        yield edge

    text = re.sub(r"[ \t\r\n-]*\xad[ \t]*\n\s*", "", "".join(walk(root)))
    if notes:
        source.note(f"{counted(notes, 'note')} beside the running text left out.")
    return "\n\n".join(" ".join(block.split()) for block in text.split("\0") if block.strip())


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
    """Parse without reading any other file or address."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, load_dtd=False)
    return etree.fromstring(text, parser)
