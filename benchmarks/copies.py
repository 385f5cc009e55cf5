"""Finding near copies among 5,000 and 50,000 documents, beside datasketch's MinHash with LSH.

The documents are made: 300 words each, drawn by Zipf's law, with one formula that all share. One in
fifty is a reprint of another with a new first line.
"""

import csv
import tempfile
import time
from pathlib import Path

import numpy as np
from datasketch import MinHash, MinHashLSH

from clusterlab.corpus.sources import Reading
from clusterlab.pipeline.batches import read_files
from clusterlab.pipeline.copies import find_copies, store_fingerprints
from clusterlab.pipeline.inputs import corpus_files
from clusterlab.text.arrays import load_json
from clusterlab.text.tokens import Tokens

FORMULA = (
    "The prisoner was called upon for his defence, and he said that he knew nothing of it. " * 2
)


def made_texts(count: int) -> list[str]:
    random = np.random.default_rng(0)
    words = np.array(["".join(row) for row in random.choice(list("abcdefghijkl"), (30_000, 6))])
    weights = 1 / np.arange(1, len(words) + 1)
    drawn = random.choice(len(words), (count, 300), p=weights / weights.sum())
    texts = [f"{FORMULA}{' '.join(words[row])}." for row in drawn]
    for number in range(49, count, 50):
        texts[number] = f"Reprinted from the Gazette.\n{texts[number - 7]}"
    return texts


def ours(texts: list[str], folder: Path) -> tuple[float, int]:
    with (folder / "texts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("year", "text"), *((1850, text) for text in texts)])
    batch = folder / "batch"
    batch.mkdir()
    read_files(batch, lambda _: None, corpus_files(folder / "texts.csv", None, []), Reading(), True)
    started = time.process_time()
    store_fingerprints(batch, Tokens.load(batch))
    find_copies(folder, lambda _: None, [batch])
    seconds = time.process_time() - started
    return seconds, len(texts) - len({cells[0] for cells in load_json(folder, "shared")})


def peer(texts: list[str]) -> tuple[float, int]:
    started, index, copies = time.process_time(), MinHashLSH(0.8, 64), 0
    runs = (
        [b" ".join(words[at : at + 5]) for at in range(len(words) - 4)]
        for words in (text.encode().split() for text in texts)
    )
    for number, signature in enumerate(MinHash.generator(runs, num_perm=64)):
        copies += bool(index.query(signature))
        index.insert(number, signature)
    return time.process_time() - started, copies


if __name__ == "__main__":
    import scipy.cluster.hierarchy  # noqa: F401  (so that its import is not timed)

    for count in (5_000, 50_000):
        texts = made_texts(count)
        with tempfile.TemporaryDirectory() as scratch:
            seconds, copies = ours(texts, Path(scratch))
        peer_seconds, peer_copies = peer(texts)
        print(
            f"{count:,} documents, {count // 50} reprints: {copies} found in {seconds:.2f} s; "
            f"datasketch {peer_copies} in {peer_seconds:.2f} s ({peer_seconds / seconds:.1f} times)"
        )
