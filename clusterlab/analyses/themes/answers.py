"""Shares and passages as whole tables, for the command line, the API and saving."""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from clusterlab.analyses.description import Answer
from clusterlab.analyses.themes import checks, editing, marks
from clusterlab.analyses.themes.breakdown import two_fields
from clusterlab.analyses.themes.columns import (
    AGREEMENT,
    MARKS,
    PASSAGES,
    SHARES,
    TABLES,
    PassageRow,
)
from clusterlab.analyses.themes.queries import passages_to_read
from clusterlab.analyses.themes.selection import selected_passages
from clusterlab.analyses.themes.shares import shares
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.errors import ClusterLabError
from clusterlab.project.results import Results

_AT_A_TIME = 2_000


def theme_shares(
    results: Results, by: str | Sequence[str] = "slice", within: Sequence[str] = ()
) -> Answer:
    """Each theme's share for each value of one or two fields, `by`, in a selection."""
    first, second = two_fields(results, by)
    table = SHARES.frame(shares(results, first, within, second))
    return Answer([table if second else table.drop(columns="second_value")])


def passages(results: Results, theme: str | int, within: Sequence[str] = ()) -> Answer:
    """The passages of the theme with this number or label in a selection, the most typical first."""
    found = themes_of(results)
    typical = found.typical(found.number_of(theme))
    typical = typical[selected_passages(results, within)[typical]]
    numbers = found.passages.numbers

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


def passages_to_judge(results: Results, theme: str | int, size: int = checks.JUDGMENTS) -> Answer:
    """The passages that a theme's check lacks, as marks whose judgments are still empty."""
    found = themes_of(results)
    if size < checks.JUDGMENTS or not (number := found.number_of(theme)):
        raise ClusterLabError(f"A check needs a theme, and {checks.JUDGMENTS} judgments or more.")
    due = checks.to_judge(results, number, size).tolist()
    blank = (editing.mark_of(results, found.labels[number], at, False, True) for at in due)
    rows = [{**marks.mark_row(mark), "belongs": ""} for mark in blank]
    return Answer([MARKS.frame(rows)], if_empty=checks.paragraph(results, number))


def saved_marks(results: Results, imported: str | None = None) -> Answer:
    """All marks, after those of the file `imported` have been saved with them."""
    if not imported:
        return Answer([MARKS.frame(marks.mark_rows(results))], if_empty="There are no marks yet.")
    before, after, said = marks.imported(results, imported)
    results.folder.update_corrections(lambda saved: saved.with_all_edits(before, after))
    outdated = [table.name for table in TABLES]
    return Answer([MARKS.frame(marks.mark_rows(results))], [said], outdates=outdated)


def coder_agreement(results: Results, first: str, second: str) -> Answer:
    """How far two coders' files of marks agree on each theme."""
    return Answer([AGREEMENT.frame(marks.agreement(results, first, second))])


def check_command(results: Results, options: Namespace) -> Answer:
    """What `clusterlab check` prints."""
    return passages_to_judge(results, options.theme, options.size)


def marks_command(results: Results, options: Namespace) -> Answer:
    """What `clusterlab marks` does and prints."""
    if options.compare:
        return coder_agreement(results, *options.compare)
    return saved_marks(results, options.file)


def themes_command(results: Results, options: Namespace) -> Answer:
    """What `clusterlab themes` prints."""
    return theme_shares(results, options.by or "slice", options.within)


def passages_command(results: Results, options: Namespace) -> Answer:
    """What `clusterlab passages` prints."""
    return passages(results, options.theme, options.within)
