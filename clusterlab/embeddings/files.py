"""Vector files that were made elsewhere, and ours for use elsewhere."""

import gzip
import pickle
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, NoReturn, cast

import numpy as np

from clusterlab.corpus.sources import is_front_matter, is_housekeeping
from clusterlab.corpus.tagsets import UPOS
from clusterlab.embeddings.vectors import Vectors
from clusterlab.errors import ClusterLabError, listed
from clusterlab.text.arrays import Array
from clusterlab.text.tokeniser import cleaned, folded

_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_TAG_SUFFIX = re.compile(rf"_(?:{'|'.join(UPOS[1:])})$")

Entries = Iterator[tuple[str, Callable[[], Array]]]
"""Keys, each with a way to get its vector. Most are never wanted, and are not parsed."""


def write_vectors(vectors: Vectors, file: IO[str]) -> None:
    """Write vectors in word2vec's text format, with enough digits to give back every `float32`."""
    size, dim = vectors.matrix.shape
    file.write(f"{size} {dim}\n")
    pattern = " %.9g" * dim + "\n"
    for word, row in zip(vectors.words, vectors.matrix, strict=True):
        file.write(word + pattern % tuple(row.tolist()))


def read_vectors(path: Path, wanted: Collection[str]) -> Vectors:
    """The vectors of the wanted words. Keys are matched in lower case and without `_NOUN`.

    Where several keys give one word, the first counts, which in these formats is the most
    frequent. A row of zeros is a missing word.
    """
    found: dict[str, Array] = {}
    try:
        with ExitStack() as stack:
            for key, parse in _entries(path, stack):
                word = _TAG_SUFFIX.sub("", key).replace("::", "_").lower()
                word = word if word.isascii() else folded(cleaned(word))
                if word in wanted and word not in found and (vector := parse()).any():
                    found[word] = vector
        matrix = np.array(list(found.values()), np.float32)
    except (
        OSError,
        EOFError,
        ValueError,
        pickle.UnpicklingError,
        struct.error,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise ClusterLabError(
            f"{path} cannot be read as vectors ({str(error)[:200]}). Use word2vec's text or "
            "binary format, GloVe's text, fastText's .vec or .bin, an NLPL zip or HistWords' .npy."
        ) from error
    if not found:
        raise ClusterLabError(f"{path} has none of the corpus's words. Check its language.")
    return Vectors(list(found), matrix, np.zeros(len(found), np.float32))


def constituent_files(path: Path) -> list[Path]:
    """List the files that a vector file consists of: itself, and for HistWords its word list."""
    if path.suffix.lower() != ".npy":
        return [path]
    return [path, path.with_name(f"{path.stem.removesuffix('-w')}-vocab.pkl")]


def _entries(path: Path, stack: ExitStack) -> Entries:
    """Open a vector file of any known format, and yield each key with a reader of its vector."""
    suffix = path.suffix.lower()
    if suffix == ".npy":
        return _histwords_entries(*constituent_files(path))
    if suffix == ".zip":
        archive = stack.enter_context(zipfile.ZipFile(path))
        ends = ("model.bin", "model.txt", ".vec", ".txt")
        names = [name for end in ends for name in archive.namelist() if name.endswith(end)]
        if not names:
            raise ValueError("it holds no model.bin or model.txt")
        names = [n for n in names if not (is_front_matter(n) or is_housekeeping(n))] or names
        if len({name.rpartition(".")[0] for name in names}) > 1 and not names[0].startswith(
            "model."
        ):
            raise ClusterLabError(
                f"{path} holds several vector files: {listed(dict.fromkeys(names))}. Which is meant? "
                "Unpack that one, and name it."
            )
        file = stack.enter_context(archive.open(names[0]))
    else:
        opener = gzip.open if suffix == ".gz" else open
        file = stack.enter_context(cast(IO[bytes], opener(path, "rb")))
    head = file.read(1 << 16)
    file.seek(0)
    if head.startswith(_FASTTEXT_MAGIC):
        return _fasttext_entries(path)
    header = re.match(rb"(?:\xef\xbb\xbf)?(\d+) (\d+)\s*\n", head)
    if not header:
        return _text_entries(file, None, None)
    file.readline()
    size, dim = int(header[1]), int(header[2])
    first_row = head[header.end() :].split(b"\n")[0].split()
    numbers = first_row[-min(dim, 20) :]
    is_text = len(first_row) > min(dim, 20) and all(re.fullmatch(rb"[\w.+-]+", n) for n in numbers)
    return _text_entries(file, size, dim) if is_text else _binary_entries(file, size, dim)


def _text_entries(file: IO[bytes], size: int | None, dim: int | None) -> Entries:
    """Yield each key of a vector file in text format, with a function that parses its vector."""
    first = file.readline().removeprefix(b"\xef\xbb\xbf")
    dim = dim or len(first.split()) - 1
    if dim < 2:
        raise ValueError("its first line is no word with numbers")
    count = 0
    for line in chain([first], file):
        if not line.strip():
            continue
        count += 1
        key, *rest = line.split(None, 1)
        numbers = b"".join(rest)

        def parse(numbers: bytes = numbers, count: int = count) -> Array:
            cells = numbers.split()
            if len(cells) < dim:
                raise ValueError(f"vector {count} has {len(cells)} numbers, not {dim}")
            # More cells than numbers: the key has a space in it, and is not the wanted word.
            return np.array(cells if len(cells) == dim else [], np.float32)

        yield key.decode(errors="replace"), parse
    if size is not None and count < size:
        raise ValueError(f"it ends after {count} of {size} vectors")


def _binary_entries(file: IO[bytes], size: int, dim: int) -> Entries:
    """Yield each key of a file in word2vec's binary format, with a function that gives its vector."""
    buffer, at = b"", 0
    for count in range(size):
        while (space := buffer.find(b" ", at)) < 0 or len(buffer) < space + 1 + 4 * dim:
            if not (more := file.read(1 << 20)):
                raise ValueError(f"it ends after {count} of {size} vectors")
            buffer, at = buffer[at:] + more, 0
        key = buffer[at:space].strip().decode(errors="replace")
        yield key, np.frombuffer(buffer, "<f4", dim, space + 1).copy
        at = space + 1 + 4 * dim


def _fasttext_entries(path: Path) -> Entries:
    """Yield each word of a fastText `.bin` model, with a function that gives its vector."""
    from gensim.models.fasttext import load_facebook_vectors

    keyed = load_facebook_vectors(str(path.resolve()))
    return ((key, row.copy) for key, row in zip(keyed.index_to_key, keyed.vectors, strict=True))


class _StringsOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        """Refuse every class that a pickle asks for, so that loading it runs no code."""
        raise pickle.UnpicklingError(f"its word list asks for code ({module}.{name})")


def _histwords_entries(path: Path, vocabulary: Path) -> Entries:
    """Yield each word of a HistWords matrix and word list, with a function that gives its vector."""
    with vocabulary.open("rb") as file:
        words = _StringsOnly(file, encoding="utf-8", errors="replace").load()
    matrix = np.load(path, mmap_mode="r", allow_pickle=False)
    if not isinstance(words, list) or matrix.ndim != 2 or len(words) != len(matrix):
        raise ValueError(f"{vocabulary.name} does not list one word for each row")
    return ((str(word), row.copy) for word, row in zip(words, matrix, strict=True))
