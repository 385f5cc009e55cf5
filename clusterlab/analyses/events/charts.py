"""Figures of event chains."""

import math

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

from clusterlab.analyses.events import stored
from clusterlab.errors import counted
from clusterlab.output.canvas import Canvas, columns_of, short
from clusterlab.output.palette import GREY, SIDES
from clusterlab.project.results import Results

_COLOURS = {"male": SIDES[0], "female": SIDES[1]}
_ROW_INCHES = 0.15


def _stories(results: Results, slice: str) -> str:
    """The stories of a slice in words: “40 stories (1850s)”."""
    number = next(row["stories"] for row in stored.summaries(results) if row["slice"] == slice)
    stories = "1 story" if number == 1 else f"{number:,} stories"
    return stories if slice == "all" else f"{stories} ({slice})"


def _ratio(value: float) -> str:
    """A tick of the axis of odds ratios, such as `1/1,000`, `0.5`, `10,000` or `10⁸`."""
    if abs(power := math.log10(value)) > 4.5 and math.isclose(power, round(power)):
        return "10" + str(round(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    if value < 0.01:
        return f"1/{1 / value:,.0f}"
    return f"{value:g}" if value < 1 else f"{value:,.0f}"


def forest(
    canvas: Canvas,
    results: Results,
    slice: str,
    analysis: str = "unigram",
    stereotyped: bool = False,
) -> None:
    """Draw a forest plot of odds ratios with their intervals: as many of the surest as fit."""
    everything = stored.odds(results, slice, analysis, stereotyped)
    if not everything:
        status = next(row["status"] for row in stored.summaries(results) if row["slice"] == slice)
        return canvas.nothing("No such event occurs five times." if status == "ok" else status)
    room = max(4, int((canvas.inches[1] - 0.9) / _ROW_INCHES))
    rows = sorted(everything[:room], key=lambda row: row["odds_ratio"])
    axes = canvas.figure.subplots()
    for position, row in enumerate(rows):
        colour = _COLOURS.get(row.get("leans", ""), GREY)
        colour = canvas.palette.ink if canvas.black_and_white and colour != GREY else colour
        text = f"{stored.unit_name(row)}\n{row['male']:,} male, {row['female']:,} female: {row['odds_ratio']:.2f}"
        if "low" in row:
            axes.hlines(position, row["low"], row["high"], colour, linewidth=1.2)
            text += f" ({row['low']:.2f} to {row['high']:.2f})"
        face = colour if row.get("significant") else canvas.palette.paper
        axes.plot(row["odds_ratio"], position, "o", color=colour, mfc=face, markersize=5)
        canvas.spots_in(axes).add(row["odds_ratio"], position, text, row)
    names = [
        short(
            stored.unit_name(r) + (f": {r['verbs']}" if r.get("verbs") and not r["anchor"] else ""),
            max(len(stored.unit_name(r)), min(62, int(8 * canvas.inches[0]))),
        )
        + (f" [{r['stereotype']}]" if stereotyped else "")
        for r in rows
    ]
    axes.set_yticks(range(len(rows)), names, size=7.5)
    axes.set_ylim(-0.7, len(rows) - 0.3)
    axes.set_xscale("log")
    axes.axvline(1, color=canvas.palette.faint, linewidth=0.8)
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _ratio(value)))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("Odds ratio: ←\N{NBSP}female,\N{NBSP}male\N{NBSP}→")
    axes.grid(axis="x")
    canvas.footnote(
        f"{len(rows)} of {len(everything):,}, the surest." if len(rows) < len(everything) else "",
        "In brackets: the stereotype." if stereotyped else "",
        f"{'Dark' if canvas.black_and_white else 'Coloured'}: the 95% interval leaves out 1. Filled: significant at a false discovery rate of 5%."
        if "low" in rows[0]
        else "Too few stories for intervals.",
    )
    drawn = [{**row, "event": stored.unit_name(row)} for row in reversed(rows)]
    return canvas.describe(
        "The odds of each type of event among male characters' events, over its odds among female "
        f"characters', in {_stories(results, slice)}."
        + " Bars are 95% intervals, from resampling whole stories."
        * ("low" in rows[0]),
        columns_of(drawn, "event", "male", "female", "odds_ratio", "low", "high", "significant"),
    )


def leaning(canvas: Canvas, results: Results, slice: str) -> None:
    """Draw the share of event types that lean to each gender in each analysis, as bars."""
    rows = stored.leaning(results, slice)
    if not rows:
        return canvas.nothing("No type of event could be tested here.")
    axes, positions = canvas.figure.subplots(), np.arange(len(rows))
    for (gender, colour), shift in zip(_COLOURS.items(), (-0.19, 0.19), strict=True):
        counts = [row["male"] if gender == "male" else row["female"] for row in rows]
        shares = [count / row["units"] for count, row in zip(counts, rows, strict=True)]
        axes.bar(positions + shift, shares, 0.36, color=colour, label=f"leaning {gender}")
        for x, count, row in zip((positions + shift).tolist(), counts, rows, strict=True):
            text = f"{count:,} of {row['units']:,} lean {gender}"
            canvas.spots_in(axes).add(x, count / row["units"], text)
    axes.axhline(0.025, color=canvas.palette.ink, linewidth=0.8, linestyle="--", label="by chance")
    names = (stored.UNITS[row["section"] or row["analysis"]] for row in rows)
    axes.set_xticks(positions, [name.replace(" ", "\n", 1) for name in names])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel("Share of the types with their roles")
    canvas.key()
    canvas.footnote(
        "A type leans if its 95% interval leaves out 1. By chance, about 2.5% do so on each side."
    )
    return canvas.describe(
        "The share of the tested types of event that lean to male or to female characters, in "
        f"{_stories(results, slice)}.",
        columns_of(
            rows, "analysis", "section", "units", "male", "female", "male_share", "female_share"
        ),
    )


def timeline(canvas: Canvas, results: Results, document: str) -> None:
    """Plot the events of a story's busiest characters by their position in the text."""
    people, events = stored.story(results, document)
    if not events:
        return canvas.nothing("No character of this story has an event.")
    room = max(3, int((canvas.inches[1] - 0.8) / 0.2))
    active = sorted((one for one in people if one["events"]), key=lambda one: -one["events"])
    people, numbers = active[:room], []
    axes, length = canvas.figure.subplots(), max(row["sentence_end"] for row in events)
    for position, person in enumerate(people):
        colour = (
            canvas.palette.ink if canvas.black_and_white else _COLOURS.get(person["gender"], GREY)
        )
        for role, marker, shift in (("agent", "^", -0.14), ("patient", "v", 0.14)):
            own = [r for r in events if (r["character"], r["role"]) == (person["character"], role)]
            face = colour if role == "agent" else "none"
            xs = [row["start"] / length for row in own]
            axes.plot(
                xs,
                [position + shift] * len(xs),
                marker,
                color=colour,
                mfc=face,
                markersize=4.5,
                mew=0.8,
            )
            for x, row in zip(xs, own, strict=True):
                numbers.append({**row, "name": person["name"], "place": x})
                text = f"{person['name']}: {'not ' if row['negated'] else ''}{row['verb']} ({role})"
                canvas.spots_in(axes).add(
                    x, position + shift, text, (row["character"], row["order"])
                )
    names = [
        short(one["name"], 24) + f" ({one['gender']})" * canvas.black_and_white for one in people
    ]
    axes.set_yticks(range(len(people)), names)
    axes.set_ylim(len(people) - 0.4, -0.6)
    axes.set_xlim(-0.01, 1.01)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Place in the text")
    ink = canvas.palette.ink
    handles = [
        Line2D([], [], marker="^", color=ink, ls="", label="agent"),
        Line2D([], [], marker="v", color=ink, mfc="none", ls="", label="patient"),
        *(
            Line2D([], [], color=c, lw=5, label=name)
            for name, c in (_COLOURS | {"unknown": GREY}).items()
        ),
    ]
    canvas.key(handles[:2] if canvas.black_and_white else handles)
    canvas.footnote(
        f"Only the busiest of {len(active)} characters are shown." * (len(active) > room)
    )
    return canvas.describe(
        f"The {counted(len(numbers), 'event')} of "
        f"{counted(len(people), 'character')} in one document, “{document}”, by their place in "
        "the text. An agent does what the verb says, and a patient undergoes it.",
        columns_of(numbers, "name", "gender", "verb", "role", "negated", "place"),
    )
