"""The sentences on the Dunn index, balance and Jaccard, against made numbers."""

import numpy as np
import pytest
from scipy.stats import ttest_ind

from clusterlab.analyses.clusters.leads import leads
from clusterlab.analyses.clusters.readings import balance_reading, dunn_reading, jaccard_reading
from clusterlab.clustering.agreement import agreement
from clusterlab.clustering.chance import Overlap, beyond_chance


def runs(measure="dunn", warnings=(), **models):
    """Each model has a list of slices, and each slice a value or a tuple with one for each seed."""
    return [
        {"slice": str(place), "model": model, "repeat": repeat, "k": 4, measure: value}
        | {"warnings": dict(warnings).get((model, place), ""), "shares": [0.25] * 4}
        for model, slices in models.items()
        for place, seeds in enumerate(slices)
        for repeat, value in enumerate(seeds if isinstance(seeds, tuple) else [seeds])
    ]


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        (
            runs(a=[0.1, 0.2], b=[0.2, 0.4], c=[0.0, 0.1]),
            "b separates its clusters best, with 0.300 against 0.150 for the next, a (mean of 2 "
            "slices); one seed (random start) cannot tell",
        ),
        (runs(a=[0.1], b=[0.2]), "for the next, a; one seed"),
        (runs(a=[0.1], b=[0.2]), "No model's clusters are clearly apart: that takes more than 1"),
        (runs(a=[0.1, 0.1], b=[0.2, 1.2]), "No model's clusters are clearly apart on average"),
        (runs(a=[0.1], b=[1.5]), "above 1, as it is for b."),
        (runs(a=[0.2001], b=[0.2], c=[0.1]), "a and b tie for the best separated clusters"),
        (runs(a=[0.1, 0.3]), "a has a Dunn index of 0.200 (mean of 2 slices), and there is no"),
        (runs(a=[(0.1, 0.11, 0.12)], b=[(0.3, 0.31, 0.32)]), "larger than the noise between"),
        (runs(a=[(0.1, 0.2, 0.3)], b=[(0.12, 0.22, 0.32)]), "lead over a is within the noise"),
        (runs(a=[(0.1, None)], b=[(0.3, 0.31)]), "too few seeds are usable"),
        (
            runs(a=[0.1], b=[0.2], c=[0.9], warnings={("c", 0): "untrained"}),
            "b separates its clusters best",
        ),
        (runs(a=[0.1], c=[0.9], warnings={("c", 0): "untrained"}), "no usable value: c."),
        (
            runs(a=[0.1], b=[0.2], warnings={("b", 0): "few_words"}),
            "Mind the warnings of b: few words.",
        ),
        (runs(a=[0.9], warnings={("a", 0): "collapsed"}), "No model has a usable Dunn index."),
        (runs(a=[None]), "No model has a usable Dunn index."),
        (runs(a=[0.1, None], b=[None, 0.2]), "No model is ahead of every other"),
        # a has the higher mean only because b has no value in the slice where all are high.
        (runs(a=[0.1, 0.9], b=[0.2, None]), "0.200 against 0.100 for the next, a (in 1 of 2"),
    ],
)
def test_the_dunn_sentence_is_true_to_the_numbers(made, expected):
    assert expected in dunn_reading(made).sentence


def test_a_silhouette_that_ranks_the_models_otherwise_is_mentioned():
    made = [run | {"silhouette": 1 - run["dunn"]} for run in runs(a=[0.1, 0.3], b=[0.4, 0.2])]
    _, sentence, more = dunn_reading(made)
    assert "Another measure puts a first." in sentence
    assert "puts a first, so the ranking depends" in more and "ahead of a in 1 of 2 slices" in more


def test_a_leader_that_is_last_by_the_silhouette_is_said_to_be():
    made = [run | {"silhouette": 1 - run["dunn"]} for run in runs(a=[0.1], b=[0.4], c=[0.2])]
    assert "Another measure puts a first and b last." in dunn_reading(made).sentence


def test_a_lead_is_beyond_the_noise_when_welchs_test_says_so():
    random, seen = np.random.default_rng(0), set()
    for _ in range(40):
        a, b = random.normal(0, 1, 4).tolist(), random.normal(2, 2, 3).tolist()
        (lead,) = leads({"a": {"one": a}, "b": {"one": b}})
        assert lead.beyond_noise == (ttest_ind(a, b, equal_var=False).pvalue <= 0.05)
        seen.add(lead.beyond_noise)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        (
            {"a": [0.3], "b": [0.4]},
            "a has the most even clusters: the largest holds 30.0% of the clustered words, where 4 "
            "equal ones would hold 25.0% each.",
        ),
        ({"a": [0.3], "b": [0.3]}, "a and b tie for the most even"),
        ({"a": [0.3], "b": [0.7]}, "One cluster has over half of them under b."),
        ({"a": [0.3]}, "Of the clusters of a, the largest holds 30.0%"),
        ({"a": [None]}, "No model has usable clusters."),
    ],
)
def test_the_balance_sentence_is_true_to_the_numbers(models, expected):
    assert expected in balance_reading(runs("max_share", **models)).sentence


@pytest.mark.parametrize(
    ("jaccard", "words", "warnings", "expected"),
    [
        (0.55, 400, "", "a little: their Jaccard is 0.55, where random clusters would give 0.50"),
        (0.55, 400, "", "10% of the way from chance to full agreement"),
        (0.51, 12, "", "agree no more than chance can explain"),
        (0.49, 400, "", "agree no more than chance can explain"),
        (0.7, 400, "", "agree in part"),
        (1.0, 400, "", "agree well"),
        (1.0, 400, "collapsed", "Agreement needs two models with usable clusters"),
        (None, 3, "", "Agreement needs two models with usable clusters"),
    ],
)
def test_the_jaccard_sentence_is_true_to_the_numbers(jaccard, words, warnings, expected):
    pair = {"slice": "0", "model_a": "a", "model_b": "b", "words": words, "warnings": warnings}
    pair |= {"jaccard": jaccard, "jaccard_chance": 0.5, "ari": 0.1}
    assert expected in jaccard_reading(runs(a=[0.1], b=[0.1]), [pair], []).sentence


def test_unrelated_clusterings_are_seldom_beyond_chance_and_related_ones_are():
    random = np.random.default_rng(0)

    def verdict(copied):
        a, b = random.choice(4, (2, 200), p=[0.6, 0.2, 0.15, 0.05])
        b[:copied] = a[:copied]
        found, sizes = agreement(a, b), (tuple(np.bincount(side).tolist()) for side in (a, b))
        return beyond_chance([Overlap(found.jaccard, found.jaccard_chance, *sizes)])

    assert sum(verdict(0) for _ in range(100)) <= 11  # 5 are expected, and 12 has p = 0.004
    assert all(verdict(120) for _ in range(5))
