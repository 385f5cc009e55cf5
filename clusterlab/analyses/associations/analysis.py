"""The description of group associations."""

from typing import TYPE_CHECKING

from clusterlab.analyses.associations.outcome import Associations
from clusterlab.analyses.associations.settings import AssociationSettings
from clusterlab.analyses.associations.tables import TABLES
from clusterlab.analyses.description import Analysis, Stage
from clusterlab.calls import deferred

if TYPE_CHECKING:
    from clusterlab.analyses.associations import charts, jobs, queries, report
else:
    charts, jobs, queries, report = deferred(__package__, "charts", "jobs", "queries", "report")

__all__ = ["ASSOCIATIONS", "charts", "queries"]


ASSOCIATIONS = Analysis(
    name="associations",
    needs=Stage.VECTORS,
    command="associate",
    help="show which adjectives lean towards each of two groups",
    settings=AssociationSettings,
    outcome=Associations,
    tables=TABLES,
    run=jobs.run,
    sections=report.sections,
    refresh=jobs.refresh,
)
