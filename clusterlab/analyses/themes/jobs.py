"""The jobs that find themes. Seeds redo only the second, which takes a moment."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from clusterlab.analyses.description import Work
from clusterlab.analyses.themes.outcome import WHOLE, Themes
from clusterlab.calls import deferred
from clusterlab.errors import counted, listed
from clusterlab.jobs.job import Job
from clusterlab.jobs.scheduler import just
from clusterlab.jobs.store import Entry
from clusterlab.project.results import Results
from clusterlab.project.settings import Settings
from clusterlab.text.arrays import load_json

if TYPE_CHECKING:
    from clusterlab.analyses.themes import finding
else:
    (finding,) = deferred(__package__, "finding")

_SAMPLES_VERSION, _VERSION = 2, 3


def run(work: Work, _: Settings) -> Themes:
    """Find the themes of a finished main job again, with the seeds as they are now."""
    return renew(work, Results(work.folder))


def renew(work: Work, results: Results) -> Themes:
    """The themes of each slice and of all together, and their trends."""
    seeds = dict(work.folder.annotations().theme_seeds)
    spelt = {results.choices.spellings.get(word, word): theme for word, theme in seeds.items()}
    scopes = {WHOLE: results.tagged}
    if results.tagged != [WHOLE]:
        scopes |= {f"{name} (slice)" if name == WHOLE else name: [name] for name in results.tagged}
    jobs = {scope: _jobs(results, names, spelt) for scope, names in scopes.items()}
    texts = [results.slices[name].entries["text"] for name in results.tagged]
    arguments = {"themes": jobs[WHOLE][-1].entry, "texts": texts}
    trends = Job(Entry.of("trends", _VERSION, arguments), finding.make_trends, arguments)
    jobs[WHOLE].append(trends)
    work.scheduler.run("Finding themes", [just(own) for own in jobs.values()])

    made = Themes(seeds=seeds, entries=[job.entry for own in jobs.values() for job in own])
    for scope, own in jobs.items():
        title = f"Themes of {'the whole corpus' if scope == WHOLE else scope}"
        if failure := work.scheduler.failures.get(own[-1].entry):
            made.failures.append((title, f"Failed. {failure.message}"))
            continue
        stored = work.folder.store.path(own[1].entry)
        if note := load_json(stored, "note"):
            made.remarks.append((title, note))
        if words := load_json(stored, "words"):
            made.parts[scope] = own[1].entry
        if scope == WHOLE and words:
            made.trends = trends.entry
            if lost := [word for word in spelt if word not in words]:
                verb = f"{counted(len(lost), 'seed')} too rare to anchor anything"
                made.remarks.append((title, f"It has {verb}: {listed(lost)}."))
    return made


def _jobs(results: Results, names: list[str], seeds: Mapping[str, str]) -> list[Job]:
    settings, slices = results.settings, [results.slices[name] for name in names]
    texts, size = [one.entries["text"] for one in slices], sum(s.facts["tokens"] for s in slices)
    k = max(settings.themes or settings.k, len(set(seeds.values())))
    selections = [one.entries["selection"] for one in slices]
    sampling = {"texts": texts, "selections": selections, "k": k, "seed": settings.seed}
    samples = Entry.of("samples", _SAMPLES_VERSION, sampling)
    grouping = {"texts": texts, "samples": samples, "seeds": sorted(seeds.items()), "k": k}
    memory = min(400 << 20, 100 * size) + 12 * max(one.facts["tokens"] for one in slices)
    return [
        Job(
            samples,
            finding.make_samples,
            sampling,
            0.3 + (size / 1e6) ** 0.5,
            memory,
            portable=True,
        ),
        Job(Entry.of("themes", _VERSION, grouping), finding.make_themes, grouping, 0.3),
    ]
