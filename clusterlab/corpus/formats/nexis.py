"""Downloads from Nexis: many articles in one file, each with its date and labelled fields."""

import re
from collections.abc import Iterator

from clusterlab.corpus.dates import parse_date
from clusterlab.corpus.documents import Text
from clusterlab.corpus.gutenberg import without_boilerplate
from clusterlab.corpus.sources import Source

_NUMBERED = re.compile(
    r"^[ \t]*(?:(?:FOCUS - )?\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|van) \d+)[ \t]*$", re.M
)
_ENDED = re.compile(r"^[ \t]*End of Document[ \t]*$", re.M)
_BODY = re.compile(r"^[ \t]*Body[ \t]*$", re.M)
_LENGTH = re.compile(r"^[ \t]*Length:\s*\d+ words", re.M)
_LABEL = re.compile(
    r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|DOCUMENT-TYPE|"
    r"JOURNAL-CODE|SUBJECT|GEOGRAPHIC|PERSON|ORGANIZATION|COMPANY|INDUSTRY|TICKER|GRAPHIC|TYPE|URL|"
    r"SOURCE|CORRECTION-DATE|RUBRIK|LÄNGE|AUTOR|UPDATE|SPRACHE|PUBLICATION TYPE):\s*(.*)",
    re.I | re.S,
)
_FURNITURE = re.compile(
    r"(Copyright (©|\d{4}).{0,200}|All Rights Reserved\.?|Body|Classification|Graphic|Page \d+ of \d+)",
    re.I | re.S,
)
_FULL_DATE = re.compile(
    r"(?:\w+,? )?(?:[^\W\d]{3,}\.? \d{1,2},?|\d{1,2}\.? (?:de )?[^\W\d]{3,}\.?(?: de)?|[^\W\d]{3,},?) \d{4}\b"
)


def is_download(text: str) -> bool:
    """Whether `text` is the start of a Nexis download with many articles."""
    if ("DOCUMENT" in text or re.search(r"Do[ck]ument \d", text)) and _NUMBERED.search(text):
        return True
    return bool("Length:" in text and _LENGTH.search(text) and _BODY.search(text))


def documents_in(text: str, source: Source, typeset: bool = False) -> Iterator[Text]:
    """Yield each article if `text` is a Nexis download, or else the whole text as one document."""
    if not is_download(text[:200_000]):
        yield Text(without_boilerplate([text], source), typeset=typeset)
        return
    articles = _NUMBERED.split(text)[1:] or _ENDED.split(text)
    for number, article in enumerate(filter(str.strip, articles), 1):
        yield _article(article, f"article {number}")
    source.note(
        "Read as a download from Nexis. Its cover page and its fields are not running text."
    )


def read(source: Source) -> Iterator[Text]:
    """Yield the articles of a Nexis download that was saved as plain text."""
    return documents_in("".join(source.text()), source)


def _article(text: str, part: str) -> Text:
    """Split one Nexis article into its running text, its date and its labelled fields."""
    # In the newer layout the headline stands above the publication, after any cover page.
    newer = bool(_BODY.search(text))
    spaced = re.sub(
        rf"\n(?=[ \t]*(?:{_LABEL.pattern.partition(':')[0]}:|Copyright ))", "\n\n", text, flags=re.I
    )
    paragraphs = [one.strip() for one in re.split(r"\n\s*\n", spaced) if one.strip()]
    first_label = next((n for n, one in enumerate(paragraphs) if _LABEL.match(one)), 6)
    dates = [
        (n, line.strip())
        for n, one in enumerate(paragraphs[:first_label])
        for line in one.splitlines()
        if len(line.strip()) < 90
        and _FULL_DATE.match(line.strip())
        and not line.strip().startswith("Copyright")
    ]
    fields, kept, date = {}, paragraphs, ""
    if dates:
        at, line = dates[-1] if newer else dates[0]
        headline = [paragraphs[at - 2]] if newer and at > 1 else []
        date, kept = _FULL_DATE.findall(line)[0], headline + paragraphs[at + 1 :]
        fields["publication"] = " ".join(paragraphs[at - 1].split()) if at else ""
    body = []
    for paragraph in kept:
        if labelled := _LABEL.fullmatch(paragraph):
            fields[labelled[1].lower()] = " ".join(labelled[2].split())[:2_000]
        elif not _FURNITURE.fullmatch(paragraph):
            body.append(paragraph)
    # The file's own name has the day of download, so an article without a date must not fall to it.
    date = date if parse_date(date) else fields.get("load-date", "not given")
    return Text(["\n\n".join(body)], part, fields, date, "its heading")
