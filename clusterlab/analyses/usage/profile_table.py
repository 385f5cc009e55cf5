"""A word's profile as a table for paper."""

from clusterlab.analyses.usage.profile import profile
from clusterlab.analyses.usage.replies import Cell, Search
from clusterlab.output.grids import Grid
from clusterlab.project.results import Results


def profile_table(results: Results, searches: list[Search], by: str) -> Grid:
    """Each search's lines and documents by the field `by`, with the words that are tied to it."""

    def listed(cells: list[Cell]) -> str:
        return ", ".join(f"{cell.text} ({cell.lines:,})" for cell in cells)

    rows, note = profile(results, searches, by, None)
    return Grid(
        {
            "in": [one.title for one in rows],
            "query": [one.whole.text for one in rows],
            "lines": [one.whole.lines for one in rows],
            "documents": [one.whole.documents for one in rows],
            "described_as": [listed(one.describes) for one in rows],
            "indirectly": [listed(one.indirect) for one in rows],
            "near_it": [listed(one.near) for one in rows],
        },
        f"Each word is followed by the number of lines in which it is tied to the query. {note}",
        headings={
            "in": "text" if by in ("", "all") else by,
            "query": "searched for",
            "described_as": "described as, or describes",
            "indirectly": "described indirectly",
            "near_it": "words near it",
        },
    )
