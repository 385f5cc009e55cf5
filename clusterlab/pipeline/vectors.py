"""The third stage: for each slice, model and seed, the vectors, their tree and its cuts."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from clusterlab.clustering.cuts import SWEEP, Cuts
from clusterlab.clustering.measures import mean_cosine
from clusterlab.clustering.tree import points_of
from clusterlab.embeddings.files import companions, read_vectors
from clusterlab.embeddings.models import Training
from clusterlab.embeddings.training import train
from clusterlab.embeddings.vectors import Vectors, is_finite, unit
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.job import Job
from clusterlab.jobs.store import Entry
from clusterlab.pipeline import costs
from clusterlab.pipeline.reading import file_hash
from clusterlab.pipeline.tokens import Progress, SlicePlan
from clusterlab.project.settings import Attachment, Settings
from clusterlab.text.arrays import load_array, load_json, save_arrays, save_json
from clusterlab.text.training import TrainingText

_VERSIONS = {"gensim": 1, "fast": 1, "glove": 1, "attached": 1, "tree": 1, "cuts": 1}
"""Raise one when the code behind it gives other results."""


def attachment_job(attached: Attachment, plans: Sequence[SlicePlan], min_count: int) -> Job:
    """One pass over a vector file, for the words of all the slices that it is attached to."""
    path = Path(attached.path)
    texts = [plan.entries["text"] for plan in plans if attached.slice in (None, plan.name)]
    hashes = [file_hash(one) for one in companions(path)]
    entry = Entry.of("vectors", _VERSIONS["attached"], hashes, texts, min_count)
    arguments = {"path": path, "texts": texts, "min_count": min_count}
    return Job(entry, import_vectors, arguments, 0.1 + path.stat().st_size / 5e7)


def vector_jobs(plan: SlicePlan, settings: Settings) -> list[Job]:
    """The training jobs of one slice, the longest first. Its runs are noted in `plan`."""
    words, vocabulary = plan.facts["tokens"], plan.facts["vocabulary"]
    jobs = []
    for model in settings.models:
        for repeat in range(1 if plan.control else settings.repeats):
            training = costs.training_of(settings, model, words, vocabulary, settings.seed + repeat)
            resample = settings.resample and repeat > 0
            arguments = {"text": plan.entries["text"], "training": training, "resample": resample}
            code = _VERSIONS[training.engine], training.engine == "gensim" and version("gensim")
            entry = Entry.of("vectors", code, arguments)
            seconds = costs.training_seconds(training, words)
            memory = costs.training_memory(training, words, vocabulary)
            cell = None if plan.control else (plan.name, model)
            jobs.append(Job(entry, make_vectors, arguments, seconds, memory, cell, portable=True))
            plan.runs.append({**asdict(training), "repeat": repeat, "vectors": entry})
    return sorted(jobs, key=lambda job: -job.seconds)


def model_jobs(
    plan: SlicePlan, settings: Settings, attached: Sequence[tuple[Attachment, Entry]]
) -> list[Job]:
    """Those, and then the trees of all its vectors."""
    jobs = vector_jobs(plan, settings)
    for one, entry in attached if not plan.control else ():
        if one.slice in (None, plan.name):
            plan.runs.append(
                {"model": one.name, "engine": "attached", "repeat": 0, "vectors": entry}
            )
    return jobs + [job for run in plan.runs for job in _tree_jobs(plan, run, settings)]


def _tree_jobs(plan: SlicePlan, run: dict[str, Any], settings: Settings) -> list[Job]:
    size = plan.facts["proper_nouns"] + plan.facts["adjectives"]
    cell = None if plan.control else (plan.name, run["model"])
    inputs = {"text": plan.entries["text"], "vectors": run["vectors"], "centre": settings.centre}
    growing = inputs | {"clustered": plan.entries["clustered"]}
    run["tree"] = Entry.of("tree", _VERSIONS["tree"], growing)
    cutting = inputs | {"tree": run["tree"], "k": max(settings.k, SWEEP)}
    run["cuts"] = Entry.of("cuts", _VERSIONS["cuts"], cutting)
    seconds, memory = 0.05 + (size / 1e4) ** 2, 50 * size * settings.dim
    return [
        Job(run["tree"], make_tree, growing, 2 * seconds, memory, cell, portable=True),
        Job(run["cuts"], make_cuts, cutting, seconds, memory, cell, portable=True),
    ]


def make_vectors(
    folder: Path, progress: Progress, text: Path, training: Training, resample: bool
) -> None:
    """Job: train one model."""
    words = TrainingText.load(text)
    train(words.resampled(training.seed) if resample else words, training, progress).save(folder)


def import_vectors(
    folder: Path,
    progress: Progress,
    path: Path,
    texts: list[Path],
    min_count: int,
    also: Sequence[str] = (),
) -> None:
    """Job: take from a vector file the words that the slices train, and some others."""
    wanted = set(also)
    for text in map(TrainingText.load, texts):
        wanted.update(text.vocabulary[: np.count_nonzero(text.counts >= min_count)])
    read_vectors(path, wanted).save(folder)


def make_tree(
    folder: Path, progress: Progress, text: Path, vectors: Path, clustered: Path, centre: bool
) -> None:
    """Job: Ward's tree and a flat map of the selected words that have a vector."""
    from sklearn.decomposition import PCA

    from clusterlab.clustering.ward import ward

    vocabulary, trained = load_json(text, "vocabulary"), Vectors.load(vectors)
    rows, kinds = load_array(clustered, "rows"), load_array(clustered, "kinds")
    covered = np.array([vocabulary[row] in trained.rows for row in rows], bool)
    words = [vocabulary[row] for row in rows[covered]]
    matrix = trained.of(words)
    facts: dict[str, Any] = {
        "words": len(words),
        "coverage": float(covered.mean()),
        "finite": is_finite(matrix),
    }
    save_arrays(folder, rows=rows[covered], kinds=kinds[covered])
    if facts["finite"] and len(words) > 2:
        points = points_of(matrix, kinds[covered], centre)
        projection = PCA(2, svd_solver="covariance_eigh")
        flat = projection.fit_transform(points).astype(np.float32)
        save_arrays(folder, merges=ward(points), map=np.nan_to_num(flat))
        facts |= {
            "mean_cosine": mean_cosine(unit(matrix)),
            "growth": trained.growth(words),
            "map_share": float(np.nan_to_num(projection.explained_variance_ratio_).sum()),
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


def check_attachments(settings: Settings, slices: Sequence[str]) -> None:
    """Refuse, before any long work, vectors that are missing or attached to no slice."""
    for one in settings.attachments():
        for path in companions(Path(one.path)):
            if not path.is_file():
                raise ClusterLabError(f"The vector file {path} does not exist. Check the path.")
        if one.slice is not None and one.slice not in slices:
            raise ClusterLabError(
                f"{one.path} is attached to “{one.slice}”, which is not among the slices."
            )
