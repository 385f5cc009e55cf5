"""A project's group associations, arranged for reading."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest
from typing import TYPE_CHECKING, Literal

from clusterlab.analyses.associations.outcome import Associations, Pair, Request
from clusterlab.analyses.associations.scopes import WHOLE_CORPUS
from clusterlab.analyses.associations.stored import request_of, rows
from clusterlab.analyses.associations.tables import (
    AgreementRow,
    BiasRow,
    CategoryRow,
    CategoryTopRow,
    CoverageRow,
    TopRow,
    TrendRow,
    WeatRow,
)
from clusterlab.calls import deferred
from clusterlab.embeddings.models import label
from clusterlab.errors import counted, listed
from clusterlab.output.grids import Grid, grid_of
from clusterlab.output.pictures import chart
from clusterlab.output.section import Section
from clusterlab.output.tables import columns_of
from clusterlab.project.results import Results
from clusterlab.statistics.health import (
    codes,
    explained,
    is_sound,
    joined,
    left_out_note,
    sound_rows,
)

if TYPE_CHECKING:
    from clusterlab.analyses.associations import charts
else:
    (charts,) = deferred(__package__, "charts")


SIGNIFICANT_MARK = "*"
LEGEND = (
    f"{SIGNIFICANT_MARK}: counts lean the same way across documents, at a false discovery rate of 5%, and the "
    "bias does not hang on a few of the groups' words. "
    "A word without it may be noise."
)


def top_grid(
    results: Results,
    pair: Pair,
    slice: str | None = None,
    model: str | None = None,
    slices: bool = True,
) -> Grid:
    """Each group's top adjectives: a column for each model in `slice`, or else for each slice
    under `model`. With `slices` false, only the whole corpus, documents and vector files have
    one."""
    across: Literal["model", "slice"] = "model" if slice else "slice"
    coverage = rows(results, pair, CoverageRow, slice, model)
    tops = rows(results, pair, TopRow, slice, model)
    usable = [row for row in coverage if row["status"] == "ok"]
    if not slice:
        usable = [row for row in usable if slices or row["slice"] not in results.slices]
        usable.sort(key=lambda row: row["slice"] in results.slices)
    columns: dict[str, list[object]] = {"leans to": [], "rank": []}
    titles = [
        (label(r[across]) if slice else r[across]) + (" ⚠" if not is_sound(r["warnings"]) else "")
        for r in usable
    ]
    for side in pair:
        words = [
            [
                f"{top['word']} {SIGNIFICANT_MARK}" if top["significant"] else top["word"]
                for top in tops
                if top["side"] == side and top[across] == row[across]
            ]
            for row in usable
        ]
        for rank, line in enumerate(zip_longest(*words, fillvalue=""), 1):
            for name, cell in zip(("leans to", "rank", *titles), (side, rank, *line), strict=True):
                columns.setdefault(name, []).append(cell)
    return Grid(columns, LEGEND, {"leans to": columns_of(TopRow)["side"].meaning}).described(
        TopRow, others=f"The adjectives that lean most to each group in this {across}."
    )


def naming_groups(grid: Grid, pair: Pair) -> Grid:
    """A copy whose headings have the groups' names for “first group” and “second group”."""
    names = {"first": f"“{pair[0]}”", "second": f"“{pair[1]}”"}
    headings = {
        column: re.sub("(first|second) group", lambda which: names[which[1]], text)
        for column, text in grid.headings.items()
    }
    return replace(grid, headings=headings)


def category_grid(results: Results, pair: Pair, slice: str, model: str) -> Grid:
    """Each category's counts, with the adjectives in it that lean most to either group."""
    tops = rows(results, pair, CategoryTopRow, slice, model)
    profile = rows(results, pair, CategoryRow, slice, model)
    columns = {
        f"leans to {side}": [
            ", ".join(
                top["word"] + (SIGNIFICANT_MARK if top["significant"] else "")
                for top in tops
                if (top["category"], top["side"]) == (row["category"], side)
            )
            for row in profile
        ]
        for side in pair
    }
    counts = grid_of(profile, "words in_a in_b all_share mean_bias").columns
    grid = Grid({"category": [row["category"] for row in profile], **columns, **counts}, LEGEND)
    others = "The category's adjectives that lean most to this group."
    return grid.described(CategoryRow, others=others)


def caveats(results: Results, pair: Pair, slice: str | None = None) -> list[str]:
    """Which slices have no bias and why, which group words are missing, and the warnings."""
    coverage = rows(results, pair, CoverageRow, slice)
    notes = [f"No bias in {r['slice']}: {r['status']}." for r in coverage if r["status"] != "ok"]
    if bare := dict.fromkeys(
        r["slice"] for r in coverage if r["status"] == "ok" and not r["words"]
    ):
        least = counted(request_of(results, pair).settings.min_count, "time")
        notes.append(
            f"No adjective occurs {least} in {listed(bare)}, so none is ranked there. "
            "Use more text, or lower the count to be ranked."
        )
    if alone := dict.fromkeys(row["slice"] for row in coverage if row.get("documents") == 1):
        notes.append(f"Documents are the units of the tests, so there are none in {listed(alone)}.")
    if caveat := request_of(results, pair).caveat:
        notes.append(caveat)
    for column, name in zip(("missing_a", "missing_b"), pair, strict=True):
        missing = dict.fromkeys(word for row in coverage for word in str(row.get(column)).split())
        where = slice or "one slice or more"
        if missing:
            notes.append(
                f"In {where}, these words of “{name}” are too rare to use: {listed(missing, 20)}."
            )
    scopes = [row for row in coverage if row["slice"].startswith((WHOLE_CORPUS, "document: "))]
    if scopes and results.settings.equal_tokens:
        notes.append(
            "The whole corpus and single documents are thinned, as the slices are (equal text)."
        )
    for code in codes(joined(*(row["warnings"] for row in coverage))):
        hit = [row for row in coverage if code in codes(row["warnings"])]
        places = dict.fromkeys(
            row["slice"] if code == "one_document" else label(row["model"]) for row in hit
        )
        notes.append(f"{listed(places)}: {explained(code)}")
    return list(dict.fromkeys(notes))


def finding(results: Results, pair: Pair, slice: str, model: str) -> str:
    """A sentence on which words lean to each group by more than chance, in one slice and model."""
    where = f"In {slice}, under {label(model)}"
    measured = [row for row in rows(results, pair, BiasRow, slice, model) if not row["in_group"]]
    if not measured:
        return f"{where}, nothing could be measured."
    if not sound_rows(measured):
        return f"{where}, the vectors are unsound, so the lists below show nothing."
    if all(row.get("q") is None for row in measured):
        return f"{where}, no test could be made, so the lists below may be chance."
    firm = sorted((row for row in measured if row["significant"]), key=lambda r: -abs(r["bias"]))
    if not firm:
        return (
            f"{where}, no word leans to “{pair[0]}” or “{pair[1]}” by more than chance would give, "
            "so the lists below may be noise."
        )
    sides = ([results.written(r["word"]) for r in firm if (r["bias"] < 0) == n] for n in (0, 1))
    parts = (
        f"to “{group}”: {listed(words, 6) if words else 'none'}"
        for group, words in zip(pair, sides, strict=True)
    )
    return f"{where}, these lean by more than chance would give, {'; '.join(parts)}."


def main_slice(results: Results, pair: Pair) -> str:
    """The name of the scope to show first: the whole corpus, or else the slice with most ranked
    adjectives. Sound vectors are preferred."""
    usable = [row for row in rows(results, pair, CoverageRow) if row["status"] == "ok"]
    best = max(
        sound_rows(usable) or usable,
        key=lambda r: (r["slice"] == WHOLE_CORPUS, r["slice"] in results.slices, r["words"]),
    )
    return best["slice"]


def agreement_grid(results: Results, pair: Pair, slice: str) -> Grid:
    """How far each two models with sound vectors agree on the biases in a slice."""
    return grid_of(
        sound_rows(rows(results, pair, AgreementRow, slice)),
        "model_a model_b overlap_a overlap_b rank_correlation words warnings",
        left_out_note(rows(results, pair, CoverageRow, slice)),
    ).described(AgreementRow)


def weat_grid(results: Results, pair: Pair) -> Grid:
    """The Word Embedding Association Tests of two groups, and then each reason for refusing one."""
    every = rows(results, pair, WeatRow)
    refused = {
        (r["slice"], r["status"]): r | {"model": "", "warnings": ""}
        for r in every
        if r["status"] != "ok"
    }
    tests = [row for row in every if row["status"] == "ok"] + list(refused.values())
    note = ""
    if tests:
        note = "A positive effect: {target_x} is closer to {attribute_a}, and {target_y} to {attribute_b}."
        note = note.format(**tests[0]) + " “Significant” needs the last two p-values under 0.05."
    columns = "slice model effect_size p p_two_sided counts_p significant warnings status"
    return grid_of(tests, columns, note).described(WeatRow)


def _methods(results: Results, request: Request) -> str:
    """The methods for one pair of groups. What all pairs share is said for the first alone."""
    earlier = list(takewhile(lambda one: one.pair != request.pair, _requests(results)))
    groups = " and ".join(f"{group} ({', '.join(words)})" for group, words in request.groups)
    least = request.settings.min_count
    sentences = [
        "Following Mohan (2020), a word's bias is its cosine with the mean unit vector of one group "
        "less that with the other's."
        if not earlier
        else "",
        f"The groups were {groups}.",
        f"Adjectives were ranked if they occurred at least {least} times." if least > 1 else "",
        f"A bias was called significant if the sentences with the word within "
        f"{results.settings.window} words of one group alone leaned the same way, by both a jackknife "
        "over documents and Fisher's test corrected for repetition within documents (Rao and Scott "
        "1992), at a false discovery rate of 5% in each slice, and if its 95% interval from "
        "resampling the groups' words left out 0."
        if not request.caveat and all(one.caveat for one in earlier)
        else "",
        "We also ran the Word Embedding Association Test (Caliskan et al. 2017)."
        if any(row["status"] == "ok" for row in rows(results, request.pair, WeatRow))
        else "",
    ]
    return " ".join(filter(None, sentences))


def _requests(results: Results) -> Sequence[Request]:
    return results.outcome(Associations).answered


def _section(results: Results, request: Request) -> Section:
    """The report's section on one pair of groups."""
    pair, settings = request.pair, request.settings
    slice = main_slice(results, pair)
    tops = rows(results, pair, TopRow, slice)
    models = [row["model"] for row in sound_rows(tops) or tops]
    model = "word2vec-sg" if "word2vec-sg" in models or not models else models[0]
    name, where = f"associations_{pair[0]}_{pair[1]}", f"{slice}, {label(model)}"
    figures = {
        f"{name}{suffix}": chart(draw, pair=pair, slice=slice, model=model)
        for suffix, draw in (
            ("", charts.closeness),
            ("_categories", charts.categories),
            ("_category_words", charts.category_words),
        )
    }
    figures[f"{name}_spread"] = chart(charts.spread, pair=pair)
    for followed in request.followed:
        trend = chart(charts.bias_trend, pair=pair, followed=followed, only=model)
        figures[f"{name}_{followed.name}"] = trend
    headlines = {
        f"Top adjectives: {slice}": top_grid(results, pair, slice),
        f"Agreement of the models: {slice}": agreement_grid(results, pair, slice),
    }
    details = {
        "The groups in each slice": grid_of(
            rows(results, pair, CoverageRow, model=model),
            "slice status occurrences_a missing_a occurrences_b missing_b pmi_correlation warnings",
        ).described(CoverageRow)
    }
    details[f"Categories: {where}"] = category_grid(results, pair, slice, model)
    # What was asked for by name is a headline.
    scopes = top_grid(results, pair, model=model, slices=False)
    headlines |= {f"Top adjectives in each scope: {label(model)}": scopes} if len(scopes) else {}
    details[f"Top adjectives in each slice: {label(model)}"] = top_grid(results, pair, model=model)
    (headlines if settings.weat else details)["Word Embedding Association Test"] = weat_grid(
        results, pair
    )
    if request.followed:
        headlines[f"Followed lists: {label(model)}"] = grid_of(
            rows(results, pair, TrendRow, model=model),
            "list slice words bias low high pmi_bias significant warnings status",
        ).described(TrendRow)
    return Section(
        f"Associations: {pair[0]} and {pair[1]}",
        caveats(results, pair, slice),
        headlines,
        figures,
        details,
        methods=_methods(results, request),
        settings=settings,
    )


def sections(results: Results) -> list[Section]:
    """A section of the report for each pair of groups."""
    return [_section(results, request) for request in _requests(results)]
