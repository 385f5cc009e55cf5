"""The user's edits of themes. Each gives the corrections before and after, and stores nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from clusterlab.analyses.themes import words
from clusterlab.analyses.themes.lessons import locate
from clusterlab.analyses.themes.passages import indicator
from clusterlab.analyses.themes.space import unit
from clusterlab.analyses.themes.stored import NO_THEME, NO_THEME_LABEL, themes_of
from clusterlab.errors import ClusterLabError, counted
from clusterlab.project.choices import Corrections, Edit, ThemeEdit, ThemeMark
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import Array
from clusterlab.text.lists import as_seed

_SEEDS_OF_A_HALF, _FEWEST_TO_SPLIT, _STEPS = 6, 20, 20


def _same(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()


def _cleaned(name: str) -> str:
    """A theme's name with single spaces. One that could not be told from another kind is refused."""
    name = " ".join(name.split())
    if not name or name.isdecimal() or _same(name, NO_THEME_LABEL):
        raise ClusterLabError(f"“{name}” cannot be a theme's name. Give it a word or a few.")
    return name


def _adopted(results: Results, saved: Corrections, theme: int | str) -> tuple[Corrections, str]:
    """The corrections with an entry for a theme, and its name. An unknown name is a new theme.

    A found theme is noted by its words, so that it can be recognised after another run.
    """
    found = themes_of(results)
    if isinstance(theme, str):
        name = " ".join(theme.split())
        theme = next((n for n, label in found.labels.items() if _same(label, name)), -1)
        if theme < 0:
            # A table or a file of seeds may have named a theme by digits.
            return saved, name if name in found.hidden else _cleaned(name)
    if theme == NO_THEME or theme not in found.labels:
        raise ClusterLabError("That is not one of the themes. Pick a theme, or name a new one.")
    name = found.labels[theme]
    if theme in found.lessons or any(_same(edit.name, name) for edit in saved.theme_edits):
        return saved, name
    edit = ThemeEdit(name, [found.found_words[theme - 1]])
    return replace(saved, theme_edits=[*saved.theme_edits, edit]), name


def _refuse_examples(results: Results, theme: int) -> None:
    if (lesson := themes_of(results).lessons.get(theme)) and lesson.examples:
        raise ClusterLabError(
            f"“{lesson.name}” has its name and its examples from your table. Change it there."
        )


def _refuse_taken(results: Results, name: str, own: str = "") -> None:
    found = themes_of(results)
    if any(_same(name, other) for other in (*found.labels.values(), *found.hidden) if other != own):
        raise ClusterLabError(
            f"Another theme is called “{name}”. Merge the two, or choose another name."
        )


def _refuse_hidden(results: Results, name: str) -> None:
    if any(_same(name, other) for other in themes_of(results).hidden):
        raise ClusterLabError(f"The theme “{name}” is hidden. Show it again, or use another name.")


def _renamed(saved: Corrections, old: Sequence[str], new: str) -> Corrections:
    """The corrections with all that belongs to the themes `old` under the name `new`."""
    folded = {name.casefold() for name in old}
    edits = [edit for edit in saved.theme_edits if edit.name.casefold() not in folded]
    taken = [one for edit in saved.theme_edits if edit not in edits for one in edit.found]
    return replace(
        saved,
        theme_seeds={s: new if n.casefold() in folded else n for s, n in saved.theme_seeds.items()},
        theme_edits=[*edits, ThemeEdit(new, taken)] if taken else edits,
        theme_marks=[
            structs.replace(mark, theme=new) if mark.theme.casefold() in folded else mark
            for mark in saved.theme_marks
        ],
    )


def rename(results: Results, theme: int, name: str) -> Edit:
    """Give a theme another name."""
    before, name = results.folder.corrections(), _cleaned(name)
    after, old = _adopted(results, before, theme)
    _refuse_examples(results, theme)
    _refuse_taken(results, name, old)
    return Edit(before, _renamed(after, [old], name), f"“{old}” is now called “{name}”.")


def merge(results: Results, themes: Sequence[int]) -> Edit:
    """Make several themes one, under the name of the first."""
    before = after = results.folder.corrections()
    names = []
    for theme in themes:
        after, name = _adopted(results, after, theme)
        names.append(name)
    if len(set(names)) < 2:
        raise ClusterLabError("Pick two themes or more to merge.")
    for theme in themes[1:]:
        _refuse_examples(results, theme)
    said = f"{counted(len(names), 'theme')} are now one, called “{names[0]}”."
    return Edit(before, _renamed(after, names, names[0]), said)


def _halves(points: Array) -> Array:
    """0 or 1 for each point: spherical 2-means, started from the sides of the first principal axis."""
    centred = unit(points - points.mean(axis=0))
    halves: Array = (centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0).astype(int)
    for _ in range(_STEPS):
        halves = (centred @ unit(indicator(halves, 2) @ centred).T).argmax(axis=1)
    return halves


def split(results: Results, theme: int) -> Edit:
    """Divide a theme in two. The words that tell the halves apart become their seeds."""
    found, before, texts = themes_of(results), results.folder.corrections(), texts_of(results)
    after, name = _adopted(results, before, theme)
    _refuse_examples(results, theme)
    members = np.flatnonzero(found.themes == theme)
    if len(members) < _FEWEST_TO_SPLIT:
        raise ClusterLabError(f"“{name}” has under {_FEWEST_TO_SPLIT} passages, too few to split.")
    points = found.points[members]
    halves = _halves(points)
    scores = words.keyness(found.passages.counts[members], halves, 2, found.scales)
    scores *= found.keyness[theme] > 0
    seeds = {seed: own for seed, own in after.theme_seeds.items() if not _same(own, name)}
    names = []
    for half, row in enumerate(scores):
        own = [texts.running.words[n] for n in words.best(row, 4 * _SEEDS_OF_A_HALF)]
        label = words.label(
            texts.running, found.passages, members[halves == half], row, results.written
        )
        if not label or label in names:
            raise ClusterLabError(f"No words divide the passages of “{name}” in two.")
        _refuse_taken(results, label, name)
        seeds |= dict.fromkeys(
            [word for word in own if word not in seeds][:_SEEDS_OF_A_HALF], label
        )
        names.append(label)

    taken = [one for edit in after.theme_edits if _same(edit.name, name) for one in edit.found]
    edits = [edit for edit in after.theme_edits if not _same(edit.name, name)]
    centres = unit(np.array([points[halves == half].mean(axis=0) for half in (0, 1)]))
    marks = []
    for mark, at in zip(
        after.theme_marks, locate(texts, found.passages, after.theme_marks), strict=True
    ):
        if not _same(mark.theme, name):
            marks.append(mark)
        elif mark.belongs:
            # A passage of the whole is an example of the nearer half, and can check neither.
            half = 0 if at is None else int(np.argmax(centres @ found.points[at]))
            marks.append(structs.replace(mark, theme=names[half], check=False))
        else:
            marks += [structs.replace(mark, theme=own) for own in names]
    edits += [ThemeEdit(own, taken) for own in names if taken]
    after = replace(after, theme_seeds=seeds, theme_edits=edits, theme_marks=marks)
    return Edit(before, after, f"“{name}” is now “{names[0]}” and “{names[1]}”.")


def hide(results: Results, theme: int | str, hidden: bool = True) -> Edit:
    """Hide a theme, or show the hidden one with this name again."""
    before = results.folder.corrections()
    after, name = _adopted(results, before, theme)
    edits = [edit for edit in after.theme_edits if not _same(edit.name, name)]
    taken = [one for edit in after.theme_edits if edit not in edits for one in edit.found]
    edits += [ThemeEdit(name, taken, hidden)] if taken or hidden else []
    said = f"is hidden, and its passages count under “{NO_THEME_LABEL}”" if hidden else "is shown"
    return Edit(before, replace(after, theme_edits=edits), f"“{name}” {said}.")


def forget(results: Results, theme: int | str) -> Edit:
    """Remove a theme's name, seeds and marks. A found theme is then as it was found."""
    before = results.folder.corrections()
    name = _adopted(results, before, theme)[1]
    after = replace(
        before,
        theme_seeds={seed: own for seed, own in before.theme_seeds.items() if not _same(own, name)},
        theme_edits=[edit for edit in before.theme_edits if not _same(edit.name, name)],
        theme_marks=[mark for mark in before.theme_marks if not _same(mark.theme, name)],
    )
    if any(_same(one.name, name) and one.examples for one in themes_of(results).lessons.values()):
        return Edit(before, after, f"“{name}” now has only its examples from your table.")
    return Edit(before, after, f"All that you taught about “{name}” is removed.")


def set_seeds(results: Results, theme: int | str, typed: Sequence[str]) -> Edit:
    """Make these words or queries all the seeds of a theme, which may be a new one."""
    before = results.folder.corrections()
    after, name = _adopted(results, before, theme)
    _refuse_hidden(results, name)
    seeds = {seed: own for seed, own in after.theme_seeds.items() if not _same(own, name)}
    new = [as_seed(text, results.settings.language) for text in typed if text.strip()]
    for seed in (seed for seed in new if seed in seeds):
        raise ClusterLabError(f"“{seed}” is a seed of “{seeds[seed]}”. Remove it there first.")
    kept = {seed: own for seed, own in after.theme_seeds.items() if seed in seeds or seed in new}
    after = replace(after, theme_seeds=kept | dict.fromkeys(new, name))
    return Edit(before, after, f"“{name}” has {counted(len(set(new)), 'seed')}.")


def mark_of(results: Results, name: str, passage: int, belongs: bool, check: bool) -> ThemeMark:
    """A mark for the passage with this index."""
    passages, texts = themes_of(results).passages, texts_of(results)
    document = texts.documents[passages.documents[passage]]["document"]
    text = texts.running.line(*passages.bounds[passage : passage + 2].tolist())
    return ThemeMark(name, document, int(passages.numbers[passage]), text, belongs, check)


def with_marks(
    results: Results,
    saved: Corrections,
    theme: int | str,
    verdicts: Mapping[int, bool | None],
    check: bool,
) -> Corrections:
    """The corrections with a theme's marks of these passages replaced. None takes a mark away."""
    after, name = _adopted(results, saved, theme)
    places = locate(texts_of(results), themes_of(results).passages, after.theme_marks)
    marks = [
        mark
        for mark, at in zip(after.theme_marks, places, strict=True)
        if not (at in verdicts and _same(mark.theme, name) and mark.check == check)
    ]
    marks += [mark_of(results, name, at, v, check) for at, v in verdicts.items() if v is not None]
    return replace(after, theme_marks=marks)


def mark(
    results: Results, theme: int | str, place: int, belongs: bool | None, check: bool = False
) -> Edit:
    """Say whether the passage at a token position belongs to a theme, which may be a new one.

    None takes the mark away. With `check` it is a judgment for the theme's check, and teaches nothing.
    """
    before, passage = (
        results.folder.corrections(),
        int(themes_of(results).passages.at(np.array(place))),
    )
    after = with_marks(results, before, theme, {passage: belongs}, check)
    said = {True: "belongs to", False: "does not belong to", None: "has no mark for"}[belongs]
    name = _adopted(results, before, theme)[1]
    _refuse_hidden(results, name)
    return Edit(before, after, "Saved." if check else f"The passage {said} “{name}”.")
