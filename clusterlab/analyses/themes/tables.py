"""The tables of themes, made as they are read. Without themes they have no rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from clusterlab.analyses.themes import checks, words
from clusterlab.analyses.themes.columns import CheckRow, ThemeRow, ThemeTrendRow, ThemeWordRow
from clusterlab.analyses.themes.outcome import WHOLE
from clusterlab.analyses.themes.passages import indicator
from clusterlab.analyses.themes.shares import shares
from clusterlab.analyses.themes.stored import NO_THEME, has_themes, themes_of
from clusterlab.analyses.themes.trends import movements
from clusterlab.corpus.tagsets import ADJ, PROPN, UPOS
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import Array

_WORDS, _OF_A_KIND = 30, 12
"""A theme lists so many words, and at least so many names and adjectives if it has them."""


def scopes(results: Results, only: str | None = None) -> Iterator[tuple[str, Array]]:
    """The whole corpus and then each slice, or only one of these, with a mask of its passages."""
    if not has_themes(results):
        return
    documents = themes_of(results).passages.documents
    slices = np.array(texts_of(results).values("slice"))
    if only in (None, WHOLE):
        yield WHOLE, np.ones(len(documents), bool)
    for name in results.tagged if results.tagged != [WHOLE] else ():
        if only in (None, shown := f"{name} (slice)" if name == WHOLE else name):
            yield shown, (slices == name)[documents]


def verdict(stability: float | None) -> str:
    """A theme's stability in words."""
    if stability is None:
        return ""
    return "stable" if stability >= 0.6 else "fairly stable" if stability >= 0.5 else "unstable"


def theme_rows(results: Results, scope: str, chosen: Array) -> list[ThemeRow]:
    """A row for each theme among the chosen passages. Its stability is that of the whole corpus."""
    found = themes_of(results)
    themes, passages = found.themes[chosen], found.passages
    sizes = np.bincount(themes, passages.sizes[chosen], found.size)
    counts = np.bincount(themes, minlength=found.size)
    pairs = np.unique(passages.documents[chosen].astype(np.int64) * found.size + themes)
    documents = np.bincount(pairs % found.size, minlength=found.size)
    return [
        ThemeRow(
            slice=scope,
            theme=theme,
            label=label,
            share=float(sizes[theme] / max(1, sizes.sum())),
            passages=int(counts[theme]),
            documents=int(documents[theme]),
            stability=found.stability(theme),
            verdict=verdict(found.stability(theme)),
            taught=theme in found.lessons and found.lessons[theme].is_taught,
            status=checks.status(results, theme),
            note=found.note(theme),
        )
        for theme, label in found.labels.items()
    ]


def word_rows(
    results: Results, scope: str, chosen: Array, only: int | None = None
) -> list[ThemeWordRow]:
    """The words that set each theme, or only one, apart from the rest of the chosen passages."""
    found, running = themes_of(results), texts_of(results).running
    counts, themes = found.passages.counts[chosen], found.themes[chosen]
    documents = found.passages.documents[chosen]
    scores = (
        found.keyness if chosen.all() else words.keyness(counts, themes, found.size, found.scales)
    )
    rows = []
    for theme in (n for n in found.labels if n != NO_THEME and only in (None, n)):
        order = words.best(scores[theme], len(running.words))
        kinds, kept = running.kinds[order], np.arange(len(order)) < _WORDS
        for kind in (PROPN, ADJ):
            kept[np.flatnonzero(kinds == kind)[:_OF_A_KIND]] = True
        members = themes == theme
        own = indicator(documents[members]) @ counts[members][:, order[kept]]
        figures = own.sum(axis=0).tolist(), (own > 0).sum(axis=0).tolist()
        rows += [
            ThemeWordRow(
                slice=scope,
                theme=theme,
                word=running.words[order[place]],
                kind=UPOS[kinds[place]],
                count=round(count),
                documents=spread,
                rank=place + 1,
            )
            for place, count, spread in zip(np.flatnonzero(kept).tolist(), *figures, strict=True)
        ]
    return rows


def themes(results: Results, only: str | None) -> Iterator[list[ThemeRow]]:
    """Each theme in the whole corpus, and then in each slice."""
    yield [row for scope in scopes(results, only) for row in theme_rows(results, *scope)]


def theme_words(results: Results, only: str | None) -> Iterator[list[ThemeWordRow]]:
    """The characteristic words of each theme, in the whole corpus and then in each slice."""
    return (word_rows(results, *scope) for scope in scopes(results, only))


def theme_trends(results: Results, only: str | None) -> Iterator[list[ThemeTrendRow]]:
    """Each theme's words per million in each slice."""
    if not has_themes(results):
        return
    changes = {one.theme: f"It {one.change}." for one in movements(results)[0]}
    yield [
        ThemeTrendRow(
            theme=row["theme"],
            slice=row["value"],
            per_million=1e6 * row["share"],
            low=row["low"] and 1e6 * row["low"],
            high=row["high"] and 1e6 * row["high"],
            label=row["label"],
            count=round(row["share"] * row["all_words"]),
            documents=row["documents"],
            status=row["status"],
            note=changes.get(row["theme"], ""),
        )
        for row in shares(results)
    ]


def theme_documents(results: Results, only: str | None) -> Iterator[pd.DataFrame]:
    """Each theme that each document has, its largest first."""
    if has_themes(results):
        sizes, names = themes_of(results).document_words, texts_of(results).values("document")
        document, theme = np.nonzero(sizes)
        share = sizes[document, theme] / sizes.sum(axis=1)[document]
        made = {"document": np.array(names, object)[document], "theme": theme, "share": share}
        yield pd.DataFrame(made).iloc[np.lexsort((-share, document))].reset_index(drop=True)


def theme_passages(results: Results, only: str | None) -> Iterator[pd.DataFrame]:
    """Each passage with its theme."""
    if has_themes(results):
        found, names = themes_of(results), texts_of(results).values("document")
        yield pd.DataFrame(
            {
                "document": np.array(names, object)[found.passages.documents],
                "passage": found.passages.numbers,
                "theme": found.themes.astype(np.int64),
                "confidence": found.confidence.astype(float).round(2),
                "words": found.passages.sizes.astype(np.int64),
            }
        )


def theme_checks(results: Results, only: str | None) -> Iterator[list[CheckRow]]:
    """Each theme that the user has taught or has begun to check."""
    if has_themes(results):
        lessons = themes_of(results).lessons
        yield [
            checks.check_row(results, n)
            for n, one in lessons.items()
            if one.is_taught or one.checks
        ]
