"""Each further analysis as a section: for the terminal, the report and the exported figures."""

import textwrap
from importlib import import_module

from clusterlab.output.grids import as_text
from clusterlab.output.section import Section
from clusterlab.project.results import Results


def sections(results: Results, analysis: str) -> list[Section]:
    """The sections of one analysis. Associations have one for each pair of groups."""
    made: list[Section] = import_module(f"{__name__}.{analysis}").sections(results)
    return made


def all_sections(results: Results) -> list[Section]:
    """Those of every analysis that the project has."""
    return [
        one for name in results.analyses if results.parts(name) for one in sections(results, name)
    ]


def section_text(results: Results, analysis: str) -> str:
    """What a command prints: the latest section's verdicts and headline tables."""
    section = sections(results, analysis)[-1]
    tables = [f"{title}\n{as_text(grid)}" for title, grid in section.headlines.items() if len(grid)]
    return "\n\n".join([*(textwrap.fill(text, 100) for text in section.verdicts), *tables])
