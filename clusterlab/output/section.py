"""What is said about an analysis, in the terminal and in the report."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from clusterlab.output.grids import Grid, as_text
from clusterlab.output.pictures import Chart
from clusterlab.output.tables import Table
from clusterlab.project.options import BaseSettings


@dataclass(frozen=True)
class Section:
    """A section of the report. Its fields stand in the order in which they are shown."""

    title: str
    verdicts: Sequence[str] = ()
    paragraphs: Sequence[str] = field(default=(), kw_only=True)
    headlines: Mapping[str, Grid] = field(default_factory=dict)
    figures: Mapping[str, tuple[str, Chart]] = field(default_factory=dict)
    """By file name, each with its caption."""
    details: Mapping[str, Grid] = field(default_factory=dict)
    terms: Sequence[tuple[str, str]] = ()
    methods: str = ""
    settings: BaseSettings | None = None
    """The settings for the command that repeats the analysis."""
    prominence: int = 0
    """The report opens with the most prominent, which are findings. Diagnostics have 0."""

    def described(self, *tables: Table) -> "Section":
        """A copy whose grids have the meanings that these tables declare for their columns."""
        headlines, details = (
            {title: grid.described(*tables) for title, grid in grids.items()}
            for grids in (self.headlines, self.details)
        )
        return replace(self, headlines=headlines, details=details)

    def text(self) -> str:
        """The verdicts and the headline tables, for a terminal."""
        tables = [
            f"{title}\n{as_text(grid)}" for title, grid in self.headlines.items() if len(grid)
        ]
        return "\n\n".join(
            [*(textwrap.fill(text, 100) for text in (*self.verdicts, *self.paragraphs)), *tables]
        )
