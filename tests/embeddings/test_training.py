from collections import Counter

import numpy as np
import pytest
from made import Themes, tokens_of
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from clusterlab.embeddings.fast_engine import alias_table, input_rows, keep_probabilities
from clusterlab.embeddings.glove import descend
from clusterlab.embeddings.models import MODELS, PAPER_MODELS
from clusterlab.embeddings.parameters import Training
from clusterlab.embeddings.stream import frequent_words
from clusterlab.embeddings.training import train
from clusterlab.embeddings.vectors import lengths, unit
from clusterlab.statistics.cooccurrence import window_counts
from clusterlab.text.training import training_text


@pytest.fixture(scope="module")
def text():
    themes = Themes()
    return training_text(tokens_of([themes.sentence() for _ in range(2000)]))


def test_cooccurrences_skip_rare_words_and_stop_at_sentences():
    stream = frequent_words(training_text(tokens_of("a rare b c a. b c")), 2)
    found = {
        (stream.words[i], stream.words[j]): x
        for i, j, x in zip(*window_counts(stream.ids, stream.sentences, 3, 2), strict=True)
    }
    one_way = {("a", "b"): 1 + 1 / 2, ("a", "c"): 1 / 2 + 1, ("b", "c"): 1 + 1}
    assert found == one_way | {(b, a): x for (a, b), x in one_way.items()}


def test_one_glove_step_follows_the_formulas():
    weights = np.random.default_rng(0).normal(size=(2, 16)).astype(np.float32)
    squares, biases = np.full((2, 16), 4, np.float32), np.array([[0.1, 1], [0.2, 4]], np.float32)
    error = (10 / 100) ** 0.75 * (weights[0] @ weights[1] + 0.3 - np.log(10))
    steps = 0.05 * error * weights[::-1]
    expected = weights - steps / 2
    zero = np.zeros(1, np.int32)
    descend(zero, zero, np.array([10], np.float32), weights, squares, biases, 0.05)
    np.testing.assert_allclose(weights, expected, atol=1e-5)
    np.testing.assert_allclose(squares, 4 + steps**2, atol=1e-5)
    np.testing.assert_allclose(
        biases, [[0.1 - error, 1 + error**2], [0.2 - error / 2, 4 + error**2]], atol=1e-5
    )


def test_long_sentences_are_cut_and_not_lost():
    stream = frequent_words(training_text(tokens_of("word " * 25_000)), 1)
    assert np.diff(stream.sentences).tolist() == [10_000, 10_000, 5_000]


@pytest.mark.parametrize("model", [name for name in PAPER_MODELS if name != "glove"])
def test_the_fast_engine_repeats_itself_and_learns_what_gensim_learns(model, text, themes):
    options = {
        "model": model,
        "epochs": 12,
        "rate": MODELS[model].rate,
        "dim": 24,
        "buckets": 20_000,
    }
    fast, again, reference = (
        train(text, Training(**options, engine=e)) for e in ("fast", "fast", "gensim")
    )
    assert np.array_equal(fast.matrix, again.matrix)
    words = list(themes.theme_of)
    labels = fcluster(linkage(unit(fast.of(words)), "ward"), 8, "maxclust")
    assert adjusted_rand_score(labels, list(themes.theme_of.values())) >= 0.9
    for measure in (lambda v: np.median(lengths(v.matrix)), lambda v: np.median(v.start_lengths)):
        assert measure(fast) == pytest.approx(measure(reference), rel=0.1)
    cosines = [(unit(v.of(words)) @ unit(v.of(words)).T).ravel() for v in (fast, reference)]
    assert np.corrcoef(cosines)[0, 1] > 0.9


def test_the_fast_engine_samples_as_gensim_does():
    from gensim.models import Word2Vec

    counts = np.array([90_000, 9_000, 900, 90, 10])
    model = Word2Vec(min_count=1)
    model.build_vocab_from_freq(dict(zip("abcde", counts.tolist(), strict=True)))
    np.testing.assert_allclose(
        keep_probabilities(counts), model.wv.expandos["sample_int"], rtol=1e-6
    )
    chances = Counter()
    for word, (threshold, other) in enumerate(alias_table(counts**0.75).tolist()):
        chances[word] += threshold / 2**32 / 5
        chances[other] += (1 - threshold / 2**32) / 5
    expected = np.diff(model.cum_table, prepend=0) / model.cum_table[-1]
    np.testing.assert_allclose([chances[word] for word in range(5)], expected, atol=1e-6)


def test_words_share_an_input_row_for_each_ngram_that_they_share():
    # <ab> has <ab, ab> and <ab>. <abc> has six n-grams, of which <ab is one.
    rows, bounds = input_rows(["ab", "abc"], 2_000_000)
    assert bounds.tolist() == [0, 4, 11]
    assert (rows[0], rows[4]) == (0, 1)
    assert len(set(rows[:4]) & set(rows[4:])) == 1
    assert set(rows) == set(range(10))
