"""Tests within strata agree with the textbook's, and keep quiet where only the strata differ."""

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array

from clusterlab.statistics.means import compare_means
from clusterlab.statistics.rates import rate_difference_p
from clusterlab.statistics.strata import balancing_weights, stratified_rate_p, without_strata

DESIGNS = [(2, 60), (10, 12), (40, 3), (60, 2)]
"""The numbers of strata, and of documents in each."""


def design(random, number, size):
    """Each unit's stratum and set. The odds of the sets differ by stratum, and each has both."""
    strata = np.repeat(np.arange(number), size)
    in_first = random.random(len(strata)) < np.linspace(0.05, 0.7, number)[strata]
    in_first[::size], in_first[1::size] = True, False
    return strata, in_first


def p_of_matched(vectors, sizes, in_first, strata):
    weights = sizes * balancing_weights(sizes, in_first, strata)
    sums = without_strata(vectors, sizes, in_first, strata) * weights[:, None]
    sets = np.array([in_first, ~in_first])
    return compare_means((sets[..., None] * sums)[None], (sets * weights)[None])


def test_balanced_rates_have_the_ratio_of_mantel_and_haenszel():
    counts, sizes = np.array([30, 4, 10, 12, 99]), np.array([1000, 500, 500, 3000, 700])
    in_first, strata = np.arange(5) < 2, np.array([0, 1, 0, 1, 2])
    weights = balancing_weights(sizes, in_first, strata)
    a, b = ((weights * counts)[s].sum() / (weights * sizes)[s].sum() for s in (in_first, ~in_first))
    expected = (30 * 500 / 1500 + 4 * 3000 / 3500) / (10 * 1000 / 1500 + 12 * 500 / 3500)
    assert a / b == pytest.approx(expected) and weights[4] == 0


def test_one_stratum_gets_the_larger_p_of_welchs_test_and_the_score_test():
    random, in_first = np.random.default_rng(0), np.arange(16) < 4
    counts = random.poisson(random.gamma(1, 20, (40, 16)))
    welch = stats.ttest_ind(counts[:, :4], counts[:, 4:], axis=1, equal_var=False).pvalue
    score = stats.chi2.sf(15 * stats.pearsonr(counts, in_first * 1.0, axis=1).statistic ** 2, 1)
    found = stratified_rate_p(csr_array(counts), np.full(16, 1000), in_first, np.zeros(16, int))
    assert found == pytest.approx(np.maximum(welch, score))


def test_pairs_of_vectors_have_the_variance_of_their_differences():
    vectors = np.random.default_rng(0).normal(size=(20, 3)) + np.repeat(range(10), 2)[:, None]
    found = p_of_matched(vectors, np.ones(20), np.arange(20) % 2 == 0, np.arange(20) // 2)
    differences = vectors[::2] - vectors[1::2]
    assert found.means[0, 0] - found.means[0, 1] == pytest.approx(differences.mean(axis=0))
    assert found.variances.sum() == pytest.approx((stats.sem(differences) ** 2).sum())


@pytest.mark.parametrize(("number", "size"), DESIGNS)
def test_rates_that_depend_only_on_the_stratum_do_not_differ(number, size):
    plain, within, planted = [], [], []
    for seed in range(5):
        random = np.random.default_rng(seed)
        strata, in_first = design(random, number, size)
        sizes = (random.lognormal(6, 0.8, len(strata)) * np.where(in_first, 0.6, 1)).round() + 20
        rates = np.geomspace(0.002, 0.05, number)[strata] * random.gamma(2, 0.5, (300, len(sizes)))
        counts, tripled = (
            csr_array(random.poisson(rates * sizes * f)) for f in (1, 1 + 2 * in_first)
        )
        plain.append(rate_difference_p(counts, sizes, in_first))
        within.append(stratified_rate_p(counts, sizes, in_first, strata))
        planted.append(stratified_rate_p(tripled, sizes, in_first, strata))
    assert np.mean(np.array(within) < 0.05) < 0.06 and np.mean(np.array(planted) < 0.05) > 0.8
    assert size < 4 or np.mean(np.array(plain) < 0.05) > 0.3


@pytest.mark.parametrize(("number", "size"), DESIGNS)
def test_vectors_that_depend_only_on_the_stratum_do_not_differ(number, size):
    p = []
    for seed in range(150):
        random = np.random.default_rng(seed)
        strata, in_first = design(random, number, size)
        sizes = random.integers(1, 4, len(strata))
        vectors = random.normal(0, 2, (number, 6))[strata] + random.normal(size=(len(strata), 6))
        p.append(p_of_matched(vectors, sizes, in_first, strata).p[0])
    assert 0.01 < np.mean(np.array(p) < 0.05) < 0.1


@pytest.mark.parametrize(("number", "size"), DESIGNS)
def test_no_single_document_carries_a_result(number, size):
    random = np.random.default_rng(0)
    strata, in_first = design(random, number, size)
    sizes = random.lognormal(6, 1.5, len(strata)).round() + 20
    each_in_one = csr_array(20 * np.eye(len(sizes)))
    assert stratified_rate_p(each_in_one, sizes, in_first, strata).min() > 0.25
