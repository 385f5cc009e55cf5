"""The description of group associations, and their tables."""

from typing import TYPE_CHECKING

from clusterlab.analyses.associations.outcome import Associations
from clusterlab.analyses.associations.settings import AssociationSettings
from clusterlab.analyses.description import Analysis, Stage
from clusterlab.calls import deferred
from clusterlab.output.tables import Table

if TYPE_CHECKING:
    from clusterlab.analyses.associations import charts, jobs, queries, report
else:
    charts, jobs, queries, report = deferred(__package__, "charts", "jobs", "queries", "report")

__all__ = ["ASSOCIATIONS", "charts", "queries"]

_PLACE = "group_a:text group_b:text slice:text"
_TABLES = (
    Table(
        "associations",
        "Each word's bias",
        f"{_PLACE} model:text word:text kind:text count:whole cos_a cos_b bias low high "
        "seeds_low seeds_high documents:whole near_a:whole near_b:whole pmi_bias p q "
        "significant:verdict in_group:flag warnings:text",
    ),
    Table(
        "association_top",
        "The top adjectives of each group",
        f"{_PLACE} model:text side:text rank:whole word:text bias count:whole documents:whole "
        "significant:verdict categories:text warnings:text",
    ),
    Table(
        "association_coverage",
        "The groups' words in each slice",
        f"{_PLACE} model:text status:text words:whole found_a:whole occurrences_a:whole "
        "missing_a:text found_b:whole occurrences_b:whole missing_b:text pmi_correlation "
        "frequency_correlation warnings:text documents:whole",
    ),
    Table(
        "association_agreement",
        "Agreement of models on bias",
        f"{_PLACE} model_a:text model_b:text words:whole overlap_a overlap_b rank_correlation "
        "warnings:text",
    ),
    Table(
        "association_categories",
        "Categories of each group's adjectives",
        f"{_PLACE} model:text category:text words:whole side_a:whole in_a:whole a_share "
        "side_b:whole in_b:whole b_share all_share mean_bias warnings:text",
    ),
    Table(
        "association_category_top",
        "The top adjectives within each category",
        f"{_PLACE} model:text category:text side:text rank:whole word:text bias count:whole "
        "documents:whole significant:verdict warnings:text",
    ),
    Table(
        "association_spread",
        "The spread of bias beside the size of the text",
        f"{_PLACE} model:text tokens:whole words:whole sd low high warnings:text",
    ),
    Table(
        "association_trends",
        "The bias of followed lists",
        f"{_PLACE} list:text model:text words:whole bias low high seeds_low seeds_high "
        "near_a:whole near_b:whole pmi_bias pmi_low pmi_high p significant:verdict missing:text "
        "status:text warnings:text",
    ),
    Table(
        "weat",
        "Word Embedding Association Tests",
        f"{_PLACE} model:text target_x:text target_y:text attribute_a:text attribute_b:text "
        "effect_size p p_two_sided counts_p significant:verdict missing:text status:text "
        "warnings:text",
    ),
)

ASSOCIATIONS = Analysis(
    name="associations",
    needs=Stage.VECTORS,
    command="associate",
    help="show which adjectives lean towards each of two groups",
    settings=AssociationSettings,
    outcome=Associations,
    tables=_TABLES,
    run=jobs.run,
    sections=report.sections,
    refresh=jobs.refresh,
)
