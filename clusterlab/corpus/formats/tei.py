"""TEI XML: the body of the text, with its own tags if it has them, and its date."""

import re

from lxml import etree

from clusterlab.corpus import inline_marks, markup
from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.tagged import sentences_of
from clusterlab.corpus.formats.tei_dates import date_of
from clusterlab.corpus.markup import ElementRoles, Marking, all_text, local_name
from clusterlab.corpus.sources import Source
from clusterlab.corpus.tagsets import looks_like_tag

_TEI = ElementRoles(
    blocks={
        *("p", "div", "head", "lg", "sp", "stage", "item", "cell", "ab", "trailer"),
        *("opener", "closer", "salute", "signed", "dateline", "epigraph", "label", "u", "s"),
        *("surface", "byline", "postscript", "list", "row", "addrLine", "argument"),
        *(f"div{depth}" for depth in range(8)),
    },
    spaces={"w", "space", "milestone"},
    lines={"l", "lb", "pb", "cb", "gb", "line", "zone"},
    hidden={"figDesc", "desc", "castList", "listApp", "metamark", "index", "certainty"},
    left_out={"fw": "running head", "note": "note", "speaker": "speaker label"},
)
_WORKS = ("{*}TEI", "{*}TEI.2")
_RAISED = re.compile(r"\bsup(?:er|erscript)?\b", re.I)
_DROP_CAP = re.compile(r"drop.?cap|initial|decorInit|#in\b", re.I)
_NAME_PARTS = {"forename", "surname", "roleName", "addName", "genName", "nameLink"}
_TAGGED = "\ue000"


def works_in(root: etree._Element) -> list[etree._Element]:
    """The `TEI` elements at or below `root`, but for those that only hold others."""
    return [one for one in root.iter(*_WORKS) if one.find("{*}TEI") is None or _bodies(one)]


def text_of(work: etree._Element, part: str, source: Source) -> Text:
    """The document in one `TEI` element: its body, any tags, its title, author and date."""
    for choice in list(work.iter("{*}choice")):
        _keep_one_reading(choice)
    collector, is_tagged, variants = markup.TextCollector(_TEI, source), False, []
    for body in _bodies(work):
        for entry in reversed(list(body.iter("{*}app"))):
            variants += _keep_lemma(entry)
        for substitution in body.iter("{*}subst"):
            _drop_layout(substitution)
        is_tagged |= _inline_tags(body)
        if (opening := _page_before(body)) is not None:
            collector.new_page(opening.get("n", ""))
        collector.add(body, _marking)
    source.left_out("variant reading", variants)
    text, pages = collector.close()
    fields = {
        name: all_text(found)
        for name in ("title", "author")
        if (found := work.find(f".//{{*}}titleStmt/{{*}}{name}")) is not None
    }
    if is_tagged:
        return Text(
            sentences_of(text.split("\n"), _TAGGED), part, fields, *date_of(work), typeset=True
        )
    return Text([text], part, fields, *date_of(work), typeset=True, pages=pages)


def _bodies(work: etree._Element) -> list[etree._Element]:
    """The bodies of a work's text or, if they are empty, its transcription page by page."""
    bodies = [
        one for one in work.iter("{*}body") if next(one.iterancestors("{*}body", *_WORKS)) is work
    ]
    is_filled = any(text.strip() for body in bodies for text in body.itertext())
    return bodies if is_filled else list(work.findall("{*}sourceDoc"))


def _page_before(body: etree._Element) -> etree._Element:
    """The last page beginning before a body in its `text`, or None."""
    for earlier in body.itersiblings(preceding=True):
        if beginnings := list(earlier.iter("{*}pb")):
            return beginnings[-1]
    return None


def _marking(element: etree._Element) -> Marking:
    """What a TEI element means for the text, by its attributes."""
    name = local_name(element)
    page = element.get("n", "") if name in ("pb", "surface") else None
    # The Text Creation Partnership writes a hyphen at a line's end as a glyph.
    if element.get("break") == "no" or (
        name == "g" and re.search("EOL(un)?hyphen", element.get("ref", ""))
    ):
        return Marking(page=page, before=inline_marks.NO_BREAK)
    if page is not None:
        return Marking(page=page)
    if name == "gap":
        size = element.get("extent", "") + element.get("unit", "")
        sign = " " if size.strip("0123456789") else inline_marks.GAP
        return Marking(
            "gap", before=inline_marks.LOST_LETTERS if re.search("letter|char", size) else sign
        )
    if name == "del":
        return markup.PLAIN if local_name(element.getparent()) == "restore" else markup.DELETED
    if name in _NAME_PARTS and (before := element.getprevious()) is not None:
        is_next_part = local_name(before) in _NAME_PARTS and not before.tail
        return Marking(before=" " * (is_next_part and all_text(before)[-1:] not in "'’-"))
    look = " ".join(element.get(key, "") for key in ("rend", "rendition", "style"))
    if name == "ref":
        is_note = re.search("note|fn", element.get("type", ""), re.I) or _RAISED.search(look)
        is_short = re.fullmatch(r"\W*(?:\d+|\w|[ivx]+)\W*", all_text(element))
        return markup.NOTE_MARK if is_note and is_short else markup.REFERENCE
    if name in ("hi", "seg", "c") and _DROP_CAP.search(look) and len(all_text(element)) == 1:
        return markup.INITIAL
    return markup.RAISED if name in ("hi", "seg", "num") and _RAISED.search(look) else markup.PLAIN


def _keep_lemma(entry: etree._Element) -> list[str]:
    """Reduce an apparatus entry to its lemma, or else its first reading. Returns the others."""
    readings = [
        one for one in entry.iter("{*}lem", "{*}rdg") if next(one.iterancestors("{*}app")) is entry
    ]
    readings.sort(key=lambda one: local_name(one) != "lem")
    # An entry with `from` points at words that stand in the text already.
    kept = [] if entry.get("from") else readings[:1]
    entry[:] = kept
    _drop_layout(entry)
    return [all_text(one) for one in readings if one not in kept]


def _drop_layout(element: etree._Element) -> None:
    """Drop the white space between the children of an element that may hold no text of its own."""
    element.text = (element.text or "").strip()
    for child in element:
        child.tail = (child.tail or "").strip()


def _tag_of(word: etree._Element) -> str:
    """The part-of-speech tag in a TEI word's attributes, or ""."""
    for one in word.iter("{*}w", "{*}pc"):
        if upos := re.search(r"UPosTag=(\w+)", one.get("msd", "")):
            return upos[1]
        for key in ("pos", "c5", "ctag", "type", "ana"):
            if looks_like_tag(tag := one.get(key, "").lstrip("#")):
                return str(tag)
    return ""


def _inline_tags(body: etree._Element) -> bool:
    """If most words of a TEI body have tags, append each tag to its word's text and return True."""
    words = [w for w in body.iter("{*}w", "{*}pc") if next(w.iterancestors("{*}w"), None) is None]
    tags = list(map(_tag_of, words))
    if 2 * sum(map(bool, tags)) <= len(words) or 2 * len(words) < len(
        "".join(body.itertext()).split()
    ):
        return False
    for word, tag in zip(words, tags, strict=True):
        parts = re.sub(r"[-¬⸗]\s+", "", "".join(word.itertext())).split()
        word[:], word.text = [], "".join(f" {part}{_TAGGED}{tag} " for part in parts)
    return True


def _keep_one_reading(choice: etree._Element) -> None:
    """Reduce a TEI `choice` to one child: the editor's reading, if there is one."""
    readings = [child for child in choice if local_name(child)]
    edited = [child for child in readings if local_name(child) in ("corr", "reg", "expan")]
    for kept in (edited or readings)[:1]:
        choice[:] = [kept]
        choice.text = kept.tail = None
