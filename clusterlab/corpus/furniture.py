"""Finds page furniture (running heads and feet, page numbers, download stamps) and leaves it out.

A line is furniture if it stands at the edge of a page, and nearby pages have a like line or the
next number at the same edge.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from clusterlab.corpus.documents import NEW_PAGE
from clusterlab.corpus.sources import Source
from clusterlab.corpus.stamps import is_cover_sheet, is_stamp

_TOP, _FOOT = 0, -1
_DEPTH = 3
"""The most lines of furniture at one edge of a page."""
_NEARBY = 4
"""How many pages before and after a page are compared with it."""
_LONGEST, _LONGEST_HEAD = 200, 80
_LARGER = 1.25
"""A title's type is at least so many times as high as that of the heads that repeat it."""
_ALIKE = 0.8
"""The share of their letters that two readings of one line by OCR have in common."""

_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_NUMBER = re.compile(rf"\b(?:[0-9]{{1,4}}|{_ROMAN})\b(?<=\w)", re.I)
PAGE_WORD = r"(?i:page|pg|pag|p|seite|s|p[aá]gina|blz|sida|side|strona|str|стр)\.?"
_ONLY_NUMBER = re.compile(
    rf"(?![0-9]{{4}}\.)\W*(?:{PAGE_WORD} ?)?([0-9]{{1,4}}|{_ROMAN})(?<=\w)"
    r"(?: ?(?:/|of|von|de|sur|di|van) ?\d+)?\W*"
)
_DIVISION = (
    r"chap(?:ter|itre)?|kapitel|cap[ií]tulo|capitolo|hoofdstuk|глава|book|part|act|scene|canto|"
    r"letter|lettre|brief|sonnet|psalm|hymn|lesson|section|art(?:icle|ikel)?|table|fig(?:ure)?|"
    r"plate|question|no|§|poem|song|ode|sermon|lecture|entry|week|year|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)?day,?"
)
_MONTH = r"(?:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(?:r?uary|ch|il|ust|[eo]m?ber)?"
_HEADING = re.compile(
    rf"\W*(?:(?:\w+,? )?(?:{_MONTH}\.? \d\d?|\d\d? {_MONTH})\b|(?:{_DIVISION})\.? (?:\d+|[ivxlc]+)\b"
    r"|(?:\d+|[ivxlc]+)[.)] )",
    re.I,
)
"""The start of a line whose number is that of a chapter, a day or a paragraph, and not a page's."""
_NAMED_YEAR = re.compile(rf"\b(?:for|in|of|year|anno|{_MONTH}\.?,?) [12]\d{{3}}\b", re.I)
_IMPRINT = re.compile(r"©|https?:|www\.|\d{4}|(?i:copyright|rights reserved)")
_RUNS_ON = re.compile(r"[\w,;¬⸗\xad‐-]")
_ABOVE_NOTES = re.compile(r"[-¬⸗](?<=[^\W\d].)\n(?=\n[^a-z]|\n?[*†‡⁰¹²³⁴-⁹]|\n?\d{1,3}\.? ?[A-Z])")
"""The end of a page's running text, where that is half a word and footnotes follow."""


@dataclass
class _Edge:
    """The outermost line of a page."""

    line: str
    inner: str
    """The line beside it, which is empty if it is set apart."""
    numbers: dict[int, str]
    """Its numbers as printed, by their difference from the page's position."""
    height: float
    """That of its type, or 0 if the format does not give it."""
    number: str = ""
    """The one of them that continues the numbers of nearby pages."""
    run: int = 0
    """How many nearby pages it does so for."""


def without_furniture(
    pages: Sequence[str],
    source: Source,
    labels: Sequence[str] = (),
    heads: bool = True,
    heights: Sequence[Mapping[str, float]] = (),
) -> tuple[list[str], list[str]]:
    """Each page's text without its furniture, which is reported, and each page's printed number.

    `labels` are the numbers that the format gives, for pages that show none. Without `heads`, only
    stamps and page numbers go. In a verbatim reading, spaces take the place of what is left out.
    `heights` give, for each page, the height of each word where it stands highest on the page.
    """
    book = _Pages(pages, heights)
    book.drop_stamps()
    for _ in range(_DEPTH):
        dropped = [book.drop_edge(side, heads) for side in (_FOOT, _TOP)]
        if not any(dropped):
            break
    for noun, texts in book.dropped.items():
        source.left_out(noun, texts)
    texts = [book.text(page, source.reading.verbatim) for page in range(len(pages))]
    return texts, _completed(book.numbers, labels)


def joined(pages: Sequence[str]) -> str:
    """Pages as one text, with `NEW_PAGE` between them. A sentence that runs on is not interrupted."""
    parts = [page.replace(NEW_PAGE, "\n") for page in pages]
    filled = [index for index, page in enumerate(parts) if page.strip()]
    for before, after in pairwise(filled):
        ending, opening = parts[before].rstrip(), parts[after].lstrip()
        if not ending:
            continue
        interrupted = opening[0].islower() and ending[-1] in ".)]"
        if interrupted and (broken := _ABOVE_NOTES.search(ending)):
            half = opening.split(maxsplit=1)[0]
            ending = f"{ending[: broken.end()]}{half}\n\n{ending[broken.end() :]}"
            opening = opening[len(half) :] + " "
        if _RUNS_ON.match(ending[-1]) or parts[after].lstrip()[0].islower():
            parts[before : after + 1] = [ending, *[""] * (after - before - 1), opening]
    return NEW_PAGE.join(parts)


def page_number(line: str) -> str:
    """The number in a line that has nothing else, such as *- 12 -* or *Page 3 of 9*, or else ""."""
    found = _ONLY_NUMBER.fullmatch(line.strip())
    return found[1] if found else ""


def number_among(furniture: Iterable[str]) -> str:
    """The page number in lines that are known to be a page's furniture, or else ""."""
    lines = [line.strip() for text in furniture for line in text.splitlines()]
    in_heads = (re.search(r"^[0-9]{1,3}(?= )|(?<= )[0-9]{1,3}$", line) for line in lines)
    numbers = [*map(page_number, lines), *(found[0] for found in in_heads if found)]
    return next(filter(None, numbers), "")


def opens_with_head(page: str) -> bool:
    """Whether a page's first line is a title with a number that interrupts a sentence.

    That shows a running head where each page is a file, with no other to be compared with.
    """
    line, _, rest = (part.strip() for part in page.lstrip().partition("\n"))
    if len(line) > _LONGEST_HEAD or not rest[:1].islower() or rest.islower():
        return False
    title = re.fullmatch(r"[0-9]{1,3} +(\D{5,})|(\D{5,}) [0-9]{1,3}", line)
    if not title or _HEADING.match(line):
        return False
    words = title[1] or title[2]
    return words.isupper() and len(words.split()) > 1 and words.strip()[-1] not in ",:;-"


class _Pages:
    """A document's pages, from which lines are dropped."""

    def __init__(self, pages: Sequence[str], heights: Sequence[Mapping[str, float]]) -> None:
        self.heights = heights
        filled = [page for page in pages if page.strip()]
        self.lone_head = len(filled) == 1 and opens_with_head(filled[0])
        self.lines = [page.split("\n") for page in pages]
        self.kept = [[n for n, line in enumerate(page) if line.strip()] for page in self.lines]
        self.numbers = [""] * len(pages)
        self.dropped: dict[str, list[str]] = {}
        self.in_body, self.at_edge = self._counts(slice(2, -2)), self._counts(slice(None))
        self.at_edge -= self.in_body

    def _counts(self, part: slice) -> Counter[str]:
        """How often each short line occurs in one part of the pages."""
        pages = zip(self.lines, self.kept, strict=True)
        found = (lines[n].strip() for lines, kept in pages for n in kept[part])
        return Counter(_letters(line) for line in found if len(line) < _LONGEST_HEAD)

    def text(self, page: int, verbatim: bool) -> str:
        """What is left of a page."""
        kept, lines = set(self.kept[page]), enumerate(self.lines[page])
        if verbatim:
            return "\n".join(line if n in kept else " " * len(line) for n, line in lines)
        return "\n".join(line for n, line in lines if n in kept or not line.strip())

    def drop_stamps(self) -> None:
        """Drop the cover sheets and the stamps that libraries add to their copies."""
        for page, (lines, kept) in enumerate(zip(self.lines, self.kept, strict=True)):
            if page < min(2, len(self.lines) - 1) and is_cover_sheet(" ".join(lines)):
                self._drop(page, kept[:], "cover sheet")
            elif stamps := [n for n in sorted({*kept[:6], *kept[-6:]}) if is_stamp(lines[n])]:
                self._drop(page, stamps, "download stamp")

    def drop_edge(self, side: int, heads: bool) -> bool:
        """Drop each page's first or last line if it is furniture. Return whether any was."""
        edges = {page: self._edge(page, side) for page, kept in enumerate(self.kept) if kept}
        edges = {page: edge for page, edge in edges.items() if len(edge.line) <= _LONGEST}
        nearby = {
            page: [n for n in range(page - _NEARBY, page + _NEARBY + 1) if n != page and n in edges]
            for page in edges
        }
        for page, edge in edges.items():
            for offset, number in edge.numbers.items():
                run = sum(offset in edges[n].numbers for n in nearby[page])
                if run > edge.run:
                    edge.number, edge.run = number, run
        found = False
        for page, edge in edges.items():
            before = [edges[n] for n in nearby[page] if n < page]
            after = [edges[n] for n in nearby[page] if n > page]
            if self._is_page_number(page, edge, before + after):
                noun = "page number"
            elif heads and self._is_running(edge, before, after, side):
                noun = "running head" if side == _TOP else "page footer"
            elif heads and side == _TOP and self.lone_head:
                noun, edge.number = "running head", number_among([edge.line])
                self.lone_head = False
            else:
                continue
            self._drop(page, [self.kept[page][side]], noun)
            self.numbers[page], found = self.numbers[page] or edge.number, True
        return found

    def _drop(self, page: int, lines: list[int], noun: str) -> None:
        self.dropped.setdefault(noun, []).append(" ".join(self.lines[page][n] for n in lines))
        self.kept[page] = [n for n in self.kept[page] if n not in lines]

    def _edge(self, page: int, side: int) -> _Edge:
        lines, kept = self.lines[page], self.kept[page]
        line, beside = " ".join(lines[kept[side]].split()), kept[side] + (1 if side == _TOP else -1)
        start = heading.end() if (heading := _HEADING.match(line)) else 0
        numbers = {
            _value(number): number
            for number in _NUMBER.findall(_NAMED_YEAR.sub("", line[start:_LONGEST]))
            if self.numbers[page] in ("", number)
        }
        inner = lines[beside].strip() if beside in kept else ""
        height = self.heights[page].get(max(line.split(), key=len), 0) if self.heights else 0
        offsets = {value - page: number for value, number in numbers.items()}
        return _Edge(line, inner, offsets, height)

    def _is_page_number(self, page: int, edge: _Edge, others: list[_Edge]) -> bool:
        """Whether a line is just the page's number."""
        number = page_number(edge.line)
        if not number or not edge.numbers:
            return False
        alone = len(self.lines) <= 2 and number.isdigit() and len(number) < 4
        if alone and not edge.line.endswith("."):
            edge.number = number
        misread = (
            len(number) < 4 and sum(bool(o.number and page_number(o.line)) for o in others) > 2
        )
        return bool(edge.number) or (misread and not edge.line.endswith("."))

    def _is_running(self, edge: _Edge, before: list[_Edge], after: list[_Edge], side: int) -> bool:
        """Whether a line is a running head or foot, given that edge of the pages around it."""
        like = [other for other in before + after if _alike(edge, other)]
        if side == _TOP and like and _is_displayed(edge, like):
            return False
        if edge.number and (like or side == _TOP) and _is_numbered_head(edge, bool(like)):
            return side == _TOP or not re.search(r"(?i)\b(?:ibid|see|cf|vgl|cit)\b", edge.line)
        letters = _letters(edge.line)
        if _reads_as_text(edge, side) or 2 * self.in_body[letters] >= self.at_edge[letters] > 0:
            return False  # a refrain, or the name of a speaker
        first = not any(_alike(edge, other) for other in before)
        if first and not _NUMBER.search(edge.line) and all(other.number for other in like):
            return False  # the title that the following heads repeat
        return len(like) >= (1 if len(self.lines) <= _NEARBY + 1 else 2)


def _letters(line: str) -> str:
    return "".join(filter(str.isalpha, line.casefold()))


def _value(number: str) -> int:
    """The value of an Arabic or a Roman numeral."""
    if number.isdigit():
        return int(number)
    digits = [_ROMAN_DIGITS.get(letter, 1) for letter in number.lower()]
    return sum(-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True))


def _alike(one: _Edge, other: _Edge) -> bool:
    """Whether two lines are the same, but for their page numbers and the errors of OCR."""
    lines = [re.sub(rf"\b{edge.number}\b", "", edge.line) for edge in (one, other)]
    numbered = bool(other.number) and not _HEADING.match(one.line)
    if not numbered and _NUMBER.findall(lines[0]) != _NUMBER.findall(lines[1]):
        return False  # Chapter II is not Chapter III
    first, second = map(_letters, lines)
    # Sentences that are only similar are a register's entries, or a refrain that varies.
    is_sentence = one.line.endswith(".") and _is_lower_case(one.line) and not numbered
    if first == second or is_sentence or min(len(first), len(second)) < 5:
        return first == second != ""
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE


def _is_displayed(edge: _Edge, like: list[_Edge]) -> bool:
    """Whether a line is in larger type than those like it, as a title is beside its heads."""
    return all(edge.height >= _LARGER * other.height > 0 for other in like)


def _is_numbered_head(edge: _Edge, repeated: bool) -> bool:
    """Whether a line with its page's number is a head. Some books give each page another."""
    if not _letters(re.sub(rf"\b{edge.number}\b", "", edge.line)):
        return False
    words = re.findall(r"\w+", edge.line)
    at_end = edge.number in (words[0], words[-1])
    if repeated:
        return (
            at_end
            or not _is_lower_case(edge.line)
            or bool(re.search(PAGE_WORD + r" \d", edge.line))
        )
    is_short = len(edge.line) <= _LONGEST_HEAD and not _is_lower_case(edge.line)
    return at_end and is_short and edge.run >= 2


def _is_lower_case(line: str) -> bool:
    """Whether a line has the small letters of a sentence, and not the capitals of a title."""
    words = re.findall(r"[^\W\d_]{3,}", line)
    return 2 * sum(word.islower() for word in words) > len(words)


def _reads_as_text(edge: _Edge, side: int) -> bool:
    """Whether a line is part of a sentence, a greeting or a signature, however often it recurs."""
    end = edge.line.rstrip("\"'”’»)")[-1:]
    if _IMPRINT.search(edge.line):
        return False
    if end in ",;:!?" or re.search(r"\w[-¬]$", edge.line):
        return True
    if side == _FOOT and edge.inner.endswith(","):
        return True
    is_full = len(edge.line) > 0.8 * len(edge.inner) or edge.line[0].islower()
    return bool(edge.inner) and _is_lower_case(edge.line) and (end == "." or is_full)


def _completed(printed: list[str], labels: Sequence[str]) -> list[str]:
    """The pages' numbers. One that is not printed is counted from its neighbours, or is its label."""
    numbers = list(printed)
    known = [page for page, number in enumerate(printed) if number.isdigit()]
    for before, after in pairwise(known):
        if int(printed[after]) - int(printed[before]) == after - before:
            numbers[before:after] = [str(int(printed[before]) + n) for n in range(after - before)]
    # The first page of a chapter or an article often shows no number, nor does the last.
    for page, step in ((known[0], -1), (known[-1], 1)) if known else ():
        if 0 <= page + step < len(numbers) and int(printed[page]) + step > 0:
            numbers[page + step] = numbers[page + step] or str(int(printed[page]) + step)
    return [number or (labels[page] if labels else "") for page, number in enumerate(numbers)]
