"""The description of the analysis that clusters each model's vectors in each slice."""

from typing import TYPE_CHECKING

from clusterlab.analyses.clusters.columns import TABLES
from clusterlab.analyses.description import Analysis, Stage
from clusterlab.calls import deferred
from clusterlab.project.record import Study
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    from clusterlab.analyses.clusters import charts, jobs, queries, report, tables, words
else:
    charts, jobs, queries, report, tables, words = deferred(
        __package__, "charts", "jobs", "queries", "report", "tables", "words"
    )

__all__ = ["CLUSTERS", "charts", "queries", "words"]

CLUSTERS = Analysis(
    name="clusters",
    needs=Stage.VECTORS,
    settings=Settings,
    outcome=Study,
    tables=list(TABLES.values()),
    per_slice=jobs.per_slice,
    refresh=jobs.refresh,
    sources={
        "dunn_summary": tables.dunn_summary,
        "balance_summary": tables.balance_summary,
        "jaccard_matrix": tables.jaccard_matrix,
        "jaccard_summary": tables.jaccard_summary,
        "metrics": tables.metrics,
        "clusters": tables.clusters,
        "cluster_names": tables.cluster_names,
        "repeats": tables.repeats,
        "control_metrics": tables.control_metrics,
        "enrichment": tables.enrichment,
        "words": tables.words,
        "slices": tables.slices,
    },
    model_warnings=queries.model_warnings,
    sections=report.sections,
    printed=report.printed,
)
