"""Mends words that a hyphen breaks at the end of a line."""

import re
from collections.abc import Iterable, Iterator

from clusterlab.corpus.sources import Source
from clusterlab.errors import counted

_BREAK = re.compile(r"[-‐](?<=[^\W\d_].)[ \t]*\n[ \t]*(?=([^\W\d_]+))")
_SOFT_BREAK = re.compile(r"\xad[ \t]*\n[ \t]*")
_HALF = re.compile(r"[^\W\d_]+$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def mended(pieces: Iterable[str], source: Source, typeset: bool = False) -> Iterator[str]:
    """Join the halves, and let the rest of the text say whether the hyphen belongs to the word.

    Without such evidence a typed text keeps the hyphen (*good-natured*). A typeset one loses it
    (*beauti-ful*), unless the second half is capitalised or both halves are words there.
    """
    if source.reading.verbatim and not typeset:
        yield from pieces
        return
    removed = 0

    def joint(match: re.Match[str]) -> str:
        nonlocal removed
        half = _HALF.search(match.string, max(0, match.start() - 40), match.start())
        left, right = (half[0] if half else "").lower(), match[1].lower()
        if f"{left}-{right}" in known:
            return "-"
        compound = match[1].istitle() or (left in known and right in known)
        if left + right in known or (typeset and not compound):
            removed += 1
            return ""
        return "-"

    for raw in pieces:
        piece = _SOFT_BREAK.sub("", raw)
        if _BREAK.search(piece):
            runs = set(_BREAK.sub("\0", piece).lower().split())
            known = set(_WORD.findall(" ".join(run for run in runs if "\0" not in run)))
            piece = _BREAK.sub(joint, piece)
        yield piece
    if removed:
        source.note(f"Joined {counted(removed, 'word')} broken by a hyphen at the end of a line.")
