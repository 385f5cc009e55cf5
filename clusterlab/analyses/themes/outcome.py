"""Themes in `project.json`."""

from typing import Self

from clusterlab.jobs.store import Entry
from clusterlab.project.record import Inputs, Outcome, Record

WHOLE = "all"
"""In place of a slice: the whole corpus."""


class Themes(Outcome, kw_only=True):
    """The entries of the passages, of their coordinates and, if there are any, of the themes."""

    NAME = "themes"

    passages: Entry | None = None
    coordinates: Entry | None = None
    found: Entry | None = None

    def notes(self) -> list[str]:
        """What must be said beside the themes, or why there are none."""
        return [text for _, text in (*self.failures, *self.remarks)]

    def made_from(self, record: Record) -> Inputs:
        """The main job's settings. What the user teaches is applied whenever themes are read."""
        return Inputs(record.settings, files={})

    def row_entries(self, only: str | None = None) -> list[Entry]:
        """No entries, since the tables are made as they are read."""
        return []

    def has_results(self) -> bool:
        """Whether there are themes, or a reason for having none."""
        return bool(self.found or self.remarks)

    def outdated(self) -> Self:
        """An outcome with no themes."""
        return type(self)()
