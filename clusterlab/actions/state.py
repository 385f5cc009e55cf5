"""Which analyses a project has, and what must be said before their results are trusted."""

from collections.abc import Iterable

from clusterlab.actions.changed_files import changed_files
from clusterlab.actions.kept_tables import kept_tables
from clusterlab.analyses.description import AnyAnalysis
from clusterlab.analyses.registry import ANALYSES
from clusterlab.errors import counted, listed
from clusterlab.project.migrations import search_caveat
from clusterlab.project.record import Outcome, Study
from clusterlab.project.results import Results


def outcomes(results: Results) -> dict[str, Outcome]:
    """The outcome of each analysis that has been run, by name."""
    found = {one.name: results.find(one.outcome) for one in ANALYSES if one.outcome}
    return {name: outcome for name, outcome in found.items() if outcome}


def with_results(results: Results) -> list[AnyAnalysis]:
    """The analyses that have something to show. One that stores nothing needs only the words."""
    shown = {name for name, outcome in outcomes(results).items() if outcome.has_results()}
    return [one for one in ANALYSES if (one.name in shown if one.outcome else results.tagged)]


def failures(results: Results, among: Iterable[AnyAnalysis] = ANALYSES) -> list[tuple[str, str]]:
    """What failed in these analyses, and why."""
    found = outcomes(results)
    return [failure for one in among if one.name in found for failure in found[one.name].failed()]


def state_note(results: Results) -> str:
    """A sentence that warns of an unfinished run or failed jobs; empty if there is neither."""
    if not results.study.complete:
        return (
            f"The run is not finished: these results cover {len(results.finished)} of "
            f"{counted(len(results.slices), 'slice')}."
        )
    if failed := failures(results):
        return f"{counted(len(failed), 'job')} failed; the problems table says why. Run again to retry."
    return search_caveat(results.record)


def caveats(results: Results) -> list[str]:
    """All that must be said beside results that leave the program."""
    left_out = [problem for _, problem in kept_tables(results)[1]]
    unused = results.unusable_groups()
    return [*filter(None, [state_note(results)]), *left_out, *unused, *staleness_notes(results)]


def staleness_notes(results: Results) -> list[str]:
    """A sentence for each analysis that is not of the project's present files or corrections."""
    used = {name: outcome.made_from(results.record) for name, outcome in outcomes(results).items()}
    reading = [inputs for inputs in used.values() if inputs.corpus_hashes is not None]
    present = used.get(Study.NAME) or max(reading, key=lambda inputs: inputs.time or 0)
    notes, saved, files = [], results.folder.corrections(), changed_files(results)
    typed = results.folder.typed_settings().differences(results.folder.read().settings.resolved())
    if typed and results.record.results:
        notes.append(
            f"project.json was edited ({listed(typed)}). The results keep the settings that they "
            "were made with; the new ones apply to a run in the window, or in a terminal with --settings PROJECT."
        )
    for name, inputs in used.items():
        if inputs.corpus_hashes not in (None, present.corpus_hashes):
            notes.append(
                f"The tables of {name} were made from other files ({inputs.corpus}, as it was then) than "
                "the rest of this project. Run whichever is out of date again."
            )
        changed = files[name]
        if inputs.corrections_differ(saved):
            changed.append("your corrections")
        if inputs.groups_differ(results.groups):
            changed.append("your groups")
        if changed:
            notes.append(
                f"The tables of {name} are out of date: they are from before you changed "
                f"{listed(changed, 4)}. Run it again."
            )
    return notes


def can_export(results: Results) -> bool:
    """Whether any slice or any further analysis is finished."""
    return any(outcome.row_entries() for outcome in outcomes(results).values())
