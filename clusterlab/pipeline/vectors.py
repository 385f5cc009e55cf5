"""The vectors of each slice, model and seed: trained, or taken from a file."""

from collections.abc import Sequence
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from typing import cast

import numpy as np

from clusterlab.embeddings.files import constituent_files, read_vectors
from clusterlab.embeddings.models import engine_of
from clusterlab.embeddings.parameters import Training
from clusterlab.embeddings.training import train
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.job import Job
from clusterlab.jobs.store import Entry
from clusterlab.pipeline import costs
from clusterlab.pipeline.inputs import file_hash, unchanged
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.pipeline.training import training_of
from clusterlab.progress import Progress
from clusterlab.project.record import Run
from clusterlab.project.settings import Attachment, Settings
from clusterlab.text.training import TrainingText

_IMPORT_VERSION = 1


def attachment_job(attached: Attachment, plans: Sequence[SlicePlan], min_count: int) -> Job:
    """One pass over a vector file, for the words of all the slices that it is attached to."""
    texts = [plan.entries["text"] for plan in plans if attached.slice in (None, plan.name)]
    return import_job(attached.path, texts, min_count)


def import_job(file: str, texts: list[Entry], min_count: int, also: Sequence[str] = ()) -> Job:
    """The job that takes from a vector file the words that these texts train, and some others."""
    paths = vector_files(file)
    hashes = [file_hash(path) for path in paths]
    entry = Entry.of("vectors", _IMPORT_VERSION, hashes, texts, min_count, *also)
    files = dict(zip(paths, hashes, strict=True))
    arguments = {"files": files, "texts": texts, "min_count": min_count, "also": also}
    return Job(entry, import_vectors, arguments, 0.1 + paths[0].stat().st_size / 5e7)


def vector_jobs(plan: SlicePlan, settings: Settings) -> list[Job]:
    """The training jobs of one slice, the longest first. Its runs are noted in `plan`."""
    words, vocabulary = plan.facts["tokens"], plan.facts["vocabulary"]
    jobs = []
    for model in settings.models:
        for repeat in range(1 if plan.control else settings.repeats):
            training = training_of(settings, model, words, vocabulary, settings.seed + repeat)
            resample = settings.resample and repeat > 0
            arguments = {"text": plan.entries["text"], "training": training, "resample": resample}
            code = engine_of(training).version, training.engine == "gensim" and version("gensim")
            entry = Entry.of("vectors", code, arguments | {"training": training.key()})
            seconds = costs.training_seconds(training, words)
            memory = costs.training_memory(training, words, vocabulary)
            cell = None if plan.control else (plan.name, model)
            jobs.append(Job(entry, make_vectors, arguments, seconds, memory, cell, portable=True))
            plan.runs.append(
                cast(Run[Entry], training.key() | {"repeat": repeat, "vectors": entry})
            )
    return sorted(jobs, key=lambda job: -job.seconds)


def make_vectors(
    folder: Path, progress: Progress, text: Path, training: Training, resample: bool
) -> None:
    """Job: train one model."""
    words = TrainingText.load(text)
    train(words.resampled(training.seed) if resample else words, training, progress).save(folder)


def import_vectors(
    folder: Path,
    progress: Progress,
    files: dict[Path, str],
    texts: list[Path],
    min_count: int,
    also: Sequence[str],
) -> None:
    """Job: take from a vector file the words that the slices train, and some others."""
    wanted = set(also)
    for text in map(TrainingText.load, texts):
        wanted.update(text.vocabulary[: np.count_nonzero(text.counts >= min_count)])
    with ExitStack() as stack:
        for path, expected in files.items():
            stack.enter_context(unchanged(path, expected))
        read_vectors(next(iter(files)), wanted).save(folder)


def check_attachments(settings: Settings, slices: Sequence[str]) -> None:
    """Refuse, before any long work, vectors that are missing or attached to no slice."""
    for one in settings.attachments():
        vector_files(one.path)
        if one.slice is not None and one.slice not in slices:
            raise ClusterLabError(
                f"{one.path} is attached to “{one.slice}”, which is not among the slices."
            )


def vector_files(path: str) -> list[Path]:
    """A vector file and those that belong with it, which must all be there."""
    paths = constituent_files(Path(path))
    if missing := [one for one in paths if not one.is_file()]:
        raise ClusterLabError(f"The vector file {missing[0]} does not exist. Check the path.")
    return paths
