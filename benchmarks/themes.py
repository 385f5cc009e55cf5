"""Whether two halves of a slice's documents, each run as a corpus, give the same themes."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import clusterlab


def agreement(first: pd.DataFrame, second: pd.DataFrame, column: str) -> float:
    both = first.merge(second, on="word")
    return float(adjusted_rand_score(both[f"{column}_x"], both[f"{column}_y"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("years", help="such as 1950-1959")
    parser.add_argument("--splits", type=int, default=3)
    parser.add_argument("--models", default="none", help="one, to measure the paper's method too")
    parser.add_argument("--keep", type=Path, help="a folder in which the project is kept")
    options = parser.parse_args()
    corpus = clusterlab.load_corpus(options.corpus, slice_by=options.years)
    sources, rows, words = corpus.documents["source"].to_numpy(), [], []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for split in range(options.splits):
            dealt, halves = np.random.default_rng(split).permutation(sources), []
            for others in (dealt[::2], dealt[1::2]):
                choices = clusterlab.Choices(excluded_documents=others.tolist())
                project = clusterlab.run(
                    corpus,
                    options.keep or scratch,
                    choices=choices,
                    models=options.models,
                    engine="fast",
                )
                themes = project.table("theme_words").query("slice == 'all'")
                halves.append(
                    (themes, None if options.models == "none" else project.table("clusters"))
                )
            for (own, clusters), (other, others_clusters) in (halves, halves[::-1]):
                row = {
                    "themes": agreement(own, other, "theme"),
                    "core": agreement(own[own["core"]], other, "theme"),
                    "core share": own["core"].mean(),
                    "largest": own["theme"].value_counts(normalize=True).max(),
                    "words": len(own),
                }
                if clusters is not None:
                    row["clusters"] = agreement(clusters, others_clusters, "cluster")
                rows.append(row)
                both = own.merge(other, on="word")
                like = both.groupby("theme_x")["theme_y"].transform(lambda t: t.mode()[0])
                words.append(both.assign(again=like == both["theme_y"]))
    print(pd.DataFrame(rows).agg(["mean", "min", "max"]).round(2))
    every = pd.concat(words)
    print(
        every.groupby(pd.cut(every["confidence_x"], [0, 0.3, 0.45, 0.6, 0.75, 1]))["again"]
        .mean()
        .round(2)
    )


if __name__ == "__main__":
    main()
