"""The words that models find like a word, with what the text says against each."""

from collections import Counter
from dataclasses import replace

import numpy as np

from clusterlab.analyses.clusters.replies import SHARED
from clusterlab.analyses.clusters.stored import clustering_of, first_runs, has_clusters
from clusterlab.analyses.usage.replies import FLAGGED, NEAR, NEVER, RARE, Cell, Search
from clusterlab.corpus.tagsets import ADJ, PROPN
from clusterlab.embeddings.models import label
from clusterlab.embeddings.vectors import unit
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.statistics.health import is_sound
from clusterlab.text.arrays import Array
from clusterlab.text.query_syntax import phrases
from clusterlab.text.tokeniser import as_word

_NEAREST, _FEW = 10, 20


def word_meant(results: Results, query: str) -> str | None:
    """The one vocabulary word that a query stands for, or None if it stands for several."""
    typed = (as_word(one, results.settings.language) for one in phrases(query))
    words = {results.choices.spellings.get(word, word) for word in typed}
    return words.pop() if len(words) == 1 and "*" not in query else None


def _nearest(results: Results, slice: str, model: str, word: str) -> list[str]:
    """The ten adjectives and then the ten names whose vectors are nearest to a word's."""
    clustering = clustering_of(results, slice, model)
    cuts, vectors = clustering.cuts, clustering.vectors
    if word not in vectors.rows:
        return []
    order = np.argsort(-unit(vectors.of(cuts.words)) @ unit(vectors.of([word]))[0])
    found = []
    for kind in (ADJ, PROPN):
        near = [cuts.words[i] for i in order[cuts.kinds[order] == kind][: _NEAREST + 1]]
        found += [other for other in near if other != word][:_NEAREST]
    return found


def neighbours(
    results: Results, search: Search, slice: str | None, model: str | None, cooccurrences: Array
) -> tuple[dict[str, list[Cell]], str]:
    """The words nearest to a search's word in a slice, by model, and why if there are none.

    `model` is one model, None for each, or `SHARED` for the words that several agree on. `cooccurrences`
    (words, 2) has the hits and the documents in which each word co-occurs with it.
    """
    if slice is None or slice not in results.trained:
        return {}, "Models are trained by slice." if slice is None else "No model is trained."
    word, text = word_meant(results, search.query), results.text(slice)
    if word is None or ("_" in word and word not in text.rows):
        return {}, "Models know only single words, and names that are joined or merged."
    runs = [
        run
        for run in first_runs(results, slice)
        if has_clusters(run) and model in (None, SHARED, run["model"])
    ]
    nearest = {run["model"]: _nearest(results, slice, run["model"], word) for run in runs}
    if word not in text.rows or not any(nearest.values()):
        return {}, "It is too rare here for a vector."
    sound = [run["model"] for run in runs if is_sound(run["warnings"])]
    rows = texts_of(results).running.rows

    def cell(other: str, flagged: bool, votes: int = 0) -> Cell:
        lines, documents = cooccurrences[rows[other]].tolist()
        rare = min(text.counts[text.rows[one]] for one in (word, other)) < _FEW
        doubts = {NEVER: not lines, RARE: rare, FLAGGED: flagged}
        raised = tuple(doubt for doubt, holds in doubts.items() if holds)
        return Cell(
            results.written(other),
            lines,
            documents,
            replace(search, related=(NEAR, other)),
            raised,
            votes,
        )

    if model != SHARED or len(runs) == 1:
        return {
            label(m): [cell(other, m not in sound) for other in near] for m, near in nearest.items()
        }, ""
    voters = sound if len(sound) > 1 else list(nearest)
    votes = Counter(other for voter in voters for other in nearest[voter])
    cells = [
        cell(other, len(sound) < 2, n) for other, n in votes.most_common(2 * _NEAREST) if n > 1
    ]
    return (
        ({f"Of {len(voters)} models": cells}, "")
        if cells
        else ({}, "No two models share a neighbour.")
    )
