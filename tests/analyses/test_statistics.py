"""Each procedure keeps quiet when there is nothing to find, and finds what was planted."""

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array

from clusterlab.analyses.clusters.claims import standing, tally
from clusterlab.analyses.clusters.differences import model_differences
from clusterlab.analyses.clusters.enrichment import enrichment
from clusterlab.analyses.clusters.findings import _varies_more, findings, rank_correlation
from clusterlab.embeddings.models import PAPER_MODELS
from clusterlab.statistics.health import CHECKS, warnings_of
from clusterlab.statistics.means import compare_means
from clusterlab.statistics.rate_ratio import rate_ratio_test
from clusterlab.statistics.rates import rate_difference_p
from clusterlab.statistics.significance import holm, sign_flip

PAPER_DUNN = dict(zip(PAPER_MODELS, (0.021, 0.063, 0.012, 0.004, 0.023), strict=True))
PAPER_LARGEST = dict(zip(PAPER_MODELS, (0.82, 0.51, 0.80, 0.45, 0.34), strict=True))


def runs(random, slices, effect=1.0, warnings=""):
    """Results like the paper's, or with `effect` 0 results in which models do not differ."""
    return [
        {
            "slice": str(n),
            "model": model,
            "tokens": n,
            "warnings": warnings,
            "silhouette": random.random(),
        }
        | {
            "dunn": 1
            + effect * (PAPER_DUNN[model] + n * (-1 if model == "glove" else 1) * 3e-4)
            + random.normal(0, 3e-4)
        }
        | {"max_share": effect * PAPER_LARGEST[model] + random.normal(0, 0.01)}
        for n in range(slices)
        for model in PAPER_MODELS
    ]


def verdict_of(made):
    jaccard = [
        {
            "slice": name,
            "model_a": a,
            "model_b": b,
            "jaccard": 0.62 if a == "fasttext-cbow" else 0.44 if b == "glove" else 0.38,
        }
        for name in {run["slice"] for run in made}
        for place, a in enumerate(PAPER_MODELS)
        for b in list(PAPER_MODELS)[place + 1 :]
    ]
    return findings(made, jaccard, model_differences(made))


def verdicts(made):
    return [row["verdict"] for row in verdict_of(made)]


def test_the_sign_flip_test_is_scipys_and_its_interval_inverts_it():
    values = np.random.default_rng(0).normal(0.6, 1, 11)
    found = sign_flip(values)
    assert found.p == pytest.approx(
        stats.permutation_test((values,), np.mean, permutation_type="samples").pvalue
    )
    for end, outwards in ((found.low, -1e-6), (found.high, 1e-6)):
        assert sign_flip(values - end - outwards).p <= 0.05 < sign_flip(values - end + outwards).p


def test_holm_on_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_the_rank_correlation_and_its_p_value_are_scipys_with_ties_and_an_outlier():
    x, y = [1, 2, 2, 4, 5, 900], [3, 1, 4, 9, 9, 5]
    exact = stats.permutation_test(
        (stats.rankdata(x),),
        lambda ranks, axis: np.abs(stats.pearsonr(ranks, stats.rankdata(y), axis=axis).statistic),
        permutation_type="pairings",
        alternative="greater",
    )
    rho, p = rank_correlation(x, y)
    assert rho == pytest.approx(stats.spearmanr(x, y).statistic)
    assert p == pytest.approx(exact.pvalue, abs=0.01)


@pytest.mark.parametrize(("slices", "verdict"), [(5, "cannot tell"), (6, "holds")])
def test_the_finding_on_size_is_corrected_for_five_models(slices, verdict):
    # A perfect order has p = 2 / n!. Five times that is 0.083 for five slices, and 0.014 for six.
    made = runs(np.random.default_rng(0), slices)
    for run in made:
        run["dunn"] = -run["tokens"] if run["model"] == "glove" else run["tokens"]
    assert verdicts(made)[4] == verdict


def test_differences_between_models_get_holms_correction_for_ten_pairs():
    found = model_differences(runs(np.random.default_rng(0), 9))
    smallest = min((row["p"], row["p_holm"]) for row in found if row["measure"] == "dunn")
    assert smallest == pytest.approx((2 / 2**9, 10 * 2 / 2**9))


@pytest.mark.slow
def test_models_that_do_not_differ_are_rarely_said_to():
    random = np.random.default_rng(0)

    def any_found(effect):
        tested = [
            row for row in model_differences(runs(random, 11, effect)) if row["measure"] == "dunn"
        ]
        assert len(tested) == 10
        return any(row["result"] in ("higher", "lower") for row in tested)

    assert np.mean([any_found(0) for _ in range(300)]) <= 0.065
    assert all(any_found(1) for _ in range(10))


def test_findings_follow_the_numbers():
    random = np.random.default_rng(0)
    assert verdicts(runs(random, 20)) == ["holds"] * 5 + ["cannot tell", "holds", "holds"]
    turned = ["fails", "fails", "fails", "holds", "fails", "cannot tell", "fails", "holds"]
    assert verdicts(runs(random, 20, effect=-1)) == turned
    assert verdicts(runs(random, 20, warnings="untrained")) == ["cannot tell"] * 8
    assert verdicts(few := runs(random, 4)) == ["cannot tell"] * 8
    assert all("needs 9" in row["result"] for row in model_differences(few))


def test_a_wider_spread_is_found_and_an_equal_one_rarely_is():
    random = np.random.default_rng(0)

    def verdict(times):
        made = runs(random, 12)
        for run in made:
            run["dunn"] = random.normal(1, 0.01 * (times if run["model"].endswith("sg") else 1))
        return _varies_more(made).verdict

    assert (verdict(20), verdict(0.05)) == ("holds", "fails")
    assert np.mean([verdict(1) != "cannot tell" for _ in range(300)]) <= 0.05


def test_open_verdicts_give_their_direction_in_words():
    few, against = (verdict_of(runs(np.random.default_rng(0), 4, effect)) for effect in (1, -1))
    assert (few[0]["direction"], against[0]["direction"]) == ("for", "against")
    assert few[0]["would_settle"] == "At least 9 slices with sound vectors."
    assert standing(few[0]) == "cannot tell; the numbers point that way"
    assert standing(against[0]) == "cannot tell; the numbers point the other way"
    assert standing(few[0] | {"verdict": "holds"}) == "holds"
    assert tally([few[0] | {"verdict": "fails"}, *few[1:]]) == "1 fails, 7 stay open"


def test_a_model_in_second_place_speaks_against_the_claim_that_it_is_highest():
    made = runs(np.random.default_rng(0), 4)
    assert verdict_of(made)[1]["direction"] == "for"
    beaten = [run | {"dunn": 2} if run["model"] == "fasttext-sg" else run for run in made]
    assert verdict_of(beaten)[1]["direction"] == "against"


def test_enrichment_is_fishers_test_among_the_listed_words():
    words, labels = [f"w{n}" for n in range(400)], np.arange(400) % 4
    even = [word for n, word in enumerate(words[:200]) if n // 4 % 2]
    found = enrichment(
        words, labels, {"": words[:200], "joy": words[2:120:4] + words[:2], "even": even}
    )
    assert [(row["cluster"], row["category"]) for row in found if row["significant"]] == [
        (3, "joy")
    ]
    assert found[0]["p"] == pytest.approx(
        stats.fisher_exact([[30, 20], [2, 148]], "greater").pvalue, rel=1e-6, abs=0
    )
    corrected = stats.false_discovery_control([row["p"] for row in found])
    assert [row["q"] for row in found] == pytest.approx(corrected, abs=0)


def clustered_counts(documents, share, evenness, odds=1):
    """2,000 words in documents of unequal length, each of which gives each word its own lean.

    The first hundred words have these odds of falling to A, relative to the others.
    """
    random, shape = np.random.default_rng(1), (2000, documents)
    seen = random.poisson(3 * random.lognormal(0, 1, documents) * random.gamma(0.5, 2, shape))
    to_a = random.beta(share * evenness, (1 - share) * evenness, shape)
    to_a[:100] = odds * to_a[:100] / (odds * to_a[:100] + 1 - to_a[:100])
    a = random.binomial(seen, to_a)
    return csr_array(a), csr_array(seen - a), a.sum(axis=0), (seen - a).sum(axis=0)


@pytest.mark.slow
@pytest.mark.parametrize("documents", [5, 12, 50, 200])
@pytest.mark.parametrize(("share", "evenness"), [(0.5, 2), (0.8, 1), (0.8, 0.2), (0.7, 1000)])
def test_documents_that_repeat_themselves_give_no_false_leaning(documents, share, evenness):
    found = rate_ratio_test(*clustered_counts(documents, share, evenness))
    assert np.mean(found.p < 0.05) <= 0.055
    assert np.mean(found.p < 0.001) <= 0.003
    assert np.mean((found.low > 0) | (found.high < 0)) <= 0.06


@pytest.mark.parametrize("odds", [3, 1 / 3])
def test_a_leaning_of_many_documents_is_found_towards_either_group(odds):
    found = rate_ratio_test(*clustered_counts(200, 0.7, 1000, odds))
    assert np.mean(found.p[:100] < 0.001) > 0.9
    assert np.median(found.log_ratio[:100]) == pytest.approx(np.log(odds), abs=0.15)


def test_a_refrain_counts_once_in_each_document():
    totals = np.full(10, 8000), np.full(10, 2000)
    a = csr_array([[1] * 10, [30] * 10, [300] + [0] * 9, [0] * 10])
    found = rate_ratio_test(a, a * 0, *totals)
    # Ten documents all fall to a group that has four fifths of the text.
    assert found.p[:2] == pytest.approx([2 * 0.8**10] * 2, rel=0.01)
    assert np.isnan(found.p[2:]).all()
    assert found.log_ratio[0] == pytest.approx(np.log(10.8 / 0.8))


def test_a_leaning_that_rests_on_documents_without_the_word_gets_the_jackknifes_p_value():
    a, b = [300, 320, 280, 310, 0, 0], [200, 190, 210, 205, 0, 0]
    sizes = np.array([[10, 10, 10, 10, 10, 3], [10, 10, 10, 10, 3, 10]]) * 10_000
    table = np.array([a, b, *sizes])

    def log_ratio(documents):
        in_a, in_b, all_a, all_b = documents.sum(axis=1)
        return np.log(in_a / all_a / (in_b / all_b))

    seen = log_ratio(table)
    error = np.linalg.norm([log_ratio(np.delete(table, n, axis=1)) - seen for n in range(6)])
    found = rate_ratio_test(csr_array([a]), csr_array([b]), *sizes)
    assert found.p[0] == pytest.approx(2 * stats.t.sf(seen / error, 3), rel=0.01)
    expected = stats.t.interval(0.95, 3, seen, error)
    assert (found.low[0], found.high[0]) == pytest.approx(expected, rel=0.01)


def test_rates_in_documents_of_one_length_get_the_larger_of_welchs_and_the_score_tests_p():
    random, in_first = np.random.default_rng(0), np.arange(16) < 4
    counts = random.poisson(random.gamma(1, 20, (40, 16)))
    welch = stats.ttest_ind(counts[:, :4], counts[:, 4:], axis=1, equal_var=False).pvalue
    # The score statistic is n r², where r is the correlation of the counts with the set.
    score = stats.chi2.sf(16 * stats.pearsonr(counts, in_first * 1.0, axis=1).statistic ** 2, 1)
    assert (welch > score).any() and (score > welch).any()
    found = rate_difference_p(csr_array(counts), np.full(16, 1000), in_first)
    assert found == pytest.approx(np.maximum(welch, score))


def test_rates_count_a_long_document_as_one_of_the_median_length():
    counts, in_first = np.array([[9, 14, 11, 20, 3, 8, 5, 6]]), np.arange(8) < 4
    sizes, longer = np.full(8, 1000), np.array([1, 1, 1, 30, 1, 1, 1, 1])
    assert rate_difference_p(csr_array(counts * longer), sizes * longer, in_first) == pytest.approx(
        rate_difference_p(csr_array(counts), sizes, in_first)
    )


def test_rates_whose_order_depends_on_the_weight_of_a_long_document_do_not_differ():
    counts, sizes = [[20] * 12 + [0] + [10] * 13], np.array([1000] * 12 + [90_000] + [1000] * 13)
    assert rate_difference_p(csr_array(counts), sizes, np.arange(26) < 13) == [1]


def p_of_means(first, second):
    """The p-value for two arrays of shape (units, dimensions), where every unit weighs 1."""
    sums, weights = np.zeros((1, 2, 12, first.shape[1])), np.zeros((1, 2, 12))
    for side, units in enumerate((first, second)):
        sums[0, side, : len(units)], weights[0, side, : len(units)] = units, 1
    return compare_means(sums, weights).p[0]


def test_means_in_one_dimension_get_welchs_test():
    first, second = np.array([[1.0], [9], [4], [14]]), np.linspace(1, 3, 10)[:, None]
    welch = stats.ttest_ind(first, second, equal_var=False)
    assert p_of_means(first, second) == pytest.approx(welch.pvalue[0])


@pytest.mark.parametrize(("spread", "pooled_is_larger"), [(3, False), (0.1, True)])
def test_means_of_vectors_get_the_test_of_brunner_dette_and_munk(spread, pooled_is_larger):
    random = np.random.default_rng(0)
    sets = random.normal(1, spread, (4, 3)), random.normal(0, 1, (11, 3))
    first, second = (np.cov(units.T) / len(units) for units in sets)
    own, pooled = np.trace(first + second), np.vstack(sets).var(axis=0).sum() * (1 / 4 + 1 / 11)
    assert (pooled > own) == pooled_is_larger
    distance = np.sum((sets[0].mean(axis=0) - sets[1].mean(axis=0)) ** 2)
    between = own**2 / np.sum((first + second) ** 2)
    within = own**2 / (np.sum(first**2) / 3 + np.sum(second**2) / 10)
    expected = stats.f.sf(distance / max(own, pooled), between, within)
    assert p_of_means(*sets) == pytest.approx(expected)


FAULTS = {
    "exploded": {"length": 101},
    "identical": {"distinct": 7},
    "nonfinite": {"finite": False},
    "collapsed": {"mean_cosine": 0.91},
    "untrained": {"growth": 1.9},
    "few_words": {"words": 79},
    "dominant": {"max_share": 0.51},
    "frequency": {"frequency_share": 0.51},
    "word_class": {"mixing": 0.24},
    "one_document": {"largest_document_share": 0.51},
}


@pytest.mark.parametrize("code", CHECKS)
def test_each_check_fires_at_its_documented_threshold(code):
    healthy = {
        "k": 8,
        "words": 80,
        "mean_cosine": 0.9,
        "growth": 2,
        "max_share": 0.5,
        "mixing": 0.25,
    }
    assert warnings_of(healthy) == ""
    assert warnings_of(healthy | FAULTS[code]) == code
