"""One self-contained HTML page. It loads nothing from elsewhere and runs no script."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from clusterlab.bundled import resource
from clusterlab.output.figures import printed
from clusterlab.output.grids import Grid, heading, shown
from clusterlab.output.pictures import Chart
from clusterlab.output.section import Section
from clusterlab.output.short_paths import ShortPaths
from clusterlab.project.results import Results


def report(
    results: Results, notes: Sequence[str], sections: Sequence[tuple[Section, str]], problems: Grid
) -> str:
    """The report's HTML. Each section comes with the command that repeats it."""
    short = ShortPaths(results)

    def without_paths(value: object) -> object:
        """Text with its file paths shortened. What the template has escaped stays as it is."""
        return short.message(value) if type(value) is str else value

    def cell(column: str, value: object) -> str:
        return short.cell(column, shown(column, value, results.written))

    def picture(which: Chart) -> str:
        return b64encode(printed(results, which, "png", 130).data).decode()

    def clipped(name: str) -> str:
        path = results.folder.clippings / Path(name).name
        return b64encode(path.read_bytes()).decode() if path.is_file() else ""

    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=without_paths,
    )
    template = environment.from_string(resource("report.html").read_text(encoding="utf-8"))
    return template.render(
        title=f"ClusterLab report: {short.name(results.record.corpus)}",
        notes=notes,
        sections=sections,
        problems=problems,
        picture=picture,
        clippings=results.folder.corrections().clippings,
        clipped=clipped,
        Grid=Grid,
        heading=heading,
        shown=cell,
    )
