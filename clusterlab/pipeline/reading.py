"""Read and tokenise the files in batches, then catalogue their documents."""

import os
import re
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from clusterlab.corpus import limits
from clusterlab.corpus.catalogue import (
    OTHER_SLICE,
    Catalogue,
    CatalogueOptions,
    Tables,
    catalogue,
    sources_of,
)
from clusterlab.corpus.documents import DocumentInfo, Listing, Problem
from clusterlab.corpus.formats import reader_of
from clusterlab.corpus.group_files import GroupFile, Recoding, recoded
from clusterlab.corpus.metadata import listings_nearby, read_listings
from clusterlab.corpus.sample import SAMPLE
from clusterlab.corpus.slicing import Filter, Slicing
from clusterlab.corpus.sources import Reading, Source, printable
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.job import Job
from clusterlab.jobs.scheduler import Scheduler, one_step
from clusterlab.jobs.store import Entry
from clusterlab.pipeline.batches import read_files, read_sample, with_mends
from clusterlab.pipeline.copies import with_shared_text
from clusterlab.pipeline.inputs import (
    CorpusFile,
    corpus_files,
    corpus_hashes,
    reading_of,
)
from clusterlab.project.choices import Choices
from clusterlab.project.settings import Settings
from clusterlab.text import tokeniser
from clusterlab.text.arrays import load_json

_READERS_VERSION = 5
_ATTEMPTS = 3

_BATCH_BYTES, _BATCH_FILES = 16 * limits.MB, 512


@dataclass(frozen=True)
class Scan:
    """What reading found. Arranging it anew, after a correction, reads nothing again."""

    corpus: str
    found: list[DocumentInfo]
    tables: Tables
    problems: list[Problem]
    hashes: dict[str, str]
    batches: dict[str, Job]
    """The job that read each batch."""

    def arranged(self, settings: Settings, choices: Choices) -> Catalogue:
        """The catalogue under these settings and corrections."""
        root = printable(Path(self.corpus).name)
        return catalogue(
            self.found, self.tables, self.problems, root, arrangement(settings, choices)
        )

    def recoded(self, files: Sequence[GroupFile], settings: Settings, choices: Choices) -> Recoding:
        """The fields of groups that these tables make of the documents."""
        documents = self.arranged(settings, replace(choices, groups={})).documents if files else []
        return recoded(files, sources_of(documents))


def arrangement(settings: Settings, choices: Choices) -> CatalogueOptions:
    """The part of the settings and corrections that places documents."""
    return CatalogueOptions(
        Slicing.parse(settings.slice_by),
        settings.slices,
        [Filter.parse(text) for text in settings.filters],
        settings.date_column,
        settings.keep_duplicates,
        choices.dates,
        set(choices.excluded_documents),
        settings.name_fields,
        settings.date_from,
        settings.text_column,
        choices.groups,
    )


def locate(corpus: str | os.PathLike[str]) -> str:
    """A corpus's absolute path, or `sotu` for the sample."""
    text = os.fspath(corpus)
    if text and os.path.exists(path := os.path.expanduser(text)):
        return os.path.abspath(path)
    if text == SAMPLE:
        return SAMPLE
    raise ClusterLabError(f"The corpus “{text}” does not exist. Check the path.")


def problems_by_kind(problems: Sequence[Problem]) -> list[list[Problem]]:
    """The problems in groups that count the same repair, or that open with the same words."""
    kinds: dict[str, list[Problem]] = {}
    for problem in problems:
        opening = re.sub(r"[\d,]+|“.*?”", "", problem.problem)[:30]
        kinds.setdefault(problem.tally.sentence if problem.tally else opening, []).append(problem)
    return list(kinds.values())


def summed(alike: Sequence[Problem]) -> str:
    """The sentence of the first of some problems of one kind, with their repairs added up."""
    if tallies := [one.tally for one in alike if one.tally]:
        return str(tallies[0]._replace(number=sum(tally.number for tally in tallies)))
    return alike[0].problem


def problem_warnings(problems: Sequence[Problem], most: int = 6) -> list[str]:
    """A line for each kind of problem, with how many files have it. Counts of repairs are summed."""
    lines = []
    for own in problems_by_kind(problems):
        others = len({one.file for one in own}) - 1
        lines.append(f"{own[0].file}{f' and {others:,} more' if others else ''}: {summed(own)}")
    more = [f"There are {len(problems):,} notes in all; see the problems table."]
    return lines[:most] + (more if len(lines) > most else [])


def scan(
    corpus: str, settings: Settings, scheduler: Scheduler, choices: Choices | None = None
) -> Scan:
    """Read and tokenise a corpus's files, reusing the batches that the store holds.

    Given the corrections, it does not read plain texts that are dated outside the chosen slices.
    The scan then holds for those settings and corrections alone.
    """
    problems: list[Problem] = []
    reading, root = reading_of(settings), Path(corpus)
    given = read_listings(Path(settings.metadata), reading, problems) if settings.metadata else []
    if settings.metadata and not given:
        raise ClusterLabError(f"The metadata table {settings.metadata} has no rows.")
    if corpus == SAMPLE:
        hashes = corpus_hashes(SAMPLE, None)
        entry = Entry.of("read", (_READERS_VERSION, tokeniser.VERSION), hashes)
        jobs = [Job(entry, read_sample, {})]
        scheduler.finish("Reading", jobs)
        return _with_batches(Scan(corpus, [], Tables(given), problems, hashes, {}), jobs, scheduler)

    tables = Tables(given, (), listings_nearby(root, reading, problems) if not given else ())
    start = Scan(corpus, [], tables, problems, {}, {})
    plain: set[str] = set()
    if settings.slices and choices is not None and root.is_dir():
        plain = {
            one.name
            for one in corpus_files(root, settings.metadata, [])
            if _is_plain_text(one, reading)
        }
    first = _read_folder(start, settings, scheduler, lambda name: name not in plain)
    if not plain or choices is None:
        return first
    # All else has been read, tables included, and a plain text has no date of its own.
    dated = _with_unread(first, plain).arranged(settings, choices).documents
    unread = plain & {one.found.source for one in dated if one.skipped == OTHER_SLICE}
    whole = _read_folder(start, settings, scheduler, lambda name: name not in unread, plain)
    return _with_unread(whole, unread)


def _is_plain_text(file: CorpusFile, reading: Reading) -> bool:
    """Whether a file is one document of plain text."""
    if not file.name.lower().endswith(".txt"):
        return False
    with suppress(OSError, ClusterLabError), file.path.open("rb") as opened:
        return reader_of(Source(file.name, opened, reading)).__module__.endswith(".plain")
    return False


def _with_unread(made: Scan, names: set[str]) -> Scan:
    """Add a placeholder for each unread file, since others' names and dates can depend on it."""
    unread = [DocumentInfo(name, "", {}, None, "", 1, False, name, "", 0) for name in sorted(names)]
    return replace(made, found=[*made.found, *unread])


def _with_batches(start: Scan, jobs: list[Job], scheduler: Scheduler) -> Scan:
    """The scan with the documents, tables and problems that these reading jobs stored."""
    found, inside, problems = [], [], list(start.problems)
    for job in jobs:
        stored = load_json(scheduler.store.path(job.entry), "found")
        found += [DocumentInfo(**item, batch=job.entry.name) for item in stored["documents"]]
        inside += [Listing(**item) for item in stored["listings"]]
        problems += map(Problem.from_stored, stored["problems"])
    found = with_mends(found, [scheduler.store.path(job.entry) for job in jobs], problems)
    found = with_shared_text(found, jobs, scheduler)
    tables, batches = replace(start.tables, inside=inside), {job.entry.name: job for job in jobs}
    return replace(start, found=found, tables=tables, problems=problems, batches=batches)


def _read_folder(
    start: Scan,
    settings: Settings,
    scheduler: Scheduler,
    is_wanted: Callable[[str], bool],
    apart: Collection[str] = (),
) -> Scan:
    """Read a corpus's files. If one is saved or removed meanwhile, they are listed again.

    The files in `apart` share no batch with the others.
    """
    root = Path(start.corpus)
    seen: set[str] = set()
    for attempt in count(1):
        notes: list[Problem] = []
        files = corpus_files(root, settings.metadata, notes)
        seen.update(file.name for file in files)
        wanted = [file for file in files if is_wanted(file.name)]
        batches = [*_batches([file for file in wanted if file.name not in apart])]
        batches += _batches([file for file in wanted if file.name in apart])
        jobs = [_reading_job(batch, reading_of(settings), not root.is_dir()) for batch in batches]
        scheduler.run("Reading", [one_step(sorted(jobs, key=lambda job: -job.seconds))])
        for job, batch in zip(jobs, batches, strict=True):
            failure = scheduler.failures.get(job.entry)
            if failure and (attempt == _ATTEMPTS or not failure.bad_input):
                raise ClusterLabError(
                    f"Reading stopped at or after {batch[0].name}. {failure.message}"
                )
        if not any(job.entry in scheduler.failures for job in jobs):
            break
        scheduler.forget(job.entry for job in jobs)
        time.sleep(1)
    gone = seen - {file.name for file in files} - {note.file for note in notes}
    notes += [Problem(name, "Skipped. It vanished during reading.") for name in sorted(gone)]
    hashes = {file.name: file.hash for file in files}
    return _with_batches(
        replace(start, problems=start.problems + notes, hashes=hashes), jobs, scheduler
    )


def _reading_job(batch: list[CorpusFile], reading: Reading, alone: bool) -> Job:
    key = [(file.name, file.hash) for file in batch]
    entry = Entry.of("read", (_READERS_VERSION, tokeniser.VERSION), reading, key, alone)
    seconds = sum(file.size for file in batch) / limits.MB / 4 + 0.01
    return Job(entry, read_files, {"files": batch, "reading": reading, "alone": alone}, seconds)


def _batches(files: Sequence[CorpusFile]) -> Iterator[list[CorpusFile]]:
    """Files in groups whose ends depend on their own names, so a new file changes one group."""
    batch: list[CorpusFile] = []
    for file in files:
        batch.append(file)
        if zlib.crc32(file.name.encode()) / 2**32 < max(file.size / _BATCH_BYTES, 1 / _BATCH_FILES):
            yield batch
            batch = []
    if batch:
        yield batch
