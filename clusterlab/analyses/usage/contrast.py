"""Two selections compared: which words each has more of, and which it uses differently."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control

from clusterlab.analyses.themes.selection import Stretches, named_themes, selected
from clusterlab.analyses.usage.columns import CONTRAST
from clusterlab.analyses.usage.shifts import Sides, Target, shifts
from clusterlab.corpus.tagsets import UPOS
from clusterlab.errors import ClusterLabError, counted
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.statistics.rates import rate_difference_p
from clusterlab.text.arrays import Array, offsets
from clusterlab.text.matching import matches
from clusterlab.text.near_copies import near_copy_labels
from clusterlab.text.running_text import RunningText

_FEWEST_DOCUMENTS, _PASSAGE, _REFERENCE = 4, 500, 600
_OTHER_THEMES = (
    "The two sides are of different themes. Passages were sorted into themes by their words, so "
    "differences are to be expected, and the p-values are no evidence that the themes are distinct."
)
_Conditions = tuple[str, ...]


@dataclass(frozen=True)
class Compared:
    """The text of two selections. Two are equal if they hold the same text, however it was named.

    A document that has passages on both sides is a document of each.
    """

    stretches: Stretches = field(compare=False)
    """Those of the first selection, and then those of the second."""
    documents: Array = field(compare=False)
    """Each stretch's document, counted through both selections."""
    first: int
    """The number of documents of the first selection."""
    digest: str
    warning: str


def compared(results: Results, a: _Conditions, b: _Conditions) -> Compared:
    """The text of selections `a` and `b`. It is an error if they overlap, or if one has no words."""
    has_words = texts_of(results).running.sizes > 0
    first, second = (
        own.at(has_words[own.documents] & (own.sizes > 0))
        for own in (selected(results, a).joined(), selected(results, b).joined())
    )
    if not (len(first.starts) and len(second.starts)):
        raise ClusterLabError("One of the two selections has no words. Widen it.")
    begun = np.searchsorted(second.starts, first.ends)
    overlaps = begun > np.searchsorted(second.ends, first.starts, "right")
    themes = [named_themes(results, side) for side in (a, b)]
    if shared := len(np.unique(first.documents[overlaps])):
        what = "passages of " if any(themes) else ""
        raise ClusterLabError(
            f"The two selections share {what}{counted(shared, 'document')}. Narrow one of them; "
            "FIELD!=VALUE leaves a group out."
        )
    both = Stretches(*map(np.concatenate, zip(first, second, strict=True)))
    opens = np.concatenate([np.diff(own.documents, prepend=-1) != 0 for own in (first, second)])
    documents = np.cumsum(opens) - 1
    digest = hashlib.sha256(np.array([both.starts, both.ends], np.int64).tobytes()).hexdigest()
    warning = "" if themes[0] == themes[1] else _OTHER_THEMES
    return Compared(both, documents, int(documents[len(first.starts)]), digest, warning)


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


def _with_near_copies_together(
    running: RunningText, text: Compared
) -> tuple[Stretches, Array, Array]:
    """The stretches reordered so that documents that are near copies are adjacent.

    Also returns each document's offset in those stretches, and each set of copies' offset in the
    documents. The two selections stay apart.
    """
    ids, _, starts = _concatenated(running, text.stretches)
    labels = near_copy_labels(ids, starts[_changes(text.documents)])
    labels[text.first :] += len(labels)
    order = np.argsort(labels[text.documents], kind="stable")
    return text.stretches.at(order), _changes(text.documents[order]), _changes(np.sort(labels))


def _frequency_p(counts: csr_array, starts: Array, sets: Array, first: int) -> Array:
    """Each word's p-value for a difference in rate between the `first` documents and the rest.

    `counts` is (words, documents). `starts` has the documents' offsets in words, and `sets` the
    offsets of the sets of near copies, each of which counts as one average document.
    """
    copies, number = np.diff(sets), len(starts) - 1
    averaging = csr_array((np.repeat(1 / copies, copies), np.arange(number), sets)).T
    return rate_difference_p(counts @ averaging, np.diff(starts) @ averaging, sets[:-1] < first)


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

    Returns a row for each frequent or wanted word, the most changed first, and any warning.
    """
    running, first = texts_of(results).running, text.first
    stretches, documents, sets = _with_near_copies_together(running, text)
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

    made = pd.DataFrame({"word": words})
    made["kind"] = [
        UPOS[running.kinds[row]] if row >= 0 and running.kinds[row] else "" for row in rows
    ]
    for side, own in (("a", counts[:, :first]), ("b", counts[:, first:])):
        made[f"count_{side}"], made[f"documents_{side}"] = own.sum(axis=1), np.diff(own.indptr)
    occurs = made["count_a"] + made["count_b"] > 0
    ratios = (made["count_a"] + 0.5) / boundary / ((made["count_b"] + 0.5) / (len(ids) - boundary))
    made["log_ratio"] = np.log2(ratios.where(occurs))

    in_first = int(np.searchsorted(sets, first))
    testable = min(in_first, len(sets) - 1 - in_first) >= _FEWEST_DOCUMENTS
    passages = sentences[np.searchsorted(sentences, range(0, len(ids), _PASSAGE))]
    units = starts[sets] if testable else np.union1d(starts, passages)
    spaced = frequent[np.argsort(totals[frequent], kind="stable")][
        :: 1 + len(frequent) // _REFERENCE
    ]
    reference = [Target(by_word[bounds[row] : bounds[row + 1]], 1) for row in spaced]
    found = shifts(Sides(ids, sentences, boundary, units, len(running.words)), targets, reference)
    made["usage_change"] = [one.change for one in found]
    made["usage_distance"] = [one.distance for one in found]
    made["usage_excess"] = [one.excess for one in found]
    made["context_a"] = [", ".join(running.words[n] for n in one.first) for one in found]
    made["context_b"] = [", ".join(running.words[n] for n in one.second) for one in found]
    if testable:
        made["usage_p"] = pd.Series([one.p for one in found], dtype=float)
        made["frequency_p"] = np.where(occurs, _frequency_p(counts, starts, sets, first), np.nan)
        for test in ("usage", "frequency"):
            known = made[f"{test}_p"].dropna()
            made[f"{test}_q"] = pd.Series(false_discovery_control(known), known.index, float)
    note = (
        f"A side has fewer than {_FEWEST_DOCUMENTS} different documents, so there are no "
        "p-values, and the figures describe only these documents."
    )
    dtypes = {name: column.dtype for name, column in CONTRAST.columns.items()}
    table = made.reindex(columns=list(dtypes)).astype(dtypes)
    table = table.sort_values(["usage_change", "word"], ascending=[False, True], ignore_index=True)
    return table, text.warning if testable else note
