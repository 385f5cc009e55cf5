"""Themes, arranged for the terminal and the report."""

import textwrap
from dataclasses import replace

from clusterlab.analyses.themes import charts, maps, queries
from clusterlab.analyses.themes.columns import THEME_LIST
from clusterlab.analyses.themes.methods import theme_methods
from clusterlab.analyses.themes.replies import Overview
from clusterlab.analyses.themes.stored import NO_THEME
from clusterlab.output.grids import Grid, grid_of
from clusterlab.output.pictures import chart
from clusterlab.output.section import Section
from clusterlab.project.results import Results

_PRINTED_MOVEMENTS, _OPENING_LETTERS = 8, 260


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


def _openings(results: Results, overview: Overview) -> Grid:
    """How each theme's most typical passage begins, with its citation."""
    rows = []
    for number in (row["theme"] for row, _ in overview.themes if row["theme"] != NO_THEME):
        for one in queries.detail(results, number, most=1).passages:
            text = textwrap.shorten(one.text, _OPENING_LETTERS, placeholder=" …")
            rows.append({"theme": number, "text": text, "citation": one.citation})
    return grid_of(rows, "theme text citation", "The Themes page has the whole passages.")


def sections(results: Results) -> list[Section]:
    """The report's section on themes."""
    overview = queries.overview(results)
    if not overview.themes:
        return [Section("Themes", overview.notes, is_check=True)]
    listing = _listing(overview, "theme label share documents verdict status")
    words = [", ".join(map(results.written, own[:8])) for _, own in overview.themes]
    listing.columns["characteristic_words"] = words
    note = (
        "Another sample of the text may divide or merge a theme that is unstable. "
        "The CSV export has each slice's shares in themes.csv, and its words in theme_words.csv."
    )
    figures = {"themes": chart(charts.shares)} if len(results.tagged) > 1 else {}
    figures["theme_map"] = chart(maps.passage_map)
    moved = _movements(overview)
    if len(moved) > _PRINTED_MOVEMENTS:
        moved[_PRINTED_MOVEMENTS:] = [
            f"These are the largest of {len(moved)} changes. The CSV export has all, in "
            "theme_trends.csv."
        ]
    return [
        Section(
            "Themes",
            _notes(overview),
            {"The themes of the whole corpus": replace(listing, note=note)},
            figures,
            {"The opening of each theme's most typical passage": _openings(results, overview)},
            methods=theme_methods(results),
            paragraphs=moved,
            prominence=2,
        )
    ]
