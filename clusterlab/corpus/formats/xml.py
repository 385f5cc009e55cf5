"""XML files, each of which goes to the reader of its kind."""

import re
from collections.abc import Iterator
from html.entities import html5

from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats import ocr, tei
from clusterlab.corpus.markup import decoded_markup, local_name, parse_xml
from clusterlab.corpus.sources import Source
from clusterlab.errors import ClusterLabError, listed


def read(source: Source) -> Iterator[Text]:
    """Yield a document for each `TEI` element of an XML file, or one for an ALTO or PAGE file."""
    root = parse_xml(_with_entities(decoded_markup(source), source))
    works = tei.works_in(root)
    if local_name(root) in ocr.ROOTS:
        yield ocr.text_of(root, source)
    elif not works:
        raise ClusterLabError(
            "It is XML, but not TEI, ALTO or PAGE. Save its text as plain text (.txt)."
        )
    for number, work in enumerate(works, 1):
        yield tei.text_of(work, f"text {number}" if len(works) > 1 else "", source)


def _with_entities(markup: str, source: Source) -> str:
    """Replace named entities such as &eacute; by their numbers, since a DTD is never fetched."""
    own = {"amp", "lt", "gt", "quot", "apos", *re.findall(r"<!ENTITY\s+([\w.-]+)\s+[\"']", markup)}
    unknown: dict[str, None] = {}

    def character(match: re.Match[str]) -> str:
        if match[1] in own:
            return match[0]
        if found := html5.get(f"{match[1]};"):
            return "".join(f"&#{ord(c)};" for c in found)
        unknown[match[0]] = None
        return ""

    made = re.sub(r"&([A-Za-z_][\w.-]*);", character, markup)
    if unknown:
        source.note(f"Entities that the file does not define were left out: {listed(unknown, 5)}.")
    return made
