"""A project's event chains, arranged for reading."""

from typing import TYPE_CHECKING

from clusterlab.analyses.events.outcome import Events
from clusterlab.analyses.events.stored import leaning, odds, summaries, unit_name
from clusterlab.analyses.events.tables import LeaningRow, OddsRow, SummaryRow
from clusterlab.calls import deferred
from clusterlab.errors import counted
from clusterlab.output.grids import grid_of
from clusterlab.output.pictures import chart
from clusterlab.output.section import Section
from clusterlab.project.results import Results
from clusterlab.project.versions import software_sentence

if TYPE_CHECKING:
    from clusterlab.analyses.events import charts
else:
    (charts,) = deferred(__package__, "charts")


ODDS_COLUMNS = "type role verbs male female odds_ratio low high leans significant stories"
LEANING_COLUMNS = "analysis section units male_share female_share significant_share"

_NOTE = (
    "Over 1 is likelier for male characters. “Leans” means that the interval leaves "
    "out 1; “significant” also holds false discoveries to 5%."
)


def verdict(results: Results, summary: SummaryRow) -> str:
    """What was found in the corpus or a slice, in a few sentences."""
    people = summary["female_characters"], summary["male_characters"], summary["unknown_characters"]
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
        f"{sum(bool(row['significant']) for row in rows)} hold once false discovery is controlled."
    )


def finding(results: Results, summary: SummaryRow) -> str:
    """A sentence on whether the genders' events differ. Empty if they could not be compared."""
    if summary["status"] != "ok":
        return ""
    firm = [row for row in odds(results, summary["slice"], "unigram") if row["significant"]]
    if not firm:
        return "Here, no type of event leans to a gender by more than chance would give."
    sides = {
        gender: [unit_name(row) for row in firm if row["leans"] == gender]
        for gender in ("male", "female")
    }
    return " ".join(
        f"Likelier for {gender} characters, beyond chance: {'; '.join(names[:3])}"
        + (f"; and {len(names) - 3} more." if names[3:] else ".")
        for gender, names in sides.items()
        if names
    )


def sections(results: Results) -> list[Section]:
    """The report's one section on event chains, which is about the whole corpus."""
    record, (whole, *slices) = results.outcome(Events), summaries(results)
    settings, name = record.settings, whole["slice"]
    single, columns = odds(results, name, "unigram"), "type stereotype " + ODDS_COLUMNS
    details = {
        "Stereotyped types": grid_of(odds(results, name, "unigram", True), columns).described(
            OddsRow
        )
    }
    for analysis, title, first in (
        ("before", "Events before an anchor", "anchor anchor_role"),
        ("after", "Events after an anchor", "anchor anchor_role"),
        ("section", "Events in each third of a chain", "section"),
    ):
        rows = odds(results, name, analysis)[:20]
        details[f"{title}: the first twenty"] = grid_of(rows, f"{first} {ODDS_COLUMNS}").described(
            OddsRow
        )
    details["The share of types that lean"] = grid_of(
        leaning(results, name), LEANING_COLUMNS
    ).described(LeaningRow)
    if slices:
        details["Slices"] = grid_of(
            slices, "slice stories events male_share untyped_share status"
        ).described(SummaryRow)
    characters = results.rows_in(record.row_entries() if record.corrections else [], "characters")
    corrected = sum(row["corrected"] for rows in characters for row in rows)
    # A version that names no parser is that of the corpus's own parses.
    parsed = "took the given parses of" if record.parser_version.startswith("rules") else "parsed"
    source = "; Qi et al. 2020" * record.parser_version.startswith("stanza")
    methods = [
        f"Following Toro Isaza et al. (2023), we {parsed} {counted(whole['stories'], 'document')} "
        f"({record.parser_version}{source}), and ClusterLab's rules found characters, their gender "
        "in the text, and the verbs of which they are agent or patient, in text order corrected "
        "for plain cues.",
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
        software_sentence(record.versions),
    ]
    return [
        Section(
            "Event chains",
            [verdict(results, whole)],
            {
                "Single events: the first twenty": grid_of(
                    single[:20], ODDS_COLUMNS, _NOTE
                ).described(OddsRow)
            },
            details=details,
            figures={
                "event_odds": chart(charts.forest, slice=name),
                "event_leaning": chart(charts.leaning, slice=name),
                "event_stereotypes": chart(charts.forest, slice=name, stereotyped=True),
            },
            methods=" ".join(filter(None, methods)),
            settings=settings,
        )
    ]
