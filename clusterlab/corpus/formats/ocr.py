"""The pages that text recognition gives: ALTO from libraries, and PAGE from Transkribus."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from clusterlab.corpus.documents import Text
from clusterlab.corpus.furniture import joined, number_among, without_furniture
from clusterlab.corpus.markup import local_name
from clusterlab.corpus.sources import Source

ROOTS = ("alto", "PcGts")

# The types of region in PAGE, and the zones of the SegmOnto vocabulary, as their letters alone.
_FURNITURE = {
    **dict.fromkeys(("header", "pageheader", "runningtitle", "runninghead"), "running head"),
    **dict.fromkeys(("footer", "pagefooter"), "page footer"),
    **dict.fromkeys(("pagenumber", "numbering"), "page number"),
    **dict.fromkeys(("catchword", "signaturemark", "quiremarks"), "printer's mark"),
    **dict.fromkeys(("stamp", "digitizationartefact"), "library stamp"),
}
_NOTES = ("marginalia", "margintext", "footnote", "footnotecontinued", "caption")
_MARGINS = {
    "TopMargin": "header",
    "BottomMargin": "footer",
    **dict.fromkeys(("LeftMargin", "RightMargin", "InnerMargin", "OuterMargin"), "marginalia"),
}
_LONGEST_FOOTER = 20
"""In words. A longer block in the bottom margin is a note."""
_CUSTOM_TYPE = re.compile(r"structure\s*\{[^}]*?\btype:\s*([^;}]+)")
_CUSTOM_INDEX = re.compile(r"readingOrder\s*\{[^}]*?\bindex:\s*(\d+)")
_BLOCKS = ("{*}TextBlock", "{*}TextRegion")


class _Block(NamedTuple):
    """A block of ALTO or a region of PAGE."""

    kind: str
    text: str
    corner: complex
    """Its top left corner, as x + yj."""


def text_of(root: etree._Element, source: Source) -> Text:
    """The text of an ALTO or PAGE file as one document, in reading order and without furniture."""
    tags = {tag.get("ID", ""): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/*")}
    ranks = {
        name: rank for rank, name in enumerate(_reading_order(root.find(".//{*}ReadingOrder")))
    }
    texts, labels, furniture = [], [], []
    for page in root.findall(".//{*}Page") or [root]:
        blocks = [_block(element, tags) for element in _in_order(page, ranks)]
        marked = [block for block in blocks if block.kind in _FURNITURE]
        texts.append(_page_text([one for one in blocks if one.text and one not in marked]))
        printed = number_among(
            one.text for one in marked if _FURNITURE[one.kind] != "printer's mark"
        )
        labels.append(page.get("PRINTED_IMG_NR") or printed)
        furniture += marked
    for noun in dict.fromkeys(_FURNITURE.values()):
        source.left_out(noun, (one.text for one in furniture if _FURNITURE[one.kind] == noun))
    texts, numbers = without_furniture(texts, source, labels)
    return Text([joined(texts)], typeset=True, pages=numbers)


def _reading_order(group: etree._Element | None) -> Iterator[str]:
    """The ids that a `ReadingOrder` or one of its groups names, in order."""
    if group is None:
        return
    yield from (group.get("regionRef") or group.get("REF") or "").split()
    for member in sorted(group.iterfind("*"), key=_index):
        yield from _reading_order(member)


def _index(element: etree._Element) -> int:
    """An element's place among its siblings, by its `index` or Transkribus's. 0 if it has none."""
    custom = _CUSTOM_INDEX.search(element.get("custom", ""))
    index = element.get("index") or (custom[1] if custom else "")
    return int(index) if index.isdecimal() else 0


def _id(element: etree._Element) -> str:
    return element.get("id") or element.get("ID") or ""


def _in_order(page: etree._Element, ranks: Mapping[str, int]) -> list[etree._Element]:
    """A page's blocks in reading order. Those that the order omits follow, as they are stored."""
    blocks = list(page.iter(*_BLOCKS))
    if not ranks and any(block.get("IDNEXT") for block in blocks):
        return _chained(blocks)
    if not ranks and all(_CUSTOM_INDEX.search(block.get("custom", "")) for block in blocks):
        return sorted(
            blocks, key=lambda block: [*map(_index, (block, *block.iterancestors()))][::-1]
        )

    def rank(block: etree._Element) -> int:
        family = (block, *block.iterancestors(), *block.iterfind("{*}TextLine"))
        return next((ranks[_id(one)] for one in family if _id(one) in ranks), len(ranks))

    return sorted(blocks, key=rank)


def _chained(blocks: list[etree._Element]) -> list[etree._Element]:
    """ALTO blocks, each followed by the one that its `IDNEXT` names."""
    by_id, named = {_id(one): one for one in blocks}, {one.get("IDNEXT") for one in blocks}
    ordered: dict[etree._Element, None] = {}
    for start in sorted(blocks, key=lambda block: _id(block) in named):
        block: etree._Element | None = start
        while block is not None and block not in ordered:
            ordered[block] = None
            block = by_id.get(block.get("IDNEXT", " "))
    return list(ordered)


def _block(element: etree._Element, tags: Mapping[str, str]) -> _Block:
    """A block's kind, text and place."""
    if local_name(element) == "TextBlock":
        text = "\n".join(filter(None, map(_alto_line, element.iterfind("{*}TextLine"))))
        place = f"{element.get('HPOS')},{element.get('VPOS')}"
    else:
        text = _page_xml_text(element)
        place = " ".join(coords.get("points", "") for coords in element.iterfind("{*}Coords"))
    points = [complex(int(x), int(y)) for x, y in re.findall(r"(\d+)[.\d]*,(\d+)[.\d]*", place)]
    return _Block(_kind(element, tags, text), text, min(points, key=abs, default=0j))


def _kind(block: etree._Element, tags: Mapping[str, str], text: str) -> str:
    """What a block is, by its own marking or that of what it lies in. Empty for running text."""
    for element in (block, *block.iterancestors()):
        names = [
            *_CUSTOM_TYPE.findall(element.get("custom", "")),
            element.get("type") or element.get("TYPE") or "",
            *(tags.get(name, "") for name in element.get("TAGREFS", "").split()),
        ]
        for name in names:
            kind = re.sub("zone.*|[^a-z]", "", name.lower())
            if kind in _FURNITURE or kind in _NOTES or kind == "dropcapital":
                return kind
        if margin := _MARGINS.get(local_name(element)):
            is_note = margin == "footer" and len(text.split()) > _LONGEST_FOOTER
            return "footnote" if is_note else margin
    return ""


def _page_text(blocks: list[_Block]) -> str:
    """A page's blocks as text. Notes come last, so that they do not part a word's halves."""
    body = [block for block in blocks if block.kind not in (*_NOTES, "dropcapital")]
    notes = [block.text for block in blocks if block.kind in _NOTES]
    texts = [block.text for block in body]
    for at, cap in enumerate(blocks):
        if cap.kind == "dropcapital" and body:
            following = [block for block in blocks[at:] if block in body]
            nearest = min(following + body, key=lambda block: abs(block.corner - cap.corner))
            texts[body.index(nearest)] = f"{cap.text}\n{nearest.text}"
        elif cap.kind == "dropcapital":
            texts.append(cap.text)
    running = re.sub(r"(?<=\w[-‐¬⸗\xad])\n\n", "\n", "\n\n".join(texts))
    return "\n\n".join([running, *notes])


def _alto_line(line: etree._Element) -> str:
    """The text of an ALTO line. A word broken across lines is given whole, in the first of them."""
    text, whole = "", False
    for part in line:
        if local_name(part) == "String":
            half = part.get("SUBS_TYPE") if part.get("SUBS_CONTENT") else None
            whole = half == "HypPart1"
            word = (
                "" if half == "HypPart2" else part.get("SUBS_CONTENT" if whole else "CONTENT", "")
            )
            text += f"\n{word}\n" if not text and _is_drop_cap(part) else f" {word}"
        elif local_name(part) == "HYP" and not whole:
            text = text.rstrip("-") + "-"
    return text.strip(" ").replace("\n ", "\n")


def _is_drop_cap(word: etree._Element) -> bool:
    """Whether an ALTO word is one capital, and twice as high as the next word."""
    letter, following = word.get("CONTENT", ""), next(word.itersiblings("{*}String"), None)
    if len(letter) != 1 or not letter.isupper() or following is None:
        return False
    heights = [one.get("HEIGHT", "").partition(".")[0] for one in (word, following)]
    return all(map(str.isdecimal, heights)) and int(heights[0]) >= 2 * int(heights[1]) > 0


def _page_xml_text(element: etree._Element) -> str:
    """The text of a region, line or word of PAGE XML, from whichever level gives it."""
    readings = sorted(element.iterfind("{*}TextEquiv"), key=_index)
    given = (one.findtext("{*}Unicode") or one.findtext("{*}PlainText") or "" for one in readings)
    own = next(filter(None, map(str.strip, given)), "")
    if local_name(element) == "TextLine":
        return own or " ".join(map(_page_xml_text, element.iterfind("{*}Word"))).strip()
    if local_name(element) != "TextRegion":
        return own or "".join(map(_page_xml_text, element.iterfind("{*}Glyph")))
    lines = element.findall("{*}TextLine")
    if all(_CUSTOM_INDEX.search(line.get("custom", "")) or line.get("index") for line in lines):
        lines.sort(key=_index)
    # A region that holds others may repeat their text.
    nested = any(map(_page_xml_text, element.iterfind("{*}TextRegion")))
    return "\n".join(filter(None, map(_page_xml_text, lines))) or ("" if nested else own)
