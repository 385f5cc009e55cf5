"""Long work that the window starts: reading a corpus, a run, a download."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from clusterlab.actions import preview as tables
from clusterlab.actions.replies import Preview
from clusterlab.analyses.description import ForecastInputs
from clusterlab.analyses.registry import BY_NAME
from clusterlab.corpus.catalogue import check_usable
from clusterlab.corpus.documents import Document
from clusterlab.errors import ClusterLabError, worded
from clusterlab.jobs.executors import working_cores
from clusterlab.jobs.scratch import scratch_scheduler
from clusterlab.jobs.store import Entry
from clusterlab.jobs.worker import report
from clusterlab.output.columns import DOCUMENTS, PROBLEMS, ListedDocument
from clusterlab.output.grids import Grid
from clusterlab.pipeline import costs
from clusterlab.pipeline.reading import arrangement, locate, problem_warnings, scan
from clusterlab.pipeline.tags import choose_tagger
from clusterlab.progress import Event, ignore
from clusterlab.project.choices import Choices
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.options import BaseSettings
from clusterlab.project.plans import PLANS, plan_changes
from clusterlab.project.settings import Settings
from clusterlab.text.tokens import Passage, join_passages

_PREVIEWED = 3_000


def preview(corpus: str, settings: Settings, choices: Choices, scratch: str) -> Preview:
    """Read a corpus into a store of the window's own, where a second look finds it."""
    located = locate(corpus)
    with scratch_scheduler(report, Path(scratch)) as scheduler:
        found = scan(located, settings.resolved(), scheduler)
    catalogue, obstacle = found.arranged(settings, choices), ""
    try:
        check_usable(catalogue, arrangement(settings, choices), located)
    except ClusterLabError as error:
        obstacle = worded(error.parts, Settings.labels())
    chosen, listed = catalogue.slices(), tables.documents(catalogue)
    whole = (
        catalogue if settings.slices else found.arranged(settings.changed(slice_by="all"), choices)
    )
    unsliced = [document for group in whole.slices().values() for document in group]
    return Preview(
        Grid.of(listed[[*listed.columns.drop("source"), "source"]]).described(
            ListedDocument, others=DOCUMENTS.further_columns
        ),
        Grid.of(tables.with_skipped(tables.problems(catalogue), listed)).described(PROBLEMS),
        catalogue.sizes(),
        list(dict.fromkeys([*catalogue.columns, *filter(None, [settings.text_column])])),
        catalogue.fields(),
        all(document.found.tagged for group in chosen.values() for document in group),
        obstacle,
        (len(unsliced), sum(document.found.words for document in unsliced)),
        problem_warnings(catalogue.problems, 5),
        sum(document.disputed for document in catalogue.documents),
        all(document.found.parsed for document in unsliced),
    )


def text_as_read(corpus: str, settings: Settings, scratch: str, identity: str) -> str:
    """The start of one document, as it will be analysed: a sentence on each line."""
    with scratch_scheduler(ignore, Path(scratch)) as scheduler:
        found = scan(locate(corpus), settings.resolved(), scheduler).found
    for one in found:
        if Document(one).identity == identity:
            batch = scheduler.store.path(Entry(one.batch))
            tokens = join_passages([Passage(batch, one.index, 0, _PREVIEWED)], one.mends)
            lines = [tokens.text(*span) for span in pairwise(tokens.sentences.tolist())]
            if one.words > _PREVIEWED:
                lines.append(f"\n[The first {_PREVIEWED:,} of {one.words:,} words.]")
            return "\n".join(lines)
    raise ClusterLabError(f"{identity} is no longer in the corpus.")


def forecast(
    project: str, settings: Settings, sizes: list[int], tagged: bool, jobs: int | None
) -> tuple[str, str, float, dict[str, float]]:
    """The tagger's name and a sentence about it, and the seconds as set and on each plan."""
    folder = ProjectFolder(project)
    earlier = folder.read() if folder.exists() else None
    tagger, note = choose_tagger(settings, earlier, tagged, "get it below.")
    cores = working_cores(jobs)
    planned = {plan: settings.changed(**plan_changes(settings, plan)) for plan in PLANS}
    seconds = {plan: costs.estimate(sizes, one, tagger, cores) for plan, one in planned.items()}
    return tagger.name, note, costs.estimate(sizes, settings, tagger, cores), seconds


def forecast_further(
    name: str,
    project: str,
    own: BaseSettings,
    language: str,
    preview: tuple[int, int, bool],
    jobs: int | None,
) -> str:
    """What a further analysis would use, and its time from nothing. An obstacle is an error.

    `preview` has the corpus's documents and words, and whether all are parsed.
    """
    folder, forecast = ProjectFolder(project), BY_NAME[name].forecast
    earlier = folder.read() if folder.exists() else None
    return (
        forecast(ForecastInputs(earlier, language, *preview, working_cores(jobs)), own)
        if forecast
        else ""
    )


class _WordsAreChosen(Exception):
    pass


def run_study(
    settings: Settings,
    corpus: str,
    project: str,
    jobs: int | None,
    scheduler: str | None,
    words_only: bool,
) -> None:
    """The main job with the project's saved corrections: all of it, or as far as its words."""
    from clusterlab.actions import running

    def listen(event: Event) -> None:
        report(event)
        if words_only and event.kind == "results":
            raise _WordsAreChosen

    folder = ProjectFolder(project)
    with suppress(_WordsAreChosen):
        source = running.source_of(corpus, folder, settings)
        running.run_study(folder, source, listen, jobs, scheduler)


def run_analysis(
    name: str,
    own: BaseSettings,
    reading: Settings,
    corpus: str,
    project: str,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """One analysis with the settings `own`, and the project's saved corrections."""
    from clusterlab.actions import running

    analysis, folder = BY_NAME[name], ProjectFolder(project)
    source = running.source_of(corpus, folder, reading) if analysis.reads_corpus else None
    running.run_analysis(analysis, own, folder, source, report, jobs, scheduler)


def download(language: str, parser: str | None = None, quick: bool = False) -> str:
    """Fetch Stanza's tagger or a parser, reporting the bytes that have arrived."""
    from clusterlab.text import parsers
    from clusterlab.text.taggers import stanza

    def arrived(size: int) -> None:
        report(Event("progress", f"Downloaded {size >> 20} MB"))

    if parser:
        return str(parsers.download(parser, progress=arrived))
    return str(stanza.download(language, progress=arrived, quick=quick))
