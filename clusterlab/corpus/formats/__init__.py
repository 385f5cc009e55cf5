"""One module a format. Each has a `read` function, and is imported only when it is needed."""

import errno
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import groupby
from pathlib import Path, PurePosixPath

from clusterlab.corpus import limits
from clusterlab.corpus.decoding import without_mojibake
from clusterlab.corpus.documents import Content, Listing, Text
from clusterlab.corpus.line_ends import dehyphenated
from clusterlab.corpus.sources import Source, is_archive, is_front_matter, members
from clusterlab.corpus.word_marks import with_whole_words
from clusterlab.errors import ClusterLabError

Reader = Callable[[Source], Iterator[Text | Listing]]

TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson", ".parquet")
READERS = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ""), "plain"),
    **dict.fromkeys(TABLES, "table"),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".hocr"), "html"),
    **dict.fromkeys((".xml", ".tei", ".alto"), "xml"),
    **dict.fromkeys((".pos", ".tagged"), "plain"),
    ".rtf": "rtf",
    **dict.fromkeys((".conllu", ".conll"), "conllu"),
    **dict.fromkeys((".vrt", ".vert"), "vertical"),
    ".wlp": "coha",
    ".docx": "docx",
    ".odt": "odt",
    ".pdf": "pdf",
    ".epub": "epub",
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
}
PARSED_WHOLE = ("html", "xml", "rtf", "docx", "odt", "pdf", "epub", "subtitles")
_OUT_OF_RESOURCES = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT, errno.ENOMEM, errno.EMFILE)
_SAVE_AS = {".doc": "DOCX", ".pages": "DOCX", ".xls": "XLSX", ".ods": "XLSX"}
_TABLE_NAME = re.compile(r"(coha[-_ ]?)?(samples?[-_ ])?(sources?|meta(data)?)([-_ ].*)?", re.I)


def reader_name(name: str) -> str | None:
    """The name of the reader module for a file name's extension, or None. `times.001` is plain text."""
    suffix = PurePosixPath(name).suffix.lower()
    return "plain" if re.fullmatch(r"\.\d+", suffix) else READERS.get(suffix)


def reader_of(source: Source) -> Reader:
    """The reader for a file, by its extension and, for `.txt`, its first lines."""
    suffix, name = source.path.suffix.lower(), reader_name(source.name)
    if not name:
        raise ClusterLabError(
            f"{suffix} files are not read. If it holds text, "
            f"save it as {_SAVE_AS.get(suffix, 'plain text (.txt)')}."
        )
    limits.check_size(
        source.size, limits.PARSED_FILE if name in PARSED_WHOLE else limits.STREAMED_FILE
    )
    if name == "plain":
        from clusterlab.corpus.formats import coha, nexis, tagged

        coha.refuse_database(source)

        first_line = source.head().lstrip().split(b"\n")[0]
        if _TABLE_NAME.fullmatch(source.path.stem) and b"\t" in first_line:
            name = "table"
        elif coha.is_coha(source):
            name = "coha"
        elif tagged.separator(source):
            name = "tagged"
        elif nexis.is_download(source.head().decode("utf-8", "replace"), source):
            limits.check_size(source.size, limits.PARSED_FILE)
            name = "nexis"
    reader: Reader = import_module(f"{__name__}.{name}").read
    return reader


def read_source(
    source: Source,
    take: Callable[[Source, Text | Listing], None],
    scratch: Path | None = None,
    depth: int = 0,
) -> None:
    """Hand everything in a file or archive to `take`. What cannot be read is noted and passed."""
    taken = 0
    try:
        if is_archive(source.name):
            if depth == limits.NESTING:
                raise ClusterLabError(
                    f"Archives are nested deeper than the limit of {limits.NESTING}. Unpack it."
                )
            for member in members(source, scratch):
                read_source(member, take, scratch, depth + 1)
                taken += 1
        elif is_front_matter(source.name) and not source.alone:
            raise ClusterLabError("Its name says that it is not a document.")
        elif source.size:
            for item in reader_of(source)(source):
                if isinstance(item, Text):
                    item.content = _repaired(item.content, source, item.typeset)
                take(source, item)
                taken += 1
        if not taken:
            raise ClusterLabError("It is empty.")
    except Exception as error:
        # A fault of the computer must not be stored as a fault of the file.
        if isinstance(error, MemoryError) or (
            isinstance(error, OSError) and error.errno in _OUT_OF_RESOURCES
        ):
            raise
        # Each format's library has errors of its own for a damaged file.
        cause = error.note if isinstance(error, ClusterLabError) else _damaged(source, error)
        source.note(f"{'Read only in part' if taken else 'Skipped'}. {cause}", lost=True)


def _repaired(content: Content, source: Source, typeset: bool) -> Content:
    """Yield a document's content with doubly encoded text and broken words repaired."""
    for is_text, group in groupby(content, lambda piece: isinstance(piece, str)):
        pieces = iter(group)
        if is_text:
            texts = (without_mojibake(str(one), source.note) for one in pieces)
            pieces = dehyphenated(with_whole_words(texts, source, typeset), source, typeset)
        yield from pieces


def _damaged(source: Source, error: Exception) -> str:
    """The message for a file on which its format's library raised `error`."""
    kind = source.path.suffix.lstrip(".").upper() or "text"
    detail = re.sub(r"<[^>]* at 0x\w+>", "it", str(error))[:200] or type(error).__name__
    return f"It cannot be read as {kind} ({detail}). Save or download it again."
