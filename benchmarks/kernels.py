"""Our compiled code beside its peers, on one thread: training against gensim, Ward against SciPy."""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations, product
from statistics import mean, median
from typing import Any

import numpy as np
from reference import as_slice, as_tokens, men, novels
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from clusterlab.clustering.tree import cut
from clusterlab.clustering.ward import ward
from clusterlab.embeddings.models import MODELS, PAPER_MODELS, sized_buckets
from clusterlab.embeddings.parameters import Training
from clusterlab.embeddings.training import train
from clusterlab.embeddings.vectors import unit
from clusterlab.text import taggers
from clusterlab.text.selection import Criteria, select, tally
from clusterlab.text.tagging import capitals_of, tag_sentences
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText, training_text


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def selected_words(tokens: Tokens, text: TrainingText) -> list[str]:
    tagger = taggers.load(taggers.choose("builtin", "en", None, False)[0])
    tags = tag_sentences(tokens, np.arange(len(tokens.sentences) - 1), tagger, capitals_of(tokens))
    return [text.vocabulary[row] for row in select(text, tally(text, tags), Criteria(5)).rows]


def compare_training(epochs: int, seeds: int) -> None:
    tokens = as_tokens(novels(1900, 1909))
    text, tiny = training_text(tokens), as_slice(["one two three. " * 9])
    words, buckets = selected_words(tokens, text), sized_buckets(int(np.sum(text.counts >= 5)))

    def runs(model: str, engine: str) -> tuple[float, float, list[Any]]:
        """The median time, the mean MEN and each seed's clusters."""
        first = Training(model, epochs, MODELS[model].rate, buckets=buckets, engine=engine)
        train(tiny, first)  # loads the compiled code
        offset = seeds * (engine == "fast")
        made = [timed(train, text, replace(first, seed=offset + seed)) for seed in range(seeds)]
        clusters = [cut(ward(unit(vectors.of(words))), 8) for vectors, _ in made]
        return median(t for _, t in made), mean(men(vectors)[0] for vectors, _ in made), clusters

    for model in PAPER_MODELS:
        if model != "glove":
            (slow, theirs, reference), (quick, ours, own) = (
                runs(model, "gensim"),
                runs(model, "fast"),
            )
            between = mean(adjusted_rand_score(*pair) for pair in product(reference, own))
            within = mean(adjusted_rand_score(*pair) for pair in combinations(reference, 2))
            print(
                f"{model}: {slow / quick:.1f} times gensim ({quick:.1f} s, {slow:.1f} s); "
                f"MEN {ours:.3f}, gensim {theirs:.3f}; "
                f"ARI with gensim {between:.2f}, gensim with itself {within:.2f}",
                flush=True,
            )
        if model == "word2vec-sg":
            glove = runs("glove", "glove")[0]
            print(f"glove: {glove / slow:.2f} of that gensim time ({glove:.1f} s)", flush=True)


def compare_ward(words: int) -> None:
    random = np.random.default_rng(0)
    points = unit(
        random.normal(size=(200, 100))[random.integers(200, size=words)]
        + random.normal(size=(words, 100))
    )
    ward(points[:9])
    (ours, quick), (theirs, slow) = timed(ward, points), timed(linkage, points, "ward")
    same = adjusted_rand_score(cut(ours, 8), fcluster(theirs, 8, "maxclust"))
    print(f"Ward, {words:,} words: {slow / quick:.1f} times SciPy, ARI with it {same:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--words", type=int, default=20_000)
    options = parser.parse_args()
    with threadpool_limits(1):
        compare_training(options.epochs, options.seeds)
        compare_ward(options.words)


if __name__ == "__main__":
    main()
