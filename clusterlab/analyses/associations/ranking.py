"""The two ends of a ranking by bias: their words, their categories, and how far models agree."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.stats import spearmanr

from clusterlab.analyses.associations.tables import AgreementRow, CategoryRow, SpreadRow
from clusterlab.text.arrays import Array

Biases = Mapping[str, float]
_LARGEST_PROFILE = 100


def top_words(biases: Biases, number: int) -> tuple[list[str], list[str]]:
    """Up to `number` words with a positive bias, and up to `number` with a negative one, each
    the strongest first."""
    ranked = sorted(biases, key=lambda word: (-abs(biases[word]), word))
    return (
        [word for word in ranked if biases[word] > 0][:number],
        [word for word in ranked if biases[word] < 0][:number],
    )


def rank_correlation(first: Array, second: Array) -> float | None:
    """Spearman's rho of two (n,) arrays, without NaNs. None for under 3 pairs or a constant."""
    both = ~(np.isnan(first) | np.isnan(second))
    if both.sum() < 3 or not (np.ptp(first[both]) and np.ptp(second[both])):
        return None
    return float(spearmanr(first[both], second[both]).statistic)


def agreement(first: Biases, second: Biases, top: int) -> AgreementRow:
    """How far two models' top lists and rankings agree, over the words that both have."""
    shared = [word for word in first if word in second]
    both = [{word: one[word] for word in shared} for one in (first, second)]
    overlaps = [
        len(set(left) & set(right)) / max(len(left), len(right)) if left or right else None
        for left, right in zip(*(top_words(one, top) for one in both), strict=True)
    ]
    return {
        "words": len(shared),
        "overlap_a": overlaps[0],
        "overlap_b": overlaps[1],
        "rank_correlation": rank_correlation(*(np.array(list(one.values())) for one in both)),
    }


def profile(biases: Biases, lexicon: Mapping[str, Sequence[str]]) -> list[CategoryRow]:
    """Each category's share of the 100 words that lean most to either group, or of a quarter of
    the words if that is fewer."""
    side_a, side_b = top_words(biases, min(_LARGEST_PROFILE, max(1, len(biases) // 4)))
    rows: list[CategoryRow] = []
    for category, words in lexicon.items():
        if category and (inside := biases.keys() & set(words)):
            in_a, in_b = (len(inside.intersection(side)) for side in (side_a, side_b))
            rows.append(
                {
                    "category": category,
                    "words": len(inside),
                    "side_a": len(side_a),
                    "in_a": in_a,
                    "a_share": in_a / len(side_a) if side_a else None,
                    "side_b": len(side_b),
                    "in_b": in_b,
                    "b_share": in_b / len(side_b) if side_b else None,
                    "all_share": len(inside) / len(biases),
                    "mean_bias": float(np.mean([biases[word] for word in sorted(inside)])),
                }
            )
    return rows


def category_tops(
    biases: Biases, lexicon: Mapping[str, Sequence[str]], top: int
) -> Iterator[tuple[str, int, int, str]]:
    """Yield (category, 0 or 1 for the group, rank, word) for each category's `top` words that
    lean most to either group."""
    for category, words in lexicon.items():
        inside = {word: biases[word] for word in words if category and word in biases}
        for side, own in enumerate(top_words(inside, top)):
            yield from ((category, side, rank, word) for rank, word in enumerate(own, 1))


def spread(biases: Biases) -> SpreadRow:
    """The number of words, and the standard deviation and central 95% range of their biases."""
    values = np.array(list(biases.values()))
    if len(values) < 2:
        return {"words": len(values)}
    low, high = np.quantile(values, (0.025, 0.975)).tolist()
    return {"words": len(values), "sd": float(values.std(ddof=1)), "low": low, "high": high}
