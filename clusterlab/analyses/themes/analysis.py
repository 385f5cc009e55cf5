"""The description of themes, and their tables."""

from typing import TYPE_CHECKING

from clusterlab.analyses.description import Analysis, Stage
from clusterlab.analyses.themes.columns import THEME_LIST, THEME_TRENDS, THEME_WORDS
from clusterlab.analyses.themes.outcome import Themes
from clusterlab.calls import deferred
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
    tables=(THEME_LIST, THEME_WORDS, THEME_TRENDS),
    sources={
        "themes": tables.themes,
        "theme_words": tables.theme_words,
        "theme_trends": tables.theme_trends,
    },
    sections=report.sections,
    printed=report.printed,
    refresh=jobs.refresh,
)
