"""Each slice's tokens, and the words that training sees."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from clusterlab.jobs.job import Job
from clusterlab.jobs.store import Entry
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.progress import Progress
from clusterlab.project.settings import Settings
from clusterlab.text import tokeniser
from clusterlab.text.concatenation import Piece, make_running_text
from clusterlab.text.tokens import Passage, Tokens, join_passages, sample_sentences
from clusterlab.text.training import merged_phrases, training_text

_VERSION, _JOINING_VERSION, _RUNNING_TEXT_VERSION = 1, 3, 2


def slice_job(
    kind: str, function: Callable[..., None], version: int, words: int, **arguments: object
) -> Job:
    """A job that makes one pass over a slice of so many words."""
    return Job(
        Entry.of(kind, version, arguments), function, arguments, 0.05 + words / 3e6, 60 * words
    )


def text_jobs(
    plan: SlicePlan, settings: Settings, spellings: Mapping[str, str], thin_to: int | None = None
) -> list[Job]:
    """The jobs that give a slice's tokens and training words. Their entries are noted in `plan`."""
    content = [(part.document.found.digest, *part[1:]) for part in plan.parts]
    thinning = (thin_to, settings.seed) if thin_to and thin_to < plan.words else None
    passages = [(Entry(d.found.batch), d.found.index, first, end) for d, first, end in plan.parts]
    mends = {
        form: whole for part in plan.parts for form, whole in part.document.found.mends.items()
    }
    return gathering_jobs(plan, passages, content, plan.words, settings, spellings, thinning, mends)


def gathering_jobs(
    plan: SlicePlan,
    passages: Sequence[tuple[Entry, int, int, int | None]],
    content: object,
    words: int,
    settings: Settings,
    spellings: Mapping[str, str],
    thinning: tuple[int, int] | None = None,
    mends: Mapping[str, str] | None = None,
) -> list[Job]:
    """The jobs that make a slice of any stored passages. `content` tells their text from any other."""
    rules = tokeniser.version_for(settings.language), settings.language
    tokens = Entry.of("tokens", _VERSION, *rules, content, thinning, *sorted((mends or {}).items()))
    gathering = {"passages": passages, "thinning": thinning, "mends": mends or {}}
    join_from = settings.min_count if settings.join_names else None
    mapping = {"tokens": tokens, "spellings": dict(spellings), "join_from": join_from}
    if plan.names:
        mapping["names"] = list(plan.names)
    if settings.language in tokeniser.DOTLESS:
        mapping["language"] = settings.language
    version = _JOINING_VERSION if join_from else _VERSION + bool(merged_phrases(spellings))
    text = slice_job("text", make_text, version, words, **mapping)
    plan.entries.update({"tokens": tokens, "text": text.entry})
    return [Job(tokens, make_tokens, gathering, text.seconds, text.memory), text]


def make_tokens(
    folder: Path,
    progress: Progress,
    passages: list[tuple[Path, int, int, int | None]],
    thinning: tuple[int, int] | None,
    mends: Mapping[str, str],
) -> None:
    """Job: gather a slice's documents."""
    tokens = join_passages([Passage(*passage) for passage in passages], mends)
    if thinning:
        tokens = sample_sentences(tokens, *thinning)
    tokens.save(folder)


def make_text(
    folder: Path,
    progress: Progress,
    tokens: Path,
    spellings: dict[str, str],
    join_from: int | None,
    language: str = "en",
    names: Sequence[str] = (),
) -> None:
    """Job: normalise a slice for training."""
    training_text(Tokens.load(tokens), spellings, join_from, language, names).save(folder)


def running_text_jobs(
    plans: Sequence[SlicePlan], settings: Settings, spellings: Mapping[str, str]
) -> list[Job]:
    """The jobs for these tagged slices. The last one's entry holds the text."""
    jobs: list[Job] = []
    pieces: list[Piece[Entry]] = []
    for plan in plans:
        whole = SlicePlan(name=plan.name, parts=plan.parts, names=plan.names)
        jobs += text_jobs(whole, settings, spellings)
        found = [part.document.found for part in plan.parts]
        pieces.append(
            {
                "tokens": whole.entries["tokens"],
                "text": whole.entries["text"],
                "documents": [(Entry(one.batch), one.index) for one in found],
                "tagged": plan.entries["tokens"],
                "tags": plan.tags,
            }
        )
    arguments = {"pieces": pieces, "language": settings.language}
    entry, words = (
        Entry.of("running", _RUNNING_TEXT_VERSION, arguments),
        [plan.words for plan in plans],
    )
    return [*jobs, Job(entry, make_running_text, arguments, sum(words) / 3e6, 60 * max(words))]
