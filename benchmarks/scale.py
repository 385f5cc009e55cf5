"""How time and memory grow: with the words of a slice, and with the words to be clustered."""

import argparse
import string
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measuring import measured

from clusterlab.clustering.cuts import Cuts
from clusterlab.clustering.ward import ward
from clusterlab.embeddings.models import MODELS, Training, sized_buckets
from clusterlab.embeddings.training import train
from clusterlab.embeddings.vectors import unit
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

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


def epoch_times(project: Path, engine: str) -> dict[str, float]:
    """Microseconds for a word and an epoch, without the time of setting up."""
    text, times = Results(ProjectFolder(project)).text("1900s"), {}
    buckets = sized_buckets(int(np.sum(text.counts >= 5)))
    for model, kind in MODELS.items():
        marks = []
        training = Training(
            model, 1 + 2 * (model == "glove"), kind.usual_rate, 0, 100, 5, 5, buckets, engine
        )
        train(text, training, lambda share, marks=marks: marks.append((share, time.process_time())))
        (first, start), (last, end) = marks[0], marks[-1]
        times[model] = (end - start) / (last - first) / training.epochs / len(text.ids) * 1e6
    return times


def slices(millions: list[float], engine: str) -> None:
    for size in millions:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            corpus, project = Path(folder, "corpus"), Path(folder, "project")
            write_corpus(corpus, int(size * 1e6))
            reading = measured("-m", "clusterlab", "inspect", corpus)
            flags = "--epochs", 1, "--tagger", "builtin", "--engine", engine
            run = measured("-m", "clusterlab", "run", corpus, "--out", project, *flags)
            facts = Results(ProjectFolder(project)).slices["1900s"]["facts"]
            print(
                f"{size:g} M words, {facts['vocabulary']:,} with a vector, "
                f"{facts['proper_nouns'] + facts['adjectives']:,} clustered\n"
                f"  reading: {reading.seconds:.1f} s, {reading.largest_gb:.2f} GB a process\n"
                f"  a run of one epoch: {run.seconds:.0f} s, {run.largest_gb:.2f} GB a process"
            )
            for model, cost in epoch_times(project, engine).items():
                print(f"  {model}: {cost:.3f} µs a word and epoch", flush=True)


def cluster(number: int) -> None:
    random = np.random.default_rng(0)
    centres = random.standard_normal((200, 100), np.float32)[random.integers(200, size=number)]
    points = unit(centres + random.standard_normal((number, 100), np.float32))
    kinds, counts = random.integers(1, 3, number), random.integers(5, 500, number)
    Cuts.of(list(map(str, range(number))), kinds, counts, points, ward(points), 8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=float, nargs="*", default=[3, 30])
    parser.add_argument("--engine", default="fast")
    parser.add_argument("--clustered", type=int, default=100_000)
    options = parser.parse_args()
    slices(options.millions, options.engine)
    if options.clustered:
        code = f"import sys; sys.path[0] = {sys.path[0]!r}; import scale; scale.cluster({options.clustered})"
        cost = measured("-c", code)
        print(
            f"Ward and all measures, {options.clustered:,} words: "
            f"{cost.seconds:.0f} s, {cost.largest_gb:.2f} GB"
        )


if __name__ == "__main__":
    main()
