"""The description of attribution, and its tables."""

from typing import TYPE_CHECKING

from clusterlab.analyses.attribution.outcome import Attribution
from clusterlab.analyses.attribution.settings import AttributionSettings
from clusterlab.analyses.description import Analysis, Stage
from clusterlab.calls import deferred
from clusterlab.output.tables import Table

if TYPE_CHECKING:
    from clusterlab.analyses.attribution import charts, effort, jobs, queries, report
else:
    charts, effort, jobs, queries, report = deferred(
        __package__, "charts", "effort", "jobs", "queries", "report"
    )

__all__ = ["ATTRIBUTION", "charts", "queries"]

_TABLES = (
    Table(
        "folds",
        "Scores of each fold",
        "fold:whole accuracy f1 baseline_accuracy tfidf_accuracy tfidf_f1 documents:whole "
        "training_documents:whole validation_documents:whole epochs:whole best_epoch:whole "
        "precision recall",
    ),
    Table(
        "learning_curves",
        "Training and validation, epoch by epoch",
        "fold:whole epoch:whole training_loss training_accuracy validation_loss "
        "validation_accuracy kept:flag",
    ),
    Table(
        "attribution_summary",
        "The classifier against its baselines",
        "label_a:text label_b:text documents:whole accuracy balanced_accuracy f1 "
        "baseline_accuracy tfidf_accuracy tfidf_balanced_accuracy tfidf_f1 p "
        "better_than_chance:flag explained_share median_delta largest_delta relative_delta "
        "verdict:text precision recall grouped_by:text groups:whole explained_windows:whole "
        "unconverged_windows:whole",
    ),
    Table(
        "predictions",
        "Each document's prediction",
        "document:text group:text fold:whole label:text predicted:text probability_a "
        "tfidf_predicted:text windows:whole explained_windows:whole explained_share "
        "output_change attribution_sum delta unconverged_windows:whole",
    ),
    Table(
        "word_rankings",
        "Words by each ranking",
        "ranking:text label:text rank:whole word:text score kind:text count:whole "
        "documents:whole explained:whole",
    ),
    Table(
        "ranking_overlap",
        "Overlap between rankings",
        "ranking_a:text label_a:text ranking_b:text label_b:text rbo persistence",
    ),
    Table(
        "ranking_stability",
        "Stability of rankings over folds",
        "ranking:text label:text folds:whole rbo rbo_low rbo_high persistence",
    ),
)

ATTRIBUTION = Analysis(
    name="attribution",
    needs=Stage.FILES,
    command="attribute",
    help="rank the words that let a model tell two groups of texts apart",
    settings=AttributionSettings,
    outcome=Attribution,
    tables=_TABLES,
    run=jobs.run,
    sections=report.sections,
    forecast=effort.forecast,
)
