"""How often a rate's interval holds the corpus's rate: `python benchmarks/intervals.py PROJECT QUERY…`."""

import sys

import numpy as np

import clusterlab
from clusterlab.statistics.rates import rate_intervals

SAMPLES, SIZES = 2_000, (2, 5, 20, 100)


def main(project: str, *queries: str) -> None:
    """Print the coverage of each query in random samples of documents, for each sample size."""
    table, draw = clusterlab.open_project(project).documents(queries), np.random.default_rng(0)
    words = table["words"].to_numpy()
    print("documents in a sample:", *SIZES)
    for name in table.filter(regex="^hits_"):
        hits, held = table[name].to_numpy(), []
        rate = hits.sum() / words.sum()
        for size in SIZES:
            drawn, groups = draw.integers(len(hits), size=SAMPLES * size), np.arange(SAMPLES)
            low, high = rate_intervals(hits[drawn], words[drawn], groups.repeat(size), SAMPLES).T
            held.append(f"{np.mean((low <= rate) & (rate <= high)):.3f}")
        print(name, *held)


if __name__ == "__main__":
    main(*sys.argv[1:])
