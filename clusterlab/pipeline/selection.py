"""Between tagging and training: which words each slice clusters, and whether they are enough."""

from collections.abc import Sequence

import numpy as np

from clusterlab.corpus.tagsets import ADJ, PROPN
from clusterlab.errors import counted
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.jobs.store import Entry
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.project.choices import Choices
from clusterlab.project.record import State, Status
from clusterlab.project.settings import Settings
from clusterlab.text.arrays import load_array, save_arrays
from clusterlab.text.not_names import KINDS
from clusterlab.text.selection import Criteria, Selection, equal_numbers, select, shared_only
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText


def choose_words(
    plans: Sequence[SlicePlan], settings: Settings, choices: Choices, scheduler: Scheduler
) -> None:
    """Store each slice's selection, and mark the slices that have too few words as skipped."""
    store = scheduler.store
    skipped = tuple(kind for kind in KINDS if getattr(settings, f"skip_{kind}"))
    criteria = Criteria(
        settings.min_count,
        settings.cluster_min_count,
        settings.min_documents,
        choices.words,
        skipped,
    )
    texts = [TrainingText.load(store.path(plan.entries["text"])) for plan in plans]
    chosen = [
        select(text, load_array(store.path(plan.entries["tally"]), "tally"), criteria)
        for plan, text in zip(plans, texts, strict=True)
    ]
    # A slice that is too small anyway does not drag the others down with it.
    viable = [place for place, one in enumerate(chosen) if len(one.rows) > settings.k]
    equalised = [chosen[place] for place in viable]
    if viable and settings.shared_vocabulary:
        equalised = shared_only([texts[place].vocabulary for place in viable], equalised)
    if viable and settings.equal_words:
        equalised = equal_numbers(equalised)
    for place, one in zip(viable, equalised, strict=True):
        chosen[place] = one

    for place, (plan, text, one) in enumerate(zip(plans, texts, chosen, strict=True)):
        _store_selection(plan, one, scheduler)
        kinds = one.kinds[one.rows]
        sizes = _document_words(plan, settings, scheduler)
        plan.facts["tokens"] = sum(sizes)
        plan.facts["largest_document_share"] = max(sizes) / max(1, sum(sizes))
        plan.facts["vocabulary"] = int(np.count_nonzero(text.counts >= settings.min_count))
        plan.facts["proper_nouns"] = int(np.count_nonzero(kinds == PROPN))
        plan.facts["adjectives"] = int(np.count_nonzero(kinds == ADJ))
        if len(kinds) <= settings.k:
            plan.status = Status(
                State.SKIPPED, _too_few_words_message(len(kinds), settings, place in viable)
            )


def _document_words(plan: SlicePlan, settings: Settings, scheduler: Scheduler) -> list[int]:
    """The words that a slice has of each document. A joined name counts as all its words."""
    if plan.parts and not (plan.control or settings.equal_tokens):
        return [part.words for part in plan.parts]
    tokens = Tokens.load(scheduler.store.path(plan.entries["tokens"]))
    return list(tokens.document_words().tolist())


def _store_selection(plan: SlicePlan, selection: Selection, scheduler: Scheduler) -> None:
    """Store a slice's selection, and its clustered words apart, since trees depend only on those."""
    rows = selection.rows
    kinds = selection.kinds[rows]
    whole = Entry.of(
        "selection", selection.kinds.tobytes().hex(), selection.reasons.tobytes().hex()
    )
    clustered = Entry.of("clustered", rows, kinds)
    scheduler.keep(whole, selection.save)
    scheduler.keep(clustered, lambda folder: save_arrays(folder, rows=rows, kinds=kinds))
    plan.entries.update({"selection": whole, "clustered": clustered})


def _too_few_words_message(number: int, settings: Settings, shared: bool) -> str:
    least = max(settings.min_count, settings.cluster_min_count)
    which = "shared by all slices" if shared else f"seen {counted(least, 'time')} or more"
    if settings.min_documents > 1 and not shared:
        which += f" in {settings.min_documents} documents or more"
    remedy = "Leave out the smallest slices" if shared else "Lower the minimum count or k"
    return (
        f"it has {number:,} proper nouns and adjectives {which}, too few for "
        f"{settings.k:,} clusters. {remedy}, or use larger slices."
    )
