"""What groups are measured in: the slices, the whole corpus, single books and vector files."""

from collections.abc import Sequence
from pathlib import Path

from clusterlab.analyses.associations.outcome import ModelRun, Scope
from clusterlab.errors import ClusterLabError, listed
from clusterlab.jobs.job import Job
from clusterlab.jobs.scheduler import Scheduler, one_step
from clusterlab.jobs.store import Entry
from clusterlab.pipeline.selection import choose_words
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.pipeline.tags import tagging_jobs
from clusterlab.pipeline.tokens import gathering_jobs
from clusterlab.pipeline.vectors import vector_jobs
from clusterlab.project.record import Slice
from clusterlab.project.results import Results
from clusterlab.text import taggers

WHOLE_CORPUS = "whole corpus"


def _scope_of(one: Slice) -> Scope[Entry]:
    """A slice's stored text and vectors, as a scope in which groups are measured."""
    return {
        "slice": one.name,
        "texts": [[one.entries["text"], one.entries["selection"]]],
        "runs": [
            {"model": run["model"], "vectors": run["vectors"]}
            for run in one.runs
            if "error" not in run
        ],
    }


def slice_scopes(results: Results) -> list[Scope[Entry]]:
    """A scope for each slice that has vectors."""
    return [_scope_of(results.slices[name]) for name in results.finished]


def pretrained_scope(results: Results, name: str, vectors: Entry) -> Scope[Entry]:
    """The scope of pretrained vectors, which are measured on the whole corpus's adjectives."""
    texts = [text for scope in slice_scopes(results) for text in scope["texts"]]
    runs: list[ModelRun[Entry]] = [{"model": name, "vectors": vectors}]
    return {"slice": f"pretrained: {name}", "texts": texts, "runs": runs, "foreign": True}


def find_document(results: Results, wanted: str) -> str:
    """The document with this name or path, or the only one whose name contains it."""
    documents = [one for one in results.documents if one["slice"] in results.tagged]
    found = [one["document"] for one in documents if wanted in (one["document"], one["source"])]
    part = Path(wanted).stem.casefold().replace(" ", "_")
    names = [one["document"] for one in documents]
    found = found or [name for name in names if part in name.casefold().replace(" ", "_")]
    if len(found) != 1:
        trouble = "Several documents are" if found else "No document is"
        raise ClusterLabError(
            f"{trouble} called “{wanted}”. Choose from: {listed(found or names)}."
        )
    return found[0]


def trained_scopes(
    results: Results, whole_corpus: bool, documents: Sequence[str], scheduler: Scheduler
) -> list[Scope[Entry]]:
    """Train the project's models on all its stored text as one, and on single documents, and
    return a scope for each."""
    if not (whole_corpus or documents):
        return []
    passages, seen = {}, dict.fromkeys(results.tagged, 0)
    for one in results.documents:
        if (name := one["slice"]) in seen:
            tokens = results.slices[name].entries["tokens"]
            passages[one["document"]] = (tokens, seen[name], 0, None), one["tokens"]
            seen[name] += 1
    cuts = {WHOLE_CORPUS: list(passages)} if whole_corpus else {}
    cuts |= {f"document: {name}": [name] for name in documents}

    # What levels the slices against each other means nothing for these.
    settings = results.settings.changed(equal_words=False, shared_vocabulary=False, min_documents=1)
    tagger, _ = taggers.choose(settings.tagger, settings.language, settings.tagger_model, True)
    plans, jobs = [SlicePlan(name=name) for name in cuts], list[Job]()
    for plan, names in zip(plans, cuts.values(), strict=True):
        chosen, words = [passages[name][0] for name in names], sum(passages[n][1] for n in names)
        jobs += gathering_jobs(plan, chosen, chosen, words, settings, results.choices.spellings)
        jobs += tagging_jobs(plan, settings, tagger, words, scheduler.store)
    scheduler.run("Tagging", [one_step(jobs)])
    for plan in plans:
        scheduler.result(plan.entries["tally"])
    choose_words(plans, settings, results.choices, scheduler)
    trainable = [plan for plan in plans if plan.facts["vocabulary"] > 1]
    if len(trainable) < len(plans):
        name = next(plan.name for plan in plans if plan not in trainable)
        raise ClusterLabError(f"The {name} is too short to train on. Choose a longer one.")
    jobs = [job for plan in plans for job in vector_jobs(plan, settings)]
    scheduler.finish("Training", sorted(jobs, key=lambda job: -job.seconds))
    return list(map(_scope_of, plans))
