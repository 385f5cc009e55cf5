"""Decodes a file piece by piece. chardet names its encoding, and ftfy repairs text that was encoded twice."""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import IO

import chardet

from clusterlab.corpus.documents import RepairCount
from clusterlab.errors import ClusterLabError, Setting

_BLOCK, _SAMPLE = 1 << 20, 4_096
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN = {"en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "no", "nb", "fi", "ca", "is"}
_DOUBTFUL = re.compile("[Â-ô][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]|‚Ä|[¬√ƒ≈][^\x00-\x7f]")


def _sample(file: IO[bytes]) -> bytes:
    """The start of a file and, since that may be plain ASCII, its first lines that are not."""
    file.seek(0)
    sample = file.read(512) + file.readline(_BLOCK)
    is_wide = b"\0" in sample[:100]
    while (
        len(sample) < _SAMPLE
        and not is_wide
        and (block := file.read(_BLOCK) + file.readline(_BLOCK))
    ):
        for line in () if block.isascii() else block.splitlines(True):
            if len(sample) < _SAMPLE and not line.isascii():
                sample += line
    return sample.rstrip(b"\x1a")  # DOS ended its files so


def _detected(sample: bytes, legacy: list[str]) -> str:
    """The encoding that chardet finds in a sample: Unicode or, if any are given, one of `legacy`."""
    encoding = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        prefer_superset=True,
        compat_names=False,
        include_encodings=[*_UNICODE, *legacy] if legacy else None,
        no_match_encoding="cp1252",
    )["encoding"]
    if not encoding:
        raise ClusterLabError("It holds binary data, not text. Save it as plain text.")
    return encoding


def decoded(
    file: IO[bytes],
    note: Callable[[str | RepairCount], None],
    *,
    chosen: str | None = None,
    declared: str | None = None,
    usual: str | None = None,
    language: str = "en",
) -> Iterator[str]:
    """Yield the text of a seekable file in pieces, with `\\n` for every line end.

    The encoding is `chosen` by the user, or else `declared` by the format, unless the file has a
    byte-order mark. With neither it is detected, as Unicode or else the format's `usual` one.
    Guesses and repairs are reported to `note`.
    """
    sample = _sample(file)
    marked = sample.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = None if marked else chosen or declared
    if not encoding:
        western = ["cp1252", "mac-roman"] if language in _WESTERN else []
        encoding = _detected(sample, [usual] if usual else western)
        if not (marked or usual or sample.isascii() or encoding == "utf-8"):
            note(
                f"The encoding is not marked; read as {encoding}, a guess. Set the encoding if accents look wrong."
            )
    decoder = codecs.getincrementaldecoder(encoding)("strict" if chosen else "replace")
    pending, first, lost = "", True, 0
    file.seek(0)
    while True:
        block = file.read(_BLOCK)
        try:
            text = pending + decoder.decode(block, final=not block)
        except UnicodeError:
            raise ClusterLabError(
                f"It is not valid {encoding} text. Name another encoding (",
                Setting("encoding"),
                "), or save it as UTF-8.",
            ) from None
        # A word or a line end that the block cuts in two waits for its other half.
        cut = max(text.rfind(" ") + 1, len(text) - 200) if len(block) == _BLOCK else len(text)
        cut -= bool(block) and text[cut - 1 : cut] == "\r"
        text, pending = text[:cut].replace("\r\n", "\n").replace("\r", "\n"), text[cut:]
        text = without_mojibake(text, note)
        lost += text.count("\ufffd")
        yield text.lstrip("\ufeff") if first else text
        first = False
        if not block:
            break
    if lost:
        note(RepairCount("{} read as �.", lost, "unreadable character"))


def without_mojibake(text: str, note: Callable[[str | RepairCount], None]) -> str:
    """Repair text that was encoded twice (*cafÃ©* for *café*), and report that to `note`."""
    # Looking through the few characters beyond ASCII is much quicker than through all.
    beyond = text.encode(errors="replace").translate(None, bytes(range(128))).decode()
    if not (_DOUBTFUL.search(beyond) and _DOUBTFUL.search(text)):
        return text
    import ftfy

    lines = text.split("\n")
    repaired = [ftfy.fix_encoding(line) if _DOUBTFUL.search(line) else line for line in lines]
    if number := sum(map(str.__ne__, lines, repaired)):
        note(
            RepairCount("Mended {} whose text was encoded twice, such as Ã© for é.", number, "line")
        )
    return "\n".join(repaired)
