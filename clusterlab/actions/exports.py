"""Writes a project's results out."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from clusterlab.actions import tables
from clusterlab.actions.command_line import arguments_for, quoted
from clusterlab.actions.export_folder import move_export
from clusterlab.actions.kept_tables import kept_tables
from clusterlab.actions.state import caveats, with_results
from clusterlab.embeddings.files import write_vectors
from clusterlab.embeddings.vectors import is_finite
from clusterlab.errors import ClusterLabError, listed
from clusterlab.output.columns import PROBLEMS
from clusterlab.output.grids import Grid
from clusterlab.output.section import Section
from clusterlab.output.short_paths import ShortPaths
from clusterlab.output.spreadsheets import write_csv, write_workbook
from clusterlab.project.files import atomic_write, cannot_write
from clusterlab.project.identity import project_key
from clusterlab.project.results import Results
from clusterlab.project.settings import Settings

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


def _csv(results: Results, folder: Path) -> Iterator[Path]:
    yield from write_tables(results, tables.available(results), folder)


def _xlsx(results: Results, folder: Path) -> Iterator[Path]:
    short, names = ShortPaths(results), tables.available(results)
    sheets = ((name, short.table(tables.table_parts(results, name))) for name in names)
    write_workbook(sheets, path := folder / "results.xlsx")
    yield path


def _html(results: Results, folder: Path) -> Iterator[Path]:
    from clusterlab.output.report import report

    sections, short = [], ShortPaths(results)
    for analysis in with_results(results):
        outcome = analysis.outcome_in(results.record) or results.study
        inputs = outcome.made_from(results.record)
        where = inputs.corpus, str(results.folder.path), inputs.reading or Settings()
        for one in analysis.sections(results):
            arguments = arguments_for(analysis, one.settings, *where) if one.settings else []
            arguments = [short.cell("", argument) for argument in arguments]
            command = quoted(arguments) if arguments else ""
            sections.append((one.described(*analysis.tables), command))
    if kept := {tables.TABLES[n].title: Grid.of(t) for n, t in kept_tables(results)[0].items()}:
        sections.append((Section("Tables of an earlier release", details=kept), ""))
    sections.sort(key=lambda pair: -pair[0].prominence)
    notes = caveats(results)
    problems = Grid.of(tables.whole_table(results, "problems")).described(PROBLEMS)
    page = report(results, notes, sections, problems)
    with atomic_write(path := folder / "report.html") as file:
        file.write(page)
    yield path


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
            files, warnings = save_figure(results, figures[name][1], folder / f"{safe}.{suffix}")
            yield from files
            for warning in warnings:
                warned.setdefault(warning, []).append(files[0].name)
        yield from (f"{listed(names, 4)}: {warning}" for warning, names in warned.items())

    return write


_WRITERS = {"csv": _csv, "xlsx": _xlsx, "html": _html, "vectors": _vectors} | {
    suffix: _figures(suffix) for suffix in ("png", "svg", "pdf")
}


def export(results: Results, folder: Path, format: str) -> tuple[list[Path], str]:
    """Write the results in one format. Returns the files, and any warnings as one text."""
    if format not in _WRITERS:
        raise ClusterLabError(f"There is no format “{format}”. Choose from: {listed(_WRITERS)}.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".clusterlab-", dir=folder) as staged:
            written = list(_WRITERS[format](results, Path(staged)))
            names = [one.relative_to(staged).as_posix() for one in written if isinstance(one, Path)]
            note = move_export(
                Path(staged), names, folder, format, project_key(results.folder.path)
            )
    except OSError as error:
        raise cannot_write(error, folder) from error
    warnings = [one for one in written if isinstance(one, str)]
    return [folder / name for name in names], " ".join([*warnings, note]).strip()
