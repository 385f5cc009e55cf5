"""Keeps words whole around what markup puts in them: note marks, drop caps, breaks and gaps.

While a tree's text is collected, control characters stand for these. Here they are resolved.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from string import ascii_lowercase

from clusterlab.corpus.documents import NEW_PAGE, RepairCount
from clusterlab.corpus.sources import Source

BLOCK, LINE, NO_BREAK = "\0", "\1", "\2"
"""The edge of a paragraph, the end of a line, and a break inside a word."""
LOST_LETTERS, GAP = "\3", "\4"
"""Illegible letters, and a gap of unknown size."""
RAISED, REFERENCE, END = "\5", "\6", "\7"
"""The start of a superscript, the start of a link within the document, and the end of either."""
INITIAL, PICTURED = "\x0e", "\x0f"
"""What follows a drop cap, and what follows a picture of one."""
SIGNS = re.compile(f"[\0-\7{INITIAL}{PICTURED}{NEW_PAGE}]")

_LETTER = r"[^\W\d_]"
_SPACE = rf"[\s{BLOCK}{LINE}]"
_SET_APART = re.compile(f"([{RAISED}{REFERENCE}])([^{RAISED}{REFERENCE}{END}]*){END}")
_COUNTER = r"(?:\d{1,4}[a-z]?|[*†‡§¶‖#↑↩︎]+)"
_NOTE_MARK = re.compile(
    rf"[\[({{]?{_COUNTER}(?: ?[-–,;] ?{_COUNTER}| {_COUNTER})*[\])}}.,]?"
    r"|[\[(](?:[^\W\d_]|[ivxl]+|\w+\.? \d+)[\])]|[a-z]\)"
)
_ROMAN = [
    ten + one
    for ten in ("", "x", "xx")
    for one in ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
]
_SERIES = {*pairwise(["", *ascii_lowercase]), *pairwise(_ROMAN)}
_WORD_END = re.compile(r"[\w.,;:!?”’»)\"]\Z")
_LONG_WORD_OR_STOP = re.compile(rf"(?:{_LETTER}{{4}}\.?|[,;:!?”»)])\Z")
_DROP_CAP = re.compile(rf"({_LETTER}?['’]?)([{INITIAL}{PICTURED}])({_SPACE}*)(?=([“‘\"]?\w*))")
_VOWELS = "AEIOUYÀÁÅÈÉÍÓÖАИОУЯΗΟ"
_SLAVIC = ("be", "bg", "cs", "hr", "pl", "ru", "sk", "sl", "sr", "uk")
_HYPHEN_AT_PAGE = re.compile(
    rf"([-‐¬⸗\xad])(?<={_LETTER}.)([ \t\n\r{BLOCK}{LINE}]*{NEW_PAGE}{_SPACE}*)({_LETTER}+)"
)
_PAGE_IN_WORD = re.compile(rf"({NEW_PAGE}+)(\w[\w'’-]*|['’]\w+)")
Counts = Callable[[], Counter[str]]


def without_note_marks(text: str) -> tuple[str, list[str]]:
    """The text without its note marks, and these. The raised letters of *1st* and *Mlle* stay."""
    found: list[str] = []
    last_letter = ""

    def resolve(match: re.Match[str]) -> str:
        nonlocal last_letter
        mark = match[2].strip()
        before = match.string[max(0, match.start() - 8) : match.start()].strip(RAISED + REFERENCE)
        if _NOTE_MARK.fullmatch(mark):
            is_fraction = match.string.startswith(("/", "⁄"), match.end())
            # A linked number that stands as a word is a page, a year or the like.
            is_word = mark[0] != "[" and re.search(r"\d", mark) and not _WORD_END.search(before)
            is_cited = match[1] == REFERENCE and is_word
            is_mark = not is_fraction and not is_cited
        else:
            # Letters are marks only in their order (a, b, c): others end an abbreviation.
            follows = (last_letter, mark) in _SERIES or ("", mark) in _SERIES
            is_mark = follows and bool(_LONG_WORD_OR_STOP.search(before))
            last_letter = mark if is_mark else last_letter
        if is_mark:
            found.append(mark)
        return match[2].replace(mark, "") if is_mark else match[2]

    # A word processor may cut one superscript into several runs.
    text, number = text.replace(END + RAISED, ""), 1
    while number and END in text:
        text, number = _SET_APART.subn(resolve, text)
    return re.sub(f"[{RAISED}{REFERENCE}{END}]", "", text), found


def resolved(text: str, source: Source) -> str:
    """Collected text with its words whole, single spaces, and a blank line between blocks."""
    collected = text
    counts = cache(lambda: Counter(re.findall(rf"{_LETTER}+", collected.lower())))
    if INITIAL in text or PICTURED in text:
        text = _with_drop_caps(text, counts, source.reading.language)
    if NEW_PAGE in text:
        text = _with_pages_between_words(text, counts)
    if NO_BREAK in text:
        text = re.sub(
            rf"[-¬⸗\s{LINE}]*{NO_BREAK}[\s{NO_BREAK}{LINE}]*(\w*)",
            lambda match: match[1] + NEW_PAGE * match[0].count(NEW_PAGE),
            text,
        )
    if LOST_LETTERS in text or GAP in text:
        text = _without_illegible_words(text, source)
    text = re.sub(r"\xad[ \t]*\n[ \t\n]*", "", re.sub(r"([-¬⸗])[ \t]*\n", rf"\1{LINE}", text))
    text = re.sub(rf"[^\S{NEW_PAGE}]+", " ", text)
    blocks = ((line.strip(" ") for line in block.split(LINE)) for block in text.split(BLOCK))
    text = "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in blocks)))
    # Alone on a line, a page's start would look like the blank line that ends a paragraph.
    return re.sub(rf"(?<=[^\n])\n([ {NEW_PAGE}]+)\n(?=[^\n])", r"\n\1", text)


def _are_two_words(left: str, right: str, counts: Counts) -> bool:
    """Whether the document has `right` as a word elsewhere, and never the two as one."""
    return counts()[right.lower()] > 1 and not counts()[(left + right).lower()]


def _with_drop_caps(text: str, counts: Counts, language: str) -> str:
    """Join each drop cap to the rest of its word, unless it is a word itself, as *A* may be."""

    def resolve(match: re.Match[str]) -> str:
        letter, sign, gap, rest = match.groups()
        pages = NEW_PAGE * gap.count(NEW_PAGE)
        if sign == PICTURED and (
            rest.lstrip('“‘"').startswith(letter) or (rest[1:].islower() and rest[0].isupper())
        ):
            return str(gap)  # the text has the letter too, or the picture is no part of it
        if letter in _VOWELS or language in _SLAVIC:
            is_spaced = gap[-1:].isspace() and not counts()[(letter + rest).lower()]
            if is_spaced or (gap and _are_two_words(letter, rest, counts)):
                return f"{pages}{letter} "
        return f"{pages}{letter}"

    # An edition may give the letter twice: as a picture, and for readers who see none.
    text = re.sub(rf"(\w){PICTURED}(?=[{BLOCK}\s]*\W?\1[{INITIAL}{PICTURED}])", "", text)
    return _DROP_CAP.sub(resolve, text)


def _with_pages_between_words(text: str, counts: Counts) -> str:
    """Move the start of a page that lies inside a word to the word's end."""

    def after_hyphen(match: re.Match[str]) -> str:
        hyphen, gap, rest = match.groups()
        if BLOCK in gap and not rest.islower():
            return match[0]
        return f"{hyphen}\n{rest}{NEW_PAGE * gap.count(NEW_PAGE)}"

    def inside(match: re.Match[str]) -> str:
        half = re.search(r"\w+['’]?\Z", match.string[max(0, match.start() - 40) : match.start()])
        left, right = half[0] if half else "", match[2]
        if not left or (left[-1].islower() and right[0].isupper()):
            return match[0]
        is_apart = counts()[left.lower()] > 1 and _are_two_words(left, right, counts)
        return match[0] if is_apart else right + match[1]

    return _HYPHEN_AT_PAGE.sub(after_hyphen, _PAGE_IN_WORD.sub(inside, text))


def _without_illegible_words(text: str, source: Source) -> str:
    """Leave out each word that lacks some of its letters, and report that."""
    text = re.sub(rf"(?<=\w){GAP}+(?=\w)", LOST_LETTERS, text).replace(GAP, " ")
    text, lost = re.subn(rf"(?<!\w)\w*{LOST_LETTERS}[\w{LOST_LETTERS}]*", " … ", text)
    if lost:
        source.note(RepairCount("{} with illegible letters left out.", lost, "word"))
    return text
