"""Lists, checks and saves what the user has named in a project: groups, and selections."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import pandas as pd

from clusterlab.actions.state import outcomes
from clusterlab.analyses.description import Answer
from clusterlab.analyses.themes.selection import selected
from clusterlab.corpus.group_files import Files, Recoding, read_group_files, recoded
from clusterlab.corpus.groups import Grouping, GroupSources, value_key, with_groupings
from clusterlab.errors import ClusterLabError, listed
from clusterlab.project.choices import Corrections
from clusterlab.project.results import Results, group_sources
from clusterlab.project.texts import texts_of

Named = TypeVar("Named")


def _sources(results: Results) -> GroupSources:
    """The own fields of every document that any analysis of the project has read."""
    stored = [results.stored_catalogue(outcome) for outcome in outcomes(results).values()]
    documents = {one["source"]: one for own in stored for one in own["documents"]}
    return group_sources(documents.values(), (d for own in stored for d in own.get("filtered", ())))


def source_fields(results: Results) -> list[str]:
    """The fields whose values can be put into groups. Numbers and unique values come last."""
    sources = _sources(results)

    def unlikely(name: str) -> tuple[bool, bool]:
        values = sources.values(name)
        return all(v[:1].isdigit() or not v for v in values), len(set(values)) == len(values)

    return sorted(sources.names, key=unlikely)


def value_counts(results: Results, source: str) -> dict[str, int]:
    """The number of documents with each value of such a field."""
    return _sources(results).counts(source)


def checked_groups(results: Results, name: str, grouping: Grouping) -> Recoding:
    """A field of groups with sentences on what it holds. It is an error if it cannot be used."""
    return Recoding({name: grouping}, _sources(results).checked(name, grouping))


def groups_in(results: Results, files: Files) -> Recoding:
    """The fields of groups that these files make of a project's documents."""
    return recoded(read_group_files(files), _sources(results))


def with_recoding(results: Results, files: Files) -> tuple[Results, list[str]]:
    """The results with the groups of these files too, which are not saved, and notes on those."""
    if not files:
        return results, []
    groups, notes = groups_in(results, files)
    return Results(results.folder, results.record, groups), notes


def groups(results: Results, files: Files = (), remove: Sequence[str] = ()) -> Answer:
    """A row for each value in the saved groups, after removing fields and saving those of files."""
    added, notes = groups_in(results, files)

    def change(saved: Corrections) -> Corrections:
        kept = _without(saved.groups, remove, "field of groups")
        return replace(saved, groups=with_groupings(kept, added))

    changes = bool(added or remove)
    saved = results.folder.update_corrections(change) if changes else results.folder.corrections()
    sources, rows = _sources(results), list[tuple[str, str, str, str, int]]()
    for name in sources.columns(saved.groups)[0]:
        one = saved.groups[name]
        counts = Counter(map(value_key, sources.values(one.source)))
        rows += [(name, g, one.source, v, counts[value_key(v)]) for v, g in one.groups.items()]
    table = pd.DataFrame(rows, columns=["field", "group", "source", "value", "documents"])
    return Answer([table], notes, "The project has no groups.", ["documents"] if changes else [])


def _checked_name(results: Results, typed: str) -> str:
    """A name for a selection, with single spaces. It is an error if it could not be typed as one."""
    name = " ".join(typed.split())
    if not name or {*name} & {*"=;|"}:
        raise ClusterLabError(f"“{name}” cannot name a selection. Use words without = ; or |.")
    if texts_of(results).is_period(name):
        raise ClusterLabError(f"“{name}” already means a slice or years. Choose another name.")
    return name


def _checked_conditions(results: Results, conditions: Sequence[str]) -> list[str]:
    """Conditions that select some text, written out so that they depend on no saved selection."""
    if not conditions:
        raise ClusterLabError("Give the conditions that the name is to stand for.")
    selected(results, conditions)
    texts = texts_of(results)
    written = texts.expanded(conditions)
    if any(texts.saved_in(condition) for condition in written):
        raise ClusterLabError(
            "A list of saved selections cannot be saved in its turn. Write its conditions out."
        )
    return written


def edited_selections(
    results: Results,
    save: Mapping[str, Sequence[str]] | None = None,
    rename: Mapping[str, str] | None = None,
    remove: Sequence[str] = (),
) -> dict[str, list[str]]:
    """The saved selections as they would be after removing, renaming and saving some."""
    named = _without(results.folder.corrections().selections, remove, "saved selection")
    for old, new in (rename or {}).items():
        conditions = named.pop(_saved_name(named, old, "saved selection"))
        if value_key(new) in map(value_key, named):
            raise ClusterLabError(f"A selection is already saved as “{new}”.")
        named[_checked_name(results, new)] = conditions
    for name, own in (save or {}).items():
        named = {one: kept for one, kept in named.items() if value_key(one) != value_key(name)}
        named[_checked_name(results, name)] = _checked_conditions(results, own)
    return named


def selections(
    results: Results,
    save: Mapping[str, Sequence[str]] | None = None,
    rename: Mapping[str, str] | None = None,
    remove: Sequence[str] = (),
) -> Answer:
    """A row for each saved selection, after removing, renaming and saving some."""
    named = edited_selections(results, save, rename, remove)
    if save or rename or remove:
        results.folder.update_corrections(lambda saved: replace(saved, selections=named))
    rows = [(name, "; ".join(conditions)) for name, conditions in named.items()]
    table = pd.DataFrame(rows, columns=["name", "conditions"])
    return Answer([table], if_empty="The project has no saved selections.")


def _saved_name(saved: Mapping[str, object], typed: str, kind: str) -> str:
    """The saved name that the user means. It is an error if there is none."""
    for name in saved:
        if value_key(name) == value_key(typed):
            return name
    raise ClusterLabError(f"There is no {kind} “{typed}”. There are: {listed(saved) or 'none'}.")


def _without(saved: Mapping[str, Named], names: Sequence[str], kind: str) -> dict[str, Named]:
    gone = {_saved_name(saved, name, kind) for name in names}
    return {name: one for name, one in saved.items() if name not in gone}
