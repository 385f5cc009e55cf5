"""Event chains, for the window."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from clusterlab.analyses.events import report as events
from clusterlab.analyses.events.odds import Context, observations
from clusterlab.analyses.events.outcome import Events, Stories
from clusterlab.output.grids import MOST_ROWS, Grid, grid_of
from clusterlab.project.results import DocumentRecord, Results
from clusterlab.rows import Row
from clusterlab.text.arrays import load_json

_MOST_EXAMPLES = 500


@lru_cache(maxsize=8)
def _text(parses: Path, number: int) -> str:
    return str(load_json(parses, f"parse{number}")["text"])


def _with_sentences(results: Results, part: Stories, rows: list[Row]) -> Iterator[Row]:
    assert part.parses
    names = {
        (r["document"], r["character"]): r["name"]
        for r in results.stored_rows(part.entry, "characters")
    }
    for row in rows:
        text = _text(results.folder.store.path(part.parses), part.documents.index(row["document"]))
        cuts = row["sentence_start"], row["start"], row["end"], row["sentence_end"]
        left, keyword, right = (re.sub(r"\s+", " ", text[a:b]) for a, b in pairwise(cuts))
        yield row | {
            "name": names[row["document"], row["character"]],
            "left": left,
            "keyword": keyword,
            "right": right,
        }


def _documents(results: Results) -> list[DocumentRecord]:
    return results.catalogue(results.outcome(Events))["documents"]


def contents(results: Results) -> tuple[dict[str, str], dict[str, str]]:
    """What was found in the corpus and in each slice; and each document's path by its name."""
    verdicts = {row["slice"]: events.verdict(results, row) for row in events.summaries(results)}
    done = {name for part in results.outcome(Events).parts for name in part.documents}
    return verdicts, {
        one["document"]: one["source"] for one in _documents(results) if one["document"] in done
    }


def odds(results: Results, slice: str, analysis: str, stereotyped: bool) -> tuple[Grid, list[Row]]:
    """The odds ratios as a table, and its whole rows."""
    rows = events.odds(results, slice, analysis, stereotyped)
    named = [row | {"event": events.unit_name(row)} for row in rows]
    return grid_of(
        named, "event odds_ratio verbs male female low high leans significant stories stereotype"
    ), named


def leaning(results: Results, slice: str) -> Grid:
    """The share of types that lean, in each analysis."""
    return grid_of(events.leaning(results, slice), events.LEANING_COLUMNS)


def examples(results: Results, wanted: Row) -> Grid:
    """The events that a row of odds counts, in their sentences."""
    context = Context(*(wanted[name] for name in Context._fields))
    whole = wanted["slice"] == events.summaries(results)[0]["slice"]
    documents = {
        one["document"] for one in _documents(results) if whole or one["slice"] == wanted["slice"]
    }
    found: list[Row] = []
    for part in results.outcome(Events).parts[:-1]:
        if len(found) >= _MOST_EXAMPLES or documents.isdisjoint(part.documents):
            continue
        chains: dict[tuple[str, int], list[Row]] = {}
        for row in events.events_in(results, part):
            if row["counted"] and row["document"] in documents:
                chains.setdefault((row["document"], row["character"]), []).append(row)
        rows = [
            chain[place]
            for chain in chains.values()
            for seen, place in observations([(row["type"], row["role"]) for row in chain])
            if seen == context
            and (chain[place]["type"], chain[place]["role"]) == (wanted["type"], wanted["role"])
        ]
        found += _with_sentences(results, part, rows[: _MOST_EXAMPLES - len(found)])
    total = wanted["male"] + wanted["female"]
    note = (
        f"{events.unit_name(wanted)}"
        + (f", the first of {total:,}" if len(found) < total else "")
        + "."
    )
    return grid_of(found, "name gender left keyword right document", note)


def story(results: Results, document: str) -> tuple[Grid, Grid]:
    """A story's characters, and their chains with the sentences."""
    part = events.part_with(results, document)
    people, chains = (
        [row for row in rows if row["document"] == document]
        for rows in (results.stored_rows(part.entry, "characters"), events.events_in(results, part))
    )
    columns = "name order verb type role negated salient character left keyword right"
    return (
        grid_of(people, "name gender mentions events main corrected"),
        grid_of(list(_with_sentences(results, part, chains[:MOST_ROWS])), columns),
    )
