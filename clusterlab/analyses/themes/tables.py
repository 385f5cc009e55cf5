"""The tables of themes, with what ties them to the models and to each other."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from clusterlab.analyses.clusters.stored import clusterings
from clusterlab.analyses.themes.outcome import WHOLE, Themes
from clusterlab.analyses.themes.stored import ThemeSet, themes_of
from clusterlab.clustering.agreement import best_matches
from clusterlab.corpus.tagsets import UPOS
from clusterlab.embeddings.models import PAPER_MODELS
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.statistics.health import is_sound
from clusterlab.text.arrays import Array, load_array, load_json

_DRIVERS = 5


def _scopes(results: Results, only: str | None) -> Iterator[tuple[str, ThemeSet]]:
    parts = results.outcome(Themes).parts
    return ((name, themes_of(results, name)) for name in parts if only in (None, name))


def _kept_by(results: Results, scope: str, found: ThemeSet) -> tuple[Counter[int], int]:
    """How many of the paper's models keep each core together, and how many were looked at.

    A model does so if one cluster has half of the core's words, beyond the share of all themed
    words that it has anyway. For the whole corpus that must hold in most slices.
    """
    votes: dict[tuple[str, int], list[bool]] = {}
    models = set()
    for one in clusterings(results, None if scope == WHOLE else scope):
        if one.model in PAPER_MODELS and is_sound(one.row["warnings"]):
            models.add(one.model)
            k = results.settings.k
            where = dict(zip(one.cuts.words, one.cuts.labels(k).tolist(), strict=True))
            clusters = np.array([where.get(word, -1) for word in found.words])
            anyway = np.bincount(clusters[clusters >= 0], minlength=k) / max(1, sum(clusters >= 0))
            for number in found.numbers:
                own = clusters[(found.labels == number) & found.core & ~found.seeded]
                if len(own := own[own >= 0]) >= 3:
                    shares = np.bincount(own, minlength=k) / len(own)
                    kept = (shares - anyway >= (1 - anyway) / 2) & (anyway < 1)
                    votes.setdefault((one.model, number), []).append(bool(kept.any()))
    return Counter(n for (_, n), own in votes.items() if 2 * sum(own) > len(own)), len(models)


def theme_rows(results: Results, scope: str) -> list[Row]:
    """One slice's part of `themes.csv`."""
    found, parts = themes_of(results, scope), results.outcome(Themes).parts
    agreeing, models = _kept_by(results, scope, found)
    lines = (
        results.slicing.timelines(results.tagged).values() if results.slicing.needs_dates else ()
    )
    following = next((b for line in lines for a, b in pairwise(line) if a == scope), "")
    links = {}
    if following in parts:
        later = themes_of(results, following)
        links = best_matches(found.words, found.labels, later.words, later.labels)
    rows = []
    for number in found.numbers:
        core = len(found.members(number, found.core))
        row: Row = {
            "slice": scope,
            "theme": number + 1,
            "label": found.label(number, results.written),
            "words": len(found.members(number)),
            "core_words": core,
            "stability": found.stability(number),
            "models_agreeing": agreeing[number] if models and core else None,
            "models": models,
            "seeded_words": len(found.members(number, found.seeded)),
            "next_slice": following,
            "note": found.note or ("" if core else "Not stable: it has no core."),
        }
        if number in links:
            row |= {"next_theme": links[number][0] + 1, "next_overlap": links[number][1]}
        rows.append(row)
    return rows


def themes(results: Results, only: str | None) -> Iterator[list[Row]]:
    """Each theme of the whole corpus, and then of each slice."""
    yield [row for scope, _ in _scopes(results, only) for row in theme_rows(results, scope)]


def theme_words(results: Results, only: str | None) -> Iterator[list[Row]]:
    """Each themed word."""
    for scope, found in _scopes(results, only):
        yield [
            {
                "slice": scope,
                "theme": int(found.labels[n]) + 1,
                "word": word,
                "kind": UPOS[found.kinds[n]] if found.kinds[n] else "",
                "count": int(found.counts[n]),
                "documents": int(found.documents[n]),
                "confidence": None if np.isnan(found.confidence[n]) else float(found.confidence[n]),
                "core": bool(found.core[n]),
                "seeded": bool(found.seeded[n]),
            }
            for n, word in enumerate(found.words)
        ]


def word_rates(results: Results) -> dict[str, Array]:
    """For each slice, the occurrences per million of each word of the whole corpus's themes."""
    entry = results.outcome(Themes).trends
    counts = load_array(results.folder.store.path(entry), "counts") if entry else ()
    pairs = zip(results.tagged, counts, strict=False)
    return {name: 1e6 * own / max(1, results.slices[name].facts["tokens"]) for name, own in pairs}


def drivers(found: ThemeSet, number: int, gains: Array) -> list[str]:
    """The core words of a theme that gained most."""
    own = np.flatnonzero((found.labels == number) & found.core & (gains > 0))
    return [found.words[n] for n in own[np.argsort(-gains[own], kind="stable")[:_DRIVERS]]]


def trend_rows(results: Results) -> list[Row]:
    """The rate of each core in each slice, and the words behind its change since the one before."""
    if not (entry := results.outcome(Themes).trends):
        return []
    found, words = themes_of(results, WHOLE), word_rates(results)
    rates = load_json(results.folder.store.path(entry), "rates")
    lines = (
        results.slicing.timelines(results.tagged).values() if results.slicing.needs_dates else ()
    )
    before, rows = {b: a for line in lines for a, b in pairwise(line)}, []
    for number in np.unique(found.labels[found.core]).tolist():
        label = found.label(number, results.written)
        for name, own in zip(results.tagged, rates, strict=True):
            row = {"theme": number + 1, "slice": name, "label": label} | own[number]
            if name in before:
                gains = words[name] - words[before[name]]
                for column, sign in (("rising_words", 1), ("falling_words", -1)):
                    row[column] = ", ".join(
                        map(results.written, drivers(found, number, sign * gains))
                    )
            elif len(results.tagged) == 1:
                row["note"] = f"{row.get('note', '')} One slice shows no rise or fall.".strip()
            rows.append(row)
    return rows


def theme_trends(results: Results, only: str | None) -> Iterator[list[Row]]:
    """The whole of `theme_trends.csv`."""
    yield trend_rows(results)
