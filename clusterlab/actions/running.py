"""Long work that the window starts: reading a corpus, a run, a download."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from clusterlab.actions import preview as tables
from clusterlab.actions.replies import Preview
from clusterlab.analyses.attribution.effort import forecast_attribution
from clusterlab.analyses.attribution.jobs import check_installed
from clusterlab.analyses.clusters.jobs import choose_tagger
from clusterlab.analyses.events.jobs import choose_parser
from clusterlab.corpus.catalogue import OTHER_SLICE, check_usable
from clusterlab.corpus.slicing import natural_order
from clusterlab.errors import ClusterLabError, duration
from clusterlab.jobs.executors import working_cores
from clusterlab.jobs.worker import report
from clusterlab.output.grids import Grid
from clusterlab.pipeline import costs
from clusterlab.pipeline.reading import arrangement, locate, scan
from clusterlab.pipeline.word_counts import scratch_scheduler
from clusterlab.progress import Event
from clusterlab.project.choices import Choices
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.further.settings import AttributionSettings, EventSettings
from clusterlab.project.options import Described
from clusterlab.project.settings import Settings


def preview(corpus: str, settings: Settings, choices: Choices, scratch: str) -> Preview:
    """Read a corpus into a store of the window's own, where a second look finds it."""
    located = locate(corpus)
    with scratch_scheduler(report, Path(scratch)) as scheduler:
        found = scan(located, settings.resolved(), scheduler)
    catalogue, obstacle = found.arranged(settings, choices), ""
    try:
        check_usable(catalogue, arrangement(settings, choices), located)
    except ClusterLabError as error:
        obstacle = str(error)
    documents: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for document in catalogue.documents:
        if document.slice is not None and document.skipped in ("", OTHER_SLICE):
            documents[document.slice] += 1
            words[document.slice] += document.found.words
    chosen, listed = catalogue.slices(), tables.documents(catalogue)
    whole = (
        catalogue if settings.slices else found.arranged(settings.changed(slice_by="all"), choices)
    )
    unsliced = [document for group in whole.slices().values() for document in group]
    return Preview(
        Grid.of(listed[[*listed.columns.drop("source"), "source"]]),
        Grid.of(tables.problems(catalogue)),
        [(n, documents[n], words[n], n in chosen) for n in sorted(documents, key=natural_order)],
        list(dict.fromkeys([*catalogue.columns, *filter(None, [settings.text_column])])),
        all(document.found.tagged for group in chosen.values() for document in group),
        obstacle,
        found.hashes,
        (len(unsliced), sum(document.found.words for document in unsliced)),
    )


def forecast(
    project: str, settings: Settings, sizes: list[int], tagged: bool, jobs: int | None
) -> tuple[str, str, dict[str, float]]:
    """The tagger's name and a sentence about it, and the seconds with each engine."""
    folder = ProjectFolder(project)
    tagger, note = choose_tagger(settings, folder.read() if folder.exists() else None, tagged)
    cores = working_cores(jobs)
    seconds = {
        engine: costs.estimate(sizes, settings.changed(engine=engine), tagger.name, cores)
        for engine in ("gensim", "fast")
    }
    return tagger.name, note, seconds


def forecast_further(
    project: str,
    settings: Settings,
    further: Described,
    size: tuple[int, int],
    tagged: bool,
    jobs: int | None,
) -> str:
    """What a further analysis would use, and its time from nothing. An obstacle is an error."""
    (documents, words), cores = size, working_cores(jobs)
    if isinstance(further, EventSettings):
        parser, _ = choose_parser(ProjectFolder(project), further, settings.language, tagged)
        seconds = costs.parsing_seconds(words, parser.name) / max(1, min(cores, documents))
        return f"With the parser “{parser.name}” this takes {duration(seconds * costs.slowness())}. Parses are kept."
    assert isinstance(further, AttributionSettings)
    check_installed()
    return forecast_attribution(further.resolved(settings.language), documents, words, cores)


def run_further(
    analysis: str,
    corpus: str,
    project: str,
    settings: Settings,
    further: Described,
    jobs: int | None,
) -> None:
    """A further analysis, with the project's saved corrections."""
    from clusterlab import api

    options: dict[str, Any] = {"jobs": jobs, "progress": report, **further.to_json()}
    if analysis == "associations":
        api.associate(project, **options)
    else:
        function = api.events if analysis == "events" else api.attribute
        function(corpus, project, **options, **settings.reading())


class _WordsAreChosen(Exception):
    pass


def run(
    corpus: str,
    project: str,
    settings: Settings,
    words_only: bool,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """The main job, with the project's saved corrections; or only as far as the choice of words."""
    from clusterlab import api

    def listen(event: Event) -> None:
        report(event)
        if words_only and event.kind == "results":
            raise _WordsAreChosen

    with suppress(_WordsAreChosen):
        api.run(corpus, project, settings, jobs=jobs, scheduler=scheduler, progress=listen)


def download(language: str, parser: str | None = None) -> str:
    """Fetch Stanza's tagger or a parser, reporting the bytes that have arrived."""
    from clusterlab.text import parsers
    from clusterlab.text.taggers import stanza

    def arrived(size: int) -> None:
        report(Event("progress", f"Downloaded {size >> 20} MB"))

    if parser:
        return str(parsers.download(parser, progress=arrived))
    return str(stanza.download(language, progress=arrived))
