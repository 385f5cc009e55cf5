"""What the jobs of themes compute."""

from pathlib import Path

import numpy as np
from scipy.stats import t as student

from clusterlab.analyses.themes.consensus import confidences, consensus, runs_of
from clusterlab.analyses.themes.spaces import (
    Pool,
    apart_from_frequency,
    profiles,
    sampled_spaces,
    unit_rows,
)
from clusterlab.analyses.themes.stored import ThemeSet
from clusterlab.clustering.labels import telling_order
from clusterlab.corpus.tagsets import ADJ, PROPN
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array, load_array, load_json, save_arrays, save_json
from clusterlab.text.selection import Selection
from clusterlab.text.training import TrainingText

_SAMPLES, _SHUFFLED_SAMPLES, _SHUFFLED_WORDS = 24, 10, 600
_WORDS_A_THEME, _SMALLEST_CORE, _SEED_COUNT = 3, 3, 3
_NEVER_CORE, _ALWAYS_CORE = 0.4, 0.7


def make_samples(
    folder: Path, progress: Progress, texts: list[Path], selections: list[Path], k: int, seed: int
) -> None:
    """Job: cluster samples of the text without seeds, and see how sure shuffled text would seem."""
    pool, chosen = Pool.of(list(map(TrainingText.load, texts))), map(Selection.load, selections)
    counts, pairs = pool.counts, list(zip(pool.texts, chosen, strict=True))
    names, adjectives = (
        pool.summed([text.counts * (one.selected & (one.kinds == kind)) for text, one in pairs])
        for kind in (PROPN, ADJ)
    )
    targets = pool.attested(np.flatnonzero(2 * (names + adjectives) > counts))
    save_arrays(folder, targets=targets, kinds=np.where(names > adjectives, PROPN, ADJ)[targets])
    if len(targets) < _WORDS_A_THEME * k:
        return
    random, free = np.random.default_rng(seed), np.full(len(targets), -1)
    dim = min(max(32, 2 * k), len(targets) - 1)

    some = targets[:: 1 + len(targets) // max(_SHUFFLED_WORDS, 20 * k)]
    meetings, unseeded = pool.chance_meetings(some, random), free[: len(some)]
    *_, spaces = sampled_spaces(meetings, counts, some, dim, _SHUFFLED_SAMPLES, random)
    runs = runs_of(spaces, k, unseeded, random)
    by_chance = confidences(runs, consensus(runs, k, unseeded, random), unseeded < 0)
    progress(0.2)
    meetings = pool.meetings(targets, random)
    axes, vectors, spaces = sampled_spaces(meetings, counts, targets, dim, _SAMPLES, random)
    save_arrays(
        folder, axes=axes, vectors=vectors, spaces=spaces, runs=runs_of(spaces, k, free, random)
    )
    # Few words make the greatest of them unsteady, hence the margin.
    bar = np.quantile(by_chance, 0.99) + 0.5 / np.sqrt(len(some))
    save_json(folder, "by_chance", min(0.95, float(bar)))


def make_themes(
    folder: Path,
    progress: Progress,
    texts: list[Path],
    samples: Path,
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
    spaces, vectors, free = (load_array(samples, name) for name in ("spaces", "vectors", "runs"))
    places = {word: place for place, word in enumerate(pool.words)}
    usable = {
        places[w]: name for w, name in seeds if w in places and counts[places[w]] >= _SEED_COUNT
    }
    names, extra = sorted(set(usable.values())), np.setdiff1d(list(usable), targets).astype(int)
    rows = np.concatenate([targets, extra])
    if len(extra):
        found = profiles(pool.meetings(extra, random).sum(axis=0), counts)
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
    core = _core(confidence, labels, seeded, load_json(samples, "by_chance"))
    weights = np.bincount(labels[core], minlength=k) + np.bincount(labels, minlength=k) / (
        len(rows) + 1
    )
    weights[: len(names)] = np.inf
    labels = np.argsort(np.argsort(-weights, kind="stable"))[labels]
    words = [pool.words[row] for row in rows]
    typical = core | (confidence >= np.nanmedian(confidence)) & ~np.isin(labels, labels[core])
    order = telling_order(words, counts[rows], typical)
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


def make_trends(folder: Path, progress: Progress, themes: Path, texts: list[Path]) -> None:
    """Job: each word's count in each slice, and each core's rate with its 95% interval.

    Documents are the units: the interval is Student's, on the log of the rate.
    """
    if not load_json(themes, "words"):
        return
    found, counts, rates = ThemeSet.load(themes), [], []
    k = int(found.labels.max()) + 1
    for text in map(TrainingText.load, texts):
        rows = np.array([text.rows.get(word, -1) for word in found.words])
        counts.append(np.where(rows >= 0, text.counts[rows], 0))
        theme_of, own = np.full(len(text.vocabulary), -1, np.int16), found.core & (rows >= 0)
        theme_of[rows[own]] = found.labels[own]
        places, sizes = np.flatnonzero(theme_of[text.ids] >= 0), text.document_words()
        documents = np.searchsorted(text.sentences[text.documents], places, "right") - 1
        hits = np.bincount(documents * k + theme_of[text.ids[places]], minlength=len(sizes) * k)
        rates.append([_rate(column, sizes) for column in hits.reshape(-1, k).T])
    save_arrays(folder, counts=np.array(counts))
    save_json(folder, "rates", rates)


def _rate(hits: Array, sizes: Array) -> dict[str, object]:
    number, rate = len(sizes), hits.sum() / max(sizes.sum(), 1)
    row: dict[str, object] = {"count": int(hits.sum()), "documents": int(np.count_nonzero(hits))}
    row["per_million"] = 1e6 * float(rate)
    if number < 2:
        return row | {"note": "No interval: the slice is one document."}
    if not rate:
        return row | {"note": "No interval: none of the words occurs."}
    # Each document is left out in turn, which stays honest where one of them is very long.
    without = (hits.sum() - hits) / np.maximum(sizes.sum() - sizes, 1)
    variance = (number - 1) * without.var() / rate**2
    reach = student.ppf(0.975, number - 1) * np.sqrt(max(variance, 1 / hits.sum()))
    return row | {
        "low": 1e6 * float(rate * np.exp(-reach)),
        "high": 1e6 * min(1.0, float(rate * np.exp(min(reach, 50)))),
    }
