"""The job that finds the documents of a corpus that hold the same text."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from clusterlab.corpus.documents import DocumentInfo, SharedText
from clusterlab.jobs.job import Job
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.jobs.store import Entry
from clusterlab.progress import Progress
from clusterlab.text.arrays import (
    Array,
    GrowingArray,
    load_array,
    load_json,
    save_arrays,
    save_json,
)
from clusterlab.text.copies import Overlaps, Wording, overlaps
from clusterlab.text.fingerprints import fingerprints, form_hashes
from clusterlab.text.tokens import LINE, Tokens

_VERSION = 1
_LONGEST = 10_000_000
"""A document of more tokens is compared only as a whole, since its shingles would fill the memory."""
_OPEN_BATCHES = 32


def store_fingerprints(folder: Path, tokens: Tokens) -> None:
    """Add to a batch of tokens the fingerprints of each document, and one hash of all its words."""
    hashes = form_hashes(tokens.forms)
    stored, ends, lengths, wordings = GrowingArray(folder, "fingerprints", np.uint64), [0], [], []
    bounds = tokens.sentences[tokens.documents].tolist()
    for start, end in pairwise(bounds):
        digest, length = hashlib.blake2b(digest_size=12), 0
        for block in range(start, end, _LONGEST):
            words = hashes[tokens.ids[block : min(block + _LONGEST, end)]]
            words = words[words > 0]
            digest.update(words.tobytes())
            length += len(words)
            if end - start <= _LONGEST:
                stored.extend(fingerprints(words))
        ends.append(stored.length)
        lengths.append(length)
        wordings.append(digest.hexdigest())
    stored.close()
    save_arrays(folder, form_hashes=hashes)
    save_json(folder, "fingerprints", {"ends": ends, "lengths": lengths, "wordings": wordings})


def with_shared_text(
    found: list[DocumentInfo], batches: Sequence[Job], scheduler: Scheduler
) -> list[DocumentInfo]:
    """The documents of these reading jobs, each with what it shares with the others."""
    arguments = {"batches": [job.entry for job in batches]}
    words = sum(one.words for one in found)
    job = Job(
        Entry.of("copies", _VERSION, arguments), find_copies, arguments, words / 3e7, 4 * words
    )
    (folder,) = scheduler.finish("Reading", [job])
    return [
        replace(one, shared=SharedText(*cells))
        for one, cells in zip(found, load_json(folder, "shared"), strict=True)
    ]


def find_copies(folder: Path, progress: Progress, batches: Sequence[Path]) -> None:
    """Job: a `SharedText` for each document of these batches, in their order."""
    wordings: list[str] = []
    first_with: dict[str, _StoredDocument] = {}
    for batch in batches:
        for wording, document in _documents_of(batch):
            wordings.append(wording)
            first_with.setdefault(wording, document)
    distinct = list(first_with.values())
    opened = lru_cache(_OPEN_BATCHES)(_Batch)
    found = overlaps(
        [one.fingerprints for one in distinct],
        [one.length for one in distinct],
        lambda number: opened(distinct[number].batch).wording(distinct[number].index),
    )
    shared = dict(zip(first_with, _shared_texts(found, len(distinct)), strict=True))
    save_json(folder, "shared", [shared[wording] for wording in wordings])


@dataclass(frozen=True)
class _StoredDocument:
    batch: Path
    index: int
    length: int
    fingerprints: Array


def _documents_of(batch: Path) -> Iterator[tuple[str, _StoredDocument]]:
    """Yield each document of a batch, with the hash of its words."""
    stored, all_prints = load_json(batch, "fingerprints"), np.load(batch / "fingerprints.npy")
    ends = stored["ends"]
    for index, (wording, length) in enumerate(
        zip(stored["wordings"], stored["lengths"], strict=True)
    ):
        own = all_prints[ends[index] : ends[index + 1]]
        yield wording, _StoredDocument(batch, index, length, own)


class _Batch:
    """The stored tokens of a batch, without the table of their forms."""

    def __init__(self, folder: Path) -> None:
        self._hashes, self._ids, self._spacing, self._sentences, self._documents = (
            load_array(folder, name)
            for name in ("form_hashes", "ids", "spacing", "sentences", "documents")
        )

    def wording(self, index: int) -> Wording:
        first, last = self._documents[index : index + 2]
        bounds = self._sentences[first : last + 1]
        start, end = bounds[0], bounds[-1]
        starts_line = self._spacing[start:end] >= LINE
        starts_line[bounds[:-1] - start] = True
        words = self._hashes[self._ids[start:end]]
        return Wording(words[words > 0], np.cumsum(starts_line)[words > 0])


def _shared_texts(found: Overlaps, count: int) -> list[SharedText]:
    """Describe the overlaps from the side of each of the `count` distinct texts."""
    copies = [found.original_of(number) for number in range(count)]
    alike = _groups(found.alike, count)
    whole_of: dict[int, int] = {}
    share_in_parts: dict[int, float] = {}
    for whole, (parts, share) in sorted(found.wholes.items(), key=lambda item: item[1].share):
        share_in_parts[copies[whole]] = share
        whole_of.update({copies[part]: copies[whole] for part in parts})  # the best covered wins
    return [
        SharedText(text, family, whole_of.get(text), share_in_parts.get(text, 0.0))
        for text, family in zip(copies, alike, strict=True)
    ]


def _groups(pairs: Sequence[tuple[int, int]], count: int) -> list[int]:
    """For each number below `count`, the least of those that these pairs link it to."""
    groups = list(range(count))
    if pairs:
        from scipy.cluster.hierarchy import DisjointSet

        linked = DisjointSet({number for pair in pairs for number in pair})
        for pair in pairs:
            linked.merge(*pair)
        for members in linked.subsets():
            least = min(members)
            for number in members:
                groups[number] = least
    return groups
