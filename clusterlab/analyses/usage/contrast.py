"""Two selections compared: which words each has more of, and which it uses differently."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control

from clusterlab.analyses.themes.selection import Stretches
from clusterlab.analyses.usage.columns import CONTRAST
from clusterlab.analyses.usage.comparison import Comparison
from clusterlab.analyses.usage.shifts import Sides, Target, shifts
from clusterlab.analyses.usage.sides import Compared
from clusterlab.corpus.tagsets import UPOS
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.statistics.rates import rate_difference_p
from clusterlab.statistics.strata import balancing_weights, stratified_rate_p
from clusterlab.text.arrays import Array, offsets
from clusterlab.text.matching import matches
from clusterlab.text.near_copies import near_copy_labels
from clusterlab.text.running_text import RunningText

_FEWEST_DOCUMENTS, _PASSAGE, _REFERENCE = 4, 500, 600
_KIND_OF_TAG = {"PROPN": "names", "ADJ": "adjectives"}


def is_of_kind(tag: str, kind: str) -> bool:
    """Whether a word class is of one of the `KINDS`."""
    return _KIND_OF_TAG.get(tag, "other") == kind


def denominators(comparison: Comparison) -> dict[str, str | int]:
    """The columns that say what was compared, which are the same in every row."""
    a, b = comparison.a, comparison.b
    return {
        "selection_a": a.selection,
        "selection_b": b.selection,
        "within": ", ".join(comparison.within),
        "total_documents_a": a.documents,
        "total_documents_b": b.documents,
        "total_words_a": a.words,
        "total_words_b": b.words,
        "left_out_a": a.left_out,
        "left_out_b": b.left_out,
    }


def _concatenated(running: RunningText, stretches: Stretches) -> tuple[Array, Array, Array]:
    """The word ids of some stretches, end to end, and the offsets of sentences and stretches."""
    parts, sentences, done = [], [], 0
    for start, end in zip(stretches.starts.tolist(), stretches.ends.tolist(), strict=True):
        words = running.word_of[running.ids[start:end]]
        own = running.sentences[slice(*np.searchsorted(running.sentences, [start, end]))]
        sentences.append(done + np.searchsorted(np.flatnonzero(words >= 0), own - start))
        parts.append(words[words >= 0])
        done += len(parts[-1])
    starts = offsets([len(part) for part in parts])
    return np.concatenate(parts), np.concatenate([*sentences, [done]]), starts


def _changes(labels: Array) -> Array:
    """The offset of each run of equal labels, and the end of the last. No label is negative."""
    return np.flatnonzero(np.diff(labels, prepend=-1, append=-1))


def _positions_by_word(ids: Array, size: int) -> Array:
    """The positions in `ids`, sorted by word id, of which there are `size`.

    It is a stable argsort by a sparse matrix's counting sort, which is several times quicker.
    """
    rows = np.arange(len(ids) + 1, dtype=np.int32)
    places: Array = (
        csr_array((np.ones(len(ids), bool), ids, rows), (len(ids), size)).tocsc().indices
    )
    return places


def _phrase_positions(results: Results, phrase: str, stretches: Stretches, starts: Array) -> Array:
    """The positions of a phrase's last word among the words of `stretches`, put end to end.

    `starts` has the offset of each stretch in those words.
    """
    running = texts_of(results).running
    ends = matches(running, phrase.replace("_", " "), results.settings.language, exact=True).ends
    found = []
    for first, low, high in zip(starts.tolist(), stretches.starts, stretches.ends, strict=False):
        if len(own := ends[slice(*np.searchsorted(ends, [low, high], "right"))]):
            before = np.cumsum(running.word_of[running.ids[low:high]] >= 0)
            found += (first + before[own - 1 - low] - 1).clip(first).tolist()
    return np.array(found, np.int64)


def _with_near_copies_together(running: RunningText, text: Compared) -> tuple[Array, Array, Array]:
    """An order of the stretches in which documents that are near copies are adjacent.

    Also returns each document's offset in those stretches, and each set of copies' offset in the
    documents. The two selections stay apart.
    """
    ids, _, starts = _concatenated(running, text.stretches)
    labels = near_copy_labels(ids, starts[_changes(text.documents)])
    labels[text.first :] += len(labels)
    order = np.argsort(labels[text.documents], kind="stable")
    return order, _changes(text.documents[order]), _changes(np.sort(labels))


def _frequency_p(
    counts: csr_array, starts: Array, sets: Array, first: int, strata: Array | None
) -> Array:
    """Each word's p-value for a difference in rate between the `first` documents and the rest.

    `counts` is (words, documents). `starts` has the documents' offsets in words, and `sets` the
    offsets of the sets of near copies, each of which counts as one average document. It is in the
    stratum of its first document, if the documents have `strata`.
    """
    copies, number = np.diff(sets), len(starts) - 1
    averaging = csr_array((np.repeat(1 / copies, copies), np.arange(number), sets)).T
    units = counts @ averaging, np.diff(starts) @ averaging, sets[:-1] < first
    if strata is None:
        return rate_difference_p(*units)
    return stratified_rate_p(*units, strata[sets[:-1]])


def _frequencies(counts: csr_array, sizes: Array, first: int, strata: Array) -> pd.DataFrame:
    """Each word's counts and rates on both sides, and the ratio of the rates that are adjusted.

    `counts` is (words, documents), and the documents have `sizes` and `strata`. The ratio is
    Hardie's with one stratum, and Mantel and Haenszel's with several.
    """
    in_first, made, smoothed = np.arange(len(sizes)) < first, pd.DataFrame(), []
    weights = balancing_weights(sizes, in_first, strata)
    for side, own in (("a", slice(first)), ("b", slice(first, None))):
        part = counts[:, own]
        made[f"count_{side}"], made[f"documents_{side}"] = part.sum(axis=1), np.diff(part.indptr)
        made[f"per_million_{side}"] = 1e6 * made[f"count_{side}"] / sizes[own].sum()
        count, words = part @ weights[own], sizes[own] @ weights[own]
        made[f"adjusted_per_million_{side}"] = 1e6 * count / words
        smoothed.append((count + 0.5) / words)
    made["log_ratio"] = np.where(counts.sum(axis=1), np.log2(smoothed[0] / smoothed[1]), np.nan)
    return made


def _can_be_tested(in_first: Array, strata: Array) -> bool:
    """Whether both sides have enough units in the strata that they share."""
    shared = balancing_weights(np.ones(len(strata)), in_first, strata) > 0
    return bool(min(shared[in_first].sum(), shared[~in_first].sum()) >= _FEWEST_DOCUMENTS)


def _counts_by_document(targets: list[Target], starts: Array) -> csr_array:
    """How often each target occurs in each document, as (targets, documents)."""
    document_of = np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
    places = np.concatenate([starts[:0], *(target.places for target in targets)])
    pointers = offsets([len(target.places) for target in targets])
    shape = (len(targets), len(starts) - 1)
    counts = csr_array((np.ones(len(places), np.int32), document_of[places], pointers), shape)
    counts.sum_duplicates()
    return counts


@lru_cache(maxsize=3)
def contrast(
    results: Results, text: Compared, wanted: tuple[str, ...] | None = None
) -> tuple[pd.DataFrame, str]:
    """Compare two selections in the frequency and the usage of words.

    Returns a row for each frequent or wanted word, the most changed first, and any warning. The
    table lacks the `denominators`, since it is cached for any selections of the same text.
    """
    running, first = texts_of(results).running, text.first
    order, documents, sets = _with_near_copies_together(running, text)
    stretches, stratified = text.stretches.at(order), text.strata is not None
    strata = (0 * order if text.strata is None else text.strata[order])[documents[:-1]]
    ids, sentences, stretch_starts = _concatenated(running, stretches)
    starts = stretch_starts[documents]
    boundary, totals = int(starts[first]), np.bincount(ids, minlength=len(running.words))
    by_word, bounds = _positions_by_word(ids, len(totals)), offsets(totals)
    least = 20 if len(ids) > 200_000 else 10
    frequent = np.flatnonzero(totals >= least)
    words = [running.words[n] for n in frequent] if wanted is None else wanted
    rows = [running.rows.get(results.choices.spellings.get(word, word), -1) for word in words]
    targets = [
        Target(by_word[bounds[row] : bounds[row + 1]], 1)
        if row >= 0
        else Target(
            _phrase_positions(results, word, stretches, stretch_starts) if "_" in word else ids[:0],
            word.count("_") + 1,
        )
        for word, row in zip(words, rows, strict=True)
    ]
    counts = _counts_by_document(targets, starts)

    made = _frequencies(counts, np.add.reduceat(stretches.sizes, documents[:-1]), first, strata)
    made["word"] = words
    made["kind"] = [
        UPOS[running.kinds[row]] if row >= 0 and running.kinds[row] else "" for row in rows
    ]

    testable = _can_be_tested(sets[:-1] < first, strata[sets[:-1]])
    passages = sentences[np.searchsorted(sentences, range(0, len(ids), _PASSAGE))]
    units = starts[sets] if testable else np.union1d(starts, passages)
    spaced = frequent[np.argsort(totals[frequent], kind="stable")][
        :: 1 + len(frequent) // _REFERENCE
    ]
    reference = [Target(by_word[bounds[row] : bounds[row + 1]], 1) for row in spaced]
    unit_strata = strata[np.searchsorted(starts, units[:-1], "right") - 1] if stratified else None
    sides = Sides(ids, sentences, boundary, units, len(running.words), unit_strata)
    found = shifts(sides, targets, reference)
    made["usage_change"] = [one.change for one in found]
    made["usage_distance"] = [one.distance for one in found]
    made["usage_excess"] = [one.excess for one in found]
    made["context_a"] = [", ".join(running.words[n] for n in one.first) for one in found]
    made["context_b"] = [", ".join(running.words[n] for n in one.second) for one in found]
    if testable:
        made["usage_p"] = pd.Series([one.p for one in found], dtype=float)
        p = _frequency_p(counts, starts, sets, first, strata if stratified else None)
        made["frequency_p"] = np.where(counts.sum(axis=1), p, np.nan)
        for test in ("usage", "frequency"):
            known = made[f"{test}_p"].dropna()
            made[f"{test}_q"] = pd.Series(false_discovery_control(known), known.index, float)
    note = (
        f"A side has fewer than {_FEWEST_DOCUMENTS} different documents, so there are no "
        "p-values, and the figures describe only these documents."
    )
    constant = denominators(text.comparison)
    dtypes = {name: one.dtype for name, one in CONTRAST.columns.items() if name not in constant}
    table = made.reindex(columns=list(dtypes)).astype(dtypes)
    table = table.sort_values(["usage_change", "word"], ascending=[False, True], ignore_index=True)
    return table, text.warning if testable else note
