"""The list of the analyses."""

from clusterlab.analyses.associations.analysis import ASSOCIATIONS
from clusterlab.analyses.attribution.analysis import ATTRIBUTION
from clusterlab.analyses.clusters.analysis import CLUSTERS
from clusterlab.analyses.description import AnyAnalysis
from clusterlab.analyses.events.analysis import EVENTS
from clusterlab.analyses.themes.analysis import THEMES
from clusterlab.analyses.usage.analysis import USAGE

ANALYSES: tuple[AnyAnalysis, ...] = (
    CLUSTERS,
    THEMES,
    USAGE,
    ASSOCIATIONS,
    EVENTS,
    ATTRIBUTION,
)
BY_NAME = {analysis.name: analysis for analysis in ANALYSES}
BY_COMMAND = {analysis.command: analysis for analysis in ANALYSES if analysis.command}
IN_EVERY_RUN = [analysis for analysis in ANALYSES if not analysis.command]
AFTER_PIPELINE = [analysis for analysis in ANALYSES if not analysis.reads_corpus]
"""Those whose results a `run` replaces."""
