"""Writes a project's results out."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from clusterlab.actions import tables
from clusterlab.actions.export_folder import move_export
from clusterlab.actions.state import with_results
from clusterlab.embeddings.files import write_vectors
from clusterlab.embeddings.vectors import is_finite
from clusterlab.errors import ClusterLabError, listed
from clusterlab.output.document import xml_safe
from clusterlab.output.short_paths import ShortPaths
from clusterlab.output.spreadsheets import write_csv, write_workbook
from clusterlab.output.table_key import KEY_FILE, KEY_SHEET, TableKey
from clusterlab.project.files import atomic_write, cannot_write
from clusterlab.project.identity import project_key
from clusterlab.project.results import Results

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)


def path_names(names: Sequence[str]) -> dict[str, str]:
    """A distinct, harmless file name for each of the user's names, on any system."""
    made: dict[str, str] = {}
    for name in names:
        safe = re.sub(r'[\x00-\x1f<>:"/\\|?*%]|^[. ]|[. ]$', lambda m: f"%{ord(m[0]):02X}", name)
        safe = safe.encode()[:120].decode(errors="ignore").rstrip(". ")
        safe = f"_{safe}" if _RESERVED.fullmatch(safe) else safe
        while safe.casefold() in map(str.casefold, made.values()):
            safe += "_"
        made[name] = safe
    return made


def write_tables(results: Results, names: Iterable[str], folder: Path) -> list[Path]:
    """Write each of these tables into a folder as CSV, and return the files."""
    short, files = ShortPaths(results), {name: folder / f"{name}.csv" for name in names}
    for name, path in files.items():
        write_csv(short.table(tables.table_parts(results, name)), path)
    return list(files.values())


def _noted_tables(results: Results, key: TableKey) -> Iterator[tuple[str, Iterator[pd.DataFrame]]]:
    """Each of the project's tables by name, in pieces that `key` notes as they are read."""
    short = ShortPaths(results)
    for name in tables.available(results):
        yield name, key.noting(tables.TABLES[name], short.table(tables.table_parts(results, name)))


def _csv(results: Results, folder: Path) -> Iterator[Path]:
    for name, parts in _noted_tables(results, key := TableKey()):
        write_csv(parts, path := folder / f"{name}.csv")
        yield path
    with atomic_write(path := folder / KEY_FILE, encoding="utf-8-sig") as file:
        file.write(xml_safe(key.text()))
    yield path


def _xlsx(results: Results, folder: Path) -> Iterator[Path]:
    def sheets() -> Iterator[tuple[str, Iterable[pd.DataFrame]]]:
        yield from _noted_tables(results, key := TableKey())
        yield KEY_SHEET, [key.sheet()]

    write_workbook(sheets(), path := folder / "results.xlsx")
    yield path


def _report(suffix: str, dpi: int) -> Callable[[Results, Path], Iterator[Path]]:
    def write(results: Results, folder: Path) -> Iterator[Path]:
        from clusterlab.actions.report_contents import report_contents
        from clusterlab.output.docx_report import write_docx
        from clusterlab.output.html_report import write_html
        from clusterlab.output.report import report

        document = report(results, report_contents(results), dpi)
        with atomic_write(path := folder / f"report.{suffix}", "wb") as file:
            (write_docx if suffix == "docx" else write_html)(document, file)
        yield path

    return write


def _vectors(results: Results, folder: Path) -> Iterator[Path]:
    if not results.trained:
        raise ClusterLabError("The project has no vectors. Run the main job first.")
    slices, models = path_names(results.finished), path_names(results.models)
    for name in results.finished:
        for run in results.slices[name].runs:
            if run["repeat"] or "error" in run:
                continue
            if is_finite((vectors := results.stored_vectors(run["vectors"])).matrix):
                path = folder / slices[name] / f"{models[run['model']]}.txt"
                path.parent.mkdir(exist_ok=True)
                with atomic_write(path) as file:
                    write_vectors(vectors, file)
                yield path


def _figures(suffix: str) -> Callable[[Results, Path], Iterator[Path | str]]:
    def write(results: Results, folder: Path) -> Iterator[Path | str]:
        """Yield each figure's files, and at the end any warnings about the figures."""
        from clusterlab.output.figures import save_figure

        sections = (one for analysis in with_results(results) for one in analysis.sections(results))
        figures = {name: figure for one in sections for name, figure in one.figures.items()}
        warned: dict[str, list[str]] = {}
        for name, safe in path_names(list(figures)).items():
            files, warnings = save_figure(results, figures[name], folder / f"{safe}.{suffix}")
            yield from files
            for warning in warnings:
                warned.setdefault(warning, []).append(files[0].name)
        yield from (f"{listed(names, 4)}: {warning}" for warning, names in warned.items())

    return write


_WRITERS = {
    "csv": _csv,
    "xlsx": _xlsx,
    "docx": _report("docx", dpi=300),
    "html": _report("html", dpi=150),
    "vectors": _vectors,
    **{suffix: _figures(suffix) for suffix in ("png", "svg", "pdf")},
}


def export(
    results: Results, folder: Path, format: str, only: Sequence[str] = ()
) -> tuple[list[Path], str]:
    """Write the results in one format. Returns the files, and any warnings as one text.

    The key to CSV files is not among those returned, so that a script can read each as a table.
    With `only`, just the tables of those names are written, as CSV files.
    """
    if format not in _WRITERS:
        raise ClusterLabError(f"There is no format “{format}”. Choose from: {listed(_WRITERS)}.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".clusterlab-", dir=folder) as staged:
            written = list(
                write_tables(results, only, Path(staged))
                if only
                else _WRITERS[format](results, Path(staged))
            )
            names = [one.relative_to(staged).as_posix() for one in written if isinstance(one, Path)]
            note = move_export(
                Path(staged), names, folder, format, project_key(results.folder.path), bool(only)
            )
    except OSError as error:
        raise cannot_write(error, folder) from error
    warnings = [one for one in written if isinstance(one, str)]
    return [folder / name for name in names if name != KEY_FILE], " ".join(
        [*warnings, note]
    ).strip()
