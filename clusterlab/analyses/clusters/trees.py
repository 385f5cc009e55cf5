"""The jobs that grow Ward's tree on each run's vectors, and cut it."""

from pathlib import Path

import numpy as np

from clusterlab.clustering.cuts import MAX_K, Cuts
from clusterlab.clustering.measures import mean_cosine
from clusterlab.clustering.tree import points_of
from clusterlab.embeddings.vectors import Vectors, is_finite, unit
from clusterlab.jobs.job import Job
from clusterlab.jobs.store import Entry
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.progress import Progress
from clusterlab.project.record import Run
from clusterlab.project.settings import Settings
from clusterlab.rows import Row
from clusterlab.text.arrays import load_array, load_json, save_arrays, save_json
from clusterlab.text.training import TrainingText

_TREE_VERSION, _CUTS_VERSION = 1, 1


def tree_jobs(plan: SlicePlan, run: Run[Entry], settings: Settings) -> list[Job]:
    """The jobs that grow and cut the tree of one run. Their entries are noted in `run`."""
    size = plan.facts["proper_nouns"] + plan.facts["adjectives"]
    cell = None if plan.control else (plan.name, run["model"])
    inputs = {"text": plan.entries["text"], "vectors": run["vectors"], "centre": settings.centre}
    growing = inputs | {"clustered": plan.entries["clustered"]}
    run["tree"] = Entry.of("tree", _TREE_VERSION, growing)
    cutting = inputs | {"tree": run["tree"], "k": max(settings.k, MAX_K)}
    run["cuts"] = Entry.of("cuts", _CUTS_VERSION, cutting)
    seconds, memory = 0.05 + (size / 1e4) ** 2, 50 * size * settings.dim
    return [
        Job(run["tree"], make_tree, growing, 2 * seconds, memory, cell, portable=True),
        Job(run["cuts"], make_cuts, cutting, seconds, memory, cell, portable=True),
    ]


def make_tree(
    folder: Path, progress: Progress, text: Path, vectors: Path, clustered: Path, centre: bool
) -> None:
    """Job: Ward's tree of the selected words that have a vector."""
    from clusterlab.clustering.ward import ward

    vocabulary, trained = load_json(text, "vocabulary"), Vectors.load(vectors)
    rows, kinds = load_array(clustered, "rows"), load_array(clustered, "kinds")
    covered = np.array([vocabulary[row] in trained.rows for row in rows], bool)
    words = [vocabulary[row] for row in rows[covered]]
    matrix = trained.of(words)
    facts: Row = {
        "words": len(words),
        "coverage": float(covered.mean()),
        "finite": is_finite(matrix),
    }
    save_arrays(folder, rows=rows[covered], kinds=kinds[covered])
    if facts["finite"] and len(words) > 2:
        points = points_of(matrix, kinds[covered], centre)
        save_arrays(folder, merges=ward(points))
        facts |= {
            "mean_cosine": mean_cosine(unit(matrix)),
            "growth": trained.growth(words),
        }
    save_json(folder, "facts", facts)


def make_cuts(
    folder: Path, progress: Progress, text: Path, vectors: Path, tree: Path, centre: bool, k: int
) -> None:
    """Job: cut and measure a tree, if there is one."""
    if not (tree / "merges.npy").exists():
        return
    training = TrainingText.load(text)
    rows, kinds = load_array(tree, "rows"), load_array(tree, "kinds")
    words = [training.vocabulary[row] for row in rows]
    points = points_of(Vectors.load(vectors).of(words), kinds, centre)
    Cuts.of(words, kinds, training.counts[rows], points, load_array(tree, "merges"), k).save(folder)
