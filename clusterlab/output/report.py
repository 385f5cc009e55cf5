"""One self-contained HTML page with the figures, tables, warnings and methods."""

from base64 import b64encode
from html import escape
from pathlib import Path

from clusterlab.analyses.clusters import tables
from clusterlab.analyses.clusters.methods import methods_paragraph
from clusterlab.analyses.clusters.report import (
    mismatch_notes,
    state_note,
    summary_tables,
    warning_notes,
)
from clusterlab.output.command_line import command_line
from clusterlab.output.figures import figure_bytes, standard_figures
from clusterlab.output.glossary import AGREEMENTS, MEASURES
from clusterlab.output.grids import Grid, heading, shown
from clusterlab.output.pictures import Chart
from clusterlab.output.section import Section
from clusterlab.project.results import Results
from clusterlab.project.schema import TABLES
from clusterlab.reports.further import all_sections

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem;
       color: #1f2328; background: #fff }
table { border-collapse: collapse; margin: .5rem 0; font-size: 13px; display: block; overflow-x: auto }
th, td { padding: .2rem .6rem; border-bottom: 1px solid #dde1e6; text-align: left; vertical-align: top }
td.number { text-align: right; font-variant-numeric: tabular-nums }
img { max-width: 100%; width: 46rem } figure { margin: 1.5rem 0 } figcaption, dt { font-weight: 600 }
.warning { background: #fff4d6; padding: .5rem .8rem; border-radius: 4px } .note { color: #59636e }
pre { white-space: pre-wrap }
"""
_MOST_ROWS = 200


def _element(name: str, text: str, kind: str = "") -> str:
    return f"<{name}{f' class={kind}' * bool(kind)}>{escape(text)}</{name}>" if text else ""


def _table(title: str, grid: Grid) -> str:
    head = "".join(f"<th>{escape(heading(name))}</th>" for name in grid.columns)
    rows = (
        "".join(
            f"<td{' class=number' * isinstance(value, int | float)}>{escape(shown(name, value))}</td>"
            for name, value in grid.row(number).items()
        )
        for number in range(min(len(grid), _MOST_ROWS))
    )
    cut = f"The first {_MOST_ROWS} of {len(grid):,} rows. " * (len(grid) > _MOST_ROWS)
    body = f"<table><tr>{head}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
    return (
        _element("h3", title)
        + (body if len(grid) else "<p>None.</p>")
        + _element("p", cut + grid.note, "note")
    )


def _details(results: Results) -> list[str]:
    parts = []
    for name in (
        *("model_differences", "stability", "robust_pairs", "word_change", "enrichment"),
        *("metrics", "slices", "problems"),
    ):
        if name in tables.available(results):
            made, note = tables.table(results, name), ""
            if name == "robust_pairs":
                made, note = made.groupby("slice", sort=False).head(10), "Each slice's first ten."
            elif "significant" in made:
                made = made[made["significant"].astype(bool)]
                note = "Only rows that are significant at a false discovery rate of 5%."
            made = made.dropna(axis=1, how="all") if len(made) else made
            parts.append(_table(TABLES[name].title, Grid.of(made, note)))
    return parts


def _figures(results: Results, figures: dict[str, tuple[str, Chart]]) -> list[str]:
    return [
        f'<figure>{_element("figcaption", caption)}<img alt="{escape(caption)}" src="data:image/png;'
        f'base64,{b64encode(figure_bytes(results, which, "png", 130)).decode()}"></figure>'
        for caption, which in figures.values()
    ]


def _section(results: Results, section: Section) -> list[str]:
    return [
        _element("h2", section.title),
        *(_element("p", verdict, "warning") for verdict in section.verdicts),
        *(_table(title, grid) for title, grid in section.headlines.items()),
        *_figures(results, section.figures),
        *(_table(title, grid) for title, grid in section.details.items()),
        "<h3>Methods</h3>",
        _element("p", section.methods),
        _element("pre", section.command),
    ]


def _main_job(results: Results) -> list[str]:
    findings = Grid.of(tables.table(results, "findings"))
    command = command_line(
        results.description["corpus"], str(results.folder.path), results.settings
    )
    terms = (_element("dt", a) + _element("dd", b) for a, b in (MEASURES | AGREEMENTS).values())
    return [
        "<h2>Summary</h2>",
        *(_table(name, grid) for name, grid in summary_tables(results).items()),
        _table(TABLES["findings"].title, findings),
        "<h2>Warnings</h2>",
        *([_element("p", note, "warning") for note in warning_notes(results)] or ["<p>None.</p>"]),
        "<h2>Methods</h2>",
        _element("p", methods_paragraph(results)),
        _element("pre", command),
        "<h2>Figures</h2>",
        *_figures(results, standard_figures(results)),
        "<h2>Tables</h2>",
        *_details(results),
        "<h2>The measures</h2>",
        f"<dl>{''.join(terms)}</dl>",
    ]


def report(results: Results) -> str:
    """The page. It loads nothing from elsewhere and runs no script."""
    title = f"ClusterLab report: {Path(results.description['corpus']).name}"
    problems = [_table(TABLES["problems"].title, Grid.of(tables.table(results, "problems")))]
    parts = [
        _element("h1", title),
        _element("p", state_note(results), "warning"),
        *(_element("p", note, "warning") for note in mismatch_notes(results)),
        *(_main_job(results) if results.has_main else ()),
        *(part for section in all_sections(results) for part in _section(results, section)),
        *(() if results.has_main else problems),
    ]
    head = f'<meta charset="utf-8">{_element("title", title)}<style>{_STYLE}</style>'
    body = "\n".join(parts)
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'
