"""The tables and their columns. Programs rely on both: add to them, but never rename or remove."""

from typing import NamedTuple


class Table(NamedTuple):
    """One table of the results."""

    title: str
    columns: tuple[str, ...]
    needs: str = ""
    """What a run needs in order to have this table; empty if every run has it."""
    analysis: str = ""
    """The further analysis that makes it; empty for the main job."""


def _table(title: str, columns: str, needs: str = "") -> Table:
    return Table(title, tuple(columns.split()), needs)


def _tables_of(analysis: str, command: str, **tables: tuple[str, str]) -> dict[str, Table]:
    return {
        name: Table(title, tuple(columns.split()), f"`clusterlab {command}`", analysis)
        for name, (title, columns) in tables.items()
    }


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

_PAIR = "group_a group_b slice"
TABLES |= _tables_of(
    "associations",
    "associate",
    associations=(
        "Each word's bias",
        f"{_PAIR} model word kind count cos_a cos_b bias low high seeds_low seeds_high documents "
        "near_a near_b pmi_bias p q significant in_group warnings",
    ),
    association_top=(
        "The top adjectives of each group",
        f"{_PAIR} model side rank word bias count documents significant categories warnings",
    ),
    association_coverage=(
        "The groups' words in each slice",
        f"{_PAIR} model status words found_a occurrences_a missing_a found_b occurrences_b "
        "missing_b pmi_correlation frequency_correlation warnings",
    ),
    association_agreement=(
        "Agreement of models on bias",
        f"{_PAIR} model_a model_b words overlap_a overlap_b rank_correlation warnings",
    ),
    association_categories=(
        "Categories of each group's adjectives",
        f"{_PAIR} model category words side_a in_a a_share side_b in_b b_share all_share "
        "mean_bias warnings",
    ),
    association_trends=(
        "The bias of followed lists",
        f"{_PAIR} list model words bias low high seeds_low seeds_high near_a near_b pmi_bias "
        "pmi_low pmi_high p significant missing status warnings",
    ),
    weat=(
        "Word Embedding Association Tests",
        f"{_PAIR} model target_x target_y attribute_a attribute_b effect_size p p_two_sided "
        "counts_p significant missing status warnings",
    ),
)
TABLES |= _tables_of(
    "events",
    "events",
    characters=("Characters", "document character name gender mentions main events corrected"),
    mentions=("Mentions of characters", "document character start end text"),
    events=(
        "Events",
        "document character order start end verb class type role salient negated gender counted",
    ),
    event_odds=(
        "Odds ratios of events, male to female",
        "slice analysis anchor anchor_role section type role male female odds_ratio low high "
        "leans p q significant stories male_total female_total stereotype",
    ),
    event_summary=(
        "Characters and events by gender",
        "slice stories female_characters male_characters unknown_characters events untyped_share "
        "negated_share unknown_share female_events male_events male_share status",
    ),
)
TABLES |= _tables_of(
    "attribution",
    "attribute",
    folds=(
        "Scores of each fold",
        "fold accuracy f1 baseline_accuracy tfidf_accuracy tfidf_f1 documents training_documents "
        "validation_documents epochs best_epoch",
    ),
    attribution_summary=(
        "The classifier against its baselines",
        "label_a label_b documents accuracy balanced_accuracy f1 baseline_accuracy tfidf_accuracy "
        "tfidf_balanced_accuracy tfidf_f1 p better_than_chance explained_share median_delta "
        "largest_delta relative_delta verdict",
    ),
    predictions=(
        "Each document's prediction",
        "document group fold label predicted probability_a tfidf_predicted windows "
        "explained_windows explained_share output_change attribution_sum delta",
    ),
    word_rankings=(
        "Words by each ranking",
        "ranking label rank word score kind count documents explained",
    ),
    ranking_overlap=(
        "Overlap between rankings",
        "ranking_a label_a ranking_b label_b rbo persistence",
    ),
    ranking_stability=(
        "Stability of rankings over folds",
        "ranking label folds rbo rbo_low rbo_high persistence",
    ),
)
