"""Themes, for the window and the report."""

import fnmatch
import re
from collections.abc import Sequence

import numpy as np

from clusterlab.analyses.themes import checks, marks, tables, words
from clusterlab.analyses.themes.breakdown import basis
from clusterlab.analyses.themes.columns import AGREEMENT, THEME_LIST, THEME_WORDS, ThemeInDocument
from clusterlab.analyses.themes.outcome import WHOLE, Themes
from clusterlab.analyses.themes.replies import (
    Movement,
    Overview,
    Passage,
    SliceWords,
    Teaching,
    ThemeDetail,
)
from clusterlab.analyses.themes.selection import selected_passages
from clusterlab.analyses.themes.shares import as_grid, shares
from clusterlab.analyses.themes.stored import NO_THEME, has_themes, themes_of
from clusterlab.analyses.themes.teaching import Lesson
from clusterlab.analyses.themes.trends import movements
from clusterlab.output.grids import Grid, grid_of
from clusterlab.project.citations import citer
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import Array

_WORDS, _PASSAGES, _DOCUMENTS = 12, 40, 100


def overview(results: Results, within: Sequence[str] = (), tested: bool = True) -> Overview:
    """The themes of the whole corpus, with their first words and their rises, falls and peaks.

    Only the shares, the counts and the order are those of the selection `within`. The test for rises
    and falls is slow, and is left out unless `tested`.
    """
    notes = outcome.notes() if (outcome := results.find(Themes)) else []
    if not has_themes(results):
        notes = notes or ["No themes have been looked for yet. Run the project to find them."]
        return Overview([], notes, [], "There are no themes to follow.")
    found, vocabulary = themes_of(results), texts_of(results).running.words
    themes = [
        (
            row,
            [
                vocabulary[n]
                for n in words.best(found.keyness[row["theme"]], _WORDS * bool(row["theme"]))
            ],
        )
        for row in tables.theme_rows(results, WHOLE, selected_passages(results, within))
    ]
    if within:
        themes.sort(key=lambda one: (one[0]["theme"] == NO_THEME, -one[0]["share"]))
    grid = grid_of([row for row, _ in themes], "theme label share status verdict")
    listed = grid.described(THEME_LIST).renamed({"verdict": "stability"})
    return Overview(themes, notes, *(movements(results) if tested else ([], "")), listed)


def rises_and_falls(results: Results) -> tuple[list[Movement], str]:
    """The themes that rose, fell or peaked, and what to say if there are none."""
    return movements(results)


def passages_to_read(results: Results, numbers: Array) -> list[Passage]:
    """The passages with these places among all, each with its text and its source."""
    found, texts = themes_of(results), texts_of(results)
    made, cite = [], citer(results)
    for number in numbers.tolist():
        start, end = found.passages.bounds[number : number + 2].tolist()
        document = texts.documents[found.passages.documents[number]]
        sure = round(float(found.confidence[number]), 2)
        about = document["document"], document["year"], None if np.isnan(sure) else sure
        made.append(
            Passage(number, start, end, *about, texts.running.line(start, end), cite(start, end))
        )
    return made


def detail(
    results: Results, theme: int, within: Sequence[str] = (), most: int = _PASSAGES
) -> ThemeDetail:
    """A theme's words, documents and `most` typical passages in a selection.

    Every document's best passage comes before any document's second.
    """
    found, texts = themes_of(results), texts_of(results)
    chosen, typical = selected_passages(results, within), found.typical(theme)
    typical = typical[chosen[typical]]
    documents, firsts = np.unique(found.passages.documents[typical], return_index=True)
    varied = np.concatenate([typical[np.sort(firsts)], np.delete(typical, firsts)])

    sizes = found.document_words[documents]
    order = np.argsort(-sizes[:, theme], kind="stable")[:_DOCUMENTS]
    listed = {
        "document": [texts.documents[n]["document"] for n in documents[order]],
        "year": [texts.documents[n]["year"] for n in documents[order]],
        "words_of_theme": sizes[order, theme].astype(int).tolist(),
        "share": (sizes[order, theme] / sizes[order].sum(axis=1)).tolist(),
        "place": found.passages.bounds[typical[firsts[order]]].tolist(),
    }
    own = grid_of(tables.word_rows(results, "", chosen, theme), "word kind count documents rank")
    return ThemeDetail(
        own.described(THEME_WORDS),
        Grid(listed).described(ThemeInDocument),
        passages_to_read(results, varied[:most]),
        len(typical),
    )


def slice_words(
    results: Results, theme: int | None = None, only: str | None = None, within: Sequence[str] = ()
) -> list[SliceWords]:
    """Names and adjectives: of one theme in each slice, or of each theme in the slice `only`."""
    made = []
    selection = selected_passages(results, within)
    for scope, passages in tables.scopes(results, only):
        chosen = passages & selection
        if not chosen.any() or (scope == WHOLE != only and results.tagged != [WHOLE]):
            continue
        rows = tables.word_rows(results, scope, chosen, theme)
        for row in tables.theme_rows(results, scope, chosen):
            if theme in (None, row["theme"]) and (row["theme"] != NO_THEME or row["passages"]):
                own = [one for one in rows if one["theme"] == row["theme"]]
                kinds = ([w["word"] for w in own if w["kind"] == kind] for kind in ("PROPN", "ADJ"))
                made.append(SliceWords(row, *kinds))
    return made


def share_grid(
    results: Results,
    themes: Sequence[int],
    by: str = "slice",
    within: Sequence[str] = (),
    second: str = "",
) -> Grid:
    """The shares of these themes, or of all if none is given, by the values of one or two fields."""
    every = shares(results, by, within, second)
    rows = [row for row in every if not themes or row["theme"] in themes]
    return as_grid(rows, by, second, f"In {basis(results, within)}.").head()


def teaching(
    results: Results, theme: int, most: int = _PASSAGES, within: Sequence[str] = ()
) -> Teaching:
    """A theme's seeds, marks and check, further seeds, and the passages that would teach most."""
    found, vocabulary = themes_of(results), texts_of(results).running.words
    lesson = found.lessons.get(theme, Lesson(""))
    typed = [fnmatch.translate(seed) for one in found.lessons.values() for seed in one.seeds]
    seeded = re.compile("|".join(typed) or "(?!)").match
    further = [vocabulary[n] for n in words.best(found.keyness[theme], _WORDS + 3 * len(typed))]
    doubt = np.abs(found.log_odds(theme))
    # A passage that is judged for the check is not offered, so that it can stay in the check.
    doubt[[*lesson.marks, *lesson.checks, *lesson.examples]] = np.inf
    doubt[~selected_passages(results, within)] = np.inf
    doubtful = np.argsort(doubt, kind="stable")[:most]
    drawn, total = checks.sample(results, theme), checks.JUDGMENTS
    while not drawn.due(total) and drawn.wanted(total) != drawn.wanted(total + checks.JUDGMENTS):
        total += checks.JUDGMENTS
    return Teaching(
        [results.written(seed).replace("_", " ") for seed in lesson.seeds],
        [results.written(word) for word in further if not seeded(word)][:_WORDS],
        lesson.marks,
        passages_to_read(results, doubtful[np.isfinite(doubt[doubtful])]),
        checks.check_row(results, theme),
        checks.paragraph(results, theme),
        total,
        sum(drawn.wanted(total)),
    )


def check_paragraph(results: Results, theme: int) -> str:
    """How a theme was taught and checked, for the report."""
    return checks.paragraph(results, theme)


def to_judge(results: Results, theme: int, total: int = checks.JUDGMENTS) -> list[Passage]:
    """The passages that a check of `total` judgments lacks, with no sign of their theme."""
    listed = passages_to_read(results, checks.to_judge(results, theme, total))
    return [one._replace(confidence=None) for one in listed]


def agreement(results: Results, first: str, second: str) -> Grid:
    """How far two coders' files of marks agree on each theme."""
    rows = marks.agreement(results, first, second)
    return grid_of(rows, " ".join(AGREEMENT.columns)).described(AGREEMENT)


def hidden_themes(results: Results) -> list[str]:
    """The names of the themes that the user has hidden."""
    return list(themes_of(results).hidden)
