"""What describes a word or a phrase and what stands near it, in each slice or group."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from clusterlab.analyses.clusters.replies import SHARED
from clusterlab.analyses.themes.selection import grouped
from clusterlab.analyses.usage import relations
from clusterlab.analyses.usage.columns import COLLOCATES, CollocateRow
from clusterlab.analyses.usage.counts import word_counts_by
from clusterlab.analyses.usage.describing import Indirect, indirect_descriptions
from clusterlab.analyses.usage.near_misses import advice
from clusterlab.analyses.usage.neighbours import neighbours
from clusterlab.analyses.usage.replies import DESCRIBES, INDIRECT, NEAR, Cell, ProfileRow, Search
from clusterlab.analyses.usage.search import descriptions, found
from clusterlab.corpus.tagsets import UPOS
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import Array, ranges
from clusterlab.text.matching import Spans

_SHOWN, _MOST_GROUPS, _THREADS = 10, 40, 4


@dataclass(frozen=True)
class _Group:
    """A query's hits in one slice or group."""

    name: str
    spans: Spans
    frequencies: Array
    """Of each word, in the group."""
    unjoined: Array
    """Of each of `Texts.unjoined`'s words, in the group."""
    cooccurrences: Array
    own_words: Array
    """True for the words that are the query's hits, in any group."""


@lru_cache(maxsize=2)
def _frequencies(results: Results, by: str, within: tuple[str, ...]) -> tuple[csr_array, csr_array]:
    """Each group's count of each word: as the tables have the words, and with no name joined."""
    texts, (stretches, names, groups) = texts_of(results), grouped(results, within, by)
    counts = word_counts_by(texts.running, stretches, groups, len(names))
    if texts.unjoined is texts.running:
        return counts, counts
    return counts, word_counts_by(texts.unjoined, stretches, groups, len(names))


def _groups(results: Results, search: Search, by: str) -> Iterator[_Group]:
    """A search's hits and the word counts around them, for each value of the field `by`."""
    running, spans = texts_of(results).running, found(results, search)
    stretches, names, groups = grouped(results, search.within, by)
    frequencies = _frequencies(results, by, search.within)
    firsts, ends = stretches.bounds_in(spans.starts)

    itself = relations.own_words(texts_of(results), spans)

    def group(number: int) -> _Group:
        members = groups == number
        own = spans.at(ranges(firsts[members], ends[members]))
        counts, unjoined = (one[[number]].toarray()[0] for one in frequencies)
        near = relations.cooccurrences(running, own)
        return _Group(names[number], own, counts, unjoined, near, itself)

    with ThreadPoolExecutor(_THREADS) as pool:
        for first in range(0, len(names), _THREADS):
            yield from pool.map(group, range(first, min(first + _THREADS, len(names))))


def log_dice(together: Array, first: int, second: Array) -> Array:
    """14 + log₂ of Dice's coefficient (Rychlý 2008), from co-occurrences and two frequencies.

    `together` is capped at `second`.
    """
    score: Array = 14 + np.log2(2 * np.minimum(together, second) / (first + second))
    return score


def _collocates(results: Results, group: _Group, most: int | None = None) -> list[CollocateRow]:
    """The words that describe a group's hits directly and indirectly, by count; then those near."""
    running, total = texts_of(results).running, len(group.spans.starts)
    lines, plain = descriptions(results, group.spans), texts_of(results).unjoined.rows
    rows: list[CollocateRow] = []
    for word, kind in sorted(lines, key=lambda pair: (-len(lines[pair]), pair))[:most]:
        count = len(lines[word, kind])
        spread = len(np.unique(running.document_at(group.spans.starts[lines[word, kind]])))
        # A name of several words that are not joined has no count, and so no score.
        seen = group.unjoined[plain[word]] if word in plain else 0
        if "_" in word and word in running.rows:
            seen = group.frequencies[running.rows[word]]
        score = float(log_dice(np.array(count), total, np.array(seen))) if seen else None
        rows.append(_row(results, word, kind, DESCRIBES, count, spread, score))

    indirect = indirect_descriptions(texts_of(results), group.spans)
    for one in sorted(indirect, key=lambda one: (-len(indirect[one]), one))[:most]:
        spread = len(np.unique(running.document_at(group.spans.starts[indirect[one]])))
        rows.append(
            _row(
                results,
                one.word,
                one.kind,
                INDIRECT,
                len(indirect[one]),
                spread,
                None,
                noun=one.noun,
            )
        )

    counts, spreads = group.cooccurrences.T
    near = np.flatnonzero((counts > 0) & running.is_content & ~group.own_words)
    scores = log_dice(counts[near], total, group.frequencies[near])
    for place in np.lexsort((near, -scores))[:most].tolist():
        row = near[place]
        figures = int(counts[row]), int(spreads[row]), float(scores[place])
        rows.append(_row(results, running.words[row], UPOS[running.kinds[row]], NEAR, *figures))
    return rows


def _row(results: Results, word: str, *figures: object, noun: str = "") -> CollocateRow:
    """A row from a word and the values of the columns from `kind` to `log_dice`."""
    values = word, *figures, results.written(word), noun
    return cast(CollocateRow, dict(zip(COLLOCATES.columns, values, strict=True)))


def _cell(row: CollocateRow, search: Search) -> Cell:
    """A row as the profile shows it, with the part of a search that gives its lines."""
    text, key = row["written"], row["word"]
    if noun := row["noun"]:
        text = f"{text} {noun}" if row["kind"] == "ADJ" else f"{text} ({noun})"
        key = Indirect(row["word"], row["kind"], noun).key
    return Cell(
        text, row["count"], row["documents"], replace(search, related=(row["relation"], key))
    )


def description_table(results: Results, search: Search, by: str = "slice") -> pd.DataFrame:
    """The words that describe a search's hits or are near them, for each value of `by`."""
    groups = _groups(results, search, by)
    rows = [{by: one.name, **row} for one in groups for row in _collocates(results, one)]
    columns = list(dict.fromkeys([by, *COLLOCATES.columns]))
    return pd.DataFrame(rows, columns=columns).astype({"log_dice": float})


def profile(
    results: Results, searches: list[Search], by: str, model: str | None
) -> tuple[list[ProfileRow], str]:
    """The Word page's rows, one for each value of the field `by` and each search, and a note.

    A row has the top describing words, nearby words and neighbours in the vectors.
    """
    running, made = texts_of(results).running, []
    for search in searches:
        own = []
        for group in _groups(results, search, by):
            here = replace(search, within=(*search.within, f"{by}={group.name}"))
            cells: dict[str, list[Cell]] = {DESCRIBES: [], INDIRECT: [], NEAR: []}
            for row in _collocates(results, group, _SHOWN):
                cells[row["relation"]].append(_cell(row, here))
            documents = int(
                np.count_nonzero(np.diff(np.searchsorted(group.spans.starts, running.starts)))
            )
            whole = Cell(search.query, len(group.spans.starts), documents, here)
            alike, lacking = neighbours(
                results, here, group.name if by == "slice" else None, model, group.cooccurrences
            )
            own.append(
                ProfileRow(
                    group.name,
                    whole,
                    cells[DESCRIBES],
                    cells[INDIRECT],
                    cells[NEAR],
                    alike,
                    lacking,
                )
            )
        made.append(own)

    groups, note = list(zip(*made, strict=True)), ""
    if len(groups) > _MOST_GROUPS:
        totals = [sum(row.whole.lines for row in group) for group in groups]
        note = f"These are the {_MOST_GROUPS} of {len(groups)} with the most hits. The saved table has all."
        groups = [groups[n] for n in sorted(np.argsort(totals)[-_MOST_GROUPS:])]
    if not any(row.whole.lines for own in made for row in own):
        note = " ".join(advice(results, search) for search in searches)
    return [row for group in groups for row in group], note


def warm_up(results: Results) -> None:
    """Load the text and the compiled code while the user is still typing."""
    profile(results, [Search("clusterlab")], "slice", SHARED)
