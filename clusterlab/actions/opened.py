"""The project that the window has open: its outline, summaries, tables and figures."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.actions import exports
from clusterlab.actions.replies import Outline
from clusterlab.analyses.associations.jobs import pair_of
from clusterlab.analyses.clusters import tables
from clusterlab.analyses.clusters.methods import methods_paragraph
from clusterlab.analyses.clusters.report import (
    mismatch_notes,
    state_note,
    summary_tables,
    warning_notes,
)
from clusterlab.errors import ClusterLabError
from clusterlab.output.grids import Grid
from clusterlab.output.palette import Theme
from clusterlab.output.pictures import Chart, Picture
from clusterlab.output.spreadsheets import write_csv
from clusterlab.project import storage
from clusterlab.project.folder import ProjectFolder, cannot_write, replacing
from clusterlab.project.results import Results

MOST_ROWS = 50_000

_folder = lru_cache(maxsize=1)(ProjectFolder)
_shown: dict[str, Results] = {}


def results_of(project: str) -> Results:
    """The results that the last outline described, even if a run has moved on since.

    So the window never shows numbers of other settings than those that it believes they have.
    """
    if project not in _shown:
        _shown[project] = Results(_folder(project))
    return _shown[project]


def outline(project: str) -> Outline | None:
    """Read the project afresh. None if it has no results yet."""
    _shown.clear()
    stored = _folder(project).read() if _folder(project).exists() else {}
    if not (stored.get("results") or stored.get("analyses")):
        return None
    results = results_of(project)
    cells: dict[tuple[str, str], tuple[str, str]] = {}
    for name, one in results.slices.items():
        state = one.status.split(":")[0]
        if state in ("skipped", "failed"):
            cells |= {(name, model): (state, one.status) for model in results.models}
        cells |= {(name, r["model"]): ("failed", r["error"]) for r in one.runs if "error" in r}
    for row in rows_of(results, "runs"):
        if not row["repeat"]:
            cells.setdefault((row["slice"], row["model"]), ("done", row["warnings"]))
    return Outline(
        results.record.corpus,
        results.settings,
        results.choices,
        {name: one.status for name, one in results.slices.items()},
        results.tagged,
        results.finished,
        results.models,
        cells,
        tables.available(results),
        results.study.complete,
        state_note(results),
        results.description.get("inputs", {}),
        results.record.results,
        {name: _basis(results, name) for name in results.analyses if results.parts(name)},
    )


def _basis(results: Results, analysis: str) -> dict[str, Any]:
    record = results.analyses[analysis]
    answered = [request for request in record.get("requests", ()) if request["parts"]]
    kept = ("settings", "reading", "choices", "inputs", "corrections", "time")
    basis = {key: record[key] for key in kept if key in record}
    if answered:
        basis = {key: answered[-1][key] for key in ("settings", "time")}
        basis["pairs"] = list(map(pair_of, answered))
    return basis | {"entries": [part["entry"] for part in results.parts(analysis)]}


def summaries(project: str) -> tuple[dict[str, Grid], list[dict[str, Any]], list[str], str]:
    """The three tables, the findings, the warnings and the methods paragraph."""
    results = results_of(project)
    findings, notes = rows_of(results, "findings"), warning_notes(results)
    return summary_tables(results), findings, notes, methods_paragraph(results)


def table(project: str, name: str, **wanted: Any) -> Grid:
    """The rows of a table that have the wanted values, as many as a window can show."""
    parts = []
    for part in tables.table_parts(results_of(project), name, wanted.get("slice")):
        tests = [part[c] == value for c, value in wanted.items() if value is not None and c in part]
        parts.append(part[np.all(tests, axis=0)] if tests else part)
        if sum(map(len, parts)) > MOST_ROWS:
            break
    made = pd.concat(parts)
    cut = f"Only the first {MOST_ROWS:,} rows are shown. An export has them all."
    return Grid.of(made.head(MOST_ROWS), cut * (len(made) > MOST_ROWS))


def picture(
    project: str | None, chart: Chart, size: tuple[int, int], ratio: float, theme: Theme
) -> Picture:
    """A figure for the screen."""
    from clusterlab.output.figures import render

    return render(results_of(project) if project else None, chart, size, ratio, theme)


def save_figure(project: str | None, chart: Chart, path: str) -> str:
    """Write one figure, and say so."""
    from clusterlab.output import figures

    figures.save_figure(results_of(project) if project else None, chart, Path(path))
    return f"Saved {path}"


def save_table(project: str | None, rows: Grid | str, path: str) -> str:
    """Write the rows on screen, or a whole table by name, and say so."""
    try:
        if isinstance(rows, Grid):
            write_csv([pd.DataFrame(rows.columns, dtype=object)], Path(path))
        else:
            write_csv(tables.table_parts(Results(ProjectFolder(project or "")), rows), Path(path))
    except OSError as error:
        raise cannot_write(error, Path(path)) from error
    return f"Saved {path}"


def export(project: str, folder: str, format: str) -> str:
    """Export as the command line does, and say what was written."""
    results = Results(ProjectFolder(project))
    if not (results.finished or results.analyses):
        raise ClusterLabError("There is nothing to export yet. Run the analysis first.")
    files = exports.export(results, Path(folder), format)
    written = f"Saved {files[0]}." if len(files) == 1 else f"Saved {len(files)} files in {folder}."
    return f"{written} {' '.join([state_note(results), *mismatch_notes(results)])}".strip()


def rewrite_clusters(project: str) -> None:
    """Bring new cluster names into `results/clusters.csv`."""
    folder = ProjectFolder(project)
    with folder.writing():
        if (path := folder.results / "clusters.csv").exists():
            write_csv(tables.table_parts(Results(folder), "clusters"), path)


def copy_file(source: str, path: str) -> str:
    """Give the user a copy of a bundled file, and say so."""
    try:
        with replacing(Path(path), "wb") as file:
            file.write(Path(source).read_bytes())
    except OSError as error:
        raise cannot_write(error, Path(path)) from error
    return f"Saved {path}"


def store_size(project: str) -> str:
    """How large the store is, and how much of it is unused."""
    return storage.store_note(ProjectFolder(project))


def clear_store(project: str) -> str:
    """Remove what the results do not use, and say so."""
    return storage.cleared(ProjectFolder(project))
