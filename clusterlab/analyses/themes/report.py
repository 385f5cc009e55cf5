"""Themes, arranged for the terminal and the report."""

from clusterlab.analyses.themes import charts, checks, maps, queries, trends
from clusterlab.analyses.themes.columns import THEME_LIST
from clusterlab.analyses.themes.consensus import SAMPLED_SHARE
from clusterlab.analyses.themes.passages import PASSAGE_WORDS
from clusterlab.analyses.themes.replies import Overview
from clusterlab.analyses.themes.stored import NO_THEME, themes_of
from clusterlab.output.grids import Grid, grid_of
from clusterlab.output.pictures import chart
from clusterlab.output.section import Section
from clusterlab.project.results import Results

_PRINTED_MOVEMENTS, _OF_A_KIND = 8, 6
_METHODS = (
    f"The documents were cut into passages of whole sentences and about {PASSAGE_WORDS} words. "
    "Each passage's names, nouns, verbs and adjectives were weighted by tf-idf and by their spread "
    "over documents, and reduced by a truncated SVD. Themes are the consensus (Monti et al. 2003) "
    f"of 48 or more spherical k-means clusterings, each fitted to {SAMPLED_SHARE:.0%} of the "
    "documents. A theme's share is that of the words in its passages, and its 95% interval takes "
    "documents as units (Korn and Graubard 1998). A rise, fall or peak is named only if it has "
    f"p ≤ {trends.LEVEL} in one permutation test over all themes (Westfall and Young 1993)."
)

_TEACHING = (
    " Taught themes were fitted among the found ones by seeded k-means (Basu, Banerjee and Mooney "
    "2002), and corrected by a logistic regression on the marked passages. A check corrects a "
    "theme's share by its measured errors (after Hopkins and King 2010)."
)


def _listing(overview: Overview, columns: str) -> Grid:
    return grid_of([row for row, _ in overview.themes], columns).described(THEME_LIST)


def _movements(overview: Overview) -> list[str]:
    sentences = [f"“{one.label}” {one.change}." for one in overview.movements]
    return sentences or [overview.why_still]


def _notes(overview: Overview) -> list[str]:
    """The notes on all themes, and then those on single ones."""
    own = [f"“{row['label']}”: {row['note']}" for row, _ in overview.themes if row["note"]]
    return [*overview.notes, *own]


def printed(results: Results) -> tuple[str, list[str]]:
    """The themes and their largest movements as text, and the notes on them."""
    overview = queries.overview(results)
    if not overview.themes:
        return "There are no themes.", overview.notes
    listing = Section(
        "",
        headlines={
            "Themes, with their estimated shares": _listing(
                overview, "theme label share verdict status"
            )
        },
    )
    moved = Section("", paragraphs=_movements(overview)[:_PRINTED_MOVEMENTS])
    return f"{listing.text()}\n\n{moved.text()}", _notes(overview)


def _by_slice(results: Results) -> dict[str, Grid]:
    """For each theme, its share and its first names and adjectives in each slice that has it."""
    rows: dict[str, list[dict[str, object]]] = {}
    for row, *kinds in queries.slice_words(results):
        if row["passages"] and row["theme"] != NO_THEME:
            names, adjectives = (", ".join(map(results.written, own[:_OF_A_KIND])) for own in kinds)
            title = f"Theme {row['theme']} by slice: {row['label']}"
            rows.setdefault(title, []).append({**row, "names": names, "adjectives": adjectives})
    columns = "slice share documents names adjectives"
    ordered = sorted(rows.items(), key=lambda item: int(str(item[1][0]["theme"])))
    return {title: grid_of(own, columns).described(THEME_LIST) for title, own in ordered}


def sections(results: Results) -> list[Section]:
    """The report's section on themes."""
    overview = queries.overview(results)
    if not overview.themes:
        return [Section("Themes", overview.notes, prominence=2)]
    listing = _listing(overview, "theme label share documents verdict status")
    words = [", ".join(map(results.written, own)) for _, own in overview.themes]
    listing.columns["characteristic_words"] = words
    numbers = [row["theme"] for row, _ in overview.themes if row["theme"] != NO_THEME]
    typical = [queries.detail(results, number, most=1).passages for number in numbers]
    quotations = [
        {"theme": number, "text": own[0].text, "citation": own[0].citation}
        for number, own in zip(numbers, typical, strict=True)
        if own
    ]
    figures = {"theme_map": ("Passages by theme", chart(maps.passage_map))}
    if len(results.tagged) > 1:
        figures = {
            "themes": ("Each theme's estimated share of each slice", chart(charts.shares))
        } | figures
    lessons = themes_of(results).lessons.items()
    taught = [checks.paragraph(results, n) for n, one in lessons if one.is_taught or one.checks]
    details = {"Each theme's most typical passage": grid_of(quotations, "theme text citation")}
    return [
        Section(
            "Themes",
            _notes(overview),
            {"The themes of the whole corpus": listing},
            figures,
            details | _by_slice(results),
            methods=_METHODS + _TEACHING * bool(taught),
            paragraphs=[*taught, *_movements(overview)],
            prominence=2,
        )
    ]
