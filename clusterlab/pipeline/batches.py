"""The jobs that tokenise a batch of files, and what only their words can tell."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path

import numpy as np

from clusterlab.corpus.documents import DocumentInfo, Listing, Problem, Text
from clusterlab.corpus.formats import read_source
from clusterlab.corpus.line_ends import has_undecided_break, joined_note, resolve_breaks
from clusterlab.corpus.sample import addresses
from clusterlab.corpus.sources import Reading, Source
from clusterlab.corpus.tagsets import PROPN, TAG_CODES, UPOS
from clusterlab.pipeline.copies import store_fingerprints
from clusterlab.pipeline.inputs import CorpusFile, unchanged
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array, save_json
from clusterlab.text.language import unsuitable_documents
from clusterlab.text.tokens import Tokens
from clusterlab.text.writer import TokenWriter


class _BatchWriter:
    """Writes the tokens of a batch, and notes what each document came to."""

    def __init__(self, folder: Path, language: str) -> None:
        self.problems: list[Problem] = []
        self._folder, self._language = folder, language
        self._writer = TokenWriter(folder, language)
        self._documents: list[dict[str, object]] = []
        self._listings: list[dict[str, object]] = []

    def take(self, name: str, item: Text | Listing) -> None:
        if isinstance(item, Listing):
            self._listings.append(asdict(item))
            return
        written = self._writer.add(item.content, item.pages)
        self._documents.append(
            {
                "source": name,
                "part": item.part,
                "fields": item.fields,
                "date": item.date,
                "date_source": item.date_source,
                "words": written.words,
                "tagged": written.tagged,
                "parsed": written.parsed,
                "digest": written.digest,
                "index": written.number,
            }
        )

    def _note_undecided_breaks(self, tokens: Tokens) -> None:
        marked = np.array(list(map(has_undecided_break, tokens.forms)), bool)
        if not marked.any():
            return
        bounds = tokens.sentences[tokens.documents].tolist()
        for document, start, end in zip(self._documents, bounds, bounds[1:], strict=False):
            ids = tokens.ids[start:end]
            document["mends"] = {tokens.forms[n]: "" for n in np.unique(ids[marked[ids]]).tolist()}

    def _distrust_unknown_tags(self, tokens: Tokens) -> None:
        """Mark as untagged the documents of each file whose tag scheme is not understood."""
        tagged = [n for n, one in enumerate(self._documents) if one["tagged"]]
        if not tagged:
            return
        bounds, inside = tokens.sentences[tokens.documents], tokens.follows_a_word()
        for source, group in groupby(tagged, lambda n: self._documents[n]["source"]):
            own = list(group)
            if _lacks_names(tokens, slice(bounds[own[0]], bounds[own[-1] + 1]), inside):
                for number in own:
                    self._documents[number]["tagged"] = False
                remark = "Its tags are of a scheme that is not known here, so a tagger is used in their place."
                self.problems.append(Problem(str(source), remark))

    def close(self) -> None:
        self._writer.close()
        tokens = Tokens.load(self._folder)
        self._note_undecided_breaks(tokens)
        store_fingerprints(self._folder, tokens)
        self._distrust_unknown_tags(tokens)
        untagged = [not document["tagged"] for document in self._documents]
        for number, remark in unsuitable_documents(tokens, self._language, untagged):
            source, part = (self._documents[number][key] for key in ("source", "part"))
            self.problems.append(Problem(f"{source} {part}".strip(), remark))
        problems = [problem.stored() for problem in dict.fromkeys(self.problems)]
        found = {"documents": self._documents, "listings": self._listings, "problems": problems}
        save_json(self._folder, "found", found)


def _lacks_names(tokens: Tokens, part: slice, follows_a_word: Array) -> bool:
    """Whether no tag was understood as a name's, though words are capitalised in mid-sentence."""
    tags = tokens.tags[part]
    counts = np.bincount(tags, minlength=len(UPOS))
    if counts[PROPN] or 2 * counts[TAG_CODES["X"]] <= counts[1:].sum():
        return False
    inside = np.unique(tokens.ids[part][follows_a_word[part] & (tags > 0)]).tolist()
    return any(tokens.forms[n].istitle() and len(tokens.forms[n]) > 2 for n in inside)


def word_counts_in(batches: Iterable[Path]) -> Counter[str]:
    """How often each token, in lower case, occurs in these stored batches."""
    known: Counter[str] = Counter()
    for tokens in map(Tokens.load, batches):
        blocks = range(0, len(tokens.ids), 1 << 22)
        counts = sum(
            (
                np.bincount(tokens.ids[n : n + (1 << 22)], minlength=len(tokens.forms))
                for n in blocks
            ),
            np.zeros(len(tokens.forms), int),
        )
        for form, count in zip(tokens.forms, counts.tolist(), strict=True):
            known[form.lower()] += count
    return known


def with_mends(
    found: list[DocumentInfo], batches: list[Path], problems: list[Problem]
) -> list[DocumentInfo]:
    """Decide, by the whole corpus's words, which hyphens at line ends each document loses."""
    if not (marked := {form for document in found for form in document.mends}):
        return found
    whole = resolve_breaks(marked, word_counts_in(batches))
    made = [replace(one, mends={form: whole[form] for form in one.mends}) for one in found]
    for one in made:
        if number := sum(len(after) < len(before) for before, after in one.mends.items()):
            problems.append(Problem.of(one.source, joined_note(number)))
    return made


def read_files(
    folder: Path,
    progress: Progress,
    files: list[CorpusFile],
    reading: Reading,
    alone: bool,
) -> None:
    """Job: tokenise a batch of files."""
    batch = _BatchWriter(folder, reading.language)
    total, done = sum(one.size for one in files) + 1, 0

    def take(source: Source, item: Text | Listing) -> None:
        batch.take(source.name, item)
        progress((done + file.tell()) / total)

    for name, path, size, expected in files:
        with unchanged(path, expected), path.open("rb") as file:
            read_source(Source(name, file, reading, alone, batch.problems), take, folder.parent)
        done += size
    batch.close()


def read_sample(folder: Path, progress: Progress) -> None:
    """Job: tokenise the sample corpus."""
    batch = _BatchWriter(folder, "en")
    texts = list(addresses())
    for number, (name, text) in enumerate(texts):
        batch.take(f"{name}.txt", text)
        progress(number / len(texts))
    batch.close()
