"""The public data that the benchmarks measure on, and the score of vectors against it."""

import csv
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from clusterlab.embeddings.vectors import Vectors, unit
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText, training_text
from clusterlab.text.writer import TokenWriter

DATA = Path(os.environ.get("CLUSTERLAB_DATA", Path(__file__).parents[2] / "shared" / "data"))


def novels(first: int, last: int) -> list[str]:
    """The texts of the novels from these years."""
    with (DATA / "novels" / "metadata.csv").open(encoding="utf-8") as table:
        names = [row["file"] for row in csv.DictReader(table) if first <= int(row["year"]) <= last]
    return [(DATA / "novels" / "texts" / name).read_text(encoding="utf-8") for name in names]


def as_tokens(texts: Iterable[str]) -> Tokens:
    """Texts as written."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        writer = TokenWriter(Path(folder))
        for text in texts:
            writer.add([text])
        writer.close()
        return Tokens.load(Path(folder))


def as_slice(texts: Iterable[str]) -> TrainingText:
    """Texts as training sees them."""
    return training_text(as_tokens(texts))


def men(vectors: Vectors) -> tuple[float, int]:
    """Spearman's rho against the MEN ratings, and the number of pairs that have vectors."""
    lines = (DATA / "wordsim" / "EN-MEN-TR-3k.txt").read_text(encoding="utf-8").splitlines()
    rated = [line.split() for line in lines]
    known = [(a, b, float(r)) for a, b, r in rated if a in vectors.rows and b in vectors.rows]
    left, right, ratings = map(list, zip(*known, strict=True))
    cosines = np.sum(unit(vectors.of(left)) * unit(vectors.of(right)), axis=1)
    return float(spearmanr(cosines, ratings).statistic), len(known)
