"""How often queries occur."""

from collections.abc import Sequence

import numpy as np

from clusterlab.analyses.usage.replies import Search
from clusterlab.analyses.usage.search import rates
from clusterlab.corpus.slicing import Slicing
from clusterlab.errors import listed
from clusterlab.output.canvas import Canvas, short
from clusterlab.output.timeline import Timeline
from clusterlab.project.results import Results
from clusterlab.project.texts import BLANK

_MOST_BARS = 30


def frequency(canvas: Canvas, results: Results, searches: Sequence[Search], per: str) -> None:
    """Draw the searches' hits per million words by the field `per`: lines in time, or else bars."""
    series = [rates(results, search, per) for search in searches]
    if not any(row["hits"] for rows in series for row in rows):
        return canvas.nothing("There are no hits.")
    axes, note = canvas.figure.subplots(), ""
    names = [row["group"] for row in series[0]]
    in_time = per == "year" or (per == "slice" and results.slicing.needs_dates)
    if per == "year" and (ranges := [name for name in names if not name.isdigit()]):
        names = [name for name in names if name.isdigit()]
        if not names:
            return canvas.nothing("No document here is dated to a year. Count by slice.")
        vague = [name for name in ranges if name != BLANK]
        kinds = ["undated"] if BLANK in ranges else []
        kinds += [f"dated only to {listed(vague, 4)}"] if vague else []
        note = f"Without the documents that are {' or '.join(kinds)}."
    if not in_time and len(names) > _MOST_BARS:
        totals = np.sum([[row["hits"] for row in rows] for rows in series], axis=0)
        note = f"The {_MOST_BARS} of {len(names)} with the most hits."
        names = [names[n] for n in sorted(np.argsort(totals)[-_MOST_BARS:])]

    line = Timeline(
        names, Slicing(1) if per == "year" else results.slicing if in_time else Slicing()
    )
    for number, rows in enumerate(series):
        shown = {row["group"]: row for row in rows if row["group"] in names and row["words"]}
        values = {name: row["per_million"] or 0.0 for name, row in shown.items()}
        positions = line.draw(axes, values, short(searches[number].query, 30), number, len(series))
        for name, row in shown.items():
            text = f"{row['query']}, {name}: {row['hits']:,} hits in {row['documents']:,} documents"
            canvas.spots_in(axes).add(
                positions[name], values[name], text, (number, f"{per}={name}")
            )
    line.finish(canvas, axes, "Per million words")
    within = "; ".join(searches[0].within)
    return canvas.footnote(f"In {within}." if within else "", note)
