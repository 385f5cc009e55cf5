"""The description of attribution."""

from typing import TYPE_CHECKING

from clusterlab.analyses.attribution.outcome import Attribution
from clusterlab.analyses.attribution.settings import AttributionSettings
from clusterlab.analyses.attribution.tables import TABLES
from clusterlab.analyses.description import Analysis, Stage
from clusterlab.calls import deferred

if TYPE_CHECKING:
    from clusterlab.analyses.attribution import charts, effort, jobs, queries, report
else:
    charts, effort, jobs, queries, report = deferred(
        __package__, "charts", "effort", "jobs", "queries", "report"
    )

__all__ = ["ATTRIBUTION", "charts", "queries"]


ATTRIBUTION = Analysis(
    name="attribution",
    needs=Stage.FILES,
    command="attribute",
    help="rank the words that let a model tell two groups of texts apart",
    settings=AttributionSettings,
    outcome=Attribution,
    tables=TABLES,
    run=jobs.run,
    sections=report.sections,
    forecast=effort.forecast,
)
