"""PDF files that hold text, as opposed to pictures of text."""

import re
from collections.abc import Iterator

import pypdfium2

from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.nexis import documents_in
from clusterlab.corpus.sources import Source
from clusterlab.errors import ClusterLabError, listed

_PAGE_NUMBER = re.compile(r"\A\W*\d+\W*\n|\n\W*\d+\W*\Z")


def read(source: Source) -> Iterator[Text]:
    """Yield the text of a PDF's pages, without page numbers. Raises if it is a scan without text."""
    try:
        pdf = pypdfium2.PdfDocument(source.file.read())
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise ClusterLabError("It needs a password. Save a copy without one.") from None
        raise
    with pdf:
        pages = [page.get_textpage().get_text_range() for page in pdf]
    blank = [number for number, page in enumerate(pages, 1) if not page.strip()]
    if len(blank) == len(pages):
        raise ClusterLabError(
            "It has no text, only pictures: it is probably a scan. Run text recognition (OCR) on it."
        )
    if blank:
        source.note(f"Pages without text, perhaps scanned: {listed(blank)}.")
    text = "\n".join(_PAGE_NUMBER.sub("", page.replace("\r\n", "\n")).strip() for page in pages)
    # PDFium marks a hyphen at the end of a line with one of these characters.
    yield from documents_in(re.sub("[\x02\ufffe]\n?", "-\n", text), source, typeset=True)
