"""The three plans that the window offers. Each does all that the one before it does, and more."""

from typing import NamedTuple

from clusterlab.embeddings.models import PAPER_MODELS
from clusterlab.project.settings import Settings


class Plan(NamedTuple):
    """A plan's name, and what it gives."""

    name: str
    gives: str


PLANS = {
    "none": Plan(
        "First look",
        "Themes, word search and differences between texts. No model is trained, so there are no "
        "clusters.",
    ),
    "recommended": Plan(
        "Recommended",
        "All that, and the clusters of each slice under each model, side by side and measured.",
    ),
    "thorough": Plan(
        "Thorough",
        "All that, with each model trained three times and once more on shuffled documents, to "
        "show which results could be chance.",
    ),
}


def plan_changes(settings: Settings, plan: str) -> dict[str, object]:
    """The changes that put settings on a plan. The engine stays, so that times can be compared."""
    if plan == "none":
        return {"models": (), "preset": "recommended", "engine": settings.engine}
    return {"models": settings.models or PAPER_MODELS, "preset": plan, "engine": settings.engine}


def plan_of(settings: Settings) -> str | None:
    """The plan that settings are on, or None if they train as a published study did."""
    if not settings.models:
        return "none"
    return settings.preset if settings.preset in PLANS else None
