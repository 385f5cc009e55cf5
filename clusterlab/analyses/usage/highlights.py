"""The parts of a contrast that are worth reading first."""

from typing import Any

from clusterlab.analyses.usage.columns import CONTRAST
from clusterlab.analyses.usage.contrast import Compared, compared, contrast
from clusterlab.jobs.store import Entry
from clusterlab.output.grids import Grid
from clusterlab.project.cache import cached
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.statistics.significance import ALPHA

_VERSION = 3
_USAGE = ["word", "context_a", "context_b", "usage_change", "usage_q", "count_a", "count_b"]


def highlights(
    results: Results, a: tuple[str, ...], b: tuple[str, ...]
) -> tuple[dict[str, Grid], str]:
    """The words that are used differently (`usage`), the keywords of `a` and of `b`, and any warning."""
    sides = compared(results, a, b)
    text = results.study.running, [one.entries.get("text") for one in results.slices.values()]
    name = Entry.of("contrast", _VERSION, text, sides.digest, sides.first, sides.warning)
    columns, note = cached(results.folder, name, lambda: _chosen(results, sides))
    return {key: Grid(own).described(CONTRAST) for key, own in columns.items()}, note


def _chosen(results: Results, sides: Compared) -> tuple[dict[str, dict[str, list[Any]]], str]:
    (table, note), running = contrast(results, sides), texts_of(results).running
    table = table[running.is_content[[running.rows[word] for word in table["word"]]]]
    common = table[["count_a", "count_b"]].min(axis=1) >= (25 if len(table) > 1_000 else 5)
    parts = {
        "usage": table[common & table["usage_change"].notna() & ~(table["usage_q"] > ALPHA)][_USAGE]
    }
    key = table[~(table["frequency_q"] > ALPHA)]
    for side, sign in (("a", 1), ("b", -1)):
        own = key[sign * key["log_ratio"] > 0].sort_values("log_ratio", ascending=sign < 0)
        parts[side] = own[
            ["word", "log_ratio", "count_a", "count_b", f"documents_{side}", "frequency_q"]
        ]
    return {name: Grid.of(part).columns for name, part in parts.items()}, note
