"""The tags of each slice, counted for each word."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from clusterlab.errors import ClusterLabError, JobFailed
from clusterlab.jobs.job import Job, RequiredModel
from clusterlab.jobs.store import Entry, Store
from clusterlab.pipeline import costs
from clusterlab.pipeline.model_speed import measured_speed
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.pipeline.tokens import slice_job
from clusterlab.progress import Progress
from clusterlab.project.record import Record
from clusterlab.project.settings import Settings
from clusterlab.text import taggers
from clusterlab.text.arrays import load_array, load_json, save_arrays, save_json
from clusterlab.text.selection import tally
from clusterlab.text.taggers import BUILT_IN_LANGUAGES, TaggerChoice
from clusterlab.text.tagging import (
    SAMPLED_OCCURRENCES,
    capitals_of,
    covering_sample,
    known_tags,
    tag_sentences,
)
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText

_VERSION = 1
_WORDS_A_TAGGING_JOB = 400_000
_WORDS_A_JOB_OF_STANZA = 20_000  # a minute or two, which is all that stopping a run then loses


def choose_tagger(
    settings: Settings, earlier: Record | None, tagged: bool, getting: str = ""
) -> tuple[TaggerChoice, str]:
    """Choose the tagger, and say why in a sentence. `tagged` is true if the corpus has tags."""
    same = earlier and earlier.results and earlier.settings.language == settings.language
    kept = settings.with_earlier_tool(earlier.settings if earlier and same else None, tagged)
    choice, note = taggers.choose(kept.tagger, kept.language, kept.tagger_model, tagged, getting)
    if choice.name == "stanza" and kept.tagger == "auto" and not kept.tagger_model:
        try:
            measured_speed(choice)
        except JobFailed:
            raise
        except ClusterLabError as error:
            if kept.language not in BUILT_IN_LANGUAGES:
                raise
            choice, _ = taggers.choose("builtin", kept.language, None, tagged)
            note = f"Tagging with the built-in tagger. {error.note}"
    return (
        choice,
        note
        if kept is settings
        else f"{note} The project keeps this tagger until you set another.",
    )


def tagging_jobs(
    plan: SlicePlan, settings: Settings, tagger: TaggerChoice, words: int, store: Store
) -> list[Job]:
    """The jobs that tag a slice and count each word's tags. `plan` must have its text entries."""
    tokens, text, jobs = plan.entries["tokens"], plan.entries["text"], []
    parts: list[Entry] | None = None
    if tagger.name != "corpus":
        cover = (
            (text, settings.min_count, SAMPLED_OCCURRENCES)
            if settings.tagging == "sample"
            else None
        )
        jobs.append(
            slice_job("sample", choose_sentences, _VERSION, words, tokens=tokens, cover=cover)
        )
        sample = jobs[0].entry
        parts = _tag_entries(sample, tagger, words, store)
        missing = [part for part in parts if not store.has(part)]
        cost = (
            costs.tagging_seconds(words, tagger, cover is not None) / len(parts) if missing else 0
        )
        needs = 0 if tagger.name == "builtin" else 800 << 20
        for number, part in enumerate(parts):
            which = {"tokens": tokens, "sample": sample, "part": number, "parts": len(parts)}
            jobs.append(
                Job(
                    part,
                    make_tags,
                    which | {"tagger": tagger},
                    cost,
                    needs,
                    portable=True,
                    required_model=RequiredModel(
                        f"the same tagger ({tagger.version})",
                        taggers.find_on_this_machine,
                        (tagger,),
                    ),
                )
            )
    jobs.append(
        slice_job("tally", make_tally, _VERSION, words, tokens=tokens, text=text, parts=parts)
    )
    plan.entries["tally"], plan.tags = jobs[-1].entry, parts
    return jobs


def _tag_entries(sample: Entry, tagger: TaggerChoice, words: int, store: Store) -> list[Entry]:
    """The entries of a slice's tags. Stanza's are small, unless the project has large ones."""

    def of_size(size: int) -> list[Entry]:
        number = -(-words // size)
        return [
            Entry.of("tags", sample, tagger.name, tagger.version, n, number) for n in range(number)
        ]

    large = of_size(_WORDS_A_TAGGING_JOB)
    if tagger.name != "stanza" or any(map(store.has, large)):
        return large
    return of_size(_WORDS_A_JOB_OF_STANZA)


def choose_sentences(
    folder: Path, progress: Progress, tokens: Path, cover: tuple[Path, int, int] | None
) -> None:
    """Job: the sentences to tag, and the evidence of the whole slice's capitals."""
    written = Tokens.load(tokens)
    everything = np.arange(len(written.sentences) - 1)
    chosen = covering_sample(TrainingText.load(cover[0]), cover[1]) if cover else everything
    save_arrays(folder, sentences=chosen)
    save_json(folder, "capitals", capitals_of(written))


@lru_cache(maxsize=1)
def _cached_slice(tokens: Path, sample: Path) -> tuple[Tokens, taggers.Capitals]:
    """Load a slice's tokens and capitals once for all the parts of it that a worker tags."""
    return Tokens.load(tokens), load_json(sample, "capitals")


def make_tags(
    folder: Path,
    progress: Progress,
    tokens: Path,
    sample: Path,
    part: int,
    parts: int,
    tagger: TaggerChoice,
) -> None:
    """Job: tag one part of the chosen sentences."""
    sentences = np.array_split(load_array(sample, "sentences"), parts)[part]
    written, capitals = _cached_slice(tokens, sample)
    tags = tag_sentences(written, sentences, taggers.load(tagger), capitals, progress)
    save_arrays(folder, sentences=sentences, tags=tags)


def make_tally(
    folder: Path, progress: Progress, tokens: Path, text: Path, parts: list[Path] | None
) -> None:
    """Job: count each word's tags."""
    tags = known_tags(Tokens.load(tokens), parts)
    save_arrays(folder, tally=tally(TrainingText.load(text), tags))
