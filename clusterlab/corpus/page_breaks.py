"""Finds where the pages of a plain text begin: at form feeds, at markers, or at their numbers."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from statistics import median
from typing import NamedTuple

from clusterlab.corpus.documents import NEW_PAGE
from clusterlab.corpus.furniture import PAGE_WORD, joined, opens_with_head, without_furniture
from clusterlab.corpus.sources import Source
from clusterlab.corpus.stamps import is_stamp

_PIECES = 16
"""How many pieces of a long file are compared at a time."""
_TAG = re.compile(
    r"</?(?:plain_text|page|pb)(?: +[\w:]+=(?:\"[^\"<>]*\"|'[^'<>]*'|\w+))* */?>", re.I
)
_TAG_NUMBER = re.compile(r"\b(?:sequence|number|num|no|n)=[\"']?(\w+)", re.I)
_LABEL = r"(?P<number>[0-9]{1,4}|[ivxlc]{1,8})"
_MARKER = (
    rf"(?P<end>(?i:end(?: of)? ))?(?i:begin |start of )?(?:{PAGE_WORD} ?|(?<=\{{)){_LABEL}[\]}}>]"
)
# A pattern that starts with one fixed character is found much sooner than one with a choice.
_BRACKETED = {sign: re.compile(re.escape(sign) + _MARKER) for sign in "[{<"}
_RULED = re.compile(
    rf"\n[ \t]*+[-=*#_~]{{2,}}+ *{PAGE_WORD} ?{_LABEL}(?: ?(?:of|/) ?\d+)? *[-=*#_~]*[ \t]*(?=\n|$)"
)
_LAST_LINE = re.compile(
    r"\n[ \t]*+(?:All use subject to (?:http|JSTOR).*|Digitized by.{0,30}"
    r"|(?P<numbered>(?:Page|Seite) \d+(?: (?:of|von|sur) \d+)?) *)(?=\n|$)"
)
_BESIDE_DIGIT = re.compile(
    r"\n(?:(?<=[0-9]\n)|(?<=[0-9][ \]]\n)|(?=[ \t\[(–—-]*+[0-9]++(?!\.\s*\w).{0,150}+(?:\n|$)))"
)
_NUMBER_AT_EDGE = re.compile(r"^[\s\[(–—-]*([0-9]{1,4})(?:\s|\W*$)|\s([0-9]{1,4})\]?\s*$")
_INLINE_HEAD = re.compile(
    r"\A\s*((?:\d{1,4} )?[A-Z][A-Z .,'’-]{5,80}?(?: \d{1,4})?) (?=[A-Z]?[a-z])"
)
_SHORTEST_PAGE, _LONGEST_PAGE, _LONGEST_HEAD = 300, 8_000, 70


class _Break(NamedTuple):
    """The place of a page marker, and the number of the page that starts there."""

    start: int
    end: int
    label: str = ""


def paginated(pieces: Iterable[str], source: Source, numbers: list[str]) -> Iterator[str]:
    """Yield a text without page markers and furniture. Its pages' numbers are added to `numbers`."""
    rest = iter(pieces)
    first = next(rest, "")
    if not _breaks(first):
        yield from chain([first], rest)
        return
    rest = chain([first], rest)
    while text := "".join(islice(rest, _PIECES)):
        text, found = _without_furniture(text, source)
        numbers += found[1:] if numbers else found
        yield text


def _without_furniture(text: str, source: Source) -> tuple[str, list[str]]:
    """A text without its markers and furniture, and its pages' numbers."""
    breaks, verbatim = _breaks(text), source.reading.verbatim
    markers = [text[one.start : one.end] for one in breaks]
    source.left_out("page marker", markers)
    starts, ends = [0, *(one.end for one in breaks)], [*(one.start for one in breaks), len(text)]
    pages = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    labels = ["", *(one.label for one in breaks)]
    if "<plain_text>" in markers:  # JSTOR gives a page as one line, which starts with its head
        pages = [_INLINE_HEAD.sub(lambda head: head[0][:-1] + "\n", page) for page in pages]
    if verbatim:
        pages, _ = without_furniture(pages, source, labels)
        blanks = [re.sub(r"\S", " ", marker) for marker in markers]
        return "".join(chain(*zip(pages, [*blanks, ""], strict=True))), []
    for index, one in reversed(list(enumerate(breaks))):
        before, after = text[one.start - 1 : one.start], text[one.end : one.end + 1]
        if markers[index][:1] in ("[", "{") and before.isalpha() and after.islower():
            half = re.split(r"\s", pages[index + 1], maxsplit=1)[0]  # gov[Pg 12]ernment
            pages[index : index + 2] = [pages[index] + half, pages[index + 1][len(half) :]]
    # An empty page between two form feeds is a page. One between two tags is not.
    real = [
        index
        for index, page in enumerate(pages)
        if page.strip() or labels[index] or markers[index : index + 1] == [NEW_PAGE]
    ]
    pages, numbers = without_furniture([pages[n] for n in real], source, [labels[n] for n in real])
    return joined(pages), numbers


def _breaks(text: str) -> list[_Break]:
    """Where the pages of a text begin, by the surest sign that it has."""
    feeds = (
        [_Break(*feed.span()) for feed in re.finditer(NEW_PAGE, text)] if NEW_PAGE in text else []
    )
    if marked := sorted(feeds + _tags(text) + _markers(text)):
        return marked
    last_lines = list(_LAST_LINE.finditer("\n" + text))
    return _at_last_lines(last_lines) or _numbered_lines(text) or _lone_page(text, last_lines)


def _tags(text: str) -> list[_Break]:
    """The tags that OCR puts around pages."""
    tags = list(_TAG.finditer(text)) if "<" in text else []
    if all(tag[0].lower() == "<page>" for tag in tags) and len(tags) < 2:
        return []
    return [_Break(*tag.span(), "".join(_TAG_NUMBER.findall(tag[0])[:1])) for tag in tags]


def _markers(text: str) -> list[_Break]:
    """Markers such as *[Pg 12]*. Those that could be citations, as *[p. 12]*, must count upwards."""
    found = [
        one for sign, marker in _BRACKETED.items() if sign in text for one in marker.finditer(text)
    ]
    values = [int(one["number"]) for one in found if one["number"].isdigit()]
    steps = [0 < after - before <= 2 for before, after in pairwise(values)]
    if 2 * sum(steps) <= len(steps):
        found = [
            one
            for one in found
            if re.match(r"(?i).(?:pg|end|begin|start)", one[0]) or _is_line(one)
        ]
    breaks = [
        _Break(*one.span(), _following(one) if one["end"] else one["number"]) for one in found
    ]
    for ruled in _RULED.finditer("\n" + text):
        breaks.append(_Break(ruled.start(), ruled.end() - 1, ruled["number"]))
    return breaks


def _is_line(marker: re.Match[str]) -> bool:
    """Whether a marker has a line to itself, and says that it is a page's."""
    text, (start, end) = marker.string, marker.span()
    return not marker[0][1].isdigit() and not (text[start - 1 : start] + text[end : end + 1]).strip(
        "\n"
    )


def _following(marker: re.Match[str]) -> str:
    """The number of the page after one whose end is marked."""
    return str(int(marker["number"]) + 1) if marker["number"].isdigit() else ""


def _lone_page(text: str, last_lines: list[re.Match[str]]) -> list[_Break]:
    """The end of the one page that a stamp or a running head shows a text to have."""
    places = [one.end() - 1 for one in last_lines if is_stamp(one[0])]
    if not places and len(text) < _LONGEST_PAGE and opens_with_head(text):
        places = [len(text)]
    return [_Break(place, place) for place in places]


def _at_last_lines(found: list[re.Match[str]]) -> list[_Break]:
    """The places after a recurring stamp or *Page 3 of 9*, or before it if the text opens with one."""
    if len(found) < 2:
        return []
    at_top = found[0]["numbered"] and found[0].start() < _LONGEST_HEAD
    places = [one.start() for one in found[1:]] if at_top else [one.end() - 1 for one in found]
    return [_Break(place, place) for place in places]


def _numbered_lines(text: str) -> list[_Break]:
    """The short lines that count upwards at a page's distance, in a text copied from its pages.

    Numbered chapters and stanzas do that too, but never interrupt a sentence.
    """
    runs: dict[int, list[_Break]] = {}
    for line, number in _short_lines_with_numbers(text):
        for previous in (number - 1, number - 2, number - 3):
            run = runs.get(previous)
            longest = _LONGEST_PAGE * (number - previous)
            if run and _SHORTEST_PAGE // 3 < line.start - run[-1].end < longest:
                if len(run) >= len(runs.get(number, ())):
                    runs[number] = runs.pop(previous)
                    runs[number].append(line)
                break
        else:
            runs.setdefault(number, [line])
    lines = [line for run in runs.values() if _are_pages(run, text) for line in run]
    # A number alone is taken for the foot of its page, and one with words for the head.
    places = (
        one.start if re.search("[^\\W\\d]", text[one.start : one.end]) else one.end for one in lines
    )
    return [_Break(place, place) for place in sorted(places)]


def _short_lines_with_numbers(text: str) -> Iterator[tuple[_Break, int]]:
    """Yield the place of each short line that starts or ends with a number, and that number."""
    last = -1
    for near in _BESIDE_DIGIT.finditer(text):
        for start in (text.rfind("\n", 0, near.start()) + 1, near.end()):
            end = text.find("\n", start)
            end = len(text) if end < 0 else end
            line = text[start:end].strip() if start > last and end - start < 200 else ""
            last = max(last, start)
            if len(line) <= _LONGEST_HEAD and (found := _NUMBER_AT_EDGE.search(line)):
                yield _Break(start, end), int(found[1] or found[2])


def _are_pages(run: list[_Break], text: str) -> bool:
    """Whether numbered lines are a page apart, and a third or more stand inside a sentence."""
    if len(run) < 3 or median(b.start - a.end for a, b in pairwise(run)) < _SHORTEST_PAGE // 2:
        return False
    inside = sum(
        text[line.end : line.end + 200].lstrip()[:1].islower()
        and not re.search(r"\b[a-z]+ [a-z]+ [a-z]+\b", text[line.start : line.end])
        for line in run
    )
    return 3 * inside >= len(run)
