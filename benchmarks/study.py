"""A whole study by ClusterLab and by a plain script, one after the other: time, memory, quality."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from measuring import measured
from reference import DATA, men

from clusterlab.embeddings.models import PAPER_MODELS
from clusterlab.embeddings.vectors import Vectors
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

FOUR = [model for model in PAPER_MODELS if model != "glove"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slices", default="1850s,1860s,1870s")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument(
        "--tagger",
        choices=["first", "current"],
        default="first",
        help="the plain script's tagger; the first release's needs git's history",
    )
    options = parser.parse_args()
    slices, corpus = options.slices.split(","), DATA / "novels"

    def show(name, cost, vectors_of):
        quality = [np.mean([men(vectors_of(one, model))[0] for one in slices]) for model in FOUR]
        print(
            f"{name:<8}{cost.seconds:7.1f} s {plain.seconds / cost.seconds:5.2f} x "
            f"{cost.total_gb:5.2f} GB  MEN {' '.join(f'{rho:.3f}' for rho in quality)}",
            flush=True,
        )

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        out = Path(folder)
        print(f"MEN is the mean over slices, for {', '.join(FOUR)}.")
        script = Path(__file__).with_name("plain.py")
        plain = measured(script, corpus, out, options.slices, options.epochs, options.tagger)
        show("plain", plain, lambda one, model: Vectors.load(out / one / model))
        for engine in ("gensim", "fast"):
            command = [
                *("-m", "clusterlab", "run", corpus, "--out", out / engine, "--engine", engine),
                *("--slices", options.slices, "--epochs", options.epochs),
                *("--tagger", "builtin", "--models", ",".join(FOUR)),
            ]
            cold = measured(*command)
            show(engine, cold, Results(ProjectFolder(out / engine)).vectors)
            for name, flags in (("rerun", ()), ("new k", ("--k", 6))):
                again = measured(*command, *flags).seconds
                print(f"  {name:<6}{again:7.1f} s {again / cold.seconds:6.1%} of the cold run")


if __name__ == "__main__":
    main()
