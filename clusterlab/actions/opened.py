"""The project that the window has open: its outline, summaries, tables and figures."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from clusterlab.actions import tables
from clusterlab.actions.replies import Outline, Preview
from clusterlab.actions.state import can_export, outcomes, state_note
from clusterlab.analyses.description import Query
from clusterlab.analyses.registry import ANALYSES
from clusterlab.analyses.themes.selection import THEME_FIELDS, is_theme_field
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.calls import Reply
from clusterlab.corpus.slicing import SliceSize
from clusterlab.errors import ClusterLabError
from clusterlab.output.columns import DOCUMENTS, PROBLEMS, ListedDocument
from clusterlab.output.grids import MOST_ROWS, Grid
from clusterlab.output.palette import Palette
from clusterlab.output.pictures import Chart, FigureOptions, Picture, PrintedFigure
from clusterlab.pipeline.reading import problem_warnings
from clusterlab.progress import CellState
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.record import ENDED
from clusterlab.project.results import Results
from clusterlab.project.texts import field_values

_folder = lru_cache(maxsize=1)(ProjectFolder)
_shown: dict[str, Results] = {}


def results_of(project: str) -> Results:
    """The results that the last outline described, even if a run has moved on since.

    So the window never shows numbers of other settings than those that it believes they have.
    """
    if project not in _shown:
        _shown[project] = Results.latest(_folder(project))
    return _shown[project]


def outline(project: str) -> Outline | None:
    """Read a project afresh, and summarise its results for the window. None if it has none."""
    _shown.clear()
    record = _folder(project).read() if _folder(project).exists() else None
    if not (record and (record.results or record.analyses)):
        return None
    results = results_of(project)
    cells: dict[tuple[str, str], tuple[CellState, str]] = {}
    for name, one in results.slices.items():
        if state := ENDED.get(one.state):
            cells |= {(name, model): (state, str(one.status)) for model in results.models}
        cells |= {(name, r["model"]): ("failed", r["error"]) for r in one.runs if "error" in r}
    for analysis in ANALYSES:
        for cell, warnings in analysis.model_warnings(results).items():
            cells.setdefault(cell, ("done", warnings))
    present = [tables.TABLES[name] for name in tables.available(results)]
    return Outline(
        settings=results.settings,
        slices=list(results.slices),
        tagged=results.tagged,
        finished=results.trained,
        written=results.written,
        fields=field_values(results),
        themes=_theme_labels(results),
        theme_field=next((n for n in THEME_FIELDS if is_theme_field(results, n)), THEME_FIELDS[0]),
        has_running_text=bool(results.study.running),
        models=results.models,
        cells=cells,
        tables={one.name: (one.title, "slice" in one.columns) for one in present},
        complete=results.study.complete,
        note=state_note(results),
        analyses={
            name: outcome.made_from(results.record)
            for name, outcome in outcomes(results).items()
            if outcome.has_results()
        },
        exportable=can_export(results),
        revertible=results.folder.has_unfinished(),
    )


def _theme_labels(results: Results) -> dict[int, str]:
    """The themes' labels. If there are none, the Themes page gives the reason."""
    try:
        return themes_of(results).labels
    except (ClusterLabError, OSError):
        return {}


def answer(project: str, asked: Query[Reply]) -> Reply:
    """The reply to a query about the results on show."""
    return asked(results_of(project))


def answer_afresh(project: str, asked: Query[Reply]) -> Reply:
    """Answer a query from the project's latest results on disk, and not from those on show."""
    return asked(Results.latest(_folder(project)))


def corpus_as_read(results: Results) -> Preview:
    """The corpus as the last run read it, from the store."""
    documents, problems = (tables.whole_table(results, name) for name in ("documents", "problems"))
    slices = Counter(one["slice"] for one in results.documents)
    words = {
        name: sum(one["tokens"] for one in results.documents if one["slice"] == name)
        for name in slices
    }
    fields, size = list(field_values(results)), (len(results.documents), sum(words.values()))
    return Preview(
        Grid.of(documents[[*documents.columns.drop("source"), "source"]]).described(
            ListedDocument, others=DOCUMENTS.further_columns
        ),
        Grid.of(problems).described(PROBLEMS),
        [SliceSize(name, number, words[name], True) for name, number in slices.items()],
        fields,
        fields,
        results.settings.tagger == "corpus",
        "",
        size,
        problem_warnings(tables.reading_problems(results), 5),
        stored=True,
    )


def table(results: Results, name: str, /, **wanted: str | None) -> Grid:
    """The rows of a table that have the wanted values, as many as a window can show."""
    parts = []
    for part in tables.table_parts(results, name, wanted.get("slice")):
        tests = [part[c] == value for c, value in wanted.items() if value is not None and c in part]
        parts.append(part[np.all(tests, axis=0)] if tests else part)
        if sum(map(len, parts)) > MOST_ROWS:
            break
    made = pd.concat(parts)
    cut = f"Only the first {MOST_ROWS:,} rows are shown. An export has them all."
    grid = Grid.of(made.head(MOST_ROWS), cut if len(made) > MOST_ROWS else "")
    if name in results.record.kept_tables():
        return grid
    return grid.described(tables.TABLES[name], others=tables.TABLES[name].further_columns)


def picture(
    project: str | None, chart: Chart, size: tuple[int, int], ratio: float, palette: Palette
) -> Picture:
    """Draw a chart for the screen, at a size in pixels and a device pixel ratio."""
    from clusterlab.output.figures import render

    return render(results_of(project) if project else None, chart, size, ratio, palette)


def save_figure(project: str | None, chart: Chart, path: str, look: FigureOptions) -> str:
    """Write one figure with its numbers and caption, and say so."""
    from clusterlab.output import figures

    results = results_of(project) if project else None
    (_, numbers, caption), warnings = figures.save_figure(results, chart, Path(path), look)
    return " ".join([f"Saved {path}, with {numbers.name} and {caption.name}.", *warnings])


def figure_preview(
    project: str | None, chart: Chart, look: FigureOptions, dpi: int
) -> PrintedFigure:
    """Draw a chart as it will be printed, as a PNG."""
    from clusterlab.output.figures import printed

    return printed(results_of(project) if project else None, chart, "png", dpi, look)
