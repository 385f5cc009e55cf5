"""From a text to its themes, in three jobs. A new k repeats the last two, and new seeds the last."""

from pathlib import Path

import numpy as np

from clusterlab.analyses.themes.consensus import confidences, consensus, runs_of
from clusterlab.analyses.themes.pool import Pool
from clusterlab.analyses.themes.spaces import (
    apart_from_frequency,
    profiles,
    sampled_spaces,
    unit_rows,
)
from clusterlab.analyses.themes.stored import ThemeSet
from clusterlab.clustering.labels import characteristic_order
from clusterlab.corpus.tagsets import ADJ, PROPN
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array, load_array, load_json, save_arrays, save_json
from clusterlab.text.selection import Selection
from clusterlab.text.training import TrainingText

_SAMPLES, _SHUFFLED_SAMPLES = 24, 10
_WORDS_A_THEME, _SMALLEST_CORE, _SEED_COUNT = 3, 3, 3
_NEVER_CORE, _ALWAYS_CORE = 0.4, 0.7


def make_spaces(
    folder: Path,
    progress: Progress,
    texts: list[Path],
    selections: list[Path],
    dim: int,
    shuffled_words: int,
    seed: int,
) -> None:
    """Job: the words' vectors in samples of the text, and those of some words in shuffled text."""
    from clusterlab.analyses.themes.meetings import chance_meetings, meetings_of

    pool, chosen = Pool.of(list(map(TrainingText.load, texts))), map(Selection.load, selections)
    counts, pairs = pool.counts, list(zip(pool.texts, chosen, strict=True))
    names, adjectives = (
        pool.summed([text.counts * (one.selected & (one.kinds == kind)) for text, one in pairs])
        for kind in (PROPN, ADJ)
    )
    targets = pool.attested(np.flatnonzero(2 * (names + adjectives) > counts))
    save_arrays(folder, targets=targets, kinds=np.where(names > adjectives, PROPN, ADJ)[targets])
    if len(targets) < _WORDS_A_THEME:
        return
    random, dim = np.random.default_rng(seed), min(dim, len(targets) - 1)
    some = targets[:: 1 + len(targets) // shuffled_words]
    meetings = chance_meetings(pool, some, random)
    *_, shuffled = sampled_spaces(meetings, counts, some, dim, _SHUFFLED_SAMPLES, random)
    progress(0.2)
    meetings = meetings_of(pool, targets, random)
    axes, vectors, spaces = sampled_spaces(meetings, counts, targets, dim, _SAMPLES, random)
    save_arrays(folder, axes=axes, vectors=vectors, spaces=spaces, shuffled=shuffled)


def make_runs(folder: Path, progress: Progress, samples: Path, k: int, seed: int) -> None:
    """Job: cluster the samples without seeds, and see how sure shuffled text would seem."""
    free = np.full(len(load_array(samples, "targets")), -1)
    if len(free) < _WORDS_A_THEME * k:
        return
    random, shuffled = np.random.default_rng(seed), load_array(samples, "shuffled")
    save_arrays(folder, runs=runs_of(load_array(samples, "spaces"), k, free, random))

    unseeded = free[: shuffled.shape[1]]
    runs = runs_of(shuffled, k, unseeded, random)
    by_chance = confidences(runs, consensus(runs, k, unseeded, random), unseeded < 0)
    # Few words make the greatest of them unsteady, hence the margin.
    bar = np.quantile(by_chance, 0.99) + 0.5 / np.sqrt(len(unseeded))
    save_json(folder, "by_chance", min(0.95, float(bar)))


def make_themes(
    folder: Path,
    progress: Progress,
    texts: list[Path],
    samples: Path,
    unseeded: Path,
    seeds: list[tuple[str, str]],
    k: int,
) -> None:
    """Job: the consensus, anchored by any seeds. Confidence comes from the runs without them."""
    pool, targets = Pool.of(list(map(TrainingText.load, texts))), load_array(samples, "targets")
    if len(targets) < _WORDS_A_THEME * k:
        save_json(folder, "words", [])
        reason = (
            f"There are none. {k} themes need {_WORDS_A_THEME * k} names and adjectives with enough "
            f"occurrences, and it has {len(targets)}. Use larger slices, or fewer themes."
        )
        return save_json(folder, "note", reason)
    random, counts, size = np.random.default_rng(0), pool.counts, len(targets)
    spaces, vectors = load_array(samples, "spaces"), load_array(samples, "vectors")
    free = load_array(unseeded, "runs")
    places = {word: place for place, word in enumerate(pool.words)}
    usable = {
        places[w]: name for w, name in seeds if w in places and counts[places[w]] >= _SEED_COUNT
    }
    names, extra = sorted(set(usable.values())), np.setdiff1d(list(usable), targets).astype(int)
    rows = np.concatenate([targets, extra])
    if len(extra):
        from clusterlab.analyses.themes.meetings import meetings_of

        found = profiles(meetings_of(pool, extra, random).sum(axis=0), counts)
        vectors = np.concatenate([vectors, found @ load_array(samples, "axes").T])
    points = unit_rows(apart_from_frequency(vectors, counts[rows], size))
    pinned = np.array([names.index(usable[row]) if row in usable else -1 for row in rows.tolist()])
    runs = free
    if usable:
        spaces = np.array([np.concatenate([space, points[size:]]) for space in spaces])
        runs = runs_of(spaces, k, pinned, random)
    labels, seeded = consensus(runs, k, pinned, random), pinned >= 0

    confidence = np.full(len(rows), np.nan)
    confidence[:size] = confidences(free, labels[:size], ~seeded[:size])
    core = _core(confidence, labels, seeded, load_json(unseeded, "by_chance"))
    weights = np.bincount(labels[core], minlength=k) + np.bincount(labels, minlength=k) / (
        len(rows) + 1
    )
    weights[: len(names)] = np.inf
    labels = np.argsort(np.argsort(-weights, kind="stable"))[labels]
    words = [pool.words[row] for row in rows]
    typical = core | (confidence >= np.nanmedian(confidence)) & ~np.isin(labels, labels[core])
    order = characteristic_order(words, counts[rows], typical)
    order = order[np.argsort(labels[order], kind="stable")]
    kinds = np.pad(load_array(samples, "kinds"), (0, len(extra)))
    documents = pool.summed([text.document_counts for text in pool.texts])
    columns = kinds, counts[rows], documents[rows], labels, confidence, core, seeded, points
    in_order = (column[order] for column in columns)
    return ThemeSet([words[n] for n in order], names, _note(pool, core), *in_order).save(folder)


def _core(confidence: Array, labels: Array, seeded: Array, by_chance: float) -> Array:
    """The surer half of all words, all that is very sure, and the surest quarter of a weaker theme.

    None of it may be as unsure as shuffled text seems.
    """
    usual, bars = min(np.nanmedian(confidence), _ALWAYS_CORE), np.ones(labels.max() + 1)
    for number in np.unique(labels[~seeded]):
        own = np.quantile(confidence[(labels == number) & ~seeded], 0.75)
        bars[number] = max(by_chance, _NEVER_CORE, np.clip(own, usual - 0.12, usual))
    core = confidence >= bars[labels]
    sizes = np.bincount(labels[core & ~seeded], minlength=len(bars))
    kept: Array = core & (sizes[labels] >= _SMALLEST_CORE)
    return kept


def _note(pool: Pool, core: Array) -> str:
    if not core.any():
        return "Nothing is stable: no theme holds together better than in shuffled text, so none has a core."
    if 2 * pool.sizes.max() > pool.sizes.sum():
        return "One document has most of the words. The themes describe it, and were tested only on its passages."
    return ""
