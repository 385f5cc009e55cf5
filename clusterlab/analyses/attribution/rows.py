"""The tables of attribution, made from its finished folds."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import cast

import numpy as np

from clusterlab.analyses.attribution.rankings import (
    Explained,
    persistence_for,
    rank_biased_overlap,
    rankings,
)
from clusterlab.analyses.attribution.tables import (
    CurveRow,
    OverlapRow,
    PredictionRow,
    StabilityRow,
    SummaryRow,
    WordRow,
)
from clusterlab.corpus.tagsets import UPOS
from clusterlab.errors import counted
from clusterlab.progress import Progress
from clusterlab.rows import Row
from clusterlab.text.arrays import Array, load_array, load_json, save_arrays, save_json
from clusterlab.text.lemmas import lemmatiser
from clusterlab.text.selection import Criteria, select
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText

_CHANCE = 0.01
"""Stricter than 0.05, since folds share training text and the test takes them as independent."""


def make_tables(
    folder: Path,
    progress: Progress,
    folds: Sequence[Path],
    tokens: Path,
    text: Path,
    tally: Path | None,
    documents: Sequence[tuple[str, str]],
    values: Sequence[str],
    labels: Array,
    groups: Array,
    grouping: tuple[str, str],
    lemmas: str,
) -> None:
    """Job: scores, predictions and rankings, and each explained token's attribution.

    `grouping` is the column that the folds are grouped by, if any, and a sentence that says so.
    """
    stored = [load_json(fold, "fold") for fold in folds]
    held_out = sorted(
        (row | {"fold": n} for n, fold in enumerate(stored, 1) for row in fold["documents"]),
        key=lambda row: row["number"],
    )
    predicted = np.array([row["log_odds"] < 0 for row in held_out], int)
    positions, raw = (
        np.concatenate([load_array(f, n) for f in folds]) for n in ("tokens", "attributions")
    )
    positions, raw = positions[order := np.argsort(positions)], raw[order]
    written = Tokens.load(tokens)
    owners = np.searchsorted(written.sentences[written.documents], positions, "right") - 1
    lengths = np.sqrt(np.bincount(owners, raw**2))[owners]
    normalised = np.divide(raw, lengths, out=np.zeros(len(raw)), where=lengths > 0)
    save_arrays(folder, tokens=positions, attributions=normalised, raw=raw)

    sums = np.bincount(owners, raw, len(held_out))
    tables = _scores(stored, held_out, values, labels, predicted, groups, grouping)
    tables["learning_curves"] = [
        row | {"fold": number, "kept": row["epoch"] == stored[number - 1]["best_epoch"]}
        for number, fold in enumerate(folds, 1)
        for row in cast(list[CurveRow], load_json(fold, "curves"))
    ]
    tables["predictions"] = [
        _prediction(row, values, total)
        | {"document": name, "group": group, "label": values[label] if label >= 0 else ""}
        for (name, group), row, label, total in zip(
            documents, held_out, labels, sums.tolist(), strict=True
        )
    ]

    training, lemma = TrainingText.load(text), lemmatiser(lemmas)
    words = [lemma(word).lower() for word in training.vocabulary]
    kinds: dict[str, str] = {}
    if tally:
        codes = select(training, load_array(tally, "tally"), Criteria(1)).kinds.tolist()
        # The vocabulary is in order of frequency, so a lemma has the kind of its commonest form.
        kinds = {
            word: UPOS[code] if code else ""
            for word, code in zip(words[::-1], codes[::-1], strict=True)
        }
    running = np.minimum(np.searchsorted(training.positions, positions), len(training.ids) - 1)
    is_word = training.positions[running] == positions
    ids, scores, owners = training.ids[running[is_word]], normalised[is_word], owners[is_word]
    bounds = np.searchsorted(owners, np.arange(len(held_out) + 1)).tolist()
    by_fold: dict[int, list[Explained]] = {}
    for number, row in enumerate(held_out):
        span = slice(*bounds[number : number + 2])
        first, end = training.sentences[training.documents[number : number + 2]].tolist()
        one = Explained(
            int(labels[number] if labels[number] >= 0 else predicted[number]),
            Counter(words[i] for i in training.ids[first:end].tolist()),
            [words[i] for i in ids[span].tolist()],
            scores[span].tolist(),
        )
        by_fold.setdefault(row["fold"], []).append(one)
    for name, rows in (tables | _rankings(list(by_fold.values()), values, kinds)).items():
        save_json(folder, name, rows)


def _prediction(scored: Row, values: Sequence[str], attribution_sum: float) -> PredictionRow:
    """What a fold stored about a held-out document, as a row. `values` are the two labels."""
    row: PredictionRow = {
        "fold": scored["fold"],
        "predicted": values[scored["log_odds"] < 0],
        "probability_a": float(np.exp(-np.logaddexp(0, -scored["log_odds"]))),
        "tfidf_predicted": values[scored["tfidf"]],
        "windows": scored["windows"],
        "explained_windows": scored["explained_windows"],
        "explained_share": scored["explained_pieces"] / scored["pieces"],
        "unconverged_windows": scored["unconverged_windows"],
    }
    if scored["deltas"]:
        row["output_change"], row["delta"] = sum(scored["changes"]), sum(scored["deltas"])
        row["attribution_sum"] = attribution_sum
    return row


def _scores(
    stored: Sequence[Row],
    held_out: Sequence[Row],
    values: Sequence[str],
    labels: Array,
    predicted: Array,
    groups: Array,
    grouping: tuple[str, str],
) -> dict[str, Sequence[object]]:
    """The rows of `folds` and `attribution_summary`, by table name. `labels`, `predicted` and
    `groups` have a number for each held-out document."""
    from clusterlab.analyses.attribution.folds import chance_p, scores

    known = labels >= 0
    tfidf, folds = (np.array([row[key] for row in held_out]) for key in ("tfidf", "fold"))
    majority = np.bincount(labels[known]).argmax()

    def scored(kept: Array) -> dict[str, float]:
        baseline = {f"tfidf_{name}": v for name, v in scores(labels[kept], tfidf[kept]).items()}
        row = scores(labels[kept], predicted[kept]) | baseline
        return row | {
            "baseline_accuracy": float(np.mean(labels[kept] == majority)),
            "documents": int(kept.sum()),
        }

    summary = cast(SummaryRow, scored(known)) | {"label_a": values[0], "label_b": values[1]}
    summary["p"] = p = chance_p(labels[known], predicted[known], groups[known])
    summary["better_than_chance"] = better = (
        p <= _CHANCE
        and summary["balanced_accuracy"] > 0.5
        and summary["accuracy"] > summary["baseline_accuracy"]
    )
    summary |= {"grouped_by": grouping[0], "groups": len(np.unique(groups[known]))}
    summary |= _convergence(held_out)
    figures = (
        f"accuracy {summary['accuracy']:.2f}, against {summary['baseline_accuracy']:.2f} for always "
        f"guessing the larger group and {summary['tfidf_accuracy']:.2f} for word counts alone; p ≈ {p:.2g}"
    )
    sentences = [
        f"The model tells the two apart better than chance ({figures})."
        if better
        else f"The model is no better than chance, as far as these documents can show ({figures}). "
        "Its attributions are not evidence of a difference between the two groups.",
        grouping[1],
    ]
    if 2.0 ** (1 - summary["groups"]) > _CHANCE:  # the smallest p that flipping signs can give
        sentences.append(f"No model can pass the test with only {summary['groups']} groups.")
    if failed := summary["unconverged_windows"]:
        sentences.append(
            f"The attributions of {failed:,} of "
            f"{counted(failed + summary['explained_windows'], 'window')} did not converge, and "
            "are left out of the rankings."
        )
    summary["verdict"] = " ".join(sentences)
    rows = [fold | scored(known & (folds == n)) | {"fold": n} for n, fold in enumerate(stored, 1)]
    return {"folds": rows, "attribution_summary": [summary]}


def _convergence(held_out: Sequence[Row]) -> SummaryRow:
    """The summary's columns on how much text was explained, and how exactly, by the windows that
    converged."""

    def total(key: str) -> int:
        return int(sum(row[key] for row in held_out))

    found = SummaryRow(explained_windows=total("explained_windows"))
    found["unconverged_windows"] = total("unconverged_windows")
    found["explained_share"] = total("explained_pieces") / total("pieces")
    deltas, changes = (
        np.abs([v for row in held_out for v in row[key]]) for key in ("deltas", "changes")
    )
    if len(deltas):
        found |= {"median_delta": float(np.median(deltas)), "largest_delta": float(deltas.max())}
        found["relative_delta"] = float(deltas.sum() / max(changes.sum(), 1e-12))
    return found


def _rankings(
    by_fold: Sequence[Sequence[Explained]], values: Sequence[str], kinds: dict[str, str]
) -> dict[str, Sequence[object]]:
    """The rows of the word rankings, their overlaps and their stability, by table name."""
    documents = [document for fold in by_fold for document in fold]
    explained = Counter(word for document in documents for word in document.words)
    spread = Counter(word for document in documents for word in document.counts)
    counts: Counter[str] = Counter()
    for document in documents:
        counts.update(document.counts)
    ranked, p = rankings(documents), persistence_for(len(counts))
    lists = {key: [word for word, _ in ranking] for key, ranking in ranked.items()}
    in_folds, stability = list(map(rankings, by_fold)), []
    for key in ranked:
        own = [[word for word, _ in fold[key]] for fold in in_folds if fold[key]]
        overlaps = [rank_biased_overlap(a, b, p) or 0 for a, b in combinations(own, 2)]
        row = StabilityRow(ranking=key[0], label=values[key[1]], folds=len(own), persistence=p)
        if overlaps:
            row["rbo"] = float(np.mean(overlaps))
            row["rbo_low"], row["rbo_high"] = min(overlaps), max(overlaps)
        stability.append(row)
    return {
        "word_rankings": [
            WordRow(
                ranking=name,
                label=values[label],
                rank=rank,
                word=word,
                score=score,
                kind=kinds.get(word, ""),
                count=counts[word],
                documents=spread[word],
                explained=explained[word],
            )
            for (name, label), ranking in ranked.items()
            for rank, (word, score) in enumerate(ranking, 1)
        ],
        "ranking_overlap": [
            OverlapRow(
                ranking_a=a[0],
                label_a=values[a[1]],
                ranking_b=b[0],
                label_b=values[b[1]],
                rbo=rank_biased_overlap(lists[a], lists[b], p),
                persistence=p,
            )
            for a, b in combinations(lists, 2)
        ],
        "ranking_stability": stability,
    }
