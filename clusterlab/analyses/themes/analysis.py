"""The description of themes, and their tables."""

from typing import TYPE_CHECKING

from clusterlab.analyses.clusters.analysis import CLUSTERS
from clusterlab.analyses.description import Analysis
from clusterlab.analyses.themes.outcome import Themes
from clusterlab.calls import deferred
from clusterlab.output.tables import Table
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    from clusterlab.analyses.themes import charts, jobs, queries, report, tables
    from clusterlab.analyses.themes.comparing import charts as pane_charts
    from clusterlab.analyses.themes.comparing import layouts
    from clusterlab.analyses.themes.comparing import queries as pane_queries
else:
    pane_charts, layouts, pane_queries = deferred(
        f"{__package__}.comparing", "charts", "layouts", "queries"
    )
    charts, jobs, queries, report, tables = deferred(
        __package__, "charts", "jobs", "queries", "report", "tables"
    )

__all__ = ["THEMES", "charts", "layouts", "pane_charts", "pane_queries", "queries"]

THEMES = Analysis(
    command="run",
    help="",
    settings=Settings,
    outcome=Themes,
    tables=(
        Table(
            "themes",
            "Themes",
            "slice:text theme:whole label:text words:whole core_words:whole stability "
            "models_agreeing:whole models:whole seeded_words:whole next_slice:text next_theme:whole "
            "next_overlap note:text",
            tables.themes,
        ),
        Table(
            "theme_words",
            "The words of each theme",
            "slice:text theme:whole word:text kind:text count:whole documents:whole confidence "
            "core:flag seeded:flag",
            tables.theme_words,
        ),
        Table(
            "theme_trends",
            "The rise and fall of themes",
            "theme:whole slice:text per_million low high label:text count:whole documents:whole "
            "rising_words:text falling_words:text note:text",
            tables.theme_trends,
        ),
    ),
    run=jobs.run,
    sections=report.sections,
    printed=report.printed,
    rests_on=CLUSTERS,
    renew=jobs.renew,
    alongside=True,
    corrections=("theme_seeds",),
)
