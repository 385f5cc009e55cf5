"""The description of the clusters, and their tables."""

from dataclasses import replace
from typing import TYPE_CHECKING

from clusterlab.analyses.description import Analysis, Stage
from clusterlab.calls import deferred
from clusterlab.output.tables import Need, Table
from clusterlab.project.record import Study
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    from clusterlab.analyses.clusters import charts, jobs, queries, report, tables, words
else:
    charts, jobs, queries, report, tables, words = deferred(
        __package__, "charts", "jobs", "queries", "report", "tables", "words"
    )

__all__ = ["CLUSTERS", "charts", "queries", "words"]

AGREEMENT = "jaccard jaccard_all_pairs jaccard_matched jaccard_chance ari"
_METRICS = (
    "slice:text model:text seed:whole tokens:whole words:whole k:whole epochs:whole dunn "
    "silhouette min_share mean_share max_share mean_cosine mixing warnings:text "
    "frequency_share growth coverage engine:text gap gap_words:text diameter "
    "diameter_words:text "
)
_REPEATS: Need = "two or more repeats", lambda settings: settings.repeats > 1
_UNTRAINED = ("words", "slices")
_CONTROL: Need = "the shuffled control", lambda settings: settings.control

_TABLES = (
    Table(
        "dunn_summary",
        "Dunn index by model",
        "model:text slices:whole mean sd seed_sd warnings:text left_out:whole",
    ),
    Table(
        "balance_summary",
        "Cluster balance by model",
        "model:text slices:whole min_share mean_share max_share warnings:text left_out:whole",
    ),
    Table("jaccard_matrix", "Jaccard matrix", "model:text warnings:text"),
    Table(
        "jaccard_summary",
        "Agreement between models, with chance",
        f"model_a:text model_b:text slices:whole {AGREEMENT} warnings:text left_out:whole",
    ),
    Table(
        "findings",
        "The paper's claims in this corpus",
        "claim:text verdict:text evidence:text warnings:text direction:text would_settle:text "
        "left_out:whole",
    ),
    Table(
        "model_differences",
        "Tests of differences between models",
        "measure:text model_a:text model_b:text slices:whole difference low high p p_holm "
        "result:text left_out:whole",
        in_report=True,
    ),
    Table(
        "metrics",
        "Measures of each slice and model",
        f"{_METRICS} dunn_mean dunn_sd",
        in_report=True,
    ),
    Table(
        "jaccard",
        "Agreement in each slice",
        f"slice:text model_a:text model_b:text {AGREEMENT} words:whole warnings:text",
    ),
    Table(
        "slice_jaccard",
        "Agreement between slices",
        f"model:text slice_a:text slice_b:text {AGREEMENT} words:whole warnings:text",
    ),
    Table(
        "k_sweep",
        "Measures at each k",
        "slice:text model:text k:whole dunn silhouette min_share max_share mixing "
        "gap_words:text diameter_words:text dunn_low dunn_high silhouette_low silhouette_high "
        "warnings:text",
    ),
    Table(
        "clusters",
        "The words of each cluster",
        "slice:text model:text word:text kind:text count:whole documents:whole cluster:whole "
        "cluster_name:text centrality cluster_label:text",
    ),
    Table(
        "cluster_names",
        "Your names for clusters",
        "slice:text model:text name:text cluster:whole nearest_cluster:whole overlap words:text",
    ),
    Table(
        "robust_pairs",
        "Robust pairs of a name and an adjective",
        "slice:text proper_noun:text adjective:text runs:whole same_cluster:whole near:whole "
        "mean_cosine shared_sentences:whole shared_documents:whole proper_noun_count:whole "
        "proper_noun_documents:whole adjective_count:whole adjective_documents:whole "
        "unsound_runs:whole meeting_documents:whole",
        in_report=True,
    ),
    Table("repeats", "Measures of each seed", f"{_METRICS}", needs=_REPEATS),
    Table(
        "stability",
        "Each model's agreement with itself",
        "slice:text model:text repeats:whole dunn_mean dunn_sd self_jaccard self_ari "
        "self_jaccard_chance self_jaccard_all_pairs self_jaccard_matched silhouette_mean "
        "silhouette_sd min_share_mean min_share_sd max_share_mean max_share_sd mixing_mean "
        "mixing_sd warnings:text left_out:whole",
        needs=_REPEATS,
        in_report=True,
    ),
    Table(
        "control_metrics",
        "Measures of the shuffled control",
        f"{_METRICS}",
        needs=_CONTROL,
    ),
    Table(
        "word_change",
        "Words that moved in the models, from an earlier release",
        "model:text slice_a:text slice_b:text word:text count_a:whole count_b:whole distance "
        "control_distance score p q significant:flag warnings:text",
        retired=True,
    ),
    Table(
        "enrichment",
        "Lexicon categories in clusters",
        "slice:text model:text cluster:whole category:text listed_words:whole in_category:whole "
        "expected ratio p q significant:flag warnings:text",
        needs=("a lexicon", lambda settings: settings.lexicon),
        in_report=True,
    ),
    Table(
        "words",
        "Why each word is clustered or not",
        "slice:text word:text count:whole documents:whole propn_share adj_share selected:flag "
        "kind:text reason:text tagged:whole",
    ),
    Table(
        "slices",
        "Slices",
        "slice:text documents:whole tokens:whole largest_document_share vocabulary:whole "
        "proper_nouns:whole adjectives:whole tagger:text status:text",
        in_report=True,
    ),
)
TABLES = {table.name: replace(table, needs_model=table.name not in _UNTRAINED) for table in _TABLES}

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
    sections=report.sections,
    printed=report.printed,
)
