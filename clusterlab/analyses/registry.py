"""The analyses. Each stands after any that it rests on."""

from clusterlab.analyses.associations.analysis import ASSOCIATIONS
from clusterlab.analyses.attribution.analysis import ATTRIBUTION
from clusterlab.analyses.clusters.analysis import CLUSTERS
from clusterlab.analyses.description import AnyAnalysis
from clusterlab.analyses.events.analysis import EVENTS
from clusterlab.analyses.themes.analysis import THEMES

ANALYSES: tuple[AnyAnalysis, ...] = (
    CLUSTERS,
    THEMES,
    ASSOCIATIONS,
    EVENTS,
    ATTRIBUTION,
)
MAIN = CLUSTERS
"""The analysis whose settings are the project's own."""

ALONGSIDE = [analysis for analysis in ANALYSES if analysis.alongside]
FURTHER = [analysis for analysis in ANALYSES if analysis is not MAIN and not analysis.alongside]
BY_NAME = {analysis.name: analysis for analysis in ANALYSES}
BY_COMMAND = {analysis.command: analysis for analysis in (MAIN, *FURTHER)}
