"""Downloads of news: many articles in one file, each with its own date and labelled fields."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from clusterlab.corpus.documents import NEW_PAGE, UNDATED_DOWNLOAD, Text
from clusterlab.corpus.formats import plain
from clusterlab.corpus.furniture import joined
from clusterlab.corpus.gutenberg import without_boilerplate
from clusterlab.corpus.sources import Source
from clusterlab.corpus.vendors import BYLINE, COPYRIGHT, DATE, FIELDS, VALUE, VENDORS, WORDS, Vendor

_START, _LONGEST_FIELD, _WRAPPED = 400_000, 2_000, 60
_COVER, _LABELS = "cover page", "label block"
_LONGEST_COVER, _LONGEST_LABELS = 3_000, 30_000
"""In characters."""
_LABELLED = re.compile(rf"^([^\W\d][^:\n]{{0,50}}?) ?:(?= |$)({VALUE})", re.M)
_DOWNLOAD_NAME = re.compile(
    r"(?:factiva|proquest|europresse|(?:lexis)?nexis|newsbank)\D{0,12}20\d\d\D?\d\d\D?\d\d", re.I
)
_SURE_MARKS = (
    r"(?:document|dokument|article|artikel|record|item|result|story) \d+ (?:of|von|de|sur|van) \d+$",
    r"end of (?:document|article|record|story)$",
    rf"(?:word count|words|length) ?: ?\d|{WORDS}$",
    r"(?:\w+ )?(?:accession|record|document) (?:number|no\.|id) ?:",
    r"(?:full text|texte int.{1,2}gral|volltext) ?:",
)
_LIKELY_MARKS = (
    r"(?:source|publication|newspaper|journal|quelle|zeitung|fuente) ?:",
    r"(?:author|byline|auteur|autor) ?:",
    r"(?:title|headline|titre|titel|t.{1,2}tulo) ?:",
    r"(?:date|publication date|published|datum|fecha) ?:",
    COPYRIGHT,
)
_MARK = re.compile(
    r"\n(?:" + "|".join(f"({mark})" for mark in _SURE_MARKS + _LIKELY_MARKS) + ")", re.I | re.M
)
_SHORT_DATED_LINE = re.compile(rf"^(?=.{{0,100}}$).*?({DATE})", re.M)
_CUE = re.compile(
    r"\n[ \t]*+(?:[^\n:]{1,40}+:|\d[^\n]{4,24}+\s*$|(?:Do[ck]ument|Art|Rec|End|FOCUS|WC|news|web)"
    r"[^\n]{0,40}+\s*$)| mots, p",
    re.M,
)
"""Every batch has such a short or labelled line. Looking for it is cheaper than for the signs."""


def is_download(text: str, source: Source) -> bool:
    """Whether a file that starts with `text` seems to be a download of articles."""
    if _DOWNLOAD_NAME.match(source.path.stem):
        return True
    if not _CUE.search("\n" + text):
        return False
    start = _tidied(text)
    return bool(_vendors_of(start)) or _looks_like_batch(start, source)


def read(source: Source) -> Iterator[Text]:
    """Yield the articles of a download that was saved as plain text."""
    text = "".join(source.text())
    if articles := _articles_in(text, source, typeset=False, pages=()):
        yield from articles
        return
    source.file.seek(0)
    for whole in plain.read(source):
        yield _undated_if_batch(whole, text, source)


def documents_in(
    text: str, source: Source, typeset: bool = False, pages: Sequence[str] = ()
) -> Iterator[Text]:
    """Yield each article if `text` is a download of articles, or else the whole as one document."""
    whole = Text(without_boilerplate([text], source), typeset=typeset, pages=list(pages))
    if not is_download(text[:_START], source):
        yield whole
    else:
        articles = _articles_in(text, source, typeset, pages)
        yield from articles or [_undated_if_batch(whole, text, source)]


def _tidied(text: str) -> str:
    """Text as the vendors' patterns expect it: stripped lines, and no two blank ones together."""
    lines = (" ".join(line.split()) for line in text.replace(NEW_PAGE, "\n").split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n"


def _at_line(pattern: str) -> re.Pattern[str]:
    """A vendor's pattern, to match at the start of any line."""
    return re.compile(f"^(?:{pattern})", re.M)


def _vendors_of(start: str) -> list[Vendor]:
    """The vendors whose sign stands in the start of a file."""
    return [vendor for vendor in VENDORS if _at_line(vendor.sign).search(start)]


def _looks_like_batch(text: str, source: Source) -> bool:
    """Whether a text repeats the marks of an article, with dates that its path does not give."""
    counts = Counter(mark.lastindex or 0 for mark in _MARK.finditer("\n" + text))
    repeated = [kind for kind, count in counts.items() if count > 1]
    weight = sum(3 if kind == 1 else 2 if kind <= len(_SURE_MARKS) else 1 for kind in repeated)
    dates = _SHORT_DATED_LINE.findall(text) if weight >= 3 else []
    years = {year for date in dates for year in re.findall(r"\d{4}", date)}
    return len(dates) > 1 and any(year not in source.name for year in years)


def _undated_if_batch(whole: Text, text: str, source: Source) -> Text:
    """A document that was not split, marked so that no day of download dates it if it is a batch."""
    if _DOWNLOAD_NAME.match(source.path.stem) or _looks_like_batch(_tidied(text[:_START]), source):
        whole.date = whole.date or UNDATED_DOWNLOAD
        source.note(
            "It looks like a download of several articles, but could not be split into them. "
            "Save each article as a file with its year in its name, or as a row of a table."
        )
    return whole


def _articles_in(text: str, source: Source, typeset: bool, pages: Sequence[str]) -> list[Text]:
    """The articles of a download in a vendor's layout. Empty if no layout fits."""
    for vendor in _vendors_of(_tidied(text[:_START])):
        download = _Download(vendor, text, typeset, pages)
        if articles := download.articles():
            source.note(f"Read as a download from {vendor.name}, with a document for each article.")
            for noun, texts in download.left_out.items():
                source.left_out(noun, texts)
            if download.without_body:
                source.note(
                    "Some of its articles have no full text, so only their headlines count."
                )
            return articles
    return []


class _Download:
    """A file's text, as one vendor's description divides it."""

    def __init__(self, vendor: Vendor, text: str, typeset: bool, pages: Sequence[str]) -> None:
        self._vendor, self._typeset, self._pages = vendor, typeset, pages
        self._heading, self._closing = _at_line(vendor.heading), _at_line(vendor.closing)
        self.left_out: dict[str, list[str]] = {}
        self.without_body = False
        furniture = _at_line(vendor.furniture)
        sheets = [_tidied(page) for page in text.split(NEW_PAGE)]
        self._leave("vendor line", *(m[0] for page in sheets for m in furniture.finditer(page)))
        sheets = [_tidied(furniture.sub("", page)) for page in sheets]
        self._text = "".join(sheets)
        self._page_starts = list(accumulate(map(len, sheets[:-1])))

    def _leave(self, noun: str, *texts: str) -> None:
        self.left_out.setdefault(noun, []).extend(texts)

    def articles(self) -> list[Text]:
        """Each article. Text among them that has no heading is kept, without a date."""
        divider = _at_line(self._vendor.divider)
        ends = [mark.end() for mark in divider.finditer(self._text)]
        made: list[Text] = []
        for start, end in pairwise([0, *ends, len(self._text)]):
            record = self._text[start:end] + "\n"
            bare = divider.sub("", record).strip()
            if heading := self._heading.search(record):
                made.append(self._article(record, heading, start))
            elif bare and (
                self._closing.search(record) or (start and end < len(self._text) and made)
            ):
                made.append(Text([bare], date=UNDATED_DOWNLOAD, typeset=self._typeset))
            else:
                self._leave(_COVER, bare)
        for number, article in enumerate(made, 1):
            article.part = f"article {number}"
        dated = any(article.date != UNDATED_DOWNLOAD for article in made)
        return made if dated and not self._leaves_too_much(made) else []

    def _leaves_too_much(self, articles: list[Text]) -> bool:
        """Whether the file is rather a work that quotes an article, which splitting would lose."""
        kept = sum(len(str(piece)) for article in articles for piece in article.content)
        covers = sum(map(len, self.left_out[_COVER]))
        labels = max(map(len, self.left_out[_LABELS]))
        return covers > max(kept, _LONGEST_COVER) or labels > _LONGEST_LABELS

    def _article(self, record: str, heading: re.Match[str], offset: int) -> Text:
        """The article in `record`, which starts at `offset` in the file's text."""
        closing = self._closing.search(record, heading.end())
        closing = closing or _at_line(self._vendor.divider).search(record, heading.end())
        end = closing.start() if closing else len(record)
        body = record[heading.end() : end]
        fields = _fields(heading, closing, heading[0] + "\n" + record[end:], self._typeset)
        self._leave(_COVER, record[: heading.start()])
        self._leave(_LABELS, heading[0], record[end:])
        self.without_body |= not body.strip()
        date = _date(fields)
        if _at_line(self._vendor.sign).search(body) and self._heading.search(body):
            date = UNDATED_DOWNLOAD  # several articles, with nothing to divide them
        title = fields.get("title", "")
        pages: list[str] = []
        if self._pages:
            body, pages = self._paged(title, 
                offset + heading.start(), offset + heading.end(), offset + end
            )
        content = f"{title}\n\n{body}"
        return Text([content], "", fields, date, "its heading", self._typeset, pages)

    def _paged(self, title: str, top: int, start: int, end: int) -> tuple[str, list[str]]:
        """The body from `start` to `end` with its page breaks, and the pages from the heading's on."""
        first, last = (bisect_right(self._page_starts, place) for place in (top, max(top, end - 1)))
        cuts = [start, *(max(start, place) for place in self._page_starts[first:last]), end]
        opening, *others = (self._text[a:b] for a, b in pairwise(cuts))
        # Nexis repeats the headline above each page.
        self._leave("running head", *(title for page in others if page.startswith(f"{title}\n")))
        body = joined([opening, *(page.removeprefix(f"{title}\n") for page in others)])
        return body, list(self._pages[first : last + 1])


def _fields(
    heading: re.Match[str], closing: re.Match[str] | None, labels: str, typeset: bool
) -> dict[str, str]:
    """An article's fields: what the vendor's patterns name, and the values of its labels."""
    groups = heading.groupdict() | (closing.groupdict() if closing else {})
    fields = {name: value for name, value in groups.items() if value}
    if top := fields.pop("top", ""):
        fields |= _around_headline(top, typeset)
    for label, value in _LABELLED.findall(labels):
        known = (name for name, pattern in FIELDS.items() if re.fullmatch(pattern, label, re.I))
        name = next(known, label.lower())
        is_headline = re.search(rf"^{re.escape(label)} ?:", groups.get("title") or top, re.M)
        if value.strip() and not is_headline and (name == "title" or name not in fields):
            fields[name] = value
    return {name: " ".join(value.split())[:_LONGEST_FIELD] for name, value in fields.items()}


def _around_headline(top: str, typeset: bool) -> dict[str, str]:
    """The section, title and author in unlabelled lines, of which the headline is the longest."""
    lines = [line for line in top.split("\n") if line]
    signed = [lines.pop()] if lines[1:] and re.match(BYLINE, lines[-1]) else []
    first = lines.index(max(lines, key=len))
    wraps = typeset and len(lines[first]) >= _WRAPPED
    after = len(lines) if signed else first + 1 + wraps
    parts = {
        "section": lines[:first],
        "title": lines[first:after],
        "byline": lines[after:] + signed,
    }
    fields = {name: " ".join(own) for name, own in parts.items() if own}
    if signed:
        fields["byline"] = fields["byline"].partition(" ")[2]
    return fields


def _date(fields: dict[str, str]) -> str:
    """An article's date of publication, which is taken out of its fields."""
    cited = re.findall(DATE, fields.get("citation", ""))
    offered = [fields.pop(name, "") for name in ("date", "day", "year")] + cited[-1:]
    return next((date for date in offered if re.search(r"\d{4}", date)), UNDATED_DOWNLOAD)
