"""Reads a project's event chains."""

import math
from collections.abc import Iterator
from typing import cast

from clusterlab.analyses.events.counting import is_counted
from clusterlab.analyses.events.outcome import Events, Stories
from clusterlab.analyses.events.tables import (
    CharacterRow,
    LeaningRow,
    OddsRow,
    StoredEvent,
    SummaryRow,
)
from clusterlab.errors import ClusterLabError
from clusterlab.project.results import Results
from clusterlab.text.arrays import load_json

UNITS = {
    "unigram": "Single events",
    "before": "Before an anchor",
    "after": "After an anchor",
    "beginning": "Beginning",
    "middle": "Middle",
    "end": "End",
}


def summaries(results: Results) -> list[SummaryRow]:
    """The whole corpus's row of `event_summary`, then each slice's."""
    entry = results.outcome(Events).parts[-1].entry
    return cast(list[SummaryRow], results.stored_rows(entry, "event_summary"))


def _all_odds(results: Results) -> list[OddsRow]:
    """Every row of `event_odds`."""
    entry = results.outcome(Events).parts[-1].entry
    return cast(list[OddsRow], results.stored_rows(entry, "event_odds"))


def odds(results: Results, slice: str, analysis: str, stereotyped: bool = False) -> list[OddsRow]:
    """The odds ratios of one slice and analysis, the surest and strongest first. `stereotyped`
    keeps only the types that the scheme marks as stereotypes."""
    rows = [r for r in _all_odds(results) if (r["slice"], r["analysis"]) == (slice, analysis)]
    return sorted(
        (row for row in rows if row["stereotype"] or not stereotyped),
        key=lambda r: (
            not r.get("significant"),
            not r.get("leans"),
            -abs(math.log(r["odds_ratio"])),
        ),
    )


def leaning(results: Results, slice: str | None = None) -> list[LeaningRow]:
    """For each analysis, and each third of a chain: how many of the tested types lean either way."""
    groups: dict[tuple[str, str, str], list[OddsRow]] = {}
    for row in _all_odds(results):
        if "leans" in row and slice in (None, row["slice"]):
            groups.setdefault((row["slice"], row["analysis"], row["section"]), []).append(row)
    rows: list[LeaningRow] = []
    for (name, analysis, section), own in groups.items():
        male, female = (sum(row["leans"] == side for row in own) for side in ("male", "female"))
        significant = sum(bool(row["significant"]) for row in own)
        rows.append(
            {
                "slice": name,
                "analysis": analysis,
                "section": section,
                "units": len(own),
                "male": male,
                "female": female,
                "significant": significant,
                "male_share": male / len(own),
                "female_share": female / len(own),
                "significant_share": significant / len(own),
            }
        )
    slices = list(dict.fromkeys(row["slice"] for row in rows))
    return sorted(
        rows,
        key=lambda r: (slices.index(r["slice"]), list(UNITS).index(r["section"] or r["analysis"])),
    )


def part_with(results: Results, document: str) -> Stories:
    """The stored part of the results that holds a document's characters and events."""
    for part in results.outcome(Events).parts:
        if document in part.documents:
            return part
    raise ClusterLabError(f"There are no events for “{document}”.")


def events_in(results: Results, part: Stories) -> list[StoredEvent]:
    """The events of the stories in one stored part, each marked as salient or not and as counted
    or not."""
    outcome = results.outcome(Events)
    stored = load_json(results.folder.store.path(outcome.parts[-1].entry), "salient")
    salient = {name: set(stored[name]) for name in part.documents}
    options = outcome.settings.to_json()
    rows = cast(list[StoredEvent], results.stored_rows(part.entry, "events"))
    marked = [row | {"salient": row["verb"] in salient[row["document"]]} for row in rows]
    return [row | {"counted": is_counted(row, row["salient"], options)} for row in marked]


def characters_in(results: Results, part: Stories) -> list[CharacterRow]:
    """The characters of the stories in one stored part."""
    return cast(list[CharacterRow], results.stored_rows(part.entry, "characters"))


def story(results: Results, document: str) -> tuple[list[CharacterRow], list[StoredEvent]]:
    """The characters and the events of one document."""
    part = part_with(results, document)
    return (
        [row for row in characters_in(results, part) if row["document"] == document],
        [row for row in events_in(results, part) if row["document"] == document],
    )


def event_rows(results: Results, only: str | None) -> Iterator[list[StoredEvent]]:
    """The rows of `events.csv`."""
    return (events_in(results, part) for part in results.outcome(Events).parts[:-1])


def leaning_rows(results: Results, only: str | None) -> Iterator[list[LeaningRow]]:
    """The rows of `event_leaning.csv`."""
    yield leaning(results)


def unit_name(row: OddsRow) -> str:
    """A row of odds in words, such as “kill (agent) after harm (patient)”."""
    where = f" {row['analysis']} {row['anchor']} ({row['anchor_role']})" if row["anchor"] else ""
    return f"{row['type']} ({row['role']}){where}" + (
        f", {row['section']}" if row["section"] else ""
    )
