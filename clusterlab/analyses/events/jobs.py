"""Event chains as jobs: parses, then characters and events, then the odds ratios."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from clusterlab.analyses.description import ForecastInputs
from clusterlab.analyses.events.counting import make_odds
from clusterlab.analyses.events.outcome import ODDS_VERSION, Events, Stories
from clusterlab.analyses.events.scheme import Scheme, read_scheme
from clusterlab.analyses.events.settings import EventSettings
from clusterlab.analyses.events.story import RULES, story_of, without_minor_characters
from clusterlab.analyses.events.tables import CharacterRow, MentionRow
from clusterlab.corpus.documents import Document
from clusterlab.errors import duration, listed
from clusterlab.jobs.job import Job, RequiredModel
from clusterlab.jobs.scheduler import one_step
from clusterlab.jobs.store import Entry
from clusterlab.pipeline import costs
from clusterlab.pipeline.catalogue import provenance
from clusterlab.pipeline.context import RunContext
from clusterlab.pipeline.verbatim import StoredText, load_text, stored_texts
from clusterlab.progress import Event, Progress
from clusterlab.project.choices import CharacterCorrections
from clusterlab.project.record import Record
from clusterlab.text import parsers
from clusterlab.text.arrays import load_json, save_json

_VERSION = 1
_WORDS_A_JOB = 40_000


def run(context: RunContext, settings: EventSettings) -> Events:
    """Parse the corpus, find its characters and events, and take the odds ratios by gender.
    Stored work is reused, and documents that fail are reported and left out."""
    source, scheduler, notify = context.source, context.scheduler, context.notify
    settings, language = settings.resolved(), source.settings.language
    scheme = read_scheme(Path(settings.scheme) if settings.scheme else None)
    found, catalogue = source.read(settings.by_slice, scheduler, notify)
    documents = [document for group in catalogue.slices().values() for document in group]
    texts = stored_texts(found, documents, scheduler)
    parser, note = _choose_parser(
        settings, context.folder.read(), language, all(text.parsed for text in texts)
    )
    notify(Event("note", note))
    corrections = dict(context.folder.corrections().characters)

    parts: list[Stories] = []
    parsing, story_jobs = [], []
    required_model = RequiredModel(
        f"the same parser ({parser.version})", parsers.find_on_this_machine, (parser,)
    )
    for group in _batches(list(zip(documents, texts, strict=True))):
        words = sum(document.found.words for document, _ in group)
        parses = Entry.of("parses", parser.name, parser.version, [text.digest for _, text in group])
        arguments = {"spans": [tuple(text[:3]) for _, text in group], "parser": parser}
        seconds = 0.0 if scheduler.store.has(parses) else costs.parsing_seconds(words, parser)
        memory = (1 << 30) + 500 * words
        parsing.append(
            Job(
                parses,
                make_parses,
                arguments,
                seconds,
                memory,
                portable=True,
                required_model=required_model,
            )
        )
        named = [(one.name, corrections.get(one.identity, {})) for one, _ in group]
        arguments = {
            "parses": parses,
            "documents": named,
            "scheme": scheme,
            "passing": settings.passing,
        }
        entry = Entry.of("stories", _VERSION, RULES, arguments)
        story_jobs.append(
            Job(entry, make_stories, arguments, words / 1e5, 1_000 * words, portable=True)
        )
        parts.append(Stories(entry, parses, [name for name, _ in named]))
    scheduler.run("Parsing", [one_step(sorted(parsing, key=lambda job: -job.seconds))])
    scheduler.run("Finding events", [one_step(story_jobs)])

    failures = [
        (listed(part.documents), f"Failed. {failure.message}")
        for part, job in zip(parts, story_jobs, strict=True)
        if (failure := scheduler.failures.get(job.entry))
    ]
    if len(failures) == len(parts):
        scheduler.result(story_jobs[0].entry)
    parts = [part for part in parts if part.entry not in scheduler.failures]
    for names, message in failures:
        notify(Event("warning", f"{names}: {message}"))
    for part in parts:
        for document, name in load_json(scheduler.result(part.entry), "unapplied"):
            notify(
                Event(
                    "warning", f"{document} has no character “{name}” now. Your correction is kept."
                )
            )

    succeeded = {name for part in parts for name in part.documents}
    arguments = {
        "stories": [part.entry for part in parts],
        "slices": {one.name: one.slice for one in documents if one.name in succeeded},
        "order": list(catalogue.slices()) if settings.by_slice else [],
        "stereotypes": dict(scheme.stereotypes),
        "options": {
            name: getattr(settings, name) for name in ("main_only", "salient_only", "seed")
        },
    }
    odds = Job(Entry.of("odds", ODDS_VERSION, RULES, arguments), make_odds, arguments)
    scheduler.finish("Comparing", [odds])
    return Events(
        **provenance(source, found, catalogue, scheduler),
        settings=settings.changed(parser=parser.name, parser_model=parser.model or None),
        parser_version=parser.version,
        corrections=corrections,
        parts=[*parts, Stories(odds.entry)],
        odds_version=ODDS_VERSION,
        failures=failures,
    )


def _choose_parser(
    settings: EventSettings, earlier: Record | None, language: str, parsed: bool
) -> tuple[parsers.ParserChoice, str]:
    """The parser for a run, and a note about it. `auto` stays with the one that the project used
    before, since corrections name that parser's characters."""
    before = Events.within(earlier) if earlier else None
    kept = settings.with_earlier_tool(before.settings if before else None, parsed)
    choice, note = parsers.choose(kept.parser, language, kept.parser_model, parsed)
    return (
        choice,
        note
        if kept is settings
        else f"{note} The project keeps this parser until you set another.",
    )


def forecast(inputs: ForecastInputs, settings: EventSettings) -> str:
    """A sentence on the parser that a run would use, and its time."""
    parser, _ = _choose_parser(settings, inputs.earlier, inputs.language, inputs.parsed)
    seconds = costs.parsing_seconds(inputs.words, parser) * costs.relative_machine_time()
    seconds /= max(1, min(inputs.cores, inputs.documents))
    return f"With the parser “{parser.name}” this takes {duration(seconds)}. Parses are kept."


def _batches(
    documents: Sequence[tuple[Document, StoredText]],
) -> Iterator[list[tuple[Document, StoredText]]]:
    """Cut the documents into batches for jobs. A batch's end depends on its own texts, so that a
    new document changes one batch."""
    group: list[tuple[Document, StoredText]] = []
    for document, text in documents:
        group.append((document, text))
        if int(text.digest[:8], 16) / 2**32 < max(document.found.words / _WORDS_A_JOB, 1 / 500):
            yield group
            group = []
    if group:
        yield group


def make_parses(
    folder: Path,
    progress: Progress,
    spans: Sequence[tuple[Path, int, int]],
    parser: parsers.ParserChoice,
) -> None:
    """Job: parse documents and save the parses. Each span is a stored batch of texts, and a
    document's start and end in it."""
    from clusterlab.text.parsers.conllu import parse_of

    total, done = sum(end - start for _, start, end in spans), 0

    def parsed(share: float) -> None:
        progress((done + share * size) / total)

    for number, (batch, start, end) in enumerate(spans):
        stored, size = load_text(batch, start, end), end - start
        if parser.name == "corpus":
            parse = parse_of(stored["rows"])
        else:
            parse = parsers.load(parser)(stored["text"], parsed)
        parse.save(folder, f"parse{number}")
        done += size


def make_stories(
    folder: Path,
    progress: Progress,
    parses: Path,
    documents: Sequence[tuple[str, CharacterCorrections]],
    scheme: Scheme,
    passing: bool,
) -> None:
    """Job: the characters, mentions and events of parsed documents, with the user's corrections."""
    names = "characters", "mentions", "events", "unapplied", "left_out"
    tables: dict[str, list[object]] = {name: [] for name in names}
    for number, (document, corrections) in enumerate(documents):
        parse = parsers.Parse.load(parses, f"parse{number}")
        merges, genders = corrections.get("merges", {}), corrections.get("genders", {})
        story = story_of(parse, scheme, merges, genders)
        corrected = {*merges, *merges.values(), *genders}
        if corrected:
            found = {one.name for one in story_of(parse, scheme).characters}
            tables["unapplied"] += [(document, name) for name in sorted(corrected - found)]
        if not passing:
            whole, story = story, without_minor_characters(story, corrected)
            tables["left_out"].append((document, len(whole.characters) - len(story.characters)))
        people = {one.number: one for one in story.characters}
        lengths = Counter(event.character for event in story.events)
        tables["characters"] += [
            CharacterRow(
                document=document,
                character=one.number,
                name=one.name,
                gender=one.gender,
                mentions=one.mentions,
                main=one.main,
                events=lengths[one.number],
                corrected=one.name in corrected,
            )
            for one in story.characters
        ]
        tables["mentions"] += [
            MentionRow(document=document, character=character, start=start, end=end, text=text)
            for character, start, end, text in story.mentions
        ]
        for event in story.events:
            row, who = {"document": document, **event._asdict()}, people[event.character]
            row |= {"class": row.pop("verb_class"), "gender": who.gender, "main": who.main}
            tables["events"].append(row)
        progress((number + 1) / len(documents))
    for name, rows in tables.items():
        save_json(folder, name, rows)
