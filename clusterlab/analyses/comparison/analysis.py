"""The description of the side-by-side comparison."""

from typing import TYPE_CHECKING

from clusterlab.analyses.description import Analysis, Stage
from clusterlab.calls import deferred
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    from clusterlab.analyses.comparison import charts, layouts, queries, report
else:
    charts, layouts, queries, report = deferred(
        __package__, "charts", "layouts", "queries", "report"
    )

__all__ = ["COMPARISON", "charts", "layouts", "queries"]

COMPARISON = Analysis(
    name="comparison", needs=Stage.WORDS, settings=Settings, sections=report.sections
)
