"""Finds a file's encoding, and decodes it piece by piece."""

import codecs
import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import IO

from clusterlab.errors import ClusterLabError, Setting, counted

_BLOCK = 1 << 20
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NAMES = {"cp1252": "Windows-1252 (or Latin-1)", "mac_roman": "Mac Roman"}
_WESTERN = {"en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "no", "nb", "fi", "ca", "is"}
_NATIONAL = {"tr": "cp1254", "el": "cp1253"} | dict.fromkeys(
    ("pl", "cs", "sk", "hu", "sl", "hr", "ro"), "cp1250"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_CONTROL_BYTES = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_STRAY = re.compile("[\udc80-\udcff]")


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("clusterlab-windows", _as_windows)


def decoded(
    file: IO[bytes],
    note: Callable[[str], None],
    *,
    chosen: str | None = None,
    declared: str | None = None,
    language: str = "en",
) -> Iterator[str]:
    """The text of a seekable file, with `\\n` for every line end.

    A byte-order mark decides first, then the user's choice, then valid UTF-8, then what the
    format declares. Anything else is a guess, which is told to `note`.
    """
    encoding, errors = _encoding(file, note, chosen, declared, language)
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    held, first = "", True
    file.seek(0)
    while True:
        block = file.read(_BLOCK)
        try:
            text = held + decoder.decode(block, final=not block)
        except UnicodeError:
            raise ClusterLabError(
                f"It is not valid {encoding} text. Name another encoding (",
                Setting("encoding"),
                "), or save it as UTF-8.",
            ) from None
        held = "\r" if block and text.endswith("\r") else ""
        text = text.removesuffix(held).replace("\r\n", "\n").replace("\r", "\n")
        yield text.lstrip("\ufeff") if first else text
        first = False
        if not block:
            return


def _encoding(
    file: IO[bytes],
    note: Callable[[str], None],
    chosen: str | None,
    declared: str | None,
    language: str,
) -> tuple[str, str]:
    file.seek(0)
    head = file.read(4096)
    marked = next((name for mark, name in _BOMS if head.startswith(mark)), None)
    if marked and marked != "utf-8":
        return marked, "strict"
    if chosen and not marked:
        return chosen, "strict"
    if wide := _unmarked_utf16(head):
        note(f"The encoding is not marked; read as {wide}. Use --encoding if that is wrong.")
        return wide, "strict"
    if len(_CONTROL_BYTES.findall(head)) > max(4, len(head) // 25):
        raise ClusterLabError("It holds binary data, not text. Save it as plain text.")

    valid, stray, sample = _utf8_census(file)
    if not stray:
        return "utf-8", "strict"
    if marked or valid >= stray:
        note(f"{counted(stray, 'stray byte')} in this UTF-8 file, read as Windows-1252.")
        return "utf-8", "clusterlab-windows"
    if declared:
        return declared, "replace"
    guess = _guess(sample, language)
    note(
        f"The encoding is not marked; read as {_NAMES.get(guess, guess)}, a guess. "
        "Use --encoding if accents look wrong."
    )
    return guess, "replace"


def _unmarked_utf16(head: bytes) -> str | None:
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 > 0 and min(even, odd) * 10 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _utf8_census(file: IO[bytes]) -> tuple[int, int, bytes]:
    """Valid characters beyond ASCII, invalid bytes, and a sample that holds invalid bytes."""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    valid = stray = 0
    sample = b""
    file.seek(0)
    while True:
        block = file.read(_BLOCK)
        text = decoder.decode(block, final=not block)
        if not text.isascii():
            invalid = len(_STRAY.findall(text))
            stray += invalid
            valid += len(text) - len(text.encode("ascii", "ignore")) - invalid
            if invalid and len(sample) < _BLOCK:
                sample += text.encode("utf-8", "surrogateescape")
        if not block:
            return valid, stray, sample


def _guess(sample: bytes, language: str) -> str:
    """Western text has too few accents for statistics, so its two encodings are tried in turn."""
    sparse = sum(byte > 127 for byte in sample[:50_000]) < 0.3 * len(sample[:50_000])
    if language in _NATIONAL:
        return _NATIONAL[language]
    if not (language in _WESTERN and sparse):
        from charset_normalizer import from_bytes

        if best := from_bytes(sample).best():
            return best.encoding
    return min(_NAMES, key=lambda name: _oddness(sample.decode(name, "replace")))


def _oddness(text: str) -> int:
    """How many characters stand where they would not in real prose."""
    total = 0
    text = f" {text} "
    for match in _NOT_ASCII.finditer(text):
        before, char, after = text[match.start() - 1], match[0], text[match.end()]
        if char in "’—–…\xa0\xad£§°«»½¿¡":
            continue
        if char in "“‘„":
            total += 2 * (before.isalpha() and after.isalpha())
        elif char == "”":
            total += 2 * (after.isalpha() or before.isspace())
        elif not unicodedata.category(char).startswith("L") or char in "ƒˆªºµπıˇΩﬁﬂ":
            total += 3 if before.isalpha() or after.isalpha() else 1
        elif char.isupper():
            total += 3 if before.islower() or after.isupper() != before.isupper() else 1
            total -= 2 * (not before.isalpha() and after.islower())
        elif char in "šžìîíòóñÿðþ":
            # What curly quotes and dashes, or common accents, become in the other encoding.
            total += 1 + (not before.isalpha() and after.isalpha()) + 2 * after.isupper()
        else:
            total += 2 * (after.isupper() or not (before.isalpha() or after.isalpha()))
    return total
