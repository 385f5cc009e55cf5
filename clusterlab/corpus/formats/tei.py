"""TEI XML: the body of the text, with its own tags if it has them, and its date."""

import re

from lxml import etree

from clusterlab.corpus.dates import is_before_christ, parse_date
from clusterlab.corpus.documents import Content, RepairCount, Text
from clusterlab.corpus.formats.tagged import sentences_of
from clusterlab.corpus.markup import ElementRoles, local_name, running_text
from clusterlab.corpus.sources import Source
from clusterlab.corpus.tagsets import looks_like_tag

_TEI = ElementRoles(
    blocks={
        *("p", "div", "head", "lg", "sp", "stage", "item", "cell", "ab", "trailer"),
        *("opener", "closer", "salute", "signed", "dateline", "epigraph", "label", "u", "s"),
    },
    spaces={"w", "space", "milestone"},
    lines={"l", "lb", "pb", "cb"},
    hidden={"fw", "del", "rdg", "figDesc", "desc", "speaker", "castList"},
    notes={"note"},
)
_DATES = (
    (
        "first edition or creation",
        (".//{*}bibl[@type='firstEdition']//{*}date", ".//{*}creation//{*}date"),
    ),
    ("letter", (".//{*}correspAction[@type='sent']/{*}date",)),
    ("source", (".//{*}sourceDesc//{*}origDate",)),
    ("source", (".//{*}sourceDesc//{*}date",)),
    ("setting", (".//{*}setting/{*}date",)),
)
_TAGGED = "\ue000"


def text_of(work: etree._Element, part: str, source: Source) -> Text:
    """The document in one `TEI` element: its body, any tags, its title, author and date."""
    for choice in list(work.iter("{*}choice")):
        _keep_one_reading(choice)
    bodies = [b for b in work.iter("{*}body") if next(b.iterancestors("{*}body"), None) is None]
    tagged = [_inline_tags(body) for body in bodies]
    text = "\n\n".join(running_text(body, _TEI, source) for body in bodies)
    if labels := sum(len(body.findall(".//{*}speaker")) for body in bodies):
        source.note(RepairCount("{} left out.", labels, "speaker label"))
    fields = {
        name: " ".join("".join(found.itertext()).split())
        for name in ("title", "author")
        if (found := work.find(f".//{{*}}titleStmt/{{*}}{name}")) is not None
    }
    content: Content = sentences_of(text.split("\n"), _TAGGED) if any(tagged) else [text]
    return Text(content, part, fields, *_date(work), typeset=True)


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


def _is_of_something_else(date: etree._Element) -> bool:
    """Whether a TEI date is that of a person or of a digital edition, and not of the work."""
    for outer in date.iterancestors():
        name = local_name(outer)
        if name in ("author", "editor", "persName", "respStmt"):
            return True
        if "digital" in outer.get("type", "").lower():
            return True
        if name == "bibl" and "Gutenberg" in "".join(outer.itertext()):
            dating = parse_date(date.get("when") or date.text or "")
            if dating and dating.year > 1970:
                return True
    return False


def _written(date: etree._Element) -> str:
    """The date or range that a TEI element gives in its attributes, or else in its text."""
    keys = ("when", "from", "notBefore", "value")
    first = next((date.get(key) for key in keys if date.get(key)), None) or "".join(date.itertext())
    last = date.get("to") or date.get("notAfter")
    return f"{first} to {last}".strip() if last else str(first)


def _year(written: str) -> int | None:
    """The year of a written date, or None. It is 0 before Christ, so that it sorts as the earliest."""
    dating = parse_date(written)
    return dating.year if dating else 0 if is_before_christ(written) else None


def _date_of_play(work: etree._Element) -> str | None:
    """A play's date by DraCor's rule: print or premiere, unless it was written over ten years before."""
    dates: dict[bool, list[tuple[int, str]]] = {True: [], False: []}
    for path in ("{*}standOff//{*}event", "{*}teiHeader//{*}sourceDesc//{*}date"):
        for event in work.iterfind(path):
            kind, written = event.get("type"), event.get("notAfter") or _written(event)
            if kind in ("print", "premiere", "written") and (year := _year(written)) is not None:
                dates[kind == "written"].append((year, written))
    composed, public = (min(dates[kind], default=None) for kind in (True, False))
    if composed and (not public or composed[0] < public[0] - 10):
        return composed[1]
    return public[1] if public else None


def _date(work: etree._Element) -> tuple[str | None, str]:
    """The date of a TEI work as written, or None, and a phrase for where it was found."""
    if written := _date_of_play(work):
        return written, "TEI print, premiere or writing"
    header = work.find("{*}teiHeader")
    for kind, paths in _DATES if header is not None else ():
        texts = [
            _written(d)
            for path in paths
            for d in header.iterfind(path)
            if not _is_of_something_else(d)
        ]
        if dated := [(year, text) for text in texts if (year := _year(text)) is not None]:
            return min(dated)[1], f"TEI {kind}"
    return None, ""
