"""Leaves whole the words that a note mark, an editor's brackets or a drop cap has parted."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from clusterlab.corpus.documents import RepairCount
from clusterlab.corpus.sources import Source

_LETTER = r"[^\W\d_⁰¹²³⁴-⁹]"
_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SUPERSCRIPT = re.compile(rf"[{_DIGITS}]+(?:[,˒⁻–][{_DIGITS}]+)*")
_POWER_OF = re.compile(r"(?:\b(?:[kcdmµμn]m|ft|yd|mi|mc|sec|sin|cos|tan|[^\W\dI])|\d[a-z]{0,2}|⁻)$")
_BRACKETED_MARK = re.compile(
    rf"\[(?:(?<={_LETTER}{_LETTER}\[)|(?<=[.,;:!?\"'”’)\]]\[))(?:\^\w{{1,20}}|\d{{1,3}}|[*†‡])\]"
    rf"|\[(?<=[a-z.,;:!?”]\[)[A-Z]\](?!{_LETTER})|\[(?<=[a-z]{{3}}[.,;:]\[)[a-z]\](?!{_LETTER})"
)
_SUPPLIED = re.compile(rf"[\[⟨]({_LETTER}+(?:['’]s)?)\??[\]⟩]")
_COMMENTS = {"sic", "illegible", "torn", "blank", "edit", "inaudible", "laughter", "applause"}
_INITIAL = re.compile(
    rf"\n[ \t]*[\"'“‘«„]?([A-ZÀ-ÞА-Я])(?:[ \t]*\n\s*| (?=[A-Z]{{2,}},? [a-z]))({_LETTER}+)"
)
_ONE_LETTER_WORDS = "AIOEYUÀÈÉÅВИКОСУЯА"
_STARTS_NO_WORD = re.compile(
    r"[lmnr][b-df-gj-np-tv-xz]|([b-df-hj-np-tv-z])\1|[cfp]t|[bd][jmsv]", re.I
)
_OPENINGS = {"at", "as", "an", "all", "and", "after", "about", "among", "although", "it", "in"}
_OPENINGS |= {"the", "there", "that", "this", "when", "she", "il", "en", "es", "el", "im", "als"}
_OPENINGS |= {"if", "is", "on", "of", "one", "once", "our", "over", "every", "early", "you", "upon"}


def with_whole_words(pieces: Iterable[str], source: Source, typeset: bool) -> Iterator[str]:
    """Yield a text's pieces without note marks, and with supplied letters and drop caps joined."""
    in_place = source.reading.verbatim and not typeset
    marks: list[str] = []
    counts: Counter[str] = Counter()
    supplied = initials = 0

    def without_mark(mark: re.Match[str]) -> str:
        before, after = _around(mark)
        if mark[0][0] in _DIGITS and not _is_note_mark(mark[0], before, after):
            return mark[0]
        marks.append("".join(before.split(" ")[-1:]) + mark[0])
        return " " * len(mark[0]) if in_place else " " * after[:1].isalpha()

    def without_brackets(letters: re.Match[str]) -> str:
        nonlocal supplied
        if not _is_part_of_word(letters[1], *_around(letters)):
            return letters[0]
        supplied += 1
        return letters[1]

    def with_initial(found: re.Match[str]) -> str:
        nonlocal initials
        if not counts:
            counts.update(re.findall(f"{_LETTER}+", found.string.lower()))
        if not _is_drop_cap(found, counts):
            return found[0]
        initials += 1
        return found.string[found.start() : found.end(1)] + found[2]

    for raw in pieces:
        piece = raw
        counts.clear()
        if not piece.isascii() and any(digit in piece for digit in _DIGITS):
            piece = _SUPERSCRIPT.sub(without_mark, piece)
        if "[" in piece:
            piece = _BRACKETED_MARK.sub(without_mark, piece)
        if not in_place and ("[" in piece or "⟨" in piece):
            piece = _SUPPLIED.sub(without_brackets, piece)
        yield piece if in_place else _INITIAL.sub(with_initial, "\n" + piece)[1:]
    source.left_out("note mark", marks)
    if supplied:
        source.note(RepairCount("Left out {} of brackets inside a word.", supplied, "pair"))
    if initials:
        source.note(RepairCount("Joined {} to the rest of its word.", initials, "drop cap"))


def _around(match: re.Match[str]) -> tuple[str, str]:
    """A few characters before a match, and after it."""
    text = match.string
    return text[max(0, match.start() - 30) : match.start()], text[match.end() : match.end() + 2]


def _is_note_mark(digits: str, before: str, after: str) -> bool:
    """Whether superscript digits refer to a note, unlike those of *m²*, *10⁶* and *¹⁴C*."""
    if not before[-1:].strip():
        return len(after) == 2 and after.isalpha()  # ¹See, where the note starts
    is_year = re.search(r"\b[12]\d{3}$", before)
    return bool(is_year) or not (_POWER_OF.search(before) or after[:1] in ("/", "⁄"))


def _is_part_of_word(letters: str, before: str, after: str) -> bool:
    """Whether bracketed letters belong to the word that they touch, unlike *[sic]* or *[Cheers]*."""
    left, right = before[-1:].isalpha(), after[:1].isalpha()
    if letters.lower() in _COMMENTS or (before[-1:].islower() and letters[0].isupper()):
        return False
    if len(letters) > 2 and before.endswith(letters):
        return False  # a citation's key
    if right and letters[-1].islower() and after[0].isupper():
        return False
    return left or right


def _is_drop_cap(found: re.Match[str], counts: Counter[str]) -> bool:
    """Whether a lone capital at the start of a paragraph is the first letter of the next word.

    `counts` are those of the text's words in lower case.
    """
    letter, rest = found[1], found[2]
    before = found.string[max(0, found.start() - 3) : found.start() + 1]
    if not (rest.islower() or rest.isupper()) or re.search(r"[a-z,]\n\Z", before):
        return False
    word, others = (letter + rest).lower(), counts[rest.lower()] - 1
    if word in _OPENINGS or counts[word] > others:
        return True
    if letter in _ONE_LETTER_WORDS or (rest.isupper() and letter in "VXLCMQ"):
        return bool(_STARTS_NO_WORD.match(rest))  # the letter may be a word, or a chapter's numeral
    # The letter of an index is followed by a word that starts with it, and a variable by a common one.
    return rest[0].lower() != letter.lower() and others < 2
