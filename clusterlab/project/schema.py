"""The tables and their columns. Programs rely on both: add to them, but never rename or remove."""

from typing import NamedTuple


class Table(NamedTuple):
    """One table of the results."""

    title: str
    columns: tuple[str, ...]
    needs: str = ""
    """What a run needs in order to have this table; empty if every run has it."""


def _table(title: str, columns: str, needs: str = "") -> Table:
    return Table(title, tuple(columns.split()), needs)


_AGREEMENT = "jaccard jaccard_all_pairs jaccard_matched jaccard_chance ari"
_METRICS = (
    "slice model seed tokens words k epochs dunn silhouette min_share mean_share max_share "
    "mean_cosine mixing warnings frequency_share growth coverage engine gap gap_words diameter "
    "diameter_words"
)
_REPEATS, _CONTROL = "two or more repeats (--repeats)", "the shuffled control (--control)"

TABLES = {
    "dunn_summary": _table("Dunn index by model", "model slices mean sd seed_sd warnings"),
    "balance_summary": _table(
        "Cluster balance by model", "model slices min_share mean_share max_share warnings"
    ),
    "jaccard_matrix": _table("Jaccard matrix", "model"),
    "jaccard_summary": _table(
        "Agreement between models, with chance", f"model_a model_b slices {_AGREEMENT} warnings"
    ),
    "findings": _table("The paper's claims in this corpus", "claim verdict evidence warnings"),
    "model_differences": _table(
        "Tests of differences between models",
        "measure model_a model_b slices difference low high p p_holm result",
    ),
    "metrics": _table("Measures of each slice and model", f"{_METRICS} dunn_mean dunn_sd"),
    "jaccard": _table(
        "Agreement in each slice", f"slice model_a model_b {_AGREEMENT} words warnings"
    ),
    "slice_jaccard": _table(
        "Agreement between slices", f"model slice_a slice_b {_AGREEMENT} words warnings"
    ),
    "k_sweep": _table(
        "Measures at each k",
        "slice model k dunn silhouette min_share max_share mixing gap_words diameter_words "
        "dunn_low dunn_high silhouette_low silhouette_high warnings",
    ),
    "clusters": _table(
        "The words of each cluster",
        "slice model word kind count documents cluster cluster_name centrality",
    ),
    "robust_pairs": _table(
        "Robust pairs of a name and an adjective",
        "slice proper_noun adjective runs same_cluster near mean_cosine shared_sentences "
        "shared_documents proper_noun_count proper_noun_documents adjective_count "
        "adjective_documents unsound_runs",
    ),
    "repeats": _table("Measures of each seed", _METRICS, _REPEATS),
    "stability": _table(
        "Each model's agreement with itself",
        "slice model repeats dunn_mean dunn_sd self_jaccard self_ari self_jaccard_chance "
        "self_jaccard_all_pairs self_jaccard_matched silhouette_mean silhouette_sd min_share_mean "
        "min_share_sd max_share_mean max_share_sd mixing_mean mixing_sd warnings",
        _REPEATS,
    ),
    "control_metrics": _table("Measures of the shuffled control", _METRICS, _CONTROL),
    "word_change": _table(
        "Words that changed",
        "model slice_a slice_b word count_a count_b distance control_distance score p q "
        "significant warnings",
        _CONTROL,
    ),
    "enrichment": _table(
        "Lexicon categories in clusters",
        "slice model cluster category listed_words in_category expected ratio p q significant "
        "warnings",
        "a lexicon (--lexicon)",
    ),
    "words": _table(
        "Why each word is clustered or not",
        "slice word count documents propn_share adj_share selected kind reason tagged",
    ),
    "slices": _table(
        "Slices",
        "slice documents tokens largest_document_share vocabulary proper_nouns adjectives tagger "
        "status",
    ),
    "documents": _table("Documents", "document source year date_source slice tokens"),
    "problems": _table("What was skipped or repaired", "file problem"),
}
