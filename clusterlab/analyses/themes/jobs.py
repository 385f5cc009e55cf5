"""Plans the jobs that find themes, and gathers their outcome."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from clusterlab.analyses.themes.outcome import WHOLE, Themes, title_of
from clusterlab.calls import deferred
from clusterlab.errors import counted, listed
from clusterlab.jobs.job import Job
from clusterlab.jobs.scheduler import one_step
from clusterlab.jobs.store import Entry
from clusterlab.pipeline.context import RunContext
from clusterlab.project.results import Results
from clusterlab.text.arrays import load_json

if TYPE_CHECKING:
    from clusterlab.analyses.themes import finding, trends
else:
    finding, trends = deferred(__package__, "finding", "trends")

_VERSION = 5
_LEAST_DIM, _LEAST_SHUFFLED_WORDS = 32, 600


def refresh(context: RunContext, results: Results) -> Themes:
    """The themes of each slice and of all together, and their trends."""
    seeds = dict(context.folder.corrections().theme_seeds)
    spelt = {results.choices.spellings.get(word, word): theme for word, theme in seeds.items()}
    scopes = {WHOLE: results.tagged}
    if results.tagged != [WHOLE]:
        scopes |= {f"{name} (slice)" if name == WHOLE else name: [name] for name in results.tagged}
    jobs = {scope: _jobs(results, names, spelt) for scope, names in scopes.items()}
    texts = [results.slices[name].entries["text"] for name in results.tagged]
    tokens = [results.slices[name].entries["tokens"] for name in results.tagged]
    arguments = {"themes": jobs[WHOLE][-1].entry, "texts": texts, "tokens": tokens}
    rates = Job(Entry.of("trends", _VERSION, arguments), trends.make_trends, arguments)
    themes = {scope: own[-1].entry for scope, own in jobs.items()}
    jobs[WHOLE].append(rates)
    context.scheduler.run("Finding themes", [one_step(own) for own in jobs.values()])

    made = Themes(seeds=seeds, entries=[job.entry for own in jobs.values() for job in own])
    for scope, own in jobs.items():
        title = title_of(scope)
        if failure := context.scheduler.failures.get(own[-1].entry):
            made.failures.append((title, f"Failed. {failure.message}"))
            continue
        stored = context.folder.store.path(themes[scope])
        if note := load_json(stored, "note"):
            made.remarks.append((title, note))
        if words := load_json(stored, "words"):
            made.parts[scope] = themes[scope]
        if scope == WHOLE and words:
            made.trends = rates.entry
            if lost := [word for word in spelt if word not in words]:
                verb = f"{counted(len(lost), 'seed')} too rare to anchor anything"
                made.remarks.append((title, f"It has {verb}: {listed(lost)}."))
    return made


def _jobs(results: Results, names: list[str], seeds: Mapping[str, str]) -> list[Job]:
    settings, slices = results.settings, [results.slices[name] for name in names]
    texts, size = [one.entries["text"] for one in slices], sum(s.facts["tokens"] for s in slices)
    k = max(settings.themes or settings.k, len(set(seeds.values())))
    selections = [one.entries["selection"] for one in slices]
    sampling = {
        "texts": texts,
        "selections": selections,
        "dim": max(_LEAST_DIM, 2 * k),
        "shuffled_words": max(_LEAST_SHUFFLED_WORDS, 20 * k),
        "seed": settings.seed,
    }
    samples = Entry.of("samples", _VERSION, sampling)
    clustering = {"samples": samples, "k": k, "seed": settings.seed}
    unseeded = Entry.of("theme-runs", _VERSION, clustering)
    grouping = {
        "texts": texts,
        "samples": samples,
        "unseeded": unseeded,
        "seeds": sorted(seeds.items()),
        "k": k,
    }
    seconds = 0.2 + (size / 1e6) ** 0.5
    memory = min(400 << 20, 100 * size) + 12 * max(one.facts["tokens"] for one in slices)
    return [
        Job(samples, finding.make_spaces, sampling, seconds, memory, portable=True),
        Job(unseeded, finding.make_runs, clustering),
        Job(Entry.of("themes", _VERSION, grouping), finding.make_themes, grouping, 0.3),
    ]
