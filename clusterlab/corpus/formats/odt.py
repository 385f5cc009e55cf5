"""OpenDocument text, with tracked changes accepted."""

from collections.abc import Iterator

from clusterlab.corpus import limits
from clusterlab.corpus.documents import Text
from clusterlab.corpus.markup import ElementRoles, parse_xml, running_text
from clusterlab.corpus.sources import Source

_OPEN_DOCUMENT = ElementRoles(
    blocks={"p", "h"},
    spaces={"s", "tab"},
    lines={"line-break"},
    hidden={"tracked-changes", "binary-data", "title", "desc", "scripts"},
    notes={"note", "annotation"},
)


def read(source: Source) -> Iterator[Text]:
    """Yield an OpenDocument file's text as one document, without headers and footers."""
    body = parse_xml(source.as_zip(limits.PARSED_FILE).read("content.xml")).find("{*}body")
    yield Text([running_text(body, _OPEN_DOCUMENT, source)])
