"""What the window writes to disk. Each function says in a sentence what it did."""

from pathlib import Path

import pandas as pd

from clusterlab.actions import exports, tables
from clusterlab.actions.state import can_export, caveats
from clusterlab.errors import ClusterLabError
from clusterlab.output.grids import Grid
from clusterlab.output.spreadsheets import write_csv
from clusterlab.project.files import cannot_write, replacing
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results


def _latest(project: str) -> Results:
    folder = ProjectFolder(project)
    return Results(folder, folder.latest())


def save_table(project: str | None, rows: Grid | str, path: str) -> str:
    """Write the rows on screen, or a whole table by name, and say so."""
    try:
        if isinstance(rows, Grid):
            write_csv([pd.DataFrame(rows.columns, dtype=object)], Path(path))
        else:
            write_csv(tables.table_parts(_latest(project or ""), rows), Path(path))
    except OSError as error:
        raise cannot_write(error, Path(path)) from error
    return f"Saved {path}"


def export(project: str, folder: str, format: str) -> str:
    """Export the run on show as the command line does, and say what was written."""
    results = _latest(project)
    if not can_export(results):
        raise ClusterLabError("There is nothing to export yet. Run the analysis first.")
    files, kept = exports.export(results, Path(folder), format)
    written = f"Saved {files[0]}." if len(files) == 1 else f"Saved {len(files)} files in {folder}."
    return " ".join([written, *caveats(results), kept]).strip()


def rewrite_clusters(project: str) -> None:
    """Bring new cluster names into `results/`."""
    folder = ProjectFolder(project)
    with folder.writing():
        for name in ("clusters", "cluster_names"):
            if (path := folder.results / f"{name}.csv").exists():
                write_csv(tables.table_parts(Results(folder), name), path)


def copy_file(source: str, path: str) -> str:
    """Give the user a copy of a bundled file, and say so."""
    try:
        with replacing(Path(path), "wb") as file:
            file.write(Path(source).read_bytes())
    except OSError as error:
        raise cannot_write(error, Path(path)) from error
    return f"Saved {path}"
