"""What every analysis does first: read the corpus, and keep the list of its documents."""

import time
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import TypedDict

from clusterlab.corpus.catalogue import FILTERED, LEFT_OUT, OTHER_SLICE, Catalogue, check_usable
from clusterlab.corpus.documents import Document
from clusterlab.corpus.group_files import GroupFile
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.jobs.store import Entry
from clusterlab.pipeline.reading import Scan, arrangement, problem_warnings, scan
from clusterlab.progress import Event, Listener
from clusterlab.project.choices import Choices
from clusterlab.project.results import DocumentRecord, StoredCatalogue
from clusterlab.project.settings import Settings
from clusterlab.text.arrays import save_json


@dataclass(frozen=True)
class CorpusSource:
    """A corpus, how it is read, and the user's corrections to it."""

    corpus: str
    settings: Settings
    choices: Choices
    started: float = field(default_factory=time.time)
    recode: Sequence[GroupFile] = ()
    """Tables of groups that are yet to be checked against the corpus, and saved."""

    def read(self, sliced: bool, scheduler: Scheduler, notify: Listener) -> tuple[Scan, Catalogue]:
        """Read, date and slice the corpus, and warn of its problems.

        One with nothing to use is refused.
        Without `sliced` it needs no dates, unless some slices are chosen.
        """
        settings = self.settings.resolved()
        if not (sliced or settings.slices):
            settings = settings.changed(slice_by="all")
        found = scan(self.corpus, settings, scheduler, self.choices)
        catalogue = found.arranged(settings, self.choices)
        check_usable(catalogue, arrangement(settings, self.choices), self.corpus)
        for warning in problem_warnings(catalogue.problems):
            notify(Event("warning", warning))
        return found, catalogue


def _listed(document: Document, slice: str, grouped: Collection[str]) -> DocumentRecord:
    """A document as it is stored: without its groups, which are added whenever it is read."""
    listed: DocumentRecord = {
        "document": document.name,
        "source": document.identity,
        "year": document.year,
        "date_source": document.date_source,
        "slice": slice,
        "tokens": document.found.words,
        "fields": {name: cell for name, cell in document.fields.items() if name not in grouped},
    }
    if (dating := document.dating) and dating.vague and dating.last > dating.year:
        listed["last_year"] = dating.last
    if (date := document.found.date) and date != str(document.year):
        listed["date"] = date
    return listed


def _why_left_out(document: Document) -> str:
    """The kind of reason for which a document is not used, as the methods give it."""
    if chosen := {LEFT_OUT: "by our own choice", FILTERED: "by the filter"}.get(document.skipped):
        return chosen
    if not document.found.words:
        return "for having no words"
    if document.slice is None:
        return "for lack of a date or value that places them in a slice"
    return "for repeating the text of another"


def store_catalogue(catalogue: Catalogue, scheduler: Scheduler) -> Entry:
    """Store the list of the documents in use and of the problems, and return its entry."""
    documents = [
        _listed(one, name, catalogue.grouped)
        for name, group in catalogue.slices().items()
        for one in group
    ]
    problems = [problem.stored() for problem in catalogue.problems]
    stored: StoredCatalogue = {"documents": documents, "problems": problems}
    unused = (one for one in catalogue.documents if one.skipped not in ("", OTHER_SLICE))
    stored["left_out"] = dict(Counter(map(_why_left_out, unused)))
    if out := [one for one in catalogue.documents if one.skipped == FILTERED or not one.slice]:
        stored["filtered"] = [_listed(one, "", catalogue.grouped) for one in out]
    entry = Entry.of("catalogue", stored)
    scheduler.keep(entry, lambda folder: save_json(folder, "catalogue", stored))
    return entry


class Provenance(TypedDict):
    """The fields that every `CorpusOutcome` has."""

    corpus: str
    reading: Settings
    choices: Choices
    inputs: dict[str, str]
    time: float
    catalogue: Entry
    entries: list[Entry]


def provenance(
    source: CorpusSource, found: Scan, catalogue: Catalogue, scheduler: Scheduler
) -> Provenance:
    """What an analysis read and stored, once its jobs are done."""
    return {
        "corpus": source.corpus,
        "reading": source.settings.reading(),
        "choices": replace(source.choices, words={}, spellings={}),
        "inputs": found.hashes,
        "time": source.started,
        "catalogue": store_catalogue(catalogue, scheduler),
        "entries": list(scheduler.used),
    }
