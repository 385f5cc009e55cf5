"""PDF files that hold text, as opposed to pictures of text."""

import heapq
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.articles import documents_in, is_download
from clusterlab.corpus.furniture import joined, number_among, without_furniture
from clusterlab.corpus.layout import Box, text_in_order
from clusterlab.corpus.sources import Source
from clusterlab.corpus.stamps import is_cover_sheet
from clusterlab.errors import ClusterLabError, listed

# PDFium marks a hyphen at the end of a line with one of these characters, and starts no new line.
_HYPHEN = re.compile("[\x02\ufffe]")
_LINE = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_WORD = re.compile(r"\S+")
_DIGITS_AFTER_WORD = re.compile(r"(?<=[^\W\d_])(\W{0,2})([0-9]{1,3}(?:,[0-9]{1,3})*)\W*$")
_DIGITS_BEFORE_WORD = re.compile(r"[0-9]{1,3}(?=[^\W\d_]{2})")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", ",")
_LONGEST_STAMP, _TOP_WORDS = 300, 40


class _Page(NamedTuple):
    """What is read from one page."""

    text: str
    marked: list[str]
    """The lines that the file itself marks as furniture."""
    label: str
    heights: dict[str, float]
    """The height of each word of its first lines."""


def read(source: Source) -> Iterator[Text]:
    """Yield the text of a PDF's pages, without their furniture. Raises if it is a scan without text."""
    try:
        pdf = pypdfium2.PdfDocument(source.file.read())
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise ClusterLabError("It needs a password. Save a copy without one.") from None
        raise
    with pdf:
        pages = [_page(pdf, index) for index in range(len(pdf))]
        stamped = _is_stamped_scan(pdf, pages)
    source.left_out("running head", (line for page in pages for line in page.marked))
    texts = [page.text for page in pages]
    # The lines that part the articles of a batch recur at the edges of pages, as heads do.
    is_batch = is_download("\n".join(texts)[:200_000], source)
    labels = [number_among(page.marked) or page.label for page in pages]
    heights = [page.heights for page in pages]
    texts, numbers = without_furniture(texts, source, labels, not is_batch, heights)
    blank = [number for number, text in enumerate(texts, 1) if not text.strip()]
    if stamped or len(blank) == len(pages):
        raise ClusterLabError(
            "It has no text of its own, only pictures: it is probably a scan. "
            "Run text recognition (OCR) on it."
        )
    if blank := [number for number in blank if not is_cover_sheet(pages[number - 1].text)]:
        source.note(f"Pages without text, perhaps scanned: {listed(blank)}.")
    yield from documents_in(joined(texts), source, typeset=True, pages=numbers)


def _is_stamped_scan(pdf: pypdfium2.PdfDocument, pages: list[_Page]) -> bool:
    """Whether every page is a picture with the same few words, or one picture has only a line."""
    wordings = {"".join(filter(str.isalpha, page.text)) for page in pages} - {""}
    if len(wordings) != 1 or len(*wordings) > _LONGEST_STAMP:
        return False
    if len(pages) == 1 and len(pages[0].text.strip().splitlines()) > 1:
        return False
    return all(map(_is_picture, pdf))


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    """Whether a picture covers half of a page or more."""
    bounds = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = page.get_width() * page.get_height()
    return any(2 * (right - left) * (top - foot) >= area for left, foot, right, top in bounds)


def _page(pdf: pypdfium2.PdfDocument, index: int) -> _Page:
    """A page's text in reading order. Lines that are not horizontal come last, as they are stored."""
    page = pdf[index]
    characters = page.get_textpage()
    text = characters.get_text_range()
    if len(text) != characters.count_chars():  # then its indexes are not those of the boxes
        codes = (raw.FPDFText_GetUnicode(characters, n) for n in range(characters.count_chars()))
        text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\0" for code in codes)
    words: list[Box] = []
    marked, turned = [], []
    for line in _LINE.finditer(text):
        found = list(_WORD.finditer(text, *line.span()))
        ends = [word.start() for word in found[:1] + found[-1:]]
        if not ends:
            continue
        if all(_is_pagination(characters, end) for end in ends):
            marked.append(line[0])
        elif math.cos(raw.FPDFText_GetCharAngle(characters, ends[0])) < 0.8:
            turned.append(line[0])
        else:
            words += (_box(characters, word) for word in found)
    page.close()
    ordered = _HYPHEN.sub("-", "\n".join([text_in_order(words), *turned]))
    # A character beyond the first 65,536 may come as its two halves in UTF-16.
    whole = ordered.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    highest = heapq.nsmallest(_TOP_WORDS, words, key=lambda word: word.top)
    heights = {word.text: word.height for word in reversed(highest)}
    return _Page(whole, marked, pdf.get_page_label(index) or str(index + 1), heights)


def _box(characters: pypdfium2.PdfTextPage, word: re.Match[str]) -> Box:
    """A word with its place. Raised digits at either end of it become superscript characters."""
    text, start = _HYPHEN.sub("-", word[0]), word.start()
    first = characters.get_charbox(start, loose=True)
    last = characters.get_charbox(word.end() - 1, loose=True)
    if (mark := _DIGITS_AFTER_WORD.search(text)) and _is_raised(
        characters, start + mark.start(2), start + mark.start() - 1
    ):
        text = text[: mark.start(2)] + mark[2].translate(_RAISED) + text[mark.end(2) :]
    elif (mark := _DIGITS_BEFORE_WORD.match(text)) and _is_raised(
        characters, start, start + mark.end()
    ):
        text = mark[0].translate(_RAISED) + text[mark.end() :]
    # The smaller end gives the line, since the first letter may be a drop cap.
    _, bottom, _, top = last if first[3] - first[1] > 1.7 * (last[3] - last[1]) else first
    if not text[-1].isalpha():
        _, bottom, _, top = first
    return Box(text, min(first[0], last[0]), -top, max(first[2], last[2]), -bottom, start)


def _is_raised(characters: pypdfium2.PdfTextPage, digit: int, letter: int) -> bool:
    """Whether the character at one index stands clearly above the line of that at another."""
    _, digit_bottom, _, _ = characters.get_charbox(digit, loose=True)
    _, bottom, _, top = characters.get_charbox(letter, loose=True)
    return bool(digit_bottom - bottom > 0.15 * (top - bottom))


def _is_pagination(characters: pypdfium2.PdfTextPage, index: int) -> bool:
    """Whether a character is in a pagination artifact, such as a header (ISO 32000-1, 14.8.2.2).

    PDFium does not give an artifact's type, but only those of this type have the keys asked for.
    """
    owner = raw.FPDFText_GetTextObject(characters, index)
    count = raw.FPDFPageObj_CountMarks(owner) if owner else 0
    marks = [raw.FPDFPageObj_GetMark(owner, number) for number in range(count)]
    return any(
        raw.FPDFPageObjMark_GetParamValueType(mark, b"Type")
        and raw.FPDFPageObjMark_GetParamValueType(mark, key)
        for mark in marks
        for key in (b"Subtype", b"Attached")
    )
