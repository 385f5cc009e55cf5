"""What is said about an analysis, in the terminal and in the report."""

import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from clusterlab.output.grids import Grid, as_text
from clusterlab.output.pictures import Chart
from clusterlab.output.tables import Table
from clusterlab.project.options import BaseSettings


@dataclass(frozen=True)
class Section:
    """What an analysis gives to the report, which leaves out whatever is empty."""

    title: str
    verdicts: Sequence[str] = ()
    paragraphs: Sequence[str] = field(default=(), kw_only=True)
    headlines: Mapping[str, Grid] = field(default_factory=dict)
    figures: Mapping[str, Chart] = field(default_factory=dict)
    """By file name. Each gives its own caption as it is drawn."""
    unprinted: Collection[str] = field(default=(), kw_only=True)
    """The names of the figures that are exported as files, but left out of the report."""
    details: Mapping[str, Grid] = field(default_factory=dict)
    """Tables for the appendix, where the terms are explained too."""
    terms: Sequence[tuple[str, str]] = ()
    methods: str = ""
    """For the report's Methods, a paragraph to a line. The works that it cites are in `references`."""
    settings: BaseSettings | None = None
    """The settings for the command that repeats the analysis."""
    prominence: int = 0
    """The most prominent come first in each part of the report."""
    is_check: bool = False
    """Whether all of it but the methods belongs in the appendix."""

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
