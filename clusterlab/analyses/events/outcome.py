"""Event chains in `project.json`."""

from dataclasses import replace

from msgspec import Struct

from clusterlab.analyses.events.settings import EventSettings
from clusterlab.jobs.store import Entry
from clusterlab.project.choices import CharacterCorrections
from clusterlab.project.record import CorpusOutcome, Inputs, Record

ODDS_VERSION = 2
"""Of the job that takes the odds ratios."""


class Stories(Struct, omit_defaults=True):
    """The rows of some documents, with their parses. The last part has only the odds ratios."""

    entry: Entry
    parses: Entry | None = None
    documents: list[str] = []


class Events(CorpusOutcome, kw_only=True):
    """The characters and events of a corpus."""

    NAME = "events"
    settings: EventSettings
    parser_version: str
    corrections: dict[str, CharacterCorrections]
    parts: list[Stories]
    odds_version: int
    caveat: str = ""
    """Why its stored intervals cannot be trusted, if they cannot."""

    def made_from(self, record: Record) -> Inputs:
        """The inputs that these results came from, with the user's corrections to characters."""
        inputs = super().made_from(record)
        return replace(inputs, corrections={**inputs.corrections, "characters": self.corrections})

    def row_entries(self, only: str | None = None) -> list[Entry]:
        """The store entries with table rows: the stories', and last the odds ratios'."""
        return [part.entry for part in self.parts]
