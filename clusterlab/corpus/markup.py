"""The running text of an XML or HTML tree.

A format says what its elements mean, by their names (`ElementRoles`) and one by one (`Marking`).
What follows from that for the text is the same in every format.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import webencodings
from lxml import etree

from clusterlab.corpus import furniture
from clusterlab.corpus import inline_marks as marks
from clusterlab.corpus.documents import NEW_PAGE, Text
from clusterlab.corpus.sources import Source

_DECLARED = re.compile(
    rb"""<(?:\?xml\s[^>]*?encoding|meta\s[^>]*?charset)\s*=\s*["']?\s*([\w:.-]+)""", re.I
)
_CAPITALS = r"[A-ZÀ-Þ][A-ZÀ-Þ.,'’ -]{2,60}[A-ZÀ-Þ]{2}\.?"
_RUN_IN_HEAD = re.compile(rf"\A\s*(?:\d{{1,4}} {_CAPITALS}|{_CAPITALS} \d{{1,4}})(?= \S)")
"""What may be a running head, on a scanned page that has lost its line ends."""


@dataclass(frozen=True)
class ElementRoles:
    """What the elements of a format mean for its text. Every other element runs on in the line."""

    blocks: Collection[str]
    spaces: Collection[str] = ()
    lines: Collection[str] = ()
    """What ends a line, where a word may be broken."""
    hidden: Collection[str] = ()
    """What holds no prose at all, such as scripts and settings."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Prose that is not the running text, with the noun by which it is reported."""
    texts: Collection[str] = ()
    """The only elements whose characters are text, if the format has such."""


class Marking(NamedTuple):
    """What one element means for the text, beyond what its name says."""

    left_out: str = ""
    """The noun by which it is reported, if it is not running text."""
    page: str | None = None
    """The number of the page that begins here. Empty if it has none."""
    before: str = ""
    after: str = ""
    """With `before`, the signs of `inline_marks` that stand around its text."""


PLAIN = Marking()
HIDDEN = Marking("hidden passage")
DELETED = Marking("deleted passage")
NOTE_MARK = Marking("note mark")
RAISED = Marking(before=marks.RAISED, after=marks.END)
REFERENCE = Marking(before=marks.REFERENCE, after=marks.END)
INITIAL = Marking(after=marks.INITIAL)
Marker = Callable[[etree._Element], Marking]


class PagedText(NamedTuple):
    """Running text, and the numbers of its pages as `Text.pages` has them."""

    text: str
    pages: list[str]

    def without_furniture(self, source: Source) -> "PagedText":
        """Leave out what repeats at the edges of pages, where the format marks no page numbers."""
        if not self.pages or any(self.pages):
            return self
        pages = [_RUN_IN_HEAD.sub(r"\g<0>\n", page) for page in self.text.split(NEW_PAGE)]
        texts, numbers = furniture.without_furniture(pages, source)
        return PagedText(furniture.joined(texts), numbers)

    def numbered(self, document: Text) -> Text:
        """Give the page numbers to a document made from this text, if it has all the pages."""
        if self.pages:
            document.content = pieces = list(document.content)
            if sum(str(piece).count(NEW_PAGE) for piece in pieces) == len(self.pages) - 1:
                document.pages = self.pages
        return document


def local_name(element: etree._Element) -> str:
    """An element's name without its namespace; empty for a comment or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: etree._Element, name: str) -> str:
    """The value of an attribute in any namespace, or ""."""
    return next((str(v) for key, v in element.items() if key.rpartition("}")[2] == name), "")


def all_text(element: etree._Element) -> str:
    """All characters below an element, with single spaces."""
    return " ".join("".join(element.itertext()).split())


class TextCollector:
    """Collects the running text of one document from its trees."""

    def __init__(self, roles: ElementRoles, source: Source) -> None:
        self._roles, self._source = roles, source
        self._parts: list[str] = []
        self._pages = [""]
        self._left_out: defaultdict[str, list[str]] = defaultdict(list)
        self._has_text = False

    def add(self, root: etree._Element, marker: Marker) -> None:
        """Collect the text below `root`. There is no recursion, so no nesting is too deep."""
        open_elements: list[tuple[Iterator[etree._Element], str, str | None]] = []
        children = iter([root])
        while True:
            element = next(children, None)
            if element is None:
                if not open_elements:
                    break
                children, closing, tail = open_elements.pop()
                self._parts.append(closing)
                self._add_text(tail)
                continue
            is_read, closing = self._open(element, marker)
            tail = None if element is root or self._roles.texts else element.tail
            open_elements.append((children, closing, tail))
            children = iter(element if is_read else ())
        self._parts.append(marks.BLOCK)

    def new_page(self, number: str) -> None:
        """Begin a page, unless this is a second marker of the page that has begun."""
        if not self._has_text:
            self._pages[-1] = number or self._pages[-1]
        elif not number or number != self._pages[-1]:
            self._pages.append(number)
            self._parts.append(NEW_PAGE)

    def close(self) -> PagedText:
        """Return the text, with a blank line between blocks, and report what was left out."""
        text, note_marks = marks.without_note_marks("".join(self._parts))
        self._left_out[NOTE_MARK.left_out] += note_marks
        text = marks.resolved(text, self._source)
        for noun, texts in self._left_out.items():
            self._source.left_out(noun, texts)
        return PagedText(text, self._pages if self._pages != [""] else [])

    def _add_text(self, text: str | None) -> None:
        if text:
            self._parts.append(marks.SIGNS.sub(" ", text))
            self._has_text = self._has_text or not text.isspace()

    def _open(self, element: etree._Element, marker: Marker) -> tuple[bool, str]:
        """Enter an element. Returns whether its children are read, and the signs at its end."""
        name, roles = local_name(element), self._roles
        if not name or name in roles.hidden:
            return False, ""
        marking = marker(element)
        edge = marks.BLOCK if name in roles.blocks else " " if name in roles.spaces else ""
        edge = marks.LINE if name in roles.lines else edge
        self._parts += edge, marking.before
        if marking.page is not None:
            self.new_page(marking.page)
        noun = marking.left_out or roles.left_out.get(name)
        if noun:
            self._left_out[noun].append(" ".join(element.itertext()))
        elif not roles.texts or name in roles.texts:
            self._add_text(element.text)
        return not noun, marking.after + edge


def running_text(
    root: etree._Element, roles: ElementRoles, marker: Marker, source: Source
) -> PagedText:
    """The running text below an element, with a blank line between its blocks."""
    collector = TextCollector(roles, source)
    collector.add(root, marker)
    return collector.close()


def decoded_markup(source: Source) -> str:
    """The file's text in the encoding that it declares, without its XML declaration."""
    label = _DECLARED.search(source.head()[:2048])
    encoding = webencodings.lookup(label[1].decode()) if label else None
    # By the web's rules UTF-16 is known from the bytes alone, never from a label.
    declared = encoding.codec_info.name if encoding and "utf-16" not in encoding.name else None
    return re.sub(r"\A\s*<\?xml[^>]*>", "", "".join(source.text(declared=declared)))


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
