"""Word documents, with tracked changes accepted."""

from collections.abc import Iterator

import docx

from clusterlab.corpus import limits
from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.nexis import documents_in
from clusterlab.corpus.markup import ElementRoles, parse_xml, running_text
from clusterlab.corpus.sources import Source

_WORD = ElementRoles(
    blocks={"p"},
    spaces={"tab", "ptab"},
    lines={"br", "cr"},
    hidden={"del", "moveFrom", "instrText", "Fallback", "pPr", "positionH", "positionV"},
    notes={"footnoteReference", "endnoteReference", "commentReference"},
)


def read(source: Source) -> Iterator[Text]:
    """Yield the text of a Word file's paragraphs, tables and text boxes, without headers and footers."""
    source.as_zip(limits.PARSED_FILE)
    # python-docx's own elements give their children's text as theirs; plain ones do not.
    body = parse_xml(docx.Document(source.file).part.blob).find("{*}body")
    for hyphen in body.iter("{*}noBreakHyphen"):
        hyphen.text = "-"
    yield from documents_in(running_text(body, _WORD, source), source)
