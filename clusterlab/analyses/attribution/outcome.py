"""Attribution in `project.json`."""

from msgspec import Struct

from clusterlab.analyses.attribution.settings import AttributionSettings
from clusterlab.jobs.store import Entry
from clusterlab.project.record import CorpusOutcome


class Ranked(Struct):
    """The rows of the tables, and the text that they are about."""

    entry: Entry
    tokens: Entry
    text: Entry


class Attribution(CorpusOutcome, kw_only=True):
    """What a classifier relied on."""

    NAME = "attribution"
    settings: AttributionSettings
    model_revision: str | None
    notes: list[str]
    parts: tuple[Ranked]

    def row_entries(self, only: str | None = None) -> list[Entry]:
        """The one store entry that holds the rows of all its tables."""
        return [self.parts[0].entry]
