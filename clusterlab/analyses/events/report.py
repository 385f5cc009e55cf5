"""A project's event chains, arranged for reading."""

import math
from collections.abc import Iterator

from clusterlab.analyses.events.analysis import charts
from clusterlab.analyses.events.counting import is_counted
from clusterlab.analyses.events.outcome import Events, Stories
from clusterlab.errors import ClusterLabError, counted
from clusterlab.output.grids import grid_of
from clusterlab.output.pictures import chart
from clusterlab.output.section import Section
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.text.arrays import load_json

ODDS_COLUMNS = "type role verbs male female odds_ratio low high leans significant stories"
LEANING_COLUMNS = "analysis section units male_share female_share significant_share"
UNITS = {
    "unigram": "Single events",
    "before": "Before an anchor",
    "after": "After an anchor",
    "beginning": "Beginning",
    "middle": "Middle",
    "end": "End",
}

_NOTE = (
    "Over 1 is likelier for male characters. “Leans” is the paper's flag, an interval that leaves "
    "out 1; “significant” also holds false discoveries to 5%."
)


def summaries(results: Results) -> list[Row]:
    """The whole corpus's row of `event_summary`, then each slice's."""
    return results.stored_rows(results.outcome(Events).parts[-1].entry, "event_summary")


def odds(results: Results, slice: str, analysis: str, stereotyped: bool = False) -> list[Row]:
    """Odds ratios, the surest and strongest first."""
    stored = results.stored_rows(results.outcome(Events).parts[-1].entry, "event_odds")
    rows = [r for r in stored if (r["slice"], r["analysis"]) == (slice, analysis)]
    return sorted(
        (row for row in rows if row["stereotype"] or not stereotyped),
        key=lambda r: (
            not r.get("significant"),
            not r.get("leans"),
            -abs(math.log(r["odds_ratio"])),
        ),
    )


def leaning(results: Results, slice: str | None = None) -> list[Row]:
    """For each analysis, and each third of a chain: how many of the tested types lean either way."""
    groups: dict[tuple[str, str, str], list[Row]] = {}
    for row in results.stored_rows(results.outcome(Events).parts[-1].entry, "event_odds"):
        if "leans" in row and slice in (None, row["slice"]):
            groups.setdefault((row["slice"], row["analysis"], row["section"]), []).append(row)
    rows: list[Row] = []
    for (name, analysis, section), own in groups.items():
        counts = {side: sum(row["leans"] == side for row in own) for side in ("male", "female")}
        counts["significant"] = sum(row["significant"] for row in own)
        rows.append(
            {"slice": name, "analysis": analysis, "section": section, "units": len(own), **counts}
            | {f"{kind}_share": number / len(own) for kind, number in counts.items()}
        )
    slices = list(dict.fromkeys(row["slice"] for row in rows))
    return sorted(
        rows,
        key=lambda r: (slices.index(r["slice"]), list(UNITS).index(r["section"] or r["analysis"])),
    )


def leaning_rows(results: Results, only: str | None) -> Iterator[list[Row]]:
    """The rows of `event_leaning.csv`."""
    yield leaning(results)


def part_with(results: Results, document: str) -> Stories:
    """The stored piece that holds a document."""
    for part in results.outcome(Events).parts:
        if document in part.documents:
            return part
    raise ClusterLabError(f"There are no events for “{document}”.")


def events_in(results: Results, part: Stories) -> list[Row]:
    """The events of some stories, marked as salient and as counted, which needs all stories."""
    outcome = results.outcome(Events)
    stored = load_json(results.folder.store.path(outcome.parts[-1].entry), "salient")
    salient, options = (
        {name: set(stored[name]) for name in part.documents},
        outcome.settings.to_json(),
    )
    rows = results.stored_rows(part.entry, "events")
    marked = [row | {"salient": row["verb"] in salient[row["document"]]} for row in rows]
    return [row | {"counted": is_counted(row, row["salient"], options)} for row in marked]


def event_rows(results: Results, only: str | None) -> Iterator[list[Row]]:
    """The rows of `events.csv`."""
    return (events_in(results, part) for part in results.outcome(Events).parts[:-1])


def unit_name(row: Row) -> str:
    """A row of odds in words, such as “kill (agent) after harm (patient)”."""
    where = f" {row['analysis']} {row['anchor']} ({row['anchor_role']})" if row["anchor"] else ""
    return f"{row['type']} ({row['role']}){where}" + (
        f", {row['section']}" if row["section"] else ""
    )


def verdict(results: Results, summary: Row) -> str:
    """What was found in the corpus or a slice, in a few sentences."""
    people = [summary[f"{gender}_characters"] for gender in ("female", "male", "unknown")]
    text = (
        f"{counted(summary['stories'], 'document')}: {people[0]:,} female characters, {people[1]:,} "
        f"male and {people[2]:,} of unknown gender, with {counted(summary['events'], 'event')}."
    )
    if passing := summary.get("passing"):
        text += f" Left out: {counted(passing, 'passing description')}."
    if summary["events"]:
        text += f" {summary['untyped_share']:.1%} of the events have no type."
    if summary["male_share"] is not None:
        both = summary["male_events"] + summary["female_events"]
        text += f" Of the {both:,} that are counted, {summary['male_share']:.0%} are male."
    if summary["status"] != "ok":
        return f"{text} {summary['status']}"
    if caveat := results.outcome(Events).caveat:
        text += f" {caveat}"
    rows = odds(results, summary["slice"], "unigram")
    male, female = (sum(row["leans"] == gender for row in rows) for gender in ("male", "female"))
    return (
        f"{text} Of {len(rows):,} pairs of a type and a role, {male} lean male and {female} female; "
        f"{sum(row['significant'] for row in rows)} hold once false discovery is controlled."
    )


def sections(results: Results) -> list[Section]:
    """One, about the whole corpus."""
    record, (whole, *slices) = results.outcome(Events), summaries(results)
    settings, name = record.settings, whole["slice"]
    single, columns = odds(results, name, "unigram"), "type stereotype " + ODDS_COLUMNS
    details = {"Stereotyped types": grid_of(odds(results, name, "unigram", True), columns)}
    for analysis, title, first in (
        ("before", "Events before an anchor", "anchor anchor_role"),
        ("after", "Events after an anchor", "anchor anchor_role"),
        ("section", "Events in each third of a chain", "section"),
    ):
        rows = odds(results, name, analysis)[:20]
        details[f"{title}: the first twenty"] = grid_of(rows, f"{first} {ODDS_COLUMNS}")
    details["The share of types that lean"] = grid_of(leaning(results, name), LEANING_COLUMNS)
    if slices:
        details["Slices"] = grid_of(slices, "slice stories events male_share untyped_share status")
    characters = results.rows_in(record.row_entries() if record.corrections else [], "characters")
    corrected = sum(row["corrected"] for rows in characters for row in rows)
    methods = [
        f"Following Toro Isaza et al. (2023), we parsed {counted(whole['stories'], 'document')} "
        f"({record.parser_version}), and ClusterLab's rules found characters, their gender in the "
        "text, and the verbs of which they are agent or patient, in text order corrected for plain cues.",
        f"We corrected {counted(corrected, 'character')}." if corrected else "",
        "Verbs were typed by our own scheme."
        if settings.scheme
        else "Verbs were typed by the paper's scheme, with model-labelled additions.",
        "Negated events and characters of unknown gender were left out.",
        "So were unnamed people with only a few mentions." if whole.get("passing") else "",
        "Only main characters were counted." if settings.main_only else "",
        "Only salient events were counted." if settings.salient_only else "",
        "Odds ratios have a half added to each cell, and 95% intervals from 1,000 resamples of whole stories.",
        "Each interval was widened by Student's t for the effective number of stories with its type."
        if not record.caveat
        else "",
    ]
    return [
        Section(
            "Event chains",
            [verdict(results, whole)],
            {"Single events: the first twenty": grid_of(single[:20], ODDS_COLUMNS, _NOTE)},
            details=details,
            figures={
                "event_odds": ("Odds ratios of single events", chart(charts.forest, slice=name)),
                "event_leaning": (
                    "The share of types that lean",
                    chart(charts.leaning, slice=name),
                ),
                "event_stereotypes": (
                    "Stereotyped types",
                    chart(charts.forest, slice=name, stereotyped=True),
                ),
            },
            methods=" ".join(filter(None, methods)),
            settings=settings,
        )
    ]
