"""Which analyses a project has, and what must be said before their results are trusted."""

from clusterlab.actions.changed_files import changed_files
from clusterlab.analyses.description import AnyAnalysis
from clusterlab.analyses.registry import ANALYSES, BY_NAME, MAIN
from clusterlab.errors import counted, listed
from clusterlab.project.record import Outcome
from clusterlab.project.results import Results


def outcomes(results: Results) -> dict[str, Outcome]:
    """The outcome of each analysis that has been run, by name."""
    return {one.name: found for one in ANALYSES if (found := results.find(one.outcome))}


def with_results(results: Results) -> list[AnyAnalysis]:
    """The analyses that have something to show."""
    return [BY_NAME[name] for name, outcome in outcomes(results).items() if outcome.has_results()]


def failures(results: Results, after: AnyAnalysis | None = None) -> list[tuple[str, str]]:
    """What failed and why: in any analysis, or in those that a run of `after` makes or renews."""
    return [
        failure
        for name, outcome in outcomes(results).items()
        if after in (None, BY_NAME[name], BY_NAME[name].rests_on)
        for failure in outcome.failed()
    ]


def state_note(results: Results) -> str:
    """A sentence, if the results are not those of a whole run."""
    if not results.study.complete:
        return (
            f"The run is not finished: these results cover {len(results.finished)} of "
            f"{counted(len(results.slices), 'slice')}."
        )
    if failed := failures(results):
        return f"{counted(len(failed), 'job')} failed; the problems table says why. Run again to retry."
    if results.settings.equal_tokens and results.tagged and not results.study.running:
        return "Until this project is run again, searches cover only its thinned text."
    return ""


def caveats(results: Results) -> list[str]:
    """All that must be said beside results that leave the program."""
    return [*filter(None, [state_note(results)]), *outdated_notes(results)]


def outdated_notes(results: Results) -> list[str]:
    """A sentence for each analysis that is not of the project's present files or corrections."""
    bases = {name: outcome.basis(results.record) for name, outcome in outcomes(results).items()}
    reading = [basis for basis in bases.values() if basis.inputs is not None]
    present = bases.get(MAIN.name) or max(reading, key=lambda basis: basis.time or 0)
    notes, saved, files = [], results.folder.annotations(), changed_files(results)
    typed = results.folder.typed_settings().differences(results.folder.read().settings.resolved())
    if typed and results.record.results:
        notes.append(
            f"project.json was edited ({listed(typed)}). The results keep the settings that they "
            "were made with; a run with --settings PROJECT uses the new ones."
        )
    for name, basis in bases.items():
        if basis.inputs not in (None, present.inputs):
            notes.append(
                f"The tables of {name} were made from other files ({basis.corpus}, as it was then) than "
                "the rest of this project. Run whichever is out of date again."
            )
        changed = files[name]
        if BY_NAME[name].corrections_differ(saved, basis.corrections):
            changed.append("your corrections")
        if changed:
            notes.append(
                f"The tables of {name} are out of date: they are from before you changed "
                f"{listed(changed, 4)}. Run it again."
            )
    return notes


def can_export(results: Results) -> bool:
    """Whether any slice or any further analysis is finished."""
    return any(outcome.row_entries() for outcome in outcomes(results).values())
