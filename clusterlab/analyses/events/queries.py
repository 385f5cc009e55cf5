"""Event chains, for the window."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import cast

from clusterlab.analyses.events import report, stored
from clusterlab.analyses.events.odds import Context, observations
from clusterlab.analyses.events.outcome import Events, Stories
from clusterlab.analyses.events.tables import (
    CharacterRow,
    EventRow,
    LeaningRow,
    NamedOdds,
    OddsRow,
    StoredEvent,
)
from clusterlab.output.columns import LineRow
from clusterlab.output.grids import MOST_ROWS, Grid, grid_of
from clusterlab.project.results import DocumentRecord, Results
from clusterlab.rows import Row
from clusterlab.text.arrays import load_json

_MOST_EXAMPLES = 500


@lru_cache(maxsize=8)
def _text(parses: Path, number: int) -> str:
    """The text of one document in a folder of parses."""
    return str(load_json(parses, f"parse{number}")["text"])


def _with_sentences(results: Results, part: Stories, rows: list[StoredEvent]) -> Iterator[Row]:
    """Yield each event with its character's name, and its sentence cut around the verb."""
    assert part.parses
    names = {
        (r["document"], r["character"]): r["name"] for r in stored.characters_in(results, part)
    }
    for row in rows:
        text = _text(results.folder.store.path(part.parses), part.documents.index(row["document"]))
        cuts = row["sentence_start"], row["start"], row["end"], row["sentence_end"]
        left, keyword, right = (re.sub(r"\s+", " ", text[a:b]) for a, b in pairwise(cuts))
        yield {
            **row,
            "name": names[row["document"], row["character"]],
            "left": left,
            "keyword": keyword,
            "right": right,
        }


def _documents(results: Results) -> list[DocumentRecord]:
    """The documents of the corpus that events were sought in."""
    return results.catalogue(results.outcome(Events))["documents"]


def contents(results: Results) -> tuple[dict[str, str], dict[str, str]]:
    """What was found in the corpus and in each slice; and each document's path by its name."""
    verdicts = {
        row["slice"]: f"{report.finding(results, row)}\n{report.verdict(results, row)}".strip()
        for row in stored.summaries(results)
    }
    done = {name for part in results.outcome(Events).parts for name in part.documents}
    return verdicts, {
        one["document"]: one["source"] for one in _documents(results) if one["document"] in done
    }


def odds(
    results: Results, slice: str, analysis: str, stereotyped: bool
) -> tuple[Grid, list[NamedOdds]]:
    """A slice's odds ratios in one analysis: as a grid, and as the rows behind it."""
    rows = stored.odds(results, slice, analysis, stereotyped)
    named = [cast(NamedOdds, row) | {"event": stored.unit_name(row)} for row in rows]
    return grid_of(
        named, "event odds_ratio verbs male female low high leans significant stories stereotype"
    ).described(NamedOdds), named


def leaning(results: Results, slice: str) -> Grid:
    """The share of event types that lean to each gender in a slice, for each analysis."""
    return grid_of(stored.leaning(results, slice), report.LEANING_COLUMNS).described(LeaningRow)


def examples(results: Results, wanted: OddsRow) -> Grid:
    """The events that a row of odds counts, in their sentences."""
    context = Context(
        wanted["analysis"], wanted["anchor"], wanted["anchor_role"], wanted["section"]
    )
    whole = wanted["slice"] == stored.summaries(results)[0]["slice"]
    documents = {
        one["document"] for one in _documents(results) if whole or one["slice"] == wanted["slice"]
    }
    found: list[Row] = []
    for part in results.outcome(Events).parts[:-1]:
        if len(found) >= _MOST_EXAMPLES or documents.isdisjoint(part.documents):
            continue
        chains: dict[tuple[str, int], list[StoredEvent]] = {}
        for row in stored.events_in(results, part):
            if row["counted"] and row["document"] in documents:
                chains.setdefault((row["document"], row["character"]), []).append(row)
        rows = [
            chain[index]
            for chain in chains.values()
            for seen, index in observations([(row["type"], row["role"]) for row in chain])
            if seen == context
            and (chain[index]["type"], chain[index]["role"]) == (wanted["type"], wanted["role"])
        ]
        found += _with_sentences(results, part, rows[: _MOST_EXAMPLES - len(found)])
    # `wanted` may be from an earlier run, if an item of the report has stored it.
    rows_now = stored.odds(results, wanted["slice"], wanted["analysis"])
    same = (one for one in rows_now if stored.unit_name(one) == stored.unit_name(wanted))
    total = sum(one["male"] + one["female"] for one in same)
    note = stored.unit_name(wanted) + (f", the first of {total:,}." if len(found) < total else ".")
    return grid_of(found, "name gender left keyword right document", note).described(
        CharacterRow, LineRow
    )


def story(results: Results, document: str) -> tuple[Grid, Grid]:
    """A story's characters, and their chains with the sentences."""
    part = stored.part_with(results, document)
    people, chains = stored.story(results, document)
    columns = "name order verb type role negated salient character left keyword right"
    return (
        grid_of(people, "name gender mentions events main corrected").described(CharacterRow),
        grid_of(list(_with_sentences(results, part, chains[:MOST_ROWS])), columns).described(
            EventRow, CharacterRow, LineRow
        ),
    )
