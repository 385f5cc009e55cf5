"""How time and memory grow: with the words of a slice, and with the words to be clustered."""

import argparse
import string
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from measuring import measured
from reference import as_slice

from clusterlab.clustering.cuts import Cuts
from clusterlab.clustering.ward import ward
from clusterlab.embeddings.fast_engine import train_fast
from clusterlab.embeddings.gensim_engine import train_gensim
from clusterlab.embeddings.glove import train_glove
from clusterlab.embeddings.models import MODELS, PAPER_MODELS, sized_buckets
from clusterlab.embeddings.parameters import Training
from clusterlab.embeddings.stream import frequent_words
from clusterlab.embeddings.vectors import unit
from clusterlab.text.training import TrainingText

_ENGINES = {"gensim": train_gensim, "fast": train_fast, "glove": train_glove}
_TYPES, _DOCUMENT, _SENTENCE = 1_000_000, 20_000, 20


def write_corpus(folder: Path, words: int) -> None:
    """Words drawn by Zipf's law with a steeper tail, as in large corpora. Every twelfth is a name.

    They are drawn independently, so more pairs of them meet than in real text.
    """
    random = np.random.default_rng(0)
    ranks = np.arange(1, _TYPES + 1)
    shares = np.cumsum(1 / (ranks + 2.7) / (1 + ranks / 12_000))
    letters = random.choice(list(string.ascii_lowercase), (_TYPES, 12))
    sizes = np.clip(np.log(ranks) * 0.6 + random.integers(1, 4, _TYPES), 2, 12).astype(int)
    types = np.array(
        ["".join(row[:size]) for row, size in zip(letters, sizes, strict=True)], object
    )
    types[100::12] = [word.title() for word in types[100::12]]
    folder.mkdir()
    for number in range(words // _DOCUMENT):
        drawn = types[np.searchsorted(shares, random.random(_DOCUMENT) * shares[-1])]
        text = " ".join(" ".join(row) + "." for row in drawn.reshape(-1, _SENTENCE))
        (folder / f"1900_{number:06}.txt").write_text(text, encoding="ascii")


def microseconds(text: TrainingText, model: str, engine: str) -> float:
    """For a word and an epoch, without setting up.

    GloVe gets all pairs. The others get the whole vocabulary, and the first three million words.
    """
    stream, marks = frequent_words(text, 5), []
    share_kept = len(stream.ids) / len(text.ids)
    if model != "glove":
        sentences = stream.sentences[stream.sentences <= 3e6]
        stream = replace(stream, ids=stream.ids[: sentences[-1]], sentences=sentences)
    buckets = sized_buckets(len(stream.words))
    training = Training(model, 1, MODELS[model].rate, buckets=buckets, engine=engine)
    _ENGINES[engine](stream, training, lambda share: marks.append((share, time.process_time())))
    (first, start), (last, end) = marks[0], marks[-1]
    return (end - start) / (last - first) / len(stream.ids) * share_kept * 1e6


def whole_run(corpus: Path, project: Path) -> None:
    reading = measured("-m", "clusterlab", "inspect", corpus)
    print(f"  reading: {reading.seconds:.1f} s, {reading.largest_gb:.2f} GB a process")
    flags = "--epochs", 1, "--tagger", "builtin", "--engine", "fast"
    run = measured("-m", "clusterlab", "run", corpus, "--out", project, *flags)
    print(f"  a run of one epoch: {run.seconds:.0f} s, {run.largest_gb:.2f} GB a process")


def slices(millions: list[float], runs: bool) -> None:
    for size in millions:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            write_corpus(corpus := Path(folder, "corpus"), int(size * 1e6))
            text = as_slice(path.read_text("ascii") for path in sorted(corpus.iterdir()))
            print(f"{size:g} M words, {np.sum(text.counts >= 5):,} with a vector")
            for model in PAPER_MODELS:
                engines = ("glove",) if model == "glove" else ("gensim", "fast")
                costs = (f"{engine} {microseconds(text, model, engine):.2f}" for engine in engines)
                print(f"  {model}, µs a word and epoch: {', '.join(costs)}", flush=True)
            if runs:
                whole_run(corpus, Path(folder, "project"))


def cluster(number: int) -> None:
    random = np.random.default_rng(0)
    centres = random.standard_normal((200, 100), np.float32)[random.integers(200, size=number)]
    points = unit(centres + random.standard_normal((number, 100), np.float32))
    kinds, counts = random.integers(1, 3, number), random.integers(5, 500, number)
    Cuts.of(list(map(str, range(number))), kinds, counts, points, ward(points), 8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=float, nargs="*", default=[3, 30])
    parser.add_argument("--runs", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--clustered", type=int, default=100_000)
    options = parser.parse_args()
    slices(options.millions, options.runs)
    if options.clustered:
        code = f"import sys; sys.path[0] = {sys.path[0]!r}; import scale; scale.cluster({options.clustered})"
        cost = measured("-c", code)
        print(
            f"Ward and all measures, {options.clustered:,} words: "
            f"{cost.seconds:.0f} s, {cost.largest_gb:.2f} GB"
        )


if __name__ == "__main__":
    main()
