"""Group associations as jobs. Each pair of groups is a request that the project keeps."""

import time
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from msgspec import structs

from clusterlab.analyses.associations import scopes
from clusterlab.analyses.associations.outcome import (
    VERSION,
    Associations,
    MeasuredScope,
    Request,
    Scope,
    WordList,
)
from clusterlab.analyses.associations.settings import WEAT_EXAMPLE, AssociationSettings
from clusterlab.analyses.associations.tables import CoverageRow, ScopeRow
from clusterlab.bundled import built_in_lists, list_path
from clusterlab.clustering.measures import mean_cosine
from clusterlab.corpus.tagsets import ADJ, UPOS
from clusterlab.embeddings.vectors import Vectors, is_finite, unit
from clusterlab.errors import ClusterLabError, Setting, listed
from clusterlab.jobs.job import Job
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.jobs.store import Entry, entries_in
from clusterlab.pipeline.context import RunContext
from clusterlab.pipeline.inputs import edited_since, named_paths, settings_file_hashes
from clusterlab.pipeline.vectors import import_job
from clusterlab.progress import Event, Listener, Progress
from clusterlab.project.results import Results
from clusterlab.project.settings import Attachment
from clusterlab.rows import Row
from clusterlab.statistics.health import is_sound, warnings_of
from clusterlab.text import lexicons
from clusterlab.text.arrays import load_json, save_json
from clusterlab.text.lists import named_list
from clusterlab.text.selection import Selection
from clusterlab.text.training import TrainingText


def run(context: RunContext, settings: AssociationSettings) -> Associations:
    """Measure the two groups that the settings name, and replace any earlier results about them."""
    results, scheduler = Results(context.folder), context.scheduler
    if not results.trained:
        raise ClusterLabError(
            f"The project {context.folder.path} has no vectors yet. Run the main job first."
        )
    if not results.study.complete:
        raise ClusterLabError("The main job was stopped before its end. Run it again to finish it.")
    before = results.find(Associations)
    earlier = before.requests if before and not settings.replace else []
    request = _request(settings.resolved(), results, scheduler)
    for one in map(Attachment.parse, settings.vectors):
        if one.slice:
            remark = (
                f"“{one.name}” is measured on the adjectives of all slices, not of {one.slice}."
            )
            context.notify(
                Event("warning", f"{remark} To tie vectors to a slice, give them to `run`.")
            )
    name, words = request.groups[0]
    for number in count(2):
        if not any(_has_name_clash(one, request) for one in earlier):
            break
        request.groups[0] = WordList(f"{name} ({number})", words)
    request = _answered(request, results, scheduler, context.notify)
    kept = [
        one if _is_current(one, scheduler) else _refreshed(one, results, scheduler, context.notify)
        for one in earlier
        if one.pair != request.pair
    ]
    return _outcome([*kept, request])


def refresh(context: RunContext, results: Results) -> Associations:
    """Answer the project's requests again, for the vectors that it has now."""
    requests = results.outcome(Associations).requests
    return _outcome(
        [_refreshed(one, results, context.scheduler, context.notify) for one in requests]
    )


def _refreshed(
    request: Request, results: Results, scheduler: Scheduler, notify: Listener
) -> Request:
    """Answer a request again, with its lists and files as they are now or, if one is gone, as
    they were. A failure is reported and kept in the request."""
    if all(path.exists() for path in named_paths(request.settings)):
        try:
            fresh = _request(request.settings, results, scheduler)
            fresh.groups[0] = fresh.groups[0]._replace(name=request.pair[0])
            request = fresh
        except ClusterLabError as error:
            notify(Event("warning", f"Associations keep their earlier lists. {error.note}"))
    if request.pretrained and request.texts != _texts(results):
        try:
            request = _with_pretrained(request, results, scheduler)
        except ClusterLabError as error:
            notify(
                Event("warning", f"Pretrained vectors cover only the earlier words. {error.note}")
            )
    try:
        return _answered(request, results, scheduler, notify)
    except ClusterLabError as error:
        notify(Event("warning", f"No associations for {' and '.join(request.pair)}. {error.note}"))
        return structs.replace(request, parts=[], error=error.note)


def _is_current(request: Request, scheduler: Scheduler) -> bool:
    """Whether a request's results are all stored, and its files are unchanged."""
    whole = request.parts and all(scheduler.store.has(part["entry"]) for part in request.parts)
    return bool(whole) and request.version == VERSION and not edited_since(request.files)


def _has_name_clash(first: Request, second: Request) -> bool:
    """Whether two pairs of groups have the same names, but other files and other words."""
    other_files = first.settings.groups != second.settings.groups
    return first.pair == second.pair and other_files and first.groups != second.groups


def _outcome(requests: list[Request]) -> Associations:
    """The outcome that holds these requests, and keeps every store entry that they need."""
    used = dict.fromkeys(
        entry for one in requests for entry in (one.lexicon, *one.entries, *one.pretrained.values())
    )
    return Associations(requests=requests, entries=list(used))


def _lists(names: Sequence[str], results: Results) -> list[WordList]:
    """Read each named word list, with the user's spellings. A repeated name gets a number."""
    spellings, made = results.choices.spellings, list[WordList]()
    for name, words in (named_list(one, results.settings.language) for one in names):
        twin = any(name == other.name for other in made)
        title = f"{name} ({len(made) + 1})" if twin else name
        made.append(WordList(title, words).respelled(spellings))
    return made


def _check_disjoint(first: WordList, second: WordList) -> None:
    """Raise an error if two lists share a word."""
    if shared := [word for word in first.words if word in second.words]:
        raise ClusterLabError(
            f"“{first.name}” and “{second.name}” both have {listed(shared)}. "
            "Put each word in one of the two lists."
        )


def _request(settings: AssociationSettings, results: Results, scheduler: Scheduler) -> Request:
    """An unanswered request, with the lists, lexicon and vector files that the settings name.
    What cannot work is refused here, before any training."""
    english, files = results.settings.language == "en", settings_file_hashes(settings)
    built_in = [
        name
        for name in (*settings.groups, *settings.words, *settings.weat)
        if name in built_in_lists()
    ]
    if built_in and not english:
        raise ClusterLabError(
            f"The list “{built_in[0]}” is English, and this project's language is "
            f"“{results.settings.language}”. Give words of that language: ",
            Setting("groups"),
            " WORD,WORD WORD,WORD",
        )
    example = WEAT_EXAMPLE if english and set(settings.groups) == {"men", "women"} else ()
    groups, followed, tested = (
        _lists(names, results)
        for names in (settings.groups, settings.words, settings.weat or example)
    )
    for pair in (groups, tested[:2], tested[2:]) if tested else (groups,):
        _check_disjoint(*pair)
    lexicon = lexicons.built_in() if english else {}
    if settings.lexicon:
        lexicon |= lexicons.read_lexicon(list_path(settings.lexicon), results.settings.language)
    stored = Entry.of("lexicon", lexicon)
    scheduler.keep(stored, lambda folder: save_json(folder, "lexicon", lexicon))
    documents = [scopes.find_document(results, name) for name in settings.documents]
    request = Request(
        groups=groups,
        followed=followed,
        weat=tested,
        settings=settings.changed(replace=False),
        documents=documents,
        lexicon=stored,
        time=time.time(),
        files=files,
    )
    return _with_pretrained(request, results, scheduler)


def _texts(results: Results) -> list[Entry]:
    """The store entries of the texts of the slices that have vectors."""
    return [results.slices[name].entries["text"] for name in results.finished]


def _with_pretrained(request: Request, results: Results, scheduler: Scheduler) -> Request:
    """The request with its vector files imported, for the words of the texts and of its lists."""
    texts = _texts(results)
    lists = (*request.groups, *request.followed, *request.weat)
    also = sorted({word for _, words in lists for word in words})
    jobs = {}
    for name, file, _ in map(Attachment.parse, request.settings.vectors):
        if name in jobs:
            raise ClusterLabError(f"The name “{name}” is taken. Name the vectors: NAME={file}")
        jobs[name] = import_job(file, texts, results.settings.min_count, also)
    scheduler.finish("Reading vectors", list(jobs.values()))
    return structs.replace(
        request, pretrained={name: job.entry for name, job in jobs.items()}, texts=texts
    )


def _untrained(
    request: Request, results: Results, name: str, scheduler: Scheduler
) -> MeasuredScope:
    """Store coverage rows that say why a slice has no vectors, and return them as a scope."""
    status = f"it has no vectors ({str(results.slices[name].status).rstrip('.')})"
    row = CoverageRow(group_a=request.pair[0], group_b=request.pair[1], slice=name, status=status)
    rows = [
        row | {"model": model, "missing_a": "", "missing_b": "", "warnings": ""}
        for model in results.models
    ]
    entry = Entry.of("associations", VERSION, rows)
    scheduler.keep(entry, lambda folder: save_json(folder, "association_coverage", rows))
    return {"slice": name, "entry": entry, "texts": [], "runs": []}


def _answered(
    request: Request, results: Results, scheduler: Scheduler, notify: Listener
) -> Request:
    """Run a request's jobs in every scope, and return it with their results."""
    settings = request.settings
    before = set(scheduler.used)
    documents = [scopes.find_document(results, name) for name in request.documents]
    measured = [
        *scopes.slice_scopes(results),
        *scopes.trained_scopes(results, settings.whole_corpus, documents, scheduler),
        *(scopes.pretrained_scope(results, n, e) for n, e in request.pretrained.items()),
    ]
    asked = {name: getattr(request, name) for name in ("groups", "followed", "weat")}
    asked |= {name: getattr(settings, name) for name in ("top", "min_count", "all_words")}
    jobs = []
    for place in measured:
        arguments = {
            "place": place,
            "asked": asked,
            "lexicon": request.lexicon,
            "window": results.settings.window,
        }
        jobs.append(
            Job(Entry.of("associations", VERSION, arguments), make_rows, arguments, portable=True)
        )
        for entry in jobs[-1].needs:
            scheduler.store.path(entry)
    folders = scheduler.finish("Associating", jobs)
    coverage = [row for folder in folders for row in load_json(folder, "association_coverage")]
    if not coverage:
        raise ClusterLabError("No slice has vectors. Run the project with a model.")
    reasons = {row["slice"]: row["status"] for row in coverage if row["status"] != "ok"}
    if all(row["status"] != "ok" for row in coverage):
        where, reason = next(iter(reasons.items()))
        raise ClusterLabError(
            f"No slice has both groups: in {where}, {reason}. A group is men, women, a file with a "
            "word on each line, or words with commas between them."
        )
    if reasons:
        where, reason = next(iter(reasons.items()))
        detail = (
            f". In {where}, {reason}; association_coverage gives every reason"
            if len(reasons) > 1
            else f": {reason}"
        )
        notify(Event("warning", f"No bias in {listed(reasons, 24)}{detail}."))
    parts: list[MeasuredScope] = [
        {**place, "entry": job.entry} for place, job in zip(measured, jobs, strict=True)
    ]
    parts += [
        _untrained(request, results, n, scheduler)
        for n in results.slices
        if n not in results.finished
    ]
    order = {name: index for index, name in enumerate(results.slices)}
    parts.sort(key=lambda part: order.get(part["slice"], len(order)))
    used = [*(entry for entry in scheduler.used if entry not in before), *entries_in(parts)]
    entries = list(dict.fromkeys([request.lexicon, *used]))
    return structs.replace(
        request, parts=parts, error="", entries=entries, version=VERSION, caveat=""
    )


def _warnings(vectors: Vectors, words: Sequence[str], text: TrainingText | None) -> str:
    """The codes of the health checks that these words' vectors fail, joined by semicolons."""
    known = [word for word in words if word in vectors.rows]
    matrix = vectors.of(known)
    figures: Row = {"words": len(known), "k": 0}
    figures["finite"] = is_finite(vectors.matrix)
    if figures["finite"] and len(known) > 2:
        figures |= {"mean_cosine": mean_cosine(unit(matrix)), "growth": vectors.growth(known)}
        figures["length"] = vectors.trained_length(known)
    if text:
        figures["largest_document_share"] = text.document_words().max() / len(text.ids)
    return warnings_of(figures)


def make_rows(
    folder: Path, progress: Progress, place: Scope[Path], asked: Row, lexicon: Path, window: int
) -> None:
    """Job: save every table's rows for one slice, document or vector file in `folder`."""
    from clusterlab.analyses.associations.rows import GroupComparison, ModelVectors, WordFacts

    (a, b), followed, tested = asked["groups"], asked["followed"], asked["weat"]
    listed_words = {word for one in followed for word in one.words}
    texts = [(TrainingText.load(text), Selection.load(chosen)) for text, chosen in place["texts"]]
    selected = {
        text.vocabulary[row]: int(chosen.kinds[row])
        for text, chosen in sorted(texts, key=lambda pair: len(pair[0].ids))
        for row in chosen.rows.tolist()
    }
    seeds: dict[str, list[Vectors]] = {}
    for run in place["runs"]:
        seeds.setdefault(run["model"], []).append(Vectors.load(run["vectors"]))
    with_vector = {word for own in seeds.values() for word in own[0].words}
    words: dict[str, WordFacts] = {}
    for text, chosen in texts:
        for row, word in enumerate(text.vocabulary):
            adjective = selected.get(word) == ADJ
            if word in with_vector and (adjective or asked["all_words"] or word in listed_words):
                kind = selected.get(word, int(chosen.kinds[row]))
                _, seen, documents, _ = words.get(word, ("", 0, 0, False))
                seen, documents = seen + text.counts[row], documents + text.document_counts[row]
                words[word] = WordFacts(
                    UPOS[kind] if kind else "", int(seen), int(documents), adjective
                )

    own = None if place.get("foreign") else texts[0][0]
    models = []
    for model, vectors in seeds.items():
        flags = [_warnings(one, list(selected), own) for one in vectors]
        unsound = [index for index, cell in enumerate(flags) if not is_sound(cell)]
        models.append(ModelVectors(model, vectors, flags[0], unsound))
    comparison = GroupComparison(a, b, models, own, window)
    tables = comparison.tables(
        words, asked["top"], asked["min_count"], load_json(lexicon, "lexicon")
    )
    tables["association_trends"] = [row for one in followed for row in comparison.trend(one)]
    tables["weat"] = list(comparison.weats(tested)) if tested else []
    where = ScopeRow(group_a=a.name, group_b=b.name, slice=place["slice"])
    for name, rows in tables.items():
        save_json(folder, name, [where | row for row in rows])
