"""The pages that text recognition gives: ALTO from libraries, and PAGE from Transkribus."""

from lxml import etree

from clusterlab.corpus.documents import Text
from clusterlab.corpus.markup import local_name

ROOTS = ("alto", "PcGts")


def text_of(root: etree._Element) -> Text:
    """The text of an ALTO or PAGE file as one document, without page numbers and running heads."""
    line = _alto_line if local_name(root) == "alto" else _page_line
    blocks = (
        "\n".join(filter(None, map(line, block.iterfind("{*}TextLine"))))
        for block in root.iter("{*}TextBlock", "{*}TextRegion")
        if block.get("type") not in ("page-number", "header", "catch-word", "signature-mark")
    )
    return Text(["\n\n".join(blocks)], typeset=True)


def _alto_line(line: etree._Element) -> str:
    """The text of an ALTO line. A word broken across lines is given whole, in the first of them."""
    text, whole = "", False
    for part in line:
        if local_name(part) == "String":
            half = part.get("SUBS_TYPE") if part.get("SUBS_CONTENT") else None
            whole = half == "HypPart1"
            text += (
                ""
                if half == "HypPart2"
                else f" {part.get('SUBS_CONTENT' if whole else 'CONTENT', '')}"
            )
        elif local_name(part) == "HYP" and not whole:
            text = text.rstrip("-") + "-"
    return text.strip()


def _page_line(line: etree._Element) -> str:
    """The text of a line of PAGE XML."""
    return str(line.findtext("{*}TextEquiv/{*}Unicode") or "").strip()
