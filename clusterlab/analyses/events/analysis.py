"""The description of event chains."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from clusterlab.analyses.description import Analysis, Stage
from clusterlab.analyses.events.outcome import Events
from clusterlab.analyses.events.settings import EventSettings
from clusterlab.analyses.events.tables import TABLES
from clusterlab.calls import deferred
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    from clusterlab.analyses.events import charts, jobs, queries, report, stored
else:
    charts, jobs, queries, report, stored = deferred(
        __package__, "charts", "jobs", "queries", "report", "stored"
    )

__all__ = ["EVENTS", "charts", "queries"]


def _defaults(reading: Settings, named: Collection[str]) -> EventSettings:
    """The default settings: with odds ratios for each slice if the user asked for slices."""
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
    tables=TABLES,
    run=jobs.run,
    sources={"events": stored.event_rows, "event_leaning": stored.leaning_rows},
    sections=report.sections,
    defaults=_defaults,
    forecast=jobs.forecast,
)
