"""The description of event chains, and their tables."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from clusterlab.analyses.description import Analysis, Stage
from clusterlab.analyses.events.outcome import Events
from clusterlab.analyses.events.settings import EventSettings
from clusterlab.calls import deferred
from clusterlab.output.tables import Table
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    from clusterlab.analyses.events import charts, jobs, queries, report
else:
    charts, jobs, queries, report = deferred(__package__, "charts", "jobs", "queries", "report")

__all__ = ["EVENTS", "charts", "queries"]

_TABLES = (
    Table(
        "characters",
        "Characters",
        "document:text character:whole name:text gender:text mentions:whole main:flag "
        "events:whole corrected:flag",
    ),
    Table(
        "mentions",
        "Mentions of characters",
        "document:text character:whole start:whole end:whole text:text",
    ),
    Table(
        "events",
        "Events",
        "document:text character:whole order:whole start:whole end:whole verb:text class:text "
        "type:text role:text salient:flag negated:flag gender:text counted:flag",
    ),
    Table(
        "event_odds",
        "Odds ratios of events, male to female",
        "slice:text analysis:text anchor:text anchor_role:text section:text type:text role:text "
        "male:whole female:whole odds_ratio low high leans:text p q significant:verdict "
        "stories:whole male_total:whole female_total:whole stereotype:text verbs:text",
    ),
    Table(
        "event_leaning",
        "The share of event types that lean to a gender",
        "slice:text analysis:text section:text units:whole male:whole female:whole "
        "significant:whole male_share female_share significant_share",
    ),
    Table(
        "event_summary",
        "Characters and events by gender",
        "slice:text stories:whole female_characters:whole male_characters:whole "
        "unknown_characters:whole events:whole untyped_share negated_share unknown_share "
        "female_events:whole male_events:whole male_share status:text passing:whole",
    ),
)


def _defaults(reading: Settings, named: Collection[str]) -> EventSettings:
    """Whoever asks for slices wants the odds ratios of each."""
    return EventSettings(
        by_slice=bool("slice_by" in named or reading.slices or reading.slice_by != "decade")
    )


EVENTS = Analysis(
    name="events",
    needs=Stage.FILES,
    command="events",
    help="find characters, their chains of events, and the odds by gender",
    settings=EventSettings,
    outcome=Events,
    tables=_TABLES,
    run=jobs.run,
    sources={
        "events": report.event_rows,
        "event_leaning": report.leaning_rows,
    },
    sections=report.sections,
    defaults=_defaults,
    forecast=jobs.forecast,
)
