"""Every hit of a search, held as places in the text. Lines are made only as they are wanted."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from clusterlab.analyses.themes.selection import selected
from clusterlab.analyses.usage import describing, relations
from clusterlab.analyses.usage.columns import HITS
from clusterlab.analyses.usage.near_misses import advice
from clusterlab.analyses.usage.neighbours import word_meant
from clusterlab.analyses.usage.replies import INDIRECT, NEAR, ORDERS, PAGE, Form, Hit, Hits, Search
from clusterlab.corpus.slicing import natural_order
from clusterlab.errors import ClusterLabError, counted, listed
from clusterlab.output.field_columns import field_columns
from clusterlab.project.citations import citer
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import Array, ranges
from clusterlab.text.matching import Spans, matches, occurrences
from clusterlab.text.running_text import RunningText

_CONTEXT, _FORMS_OFFERED, _FORMS_NAMED = 25, 100, 8


@lru_cache(maxsize=4)
def _matches(results: Results, query: str, exact: bool, word: str = "") -> Spans:
    """The hits of a query in the whole corpus or, if `word` is in the vocabulary, of that word."""
    running = texts_of(results).running
    if word in running.rows:
        return occurrences(running, word)
    return matches(running, query, results.settings.language, exact=exact)


def descriptions(results: Results, spans: Spans) -> dict[tuple[str, str], Array]:
    """The indices of the spans that each word describes or is described by, by (word, kind)."""
    texts, language = texts_of(results), results.settings.language
    running, spellings = texts.unjoined, results.choices.spellings
    numbers, positions = describing.describing(texts, spans, language)
    others, which, names = describing.described(texts, spans, language)
    parts: dict[tuple[str, str], list[Array]] = {}
    for kind, words, own, rows in (
        ("ADJ", running.words, numbers, running.word_of[running.ids[positions]]),
        ("PROPN", [spellings.get(name, name) for name in names], others, which),
    ):
        order = np.argsort(rows, kind="stable")
        present, firsts = np.unique(rows[order], return_index=True)
        for row, part in zip(present.tolist(), np.split(own[order], firsts)[1:], strict=True):
            if row >= 0 and words[row]:
                parts.setdefault((words[row], kind), []).append(part)
    return {pair: np.unique(np.concatenate(own)) for pair, own in parts.items()}


def found(results: Results, search: Search) -> Spans:
    """The spans of a search's hits that meet all its conditions, in the order of the text."""
    texts, spans = texts_of(results), _matches(results, search.query, search.exact, search.word)
    running = texts.running
    if search.within:
        spans = spans.at(ranges(*selected(results, search.within).bounds_in(spans.starts)))
    if search.near.strip():
        others = _matches(results, search.near, search.exact)
        spans = spans.at(relations.cooccurs(running, spans, others, search.reach))
    if search.related and search.related[0] == NEAR:
        positions = running.positions_of(running.word_of == running.rows.get(search.related[1], -2))
        spans = spans.at(relations.cooccurs(running, spans, Spans(positions, positions + 1)))
    elif search.related:
        relation, wanted = search.related
        if relation == INDIRECT:
            indirect = describing.indirect_descriptions(texts, spans).items()
            own = [numbers for one, numbers in indirect if one.key == wanted]
        else:
            every = descriptions(results, spans).items()
            own = [numbers for (word, _), numbers in every if word == wanted]
        spans = spans.at(np.unique(np.concatenate([spans.starts[:0], *own])))
    if search.form:
        names, which = _spellings(running, spans)
        spans = spans.at(np.array([name == search.form for name in names], bool)[which])
    return spans


def _spellings(running: RunningText, spans: Spans) -> tuple[list[str], Array]:
    """The distinct forms of some spans, each as it is most often written, and each span's form."""
    lengths, written = spans.ends - spans.starts, np.zeros(len(spans.starts), np.int64)
    keyed = written
    for step in range(lengths.max(initial=0)):
        ids = running.ids.take(spans.starts + step, mode="clip")
        written, keyed = (
            np.unique(codes << 32 | np.where(step < lengths, own + 1, 0), return_inverse=True)[1]
            for codes, own in ((written, ids), (keyed, running.key_of[ids]))
        )
    _, examples, counts = np.unique(written, return_index=True, return_counts=True)
    usual = {int(keyed[span]): span for span in examples[np.argsort(counts, kind="stable")]}
    return [running.line(*(at[usual[n]] for at in spans)) for n in range(len(usual))], keyed


@lru_cache(maxsize=2)
def forms(results: Results, search: Search) -> list[Form]:
    """The forms that a search finds, the commonest first."""
    running, spans = texts_of(results).running, found(results, search)
    names, which = _spellings(running, spans)
    documents = np.unique(which << 32 | running.document_at(spans.starts)) >> 32
    counts = (np.bincount(numbers, minlength=len(names)).tolist() for numbers in (which, documents))
    return sorted(map(Form, names, *counts), key=lambda one: (-one.hits, one.form))


def note_on(results: Results, search: Search) -> str:
    """A note on the forms that a search finds and their counts, or advice if it has no hits."""
    every = forms(results, search)
    if not every:
        return advice(results, search)
    named = listed((f"{one.form} ({one.hits:,})" for one in every), _FORMS_NAMED)
    sentences = [f"Forms: {named}."] if len(every) > 1 else []
    word = word_meant(results, search.query)
    if not search.word and word and word in texts_of(results).running.rows:
        count = len(found(results, replace(search, word=word)).starts)
        if count and count != sum(one.hits for one in every):
            sentences.append(
                f"The tables count “{results.written(word)}” {counted(count, 'time')}, since they "
                "count it only where it is a word of its own, and not part of a longer word or name."
            )
    return " ".join(sentences)


@lru_cache(maxsize=2)
def _ordered(results: Results, search: Search) -> tuple[Spans, int]:
    """A search's hits in the order that it asks for, and the number of their documents."""
    if search.order not in ORDERS:
        raise ClusterLabError(f"There is no order “{search.order}”. Choose from: {listed(ORDERS)}.")
    texts, spans = texts_of(results), found(results, search)
    running, order = texts.running, search.order
    bounds = np.searchsorted(spans.starts, running.starts)
    documents = np.flatnonzero(np.diff(bounds)).tolist()
    if order == "document":
        documents.sort(key=lambda number: natural_order(texts.documents[number]["document"]))
    else:
        documents.sort(key=lambda number: texts.documents[number]["year"] or 0)
    own = np.array(documents, np.int64)
    spans = spans.at(ranges(bounds[own], bounds[own + 1]))

    if order not in ("date", "document"):
        step = 0 if order == "match" else int(order[1]) * (1 if order[0] == "r" else -1)
        positions = relations.word_beside(
            running, spans.ends - 1 if step > 0 else spans.starts, step
        )
        keys = running.key_of[running.ids.take(positions, mode="clip")].astype(np.int64)
        of_hit = np.repeat(own, np.diff(bounds)[own])
        keys[(positions < running.starts[of_hit]) | (positions >= running.starts[of_hit + 1])] = -1
        # With its number in its low bits a key is unique, and the quicker unstable sort will do.
        spans = spans.at(np.sort(keys << 32 | np.arange(len(keys))) & 0xFFFFFFFF)
    return spans, len(documents)


def hits(results: Results, search: Search, first: int = 0, most: int = PAGE) -> Hits:
    """Up to `most` concordance lines of a search, from line `first`, with the totals of all."""
    spans, documents = _ordered(results, search)
    every = replace(search, form="", order="date")
    offered, note = forms(results, every)[:_FORMS_OFFERED], "" if first else note_on(results, every)
    return Hits(_lines(results, search, first, most), len(spans.starts), documents, offered, note)


def _lines(results: Results, search: Search, first: int, most: int) -> list[Hit]:
    """Up to `most` concordance lines of a search, from line `first`."""
    texts, spans = texts_of(results), _ordered(results, search)[0]
    running, cite, lines = texts.running, citer(results), []
    starts, ends = (positions[first : first + most] for positions in spans)
    numbers = running.document_at(starts).tolist()
    for start, end, number in zip(starts.tolist(), ends.tolist(), numbers, strict=True):
        document, (low, high) = texts.documents[number], running.starts[number : number + 2]
        left = running.line(max(low, start - _CONTEXT), start)
        right = running.line(end, min(high, end + _CONTEXT))
        where = document["slice"], document["document"], document["year"]
        match = running.line(start, end)
        lines.append(Hit(*where, left, match, right, start, cite.short_name(number)))
    return lines


def hit_tables(results: Results, search: Search) -> Iterator[pd.DataFrame]:
    """All concordance lines of a search, as DataFrames of at most 5,000 rows.

    The fields of each line's document follow its own columns.
    """
    texts, spans, cite = texts_of(results), _ordered(results, search)[0], citer(results)
    fields = field_columns([one["fields"] for one in texts.documents], HITS.columns)
    for first in range(0, max(1, len(spans.starts)), 5_000):
        starts, ends = (at[first : first + 5_000] for at in spans)
        table = pd.DataFrame(_lines(results, search, first, 5_000), columns=Hit._fields)
        table["citation"] = list(map(cite, starts.tolist(), ends.tolist()))
        own = fields.take(texts.running.document_at(starts)).reset_index(drop=True)
        yield table[list(HITS.columns)].astype({"year": "Int64"}).join(own)
