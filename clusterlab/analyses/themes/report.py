"""Themes, arranged for reading."""

from clusterlab.analyses.themes import charts, queries
from clusterlab.analyses.themes.outcome import WHOLE, Themes
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.output.grids import Grid
from clusterlab.output.pictures import chart
from clusterlab.output.section import Section
from clusterlab.project.results import Results

_SHOWN = 25
_METHODS = (
    "Themes are a consensus (Monti et al. 2003) of 96 k-means clusterings of count vectors (Levy, "
    "Goldberg and Dagan 2015), each from a sample of three fifths of the documents (of the "
    "passages, where there are under six documents or one has most of the words). A word's "
    "confidence is the mean share of those runs in which it is with the other words of its theme, "
    "and a theme's stability is the mean confidence. The core holds the surer words, none of them "
    "under 0.4 or as unsure as words seem in shuffled text."
)


def _movements(results: Results) -> list[str]:
    return [
        f"“{one.label}” {one.change}, most of all through {', '.join(map(results.written, one.drivers))}."
        for one in queries.movements(results)
    ]


def printed(results: Results) -> tuple[str, list[str]]:
    """The themes of the whole corpus and their movements, and the remarks on all themes."""
    names, remarks = queries.scopes(results)
    if WHOLE not in names:
        return "There are no themes.", remarks
    title = "Themes of the whole corpus (those of each slice are in themes.csv)"
    parts = [Section("", headlines={title: queries.listing(results, WHOLE)}).text()]
    if moved := _movements(results)[:4]:
        parts.append(Section("", paragraphs=moved).text())
    return "\n\n".join(parts), remarks


def _with_words(results: Results, scope: str) -> Grid:
    found, grid = themes_of(results, scope), queries.listing(results, scope)
    cores = [found.members(number, found.core)[:_SHOWN] for number in found.numbers]
    texts = [", ".join(map(results.written, words)) or "None: it is not stable." for words in cores]
    return Grid(grid.columns | {"commonest_core_words": texts}, grid.note)


def sections(results: Results) -> list[Section]:
    """The report's section on themes."""
    names, remarks = queries.scopes(results)
    grids = {"The whole corpus" if n == WHOLE else n: _with_words(results, n) for n in names}
    in_time = results.outcome(Themes).trends and len(results.tagged) > 1
    figures = {"themes": ("The rise and fall of themes", chart(charts.trends))} if in_time else {}
    seeded = " Themes with names were anchored by seed words, which are no evidence of stability."
    return [
        Section(
            "Themes",
            remarks,
            dict(list(grids.items())[:1]),
            figures,
            dict(list(grids.items())[1:]) if len(results.tagged) > 1 else {},
            methods=_METHODS + (seeded if results.outcome(Themes).seeds else ""),
            paragraphs=_movements(results),
            prominence=2,
        )
    ]
