"""TEI XML: the body of the text, dated by its first edition or its source."""

import re
from collections.abc import Iterator
from html.entities import html5

from lxml import etree

from clusterlab.corpus.dates import parse_date
from clusterlab.corpus.documents import Text
from clusterlab.corpus.markup import Vocabulary, decoded_markup, local_name, parse_xml, running_text
from clusterlab.corpus.sources import Source
from clusterlab.errors import ClusterLabError

_TEI = Vocabulary(
    blocks={
        *("p", "div", "head", "lg", "sp", "speaker", "stage", "item", "cell", "ab", "trailer"),
        *("opener", "closer", "salute", "signed", "dateline", "epigraph", "label", "u", "s"),
    },
    spaces={"l", "lb", "pb", "cb", "w", "gap", "space", "milestone"},
    hidden={"fw", "del", "rdg", "figDesc", "desc"},
    notes={"note"},
)
_DATES = (
    ("first edition", ".//{*}bibl[@type='firstEdition']//{*}date"),
    ("creation", ".//{*}creation//{*}date"),
    ("letter", ".//{*}correspAction[@type='sent']/{*}date"),
    ("source", ".//{*}sourceDesc//{*}origDate"),
    ("source", ".//{*}sourceDesc//{*}date"),
)
_XML_ENTITIES = ("amp", "lt", "gt", "quot", "apos")


def read(source: Source) -> Iterator[Text]:
    """A document for each `TEI` element."""
    markup = decoded_markup(source)
    # Older files take &eacute; and the like from a DTD, which is never fetched.
    markup = re.sub(r"&([A-Za-z]\w*);", _named_character, markup)
    works = list(parse_xml(markup).iter("{*}TEI", "{*}TEI.2"))
    if not works:
        raise ClusterLabError("It is XML, but not TEI. Save its text as plain text (.txt).")
    for number, work in enumerate(works, 1):
        for choice in list(work.iter("{*}choice")):
            _keep_one_reading(choice)
        bodies = [b for b in work.iter("{*}body") if next(b.iterancestors("{*}body"), None) is None]
        content = "\n\n".join(running_text(body, _TEI, source) for body in bodies)
        fields = {
            name: " ".join("".join(found.itertext()).split())
            for name in ("title", "author")
            if (found := work.find(f".//{{*}}titleStmt/{{*}}{name}")) is not None
        }
        part = f"text {number}" if len(works) > 1 else ""
        yield Text([content], part, fields, *_date(work))


def _named_character(match: re.Match[str]) -> str:
    character = None if match[1] in _XML_ENTITIES else html5.get(f"{match[1]};")
    return "".join(f"&#{ord(c)};" for c in character) if character else match[0]


def _keep_one_reading(choice: etree._Element) -> None:
    """Of the source's form and the editor's, keep the editor's."""
    readings = [child for child in choice if local_name(child)]
    edited = [child for child in readings if local_name(child) in ("corr", "reg", "expan")]
    for kept in (edited or readings)[:1]:
        choice[:] = [kept]
        choice.text = kept.tail = None


def _is_of_something_else(date: etree._Element) -> bool:
    """Whether a date is a person's or a digital edition's."""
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


def _date(work: etree._Element) -> tuple[str | None, str]:
    header = work.find("{*}teiHeader")
    for kind, path in _DATES if header is not None else ():
        dated = []
        for date in header.iterfind(path):
            if _is_of_something_else(date):
                continue
            keys = ("when", "from", "notBefore", "value")
            written = next((date.get(key) for key in keys if date.get(key)), None)
            written = written or "".join(date.itertext())
            written += f" to {last}" if (last := date.get("to") or date.get("notAfter")) else ""
            if dating := parse_date(written):
                dated.append((dating.year, written))
        if dated:
            return min(dated)[1], f"TEI {kind}"
    return None, ""
