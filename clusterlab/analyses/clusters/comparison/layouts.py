"""Lays words out on a map by t-SNE, which keeps near words near."""

import numpy as np
from scipy.linalg import orthogonal_procrustes

from clusterlab.analyses.clusters.comparison.groupings import Grouping, grouping_of
from clusterlab.analyses.clusters.comparison.replies import Layout
from clusterlab.analyses.clusters.replies import Pane
from clusterlab.analyses.clusters.stored import first_runs, has_clusters
from clusterlab.jobs.store import Entry
from clusterlab.project.cache import cached
from clusterlab.project.results import Results
from clusterlab.text.arrays import Array

_VERSION = 1
_MOST_FITTED, _PERPLEXITY, _STEPS = 5_000, 15, 350


def layout(results: Results, pane: Pane) -> Layout:
    """Each word's place, within about -1 and 1. It is computed once.

    Every map starts from that of the first sound run, so a word lies in about one place in all.
    """
    sound = (run for run in first_runs(results) if has_clusters(run))
    first = next(((run["slice"], run["model"]) for run in sound), pane)
    reference = _stored(results, grouping_of(results, first), {})
    return reference if pane == first else _stored(results, grouping_of(results, pane), reference)


def _stored(results: Results, grouping: Grouping, reference: Layout) -> Layout:
    order = sorted(
        range(len(grouping.words)), key=lambda n: (-grouping.counts[n], grouping.words[n])
    )
    words, points = [grouping.words[n] for n in order], grouping.points[order].astype(np.float32)
    name = Entry.of("map", _VERSION, words, points, reference)
    return cached(
        results.folder,
        name,
        lambda: dict(zip(words, _fitted(words, points, reference).round(4).tolist(), strict=True)),
    )


def _among(points: Array, known: Array, places: Array) -> Array:
    """Places between those of the nearest known points, and closest to the very nearest."""
    made, weights = [places[:0]], 0.4 ** np.arange(min(4, len(known)))
    for block in np.array_split(points, 1 + len(points) // 1_000):
        nearest = np.argsort(-block @ known.T, axis=1)[:, : len(weights)]
        made.append(np.einsum("j,ijk->ik", weights / weights.sum(), places[nearest]))
    return np.concatenate(made)


def _fitted(words: list[str], points: Array, reference: Layout) -> Array:
    from sklearn.manifold import TSNE

    own, random = points[:_MOST_FITTED], np.random.default_rng(0)
    shared = [n for n, word in enumerate(words[:_MOST_FITTED]) if word in reference]
    target = np.array([reference[words[n]] for n in shared])
    if len(shared) > 2:
        start = _among(own, own[shared], target)
        start[shared] = target
    else:
        centred = own - own.mean(axis=0)
        start = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T * 1e-3
    start = start + random.normal(0, 1e-3 * start.std() + 1e-9, start.shape)
    flat = TSNE(
        perplexity=min(_PERPLEXITY, (len(own) - 1) / 3),
        early_exaggeration=1.5 if len(shared) > 2 else 4,
        max_iter=_STEPS,
        init=start * (10 if len(shared) > 2 else 1),
        angle=0.7,
    ).fit_transform(own)
    flat -= flat.mean(axis=0)
    if len(shared) > 2:
        flat = flat @ orthogonal_procrustes(flat[shared], target)[0]
    flat /= max(np.quantile(np.abs(flat), 0.995), 1e-9)
    rest = _among(points[_MOST_FITTED:], own, flat)
    return np.concatenate([flat, rest + random.normal(0, 0.003, rest.shape)]).astype(float)
