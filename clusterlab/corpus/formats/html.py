"""Web pages, and hOCR."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from xml.etree.ElementTree import Element, TreeBuilder

from lxml import etree

from clusterlab.corpus import inline_marks, markup
from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.articles import documents_in
from clusterlab.corpus.markup import ElementRoles, Marking, all_text
from clusterlab.corpus.site_furniture import names_of, site_furniture
from clusterlab.corpus.sources import Source
from clusterlab.corpus.stylesheets import Styles

HTML = ElementRoles(
    blocks={
        *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "td", "th", "pre"),
        *("blockquote", "section", "article", "header", "footer", "aside", "main", "caption"),
        *("figcaption", "address", "hr", "table", "ul", "ol", "center", "option", "button", "nav"),
        *("details", "summary", "figure", "fieldset", "legend", "form", "textarea", "dl", "tr"),
    },
    lines={"br"},
    hidden={"head", "script", "style", "template", "noscript", "svg", "rt", "rp", "iframe"},
    left_out={"nav": "site element", "del": markup.DELETED.left_out},
)
_PAGE_MARKER = re.compile(
    r"\b(?:(?:x|ws)?page ?(?:num|number|no|nr|break|marker)|pgnum|pb|seitenzahl|ocr pageno)\b"
)
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:p|pg|page|pag|pág|pagina|página|s|seite|blz|fol|стр)\b\.? ?|p|pg)??"
    r"(\d+[a-z]?|[ivxlcdm]+)\W*",
    re.I,
)
_LONGEST_LABEL = 25
_RUNNING_HEAD = re.compile(r"\b(?:running ?(?:head|header|title|foot|footer)|catchword)\b")
_NOTE_LINK = re.compile(r"\b(?:(?:foot|end)?note ?(?:ref|anchor|call)|fn ?(?:anchor|ref)|backlink)")
_DROP_CAP = re.compile(r"drop ?cap|\b(?:initiale?|lettrine|first ?letter|capitular)\b")
_CAPITAL = re.compile(r"\W{0,2}([^\W\d_]['’]?)")
_PICTURED_CAPITAL = re.compile(r"(?i:.*(?:cap|capital|initial|letter)\W+)?\W?([^\W\d_])\W?")
_OCR_LINES = {"ocr_line", "ocrx_line", "ocr_caption", "ocr_header", "ocr_textfloat"}


class _Tree:
    """Builds a tree from the parser's events. lxml's own tree would end at a certain depth."""

    def __init__(self) -> None:
        self._builder = TreeBuilder()
        self._builder.start("html", {})
        self.data, self.end = self._builder.data, self._builder.end

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._builder.start(tag, dict(attributes))

    def close(self) -> Element:
        self._builder.end("html")
        return self._builder.close()


def read(source: Source) -> Iterator[Text]:
    """Yield a web page's own text as one document, or the articles of a download."""
    root = parse_html(markup.decoded_markup(source))
    marker = partial(marking, styles=Styles(style_sheets(root)), furniture=site_furniture(root))
    found = markup.running_text(root, HTML, marker, source).without_furniture(source)
    yield from map(found.numbered, documents_in(found.text, source))


def parse_html(page: str) -> etree._Element:
    """The tree of a web page, however it is written."""
    page = re.sub(r"(?i)</(?:body|html)\s*>", "", page)  # a browser shows what follows them
    parser = etree.HTMLParser(no_network=True, huge_tree=True, encoding="utf-8", target=_Tree())
    return etree.fromstring(page.encode(), parser) if page.strip() else Element("html")


def style_sheets(root: etree._Element) -> list[str]:
    """The CSS that stands in a page and applies on a screen."""
    unused = {one for outer in root.iter("noscript") for one in outer.iter("style")}
    sheets = (one for one in root.iter("style") if one.get("media") != "print")
    return [one.text or "" for one in sheets if one not in unused]


def marking(
    element: etree._Element, styles: Styles, furniture: Collection[etree._Element] = ()
) -> Marking:
    """What an HTML element means for the text, by its tag, its attributes and its style."""
    if element in furniture:
        return Marking("site element")
    if element.tag == "img":
        return _picture(element)
    if not element.attrib or element.tag in ("html", "body"):
        return _raised(element, {})
    names, style = names_of(element), styles.of(element)
    if page := _page(element, names):
        return page
    if _RUNNING_HEAD.search(names):
        return Marking("running head")
    if re.search(r"\bline ?(?:num|no\b)", names) and all_text(element).strip("[]().").isdigit():
        return Marking("line number")
    if _is_hidden(element, style):
        # A hidden capital stands in for the picture of a drop cap.
        return Marking(after=inline_marks.PICTURED) if _is_capital(element) else markup.HIDDEN
    if _NOTE_LINK.search(names) and re.fullmatch(r"\W*(?:\d*|\w|[ivx]+)\W*", all_text(element)):
        return markup.NOTE_MARK
    if (_DROP_CAP.search(names) or style.get("float") == "left") and _is_capital(element):
        return markup.INITIAL
    if element.get("class") in _OCR_LINES:
        return Marking(after=inline_marks.LINE)
    if element.get("class") == "ocrx_word":
        return Marking(after=" ")
    return _raised(element, style)


def _is_hidden(element: etree._Element, style: Mapping[str, str]) -> bool:
    """Whether a browser hides an element. What wraps the main text is hidden only while it loads."""
    return (
        element.get("hidden") not in (None, "until-found")
        or style.get("display") == "none"
        or style.get("visibility") == "hidden"
        or not {"sr-only", "visually-hidden", "screen-reader-text"}.isdisjoint(
            element.get("class", "").split()
        )
    ) and element.find(".//main") is None


def _is_capital(element: etree._Element) -> bool:
    """Whether an element's whole text is one capital letter, perhaps with a quotation mark."""
    text = all_text(element)
    return text.isupper() and bool(_CAPITAL.fullmatch(text))


def _raised(element: etree._Element, style: Mapping[str, str]) -> Marking:
    """The marking of a superscript or a link, either of which may be a note mark."""
    is_raised = element.tag == "sup" or (
        element.tag in ("span", "a", "small", "font")
        and (
            style.get("vertical-align") in ("super", "top", "text-top")
            or element.get("class") in ("sup", "super", "superscript")
        )
    )
    is_link = element.tag == "a" and "#" in element.get("href", "")
    if not (is_raised or is_link):
        return markup.PLAIN
    is_both = element.find("a[@href]" if is_raised else "sup") is not None or is_raised == is_link
    if is_both and re.fullmatch(r"\W*(?:[a-zA-Z]|[ivx]+)\W*", text := all_text(element)):
        is_abbreviation = is_link and text != all_text(element[0] if len(element) else element)
        return markup.PLAIN if is_abbreviation else markup.NOTE_MARK
    return markup.RAISED if is_raised else markup.REFERENCE


def _picture(element: etree._Element) -> Marking:
    """The letter that a picture of a drop cap shows. Any other picture parts words."""
    letter = _PICTURED_CAPITAL.fullmatch(element.get("alt", "").strip()[:60])
    if letter and letter[1].isupper():
        return Marking(before=letter[1] + inline_marks.PICTURED)
    return Marking(before=" ")


def _page(element: etree._Element, names: str) -> Marking | None:
    """The marking of a page's number or marker, or of an element that holds a whole page."""
    classes = element.get("class", "").split()
    if "ocr_page" in classes or "data-page-no" in element.attrib:
        printed = re.search(r"lpageno \"?(\w+)", element.get("title", ""))
        return Marking(page=printed[1] if printed else "")
    # "pb-3" is a padding in common style sheets.
    is_marker = _PAGE_MARKER.search(names if "pb" in classes else names.replace("pb", ""))
    is_page = "page" in classes or re.fullmatch(
        r"(?i)(page|pg)[-_]?\d+(-div)?", element.get("id", "")
    )
    if not (is_marker or is_page):
        return None
    shown = all_text(element)
    labels = [shown] if shown else []
    labels += (element.get(key, "") for key in ("title", "aria-label", "data-page-number", "id"))
    numbers = [_PAGE_NUMBER.fullmatch(label.replace("_", " ")) for label in labels]
    number = next((found[1] for found in numbers if found), "")
    if is_marker and "break" not in names:
        is_label = len(shown) <= _LONGEST_LABEL
    else:  # its name may also be that of the first words of a page
        is_label = bool(numbers[0]) and bool(is_marker or re.search(r"(?<!\d)\d{1,3}\W*$", shown))
    if element.tag in ("td", "th", "li"):
        return None  # a table of contents
    if not shown or not is_label or element.tag in ("h1", "h2", "h3"):
        return Marking(page=number if is_marker or element.tag != "div" else "")
    space = " " if "".join(element.itertext())[-1].isspace() and not len(element) else ""
    return Marking("page number", None if "ocr_pageno" in classes else number, after=space)
