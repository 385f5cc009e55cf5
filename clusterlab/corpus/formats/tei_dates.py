"""The date of a TEI text, among the many dates that its header may hold."""

import re

from lxml import etree

from clusterlab.corpus.dates import is_before_christ, parse_date
from clusterlab.corpus.markup import local_name

_DATES = (
    (
        "first edition or creation",
        (
            ".//{*}bibl[@type='firstEdition']//{*}date",
            ".//{*}creation",
            ".//{*}creation//{*}date",
            ".//{*}creation//{*}origDate",
        ),
    ),
    ("letter", (".//{*}correspAction[@type='sent']/{*}date",)),
    (
        "source",
        (".//{*}sourceDesc//{*}origDate", ".//{*}sourceDesc//{*}origin", ".//{*}origin//{*}date"),
    ),
    ("source", (".//{*}sourceDesc//{*}date",)),
    ("setting", (".//{*}setting/{*}date",)),
)
_OTHER_SUBJECTS = {
    *("author", "editor", "persName", "respStmt", "person", "personGrp", "birth", "death"),
    *("floruit", "org", "place", "event", "relation", "revisionDesc", "availability", "licence"),
    *("acquisition", "provenance", "additional", "bindingDesc", "additions", "accMat"),
    *("relatedItem", "series", "seriesStmt"),
}
_MENTIONS = ("{*}title", "{*}note", "{*}summary", "{*}quote")
"""A date in one of these may be the text's subject, so it counts only where there is no other."""
_OTHER_TYPES = re.compile(
    "digiti[sz]|digital|birth|death|access|download|retriev|revis|encod", re.I
)


def _is_of_something_else(date: etree._Element) -> bool:
    """Whether a TEI date is that of a person, an event, a copy's later fate or a digital edition."""
    for outer in (date, *date.iterancestors()):
        name = local_name(outer)
        if name == "teiHeader":
            break
        if name in _OTHER_SUBJECTS or _OTHER_TYPES.search(outer.get("type", "")):
            return True
        if name == "bibl" and "Gutenberg" in "".join(outer.itertext()):
            dating = parse_date(_written(date))
            if dating and dating.year > 1970:
                return True
    return False


def _attribute(date: etree._Element, *keys: str) -> str:
    """The first of some dating attributes that an element has, in its W3C or its ISO form."""
    values = (date.get(key + form) for key in keys for form in ("", "-iso"))
    # "--05-03" is a day without a year.
    return next((value for value in values if value and not value.startswith("--")), "")


def _written(date: etree._Element) -> str:
    """The date or range that a TEI element gives in its attributes, or else in its text."""
    text = "".join(date.itertext()) if "date" in local_name(date).lower() else ""
    first = _attribute(date, "when", "from", "notBefore", "value") or text
    last = _attribute(date, "to", "notAfter")
    if not first.strip() and not last and local_name(date) == "event":
        return "".join(date.itertext())
    return f"{first} to {last}".strip() if last else first


def _year(written: str) -> int | None:
    """The year of a written date, or None. It is 0 before Christ, so that it sorts as the earliest."""
    dating = parse_date(written)
    return dating.year if dating else 0 if is_before_christ(written) else None


def _date_of_play(work: etree._Element) -> str | None:
    """A play's date by DraCor's rule: print or premiere, unless it was written over ten years before."""
    dates: dict[bool, list[tuple[int, str]]] = {True: [], False: []}
    for path in ("{*}standOff//{*}event", "{*}teiHeader//{*}sourceDesc//{*}date"):
        for event in work.iterfind(path):
            kind, written = event.get("type"), _attribute(event, "notAfter") or _written(event)
            if kind in ("print", "premiere", "written") and (year := _year(written)) is not None:
                dates[kind == "written"].append((year, written))
    composed, public = (min(dates[kind], default=None) for kind in (True, False))
    if composed and (not public or composed[0] < public[0] - 10):
        return composed[1]
    return public[1] if public else None


def date_of(work: etree._Element) -> tuple[str | None, str]:
    """The date of a TEI work as written, or None, and a phrase for where it was found."""
    if written := _date_of_play(work):
        return written, "TEI print, premiere or writing"
    own = _date_in_header(work.find("{*}teiHeader"))
    printed = map(_written, work.iterfind("{*}text/{*}front//{*}docDate"))
    if not own[0] and (written := next(filter(_year, printed), None)):
        return written, "TEI title page"
    # What a corpus's header says holds for each text whose own header does not say otherwise.
    inherited = (_date_in_header(outer.find("{*}teiHeader")) for outer in work.iterancestors())
    return own if own[0] else next((one for one in inherited if one[0]), own)


def _date_in_header(header: etree._Element) -> tuple[str | None, str]:
    """The earliest date of the first kind that a header has, and a phrase for that kind."""
    for kind, paths in _DATES if header is not None else ():
        dated = [
            (next(date.iterancestors(*_MENTIONS), None) is not None, year, text)
            for path in paths
            for date in header.iterfind(path)
            if not _is_of_something_else(date)
            and (year := _year(text := _written(date))) is not None
        ]
        if dated:
            return min(dated)[2], f"TEI {kind}"
    return None, ""
