"""Which of the five claims of Bihani and Rayz (2020) hold for this corpus."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.stats import rankdata

from clusterlab.analyses.clusters.differences import compare, sound_values
from clusterlab.embeddings.models import PAPER_MODELS, label
from clusterlab.errors import counted
from clusterlab.rows import Row
from clusterlab.statistics.health import codes, is_sound
from clusterlab.statistics.significance import ALPHA, holm

HOLDS, FAILS, UNKNOWN = "holds", "fails", "cannot tell"
_FASTTEXT = ("fasttext-cbow", "fasttext-sg")
_CLAIMS = (
    "Skip-gram has a higher Dunn index than CBOW.",
    "word2vec skip-gram has the highest Dunn index.",
    "fastText gives the most balanced clusters.",
    "The two fastText models agree most.",
    "The Dunn index rises with corpus size, except for GloVe.",
)


def findings(runs: Sequence[Row], jaccard: Sequence[Row], differences: Sequence[Row]) -> list[Row]:
    """A verdict and its evidence for each claim.

    A claim holds if every comparison in it is significant in its direction, and fails if one is
    significant against it. Collapsed and untrained runs are left out.
    """
    present = {run["model"] for run in runs}
    skip_gram = [("word2vec-sg", "word2vec-cbow"), ("fasttext-sg", "fasttext-cbow")]
    highest = [("word2vec-sg", other) for other in PAPER_MODELS if other != "word2vec-sg"]
    balanced = [
        (other, own) for other in PAPER_MODELS if other not in _FASTTEXT for own in _FASTTEXT
    ]
    if missing := [label(model) for model in PAPER_MODELS if model not in present]:
        lacking = UNKNOWN, f"It needs models that were not trained: {', '.join(missing)}."
        verdicts = [lacking] * len(_CLAIMS)
        if all(model in present for pair in skip_gram for model in pair):
            verdicts[0] = _all_higher(differences, "dunn", skip_gram, "Dunn index")
    else:
        verdicts = [
            _all_higher(differences, "dunn", skip_gram, "Dunn index"),
            _all_higher(differences, "dunn", highest, "Dunn index"),
            _all_higher(differences, "max_share", balanced, "share in its largest cluster"),
            _fasttext_agrees(runs, jaccard),
            _rises_with_size(runs),
        ]
    return [
        {"claim": claim, "verdict": verdict, "evidence": evidence, "warnings": _caveats(runs)}
        for claim, (verdict, evidence) in zip(_CLAIMS, verdicts, strict=True)
    ]


def _caveats(runs: Sequence[Row]) -> str:
    flags = [code for run in runs for code in codes(run["warnings"])]
    return ";".join(dict.fromkeys(flags))


def _verdict(tests: Sequence[tuple[Row, int, str]]) -> tuple[str, str]:
    """Judge tests, each with the sign that the claim expects and a sentence about it."""
    clear = [test for test in tests if test[0]["result"] in ("higher", "lower")]
    against = [text for row, sign, text in clear if sign * row["difference"] < 0]
    if against:
        return FAILS, " ".join(against[:2])
    if len(clear) == len(tests):
        weakest = min(tests, key=lambda test: abs(test[0]["difference"]))
        return HOLDS, f"All {len(tests)} comparisons support it. The closest: {weakest[2]}"
    open_tests = [text for row, _, text in tests if row["result"] not in ("higher", "lower")]
    return UNKNOWN, f"{len(clear)} of {len(tests)} comparisons are significant. {open_tests[0]}"


def _sentence(row: Row, sign: int, first: str, second: str, what: str) -> str:
    slices = counted(row["slices"], "slice")
    if row["slices"] < row["needed"]:
        return (
            f"{first} and {second} can be compared in {slices} with sound vectors; "
            f"no difference can be significant with fewer than {row['needed']}."
        )
    difference = sign * row["difference"]
    return (
        f"{first} has a {'higher' if difference > 0 else 'lower'} {what} than {second} by "
        f"{abs(difference):.3f} on average ({slices}, corrected p = {row['p_holm']:.2g})."
    )


def _all_higher(
    differences: Sequence[Row], measure: str, pairs: Sequence[tuple[str, str]], what: str
) -> tuple[str, str]:
    tests = []
    for a, b in pairs:
        for row in differences:
            if row["measure"] == measure and {row["model_a"], row["model_b"]} == {a, b}:
                sign = 1 if row["model_a"] == a else -1
                tests.append((row, sign, _sentence(row, sign, label(a), label(b), what)))
    return _verdict(tests)


def _fasttext_agrees(runs: Sequence[Row], jaccard: Sequence[Row]) -> tuple[str, str]:
    first_seed = {(run["slice"], run["model"]): is_sound(run["warnings"]) for run in runs[::-1]}
    own = "the fastText pair"
    names = {
        frozenset(pair): own if pair == _FASTTEXT else f"{label(pair[0])} with {label(pair[1])}"
        for pair in combinations(PAPER_MODELS, 2)
    }
    values: dict[str, dict[str, float]] = {name: {} for name in names.values()}
    for row in jaccard:
        pair = frozenset((row["model_a"], row["model_b"]))
        sound = all(first_seed[row["slice"], model] for model in pair)
        if pair in names and sound and row.get("jaccard") is not None:
            values[names[pair]][row["slice"]] = row["jaccard"]
    rows = compare(values, [(own, other) for other in values if other != own])
    return _verdict(
        [
            (row, 1, _sentence(row, 1, "The fastText pair", row["model_b"], "Jaccard"))
            for row in rows
        ]
    )


def rank_correlation(x: Sequence[float], y: Sequence[float]) -> tuple[float, float] | None:
    """Spearman's ρ with a two-sided permutation p-value. None where a side does not vary."""
    if len(set(x)) < 2 or len(set(y)) < 2 or len(x) < 3:
        return None
    a, b = (ranks - ranks.mean() for ranks in (rankdata(x), rankdata(y)))
    shuffled = np.random.default_rng(0).permuted(np.tile(b, (20_000, 1)), axis=1) @ a
    extreme = np.count_nonzero(np.abs(shuffled) >= abs(a @ b) - 1e-9)
    return float(a @ b / np.sqrt((a @ a) * (b @ b))), float((1 + extreme) / (1 + len(shuffled)))


def _rises_with_size(runs: Sequence[Row]) -> tuple[str, str]:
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
    glove = trends.pop("glove")
    if glove > 0 or min(trends.values()) < 0:
        return FAILS, evidence
    return (HOLDS if min(trends.values()) > 0 and tests["glove"] else UNKNOWN), evidence
