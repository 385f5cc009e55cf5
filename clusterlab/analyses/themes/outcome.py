"""Themes in `project.json`."""

from typing import Self

from msgspec import field

from clusterlab.jobs.store import Entry
from clusterlab.project.record import Inputs, Outcome, Record

WHOLE = "all"
"""In place of a slice: the whole corpus."""


def title_of(scope: str) -> str:
    """What remarks and failures are filed under."""
    return f"Themes of {'the whole corpus' if scope == WHOLE else scope}"


class Themes(Outcome, kw_only=True):
    """The themes of the whole corpus and of each slice that has any."""

    NAME = "themes"

    parts: dict[str, Entry] = field(default_factory=dict)
    trends: Entry | None = None
    seeds: dict[str, str] = field(default_factory=dict)

    def why_none(self, scope: str) -> str:
        """Why a slice, or the whole corpus, has no themes."""
        said = (*self.failures, *self.remarks)
        return next((text for title, text in said if title == title_of(scope)), "")

    def made_from(self, record: Record) -> Inputs:
        """The main job's settings, and the seeds."""
        return Inputs(record.settings, corrections={"theme_seeds": self.seeds}, files={})

    def row_entries(self, only: str | None = None) -> list[Entry]:
        """None, since its tables are made as they are read."""
        return []

    def has_results(self) -> bool:
        """A reason for having no themes is a result too."""
        return bool(self.parts or self.remarks)

    def outdated(self) -> Self:
        """Nothing is left."""
        return type(self)()
