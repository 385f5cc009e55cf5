"""Finds what a web site puts around a text: its menus, banners, cookie notices and footers.

It goes by the page's own marking. Libraries that guess the main text from the length of its
paragraphs drop verse, dialogue and the ends of letters.
"""

import re
from typing import NamedTuple

from lxml import etree

from clusterlab.corpus.markup import all_text

_ROLES = {
    *("navigation", "banner", "contentinfo", "search", "menu", "menubar", "toolbar"),
    *("dialog", "alertdialog"),
}
_CONTROLS = {"nav", "dialog", "select", "button"}
_ALWAYS = re.compile(
    r"\b(?:(?:cookies?|consent|gdpr|cc) (?:banner|bar|notice|consent|law|popup|window|message)|"
    r"cookie(?:consent|banner|notice|bar)|onetrust|cookiebot|editsection|noexport|catlinks|printfooter|"
    r"sitesub|jump link|skip (?:link|to)|breadcrumbs?|navbar|navbox|wm ipp|sharedaddy|adsbygoogle|"
    r"site (?:header|footer)|(?:share|sharing|social) (?:buttons|links|bar|tools)|"
    r"comments? (?:area|list|form|respond)|commentlist|disqus|"
    r"newsletter (?:signup|form)|ad (?:slot|banner|container))\b"
)
_PERHAPS = re.compile(
    r"\b(?:header|footer|aside|form|masthead|banner|menu|nav|navigation|sidebar|widget|related|"
    r"share|social|cookies?|consent|newsletter|subscribe|promo|ads?|copyright|complementary|"
    r"comments)\b"
)
_OF_CONSENT = re.compile(r"\b(?:cookies?|consent|newsletter|subscribe|promo)\b")
_SITE_WORDS = re.compile(
    r"©|\b(?:cookies|all rights reserved|privacy|copyright [12]\d{3}|terms of (?:use|service)|powered by|"
    r"our newsletter|impressum|datenschutz|mentions légales|aviso legal)",
    re.I,
)
_EVERYDAY_WORDS = re.compile(r"(?<!use )cookies|privacy(?! (?:policy|notice|settings))", re.I)
_CONTAINERS = {"ul", "ol", "div", "p", "td", "center"}
_NOTICE = 600  # letters


class _Size(NamedTuple):
    """The number of letters below an element, how many of them link elsewhere, and in how many links."""

    letters: int
    linked: int
    links: int


def names_of(element: etree._Element) -> str:
    """The words of an element's class, id and role, in lower case."""
    names = " ".join(element.get(key, "") for key in ("class", "id", "role", "epub:type"))
    return " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", names).lower()))


def site_furniture(root: etree._Element) -> set[etree._Element]:
    """The elements of a web page that belong to its site, not to its text."""
    sizes = _sizes(root)
    parents = {child: parent for parent in root.iter() for child in parent}
    filled = [one for one in root.iter() if sizes[one].letters and not one.get("hidden")]
    mains = [one for one in filled if one.tag == "main" or one.get("role") == "main"]
    articles = [one for one in filled if one.tag == "article"]
    texts = mains or sorted(articles, key=lambda one: sizes[one].letters)[-1:]
    inside = {one for text in mains or articles for one in text.iter()}
    around = {*root.iter("html"), *root.iter("body")}
    for text in texts:
        outer = text
        while outer not in around:
            around.add(outer)
            outer = parents[outer]
    has_title = any(one.tag == "h1" for one in inside)

    def is_furniture(element: etree._Element) -> bool:
        size, names = sizes[element], f"{element.tag} {names_of(element)}"
        if element.tag in _CONTROLS or element.get("role") in _ROLES:
            return True
        # A wrapper may be named for what stands beside the text, as in "has-sidebar".
        if size.letters > max(_NOTICE, sizes[root].letters / 2):
            return False
        if _ALWAYS.search(names):
            return True
        if element.tag in _CONTAINERS and size.links >= 3 and size.linked >= 0.95 * size.letters:
            return True
        if not _PERHAPS.search(names):
            is_beside_main = bool(mains) and element not in inside and size.letters <= _NOTICE
            return is_beside_main and bool(size.links or _SITE_WORDS.search(all_text(element)))
        if texts and element not in inside:
            return has_title or bool(size.links) or element.find(".//h1") is None
        wording = all_text(element)
        # A section of the text may be named for its subject, as in "social-history".
        is_prose = element in inside and wording.endswith(".") and not _OF_CONSENT.search(names)
        is_notice = size.letters <= _NOTICE and _SITE_WORDS.search(
            _EVERYDAY_WORDS.sub("", wording) if is_prose else wording
        )
        links_home = element.find(".//a[@href='/']") is not None
        is_menu = links_home or (
            size.links > 1 and 3 * size.linked >= size.letters and not is_prose
        )
        return size.letters < sizes[root].letters and bool(is_notice or is_menu)

    return {one for one in filled if one not in around and is_furniture(one)}


def _sizes(root: etree._Element) -> dict[etree._Element, _Size]:
    """The size of every element, in one pass from the leaves up."""
    sizes: dict[etree._Element, _Size] = {}
    for element in reversed(list(root.iter())):
        own = (element.text or "") + "".join(child.tail or "" for child in element)
        parts = [_Size(sum(map(str.isalpha, own)), 0, 0), *(sizes[child] for child in element)]
        size = _Size(*map(sum, zip(*parts, strict=True)))
        if element.tag in ("head", "script", "style"):
            size = _Size(0, 0, 0)
        elif element.tag == "a" and re.match(r"[^#]|#$", element.get("href", "")):
            size = _Size(size.letters, size.letters, 1)
        sizes[element] = size
    return sizes
