"""Gathers what goes into a project's report, from the user's items and from every analysis."""

from collections.abc import Iterator

from clusterlab.actions import tables
from clusterlab.actions.command_line import arguments_for, quoted
from clusterlab.actions.kept_tables import kept_tables
from clusterlab.actions.recipes import call_of, read_recipe
from clusterlab.actions.report_items import report_items
from clusterlab.actions.state import caveats, outcomes, with_results
from clusterlab.errors import listed
from clusterlab.output.columns import PROBLEMS
from clusterlab.output.grids import Grid
from clusterlab.output.report import Contents
from clusterlab.output.section import Section
from clusterlab.output.short_paths import ShortPaths
from clusterlab.pipeline.reading import problems_by_kind, summed
from clusterlab.project.results import Results
from clusterlab.project.settings import Settings
from clusterlab.project.versions import numerical_software

_LISTED_SINGLY, _EARLIER_ROWS, _EARLIER_COLUMNS = 3, 12, 6


def report_contents(results: Results) -> Contents:
    """The user's items, each analysis's sections, and what is needed to check or repeat them."""
    items, short = report_items(results), ShortPaths(results)
    # The others have no recipe that can be followed, or show something that is gone.
    known = (one.clipping for one in items if one.state not in ("unchecked", "orphaned"))
    calls = [call_of(read_recipe(one.recipe)) for one in known]
    sections, commands = [], []
    for analysis in with_results(results):
        outcome = analysis.outcome_in(results.record) or results.study
        inputs = outcome.made_from(results.record)
        where = inputs.corpus, str(results.folder.path), inputs.reading or Settings()
        sections += analysis.item_methods(results, calls)
        for one in analysis.sections(results):
            sections.append(one.described(*analysis.tables))
            if one.settings:
                arguments = arguments_for(analysis, one.settings, *where)
                commands.append(quoted([short.cell("", argument) for argument in arguments]))
    sections += [_earlier_tables(results), _problems(results)]
    return Contents(caveats(results), items, sections, commands, list(_software(results)))


def _earlier_tables(results: Results) -> Section:
    """The first rows and columns of each table that only an earlier release could make."""
    grids = {
        tables.TABLES[name].title: Grid.of(
            table.iloc[:_EARLIER_ROWS, :_EARLIER_COLUMNS],
            f"This is the start of {name}.csv, which the CSV export has whole.",
        )
        for name, table in kept_tables(results)[0].items()
    }
    return Section("Tables of an earlier release", details=grids, is_check=True)


def _problems(results: Results) -> Section:
    """What failed, and then what was skipped or repaired, with a single row for many of a kind."""
    rows = list(tables.run_problems(results))
    kinds = problems_by_kind(tables.reading_problems(results))
    for own in sorted(kinds, key=lambda own: bool(own[0].tally)):
        files = list(dict.fromkeys(one.file for one in own))
        if len(own) <= _LISTED_SINGLY:
            rows += [(one.file, one.problem) for one in own]
        elif own[0].tally or len({one.problem for one in own}) == 1:
            rows.append((listed(files, 1), summed(own)))
        else:
            rows.append((listed(files, 1), f"The first of {len(own):,} alike: {own[0].problem}"))
    columns = {"file": [file for file, _ in rows], "problem": [text for _, text in rows]}
    grid = Grid(columns, "The CSV export has every file's own line, in problems.csv.")
    details = {"Problems, by kind": grid.described(PROBLEMS)}
    return Section(PROBLEMS.title, details=details, is_check=True)


def _software(results: Results) -> Iterator[str]:
    """A sentence for each set of versions with which some of the results were made."""
    users: dict[str, list[str]] = {}
    for name, outcome in outcomes(results).items():
        versions = results.record.versions if outcome is results.study else outcome.versions
        if software := numerical_software(versions):
            users.setdefault(software, []).append(name)
    for software, names in users.items():
        yield f"Software{f' for the {listed(names)}' if len(users) > 1 else ''}: {software}."
