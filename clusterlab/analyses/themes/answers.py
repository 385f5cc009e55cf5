"""Shares and passages as whole tables, for the command line, the API and saving."""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from clusterlab.analyses.description import Answer
from clusterlab.analyses.themes.columns import PASSAGES, SHARES, PassageRow
from clusterlab.analyses.themes.queries import passages_to_read
from clusterlab.analyses.themes.selection import selected_passages
from clusterlab.analyses.themes.shares import shares
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.analyses.themes.tables import numbers_in_documents
from clusterlab.project.results import Results

_AT_A_TIME = 2_000


def theme_shares(results: Results, by: str = "slice", within: Sequence[str] = ()) -> Answer:
    """Each theme's share for each value of the field `by`, in a selection."""
    return Answer([SHARES.frame(shares(results, by, within))])


def passages(results: Results, theme: str | int, within: Sequence[str] = ()) -> Answer:
    """The passages of the theme with this number or label in a selection, the most typical first."""
    found = themes_of(results)
    typical = found.typical(found.number_of(theme))
    typical = typical[selected_passages(results, within)[typical]]
    numbers = numbers_in_documents(found.passages)

    def pieces() -> Iterator[list[PassageRow]]:
        for first in range(0, len(typical), _AT_A_TIME):
            yield [
                PassageRow(
                    document=one.document,
                    year=one.year,
                    confidence=one.confidence,
                    text=one.text,
                    citation=one.citation,
                    passage=int(numbers[one.number]),
                )
                for one in passages_to_read(results, typical[first : first + _AT_A_TIME])
            ]

    return Answer(PASSAGES.frames(pieces()), if_empty="The theme has no passage here.")


def themes_command(results: Results, options: Namespace) -> Answer:
    """What `clusterlab themes` prints."""
    return theme_shares(results, options.by, options.within)


def passages_command(results: Results, options: Namespace) -> Answer:
    """What `clusterlab passages` prints."""
    return passages(results, options.theme, options.within)
