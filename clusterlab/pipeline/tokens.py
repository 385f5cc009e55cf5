"""The second stage: each slice's tokens, training words and tags."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from clusterlab.corpus.catalogue import Document
from clusterlab.jobs.job import Job
from clusterlab.jobs.store import Entry
from clusterlab.pipeline import costs
from clusterlab.project.settings import Settings
from clusterlab.text import taggers, tokeniser
from clusterlab.text.arrays import load_array, load_json, ranges, save_arrays, save_json
from clusterlab.text.selection import tally
from clusterlab.text.taggers import TaggerChoice
from clusterlab.text.tagging import SIGHTINGS, capitals_of, covering_sample, tag_sentences
from clusterlab.text.tokens import Passage, Tokens, gather, thinned
from clusterlab.text.training import TrainingText, training_text

Progress = Callable[[float], None]

PENDING, OK = "not finished", "ok"

_VERSION = 1
_WORDS_A_TAGGING_JOB = 400_000


class Part(NamedTuple):
    """A document, or a range of its words."""

    document: Document
    first_word: int = 0
    end_word: int | None = None

    @property
    def words(self) -> int:
        """About how many words it holds: a range is rounded to whole sentences."""
        end = self.document.found.words if self.end_word is None else self.end_word
        return end - self.first_word


@dataclass
class SlicePlan:
    """A slice on its way through the stages."""

    name: str
    parts: list[Part]
    control: bool = False
    entries: dict[str, Entry] = field(default_factory=dict)
    status: str = PENDING
    facts: dict[str, Any] = field(default_factory=dict)
    """Its row of `slices.csv`, as far as that is known."""
    runs: list[dict[str, Any]] = field(default_factory=list)

    @property
    def words(self) -> int:
        """The size of its documents."""
        return sum(part.words for part in self.parts)

    @property
    def title(self) -> str:
        """Its name in messages."""
        return f"{self.name} (control)" if self.control else self.name


def shuffled_control(slices: Sequence[SlicePlan], seed: int) -> list[SlicePlan]:
    """Slices of the same sizes, filled with the documents in random order.

    A document is cut where a slice is full, since size has a strong effect on every measure.
    """
    documents = [part.document for plan in slices for part in plan.parts]
    queue = [documents[i] for i in np.random.default_rng(seed).permutation(len(documents))]
    controls, used = [], 0
    for plan in slices:
        parts, room = [], plan.words
        while room:
            left = queue[-1].found.words - used
            if left <= room:
                parts.append(Part(queue.pop(), used))
                room, used = room - left, 0
            else:
                parts.append(Part(queue[-1], used, used + room))
                room, used = 0, used + room
        controls.append(SlicePlan(plan.name, parts, control=True))
    return controls


def _job(kind: str, function: Callable[..., None], words: int, **arguments: Any) -> Job:
    entry = Entry.of(kind, _VERSION, arguments)
    return Job(entry, function, arguments, 0.05 + words / 3e6, 60 * words)


def text_jobs(
    plan: SlicePlan, settings: Settings, spellings: Mapping[str, str], thin_to: int | None = None
) -> list[Job]:
    """The jobs that give a slice's tokens and training words. Their entries are noted in `plan`."""
    content = [(part.document.found.digest, *part[1:]) for part in plan.parts]
    thinning = (thin_to, settings.seed) if thin_to and thin_to < plan.words else None
    passages = [(Entry(d.found.batch), d.found.index, first, end) for d, first, end in plan.parts]
    return gathering_jobs(plan, passages, content, plan.words, settings, spellings, thinning)


def gathering_jobs(
    plan: SlicePlan,
    passages: Sequence[tuple[Entry, int, int, int | None]],
    content: object,
    words: int,
    settings: Settings,
    spellings: Mapping[str, str],
    thinning: tuple[int, int] | None = None,
) -> list[Job]:
    """The same for any stored passages. `content` tells their text from any other."""
    tokens = Entry.of("tokens", _VERSION, tokeniser.VERSION, settings.language, content, thinning)
    gathering = {"passages": passages, "thinning": thinning}
    join_from = settings.min_count if settings.join_names else None
    mapping = {"tokens": tokens, "spellings": dict(spellings), "join_from": join_from}
    text = _job("text", make_text, words, **mapping)
    plan.entries |= {"tokens": tokens, "text": text.entry}
    return [Job(tokens, make_tokens, gathering, text.seconds, text.memory), text]


def tagging_jobs(
    plan: SlicePlan, settings: Settings, tagger: TaggerChoice, words: int
) -> list[Job]:
    """The jobs that count each word's tags, once `text_jobs` has been asked."""
    tokens, text, jobs = plan.entries["tokens"], plan.entries["text"], []
    parts: list[Entry] | None = None
    if tagger.name != "corpus":
        cover = (text, settings.min_count, SIGHTINGS) if settings.tagging == "sample" else None
        jobs.append(_job("sample", choose_sentences, words, tokens=tokens, cover=cover))
        sample = jobs[0].entry
        number, parts = -(-words // _WORDS_A_TAGGING_JOB), []
        cost = costs.tagging_seconds(words, tagger.name, cover is not None) / number
        for part in range(number):
            parts.append(Entry.of("tags", sample, tagger.name, tagger.version, part, number))
            which = {"tokens": tokens, "sample": sample, "part": part, "parts": number}
            needs = (1500 << 20) * (tagger.name != "builtin")
            jobs.append(
                Job(
                    parts[-1],
                    make_tags,
                    which | {"tagger": tagger},
                    cost,
                    needs,
                    portable=tagger.name == "builtin",
                )
            )
    jobs.append(_job("tally", make_tally, words, tokens=tokens, text=text, parts=parts))
    plan.entries["tally"] = jobs[-1].entry
    return jobs


def make_tokens(
    folder: Path,
    progress: Progress,
    passages: list[tuple[Path, int, int, int | None]],
    thinning: tuple[int, int] | None,
) -> None:
    """Job: gather a slice's documents."""
    tokens = gather([Passage(*passage) for passage in passages])
    if thinning:
        tokens = thinned(tokens, *thinning)
    tokens.save(folder)


def make_text(
    folder: Path, progress: Progress, tokens: Path, spellings: dict[str, str], join_from: int | None
) -> None:
    """Job: normalise a slice for training."""
    training_text(Tokens.load(tokens), spellings, join_from).save(folder)


def choose_sentences(
    folder: Path, progress: Progress, tokens: Path, cover: tuple[Path, int, int] | None
) -> None:
    """Job: the sentences to tag, and the evidence of the whole slice's capitals."""
    written = Tokens.load(tokens)
    everything = np.arange(len(written.sentences) - 1)
    chosen = covering_sample(TrainingText.load(cover[0]), cover[1]) if cover else everything
    save_arrays(folder, sentences=chosen)
    save_json(folder, "capitals", capitals_of(written))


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
    capitals = load_json(sample, "capitals")
    tags = tag_sentences(Tokens.load(tokens), sentences, taggers.load(tagger), capitals, progress)
    save_arrays(folder, sentences=sentences, tags=tags)


def make_tally(
    folder: Path, progress: Progress, tokens: Path, text: Path, parts: list[Path] | None
) -> None:
    """Job: count each word's tags. Without parts, they are the corpus's own."""
    written = Tokens.load(tokens)
    tags = written.tags if parts is None else np.zeros(len(written.ids), np.uint8)
    for part in parts or ():
        sentences = load_array(part, "sentences")
        places = ranges(written.sentences[sentences], written.sentences[sentences + 1])
        tags[places] = load_array(part, "tags")
    save_arrays(folder, tally=tally(TrainingText.load(text), tags))
