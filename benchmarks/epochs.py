"""The sweep behind the epochs of the `recommended` preset. Prints CSV; about an hour on one core.

The slices are the openings of the novels of 1910 to 1922. The 1900s are kept for reporting.
"""

import argparse
import time

import numpy as np
from reference import as_slice, men, novels

from clusterlab.embeddings.models import MODELS, PAPER_MODELS, sized_buckets
from clusterlab.embeddings.parameters import Training
from clusterlab.embeddings.training import train
from clusterlab.embeddings.vectors import unit

GRID = {
    20_000: (15, 30, 60, 120),
    60_000: (10, 20, 40, 80),
    200_000: (10, 20, 30, 60),
    600_000: (10, 20, 40),
    2_000_000: (5, 10, 20),
}
GLOVE_FACTOR = 3


def openings(size: int) -> list[str]:
    """About `size` words, from as many books as a slice of that size tends to have."""
    books = [text.split(" ") for text in novels(1910, 1922)][: max(4, size // 40_000)]
    share = size / sum(len(" ".join(book).split()) for book in books)
    return [" ".join(book[: round(len(book) * share)]) for book in books]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=list(GRID), choices=list(GRID))
    parser.add_argument("--models", nargs="+", default=list(PAPER_MODELS), choices=list(MODELS))
    parser.add_argument("--engine", default="fast", choices=["fast", "gensim"])
    options = parser.parse_args()
    print("words,model,epochs,men,men_pairs,mean_cosine,growth,seconds")
    for size in options.sizes:
        text = as_slice(openings(size))
        buckets = sized_buckets(int(np.sum(text.counts >= 5)))
        for model in options.models:
            for step in GRID[size]:
                epochs = step * GLOVE_FACTOR if model == "glove" else step
                started = time.process_time()
                rate = MODELS[model].rate
                training = Training(model, epochs, rate, buckets=buckets, engine=options.engine)
                vectors = train(text, training)
                seconds = time.process_time() - started
                rho, pairs = men(vectors)
                cosine = np.sum(unit(vectors.matrix).mean(axis=0) ** 2)
                figures = f"{rho:.3f},{pairs},{cosine:.3f},{vectors.growth(vectors.words):.1f}"
                print(f"{len(text.ids)},{model},{epochs},{figures},{seconds:.1f}", flush=True)


if __name__ == "__main__":
    main()
