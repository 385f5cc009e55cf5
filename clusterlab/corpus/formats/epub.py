"""EPUB: a zip of web pages, read in the order of its spine."""

import io
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from clusterlab.corpus import limits
from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.html import page_text
from clusterlab.corpus.gutenberg import without_boilerplate
from clusterlab.corpus.markup import decoded_markup, parse_xml
from clusterlab.corpus.sources import Source
from clusterlab.errors import ClusterLabError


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
    pages = []
    for reference in package.iterfind(".//{*}itemref"):
        item = items[reference.get("idref")]
        if "nav" in item.get("properties", "").split():
            continue
        if item.get("href").encode() in locked:
            raise ClusterLabError("It is copy-protected. Use an edition without protection.")
        name = posixpath.join(posixpath.dirname(package_name), unquote(item.get("href")))
        content = io.BytesIO(book.read(posixpath.normpath(name)))
        reading = replace(source.reading, encoding=None)
        page = decoded_markup(replace(source, file=content, reading=reading))
        # An HTML parser would take all that follows <title/> for the title.
        pages.append(page_text(re.sub(r"<(title|script|style)\b[^>]*/>", "", page), source))
    yield Text(without_boilerplate(["\n\n".join(pages)], source))
