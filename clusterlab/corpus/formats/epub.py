"""EPUB: a zip of web pages, read in the order of its spine."""

import io
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from urllib.parse import unquote

from clusterlab.corpus import limits
from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.html import HTML, marking, parse_html, style_sheets
from clusterlab.corpus.gutenberg import without_boilerplate
from clusterlab.corpus.markup import TextCollector, decoded_markup, parse_xml
from clusterlab.corpus.sources import Source
from clusterlab.corpus.stylesheets import Styles
from clusterlab.errors import ClusterLabError

_PAGE_FILE = re.compile(r"(?:.*/)?page[-_]?\d+\.x?html?", re.I)
"""The Internet Archive gives each scanned page a file."""


def read(source: Source) -> Iterator[Text]:
    """Yield an EPUB book as one document. Its own date is that of the edition, so it is not used."""
    book = source.as_zip(limits.PARSED_FILE)
    container = parse_xml(book.read("META-INF/container.xml"))
    package_name = container.find(".//{*}rootfile").get("full-path")
    package = parse_xml(book.read(package_name))
    items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
    locked = b""
    if "META-INF/encryption.xml" in book.namelist():
        locked = book.read("META-INF/encryption.xml")
    sheets = {name for name in book.namelist() if name.lower().endswith(".css")}
    styles_of = cache(Styles)
    collector = TextCollector(HTML, source)
    for reference in package.iterfind(".//{*}itemref"):
        item = items[reference.get("idref")]
        if "nav" in item.get("properties", "").split():
            continue
        if item.get("href").encode() in locked:
            raise ClusterLabError("It is copy-protected. Use an edition without protection.")
        name = _beside(package_name, item.get("href"))
        content = io.BytesIO(book.read(name))
        reading = replace(source.reading, encoding=None)
        page = decoded_markup(replace(source, file=content, reading=reading))
        # An HTML parser would take all that follows <title/> for the title.
        root = parse_html(re.sub(r"<(title|script|style|iframe)\b[^>]*/>", "", page))
        links = (_beside(name, link.get("href", "")) for link in root.iter("link"))
        linked = (book.read(link).decode(errors="replace") for link in links if link in sheets)
        if _PAGE_FILE.fullmatch(name):
            collector.new_page("")
        collector.add(root, partial(marking, styles=styles_of((*linked, *style_sheets(root)))))
    found = collector.close().without_furniture(source)
    yield found.numbered(Text(without_boilerplate([found.text], source)))


def _beside(name: str, link: str) -> str:
    """The name in the book of the file that the file `name` links to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
