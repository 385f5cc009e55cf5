"""Our compiled code beside its peers, on one thread: training against gensim, Ward against SciPy."""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from reference import as_slice, men, novels
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from clusterlab.clustering.tree import cut
from clusterlab.clustering.ward import ward
from clusterlab.embeddings.models import MODELS, Training, sized_buckets
from clusterlab.embeddings.training import train
from clusterlab.embeddings.vectors import unit


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def compare_training(epochs: int) -> None:
    text, tiny = as_slice(novels(1900, 1909)), as_slice(["one two three. " * 9])
    buckets = sized_buckets(int(np.sum(text.counts >= 5)))
    for model, kind in MODELS.items():
        found = {}
        for engine in ("fast",) if model == "glove" else ("gensim", "fast"):
            training = Training(model, epochs, kind.usual_rate, buckets=buckets, engine=engine)
            train(tiny, training)  # loads the compiled code
            vectors, seconds = timed(train, text, training)
            found[engine] = seconds, men(vectors)[0]
        if model == "word2vec-sg":
            skip_gram = found["gensim"][0]
        if model == "glove":
            print(
                f"glove: {found['fast'][0] / skip_gram:.2f} of gensim skip-gram's time", flush=True
            )
        else:
            (slow, theirs), (quick, ours) = found.values()
            print(
                f"{model}: {slow / quick:.1f} times gensim, MEN {ours:.3f} / {theirs:.3f}",
                flush=True,
            )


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
    parser.add_argument("--words", type=int, default=20_000)
    options = parser.parse_args()
    with threadpool_limits(1):
        compare_training(options.epochs)
        compare_ward(options.words)


if __name__ == "__main__":
    main()
