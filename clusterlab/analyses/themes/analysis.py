"""The description of themes, and their tables."""

from typing import TYPE_CHECKING

from clusterlab.analyses.description import Analysis, Stage
from clusterlab.analyses.themes.outcome import Themes
from clusterlab.calls import deferred
from clusterlab.output.tables import Table
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    from clusterlab.analyses.themes import charts, jobs, queries, report, tables
else:
    charts, jobs, queries, report, tables = deferred(
        __package__, "charts", "jobs", "queries", "report", "tables"
    )

__all__ = ["THEMES", "charts", "queries"]

THEMES = Analysis(
    name="themes",
    needs=Stage.WORDS,
    settings=Settings,
    outcome=Themes,
    tables=(
        Table(
            "themes",
            "Themes",
            "slice:text theme:whole label:text words:whole core_words:whole stability "
            "models_agreeing:whole models:whole seeded_words:whole next_slice:text next_theme:whole "
            "next_overlap note:text",
        ),
        Table(
            "theme_words",
            "The words of each theme",
            "slice:text theme:whole word:text kind:text count:whole documents:whole confidence "
            "core:flag seeded:flag",
        ),
        Table(
            "theme_trends",
            "The rise and fall of themes",
            "theme:whole slice:text per_million low high label:text count:whole documents:whole "
            "rising_words:text falling_words:text note:text",
        ),
    ),
    sources={
        "themes": tables.themes,
        "theme_words": tables.theme_words,
        "theme_trends": tables.theme_trends,
    },
    sections=report.sections,
    printed=report.printed,
    refresh=jobs.refresh,
)
