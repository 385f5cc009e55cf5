"""Themes, for the window and the report."""

from clusterlab.analyses.themes import tables
from clusterlab.analyses.themes.columns import THEME_LIST, THEME_WORDS
from clusterlab.analyses.themes.outcome import WHOLE, Themes
from clusterlab.analyses.themes.replies import Movement, Overview
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.output.grids import Grid, grid_of
from clusterlab.project.results import Results


def scopes(results: Results) -> tuple[list[str], list[str]]:
    """The slices that have themes, and what must be said about any."""
    outcome = results.outcome(Themes)
    return list(outcome.parts), [f"{a}: {b}" for a, b in (*outcome.remarks, *outcome.failures)]


def listing(results: Results, scope: str) -> Grid:
    """The themes of one slice."""
    rows = tables.theme_rows(results, scope)
    models = " models_agreeing" if rows[0]["models"] else ""
    note = f"“Models agreeing” is out of {rows[0]['models']}." if models else ""
    return grid_of(rows, f"theme label words core_words stability{models}", note).described(
        THEME_LIST
    )


def detail(results: Results, scope: str) -> tuple[Grid, Grid]:
    """The themes of one slice, and their words."""
    (words,) = tables.theme_words(results, scope)
    columns = "word theme core seeded confidence count documents"
    return listing(results, scope), grid_of(words, columns).described(THEME_WORDS)


def movements(results: Results) -> list[Movement]:
    """The themes whose intervals in the first and the last slice do not overlap, the most changed first."""
    rows = {(row["theme"], row["slice"]): row for row in tables.trend_rows(results)}
    if not (rows and results.slicing.needs_dates):
        return []
    found, words, made = themes_of(results, WHOLE), tables.word_rates(results), []
    for line in results.slicing.timelines(results.tagged).values():
        for theme in dict.fromkeys(theme for theme, _ in rows):
            sure = [name for name in line if "low" in rows[theme, name]]
            if len(sure) > 1:
                a, b = rows[theme, sure[0]], rows[theme, sure[-1]]
                if a["high"] < b["low"] or b["high"] < a["low"]:
                    sign = 1 if a["high"] < b["low"] else -1
                    drivers = tables.drivers(
                        found, theme - 1, sign * (words[sure[-1]] - words[sure[0]])
                    )
                    rates = a["per_million"], b["per_million"]
                    made.append(Movement(theme, a["label"], (sure[0], sure[-1]), rates, drivers))
    return sorted(made, key=lambda one: -max(one.rates) / min(one.rates))


def _why_still(results: Results) -> str:
    """Finding no movement is a result only where one could have been found."""
    rows = tables.trend_rows(results)
    if not rows:
        return "Only a theme with a core is followed through time."
    if not results.slicing.needs_dates:
        return "These slices are not periods. The figure sets them side by side."
    lines = results.slicing.timelines(results.tagged).values()
    if all(len(line) < 2 for line in lines):
        return "One period shows no rise or fall. Slice the corpus more finely."
    sure = {row["slice"] for row in rows if "low" in row}
    if all(len(sure.intersection(line)) < 2 for line in lines):
        return "This cannot be told: it needs two periods with several documents each."
    return "No theme is clearly commoner or rarer in the last slice than in the first."


def overview(results: Results) -> Overview:
    """The themes of the whole corpus and their movements."""
    outcome = results.find(Themes)
    if not (outcome and WHOLE in outcome.parts):
        remark = (outcome and outcome.why_none(WHOLE)) or "None have been looked for yet."
        return Overview([], remark, [], "There are no themes to follow.")
    found, rows = themes_of(results, WHOLE), tables.theme_rows(results, WHOLE)
    cores = [(row, found.members(row["theme"] - 1, found.core)[:14]) for row in rows]
    return Overview(cores, found.note, movements(results), _why_still(results))
