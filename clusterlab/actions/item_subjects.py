"""Keeps an item of the report on its themes or its cluster when their numbers pass to others."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from clusterlab.actions.recipes import Recipe, ThemeSubject
from clusterlab.analyses.themes import words
from clusterlab.analyses.themes.selection import named_themes
from clusterlab.analyses.themes.stored import NO_THEME, themes_of
from clusterlab.errors import ClusterLabError
from clusterlab.output.grids import Grid
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of

_THEME_NUMBERS, _SELECTIONS = ("theme", "themes", "picked"), ("within", "a", "b")
"""The names of the arguments, and of their fields, that can name a theme."""
_THEME_WORDS, _CLUSTER_WORDS = 20, 100


def _mapped(value: Any, change: Callable[[int | str], int | str], name: str = "") -> Any:
    """A recipe's arguments with `change` applied to each theme's number and to each condition."""
    if isinstance(value, dict):
        return {key: _mapped(one, change, key) for key, one in value.items()}
    if isinstance(value, list):
        return [_mapped(one, change, name) for one in value]
    is_number = type(value) is int and name in _THEME_NUMBERS
    return change(value) if is_number or (type(value) is str and name in _SELECTIONS) else value


def _themes_in(results: Results, condition: str) -> list[int]:
    """The themes that a condition or a saved selection names, to take them in or leave them out."""
    conditions = texts_of(results).expanded([condition])
    named = (named_themes(results, [one.replace("!=", "=", 1)]) or () for one in conditions)
    return sorted({number for own in named for number in own})


def _subject(results: Results, number: int) -> ThemeSubject:
    found, vocabulary = themes_of(results), texts_of(results).running.words
    if number not in found.labels:
        raise ClusterLabError(f"The project has no theme {number} now.")
    first = words.best(found.keyness[number], _THEME_WORDS)
    return ThemeSubject(number, found.labels[number], [vocabulary[n] for n in first])


def with_subjects(results: Results, recipe: Recipe, grid: Grid | None = None) -> Recipe:
    """A recipe that knows which themes or cluster it is about. `grid` is its table, if it has one."""
    numbers: set[int] = set()
    conditions: dict[str, list[int]] = {}

    def note(value: int | str) -> int | str:
        if isinstance(value, int):
            numbers.add(value)
        elif named := _themes_in(results, value):
            conditions[value] = named
            numbers.update(named)
        return value

    _mapped(recipe.arguments, note)
    members = []
    if grid and recipe.table:
        labels = {name.get("label") for name in recipe.table.rows}
        if labels - {None} and "theme" in grid.columns and results.study.running:
            numbers |= {n for n, label in themes_of(results).labels.items() if label in labels}
        if any(type(value) is int for value in recipe.having.values()):
            members = grid.columns["word"][:_CLUSTER_WORDS]
    themes = [_subject(results, number) for number in sorted(numbers - {NO_THEME})]
    return replace(recipe, themes=themes, conditions=conditions, members=members)


def _successor(results: Results, theme: ThemeSubject) -> ThemeSubject:
    """The present theme that has the same label, or else most of the characteristic words."""
    present = [_subject(results, n) for n in themes_of(results).labels if n != NO_THEME]
    if same := [one for one in present if one.label.casefold() == theme.label.casefold()]:
        return same[0]
    alike = [one for one in present if 2 * len({*one.words} & {*theme.words}) > len(theme.words)]
    if len(alike) != 1:
        raise ClusterLabError(f"The theme “{theme.label}” is no longer among the themes.")
    return alike[0]


def following_themes(results: Results, recipe: Recipe) -> tuple[Recipe, list[str]]:
    """A recipe with its themes' present numbers, and a sentence on each that has another label.

    It is an error if one of them is gone.
    """
    now = {one.number: _successor(results, one) for one in recipe.themes}
    labels = {one.label: now[one.number].label for one in recipe.themes}

    def present(number: int) -> int:
        return now[number].number if number in now else number

    def change(value: int | str) -> int | str:
        if isinstance(value, int):
            return present(value)
        if not (named := recipe.conditions.get(value)):
            return value
        wanted = sorted(set(map(present, named)))
        with suppress(ClusterLabError):  # it may name a label that has changed
            if _themes_in(results, value) == wanted:
                return value
        if "=" not in value:
            raise ClusterLabError(f"The saved selection “{value}” no longer names the same themes.")
        themes = themes_of(results).labels[wanted[0]] if len(wanted) == 1 else None
        return f"{value.partition('=')[0]}={themes or '|'.join(map(str, wanted))}"

    if table := recipe.table:
        rows = [
            name | {"label": labels[name["label"]]} if name.get("label") in labels else name
            for name in table.rows
        ]
        table = replace(table, rows=rows)
    return replace(recipe, arguments=_mapped(recipe.arguments, change), table=table), [
        f"The theme “{old}” is now “{new}”." for old, new in labels.items() if old != new
    ]


def following_cluster(recipe: Recipe, whole: Grid) -> Recipe:
    """A recipe for the rows of the cluster that has most of its words now. An error if none has."""
    if not recipe.members:
        return recipe
    members, names = set(recipe.members), list(recipe.having)
    cells = zip(whole.columns["word"], *(whole.columns[name] for name in names), strict=True)
    places = Counter(tuple(place) for word, *place in cells if word in members)
    for place, count in places.most_common(1):
        if 2 * count > len(members):
            return replace(recipe, having=dict(zip(names, place, strict=True)))
    raise ClusterLabError("The words of its cluster are no longer together.")
