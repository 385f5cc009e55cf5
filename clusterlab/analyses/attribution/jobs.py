"""Attribution as jobs: the documents as windows, then one job a fold, then the tables."""

import math
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from clusterlab.analyses.attribution.effort import Effort, check_installed
from clusterlab.analyses.attribution.labels import SLICE, label_documents
from clusterlab.analyses.attribution.outcome import Attribution, Ranked
from clusterlab.analyses.attribution.rows import make_tables
from clusterlab.analyses.attribution.settings import AttributionSettings
from clusterlab.analyses.attribution.windows import Windows
from clusterlab.errors import ClusterLabError, counted, duration
from clusterlab.jobs.job import Job, RequiredModel
from clusterlab.jobs.scheduler import one_step
from clusterlab.jobs.store import Entry, Store
from clusterlab.pipeline.catalogue import provenance
from clusterlab.pipeline.context import RunContext
from clusterlab.pipeline.inputs import file_hash
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.pipeline.tags import choose_tagger, tagging_jobs
from clusterlab.pipeline.tokens import text_jobs
from clusterlab.progress import Event, Progress
from clusterlab.rows import Row
from clusterlab.text.arrays import Array, load_json, save_arrays, save_json
from clusterlab.text.lemmas import check_language, lemmatiser
from clusterlab.text.tokeniser import folded
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText

_WINDOWS_VERSION, _FOLD_VERSION, _TABLES_VERSION = 1, 2, 3
_TUNING = ("learning_rate", "weight_decay", "batch_size", "train_windows")


def run(context: RunContext, settings: AttributionSettings) -> Attribution:
    """Cross-validate a classifier of two labels, and rank the words that it relies on. Stored
    work is reused, so a finished fold is never trained again."""
    check_installed()
    source, scheduler, notify = context.source, context.scheduler, context.notify
    language = source.settings.language
    settings = settings.resolved(language)
    assert settings.model
    if settings.lemmas:
        check_language(language)
    found, catalogue = source.read(SLICE in (settings.label, settings.group), scheduler, notify)
    labelling = label_documents(catalogue, settings)
    for note in labelling.notes:
        notify(Event("warning", note))

    plan = SlicePlan.of("", labelling.documents)
    reading = source.settings.resolved().changed(join_names=False, min_count=1)
    jobs = text_jobs(plan, reading, {})
    arguments: Row = {"tokens": plan.entries["tokens"], "model": settings.model}
    arguments |= {"window": settings.window, "lemmas": language if settings.lemmas else ""}
    entry = _windows_entry(arguments, scheduler.store)
    cutting = Job(entry, make_windows, arguments, 5, 1 << 30)
    notify(
        Event(
            "note",
            f"The model is {settings.model}. It is downloaded if it is not on this computer.",
        )
    )
    scheduler.run("Preparing", [one_step([*jobs, cutting])])
    windows = Windows.load(scheduler.result(cutting.entry))
    facts = load_json(scheduler.result(cutting.entry), "facts")
    try:
        tagged = all(one.found.tagged for one in labelling.documents)
        tagger, _ = choose_tagger(reading, context.folder.read(), tagged)
        scheduler.run(
            "Tagging", [one_step(tagging_jobs(plan, reading, tagger, plan.words, scheduler.store))]
        )
        tally: Entry | None = plan.entries["tally"]
        scheduler.result(plan.entries["tally"])
    except ClusterLabError as error:
        notify(
            Event("warning", f"Words are not marked as adjectives or proper nouns. {error.note}")
        )
        tally = None

    count = int(labelling.folds.max()) + 1
    effort = Effort(settings.changed(folds=count), len(windows.pieces), len(windows.bounds) - 1)
    epochs, stages = effort.epochs, effort.seconds(facts["weights"])
    shared = {
        "windows": cutting.entry,
        "text": plan.entries["text"],
        **{name: getattr(labelling, name) for name in ("labels", "groups", "folds")},
        "options": {
            name: getattr(settings, name)
            for name in (*_TUNING, "model", "dropout", "steps", "seed")
        }
        | {"epochs": epochs, "explain_windows": settings.explain_windows},
    }
    key = _FOLD_VERSION, version("transformers"), shared
    entries = [Entry.of("fold", *key, fold) for fold in range(count)]
    left = sum(not scheduler.store.has(entry) for entry in entries)
    device = _device(context) if left else "cpu"
    # One fold at a time on a GPU, whose memory we cannot share out.
    memory = 1 << 60 if device != "cpu" else (1 << 30) + 32 * facts["parameters"]
    required_model = RequiredModel(
        f"the same {settings.model}", _found_here, (settings.model, _identity(settings.model))
    )
    folds = [
        Job(
            entry,
            make_fold,
            shared | {"fold": fold, "stages": stages},
            sum(stages),
            memory,
            portable=True,
            required_model=required_model,
        )
        for fold, entry in enumerate(entries)
    ]
    if left:
        seconds = sum(stages) * math.ceil(left / context.cores)
        time = f"which takes {duration(seconds)}" if device == "cpu" else f"on the GPU ({device})"
        notify(
            Event(
                "note",
                f"Training {counted(left, 'fold')} for {counted(epochs, 'epoch')}, {time}. {effort.note}".strip(),
            )
        )
    scheduler.finish("Training folds", folds)

    arguments = {
        "folds": [job.entry for job in folds],
        "tokens": plan.entries["tokens"],
        "text": plan.entries["text"],
        "tally": tally,
        "documents": [
            (d.name, g) for d, g in zip(labelling.documents, labelling.grouping.names, strict=True)
        ],
        "values": labelling.values,
        "labels": labelling.labels,
        "groups": labelling.groups,
        "grouping": (labelling.grouping.column, labelling.grouping.statement),
        "lemmas": language if settings.lemmas else "",
    }
    versions = _lemmatiser_version(arguments["lemmas"])
    tables = Job(
        Entry.of("rankings", _TABLES_VERSION, arguments, *versions), make_tables, arguments
    )
    scheduler.finish("Ranking", [tables])
    return Attribution(
        **provenance(source, found, catalogue, scheduler),
        settings=settings,
        model_revision=facts["revision"],
        notes=[*labelling.notes, *filter(None, [effort.note])],
        parts=(Ranked(tables.entry, plan.entries["tokens"], plan.entries["text"]),),
    )


def _device(context: RunContext) -> str:
    """The device that torch would train on. A worker is asked in each run, since a project may
    move to another computer."""
    job = Job(Entry.of("device", context.source.started), find_device, {}, 1, 1 << 29)
    (folder,) = context.scheduler.finish("Preparing", [job])
    device = str(load_json(folder, "device"))
    context.scheduler.forget([job.entry])
    with suppress(OSError):  # If it stays, it is only an unused entry.
        context.scheduler.store.discard(folder, 1)
    return device


def find_device(folder: Path, progress: Progress) -> None:
    """Job: save the name of the device that torch would train on. Only a worker loads torch."""
    from clusterlab.analyses.attribution.encoder import device

    save_json(folder, "device", device())


def _lemmatiser_version(lemmas: str) -> list[str]:
    """The lemmatiser's version for a store key, or nothing if no language is lemmatised."""
    return [version("simplemma")] if lemmas else []


def _windows_entry(arguments: Row, store: Store) -> Entry:
    """The store entry for the documents' windows under a model.

    A model's revision is known only once it is fetched, so the first has no part in the key. Any
    other revision that is later found on the disk under that name does.
    """
    model = arguments["model"]
    versions = _lemmatiser_version(arguments["lemmas"])
    key = _WINDOWS_VERSION, arguments, _fingerprint(Path(model)), *versions
    first, revision = Entry.of("windows", *key), _revision_on_disk(model)
    exact = Entry.of("windows", *key, revision)
    if not revision or not (store.has(first) or store.has(exact)):
        return first
    same = store.has(first) and load_json(store.path(first), "facts")["revision"] == revision
    return first if same else exact


def _revision_on_disk(model: str) -> str | None:
    """The commit of a Hugging Face model in the local cache. None for a folder or if absent."""
    from huggingface_hub import try_to_load_from_cache

    try:
        config = None if Path(model).exists() else try_to_load_from_cache(model, "config.json")
    except ValueError:  # No model can have such a name, and loading it says so.
        return None
    return Path(config).parent.name if isinstance(config, str) else None


def _identity(model: str) -> list[str | None]:
    """What must match for two computers to have the same model: versions and file hashes."""
    return [version("transformers"), _revision_on_disk(model), *_fingerprint(Path(model))]


def _found_here(model: str, identity: list[str | None]) -> Row | None:
    """An empty dict if this computer has the model with that identity, and otherwise None."""
    return {} if _identity(model) == identity else None


def _fingerprint(model: Path) -> list[str]:
    """The hash of each file in a model's folder, since it may be replaced under the same name."""
    files = sorted(model.iterdir()) if model.is_dir() else []
    return [file_hash(path) for path in files if path.is_file()]


def make_windows(
    folder: Path, progress: Progress, tokens: Path, model: str, window: int, lemmas: str
) -> None:
    """Job: fetch the model, and cut the documents for it. `lemmas` is their language, if wanted."""
    from clusterlab.analyses.attribution.encoder import Encoder

    encoder, written, lemma = Encoder(model, 0, 0), Tokens.load(tokens), lemmatiser(lemmas)
    pieces = encoder.pieces_of([lemma(folded(form)) for form in written.forms])
    Windows.of(written, pieces, encoder.room(window)).save(folder)
    config = encoder.model.config
    facts = {
        "parameters": encoder.model.num_parameters(),
        "weights": encoder.model.num_parameters(exclude_embeddings=True),
        "revision": getattr(config, "_commit_hash", None),
    }
    save_json(folder, "facts", facts)


def make_fold(
    folder: Path,
    progress: Progress,
    windows: Path,
    text: Path,
    labels: Array,
    groups: Array,
    folds: Array,
    options: Row,
    fold: int,
    stages: tuple[float, float, float],
) -> None:
    """Job: fine-tune on the other folds, then score and explain this one. The model is not kept."""
    from clusterlab.analyses.attribution import gradients
    from clusterlab.analyses.attribution.encoder import Encoder, Split, Tuning, fine_tune
    from clusterlab.analyses.attribution.folds import tfidf_predictions, validation_split

    def stage(number: int) -> Progress:
        return lambda share: progress((sum(stages[:number]) + share * stages[number]) / sum(stages))

    cut, seed = Windows.load(windows), options["seed"]
    held_out, others = (
        np.flatnonzero(folds == fold),
        np.flatnonzero((folds != fold) & (labels >= 0)),
    )
    checks = validation_split(labels[others], groups[others], seed)
    split = Split(others[~checks], others[checks])
    encoder = Encoder(options["model"], options["dropout"], seed + fold)
    tuning = Tuning(options["epochs"], *(options[name] for name in _TUNING))
    random = np.random.default_rng([seed, fold])
    best, curves = fine_tune(encoder, cut, labels, split, tuning, random, stage(0))
    odds = encoder.score(cut, cut.sample(held_out, 0, random), stage(1))
    # Every fold draws the same windows from all documents, and explains those that are its own.
    chosen = cut.sample(
        np.arange(len(labels)), options["explain_windows"], np.random.default_rng(seed)
    )
    chosen = chosen[folds[cut.documents_of(chosen)] == fold]
    explained = gradients.explain(encoder, cut, chosen, options["steps"], stage(2))
    baseline = tfidf_predictions(_word_counts(TrainingText.load(text)), labels, others, held_out)

    owners, rows = cut.documents_of(chosen), []
    for document, score, other in zip(
        held_out.tolist(), odds.tolist(), baseline.tolist(), strict=True
    ):
        tried = [explained[index] for index in np.flatnonzero(owners == document)]
        own = [one for one in tried if one.converged]
        first, end = cut.documents[document : document + 2].tolist()
        row: Row = {"number": document, "log_odds": score, "tfidf": other}
        row |= {"windows": end - first, "explained_windows": len(own)}
        row["unconverged_windows"] = len(tried) - len(own)
        row["pieces"] = int(cut.bounds[end] - cut.bounds[first])
        row["explained_pieces"] = sum(len(one.attributions) for one in own)
        rows.append(
            row | {"changes": [one.change for one in own], "deltas": [one.delta for one in own]}
        )
    facts = {
        "training_documents": len(split.training),
        "validation_documents": len(split.validation),
    }
    save_json(
        folder, "fold", {"documents": rows, **facts, "epochs": tuning.epochs, "best_epoch": best}
    )
    save_json(folder, "curves", curves)
    tokens, attributions = gradients.by_token(cut, chosen, explained)
    save_arrays(folder, tokens=tokens, attributions=attributions)


def _word_counts(text: TrainingText) -> Any:
    """A sparse matrix of word counts, (documents, vocabulary)."""
    from scipy.sparse import csr_array

    counts = csr_array((np.ones(len(text.ids)), text.ids.copy(), text.sentences[text.documents]))
    counts.sum_duplicates()
    return counts
