"""Finds the files of a corpus, and opens the members of archives in place."""

import bz2
import gzip
import lzma
import os
import tarfile
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from clusterlab.corpus import limits
from clusterlab.corpus.decoding import decoded
from clusterlab.corpus.documents import Problem, RepairCount
from clusterlab.errors import ClusterLabError

_HOUSEKEEPING = {"__macosx", "thumbs.db", "desktop.ini"}
_NOT_DOCUMENTS = {"readme", "license", "licence", "copying", "changelog"}
_TARS = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_COMPRESSED = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_EXAMPLES, _EXAMPLE_LENGTH = 5, 80


@dataclass(frozen=True)
class Reading:
    """The settings that decide how a file is read."""

    text_column: str | None = None
    date_column: str | None = None
    document_per: str = "row"
    encoding: str | None = None
    language: str = "en"
    verbatim: bool = False
    """Whether every character keeps its place, so that offsets point into the file's own text."""


@dataclass
class Source:
    """One open file, on disk or inside an archive."""

    name: str
    """Its path inside the corpus, with forward slashes."""
    file: IO[bytes]
    reading: Reading = Reading()
    alone: bool = False
    """Whether the user pointed at this very file."""
    problems: list[Problem] = field(default_factory=list)

    @property
    def path(self) -> PurePosixPath:
        """The file's name inside the corpus, as a path."""
        return PurePosixPath(self.name)

    @property
    def size(self) -> int:
        """The file's length in bytes. Asking rewinds the file."""
        size = self.file.seek(0, os.SEEK_END)
        self.file.seek(0)
        return size

    def note(self, problem: str | RepairCount, lost: bool = False) -> None:
        """Report something that was guessed or repaired or, with `lost`, passed over."""
        self.problems.append(Problem.of(self.name, problem, lost))

    def left_out(self, noun: str, texts: Iterable[str]) -> None:
        """Report text that is not the author's, such as each "running head": how many, and which."""
        counts = Counter(filter(None, (" ".join(text.split()) for text in texts)))
        shown = [
            f"“{text[:_EXAMPLE_LENGTH]}{'…' if len(text) > _EXAMPLE_LENGTH else ''}”"
            for text, _ in counts.most_common(_EXAMPLES)
        ]
        if shown:
            examples = ", ".join(shown) + (", …" if len(counts) > len(shown) else ".")
            self.note(RepairCount("Left out {}:", counts.total(), noun, examples))

    def text(self, usual: str | None = None, declared: str | None = None) -> Iterator[str]:
        """Yield the file's decoded text in pieces. Its format has a `usual` encoding; it names a `declared` one."""
        chosen, language = self.reading.encoding, self.reading.language
        return decoded(
            self.file, self.note, chosen=chosen, declared=declared, usual=usual, language=language
        )

    def lines(self, usual: str | None = None) -> Iterator[str]:
        """Yield the file's decoded lines, without their ends."""
        rest = ""
        for piece in self.text(usual):
            *whole, last = piece.split("\n")
            if whole:
                whole[0], rest = rest + whole[0], ""
                limits.check_cell(len(whole[0]))
                yield from whole
            rest += last
            limits.check_cell(len(rest))
        if rest:
            yield rest

    def head(self) -> bytes:
        """The first bytes, for telling formats apart, without a byte-order mark, NULs or CRs."""
        place = self.file.tell()
        self.file.seek(0)
        head = self.file.read(16384)
        self.file.seek(place)
        head = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
        return head.replace(b"\r\n", b"\n").replace(b"\r", b"\n")

    def as_zip(self, limit: int = limits.STREAMED_FILE) -> zipfile.ZipFile:
        """Open a format that is a zip inside, once its expanded size is found in bounds."""
        archive = zipfile.ZipFile(self.file)
        expanded = sum(member.file_size for member in archive.infolist())
        limits.check_expansion(expanded, self.size)
        limits.check_size(expanded, limit)
        return archive


@contextmanager
def opened(path: Path, kind: str) -> Iterator[Source]:
    """Open one of the user's own lists. An error in reading it says which `kind` of list it is."""
    try:
        with path.open("rb") as file:
            yield Source(path.name, file)
    except ClusterLabError as error:
        raise ClusterLabError(f"The {kind} {path} cannot be read: ", *error.parts) from error
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        raise ClusterLabError(f"The {kind} {path} cannot be read: {cause}") from error


def is_housekeeping(name: str) -> bool:
    """Whether a system or an editor made this file or folder for itself."""
    parts = [part.lower() for part in PurePosixPath(name).parts if part != ".."]
    return any(part.startswith((".", "~$")) or part in _HOUSEKEEPING for part in parts)


def is_front_matter(name: str) -> bool:
    """Whether a file's name is that of a README, a licence or the like."""
    return PurePosixPath(name).name.lower().split(".")[0] in _NOT_DOCUMENTS


def printable(name: str) -> str:
    """A file name that can be stored as UTF-8, even where the system's own bytes cannot."""
    return name.encode("utf-8", "backslashreplace").decode()


def files_in(root: Path, problems: list[Problem]) -> list[tuple[str, Path]]:
    """The name and path of each file at or below `root`, in order. Projects are passed over."""
    if not root.is_dir():
        return [(printable(root.name), root)]

    def name_of(path: str | Path) -> str:
        return printable(Path(path).relative_to(root).as_posix())

    def unreadable(error: OSError) -> None:
        problems.append(Problem(name_of(error.filename), f"Skipped: {error.strerror}."))

    found, visited = [], set()
    for folder, folders, names in os.walk(root, onerror=unreadable, followlinks=True):
        real = os.path.realpath(folder)
        if real in visited or ("project.json" in names and "store" in folders):
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not is_housekeeping(name))
        paths = (Path(folder, name) for name in names if not is_housekeeping(name))
        found += [(name_of(path), path) for path in paths]
    return sorted(found)


def is_archive(name: str) -> bool:
    """Whether the name is that of an archive or a compressed file."""
    return name.lower().endswith((".zip", *_TARS, *_COMPRESSED))


def members(archive: Source, scratch: Path | None) -> Iterator[Source]:
    """Each file of an archive, copied to an unnamed temporary file. No member name is a path."""
    packed, expanded, place = archive.size, 0, str(scratch) if scratch else None
    for name, opener, alone in _entries(archive):
        if is_housekeeping(name.removeprefix(archive.name).lstrip("/")):
            continue
        with tempfile.SpooledTemporaryFile(16 * limits.MB, dir=place) as copy:
            try:
                with opener() as member:
                    while block := member.read(limits.MB):
                        expanded += len(block)
                        limits.check_expansion(expanded, packed)
                        copy.write(block)
            except NotImplementedError:
                remark = (
                    "Skipped: it is packed by a method that cannot be read here, such as Deflate64, "
                    "which Windows uses for large zips. Unpack the zip, and point at the folder."
                )
                archive.problems.append(Problem(name, remark))
                continue
            except (zipfile.BadZipFile, RuntimeError):
                archive.problems.append(
                    Problem(name, "Skipped: it is damaged, or protected by a password.")
                )
                continue
            copy.seek(0)
            yield Source(name, copy, archive.reading, alone, archive.problems)


def _name_in_zip(info: zipfile.ZipInfo) -> str:
    """A zip member's name, read as UTF-8 even without the flag, as macOS and Linux write it."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _entries(archive: Source) -> Iterator[tuple[str, Callable[[], IO[bytes]], bool]]:
    """Yield each file of an archive: its name, a function that opens it, and its `Source.alone`."""

    def inside(name: str) -> str:
        parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
        return "/".join([archive.name, *map(printable, parts)])

    lower = archive.name.lower()
    if lower.endswith(".zip"):
        zipped = archive.as_zip()
        for info in sorted(zipped.infolist(), key=lambda info: info.filename):
            if not info.is_dir():
                yield inside(_name_in_zip(info)), partial(zipped.open, info), False
    elif lower.endswith(_TARS):
        packed, declared = archive.size, 0
        with tarfile.open(fileobj=archive.file, mode="r|*") as tar:
            for entry in tar:
                declared += entry.size
                limits.check_expansion(declared, packed)
                if entry.isfile():
                    opener = cast(Callable[[], IO[bytes]], partial(tar.extractfile, entry))
                    yield inside(entry.name), opener, False
                elif not entry.isdir():
                    archive.problems.append(
                        Problem(inside(entry.name), "Skipped: it is a link, not a file.")
                    )
    else:
        suffix = archive.path.suffix
        opener = partial(_COMPRESSED[suffix.lower()].open, archive.file)
        yield archive.name.removesuffix(suffix), opener, archive.alone
