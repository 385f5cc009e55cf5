"""Writes a project's results out."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from clusterlab.analyses.clusters import tables
from clusterlab.embeddings.files import write_vectors
from clusterlab.errors import ClusterLabError, listed
from clusterlab.output.spreadsheets import write_csv, write_workbook
from clusterlab.project.folder import cannot_write, replacing
from clusterlab.project.results import Results
from clusterlab.project.schema import TABLES
from clusterlab.reports.further import all_sections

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


def _csv(results: Results, folder: Path, names: Sequence[str] = ()) -> Iterator[Path]:
    for name in names or tables.available(results):
        write_csv(tables.table_parts(results, name), path := folder / f"{name}.csv")
        yield path


def _xlsx(results: Results, folder: Path) -> Iterator[Path]:
    sheets = ((name, tables.table_parts(results, name)) for name in tables.available(results))
    write_workbook(sheets, path := folder / "results.xlsx")
    yield path


def _html(results: Results, folder: Path) -> Iterator[Path]:
    from clusterlab.output.report import report

    page = report(results)
    with replacing(path := folder / "report.html") as file:
        file.write(page)
    yield path


def _vectors(results: Results, folder: Path) -> Iterator[Path]:
    if not results.finished:
        raise ClusterLabError("The project has no vectors. Run the main job first.")
    slices, models = path_names(results.finished), path_names(results.models)
    for row in rows_of(results, "runs"):
        if not row["repeat"] and row["finite"]:
            path = folder / slices[row["slice"]] / f"{models[row['model']]}.txt"
            path.parent.mkdir(exist_ok=True)
            with replacing(path) as file:
                write_vectors(results.vectors(row["slice"], row["model"]), file)
            yield path


def _figures(suffix: str) -> Callable[[Results, Path], Iterator[Path]]:
    def write(results: Results, folder: Path) -> Iterator[Path]:
        from clusterlab.output.figures import save_figure, standard_figures

        figures = standard_figures(results)
        for section in all_sections(results):
            figures |= section.figures
        for name, safe in path_names(list(figures)).items():
            save_figure(results, figures[name][1], path := folder / f"{safe}.{suffix}")
            yield path

    return write


_WRITERS = {"csv": _csv, "xlsx": _xlsx, "html": _html, "vectors": _vectors} | {
    suffix: _figures(suffix) for suffix in ("png", "svg", "pdf")
}


def export(results: Results, folder: Path, format: str) -> list[Path]:
    """Write the results in one format, and return the files."""
    if format not in _WRITERS:
        raise ClusterLabError(f"There is no format “{format}”. Choose from: {listed(_WRITERS)}.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return list(_WRITERS[format](results, folder))
    except OSError as error:
        raise cannot_write(error, folder) from error


def write_results(results: Results, analyses: Sequence[str]) -> None:
    """Bring `results/` up to date with these analyses, and fill in any table that it lacks."""
    folder = results.folder.results
    folder.mkdir(exist_ok=True)
    names = [
        name
        for name in tables.available(results)
        if TABLES[name].analysis in analyses
        or name in tables.OF_ANY_ANALYSIS
        or (results.study.complete and not (folder / f"{name}.csv").exists())
    ]
    list(_csv(results, folder, names))
