"""Which of the claims of Bihani and Rayz (2020) hold for this corpus."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import cast

import numpy as np
from scipy.stats import rankdata

from clusterlab.analyses.clusters import claims
from clusterlab.analyses.clusters.claims import AGAINST, FAILS, HOLDS, MIXED, UNKNOWN
from clusterlab.analyses.clusters.columns import FindingRow
from clusterlab.analyses.clusters.differences import Comparison, Series, compare, sound_values
from clusterlab.analyses.clusters.verdicts import (
    Test,
    Verdict,
    direction_of,
    slices_needed_note,
    verdict_of,
)
from clusterlab.embeddings.models import PAPER_MODELS, label
from clusterlab.errors import counted
from clusterlab.rows import Row
from clusterlab.statistics.health import codes, is_sound
from clusterlab.statistics.permutation import permutation_p, shuffles
from clusterlab.statistics.significance import ALPHA, holm

Pair = tuple[str, str]

_FASTTEXT = ("fasttext-cbow", "fasttext-sg")
_SKIP_GRAM = [("word2vec-sg", "word2vec-cbow"), ("fasttext-sg", "fasttext-cbow")]
_LARGEST = "share in its largest cluster"
_SUPERLATIVES = (claims.HIGHEST_DUNN, claims.AGREE_MOST)
"""One rival that is ahead speaks against these, however many are behind."""


def findings(
    runs: Sequence[Row], jaccard: Sequence[Row], differences: Sequence[Comparison]
) -> list[FindingRow]:
    """A verdict with its evidence for each of the paper's claims. Unsound runs are left out."""
    four = [model for model in PAPER_MODELS if model != "glove"]
    highest = [("word2vec-sg", other) for other in PAPER_MODELS if other != "word2vec-sg"]
    balanced = [
        (other, own) for other in PAPER_MODELS if other not in _FASTTEXT for own in _FASTTEXT
    ]
    others = [pair for pair in combinations(PAPER_MODELS, 2) if pair != _FASTTEXT]
    judges: dict[str, tuple[Sequence[str], Callable[[], Verdict]]] = {
        claims.HIGHER_DUNN: (
            four,
            lambda: _all_higher(differences, "dunn", _SKIP_GRAM, "Dunn index"),
        ),
        claims.HIGHEST_DUNN: (
            PAPER_MODELS,
            lambda: _all_higher(differences, "dunn", highest, "Dunn index"),
        ),
        claims.MOST_BALANCED: (
            PAPER_MODELS,
            lambda: _all_higher(differences, "max_share", balanced, _LARGEST),
        ),
        claims.AGREE_MOST: (
            PAPER_MODELS,
            lambda: _agrees_more(runs, jaccard, _FASTTEXT, others),
        ),
        claims.RISES_WITH_SIZE: (
            PAPER_MODELS,
            lambda: _rises_with_size(runs),
        ),
        claims.VARIES_MORE: (
            four,
            lambda: _varies_more(runs),
        ),
        claims.MORE_EVEN: (
            four,
            lambda: _all_higher(
                differences, "max_share", [(b, a) for a, b in _SKIP_GRAM], _LARGEST
            ),
        ),
        claims.AGREES_WITH_GLOVE: (
            ("word2vec-cbow", "word2vec-sg", "glove"),
            lambda: _agrees_more(
                runs, jaccard, ("word2vec-cbow", "glove"), [("word2vec-cbow", "word2vec-sg")]
            ),
        ),
    }
    present = {run["model"] for run in runs}
    caveats = ";".join(dict.fromkeys(code for run in runs for code in codes(run["warnings"])))
    rows: list[FindingRow] = []
    for claim, (models, judge) in judges.items():
        if missing := ", ".join(label(model) for model in models if model not in present):
            lacking = f"It needs models that were not trained: {missing}."
            found = Verdict(UNKNOWN, lacking, "", f"Training {missing}.")
        else:
            found = judge()
        if claim in _SUPERLATIVES and found.direction == MIXED:
            found = found._replace(direction=AGAINST)
        left_out = sum(run["model"] in models and not is_sound(run["warnings"]) for run in runs)
        row = {"claim": claim, **found._asdict(), "warnings": caveats, "left_out": left_out}
        rows.append(cast(FindingRow, row))
    return rows


def _all_higher(
    differences: Sequence[Comparison], measure: str, pairs: Sequence[Pair], what: str
) -> Verdict:
    """The verdict on the claim that in every pair the first model is higher in `measure`.

    `what` is the measure's name in the evidence.
    """
    return verdict_of(
        [
            Test(row, 1 if row["model_a"] == a else -1, label(a), label(b), what)
            for a, b in pairs
            for row in differences
            if row["measure"] == measure and {row["model_a"], row["model_b"]} == {a, b}
        ]
    )


def _varies_more(runs: Sequence[Row]) -> Verdict:
    """The verdict on whether skip-gram's Dunn index varies more between slices than CBOW's.

    As in Levene's test, but paired, it compares each slice's distance from its model's mean.
    """
    dunn = sound_values(runs, "dunn")
    distances: dict[str, Series] = {}
    for pair in _SKIP_GRAM:
        shared = [name for name in dunn[pair[0]] if name in dunn[pair[1]]]
        for model in pair:
            mean = sum(dunn[model][name] for name in shared) / max(len(shared), 1)
            distances[model] = {name: abs(dunn[model][name] - mean) for name in shared}
    what = "distance from its mean Dunn index"
    rows = compare(distances, _SKIP_GRAM)
    return verdict_of([Test(r, 1, label(r["model_a"]), label(r["model_b"]), what) for r in rows])


def _agrees_more(
    runs: Sequence[Row], jaccard: Sequence[Row], own: Pair, others: Sequence[Pair]
) -> Verdict:
    """The verdict on whether the pair of models `own` has a higher Jaccard than each other pair."""
    first_seed = {(run["slice"], run["model"]): is_sound(run["warnings"]) for run in runs[::-1]}
    names = {frozenset(pair): f"{label(pair[0])} with {label(pair[1])}" for pair in (own, *others)}
    values: dict[str, Series] = {name: {} for name in names.values()}
    for row in jaccard:
        pair = frozenset((row["model_a"], row["model_b"]))
        sound = all(first_seed[row["slice"], model] for model in pair)
        if pair in names and sound and row.get("jaccard") is not None:
            values[names[pair]][row["slice"]] = row["jaccard"]
    first, *rest = values
    rows = compare(values, [(first, other) for other in rest])
    return verdict_of([Test(row, 1, first, row["model_b"], "Jaccard") for row in rows])


def rank_correlation(x: Sequence[float], y: Sequence[float]) -> tuple[float, float] | None:
    """Spearman's ρ with a two-sided permutation p-value. None where a side does not vary."""
    if len(set(x)) < 2 or len(set(y)) < 2 or len(x) < 3:
        return None
    a, b = rankdata([x, y], axis=1) - (len(x) + 1) / 2
    p = permutation_p(abs(a @ b), np.abs(shuffles(b, 20_000) @ a), 1e-9)
    return float(a @ b / np.sqrt((a @ a) * (b @ b))), p


def _rises_with_size(runs: Sequence[Row]) -> Verdict:
    """The verdict on whether the Dunn index rises with a slice's size for all models but GloVe."""
    dunn, sizes = sound_values(runs, "dunn"), {run["slice"]: run["tokens"] for run in runs}
    tests = {
        m: rank_correlation([sizes[s] for s in dunn[m]], [*dunn[m].values()]) for m in PAPER_MODELS
    }
    corrected = holm([test[1] if test else 1.0 for test in tests.values()])
    trends, parts = {}, []
    for (model, test), p in zip(tests.items(), corrected, strict=True):
        trends[model] = int(np.sign(test[0])) if test and p <= ALPHA else 0
        figures = f"ρ = {test[0]:+.2f}, corrected p = {p:.2g}" if test else "no test"
        parts.append(f"{label(model)} {figures} ({counted(len(dunn[model]), 'slice')})")
    evidence = f"Rank correlation with size, on sound vectors: {'; '.join(parts)}."
    seen = direction_of(
        [-test[0] if m == "glove" else test[0] for m, test in tests.items() if test]
    )
    glove = trends.pop("glove")
    if glove > 0 or min(trends.values()) < 0:
        return Verdict(FAILS, evidence, seen)
    if min(trends.values()) > 0 and tests["glove"]:
        return Verdict(HOLDS, evidence, seen)
    # Of all orders of six slices, few enough are as extreme as the best.
    fewest = min(map(len, dunn.values()))
    more = "More slices with sound vectors, of more different sizes."
    return Verdict(UNKNOWN, evidence, seen, slices_needed_note(6) if fewest < 6 else more)
