"""What the window writes to disk. Each function says in a sentence what it did."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pandas as pd

from clusterlab.actions import exports, tables
from clusterlab.actions.result_files import back_up_edited
from clusterlab.actions.state import can_export, caveats
from clusterlab.analyses.description import Answer, Query
from clusterlab.errors import ClusterLabError, listed
from clusterlab.locked_files import retry_if_locked
from clusterlab.output.grids import Grid
from clusterlab.output.short_paths import ShortPaths
from clusterlab.output.spreadsheets import write_csv
from clusterlab.project.files import atomic_write, cannot_write
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.record import Record, encoded
from clusterlab.project.results import Results


def _latest(project: str) -> Results:
    return Results.latest(ProjectFolder(project))


def save_table(project: str | None, rows: Grid | str, path: str) -> str:
    """Write the rows on screen, or a whole table by name, and say so."""
    if isinstance(rows, Grid):
        return _saved([pd.DataFrame(rows.columns, dtype=object)], path)
    results = _latest(project or "")
    return _saved(tables.table_parts(results, rows), path, results)


def save_lines(project: str, lines: Grid, path: str) -> str:
    """Write the concordance lines on screen with the fields of their documents, and say so."""
    results = _latest(project)
    fields = {one["document"]: one["fields"] for one in tables.every_document(results)}
    own = [fields.get(name, {}) for name in lines.columns.get("document", [""] * len(lines))]
    table = tables.with_metadata(pd.DataFrame(lines.columns, dtype=object), own)
    return _saved([table], path, results)


def save_answer(project: str, asked: Query[Answer], path: str) -> str:
    """Write the whole table that answers a query, and say so."""
    return _saved(asked(_latest(project)).parts, path)


def _saved(parts: Iterable[pd.DataFrame], path: str, results: Results | None = None) -> str:
    try:
        write_csv(ShortPaths(results).table(parts), Path(path))
    except OSError as error:
        raise cannot_write(error, Path(path)) from error
    return f"Saved {path}"


def export(project: str, folder: str, format: str, only: Sequence[str] = ()) -> str:
    """Export the run on show as the command line does, and say what was written."""
    results = _latest(project)
    if not can_export(results):
        raise ClusterLabError("There is nothing to export yet. Run the analysis first.")
    files, kept = exports.export(results, Path(folder), format, only)
    written = f"Saved {files[0]}." if len(files) == 1 else f"Saved {len(files)} files in {folder}."
    if only:
        written = f"Saved {listed(file.name for file in files)} in {folder}."
    if {"jaccard_matrix", "jaccard_summary"} <= set(only):
        written += " The matrix is the Jaccard table, and the summary has its chance levels."
    return " ".join([written, *caveats(results), kept]).strip()


def _as_json(record: Record) -> bytes:
    return msgspec.json.encode(encoded(record))


def rewrite_tables(project: str, tables: Sequence[str]) -> str:
    """Bring the user's names or seeds into those of these tables that `results/` has.

    Returns a sentence if edited files were set aside. The project is locked only while the files
    are moved, so that a run can start meanwhile.
    """
    folder = ProjectFolder(project)
    results = Results(folder)
    names = [name for name in tables if (folder.results / f"{name}.csv").exists()]
    try:
        folder.cache.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=folder.cache, ignore_cleanup_errors=True) as scratch:
            staged = exports.write_tables(results, names, Path(scratch))
            with folder.writing():
                if _as_json(folder.read()) != _as_json(results.record):
                    return ""  # a run has written newer tables
                note = back_up_edited(folder, names, staged)
                for path in staged:
                    retry_if_locked(partial(path.replace, folder.results / path.name), 3)
    except OSError as error:
        raise cannot_write(error, folder.path) from error
    return note


def save_bytes(contents: bytes, path: str) -> str:
    """Write a file that the window has made or bundles, and say so."""
    try:
        with atomic_write(Path(path), "wb") as file:
            file.write(contents)
    except OSError as error:
        raise cannot_write(error, Path(path)) from error
    return f"Saved {path}"
