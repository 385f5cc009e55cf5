"""Documents as their files hold them, for an analysis that points at places in the text."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np

from clusterlab.corpus.documents import Document, Listing, Sentence, Text
from clusterlab.corpus.formats import read_source
from clusterlab.corpus.sample import addresses
from clusterlab.corpus.sources import Reading, Source
from clusterlab.jobs.job import Job
from clusterlab.jobs.scheduler import Scheduler, one_step
from clusterlab.jobs.store import Entry
from clusterlab.pipeline.inputs import CorpusFile, unchanged
from clusterlab.pipeline.reading import Scan
from clusterlab.progress import Progress
from clusterlab.text.arrays import GrowingArray, load_array, load_json, save_json

_VERSION = 2


class StoredText(NamedTuple):
    """Where a document's text is."""

    batch: Entry
    start: int
    end: int
    digest: str
    parsed: bool
    """Whether it came as CoNLL-U with heads."""


def stored_texts(
    found: Scan, documents: Sequence[Document], scheduler: Scheduler
) -> list[StoredText]:
    """Read again the batches that hold these documents, this time keeping every character."""
    jobs = {}
    for name in dict.fromkeys(document.found.batch for document in documents):
        first = found.batches[name]
        jobs[name] = Job(
            Entry.of("texts", _VERSION, name), keep_texts, first.arguments, first.seconds
        )
    scheduler.run("Reading", [one_step(list(jobs.values()))])
    lists = {name: load_json(scheduler.result(job.entry), "texts") for name, job in jobs.items()}
    return [
        StoredText(jobs[one.found.batch].entry, *lists[one.found.batch][one.found.index])
        for one in documents
    ]


class Verbatim(TypedDict):
    """A document's text, and its sentences as rows of CoNLL-U if it has them."""

    text: str
    rows: list[list[list[str]]]


def load_text(folder: Path, start: int, end: int) -> Verbatim:
    """The document that lies between two offsets of a stored batch."""
    stored: Verbatim = json.loads(load_array(folder, "bytes")[start:end].tobytes())
    return stored


def keep_texts(
    folder: Path,
    progress: Progress,
    files: Sequence[CorpusFile] = (),
    reading: Reading | None = None,
    alone: bool = False,
) -> None:
    """Job: the documents of a batch, in the order of `read_files`. Without files, the sample's."""
    stored, places = GrowingArray(folder, "bytes", np.uint8), []

    def take(_: object, item: Text | Listing) -> None:
        if isinstance(item, Listing):
            return
        pieces, rows = [], []
        for piece in item.content:
            pieces.append(" ".join(piece.forms) + "\n\n" if isinstance(piece, Sentence) else piece)
            if isinstance(piece, Sentence) and piece.rows:
                rows.append(piece.rows)
        parsed = bool(rows) and all(any(row[6].isdigit() for row in one) for one in rows)
        data = json.dumps({"text": "".join(pieces), "rows": rows}).encode()
        digest = hashlib.sha256(data).hexdigest()[:20]
        places.append((stored.length, stored.length + len(data), digest, parsed))
        stored.extend(np.frombuffer(data, np.uint8))

    if reading is None:
        for name, address in addresses():
            take(name, address)
    else:
        for number, (name, path, _, expected) in enumerate(files):
            with unchanged(path, expected), path.open("rb") as file:
                source = Source(name, file, replace(reading, verbatim=True), alone)
                read_source(source, take, folder.parent)
            progress(number / len(files))
    stored.close()
    save_json(folder, "texts", places)
