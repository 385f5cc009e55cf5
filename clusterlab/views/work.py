"""Long work that the window starts: reading a corpus, a run, a download."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from clusterlab.corpus.catalogue import OTHER_SLICE, check_usable
from clusterlab.corpus.slicing import natural_order
from clusterlab.errors import ClusterLabError
from clusterlab.project import costs
from clusterlab.project.choices import Choices
from clusterlab.project.events import Event
from clusterlab.project.executors import usable_cores
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.inspecting import scratch_scheduler
from clusterlab.project.reading import arrangement, locate, scan
from clusterlab.project.settings import Settings
from clusterlab.project.study import choose_tagger
from clusterlab.project.worker import report
from clusterlab.reports import preview as tables
from clusterlab.reports.grids import Grid
from clusterlab.views.answers import Preview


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
    return Preview(
        Grid.of(listed[[*listed.columns.drop("source"), "source"]]),
        Grid.of(tables.problems(catalogue)),
        [(n, documents[n], words[n], n in chosen) for n in sorted(documents, key=natural_order)],
        list(dict.fromkeys([*catalogue.columns, *filter(None, [settings.text_column])])),
        all(document.found.tagged for group in chosen.values() for document in group),
        obstacle,
        found.hashes,
    )


def forecast(
    project: str, settings: Settings, sizes: list[int], tagged: bool, jobs: int | None
) -> tuple[str, str, dict[str, float]]:
    """The tagger's name and a sentence about it, and the seconds with each engine."""
    folder = ProjectFolder(project)
    tagger, note = choose_tagger(settings, folder.read() if folder.exists() else None, tagged)
    cores = min(jobs or usable_cores(), usable_cores())
    seconds = {
        engine: costs.estimate(sizes, settings.changed(engine=engine), tagger.name, cores)
        for engine in ("gensim", "fast")
    }
    return tagger.name, note, seconds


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


def download(language: str) -> str:
    """Fetch Stanza's model, reporting the bytes that have arrived."""
    from clusterlab.text.taggers import stanza

    def arrived(size: int) -> None:
        report(Event("progress", f"Downloading Stanza's model: {size >> 20} MB so far"))

    return str(stanza.download(language, progress=arrived))
