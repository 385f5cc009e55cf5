"""Web pages."""

import re
from collections.abc import Iterator

from lxml import etree

from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.nexis import documents_in
from clusterlab.corpus.markup import ElementRoles, TextCollector, decoded_markup
from clusterlab.corpus.sources import Source

_HTML = ElementRoles(
    blocks={
        *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "td", "th", "pre"),
        *("blockquote", "section", "article", "header", "footer", "aside", "main", "caption"),
        *("figcaption", "address", "hr", "table", "ul", "ol", "center", "option", "button"),
    },
    spaces={"img"},
    lines={"br"},
    hidden={"head", "script", "style", "template", "noscript", "svg", "nav", "rt"},
)


def read(source: Source) -> Iterator[Text]:
    """Yield a web page's visible text as one document, or the articles of a Nexis download."""
    yield from documents_in(page_text(decoded_markup(source), source), source)


def page_text(page: str, source: Source) -> str:
    """The text that a browser would show, without navigation."""
    page = re.sub(r"(?i)</(?:body|html)\s*>", "", page)  # a browser shows what follows them
    collector = TextCollector(_HTML, source)
    parser = etree.HTMLParser(no_network=True, huge_tree=True, encoding="utf-8", target=collector)
    return str(etree.fromstring(page.encode(), parser)) if page.strip() else ""
