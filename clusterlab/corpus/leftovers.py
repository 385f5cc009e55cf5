"""Removes HTML that scraping left in plain text or in a table's cells."""

import html
import re
from collections.abc import Iterable, Iterator

from clusterlab.corpus.documents import Problem
from clusterlab.corpus.gutenberg import without_boilerplate
from clusterlab.corpus.sources import Source

_ATTRIBUTES = r"""(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?>"""
_BLOCK = re.compile(rf"</?(?:p|div|li|ul|ol|h[1-6]|blockquote|tr|td|table){_ATTRIBUTES}", re.I)
_BREAK = re.compile(rf"<(?:br|hr|img){_ATTRIBUTES}", re.I)
_INLINE = re.compile(rf"</?(?:a|b|i|u|em|strong|span|font|sup|sub|small){_ATTRIBUTES}", re.I)
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,10}|#\d{1,7}|#x[\da-fA-F]{1,6});")
_NOTE = "HTML tags or entities in its text were read as markup, not as words."


def without_html(text: str, source: Source) -> str:
    """Strip common, well-formed HTML tags and entities from text. *a < b* and *<illegible>* stay."""
    plain = text
    if source.reading.verbatim:
        for tag in (_BLOCK, _BREAK, _INLINE) if "<" in text else ():
            plain = tag.sub(lambda match: " " * len(match[0]), plain)
        return plain
    if "<" in plain:
        plain = _INLINE.sub("", _BREAK.sub("\n", _BLOCK.sub("\n\n", plain)))
    if "&" in plain:
        plain = _ENTITY.sub(lambda match: html.unescape(match[0]), plain)
    if plain != text and Problem(source.name, _NOTE) not in source.problems[-3:]:
        source.note(_NOTE)
    return plain


def cleaned(pieces: Iterable[str], source: Source) -> Iterator[str]:
    """Yield a text's pieces without Project Gutenberg's boilerplate or leftover HTML."""
    return (without_html(piece, source) for piece in without_boilerplate(pieces, source))
