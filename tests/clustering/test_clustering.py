from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import f_oneway
from sklearn.metrics import adjusted_rand_score, silhouette_score

from clusterlab.clustering.agreement import agreement, best_matches
from clusterlab.clustering.cuts import Cuts
from clusterlab.clustering.measures import frequency_share, mean_cosine, mixing
from clusterlab.clustering.tree import cut, points_of
from clusterlab.clustering.ward import ward
from clusterlab.embeddings.vectors import unit


def cloud(number, offset=0.0):
    return unit(np.random.default_rng(number).normal(size=(number, 20)) + offset)


def cuts_of(points):
    number = len(points)
    return Cuts.of(
        list(map(str, range(number))),
        np.arange(number) % 2 + 1,
        np.arange(1, number + 1),
        points,
        ward(points),
        8,
    )


@pytest.mark.parametrize(("number", "offset"), [(9, 0), (1500, 0), (400, 1000)])
def test_the_tree_and_the_measures_are_scipys_even_on_nearly_parallel_vectors(number, offset):
    points = cloud(number, offset)
    expected = linkage(points, "ward")
    np.testing.assert_allclose(ward(points), expected, rtol=1e-7)
    cuts, distances = cuts_of(points), squareform(pdist(points, "cosine"))
    for k in (2, 8):
        labels, found = fcluster(expected, k, "maxclust"), cuts.measures[k]
        assert adjusted_rand_score(labels, cuts.labels(k)) == 1
        together = labels[:, None] == labels
        assert found["dunn"] == pytest.approx(
            distances[~together].min() / distances[together].max(), rel=1e-6
        )
        assert found["silhouette"] == pytest.approx(
            silhouette_score(distances, labels, metric="precomputed"), abs=1e-6
        )
        for name, extreme in (
            ("gap", distances[~together].min()),
            ("diameter", distances[together].max()),
        ):
            assert distances[tuple(map(int, found[f"{name}_words"].split(" / ")))] == extreme


def test_ties_still_give_exactly_k_clusters_and_no_dunn():
    points = np.repeat(cloud(3), 200, axis=0)
    sizes = np.bincount(cut(ward(points), 8))
    assert len(sizes) == 8
    assert sizes.tolist() == sorted(sizes, reverse=True)
    assert cuts_of(points).measures[8]["dunn"] is None


def test_agreement_on_a_worked_example():
    # {a b c} {d} against {a b} {c d}: the four overlaps are 2/3, 1/4, 0 and 1/2.
    found = agreement(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1]))
    total = 2 / 3 + 1 / 4 + 1 / 2
    assert found == pytest.approx((total / 2, total / 4, (2 / 3 + 1 / 2) / 2, total / 2, 0))


def test_random_labels_score_at_the_stated_chance_and_equal_ones_score_1():
    random = np.random.default_rng(0)
    first, second = (random.choice(8, 200, p=np.arange(1, 9) / 36) for _ in range(2))
    shuffled = [agreement(first, random.permutation(second)) for _ in range(200)]
    assert np.mean([one.jaccard for one in shuffled]) == pytest.approx(
        shuffled[0].jaccard_chance, abs=0.003
    )
    same = agreement(first, 7 - first)
    assert (same.jaccard, same.ari) == (1, 1)
    assert same.jaccard_chance < 0.6


def test_centring_turns_clusters_of_word_class_into_clusters_of_theme():
    kinds, theme = np.arange(200) % 2 + 1, np.arange(200) // 100
    matrix = 0.3 * cloud(200) + 3 * np.eye(20)[kinds] + np.eye(20)[5 + theme]
    plain, centred = (cut(ward(points_of(matrix, kinds, centre)), 2) for centre in (False, True))
    assert mixing(plain, kinds == 1) == 0
    assert adjusted_rand_score(centred, theme) == 1
    assert mixing(centred, kinds == 1) == pytest.approx(0.5 / (99 / 199))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), min_size=1, max_size=60))
def test_the_adjusted_rand_index_is_scikit_learns(pairs):
    first, second = np.array(pairs).T
    assert agreement(first, second).ari == adjusted_rand_score(first, second)


def test_the_mean_cosine_is_scipys():
    points = cloud(9, 0.5)
    assert mean_cosine(points) == pytest.approx(1 - pdist(points, "cosine").mean())


def test_the_frequency_share_is_eta_squared_of_an_analysis_of_variance():
    counts, labels = np.array([5, 9, 40, 12, 300, 70, 2000, 6]), np.array([0, 0, 0, 1, 1, 2, 2, 2])
    f = f_oneway(*(np.log(counts[labels == n]) for n in range(3))).statistic
    assert frequency_share(labels, counts) == pytest.approx(2 * f / (2 * f + 5))


def test_unequal_numbers_of_clusters_are_averaged_over_the_greater():
    # {a b} {c d} against {a b} {c} {d}: the overlaps are 1, 1/2 and 1/2.
    found = agreement(np.array([0, 0, 1, 1]), np.array([0, 0, 1, 2]))
    assert found[:3] == pytest.approx((2 / 3, 2 / 9, 1.5 / 3))


def test_chance_agreement_is_the_mean_over_all_shuffles():
    first, second = np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 2])
    every = [agreement(first, np.array(labels)).jaccard for labels in permutations(second)]
    assert agreement(first, second).jaccard_chance == pytest.approx(np.mean(every))


def test_clusters_match_on_three_shared_words_or_more():
    ours, theirs = np.array([0, 0, 0, 0, 1, 1]), np.array([1, 1, 1, 2, 0, 0])
    assert best_matches("abcdef", ours, "abcdef", theirs) == {0: (1, 3 / 4)}
